"""Converting between rows and entries. The columns are read from the tables, so a new column syncs by itself."""

import json
from datetime import date
from sqlite3 import Connection
from typing import Any, NamedTuple

from engine.profiles.records import DETAILS
from engine.profiles.replica.deletions import DELETION
from engine.profiles.replica.same_day import APART
from engine.profiles.replica.versions import ORDER, TAG, TAGS, Document, Values, field_of
from engine.profiles.store import stable_ids, writes
from engine.profiles.store.schema import FILM, LIST, VIEWING
from engine.profiles.store.stable_ids import ID
from engine.stars import HALF_STARS

# An entry's name is its kind and then an id. A list item has its list's id.
ITEM, LEDGER = "i", "m"
# The key of the document with the lists, and the ledger entries that are not about a film.
LISTS = "0" * stable_ids.ID_LENGTH
TABLES = stable_ids.TABLES | {ITEM: "list_items", LEDGER: "imported"}
# These columns differ between machines, so they are not synced.
_LOCAL_COLUMNS = ("id", "film", "list", "position")
_TYPES = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}
_REQUIRED_COLUMN = {FILM: "facts", LIST: "name", LEDGER: "fact"}
_DETAIL_TYPES = {"title": str, "edition": str, "letterboxd": str, "imdb_score": int | float}
_LIST_DETAILS = ("genres", "other_titles", "directors")


class _Column(NamedTuple):
    types: tuple[type, ...]
    blank: object


class EntryRow(NamedTuple):
    row: int
    values: Values


class Entries:
    """In every method, `film` is a film's row id, or None for the document of lists."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._columns = {kind: _columns_of(db, table) for kind, table in TABLES.items()}

    def read(self, film: int | None) -> dict[str, EntryRow]:
        """A document's rows, by entry name. A list's values do not include its order: see `order`."""
        stored: dict[str, EntryRow] = {}
        if film is None:
            stored |= {LIST + self._uid(LIST, row): EntryRow(row, values) for row, _, values in self._rows(LIST, "1")}
        else:
            ((_, _, values),) = self._rows(FILM, "id = ?", film)
            stored[FILM] = EntryRow(film, values)
            for row, _, values in self._rows(VIEWING, "film = ?", film):
                while (name := VIEWING + self._uid(VIEWING, row)) in stored:
                    # Joining two films can bring a viewing together with a copy of itself.
                    stable_ids.set_id(self._db, VIEWING, row, stable_ids.digest(name))
                stored[name] = EntryRow(row, values)
            for row, film_list, values in self._rows(ITEM, "film = ?", film):
                stored[ITEM + self._uid(LIST, film_list)] = EntryRow(row, values)
        for row, _, values in self._rows(LEDGER, "film IS ?", film):
            if "target" in values:
                values["target"] = self._uid(LIST if film is None else VIEWING, values["target"])
            stored[LEDGER + stable_ids.digest(values["fact"])] = EntryRow(row, values)
        return stored

    def _values_of(self, kind: str, row: dict[str, Any]) -> Values:
        values = {name: row[name] for name, column in self._columns[kind].items() if row[name] != column.blank}
        if tags := json.loads(values.pop(TAGS, "[]")):
            # Each tag is a field, so that adding one and removing another do not conflict.
            values |= {TAGS: tags} | {TAG + stable_ids.digest(tag): tag for tag in tags}
        return values

    def write(self, name: str, values: Values, film: int | None, present: EntryRow | None) -> int:
        kind, uid, db = name[0], name[1:], self._db
        row: dict[str, Any] = {column: values.get(column, each.blank) for column, each in self._columns[kind].items()}
        if kind == VIEWING:
            row[TAGS] = json.dumps(values.get(TAGS, []), ensure_ascii=False)
        if kind == LEDGER and (target := row["target"]):
            # A negative target is one that was deleted.
            row["target"] = self.target(values, film) or -int(target, 16)
        if present:
            writes.update_row(db, TABLES[kind], present.row, row)
            return present.row
        if kind not in (FILM, LIST):
            row["film"] = film
        if kind == ITEM:
            row["list"] = stable_ids.row_of(db, LIST, uid)
            last = "SELECT coalesce(max(position), 0) + 1 FROM list_items WHERE list = ?"
            (row["position"],) = db.execute(last, (row["list"],)).fetchone()
        number = writes.insert_row(db, TABLES[kind], **row)
        if kind in (VIEWING, LIST):
            stable_ids.set_id(db, kind, number, uid)
        return number

    def columns(self, kind: str, values: Values, fields: set[str]) -> dict[str, Any]:
        """The columns that hold these fields, as a row would have them. A ledger entry's target is left out."""
        row = {
            column: values.get(column, each.blank)
            for column, each in self._columns[kind].items()
            if field_of(column) in fields and column != "target"
        }
        if kind == VIEWING:
            row[TAGS] = json.dumps([tag for tag in values.get(TAGS, []) if TAG + stable_ids.digest(tag) in fields])
        return row

    def target(self, ledger_values: Values, film: int | None) -> int | None:
        """The row of the viewing or list that a ledger entry refers to, if it is here."""
        uid = ledger_values.get("target")
        return stable_ids.row_of(self._db, LIST if film is None else VIEWING, uid, film) if uid else None

    def delete(self, name: str, stored: EntryRow) -> None:
        if name[0] == LIST:
            self._db.execute("DELETE FROM list_items WHERE list = ?", (stored.row,))
        self._db.execute(f"DELETE FROM {TABLES[name[0]]} WHERE id = ?", (stored.row,))

    def order(self, film_list: int) -> dict[str, int]:
        """The row of each of a list's items, by its film's id."""
        query = f"""SELECT uid, id FROM list_items CROSS JOIN lasting ON kind = '{FILM}' AND row = film
            WHERE list = ? ORDER BY position, id"""
        return dict(self._db.execute(query, (film_list,)))

    def arrange(self, film_list: int, order: list[str]) -> None:
        """Films that `order` does not name go last."""
        items, places = self.order(film_list), {key: at for at, key in enumerate(order)}
        wanted = sorted(items, key=lambda key: (places.get(key, len(places)), key))
        if wanted != list(items):
            query = "UPDATE list_items SET position = ? WHERE id = ?"
            self._db.executemany(query, [(at, items[key]) for at, key in enumerate(wanted, 1)])

    def check(self, key: str, document: Document) -> None:
        """Raises ValueError, TypeError or a similar error for a document that would leave the profile unreadable."""
        _require(ID.fullmatch(key))
        for name, entry in document.items():
            kind = name[0]
            _require(kind in ((LIST, LEDGER) if key == LISTS else (FILM, VIEWING, ITEM, LEDGER, DELETION, APART)))
            _require(kind in TABLES or not entry.versions)
            _require(name == FILM if kind == FILM else ID.fullmatch(name[1:]))
            _require(_are_texts(entry.replaced))
            for values, edits in entry.versions.values():
                _require(all(map(_are_texts, edits.values())))
                _require(kind not in _REQUIRED_COLUMN or _REQUIRED_COLUMN[kind] in values.keys() & edits.keys())
                _require(kind != LEDGER or name[1:] == stable_ids.digest(values["fact"]))
                for column, value in values.items():
                    _require(self._is_valid(kind, column, value))

    def _is_valid(self, kind: str, column: str, value: Any) -> object:
        if column in (ORDER, TAGS):
            return _are_texts(value)
        if column.startswith(TAG):
            return _are_texts([value])
        if column == "target":
            return ID.fullmatch(value)
        if type(value) not in self._columns[kind][column].types:
            return False
        if column in ("facts", "correction"):
            details = json.loads(value)
            return "title" in details and all(_is_valid_detail(*each) for each in details.items())
        if column in ("date", "wanted_on", "rated_at"):
            return not value or date.fromisoformat(value[:10])
        if column == "stars":
            return value in HALF_STARS
        return _are_texts([value]) if isinstance(value, str) else abs(value) < 1 << 63

    def _rows(self, kind: str, where: str, *given: object) -> list[tuple[int, int, Values]]:
        """Each row's id, its list if it is an item, and its values."""
        columns, found = self._columns[kind], []
        query = f"SELECT id, {'list' if kind == ITEM else 0}, {', '.join(columns)} FROM {TABLES[kind]} WHERE {where}"
        for row, film_list, *cells in self._db.execute(f"{query} ORDER BY id", given).fetchall():
            found.append((row, film_list, self._values_of(kind, dict(zip(columns, cells, strict=True)))))
        return found

    def _uid(self, kind: str, row: int) -> str:
        return stable_ids.get(self._db, kind, row).uid or f"{abs(row):0{stable_ids.ID_LENGTH}x}"


def _columns_of(db: Connection, table: str) -> dict[str, _Column]:
    query = 'SELECT name, type, "notnull" FROM pragma_table_info(?)'
    return {
        name: _Column(_TYPES[kind], blank=("" if kind == "TEXT" else 0) if is_required else None)
        for name, kind, is_required in db.execute(query, (table,))
        if name not in _LOCAL_COLUMNS
    }


def _are_texts(value: object) -> bool:
    """Raises for an item that is not text, or that cannot be encoded as UTF-8."""
    return isinstance(value, list) and "".join(value).encode() is not None


def _is_valid_detail(name: str, value: Any) -> bool:
    if name in _LIST_DETAILS:
        return _are_texts(value)
    return name in DETAILS and isinstance(value, _DETAIL_TYPES.get(name, int))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("not a document that Matinee writes")
