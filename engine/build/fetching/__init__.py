"""Getting data onto this machine: downloads, facts files, and when to suggest them."""
