"""Compiles a data set into the arrays of a library."""
