"""Working out what a file, folder or zip holds, and choosing a reader for it."""
