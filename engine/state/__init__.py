"""One profile opened with one library, and the indexes that keep up with its changes."""
