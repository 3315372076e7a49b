"""The places where a person can watch films: folders, media servers and streaming services."""
