"""Keeping undo away from what another machine recorded too.

A sync can show that two machines wrote to the same row independently. This machine's earlier steps are then rewritten
to start from the other machine's values, so that undoing them leaves those values, and does not delete the row.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from engine.profiles.records import TEXT_COLUMNS
from engine.profiles.store.journal import IS_SYNC, OVERLAPPING, flag_changes
from engine.profiles.store.replay import blank_row, column_group, identity_of
from engine.profiles.store.schema import Row


class Fallback(NamedTuple):
    table: str
    row: int
    # The columns that the other machine wrote.
    values: Row
    # If the row was merged into another one, that row.
    merged_into: int | None = None


def rewrite_history(db: Connection, fallbacks: Iterable[Fallback]) -> None:
    by_table: dict[str, dict[int, list[Fallback]]] = defaultdict(lambda: defaultdict(list))
    for each in fallbacks:
        by_table[each.table][each.row].append(each)
    query = f"""SELECT id, change, before, after FROM steps
        WHERE table_name = ? AND json_extract(after, '$[0]') IN (SELECT value FROM json_each(?))
        AND change IN (SELECT id FROM changes WHERE NOT undone AND NOT {IS_SYNC})"""
    changes = set()
    for table, by_row in by_table.items():
        blank = blank_row(db, table)
        for step, change, *states in db.execute(query, (table, json.dumps(list(by_row)))).fetchall():
            original, after = (state and dict(zip(blank, json.loads(state), strict=True)) for state in states)
            before = original or blank | identity_of(after)
            for fallback in by_row[after["id"]]:
                row_id = {"id": fallback.merged_into or after["id"]}
                before = _starting_from(fallback.values, before, after) | row_id
                after = _keeping_texts(fallback.values, before, after) | row_id
            if before != original:
                packed = [json.dumps(list(row.values()), ensure_ascii=False) for row in (before, after)]
                db.execute("UPDATE steps SET before = ?, after = ? WHERE id = ?", (*packed, step))
                changes.add(change)
    flag_changes(db, OVERLAPPING, changes)


def _starting_from(theirs: Row, before: Row, after: Row) -> Row:
    """`before`, with the other machine's values in the columns that the step changed."""
    row = dict(before)
    for name in theirs.keys() & before.keys():
        if name == "tags":
            had, has, their_tags = (json.loads(each[name]) for each in (before, after, theirs))
            if added_by_both := [tag for tag in has if tag in their_tags and tag not in had]:
                row[name] = json.dumps(had + added_by_both, ensure_ascii=False)
        elif any(before[each] != after[each] for each in column_group(name, before)):
            row[name] = theirs[name]
    return row


def _keeping_texts(theirs: Row, before: Row, after: Row) -> Row:
    """`after`, with the other machine's paragraphs added as the sync added them, so that redo does not remove them."""
    row = dict(after)
    for name in theirs.keys() & TEXT_COLUMNS:
        if after[name] != before[name]:
            missing = [each for each in theirs[name].split("\n\n") if each not in after[name]]
            row[name] = "\n\n".join(filter(None, [after[name], *missing]))
    return row
