"""A synced profile as documents that merge. docs/sync.md says how."""
