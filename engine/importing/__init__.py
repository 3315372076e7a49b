"""Importing a history from another service, a spreadsheet or a typed list."""
