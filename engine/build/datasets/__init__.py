"""Reads data sets: MovieLens editions, survey sheets and IMDb's files."""
