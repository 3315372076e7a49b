"""Merging imported entries into a profile, and asking before anything is overwritten or removed.

An *origin* is where entries come from: a service, or one of the user's sheets across all its versions.
A *claim* is the ledger's record of something that an origin said about a film.
A claim is *withdrawn* when a new version of its file no longer repeats it.
Throughout, `ours` is the diary's value and `theirs` is the file's.
"""
