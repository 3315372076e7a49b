"""Reading and writing ledger entries in the table `imported`."""

import json
from collections import Counter
from dataclasses import fields
from functools import cached_property
from sqlite3 import Connection
from typing import Any, TypeVar

from engine.errors import MatineeError
from engine.profiles.ledger import version_1
from engine.profiles.ledger.entries import ENTRY_TYPES, LedgerEntry
from engine.profiles.ledger.rows import LedgerRow, insert_rows, read_rows

VERSION = 2
Kind = TypeVar("Kind", bound=LedgerEntry)

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_BY_KIND = {each.KIND: each for each in ENTRY_TYPES}
# The target has a column of its own, because ids differ between profiles.
_FIELDS = {each: {field.name: field for field in fields(each) if field.name != "target"} for each in ENTRY_TYPES}


def migrate_all(db: Connection) -> None:
    """Rewrite every version 1 entry, some of which quote tags."""
    for film, rows in read_rows(db).items():
        if any(map(_is_version_1, rows)):
            Ledger(rows).save(db, film, migrate=True)


class Ledger:
    """The entries about one record.

    Old entries are migrated as they are read, because backups, exports and other machines can always bring more.
    They are rewritten when the record's entries next change.
    """

    def __init__(self, rows: list[LedgerRow]) -> None:
        self._rows = rows
        self._added: dict[LedgerEntry, None] = {}
        self._removed: set[LedgerEntry] = set()

    def of(self, kind: type[Kind]) -> list[Kind]:
        present = [entry for entry in self._stored if isinstance(entry, kind) and entry not in self._removed]
        return present + [entry for entry in self._added if isinstance(entry, kind)]

    def __contains__(self, entry: LedgerEntry) -> bool:
        return entry in self._added or (entry in self._stored and entry not in self._removed)

    def add(self, entry: LedgerEntry) -> None:
        if entry in self._stored:
            self._removed.discard(entry)
        else:
            self._added[entry] = None

    def remove(self, entry: LedgerEntry) -> None:
        if entry in self._stored:
            self._removed.add(entry)
        else:
            self._added.pop(entry, None)

    def revert(self) -> None:
        self._added.clear()
        self._removed.clear()

    def save(self, db: Connection, film: int | None, *, migrate: bool = False) -> None:
        """The ledger cannot be used afterwards. A long import would otherwise hold every entry in memory."""
        if self._added or self._removed or migrate:
            gone = {row.text for row in self._rows if _is_version_1(row)}
            gone.update(text for entry in self._removed for text in self._stored[entry])
            migrated = [entry for entry, texts in self._stored.items() if not texts and entry not in self._removed]
            if gone:
                db.executemany("DELETE FROM imported WHERE film IS ? AND fact = ?", [(film, text) for text in gone])
            insert_rows(db, film, _encoded([*migrated, *self._added], {row.text for row in self._rows} - gone))
        self.__dict__.clear()

    @cached_property
    def _stored(self) -> dict[LedgerEntry, list[str]]:
        """Each entry with the rows that hold it. A migrated one has none yet."""
        stored: dict[LedgerEntry, list[str]] = {}
        old = []
        for row in self._rows:
            # A JSON export that was edited by hand can bring anything.
            try:
                parsed = json.loads(row.text)
            except (ValueError, RecursionError):
                continue
            if isinstance(parsed, list):
                old.append(version_1.OldEntry(parsed, row.source, row.target))
            elif isinstance(parsed, dict) and (entry := _decoded(parsed, row.target)):
                stored.setdefault(entry, []).append(row.text)
        for entry in version_1.migrated(old) if old else ():
            stored.setdefault(entry, [])
        return stored


def _is_version_1(row: LedgerRow) -> bool:
    return row.text.startswith("[")


def _encoded(entries: list[LedgerEntry], taken: set[str]) -> list[LedgerRow]:
    """A record's rows must differ in their text, so the second of two identical viewings is numbered."""
    rows = []
    copies: Counter[str] = Counter()
    for entry in entries:
        named: dict[str, Any] = {"v": VERSION, "kind": entry.KIND}
        for name, field in _FIELDS[type(entry)].items():
            if (value := getattr(entry, name)) != field.default:
                named[name] = value
        text = first = _as_json(named)
        while text in taken:
            copies[first] += 1
            text = _as_json(named | {"copy": copies[first]})
        taken.add(text)
        rows.append(LedgerRow(text, entry.origin, entry.target))
    return rows


def _decoded(named: dict[str, Any], target: int | None) -> LedgerEntry | None:
    """None for something that Matinee never wrote."""
    version = named.get("v")
    if isinstance(version, int) and version > VERSION:
        raise MatineeError("A newer Matinee has imported into this diary. Upgrade this one before importing here.")
    try:
        kind = _BY_KIND[named["kind"]]
        known = _FIELDS[kind]
        values = {name: value for name, value in named.items() if name in known}
        if all(_fits(value, known[name].type) for name, value in values.items()):
            return kind(target=target, **values)
    except (KeyError, TypeError):
        pass
    return None


def _fits(value: object, annotation: Any) -> bool:
    if isinstance(value, dict):
        return annotation == dict[str, str] | None and all(isinstance(each, str) for each in value.values())
    return isinstance(value, annotation)
