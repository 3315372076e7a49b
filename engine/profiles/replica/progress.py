"""The state of a profile's syncing. It is kept in the profile, so that restoring a backup restores it too."""

import json
from dataclasses import dataclass, field
from sqlite3 import Connection

from engine.profiles.store.database import read_meta, write_meta

_META = "sync"
# These fields are stored under older names.
_STORED_AS = {
    "problems": "troubles",
    "hosts": "names",
    "last_seen": "heard",
    "received_at": "brought_at",
    "received": "brought",
    "joins": "guarded",
}


@dataclass
class SyncProgress:
    # Each file's signature (its size and times) when it was last read or written.
    files: dict[str, str] = field(default_factory=dict)
    # Why a file could not be read, by its name.
    problems: dict[str, str] = field(default_factory=dict)
    # By machine id: its host name, and when one of its files last arrived, in seconds by this machine's clock.
    hosts: dict[str, str] = field(default_factory=dict)
    last_seen: dict[str, float] = field(default_factory=dict)
    # The last sync that received anything: the id and label of its change, its time, and a description of it.
    change: int = 0
    label: str = ""
    received_at: float = 0
    received: list[str] = field(default_factory=list)
    # The ids of the changes that joined a folder. An earlier release let undo reverse one, which pauses syncing.
    joins: list[int] = field(default_factory=list)


def read(db: Connection) -> SyncProgress:
    field_names = {key: name for name, key in _STORED_AS.items()}
    stored = json.loads(read_meta(db, _META) or "{}")
    return SyncProgress(**{field_names.get(key, key): value for key, value in stored.items()})


def save(db: Connection, progress: SyncProgress) -> None:
    stored = {_STORED_AS.get(name, name): value for name, value in vars(progress).items()}
    write_meta(db, _META, json.dumps(stored))


def has_unsent(db: Connection) -> bool:
    query = """SELECT EXISTS (SELECT 1 FROM lasting INDEXED BY lasting_unsent WHERE unsent)
        OR EXISTS (SELECT 1 FROM replica WHERE unsent) OR NOT EXISTS (SELECT 1 FROM replica)"""
    return bool(db.execute(query).fetchone()[0])


def undone(db: Connection, changes: list[int]) -> list[int]:
    query = "SELECT 1 FROM changes WHERE id = ? AND NOT undone"
    return [number for number in changes if not db.execute(query, (number,)).fetchone()]


def erase_history(db: Connection) -> None:
    """Call before the undo history is deleted."""
    if read_meta(db, _META):
        progress = read(db)
        progress.joins = undone(db, progress.joins)
        progress.change, progress.label, progress.received = 0, "", []
        save(db, progress)
