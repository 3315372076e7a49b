"""Reading data sets, and compiling them into libraries that open at once."""
