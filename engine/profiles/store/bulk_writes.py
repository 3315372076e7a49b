"""Writes to many films or viewings, which are given by id. Each runs inside a `Profile.change`."""

import json
from collections.abc import Callable, Sequence
from datetime import date, datetime
from sqlite3 import Connection

from engine.profiles.store import list_writes

Retag = Callable[[tuple[str, ...]], tuple[str, ...]]
_AMONG = "IN (SELECT value FROM json_each(?))"


def retag(db: Connection, viewings: Sequence[int], change: Retag) -> None:
    stored = db.execute(f"SELECT id, tags FROM viewings WHERE id {_AMONG}", _ids(viewings)).fetchall()
    distinct = {tags for _, tags in stored}
    changed = {old: json.dumps(change(tuple(json.loads(old))), ensure_ascii=False) for old in distinct}
    db.executemany(
        "UPDATE viewings SET tags = ?, edited = 1 WHERE id = ?", [(changed[old], number) for number, old in stored]
    )


def mark(db: Connection, films: Sequence[int], name: str, on: bool) -> None:
    """`name` is one of MARKS."""
    db.execute(f"UPDATE films SET {name} = ? WHERE id {_AMONG} AND {name} != ?", (on, *_ids(films), on))
    if name == "wanted":
        day = date.today().isoformat() if on else None
        db.execute(f"UPDATE films SET wanted_on = ? WHERE id {_AMONG}", (day, *_ids(films)))


def add_to_list(db: Connection, films: Sequence[int], film_list: int) -> None:
    for film in films:
        list_writes.add_to_list(db, film_list, film)


def remove_from_list(db: Connection, films: Sequence[int], film_list: int) -> None:
    db.execute(f"DELETE FROM list_items WHERE list = ? AND film {_AMONG}", (film_list, *_ids(films)))


def delete_viewings(db: Connection, viewings: Sequence[int]) -> None:
    db.execute(f"DELETE FROM viewings WHERE id {_AMONG}", _ids(viewings))


def forget(db: Connection, films: Sequence[int], *, own: Sequence[int]) -> None:
    """Delete ratings, likes and viewings. Those of the `own` films that nothing else needs go too."""
    db.execute(
        f"""UPDATE films SET stars = NULL, rated_at = ?, rating_source = NULL, raw_score = NULL
        WHERE stars NOTNULL AND id {_AMONG}""",
        (datetime.now().isoformat(timespec="seconds"), *_ids(films)),
    )
    db.execute(f"UPDATE films SET seen = 0, liked = 0 WHERE id {_AMONG}", _ids(films))
    db.execute(f"DELETE FROM viewings WHERE film {_AMONG}", _ids(films))
    db.execute(
        f"""DELETE FROM films WHERE id {_AMONG} AND NOT wanted AND NOT hidden
        AND NOT EXISTS (SELECT 1 FROM list_items WHERE film = films.id)
        AND NOT EXISTS (SELECT 1 FROM imported WHERE film = films.id)""",
        _ids(own),
    )


def _ids(numbers: Sequence[int]) -> tuple[str]:
    return (json.dumps(list(numbers)),)
