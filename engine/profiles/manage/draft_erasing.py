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
from engine.profiles.viewing import TAG_FIELDS, TEXT_FIELDS
from engine.text import joined_texts, printable, split_tags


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
            clean, loses_writing = row, False
            for field in TEXT_FIELDS:
                clean, is_lost = _without_texts(clean, record, field, {each[field] for each in earlier})
                loses_writing |= is_lost
            for field in TAG_FIELDS:
                clean = _without_tags(
                    clean, record, field, {tag for each in earlier for tag in json.loads(each[field])}
                )
            yield CleanDraft(name, record.intended_film.label, clean, loses_writing)


def _without_texts(row: DraftRow, record: Record, field: str, earlier: set[str]) -> tuple[DraftRow, bool]:
    """The draft with the deleted texts cut out of a field, and whether its new writing had to be erased too."""
    texts = {draft_rows.of_viewing(each.id): getattr(each, field) for each in record.viewings}
    present = texts.get(row.subject, "")
    deleted = [text for text in earlier if text.strip() and not any(text in each for each in texts.values())]
    rest = row.draft[field]
    for text in sorted((printable(each).strip() for each in deleted), key=len, reverse=True):
        rest = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)" if text.isascii() else re.escape(text), "", rest)
    loses_writing = False
    if rest == row.draft[field]:
        # Nothing was cut. The draft may still be a deleted text with changes in the middle.
        first = {checksum(text): text for text in (*earlier, present, "")}.get(_first_checksum(row, field))
        loses_writing = first is None or (first in deleted and bool(_words(rest) & _words(first) - _words(present)))
        if not loses_writing:
            return row, False
    draft = row.draft | {field: joined_texts(present, "" if loses_writing else rest.strip())}
    untouched = row.untouched and row.untouched | {field: str(checksum(present))}
    begun_from = checksum(present) if row.begun_from and field == "note" else row.begun_from
    return DraftRow(row.subject, draft, begun_from, untouched), loses_writing


def _first_checksum(row: DraftRow, field: str) -> int:
    """Of the field's text when the draft was begun. Older drafts have it only for the note."""
    if field == "note":
        return row.begun_from or 0
    return int(row.untouched[field] or 0) if row.untouched else 0


def _without_tags(row: DraftRow, record: Record, field: str, earlier: set[str]) -> DraftRow:
    at_first = split_tags(row.untouched[field]) if row.untouched else ()
    deleted = earlier.union(at_first) - {tag for each in record.viewings for tag in getattr(each, field)}

    def kept(typed: str) -> str:
        tags = split_tags(typed)
        return ", ".join(tag for tag in tags if tag not in deleted) if deleted.intersection(tags) else typed

    untouched = row.untouched and row.untouched | {field: kept(row.untouched[field])}
    return replace(row, draft=row.draft | {field: kept(row.draft[field])}, untouched=untouched)


def _words(text: str) -> set[str]:
    """Outside ASCII each letter counts as a word, since not every script has spaces."""
    return set(re.findall(r"[a-z0-9]+|\w", text.casefold()))
