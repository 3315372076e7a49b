"""The taste method. docs/taste.md explains it."""
