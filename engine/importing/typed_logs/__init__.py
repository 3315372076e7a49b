"""Logs that people type by hand, in plain text, Markdown or Org."""
