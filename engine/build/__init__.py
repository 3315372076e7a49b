"""Building libraries: downloading and reading data sets, compiling them, and managing the installed ones."""
