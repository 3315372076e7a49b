"""Writing a change's steps backwards or forwards, without touching what other machines have changed since."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any

from engine.profiles.records import RATING
from engine.profiles.schema import FILM, LIST, VIEWING

Row = dict[str, Any]

# These say what a row is about, so they stay when only its contents are taken back.
_IDENTIFYING = ("id", "film", "list", "facts", "correction", "date", "name", "position", "fact", "source", "target")
# Columns that only make sense together.
_GROUPS = (RATING, ("wanted", "wanted_on"))
_TEXTS = ("note", "wanted_note", "description")
_PARENTS = {"film": "films", "list": "lists"}
_KINDS = {"films": FILM, "viewings": VIEWING, "lists": LIST}


class Replay:
    """Lasts for one undo or redo. `synced_rows` are the rows that syncs have added since the change, by table."""

    def __init__(self, db: sqlite3.Connection, synced_rows: Iterable[tuple[str, Row]]) -> None:
        self._db = db
        # Whether some step was not carried out in full, because of a later change.
        self.is_partial = False
        # A sync may have brought back a deleted row, or the same film or viewing, under a new id.
        self._synced = {key: row["id"] for table, row in synced_rows for key in self._keys(table, row)}
        self._new_ids: dict[tuple[str, int], int] = {}

    def step(self, table: str, expected: Row | None, wanted: Row | None) -> None:
        """Turn the row `expected` into `wanted`. None is no row."""
        expected, wanted = (row and self._with_present_ids(table, row) for row in (expected, wanted))
        either = expected or wanted or {}
        present = self._read(table, either)
        if present == wanted:
            return
        if present is None:
            is_done = expected is None and self._write(f"INSERT INTO {table} VALUES ({_slots(either)})", either)
        elif present == expected and wanted is None and self._delete(table, present):
            is_done = True
        else:
            row = _with_change(present, expected or self._blank(table, either), wanted or self._blank(table, either))
            update = f"UPDATE {table} SET ({', '.join(row)}) = ({_slots(row)}) WHERE id = :id"
            is_done = self._write(update, row) and row == wanted
        self.is_partial |= not is_done

    def _delete(self, table: str, row: Row) -> bool:
        return self._write(f"DELETE FROM {table} WHERE id = :id", row)

    def _write(self, statement: str, row: Row) -> bool:
        """False if the row's film or list has been deleted since, or if newer rows still refer to it."""
        try:
            self._db.execute(statement, row)
        except sqlite3.IntegrityError:
            return False
        return True

    def _read(self, table: str, like: Row) -> Row | None:
        cells = self._db.execute(f"SELECT * FROM {table} WHERE id = :id", like).fetchone()
        return dict(zip(like, cells, strict=True)) if cells else None

    def _blank(self, table: str, row: Row) -> Row:
        query = 'SELECT name, type, "notnull" FROM pragma_table_info(?)'
        blank = {
            name: ("[]" if name == "tags" else "" if kind == "TEXT" else 0) if is_required else None
            for name, kind, is_required in self._db.execute(query, (table,))
        }
        return blank | {name: row[name] for name in _IDENTIFYING if name in row}

    def _with_present_ids(self, table: str, row: Row) -> Row:
        if not self._synced:
            return row
        for column, parent in _PARENTS.items():
            if row.get(column):
                row = row | {column: self._present_id(parent, {"id": row[column]})}
        return row | {"id": self._present_id(table, row)}

    def _present_id(self, table: str, row: Row) -> int:
        number: int = row["id"]
        if not self._exists(table, number):
            for key in self._keys(table, row):
                if key in self._synced and self._exists(table, self._synced[key]):
                    self._new_ids.setdefault((table, number), self._synced[key])
        return self._new_ids.get((table, number), number)

    def _exists(self, table: str, number: int) -> bool:
        return self._db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (number,)).fetchone() is not None

    def _keys(self, table: str, row: Row) -> list[tuple[object, ...]]:
        """What to recognise a row by: its lasting id, or for one that was never synced, what it says."""
        query = "SELECT uid FROM lasting WHERE kind = ? AND row = ? AND uid NOTNULL"
        keys: list[tuple[object, ...]] = [
            (table, *uid) for uid in self._db.execute(query, (_KINDS.get(table), row["id"]))
        ]
        names = [name for name in ("facts", "name", "film", "list", "date", "fact") if name in row]
        if names:
            keys.append((table, *(row[name] for name in names), row["note"] if table == "viewings" else None))
        return keys


def _slots(row: Row) -> str:
    return ", ".join(f":{name}" for name in row)


def _with_change(present: Row, expected: Row, wanted: Row) -> Row:
    """`present`, with the change from `expected` to `wanted` made in the columns that nobody has changed since."""
    if present == expected:
        return wanted
    row = dict(present)
    for name in row:
        group = next((each for each in _GROUPS if name in each and row.keys() >= set(each)), (name,))
        if name == "edited":
            continue  # it also stands for the other machine's edit
        if all(present[each] == expected[each] for each in group):
            row[name] = wanted[name]
        elif name == "tags":
            tags = _with_items_changed(*(json.loads(each[name]) for each in (present, expected, wanted)))
            row[name] = json.dumps(tags, ensure_ascii=False)
        elif name in _TEXTS:
            # Two machines' texts are joined as paragraphs. If the text was rewritten instead, it stays.
            now, before, after = (_paragraphs(each[name]) for each in (present, expected, wanted))
            if before and set(before) <= set(now):
                row[name] = "\n\n".join(_with_items_changed(now, before, after))
    return row


def _paragraphs(text: str) -> list[str]:
    return text.split("\n\n") if text else []


def _with_items_changed(present: list[str], expected: list[str], wanted: list[str]) -> list[str]:
    kept = [each for each in wanted if each in present or each not in expected]
    return kept + [each for each in present if each not in expected and each not in wanted]
