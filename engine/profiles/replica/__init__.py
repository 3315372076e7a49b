"""A synced profile as documents that merge. docs/internals/storage.md says how."""
