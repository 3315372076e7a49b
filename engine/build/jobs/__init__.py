"""Runs long jobs for the app in a subprocess."""
