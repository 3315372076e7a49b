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
    check_whole,
    checked_version,
    connect,
    database_in_memory,
    explained,
    held,
    renew_mark,
    write_copy,
)
from engine.profiles.store.draft_rows import DraftRow
from engine.profiles.store.rows import checked_records

# The ids that are passed over when a file is lost or damaged, and with it the count of those it gave out.
_UNKNOWN_IDS = 100_000


@dataclass
class _Present:
    """What can be read of the profile that is being replaced."""

    drafts: list[DraftRow] = field(default_factory=list)
    subjects: dict[str, Record] = field(default_factory=dict)
    last_ids: Counter[str] = field(default_factory=Counter)


def whole_copy(path: Path) -> sqlite3.Connection | None:
    """A backup in memory, where rotation cannot take it away. None if it is damaged."""
    with suppress(DamagedProfileError), explained(path), closing(connect(path)) as db:
        checked_version(db, path)
        check_whole(db, path)
        copy = database_in_memory(db)
        checked_records(copy, path)
        return copy
    return None


def restore(copy: sqlite3.Connection, backups: Backups) -> None:
    """Make `copy` the profile. A whole file is written in place, in one transaction, so that windows keep it open."""
    path = backups.profile_file
    if path.exists():
        with suppress(DamagedProfileError), held(path) as db:
            backups.make(db, "restore")
            _carry_over(_read_present(db, path), copy, backups, skipping=0)
            copy.backup(db)
            return
    present = _Present()
    with suppress(MatineeError), explained(path), closing(connect(path)) as db:
        present = _read_present(db, path)
    with explained(path), replacing(path) as draft:
        was_deleted = not path.exists() and backups.end_with_deletion()
        _carry_over(present, copy, backups, skipping=0 if was_deleted else _UNKNOWN_IDS)
        write_copy(copy, draft)
        if path.exists():
            with moving(path, "replace"):
                backups.take_damaged("restore")
        backups.take_journal()


def skip_used_ids(db: sqlite3.Connection, backups: Backups, used: Counter[str], skipping: int = 0) -> None:
    """Never give out an id that this profile has used: an open form may still hold it."""
    used = used | _last_ids(db)
    for backup in backups.all():
        with suppress(MatineeError), explained(backup.path), closing(connect(backup.path)) as old:
            used |= _last_ids(old)
    db.execute("DELETE FROM sqlite_sequence")
    for (table,) in db.execute("SELECT name FROM sqlite_master WHERE sql LIKE '%AUTOINCREMENT%'").fetchall():
        db.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, used[table] + skipping))


def _last_ids(db: sqlite3.Connection) -> Counter[str]:
    return Counter(dict(db.execute("SELECT name, seq FROM sqlite_sequence WHERE typeof(seq) = 'integer'")))


def _read_present(db: sqlite3.Connection, path: Path) -> _Present:
    present = _Present()
    with suppress(MatineeError), explained(path):
        present.last_ids = _last_ids(db)
        present.drafts = list(draft_rows.read(db).values())
        if present.drafts:
            present.subjects = draft_rows.subjects(checked_records(db, path).values())
    return present


def _carry_over(present: _Present, copy: sqlite3.Connection, backups: Backups, skipping: int) -> None:
    skip_used_ids(copy, backups, present.last_ids, skipping)
    renew_mark(copy, "restored")
    if not present.drafts:
        return
    restored = draft_rows.subjects(checked_records(copy, backups.profile_file).values())
    there = set(draft_rows.read(copy).values())
    for row in present.drafts:
        record = present.subjects.get(row.subject)
        if record and row.subject not in restored:
            # The backup does not have its entry, so it becomes the draft of the film's next viewing.
            subject = draft_rows.of_record(record.id)
            subject = subject if subject in restored else draft_rows.of_film(record.intended_film)
            row = DraftRow(subject, row.draft, row.begun_from)
        if row not in there:
            draft_rows.add(copy, row)
