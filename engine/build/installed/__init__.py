"""The libraries on this machine: installing, choosing, indexing and removing them."""
