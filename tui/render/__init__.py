"""Turning values into styled text, for the app and the commands alike."""
