"""The profile's SQLite file: its schema, records, writes, undo history and backups."""
