"""A reader for each service's export, and for a person's own spreadsheet."""
