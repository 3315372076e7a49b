"""The SQL writes behind edits and imports. Call them inside a `Profile.change`."""

import json
from collections.abc import Callable, Sequence
from datetime import date, datetime
from sqlite3 import Connection
from typing import Any

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import as_json, details_json
from engine.profiles.viewing import FIELDS, FieldType, Viewing
from engine.text import LONGEST_NOTE, counted, joined_texts, storable

type Retag = Callable[[tuple[str, ...]], tuple[str, ...]]
_IN_IDS = "IN (SELECT value FROM json_each(?))"


def add_film(db: Connection, film: Film, **columns: Any) -> int:
    return insert_row(db, "films", facts=details_json(film), **columns)


def set_film(db: Connection, film: int, **columns: Any) -> None:
    update_row(db, "films", film, columns)


def add_viewing(db: Connection, film: int, viewing: Viewing) -> int:
    return insert_row(db, "viewings", film=film, **_viewing_columns(viewing))


def set_viewing(db: Connection, viewing: Viewing) -> None:
    update_row(db, "viewings", viewing.id, _viewing_columns(viewing))


def mark(db: Connection, films: Sequence[int], name: str, on: bool) -> None:
    """Set or clear one of MARKS. A film that is already on the watchlist keeps the date on which it was added."""
    columns: dict[str, Any] = {name: on}
    if name == "wanted":
        columns["wanted_on"] = date.today().isoformat() if on else None
    query = f"UPDATE films SET {_assignments(columns)} WHERE id {_IN_IDS} AND {name} != ?"
    db.execute(query, (*columns.values(), *_ids(films), on))


def retag(db: Connection, viewings: Sequence[int], change: Retag) -> None:
    stored = db.execute(f"SELECT id, tags FROM viewings WHERE id {_IN_IDS}", _ids(viewings)).fetchall()
    distinct = {tags for _, tags in stored}
    changed = {old: json.dumps(change(tuple(json.loads(old))), ensure_ascii=False) for old in distinct}
    db.executemany(
        "UPDATE viewings SET tags = ?, edited = 1 WHERE id = ?", [(changed[old], number) for number, old in stored]
    )


def delete_viewings(db: Connection, viewings: Sequence[int]) -> None:
    db.execute(f"DELETE FROM viewings WHERE id {_IN_IDS}", _ids(viewings))


def forget(db: Connection, films: Sequence[int], *, own: Sequence[int]) -> None:
    """Delete ratings, likes and viewings. Records of the `own` films are deleted too, unless still in use."""
    db.execute(
        f"""UPDATE films SET stars = NULL, rated_at = ?, rating_source = NULL, raw_score = NULL
        WHERE stars NOTNULL AND id {_IN_IDS}""",
        (datetime.now().isoformat(timespec="seconds"), *_ids(films)),
    )
    db.execute(f"UPDATE films SET seen = 0, liked = 0 WHERE id {_IN_IDS}", _ids(films))
    db.execute(f"DELETE FROM viewings WHERE film {_IN_IDS}", _ids(films))
    db.execute(
        f"""DELETE FROM films WHERE id {_IN_IDS} AND NOT wanted AND NOT hidden
        AND NOT EXISTS (SELECT 1 FROM list_items WHERE film = films.id)
        AND NOT EXISTS (SELECT 1 FROM imported WHERE film = films.id)""",
        _ids(own),
    )


def add_list(db: Connection, name: str, description: str = "", *, ranked: bool = False) -> int:
    name, description = storable(name, "name"), storable(description, "text", LONGEST_NOTE)
    return insert_row(db, "lists", name=name, description=description, ranked=ranked)


def add_to_list(db: Connection, film_list: int, film: int, note: str = "") -> None:
    """If the film is already on the list, it keeps its position and the two notes are joined."""
    query = "SELECT id, note FROM list_items WHERE list = ? AND film = ?"
    if item := db.execute(query, (film_list, film)).fetchone():
        number, present = item
        db.execute("UPDATE list_items SET note = ? WHERE id = ?", (joined_texts(present, note), number))
        return
    db.execute(
        """INSERT INTO list_items (list, film, position, note)
        SELECT :list, :film, coalesce(max(position), 0) + 1, :note FROM list_items WHERE list = :list""",
        {"list": film_list, "film": film, "note": note},
    )


def add_all_to_list(db: Connection, films: Sequence[int], film_list: int) -> None:
    for film in films:
        add_to_list(db, film_list, film)


def remove_from_list(db: Connection, films: Sequence[int], film_list: int) -> None:
    db.execute(f"DELETE FROM list_items WHERE list = ? AND film {_IN_IDS}", (film_list, *_ids(films)))


def move_in_list(db: Connection, film_list: int, film: int, position: int) -> None:
    """`position` counts from 1. Only the films between the old place and the new are written."""
    query = "SELECT film, position FROM list_items WHERE list = ? ORDER BY position, id"
    stored: dict[int, int] = dict(db.execute(query, (film_list,)))
    if not 1 <= position <= len(stored):
        raise MatineeError(f"The list has {counted(len(stored), 'film')}, so a position is from 1 to {len(stored):,}.")
    order = [each for each in stored if each != film]
    order.insert(position - 1, film)
    positions = list(stored.values())
    if len(set(positions)) < len(positions):
        positions = list(range(1, len(positions) + 1))
    wanted = dict(zip(order, positions, strict=True))
    # The moved film is written first, so that it is the one shown after an undo.
    moved = [(wanted[each], film_list, each) for each in dict.fromkeys([film, *order]) if wanted[each] != stored[each]]
    db.executemany("UPDATE list_items SET position = ? WHERE list = ? AND film = ?", moved)


def _viewing_columns(viewing: Viewing) -> dict[str, Any]:
    columns = {"source": viewing.source, "raw_score": viewing.raw_score, "edited": viewing.edited}
    for name, field in FIELDS.items():
        value = getattr(viewing, name)
        if field.type is FieldType.TEXT:
            value = storable(value, name, LONGEST_NOTE)
        elif field.type is FieldType.TAGS:
            value = as_json([storable(tag, "tag") for tag in value]) if value else "[]"
        columns[name] = value
    return columns


def insert_row(db: Connection, table: str, **columns: Any) -> int:
    query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    return db.execute(query, [*columns.values()]).lastrowid or 0


def update_row(db: Connection, table: str, number: int, columns: dict[str, Any]) -> None:
    db.execute(f"UPDATE {table} SET {_assignments(columns)} WHERE id = ?", [*columns.values(), number])


def _assignments(columns: dict[str, Any]) -> str:
    return ", ".join(f"{name} = ?" for name in columns)


def _ids(numbers: Sequence[int]) -> tuple[str]:
    return (json.dumps(list(numbers)),)
