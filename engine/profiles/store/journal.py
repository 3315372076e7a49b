"""Undo and redo. Triggers record every row before and after a write, so no edit needs its own inverse.

They also record when each film, viewing and list last changed, so no edit needs to know about syncing.
"""

import json
import sqlite3
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from engine.profiles.store.database import read_meta, renew_token, write_meta
from engine.profiles.store.schema import CHANGED_WITH, UNDOABLE_TABLES, Row, Step
lazy from engine.profiles.store.replay import replay

# The label of a change that came from other machines starts with this. Undo skips those changes.
SYNCED = "Synced with "
IS_SYNC = f"(bulk AND label GLOB '{SYNCED}*')"
# Flags for changes whose steps a sync has rewritten, because another machine recorded the same or erased their text.
# Each is the name of a list of change ids in `meta`.
OVERLAPPING, WITH_ERASED_TEXT = "overlapping changes", "changes with erased text"
ERASED_TEXT_NOTICE = "Notes and tags that were erased on another machine do not come back."
# Part of each trigger. It saves the old times of change for undo, sets the new ones, and marks the rows as unsent.
_RECORD_TIMES = """
    INSERT INTO earlier_times
    SELECT column1, column2, (SELECT changed FROM lasting WHERE kind = column1 AND row = column2)
    FROM (VALUES {changed_rows}) WHERE true ON CONFLICT (kind, row) DO NOTHING;
    INSERT INTO lasting (kind, row, changed, unsent)
    SELECT column1, column2, CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER), EXISTS (SELECT 1 FROM replica)
    FROM (VALUES {changed_rows}) WHERE true
    ON CONFLICT (kind, row) DO UPDATE SET changed = excluded.changed, unsent = excluded.unsent;"""


class Change(NamedTuple):
    id: int
    label: str
    # Whether it is too large to reverse without asking, as an import is.
    bulk: bool

    @property
    def is_sync(self) -> bool:
        return self.bulk and self.label.startswith(SYNCED)


def flag_changes(db: sqlite3.Connection, flag: str, changes: set[int]) -> None:
    if changes:
        write_meta(db, flag, json.dumps(sorted(changes | flagged_changes(db, flag))))


def flagged_changes(db: sqlite3.Connection, flag: str) -> set[int]:
    return set(json.loads(read_meta(db, flag) or "[]"))


class Journal:
    """Every method but `watch` runs inside the caller's transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @cached_property
    def _columns(self) -> dict[str, list[str]]:
        query = "SELECT name FROM pragma_table_info(?) ORDER BY cid"
        return {table: [name for (name,) in self._db.execute(query, (table,))] for table in UNDOABLE_TABLES}

    def watch(self) -> None:
        """Create the triggers. They are temporary, so migrations never have to update them."""
        self._db.execute("PRAGMA temp_store = MEMORY")
        self._db.execute("CREATE TEMP TABLE IF NOT EXISTS recording (change INTEGER)")
        self._db.execute(
            "CREATE TEMP TABLE IF NOT EXISTS earlier_times (kind, row, changed, PRIMARY KEY (kind, row)) WITHOUT ROWID"
        )
        for table, film in UNDOABLE_TABLES.items():
            columns = self._columns[table]
            old, new = (f"json_array({', '.join(f'{row}.{name}' for name in columns)})" for row in ("old", "new"))
            for event, rows, before, after in (
                ("INSERT", ["new"], "NULL", new),
                ("UPDATE", ["new", "old"], old, new),
                ("DELETE", ["old"], old, "NULL"),
            ):
                changed_rows = ", ".join(
                    f"('{kind}', coalesce({row}.{column}, 0))"
                    for kind, column in CHANGED_WITH[table].items()
                    for row in rows
                )
                self._db.execute(
                    f"""CREATE TEMP TRIGGER IF NOT EXISTS {table}_{event} AFTER {event} ON main.{table}
                    {f"WHEN {old} IS NOT {new}" if event == "UPDATE" else ""} BEGIN
                    INSERT INTO steps (change, table_name, film, before, after)
                    SELECT change, '{table}', {f"{rows[0]}.{film}" if film else "NULL"}, {before}, {after}
                    FROM recording;
                    {_RECORD_TIMES.format(changed_rows=changed_rows)} END"""
                )

    def begin(self, label: str, bulk: bool) -> Change:
        number = self._db.execute("INSERT INTO changes (label, bulk) VALUES (?, ?)", (label, bulk)).lastrowid or 0
        self._db.execute("INSERT INTO recording VALUES (?)", (number,))
        return Change(number, label, bulk)

    def end(self, change: Change) -> bool:
        """Returns whether anything changed. An empty change is dropped. Others, except syncs, clear the redo list."""
        self._db.execute("DELETE FROM recording")
        changed = self.has_steps(change)
        self._keep_earlier_times(change)
        if not changed:
            self._db.execute("DELETE FROM changes WHERE id = ?", (change.id,))
        elif not change.is_sync:
            self._db.execute("DELETE FROM changes WHERE undone = 1")
        return changed

    def join(self, change: Change, earlier: Change) -> Change:
        """Make `change` a part of `earlier`, unless something came between them. Both must be about the same rows."""
        if next(self._changes(f"id < {change.id} ORDER BY id DESC LIMIT 1"), None) != earlier:
            return change
        self._db.execute("UPDATE steps SET change = ? WHERE change = ?", (earlier.id, change.id))
        self._db.execute("DELETE FROM changes WHERE id = ?", (change.id,))
        return earlier

    def has_steps(self, change: Change) -> bool:
        return self._db.execute("SELECT 1 FROM steps WHERE change = ? LIMIT 1", (change.id,)).fetchone() is not None

    def next(self, *, redo: bool) -> Change | None:
        """The change that undo, or redo, would act on."""
        which = "undone = 1 ORDER BY id" if redo else f"undone = 0 AND NOT {IS_SYNC} ORDER BY id DESC"
        return next(self._changes(f"{which} LIMIT 1"), None)

    def has_erased_text(self, change: Change) -> bool:
        return change.id in flagged_changes(self._db, WITH_ERASED_TEXT)

    def latest(self) -> Change | None:
        """The last change that is in effect, whether it was made here or came with a sync."""
        return next(self._changes("undone = 0 ORDER BY id DESC LIMIT 1"), None)

    def syncs(self, *, after: int = 0) -> list[Change]:
        """The newest first."""
        return list(self._changes(f"id > {after} AND NOT undone AND {IS_SYNC} ORDER BY id DESC"))

    def _changes(self, condition: str) -> Iterator[Change]:
        rows = self._db.execute(f"SELECT id, label, bulk FROM changes WHERE {condition}").fetchall()
        return (Change(number, label, bool(bulk)) for number, label, bulk in rows)

    def apply(self, change: Change, *, redo: bool) -> bool:
        """Write a change's steps forwards or backwards. Returns False if later changes prevented some of them."""
        steps = self._steps(f"change = {change.id}", newest_first=not redo)
        if not redo:
            steps = (Step(table, after, before) for table, before, after in steps)
        later = None
        if change.is_sync or self.syncs(after=change.id):
            in_effect = f"SELECT id FROM changes WHERE id > {change.id} AND NOT undone"
            later = self._steps(f"before ISNULL AND change IN ({in_effect})")
        return replay(self._db, steps, later)

    def _steps(self, condition: str, *, newest_first: bool = False) -> Iterator[Step]:
        order = "id DESC" if newest_first else "id"
        query = f"SELECT table_name, before, after FROM steps WHERE {condition} ORDER BY {order}"
        for table, *states in self._db.execute(query).fetchall():
            yield Step(table, *(state and self._row(table, state) for state in states))

    def _row(self, table: str, state: str) -> Row:
        return dict(zip(self._columns[table], json.loads(state), strict=True))

    def replay(self, change: Change, *, redo: bool) -> bool:
        """Undo or redo a change: `apply` it, update the history, and put its rows' times of change back."""
        is_redo_after_sync = redo and self.syncs(after=change.id)
        is_complete = self._record_again(change) if is_redo_after_sync else self.apply(change, redo=redo)
        self._db.execute("UPDATE changes SET undone = ? WHERE id = ?", (not redo, change.id))
        (times,) = self._db.execute("SELECT times FROM changes WHERE id = ?", (change.id,)).fetchone()
        self._db.execute("UPDATE lasting SET changed = NULL WHERE (kind, row) IN (SELECT kind, row FROM earlier_times)")
        self._db.executemany("UPDATE lasting SET changed = ? WHERE kind = ? AND row = ?", json.loads(times))
        self._keep_earlier_times(change)
        return is_complete and (redo or change.id not in flagged_changes(self._db, OVERLAPPING))

    def _record_again(self, change: Change) -> bool:
        """Redo a change and keep only what that wrote, so that the next undo leaves what a sync had brought."""
        (last_old_step,) = self._db.execute("SELECT max(id) FROM steps").fetchone()
        self._db.execute("INSERT INTO recording VALUES (?)", (change.id,))
        is_complete = self.apply(change, redo=True)
        self._db.execute("DELETE FROM recording")
        self._db.execute("DELETE FROM steps WHERE change = ? AND id <= ?", (change.id, last_old_step))
        return is_complete

    def _keep_earlier_times(self, change: Change) -> None:
        """Store the times that the change has overwritten, so that reversing it can put them back."""
        times = "SELECT json_group_array(json_array(changed, kind, row)) FROM earlier_times WHERE changed NOTNULL"
        self._db.execute(f"UPDATE changes SET times = ({times}) WHERE id = ?", (change.id,))
        self._db.execute("DELETE FROM earlier_times")

    def earlier_rows(self, table: str, film: int) -> Iterator[Row]:
        """Every state that the history has of a film's rows in a table."""
        for step in self._steps(f"table_name = '{table}' AND film = {film}"):
            yield from filter(None, (step.before, step.after))

    def earlier_titles(self, film: int) -> set[str]:
        """The titles that a record has had, as far as the history goes."""
        rows = self.earlier_rows("films", film)
        return {
            json.loads(details)["title"] for row in rows for details in (row["facts"], row["correction"]) if details
        }

    def revise(self, change: Change) -> str:
        """Give the profile a new revision, and record that only this change separates it from the last one."""
        before = read_meta(self._db, "revision")
        renew_token(self._db, "revision")
        after = read_meta(self._db, "revision") or ""
        # After a sync, undo and redo may have written to rows that the steps do not name.
        if not self.syncs(after=change.id):
            write_meta(self._db, "last step", f"{before} {after} {change.id}")
        return after

    def films_touched_between(self, before: str, after: str) -> list[int] | None:
        """None unless exactly one change separates the two revisions."""
        revisions, _, number = (read_meta(self._db, "last step") or "").rpartition(" ")
        return self.films_touched(int(number)) if revisions == f"{before} {after}" and number.isdecimal() else None

    def films_touched(self, change_id: int) -> list[int]:
        query = "SELECT DISTINCT film FROM steps WHERE change = ? AND film IS NOT NULL"
        return [film for (film,) in self._db.execute(query, (change_id,))]
