"""Erasing deleted notes and tags for good: from the undo history, drafts, the file's free space and backups."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from engine.errors import MatineeError
from engine.profiles.ledger.storage import migrate_all
from engine.profiles.manage.draft_erasing import clean_drafts
from engine.profiles.manage.restoring import load_backup
from engine.profiles.replica import progress
from engine.profiles.replica.capture import erase_deleted_text
from engine.profiles.store import draft_rows
from engine.profiles.store.backups import DELETION, Backups
from engine.profiles.store.database import (
    database_in_memory,
    open_exclusively,
    renew_token,
    transaction,
    translating_errors,
)
from engine.profiles.store.rows import checked_records
from engine.profiles.viewing import TAG_FIELDS, TEXT_FIELDS

_CLEAR_ALL_NOTES = (
    *(f"UPDATE viewings SET {name} = ''" for name in TEXT_FIELDS),
    *(f"UPDATE viewings SET {name} = '[]'" for name in TAG_FIELDS),
    "UPDATE films SET wanted_note = ''",
    "UPDATE list_items SET note = ''",
    "UPDATE lists SET description = ''",
    "DELETE FROM replica",
)


@dataclass(frozen=True)
class EraseResult:
    name: str
    # The profile's only remaining backup.
    backup: Path
    # How many older backups, damaged files and unfinished copies were removed.
    removed: int
    # Files among the backups that Matinee did not make, and left alone.
    unknown_files: tuple[Path, ...]


def erase(name: str, backups: Backups) -> EraseResult:
    """The clean backup is on disk before anything is erased, so there is never a moment without one."""
    path = backups.profile_file
    with open_exclusively(path) as db, closing(database_in_memory(db)) as clean:
        _scrub(clean, path)
        backup = backups.add(clean, "erasure")
        clean.backup(db)
        return _remove_others(name, backups, backup)


def erase_deleted(name: str, backups: Backups) -> EraseResult:
    """Erase all the notes of a deleted profile. Its ratings, viewings and lists can still be restored."""
    newest = next(filter(None, (load_backup(each.path) for each in backups.all())), None)
    if newest is None:
        raise MatineeError(
            f"Every backup of “{name}” is damaged, so nothing was erased. Its files are in {backups.folder}."
        )
    with closing(newest) as clean, translating_errors(backups.folder):
        for statement in _CLEAR_ALL_NOTES:
            clean.execute(statement)
        for row in draft_rows.read(clean):
            draft_rows.remove(clean, row)
        _scrub(clean, backups.profile_file)
        backups.set_aside_journal()
        return _remove_others(name, backups, backups.add(clean, DELETION))


def _scrub(db: sqlite3.Connection, path: Path) -> None:
    records = checked_records(db, path).values()
    draft_rows.remove_orphans(db, records)
    for draft in list(clean_drafts(db, records)):
        draft_rows.remove(db, draft.name)
        draft_rows.add(db, draft.row)
    progress.erase_history(db)
    # Version 1 of the ledger contained tags, and so did the copies of CSV exports that Matinee used to keep.
    migrate_all(db)
    db.execute("DELETE FROM meta WHERE name = 'csv exports'")
    db.execute("DELETE FROM steps")
    db.execute("DELETE FROM changes")
    db.execute("UPDATE films SET wanted_note = '' WHERE NOT wanted")
    with transaction(db):
        erase_deleted_text(db)
    renew_token(db, "revision")
    # Deleted text lingers in the unused parts of pages until they are rewritten.
    db.execute("VACUUM")


def _remove_others(name: str, backups: Backups, backup: Path) -> EraseResult:
    # A restore that was killed leaves its unfinished copy in the profiles folder.
    old = [path for path in (*backups.files(), *backups.profile_file.parent.glob(".*.draft")) if path != backup]
    failures = []
    for path in old:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            failures.append(f"{path} ({error.strerror or error})")
    if failures:
        raise MatineeError(f"Deleted notes may remain in {', '.join(failures)}. Fix that and erase again.")
    unknown_files = tuple(path for path in sorted(backups.folder.iterdir()) if path != backup)
    return EraseResult(name=name, backup=backup, removed=len(old), unknown_files=unknown_files)
