"""The changes that a person makes by hand, and their drafts."""
