"""Opening, checking, migrating and copying a profile's SQLite file."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
lazy import shutil

from engine.errors import MatineeError
from engine.home import WriteError, replacing, sqlite_uri
from engine.profiles.store import schema

_WAIT_SECONDS = 15
_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
    sqlite3.SQLITE_READONLY: "it is read-only, or was renamed or deleted meanwhile",
    sqlite3.SQLITE_CANTOPEN: "it or its folder is missing or read-only, or you do not have permission to open it",
    sqlite3.SQLITE_PERM: "it or its folder is read-only",
    sqlite3.SQLITE_BUSY: "another program is keeping it locked",
}


class DamagedProfileError(MatineeError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"The profile in {path} is damaged ({cause}) and was left as it is. "
            "`matinee profile restore` brings back its latest backup."
        )


class NotSavedError(WriteError):
    """The file could not be used, but there is no sign that it is damaged."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"Nothing was saved to {path}: {cause}.", cause)


@contextmanager
def translating_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors into messages."""
    try:
        yield
    except sqlite3.IntegrityError, sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        # The only error without a code is the one that Python raises for stored text that is not valid UTF-8.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamagedProfileError(path, error) from error
        raise NotSavedError(path, _CAUSES.get(code, f"SQLite {sqlite3.sqlite_version} says “{error}”")) from error


def connect(path: Path) -> sqlite3.Connection:
    # With the rollback journal instead of WAL, a profile is a single file, and SQLite notices when it is moved.
    db = sqlite3.connect(sqlite_uri(path.absolute()), timeout=_WAIT_SECONDS, isolation_level=None, uri=True)
    try:
        db.execute("PRAGMA foreign_keys = ON")
        # Deleting the journal is what commits, and only EXTRA waits for that to reach the disk.
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA fullfsync = ON")
    except UnicodeDecodeError as error:
        # SQLite's message about a corrupt schema quotes the corrupt bytes, which Python then cannot decode.
        db.close()
        raise DamagedProfileError(path, "its tables cannot be read") from error
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def transaction(db: sqlite3.Connection, kind: str = "IMMEDIATE") -> Iterator[None]:
    """If a transaction is already open, this becomes part of it."""
    if db.in_transaction:
        yield
        return
    db.execute(f"BEGIN {kind}")
    with db:
        yield


@contextmanager
def open_exclusively(path: Path) -> Iterator[sqlite3.Connection]:
    """Open a profile and check its integrity. Nobody else can read or write it until this connection closes."""
    with translating_errors(path), closing(connect(path)) as db:
        with transaction(db, "EXCLUSIVE"):
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            read_version(db, path)
            check_integrity(db, path)
        yield db


def open_database(path: Path, before_migrating: Callable[[sqlite3.Connection], object]) -> sqlite3.Connection:
    with translating_errors(path):
        db = connect(path)
        try:
            if read_version(db, path) < len(schema.MIGRATIONS):
                check_integrity(db, path)
                before_migrating(db)
                _migrate(db)
        except BaseException:
            db.close()
            raise
    return db


def read_version(db: sqlite3.Connection, path: Path) -> int:
    """The schema version. Raises for a file that is not a profile, or that is from a newer Matinee."""
    # New profiles are created atomically, so a file without the application id is damaged rather than new.
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise DamagedProfileError(path, "it is empty, or is not a profile")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(schema.MIGRATIONS):
        raise MatineeError(f"The profile in {path} is from a newer Matinee and was left as it is. Upgrade to open it.")
    return version


def check_integrity(db: sqlite3.Connection, path: Path) -> None:
    if (result := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
        raise DamagedProfileError(path, result.splitlines()[-1])


def file_of(db: sqlite3.Connection) -> Path:
    return Path(db.execute("SELECT file FROM pragma_database_list WHERE name = 'main'").fetchone()[0])


def read_meta(db: sqlite3.Connection, name: str) -> str | None:
    row = db.execute("SELECT value FROM meta WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None


def write_meta(db: sqlite3.Connection, name: str, value: str) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (name, value))


def renew_token(db: sqlite3.Connection, name: str) -> None:
    """Set a meta value at random. With a counter, a restored backup could be mistaken for a later state."""
    db.execute("REPLACE INTO meta VALUES (?, lower(hex(randomblob(8))))", (name,))


def database_in_memory(source: sqlite3.Connection | None = None) -> sqlite3.Connection:
    """An empty profile, or a copy of `source`, migrated to the current schema."""
    db = sqlite3.connect(":memory:", isolation_level=None)
    if source:
        _copy_pages(source, db)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA temp_store = MEMORY")
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    _migrate(db)
    return db


def write_copy(db: sqlite3.Connection, destination: Path) -> None:
    """`destination` must come from `replacing`, which makes the write atomic and flushes it to disk."""
    with closing(sqlite3.connect(destination)) as copy:
        copy.execute("PRAGMA journal_mode = OFF")
        copy.execute("PRAGMA synchronous = OFF")
        _copy_pages(db, copy)


def write_quick_copy(db: sqlite3.Connection, path: Path, destination: Path) -> None:
    """Like `write_copy`, but copies the file at `path` in one piece if it safely can. Call between transactions."""
    with transaction(db, "DEFERRED"):
        # This takes the lock that keeps writers out, and finishes any interrupted write.
        db.execute("PRAGMA user_version").fetchone()
        is_one_file = db.execute("PRAGMA journal_mode").fetchone()[0] == "delete"
        # Closing a file ends every lock that the process has on it, and another thread may be relying on one.
        if is_one_file and threading.active_count() == 1:
            shutil.copyfile(path, destination)
        else:
            write_copy(db, destination)


def copy_database(db: sqlite3.Connection, path: Path) -> None:
    with translating_errors(path), replacing(path) as destination:
        write_copy(db, destination)


def _copy_pages(db: sqlite3.Connection, copy: sqlite3.Connection) -> None:
    with transaction(db, "DEFERRED"):
        # Take the lock first: `backup` would wait for it with no timeout.
        db.execute("PRAGMA user_version").fetchone()
        db.backup(copy)


def _migrate(db: sqlite3.Connection) -> None:
    with transaction(db):
        # Read again under the lock: another program may have migrated meanwhile.
        version = db.execute("PRAGMA user_version").fetchone()[0]
        for migration in schema.MIGRATIONS[version:]:
            for statement in migration:
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {max(version, len(schema.MIGRATIONS))}")
