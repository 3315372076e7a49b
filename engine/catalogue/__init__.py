"""Films, titles, search and matching."""
