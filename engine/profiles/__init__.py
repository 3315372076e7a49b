"""One person's ratings, viewings and marks, kept in SQLite."""
