"""The taste method. docs/internals/methods.md explains it."""
