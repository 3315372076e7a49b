"""A year in review, written as a card, a web page or Markdown."""
