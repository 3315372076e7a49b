"""Restoring a backup without losing what the profile holds now."""

import sqlite3
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import MatineeError
from engine.home import moving, replacing
from engine.profiles.records import Record
from engine.profiles.store import draft_rows
from engine.profiles.store.backups import Backups
from engine.profiles.store.database import (
    DamagedProfileError,
    check_integrity,
    connect,
    database_in_memory,
    open_exclusively,
    read_version,
    renew_token,
    translating_errors,
    write_copy,
)
from engine.profiles.store.draft_rows import DraftRow
from engine.profiles.store.rows import checked_records

# If a file is lost or damaged, the last id that it used is unknown, so this many ids are skipped.
_IDS_TO_SKIP = 100_000


@dataclass
class _CurrentState:
    """What can be read of the profile that is being replaced."""

    drafts: list[DraftRow] = field(default_factory=list)
    subjects: dict[str, Record] = field(default_factory=dict)
    last_ids: Counter[str] = field(default_factory=Counter)


def load_backup(path: Path) -> sqlite3.Connection | None:
    """Copy a backup into memory, where rotation cannot delete it. Returns None if it is damaged."""
    with suppress(DamagedProfileError), translating_errors(path), closing(connect(path)) as db:
        read_version(db, path)
        check_integrity(db, path)
        copy = database_in_memory(db)
        checked_records(copy, path)
        return copy
    return None


def restore(copy: sqlite3.Connection, backups: Backups) -> None:
    """Replace the profile with `copy`. An intact file is overwritten in place, so windows can keep it open."""
    path = backups.profile_file
    if path.exists():
        with suppress(DamagedProfileError), open_exclusively(path) as db:
            backups.make(db, "restore")
            _carry_over(_read_current(db, path), copy, backups, skip=0)
            copy.backup(db)
            return
    current = _CurrentState()
    with suppress(MatineeError), translating_errors(path), closing(connect(path)) as db:
        current = _read_current(db, path)
    with translating_errors(path), replacing(path) as draft:
        was_deleted = not path.exists() and backups.newest_is_from_deletion()
        _carry_over(current, copy, backups, skip=0 if was_deleted else _IDS_TO_SKIP)
        write_copy(copy, draft)
        if path.exists():
            with moving(path, "replace"):
                backups.set_aside_damaged("restore")
        backups.set_aside_journal()


def skip_used_ids(db: sqlite3.Connection, backups: Backups, used: Counter[str], skip: int = 0) -> None:
    """Make sure that no row id is used again, because an open form may still refer to it."""
    used = used | _last_ids(db)
    for backup in backups.all():
        with suppress(MatineeError), translating_errors(backup.path), closing(connect(backup.path)) as old:
            used |= _last_ids(old)
    db.execute("DELETE FROM sqlite_sequence")
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'").fetchall():
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, used[table] + skip))


def _last_ids(db: sqlite3.Connection) -> Counter[str]:
    return Counter(dict(db.execute("SELECT name, seq FROM sqlite_sequence WHERE typeof(seq) = 'integer'")))


def _read_current(db: sqlite3.Connection, path: Path) -> _CurrentState:
    current = _CurrentState()
    with suppress(MatineeError), translating_errors(path):
        current.last_ids = _last_ids(db)
        current.drafts = list(draft_rows.read(db).values())
        if current.drafts:
            current.subjects = draft_rows.subjects(checked_records(db, path).values())
    return current


def _carry_over(current: _CurrentState, copy: sqlite3.Connection, backups: Backups, skip: int) -> None:
    skip_used_ids(copy, backups, current.last_ids, skip)
    renew_token(copy, "restored")
    if not current.drafts:
        return
    restored = draft_rows.subjects(checked_records(copy, backups.profile_file).values())
    existing = list(draft_rows.read(copy).values())
    for row in current.drafts:
        record = current.subjects.get(row.subject)
        if record and row.subject not in restored:
            # The backup does not have its entry, so it becomes the draft of the film's next viewing.
            subject = draft_rows.of_record(record.id)
            subject = subject if subject in restored else draft_rows.of_film(record.intended_film)
            row = DraftRow(subject, row.draft, row.begun_from)
        if row not in existing:
            draft_rows.add(copy, row)
