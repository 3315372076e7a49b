"""Choosing and logging a film for several people."""
