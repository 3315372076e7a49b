"""Getting data onto this machine: downloads, facts files, and the guided set-up."""
