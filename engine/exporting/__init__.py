"""Exporting a diary as JSON, CSV, Letterboxd's files or Markdown."""
