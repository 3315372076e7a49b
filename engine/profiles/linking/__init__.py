"""Linking a profile's films to the catalogue, and finding the film that a person means."""
