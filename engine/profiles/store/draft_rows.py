"""Drafts as a profile stores them: rows of `meta`, named for their subject. A subject has a row for each window."""

import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from sqlite3 import Connection
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.profiles.records import Record
from engine.profiles.store.database import read_meta

_NAME = re.compile(r"draft (?:\d+ )?of (?P<subject>.*)", re.DOTALL)


class Draft(NamedTuple):
    """The log form's fields, as typed. Their order is part of the profile's format."""

    date: str
    stars: str
    tags: str
    rewatch: bool
    note: str


class Untouched(NamedTuple):
    """What the form held before anything was typed. Their order is part of the profile's format."""

    date: str
    stars: str
    tags: str
    rewatch: bool
    note: int  # a checksum


@dataclass(frozen=True)
class DraftRow:
    subject: str
    draft: Draft
    # A checksum of the viewing's note when the draft was begun, which shows whether it was changed elsewhere since.
    begun_from: int | None = None
    # A draft from the first release or from an export has none, and is the same draft without it.
    untouched: Untouched | None = field(default=None, compare=False)


def checksum(note: str) -> int:
    return zlib.crc32(note.encode())


def of_viewing(number: int) -> str:
    return f"viewing {number}"


def of_record(number: int) -> str:
    """The subject of a film's next viewing. A record keeps its id when the catalogue renames its film."""
    return f"record {number}"


def of_film(film: Film) -> str:
    """The subject of the first viewing of a film that has no record."""
    return f"film {film.label}"


def subjects(records: Iterable[Record]) -> dict[str, Record]:
    """Each subject that these records and their viewings give, with its record."""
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
            try:
                date, stars, tags, rewatch, note, *rest = json.loads(value)
                untouched = Untouched(*rest[1]) if len(rest) > 1 else None
            except (ValueError, TypeError):
                continue  # one garbled draft must not stand in the way of the others, or of undo
            draft = Draft(date=date, stars=stars, tags=tags, rewatch=rewatch, note=note)
            rows[name] = DraftRow(named["subject"], draft, rest[0] if rest else None, untouched)
    return rows


def add(db: Connection, row: DraftRow) -> str:
    """Store a draft beside any others of its subject, and return the name of its row."""
    names = (f"draft {number} of {row.subject}" if number > 1 else f"draft of {row.subject}" for number in count(1))
    name = next(name for name in names if read_meta(db, name) is None)
    fields = [*row.draft, row.begun_from, *filter(None, [row.untouched])]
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
