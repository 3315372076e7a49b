"""The SQLite file, shared by all libraries, that stores facts by IMDb id."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import MatineeError
from engine.home import moving, saving, sqlite_uri
from engine.library.facts import Facts

# Lock timeouts. With a write-ahead log, a reader only ever waits for a brief checkpoint.
_READER_SECONDS, _WRITER_SECONDS = 1, 120
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS facts (imdb INTEGER PRIMARY KEY, known TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS stamp (only INTEGER PRIMARY KEY, stamp TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS asked (source TEXT, imdb INTEGER, at REAL NOT NULL, PRIMARY KEY (source, imdb));
"""
# A special source in the `asked` table. It marks films that were looked up for one person.
_PRIVATE = "private"
_AMONG = "imdb IN (SELECT value FROM json_each(?))"
_MERGE = """
INSERT INTO facts VALUES (?, json(?)) ON CONFLICT (imdb) DO UPDATE SET known = json_patch(known, excluded.known)
WHERE known != json_patch(known, excluded.known)
"""


class Asked(NamedTuple):
    """A record that a source was asked about these films, whatever it answered."""

    source: str
    films: tuple[int, ...]


class FactStore:
    """The file of facts. A missing or damaged file reads as empty.

    Each call opens its own connection, so any thread may use it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, imdb: int | None) -> Facts | None:
        return next(iter(self.some([imdb])), None) if imdb else None

    def some(self, ids: Iterable[int]) -> list[Facts]:
        """The facts of these films, in order of id. Films without facts are skipped."""
        return list(self._facts(f"WHERE {_AMONG}", _listed(ids)))

    def all(self) -> Iterator[Facts]:
        """Every film's facts in order of id, from one consistent snapshot."""
        return self._facts("")

    def ids(self) -> set[int]:
        return {imdb for (imdb,) in self._rows("SELECT imdb FROM facts")}

    def __len__(self) -> int:
        return sum(count for (count,) in self._rows("SELECT count(*) FROM facts"))

    @property
    def stamp(self) -> str:
        """A token that changes whenever the facts do. It is empty while there are none."""
        return "".join(stamp for (stamp,) in self._rows("SELECT stamp FROM stamp"))

    @property
    def size(self) -> int:
        """The file's size in bytes."""
        with suppress(OSError):
            return self.path.stat().st_size
        return 0

    def asked(self, source: str, ids: Iterable[int]) -> dict[int, float]:
        """When `source` was last asked about each film, as a Unix time. Films never asked about are left out."""
        return dict(self._rows(f"SELECT imdb, at FROM asked WHERE source = ? AND {_AMONG}", source, _listed(ids)))

    def merge(self, facts: Iterable[Facts], asked: Asked | None = None) -> None:
        """Store facts in one transaction. Known fields replace the stored ones, and other fields are kept."""
        rows = [(each.imdb, json.dumps(each.known(), ensure_ascii=False)) for each in facts]
        try:
            self._write(rows, asked)
        except _DamagedError:
            self.remove()
            self._write(rows, asked)

    def private_ids(self) -> set[int]:
        """The films that are here only because somebody watched, listed or opened them."""
        return {imdb for (imdb,) in self._rows("SELECT imdb FROM asked WHERE source = ?", _PRIVATE)}

    def mark_private(self, ids: Iterable[int]) -> None:
        """Call this before looking films up for one person. Films that already have facts are not marked."""
        ids = set(ids)
        if new := ids - {facts.imdb for facts in self.some(ids)}:
            self.merge([], Asked(_PRIVATE, tuple(new)))

    def mark_public(self, ids: Iterable[int]) -> None:
        """Clear the private mark of films that would be here regardless of anybody's diary."""
        if marked := self.private_ids().intersection(ids):
            with self._writing() as database:
                database.execute(f"DELETE FROM asked WHERE source = ? AND {_AMONG}", (_PRIVATE, _listed(marked)))

    def close(self) -> None:
        """Close the connection, in a subclass that keeps one open."""

    def remove(self) -> None:
        with moving(self.path, "delete"):
            for ending in ("", "-wal", "-shm"):
                Path(f"{self.path}{ending}").unlink(missing_ok=True)

    def _write(self, rows: list[tuple[int, str]], asked: Asked | None) -> None:
        with self._writing() as database:
            if database.executemany(_MERGE, rows).rowcount > 0:
                database.execute("REPLACE INTO stamp VALUES (1, ?)", (os.urandom(8).hex(),))
            if asked:
                notes = [(asked.source, imdb, time.time()) for imdb in asked.films]
                database.executemany("REPLACE INTO asked VALUES (?, ?, ?)", notes)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with saving(self.path):
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=_WRITER_SECONDS, isolation_level="IMMEDIATE")) as database:
                database.executescript(_SCHEMA)
                with database:
                    yield database
        except sqlite3.Error as error:
            message = f"Could not write to {self.path}: {error}. Nothing was lost. Fix that and try again."
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                raise _DamagedError(message) from error
            raise MatineeError(message) from error

    def _facts(self, condition: str, *values: object) -> Iterator[Facts]:
        for imdb, stored in self._rows(f"SELECT imdb, known FROM facts {condition} ORDER BY imdb", *values):
            try:
                facts = Facts.of_stored(imdb, stored)
            except ValueError, TypeError:
                continue
            yield facts

    def _rows(self, query: str, *values: object) -> Iterator[Any]:
        with suppress(sqlite3.Error), self._reading() as database:
            yield from database.execute(query, values)

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        return closing(self._connect())

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(sqlite_uri(self.path.absolute()), timeout=_READER_SECONDS, uri=True)


class OpenFactStore(FactStore):
    """Keeps its connection open, because a screen reads facts on every key press and connecting is the slow part."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._thread = threading.get_ident()
        self._open: sqlite3.Connection | None = None
        self._was_read = False

    @property
    def stamp(self) -> str:
        """The stamp of the file now on disk, which may have replaced the open one."""
        return FactStore(self.path).stamp

    def close_if_idle(self) -> None:
        """Close the file if nothing was read since the last call, because Windows cannot delete an open file."""
        if not self._was_read:
            self.close()
        self._was_read = False

    def close(self) -> None:
        if self._open:
            self._open.close()
            self._open = None

    def _reading(self) -> AbstractContextManager[sqlite3.Connection]:
        if threading.get_ident() != self._thread:
            return super()._reading()
        self._open, self._was_read = self._open or self._connect(), True
        return nullcontext(self._open)


def _listed(ids: Iterable[int]) -> str:
    return json.dumps(list(map(int, ids)))


class _DamagedError(MatineeError):
    pass
