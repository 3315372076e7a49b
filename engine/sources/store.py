"""The SQLite file with this machine's sources and their last known lists. It is never synced or exported."""

import json
import os
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.titles import title_key
from engine.errors import MatineeError
from engine.home import saving
from engine.sources.adapter import Adapter, Item, Watched
from engine.sources.kinds import KINDS, Kind
from engine.text import counted

_LOCK_SECONDS = 60
# Keys are bytes, and the rest of an item is ASCII JSON, because a file's name may not be valid Unicode.
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS stamp (only INTEGER PRIMARY KEY, stamp TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, kind TEXT NOT NULL, settings TEXT NOT NULL,
    refreshed_at REAL, tried_at REAL, error TEXT NOT NULL DEFAULT '""', problems TEXT NOT NULL DEFAULT '[]',
    library TEXT NOT NULL DEFAULT ''
);
CREATE TABLE IF NOT EXISTS items (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, key BLOB NOT NULL, item TEXT NOT NULL,
    appeared_at REAL, row INTEGER, candidates TEXT NOT NULL,
    imdb INTEGER, tmdb INTEGER, title_key TEXT, year INTEGER, PRIMARY KEY (source, key)
);
CREATE INDEX IF NOT EXISTS items_by_row ON items (source, row, imdb, appeared_at);
CREATE TABLE IF NOT EXISTS corrections (
    source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE, key BLOB NOT NULL, film TEXT NOT NULL,
    PRIMARY KEY (source, key)
);
"""
_FILM_FIELDS = ("title", "year", "imdb", "tmdb", "movielens", "edition", "other_titles", "runtime")
# As a correction, this says that an item is not a film.
NOT_A_FILM = Film("")


class Source(NamedTuple):
    id: int
    name: str
    kind: Kind
    settings: dict[str, Any]
    refreshed_at: float | None  # the Unix time of the last known list
    tried_at: float | None
    error: str  # why the last refresh failed, if it did
    problems: tuple[str, ...]  # what was passed over in making the list
    library: str  # the library and matching rules that its items' rows belong to

    @property
    def adapter(self) -> Adapter:
        return self.kind.adapter_class(**self.settings)

    @property
    def is_due(self) -> bool:
        """Whether the app should refresh it."""
        hours = min(self.kind.refresh_hours, 24) if self.error else self.kind.refresh_hours
        return self.has_expired or abs(time.time() - (self.tried_at or 0)) > hours * 3600

    @property
    def has_expired(self) -> bool:
        """Whether its list is older than the terms of its data allow."""
        days = self.kind.keep_days
        return bool(days and self.refreshed_at and time.time() - self.refreshed_at > days * 86400)

    @property
    def age(self) -> str:
        """When the last known list was read, such as "3 days ago"."""
        if self.refreshed_at is None:
            return "not yet"
        seconds = time.time() - self.refreshed_at
        for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
            if seconds >= length:
                return f"{counted(int(seconds // length), unit)} ago"
        return "just now"

    @property
    def failure(self) -> str:
        """What to tell the person if the last refresh failed."""
        kept = f" Its last list, read {self.age}, is still used." if self.refreshed_at else ""
        return f"Could not refresh “{self.name}”. {self.error}{kept}" if self.error else ""


class Entry(NamedTuple):
    """An item, with what matching made of it."""

    item: Item
    film: Film  # the catalogue's film if it has a row, and otherwise the correction or the item's own
    row: int | None = None
    candidates: tuple[int, ...] = ()
    appeared_at: float | None = None  # None if the source had the film from the start


@dataclass
class StoredEntry:
    """An entry as it is read back. Its item is decoded on first use, so that a long list opens at once."""

    key: str
    row: int | None
    candidates: tuple[int, ...]
    imdb: int | None  # of the film that it was matched to
    appeared_at: float | None
    item_json: str

    @cached_property
    def item(self) -> Item:
        return _item(self.item_json)


class Unmatched(NamedTuple):
    """What identifies an item that has no row, so that it can be compared with a person's own films."""

    source: int
    number: int  # for `Tables.entry_numbered`
    imdb: int | None
    tmdb: int | None
    title_key: str
    year: int | None


class SourceStore:
    """Each use opens its own connection, so any thread may use it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def stamp(self) -> str:
        """A token that changes whenever anything stored does. It is empty if there is no usable file."""
        if not self.path.exists():
            return ""
        try:
            with self.reading() as tables:
                return tables.stamp()
        except MatineeError:
            return ""

    @contextmanager
    def reading(self) -> Iterator[Tables]:
        """One consistent snapshot. It never waits for a refresh."""
        exists = self.path.exists()
        with self._connection(self.path if exists else ":memory:") as db:
            if not exists:
                db.executescript(_SCHEMA)
            db.execute("BEGIN")
            yield Tables(db)

    @contextmanager
    def writing(self) -> Iterator[Tables]:
        """One transaction."""
        with saving(self.path):
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with self._connection(self.path) as db:
            db.executescript(_SCHEMA)
            db.execute("BEGIN IMMEDIATE")
            yield Tables(db)
            db.execute("REPLACE INTO stamp VALUES (1, ?)", (os.urandom(8).hex(),))
            db.execute("COMMIT")

    @contextmanager
    def _connection(self, path: Path | str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(path, timeout=_LOCK_SECONDS, isolation_level=None)) as db:
                yield db
        except sqlite3.Error as error:
            raise MatineeError(
                f"Could not use the list of sources, {self.path}: {error}. Your diary is not affected. "
                "If the file is damaged, delete it and add the sources again."
            ) from error


class Tables:
    """The queries, on an open connection."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def stamp(self) -> str:
        return "".join(stamp for (stamp,) in self._db.execute("SELECT stamp FROM stamp"))

    def sources(self) -> list[Source]:
        """In the order that they were added. Kinds that only a newer Matinee knows are left out."""
        rows = self._db.execute(
            "SELECT id, name, kind, settings, refreshed_at, tried_at, error, problems, library FROM sources ORDER BY id"
        )
        return [
            Source(
                number, name, KINDS[kind], json.loads(settings), refreshed_at, tried_at,
                json.loads(error), tuple(json.loads(problems)), library,
            )
            for number, name, kind, settings, refreshed_at, tried_at, error, problems, library in rows
            if kind in KINDS
        ]  # fmt: skip

    def add_source(self, name: str, kind: Kind, settings: dict[str, Any]) -> None:
        self._db.execute(
            "INSERT INTO sources (name, kind, settings) VALUES (?, ?, ?)", (name, kind.name, json.dumps(settings))
        )

    def save_source(self, source: Source) -> None:
        self._db.execute(
            """UPDATE sources SET name = ?, settings = ?, refreshed_at = ?, tried_at = ?, error = ?, problems = ?,
                library = ? WHERE id = ?""",
            (
                source.name, json.dumps(source.settings), source.refreshed_at, source.tried_at,
                json.dumps(source.error), json.dumps(source.problems), source.library, source.id,
            ),
        )  # fmt: skip

    def remove_source(self, source: Source) -> None:
        self._db.execute("DELETE FROM sources WHERE id = ?", (source.id,))

    def entries(self, source: Source) -> list[StoredEntry]:
        return self._entries("source = ?", source.id)

    def entries_at(self, source: Source, row: int) -> list[StoredEntry]:
        return self._entries("source = ? AND row = ?", source.id, row)

    def entries_with_imdb(self, source: Source, imdb: int) -> list[StoredEntry]:
        return self._entries("source = ? AND imdb = ?", source.id, imdb)

    def entry_numbered(self, number: int) -> list[StoredEntry]:
        return self._entries("rowid = ?", number)

    def rows(self, source: Source, appeared_after: float | None = None) -> list[int]:
        return self._numbers("row", source, appeared_after)

    def imdb_ids(self, source: Source, appeared_after: float | None = None) -> list[int]:
        return self._numbers("imdb", source, appeared_after)

    def unmatched(self) -> list[Unmatched]:
        """An item with only a title is left out if it may be a film in the catalogue."""
        query = """SELECT source, rowid, imdb, tmdb, title_key, year FROM items
            WHERE row IS NULL AND title_key != '' AND (coalesce(imdb, tmdb, year) IS NOT NULL OR candidates = '[]')"""
        return list(map(Unmatched._make, self._db.execute(query)))

    def save_entries(self, source: Source, entries: Iterable[Entry]) -> None:
        self._db.executemany(
            "REPLACE INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    source.id, _key_bytes(item.key), _item_json(item), appeared_at, row, json.dumps(candidates),
                    film.imdb or None, film.tmdb or None, title_key(film.title), film.year,
                )
                for item, film, row, candidates, appeared_at in entries
            ),
        )  # fmt: skip

    def remove_entries(self, source: Source, keys: Iterable[str]) -> None:
        self._db.executemany(
            "DELETE FROM items WHERE source = ? AND key = ?", ((source.id, _key_bytes(key)) for key in keys)
        )

    def corrections(self, source: Source) -> dict[str, Film]:
        """The film that the person says each item is, by key. They are kept while an item is missing."""
        rows = self._db.execute("SELECT key, film FROM corrections WHERE source = ?", (source.id,))
        return {_key(key): _film(json.loads(film)) for key, film in rows}

    def save_correction(self, source: Source, key: str, film: Film | None) -> None:
        item = (source.id, _key_bytes(key))
        self._db.execute("DELETE FROM corrections WHERE source = ? AND key = ?", item)
        if film is not None:
            self._db.execute("INSERT INTO corrections VALUES (?, ?, ?)", (*item, json.dumps(_details(film))))

    def _entries(self, condition: str, *values: object) -> list[StoredEntry]:
        query = f"SELECT key, row, candidates, imdb, appeared_at, item FROM items WHERE {condition} ORDER BY +key"
        return [
            StoredEntry(_key(key), row, () if others == "[]" else tuple(json.loads(others)), imdb, appeared_at, item)
            for key, row, others, imdb, appeared_at, item in self._db.execute(query, values)
        ]

    def _numbers(self, column: str, source: Source, appeared_after: float | None) -> list[int]:
        query = f"""SELECT json_group_array({column}) FROM items
            WHERE source = :source AND {column} IS NOT NULL AND (:after IS NULL OR appeared_at > :after)"""
        (listed,) = self._db.execute(query, {"source": source.id, "after": appeared_after}).fetchone()
        numbers: list[int] = json.loads(listed)
        return numbers


def _key_bytes(key: str) -> bytes:
    return key.encode(errors="surrogatepass")


def _key(stored: bytes) -> str:
    return stored.decode(errors="surrogatepass")


def _details(film: Film) -> dict[str, Any]:
    return {name: value for name in _FILM_FIELDS if (value := getattr(film, name)) or name == "title"}


def _film(details: dict[str, Any]) -> Film:
    details["other_titles"] = tuple(details.get("other_titles", ()))
    return Film(**details)


def _item_json(item: Item) -> str:
    films = {"film": _details(item.film), "other_readings": list(map(_details, item.other_readings))}
    return json.dumps(item._asdict() | films)


def _item(text: str) -> Item:
    stored = json.loads(text)
    stored.update(
        film=_film(stored["film"]),
        paths=tuple(stored["paths"]),
        watched=stored["watched"] and Watched(*stored["watched"]),
        other_readings=tuple(map(_film, stored["other_readings"])),
    )
    return Item(**stored)
