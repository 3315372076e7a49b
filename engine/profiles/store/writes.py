"""The writes that edits and imports are made of. Each runs inside a `Profile.change`."""

from dataclasses import replace
from sqlite3 import Connection
from typing import Any

from engine.catalogue.film import Film
from engine.profiles.records import DETAILS, MARKS, RATING, Record, as_json, details_json
from engine.profiles.store import draft_rows
from engine.profiles.store.database import file_of
from engine.profiles.store.rows import Records
from engine.profiles.viewing import FIELDS, FieldType, Viewing, merged
from engine.text import LONGEST_NOTE, both, storable


def add_film(db: Connection, film: Film, **columns: Any) -> int:
    return _insert(db, "films", facts=details_json(film), **columns)


def set_film(db: Connection, film: int, **columns: Any) -> None:
    _update(db, "films", film, columns)


def add_viewing(db: Connection, film: int, viewing: Viewing) -> int:
    return _insert(db, "viewings", film=film, **_viewing_columns(viewing))


def set_viewing(db: Connection, viewing: Viewing) -> None:
    _update(db, "viewings", viewing.id, _viewing_columns(viewing))


def with_details_from(film: Film, other: Film) -> Film:
    """`film`, with whatever only `other` knows filled in."""
    gaps = {name: value for name in DETAILS if not getattr(film, name) and (value := getattr(other, name))}
    if film.movielens or not other.movielens:
        gaps.pop("edition", None)
    elif "movielens" in gaps:
        gaps["edition"] = other.edition
    return replace(film, **gaps) if gaps else film


def stars_agree(viewing: Viewing, other: Viewing) -> bool:
    """Whether two viewings can be merged without losing the stars of one."""
    return not (viewing.stars and other.stars) or viewing.stars == other.stars


def join_viewings(db: Connection, kept: Viewing, other: Viewing) -> Viewing:
    set_viewing(db, joined := replace(merged(kept, other), edited=kept.edited or other.edited))
    draft_rows.move(db, draft_rows.of_viewing(other.id), to=draft_rows.of_viewing(kept.id))
    db.execute("DELETE FROM viewings WHERE id = ?", (other.id,))
    return joined


def join(db: Connection, kept: Record, other: Record) -> None:
    """Make two records of one film into one. The newest dated rating stands."""
    # An earlier join in the same change may have added to either.
    stored = Records.read(db, file_of(db), [kept.id, other.id])
    kept, other = stored[kept.id], stored[other.id]
    rated = max((kept, other), key=lambda record: (record.stars is not None, record.rated_at or ""))
    set_film(
        db,
        kept.id,
        facts=details_json(with_details_from(kept.film, other.film)),
        wanted_on=kept.wanted_on or other.wanted_on,
        wanted_note=both(kept.wanted_note, other.wanted_note),
        **{name: getattr(rated, name) for name in RATING},
        **{mark: getattr(kept, mark) or getattr(other, mark) for mark in MARKS},
    )
    alike = {viewing.date or viewing.note: viewing for viewing in kept.viewings if viewing.date or viewing.note}
    for viewing in other.viewings:
        if (same := alike.get(key := viewing.date or viewing.note)) and stars_agree(same, viewing):
            join_viewings(db, alike.pop(key), viewing)
    query = "SELECT list, note FROM list_items WHERE film = ? AND note != ''"
    kept_notes = dict(db.execute(query, (kept.id,)))
    for film_list, note in db.execute(query, (other.id,)).fetchall():
        note = both(kept_notes.get(film_list, ""), note)
        db.execute("UPDATE list_items SET note = ? WHERE list = ? AND film = ?", (note, film_list, kept.id))
    for table in ("viewings", "list_items", "imported"):
        db.execute(f"UPDATE OR IGNORE {table} SET film = ? WHERE film = ?", (kept.id, other.id))
        db.execute(f"DELETE FROM {table} WHERE film = ?", (other.id,))
    db.execute("DELETE FROM films WHERE id = ?", (other.id,))
    draft_rows.move(db, draft_rows.of_record(other.id), to=draft_rows.of_record(kept.id))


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


def _insert(db: Connection, table: str, **columns: Any) -> int:
    slots = ", ".join("?" * len(columns))
    return (
        db.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({slots})", [*columns.values()]).lastrowid or 0
    )


def _update(db: Connection, table: str, number: int, columns: dict[str, Any]) -> None:
    settings = ", ".join(f"{name} = ?" for name in columns)
    db.execute(f"UPDATE {table} SET {settings} WHERE id = ?", [*columns.values(), number])
