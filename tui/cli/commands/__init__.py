"""The commands. Each file is named for its main command, and is imported only when one of its commands is run."""
