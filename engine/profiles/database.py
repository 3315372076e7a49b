"""Opening, checking, migrating and copying a profile's SQLite file."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from engine.errors import MatineeError
from engine.home import replacing
from engine.profiles import schema

_WAIT_SECONDS = 15


class DamagedProfileError(MatineeError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"The profile in {path} is damaged ({cause}) and was left as it is. "
            "`matinee profile restore` brings back its latest backup."
        )


class NotSavedError(MatineeError):
    """The file is whole, but could not be written."""


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages."""
    try:
        yield
    except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
        raise
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").split("_")[1]
        cause = {
            "FULL": "the disk is full",
            "IOERR": "the disk is full or failing",
            "READONLY": "it is read-only, or was renamed or deleted meanwhile",
            "CANTOPEN": "it or its folder is read-only or missing",
            "PERM": "it or its folder is read-only",
            "BUSY": "another program is keeping it locked",
        }.get(kind)
        if cause is None:
            raise DamagedProfileError(path, error) from error
        raise NotSavedError(f"Nothing was saved to {path}: {cause}.") from error


def connect(path: Path) -> sqlite3.Connection:
    # The rollback journal, not WAL: a profile is then one file, and SQLite notices when it is moved.
    db = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", timeout=_WAIT_SECONDS, isolation_level=None, uri=True)
    db.execute("PRAGMA foreign_keys = ON")
    return db


@contextmanager
def transaction(db: sqlite3.Connection, kind: str = "IMMEDIATE") -> Iterator[None]:
    """Joins the transaction that is open already, if there is one."""
    if db.in_transaction:
        yield
        return
    db.execute(f"BEGIN {kind}")
    with db:
        yield


def open_database(path: Path, before_migrating: Callable[[sqlite3.Connection], object]) -> sqlite3.Connection:
    with explained(path):
        db = connect(path)
        try:
            if checked_version(db, path) < len(schema.MIGRATIONS):
                check_whole(db, path)
                before_migrating(db)
                _migrate(db)
        except BaseException:
            db.close()
            raise
    return db


def checked_version(db: sqlite3.Connection, path: Path) -> int:
    # New profiles appear whole, so a file without the mark is damaged, never just empty.
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise DamagedProfileError(path, "it is empty, or no profile")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(schema.MIGRATIONS):
        raise MatineeError(f"The profile in {path} is from a newer Matinee and was left as it is. Upgrade to open it.")
    return version


def check_whole(db: sqlite3.Connection, path: Path) -> None:
    if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise DamagedProfileError(path, verdict.splitlines()[-1])


def database_in_memory() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", isolation_level=None)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    _migrate(db)
    return db


def copy_database(db: sqlite3.Connection, path: Path) -> None:
    with explained(path), replacing(path) as draft, closing(sqlite3.connect(draft)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        db.backup(copy)


def _migrate(db: sqlite3.Connection) -> None:
    with transaction(db):
        # Read again under the lock: another program may have migrated meanwhile.
        version = db.execute("PRAGMA user_version").fetchone()[0]
        for migration in schema.MIGRATIONS[version:]:
            for statement in migration:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {max(version, len(schema.MIGRATIONS))}")
