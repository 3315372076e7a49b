"""Reading compiled libraries and stored facts."""
