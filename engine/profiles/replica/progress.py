"""The state of a profile's syncing. It is kept in the profile, so that restoring a backup restores it too."""

import json
from dataclasses import dataclass, field
from sqlite3 import Connection

from engine.profiles.store.database import read_meta

_META = "sync"


@dataclass
class SyncProgress:
    # The size and times of each file, when it was read or written.
    files: dict[str, str] = field(default_factory=dict)
    # What is wrong with those that could not be read.
    troubles: dict[str, str] = field(default_factory=dict)
    # Each other machine's name by its id, and when one of its files last arrived, in seconds by this machine's clock.
    names: dict[str, str] = field(default_factory=dict)
    heard: dict[str, float] = field(default_factory=dict)
    # The last sync that brought anything: its change, its label, when, and what it brought.
    change: int = 0
    label: str = ""
    brought_at: float = 0
    brought: list[str] = field(default_factory=list)
    # The changes that joined a folder. If one was undone, as used to be possible, syncing is paused.
    guarded: list[int] = field(default_factory=list)


def read(db: Connection) -> SyncProgress:
    return SyncProgress(**json.loads(read_meta(db, _META) or "{}"))


def save(db: Connection, progress: SyncProgress) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (_META, json.dumps(vars(progress))))


def has_unsent(db: Connection) -> bool:
    query = """SELECT EXISTS (SELECT 1 FROM lasting INDEXED BY lasting_unsent WHERE unsent)
        OR EXISTS (SELECT 1 FROM replica WHERE unsent) OR NOT EXISTS (SELECT 1 FROM replica)"""
    return bool(db.execute(query).fetchone()[0])


def undone(db: Connection, changes: list[int]) -> list[int]:
    query = "SELECT 1 FROM changes WHERE id = ? AND NOT undone"
    return [number for number in changes if not db.execute(query, (number,)).fetchone()]


def erase_history(db: Connection) -> None:
    """Call before the undo history goes."""
    if read_meta(db, _META):
        progress = read(db)
        progress.guarded = undone(db, progress.guarded)
        progress.change, progress.label, progress.brought = 0, "", []
        save(db, progress)
