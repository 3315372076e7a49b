"""Turning any table into entries: mapping its columns, asking about doubts, and reading its rows."""
