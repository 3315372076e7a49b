"""Reading and writing ledger entries in the table `imported`."""

import json
from collections.abc import Iterator
from dataclasses import fields
from functools import cached_property
from sqlite3 import Connection
from typing import Any

from engine.errors import MatineeError
from engine.profiles.ledger import version_1
from engine.profiles.ledger.entries import ENTRY_TYPES, LedgerEntry
from engine.profiles.ledger.rows import LedgerRow, insert_rows, read_rows

VERSION = 2

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_from_json = json.JSONDecoder().raw_decode
_BY_KIND = {each.KIND: each for each in ENTRY_TYPES}
# The target has a column of its own, because ids differ between profiles.
_FIELDS = {each: {field.name: field for field in fields(each) if field.name != "target"} for each in ENTRY_TYPES}
# Each field's type in a form that `isinstance` accepts, so `dict` rather than `dict[str, str]`.
_TYPES: dict[type[LedgerEntry], dict[str, Any]] = {
    each: {name: dict | None if name == "values" else field.type for name, field in known.items()}
    for each, known in _FIELDS.items()
}
# An entry and its row's text. A migrated entry has no row yet.
type _Stored = tuple[LedgerEntry, str]


def migrate_all(db: Connection) -> None:
    """Rewrite every version 1 entry, because some of them contain tags."""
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
        self._read: list[_Stored] | None = None if rows else []
        self._added: dict[LedgerEntry, None] = {}
        self._removed: set[LedgerEntry] = set()

    def of[EntryType: LedgerEntry](self, kind: type[EntryType]) -> list[EntryType]:
        found = [entry for entry, _ in self._stored() if isinstance(entry, kind)]
        if self._removed:
            found = [entry for entry in found if entry not in self._removed]
        if self._added:
            found += [entry for entry in self._added if isinstance(entry, kind)]
        return found

    def __contains__(self, entry: LedgerEntry) -> bool:
        return entry in self._added or (self._is_stored(entry) and entry not in self._removed)

    def add(self, entry: LedgerEntry) -> None:
        if self._is_stored(entry):
            self._removed.discard(entry)
        else:
            self._added[entry] = None

    def remove(self, entry: LedgerEntry) -> None:
        if self._is_stored(entry):
            self._removed.add(entry)
        else:
            self._added.pop(entry, None)

    def revert(self) -> None:
        self._added.clear()
        self._removed.clear()

    def save(self, db: Connection, film: int | None, *, migrate: bool = False) -> None:
        """The ledger cannot be used afterwards. A long import would otherwise hold every entry in memory."""
        if not self._rows:
            insert_rows(db, film, _encoded(list(self._added), set()))
        elif self._added or self._removed or migrate:
            gone = {row.text for row in self._rows if _is_version_1(row)}
            gone.update(text for entry, text in self._stored() if text and entry in self._removed)
            migrated = [entry for entry, text in self._stored() if not text and entry not in self._removed]
            db.executemany("DELETE FROM imported WHERE film IS ? AND fact = ?", [(film, text) for text in gone])
            insert_rows(db, film, _encoded([*migrated, *self._added], {row.text for row in self._rows} - gone))
        self.__dict__.clear()

    def _is_stored(self, entry: LedgerEntry) -> bool:
        return bool(self._rows) and entry in self._stored_set

    @cached_property
    def _stored_set(self) -> set[LedgerEntry]:
        return {entry for entry, _ in self._stored()}

    def _stored(self) -> list[_Stored]:
        if self._read is None:
            self._read = list(_entries_in(self._rows))
        return self._read


def _entries_in(rows: list[LedgerRow]) -> Iterator[_Stored]:
    old = []
    for row in rows:
        # A JSON export that was edited by hand can contain anything.
        try:
            parsed, _ = _from_json(row.text)
        except ValueError, RecursionError:
            continue
        if isinstance(parsed, list):
            old.append(version_1.OldEntry(parsed, row.source, row.target))
        elif isinstance(parsed, dict) and (entry := _decoded(parsed, row.target)):
            yield entry, row.text
    if old:
        yield from ((entry, "") for entry in dict.fromkeys(version_1.migrated(old)))


def _is_version_1(row: LedgerRow) -> bool:
    return row.text.startswith("[")


def _encoded(entries: list[LedgerEntry], taken: set[str]) -> list[LedgerRow]:
    """A record's rows must differ in their text, so the second of two identical viewings is numbered."""
    rows = []
    copies: dict[str, int] = {}
    for entry in entries:
        named: dict[str, Any] = {"v": VERSION, "kind": entry.KIND}
        for name, field in _FIELDS[type(entry)].items():
            if (value := getattr(entry, name)) != field.default:
                named[name] = value
        text = first = _as_json(named)
        while text in taken:
            copies[first] = copies.get(first, 0) + 1
            text = _as_json(named | {"copy": copies[first]})
        taken.add(text)
        rows.append(LedgerRow(text, entry.origin, entry.target))
    return rows


def _decoded(named: dict[str, Any], target: int | None) -> LedgerEntry | None:
    """None for something that Matinee never wrote."""
    version = named.pop("v", None)
    if isinstance(version, int) and version > VERSION:
        raise MatineeError("A newer Matinee has imported into this diary. Upgrade this one before importing here.")
    try:
        kind = _BY_KIND[named.pop("kind")]
        types = _TYPES[kind]
        if not named.keys() <= types.keys():
            named = {name: value for name, value in named.items() if name in types}
        texts = (named.get("values") or {}).values()
        if all(map(isinstance, named.values(), map(types.__getitem__, named))) and all(map(str.isascii, texts)):
            return kind(target=target, **named)
    except AttributeError, KeyError, TypeError:
        pass
    return None
