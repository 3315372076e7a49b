"""The terminal: the app and the commands."""
