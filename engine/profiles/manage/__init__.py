"""All the profiles and guests on this machine: adding, renaming, restoring and erasing them."""
