"""Writing a change's steps backwards or forwards, without touching what other machines have changed since."""

import json
import sqlite3
from collections.abc import Iterable, Sequence

from engine.profiles.records import RATING, TEXT_COLUMNS
from engine.profiles.store.schema import FILM, LIST, VIEWING, Row, Step

# These columns identify a row, so they are kept when it cannot be deleted and is blanked instead.
_IDENTITY_COLUMNS = (
    "id", "film", "list", "facts", "correction", "date", "name", "position", "fact", "source", "target",
)  # fmt: skip
# Columns that only make sense together.
_COLUMN_GROUPS = (RATING, ("wanted", "wanted_on"))
_PARENTS = {"film": "films", "list": "lists"}
_KINDS = {"films": FILM, "viewings": VIEWING, "lists": LIST}


def replay(db: sqlite3.Connection, steps: Iterable[Step], later: Iterable[Step] | None) -> bool:
    """Write the steps. Returns False if later changes prevented some of them.

    `later` has the rows that later changes inserted. It is None if no sync is involved, since no id can have changed.
    """
    writer, outcomes = _Writer(db), []
    if later is not None:
        steps = list(steps)
        renumbered = _NewIds(db, steps, later).applied(steps)
        steps = [new for old, new in zip(steps, renumbered, strict=True) if not _deletes_other_row(old, new)]
        outcomes.append(len(steps) == len(renumbered))
    outcomes += [writer.write(*step) for step in steps]
    return all(outcomes)


def _deletes_other_row(step: Step, renumbered: Step) -> bool:
    """A row that is back under another id came from another machine. A film's row is safe while it is in use."""
    if step.table == "films" or step.after or not (step.before and renumbered.before):
        return False
    return bool(step.before["id"] != renumbered.before["id"])


def blank_row(db: sqlite3.Connection, table: str) -> Row:
    query = 'SELECT name, type, "notnull" FROM pragma_table_info(?) ORDER BY cid'
    return {
        name: ("[]" if name == "tags" else "" if kind == "TEXT" else 0) if is_required else None
        for name, kind, is_required in db.execute(query, (table,))
    }


def identity_of(row: Row) -> Row:
    return {name: row[name] for name in _IDENTITY_COLUMNS if name in row}


def column_group(name: str, row: Row) -> tuple[str, ...]:
    return next((each for each in _COLUMN_GROUPS if name in each and row.keys() >= set(each)), (name,))


class _Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def write(self, table: str, expected: Row | None, target: Row | None) -> bool:
        """Turn the row `expected` into `target`. Returns whether that could be done in full."""
        known = expected or target or {}
        present = self._read(table, known)
        if present == target:
            return True
        if present is None:
            return expected is None and self._try(f"INSERT INTO {table} VALUES ({_placeholders(known)})", known)
        if present == expected and target is None and self._try(f"DELETE FROM {table} WHERE id = :id", present):
            return True
        row = _with_change(present, expected or self._blank(table, known), target or self._blank(table, known))
        update = f"UPDATE {table} SET ({', '.join(row)}) = ({_placeholders(row)}) WHERE id = :id"
        return self._try(update, row) and row == target

    def _try(self, statement: str, row: Row) -> bool:
        """False if the row's film or list has been deleted since, or if newer rows still refer to it."""
        try:
            self._db.execute(statement, row)
        except sqlite3.IntegrityError:
            return False
        return True

    def _read(self, table: str, example: Row) -> Row | None:
        cells = self._db.execute(f"SELECT * FROM {table} WHERE id = :id", example).fetchone()
        return dict(zip(example, cells, strict=True)) if cells else None

    def _blank(self, table: str, row: Row) -> Row:
        return blank_row(self._db, table) | identity_of(row)


class _NewIds:
    """A film, viewing or list that was deleted may be back under another row id. It must not be written twice."""

    def __init__(self, db: sqlite3.Connection, steps: Sequence[Step], later: Iterable[Step]) -> None:
        self._db = db
        self._own_rows = {(step.table, (step.before or step.after or {})["id"]) for step in steps}
        self._added = {_content(step.table, step.after): step.after["id"] for step in later if step.after}
        self._new_ids: dict[tuple[str, int], int] = {}

    def applied(self, steps: Sequence[Step]) -> list[Step]:
        return [Step(table, *(row and self._renumbered(table, row) for row in rows)) for table, *rows in steps]

    def _renumbered(self, table: str, row: Row) -> Row:
        for column, parent in _PARENTS.items():
            if row.get(column):
                row = row | {column: self._present_id(parent, {"id": row[column]})}
        return row | {"id": self._present_id(table, row)}

    def _present_id(self, table: str, row: Row) -> int:
        """A row is recognised by its stable id or, if it was never synced, by its contents."""
        number: int = row["id"]
        if (table, number) not in self._new_ids and not self._exists(table, number):
            query = """SELECT other.row FROM lasting AS this JOIN lasting AS other USING (kind, uid)
                WHERE this.kind = ? AND this.row = ? AND other.uid NOTNULL"""
            same_uid = [other for (other,) in self._db.execute(query, (_KINDS.get(table), number))]
            for other in filter(None, [*same_uid, self._added.get(_content(table, row))]):
                if (table, other) not in self._own_rows and self._exists(table, other):
                    self._new_ids.setdefault((table, number), other)
        return self._new_ids.get((table, number), number)

    def _exists(self, table: str, number: int) -> bool:
        return self._db.execute(f"SELECT 1 FROM {table} WHERE id = ?", (number,)).fetchone() is not None


def _content(table: str, row: Row) -> tuple[object, ...]:
    names = ("film", "date", "note") if table == "viewings" else ("facts", "name", "film", "list", "fact")
    return table, *(row.get(name) for name in names)


def _placeholders(row: Row) -> str:
    return ", ".join(f":{name}" for name in row)


def _with_change(present: Row, expected: Row, target: Row) -> Row:
    """`present`, with the change from `expected` to `target` made in the columns that nobody has changed since."""
    if present == expected:
        return target
    row = dict(present)
    for name in row:
        if name == "edited":
            continue  # the other machine may have set it too
        if all(present[each] == expected[each] for each in column_group(name, row)):
            row[name] = target[name]
        elif name == "tags":
            tags = _with_items_changed(*(json.loads(each[name]) for each in (present, expected, target)))
            row[name] = json.dumps(tags, ensure_ascii=False)
        elif name in TEXT_COLUMNS:
            # Two machines' texts are joined as paragraphs. If the text was rewritten instead, it stays.
            now, before, after = (_paragraphs(each[name]) for each in (present, expected, target))
            if before and set(before) <= set(now):
                row[name] = "\n\n".join(_with_items_changed(now, before, after))
    return row


def _paragraphs(text: str) -> list[str]:
    return text.split("\n\n") if text else []


def _with_items_changed(present: list[str], expected: list[str], target: list[str]) -> list[str]:
    kept = [each for each in target if each in present or each not in expected]
    return kept + [each for each in present if each not in expected and each not in target]
