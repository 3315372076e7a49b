"""Erasing deleted notes and tags from drafts. A draft starts as a copy of its entry, so it may still contain them."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from sqlite3 import Connection
from typing import NamedTuple

from engine.profiles.records import Record
from engine.profiles.store import draft_rows
from engine.profiles.store.draft_rows import DraftRow, checksum
from engine.profiles.store.journal import Journal
from engine.text import both, printable, split_tags


class CleanDraft(NamedTuple):
    name: str  # of its row
    film: str
    row: DraftRow
    # Whether new text is erased too, because it cannot be separated from the deleted note that it was typed into.
    loses_writing: bool


def clean_drafts(db: Connection, records: Collection[Record]) -> Iterator[CleanDraft]:
    """The drafts of recorded films, without deleted text. The deleted texts are read from the undo history."""
    subjects = draft_rows.subjects(records) | {draft_rows.of_film(each.intended_film): each for each in records}
    for name, row in draft_rows.read(db).items():
        if record := subjects.get(row.subject):
            earlier = list(Journal(db).earlier_rows("viewings", record.id))
            clean, loses_writing = _without_notes(row, record, {each["note"] for each in earlier})
            tags = {tag for each in earlier for tag in json.loads(each["tags"])}
            tags.update(split_tags(row.untouched["tags"]) if row.untouched else ())
            yield CleanDraft(
                name, record.intended_film.label, _without_tags(clean, tags - set(record.tags)), loses_writing
            )


def _without_notes(row: DraftRow, record: Record, earlier: set[str]) -> tuple[DraftRow, bool]:
    """The draft with the deleted notes cut out of it, and whether its new writing had to be erased too."""
    present = next((each.note for each in record.viewings if draft_rows.of_viewing(each.id) == row.subject), "")
    deleted = [note for note in earlier if note.strip() and not any(note in each.note for each in record.viewings)]
    rest = row.draft["note"]
    for note in sorted((printable(each).strip() for each in deleted), key=len, reverse=True):
        rest = re.sub(rf"(?<!\w){re.escape(note)}(?!\w)" if note.isascii() else re.escape(note), "", rest)
    loses_writing = False
    if rest == row.draft["note"]:
        # Nothing was cut. The draft may still be a deleted note with changes in the middle.
        first = {checksum(note): note for note in (*earlier, present, "")}.get(row.begun_from or 0)
        loses_writing = first is None or (first in deleted and bool(_words(rest) & _words(first) - _words(present)))
        if not loses_writing:
            return row, False
    draft = row.draft | {"note": both(present, "" if loses_writing else rest.strip())}
    untouched = row.untouched and row.untouched | {"note": str(checksum(present))}
    return DraftRow(row.subject, draft, row.begun_from and checksum(present), untouched), loses_writing


def _without_tags(row: DraftRow, deleted: set[str]) -> DraftRow:
    def kept(typed: str) -> str:
        tags = split_tags(typed)
        return ", ".join(tag for tag in tags if tag not in deleted) if deleted.intersection(tags) else typed

    untouched = row.untouched and row.untouched | {"tags": kept(row.untouched["tags"])}
    return replace(row, draft=row.draft | {"tags": kept(row.draft["tags"])}, untouched=untouched)


def _words(text: str) -> set[str]:
    """Outside ASCII each letter counts as a word, since not every script has spaces."""
    return set(re.findall(r"[a-z0-9]+|\w", text.casefold()))
