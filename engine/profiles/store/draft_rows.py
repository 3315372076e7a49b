"""Drafts as a profile stores them: rows of `meta`, named for their subject. A subject has a row for each window."""

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from sqlite3 import Connection
from typing import Any

from engine.catalogue.film import Film
from engine.profiles.records import Record
from engine.profiles.store.database import read_meta
from engine.profiles.viewing import FIELDS, TEXT_FIELDS, YES

_NAME = re.compile(r"draft (?:\d+ )?of (?P<subject>.*)", re.DOTALL)


# A viewing's fields as typed into the log form, by name. A flag is YES or empty.
type Draft = dict[str, str]
# Drafts used to be stored as a list in this order.
_OLD_ORDER = ("date", "stars", "tags", "rewatch", "note")


@dataclass(frozen=True)
class DraftRow:
    subject: str
    draft: Draft
    # A checksum of the viewing's note when the draft was begun, which shows whether it was changed elsewhere since.
    begun_from: int | None = None
    # What the form held before anything was typed, with its texts as checksums. Older drafts and exports have none.
    untouched: Draft | None = field(default=None, compare=False)


def checksum(note: str) -> int:
    return zlib.crc32(note.encode())


def with_texts_as_checksums(draft: Draft) -> Draft:
    """With a checksum for each text, which is enough to tell whether it changed and leaves no copy of it."""
    return draft | {name: str(checksum(draft[name])) for name in TEXT_FIELDS}


def complete(values: Mapping[str, object]) -> Draft:
    """A draft with every field. JSON has true or false for a flag."""
    return {name: _as_text(values.get(name, "")) for name in FIELDS}


def _as_text(value: object) -> str:
    return (YES if value else "") if isinstance(value, bool) else str(value)


def of_viewing(number: int) -> str:
    return f"viewing {number}"


def of_record(number: int) -> str:
    """The subject of a film's next viewing. A record keeps its id when the catalogue renames its film."""
    return f"record {number}"


def of_film(film: Film) -> str:
    """The subject of the first viewing of a film that has no record."""
    return f"film {film.label}"


def subjects(records: Iterable[Record]) -> dict[str, Record]:
    """The subjects of these records and of their viewings, each with its record."""
    found = {}
    for record in records:
        found[of_record(record.id)] = record
        found |= {of_viewing(viewing.id): record for viewing in record.viewings}
    return found


def read(db: Connection) -> dict[str, DraftRow]:
    """Every draft, by the name of its row."""
    rows = {}
    for name, value in db.execute("SELECT name, value FROM meta WHERE name GLOB 'draft *'").fetchall():
        if named := _NAME.fullmatch(name):
            # One garbled draft must not stop the others from being read, or stop undo.
            with suppress(AttributeError, KeyError, TypeError, ValueError):
                stored = json.loads(value)
                stored = _named(stored) if isinstance(stored, list) else stored
                untouched = stored["untouched"] and complete(stored["untouched"])
                rows[name] = DraftRow(named["subject"], complete(stored["typed"]), stored["begun_from"], untouched)
    return rows


def _named(old: list[Any]) -> dict[str, Any]:
    typed, (begun_from, untouched, *_) = old[: len(_OLD_ORDER)], [*old[len(_OLD_ORDER) :], None, None]
    return {
        "typed": dict(zip(_OLD_ORDER, typed, strict=True)),
        "begun_from": begun_from,
        "untouched": untouched and dict(zip(_OLD_ORDER, untouched, strict=True)),
    }


def add(db: Connection, row: DraftRow) -> str:
    """Store a draft beside any others of its subject, and return the name of its row."""
    names = (f"draft {number} of {row.subject}" if number > 1 else f"draft of {row.subject}" for number in count(1))
    name = next(name for name in names if read_meta(db, name) is None)
    fields = {"typed": row.draft, "begun_from": row.begun_from, "untouched": row.untouched}
    db.execute("INSERT INTO meta VALUES (?, ?)", (name, json.dumps(fields)))
    return name


def remove(db: Connection, name: str) -> None:
    db.execute("DELETE FROM meta WHERE name = ?", (name,))


def move(db: Connection, subject: str, to: str) -> None:
    for name, row in read(db).items():
        if row.subject == subject:
            remove(db, name)
            add(db, replace(row, subject=to))


def remove_orphans(db: Connection, records: Iterable[Record]) -> None:
    """Remove the drafts of viewings and records that were deleted."""
    present = subjects(records)
    for name, row in read(db).items():
        if row.subject not in present and not row.subject.startswith("film "):
            remove(db, name)
