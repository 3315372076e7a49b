"""Keeping text that was erased on one machine from coming back through another's undo history, or through a join."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import NamedTuple

from engine.profiles.records import TEXT_COLUMNS
from engine.profiles.replica.capture import capture, captured
from engine.profiles.replica.entries import ITEM, TABLES
from engine.profiles.replica.shards import Shards
from engine.profiles.replica.versions import (
    TAGS,
    Document,
    Values,
    changed_at,
    edited,
    erasure_markers,
    merged,
    new_version_id,
    resolved,
    unpacked,
    without_text,
)
from engine.profiles.store import stable_ids
from engine.profiles.store.journal import WITH_ERASED_TEXT, flag_changes
from engine.profiles.store.replay import blank_row
from engine.profiles.store.schema import FILM, LIST, VIEWING, Row


class ErasedEntry(NamedTuple):
    key: str  # of its document
    name: str
    # What it holds now. Empty if it is deleted.
    values: Values


def newly_erased(key: str, ours: Document, combined: Document) -> list[ErasedEntry]:
    """The entries whose erasure a merge has brought."""
    return [
        ErasedEntry(key, name, resolved(entry) or {})
        for name, entry in combined.items()
        if erasure_markers(entry) - (erasure_markers(ours[name]) if name in ours else set())
    ]


def erase_from_history(db: Connection, entries: list[ErasedEntry]) -> None:
    """Give these entries' undo steps the present text in place of any other, so that nothing can put that back."""
    present = {row: entry.values for entry in entries for row in _rows_of(db, entry)}
    changes = set()
    for table in {table for table, *_ in present}:
        columns = list(blank_row(db, table))
        query = "SELECT id, change, before, after FROM steps WHERE table_name = ?"
        for step, change, *states in db.execute(query, (table,)).fetchall():
            rows = [state and dict(zip(columns, json.loads(state), strict=True)) for state in states]
            row = rows[0] or rows[1]
            identity = (table, row["film"], row["list"]) if table == TABLES[ITEM] else (table, row["id"])
            if identity not in present:
                continue
            clean = [each and _with_texts_of(present[identity], each) for each in rows]
            if clean != rows:
                packed = [each and json.dumps(list(each.values()), ensure_ascii=False) for each in clean]
                db.execute("UPDATE steps SET before = ?, after = ? WHERE id = ?", (*packed, step))
                changes.add(change)
    flag_changes(db, WITH_ERASED_TEXT, changes)


def _rows_of(db: Connection, entry: ErasedEntry) -> list[tuple[str, *tuple[int, ...]]]:
    """Each row that the entry has had, as its table and its id. A list item has its film and its list instead."""
    kind, uid = entry.name[0], entry.name[1:]
    if kind in (VIEWING, LIST):
        return [(TABLES[kind], row) for row in stable_ids.all_rows_of(db, kind, uid)]
    films = stable_ids.all_rows_of(db, FILM, entry.key)
    if kind == ITEM:
        return [(TABLES[kind], film, row) for film in films for row in stable_ids.all_rows_of(db, LIST, uid)]
    return [(TABLES[FILM], film) for film in films if kind == FILM]


def _with_texts_of(values: Values, row: Row) -> Row:
    clean = row | {name: values.get(name, "") for name in TEXT_COLUMNS if row.get(name)}
    tags = json.loads(row.get(TAGS, "[]"))
    if (kept := [tag for tag in tags if tag in values.get(TAGS, ())]) != tags:
        clean[TAGS] = json.dumps(kept, ensure_ascii=False)
    return clean


class FreshStart(NamedTuple):
    # The other diary's packed documents that have an entry which was erased on one side only, by key.
    documents: dict[str, str]
    # Whether one side still has text that the other has erased.
    drops_text: bool


def start_afresh(db: Connection, theirs: Mapping[str, str]) -> FreshStart:
    """Forget all earlier syncing before a join, except for the entries that only one side has erased.

    Their old versions show which text is the erased one, and which was written since.
    """
    former = captured(db) if Shards(db).exist() else {}
    db.execute("DELETE FROM replica")
    capture(db)
    shards, documents, drops_text = Shards(db), {}, False
    for key in former.keys() & theirs.keys():
        if former[key] == theirs[key]:
            continue
        ours, other = unpacked(former[key]), unpacked(theirs[key])
        kept = {
            name: ours[name]
            for name in ours.keys() & other.keys()
            if erasure_markers(ours[name]) != erasure_markers(other[name])
        }
        if kept:
            shards.put(key, shards.document(key) | kept)
            documents[key], combined = theirs[key], merged(kept, other)
            combined |= kept_without_text(kept, other, combined)
            drops_text |= any(_texts(side, name) - _texts(combined, name) for name in kept for side in (ours, other))
    shards.save()
    return FreshStart(documents, drops_text)


def _texts(document: Document, name: str) -> set[str]:
    values = resolved(document[name]) or {}
    paragraphs = [each for column in TEXT_COLUMNS if column in values for each in values[column].split("\n\n")]
    return {*paragraphs, *values.get(TAGS, ())}


def kept_without_text(ours: Document, theirs: Document, combined: Document) -> Document:
    """A join deletes nothing, so an entry that one side has erased and the other still has loses only its text."""
    kept = {}
    for name in ours.keys() & theirs.keys():
        entry, deletion = (ours[name], theirs[name]) if ours[name].versions else (theirs[name], ours[name])
        if not combined[name].versions and (values := resolved(entry)) is not None:
            if erasure_markers(deletion) - erasure_markers(entry):
                values = without_text(values)
            kept[name] = edited(combined[name], values, new_version_id(changed_at(entry)))
    return kept
