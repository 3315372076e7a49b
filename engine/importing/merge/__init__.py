"""Merging imported entries into a profile, and asking before anything is changed or removed."""
