"""One profile opened with one library, and the indexes that are kept up to date with its changes."""
