"""Joining two records of one film, or two records of one viewing. Call these inside a `Profile.change`."""

from collections.abc import Iterator
from dataclasses import replace
from sqlite3 import Connection

from engine.profiles.records import MARKS, RATING, Record, details_json, with_details_from
from engine.profiles.store import draft_rows
from engine.profiles.store.database import file_of
from engine.profiles.store.rows import Records
from engine.profiles.store.writes import set_film, set_viewing
from engine.profiles.viewing import Viewing, merged
from engine.text import joined_texts


def join_records(db: Connection, kept: Record, other: Record) -> None:
    """Make two records of one film into one. The most recent rating is kept."""
    # An earlier join in the same change may have added to either.
    stored = Records.read(db, file_of(db), [kept.id, other.id])
    kept, other = stored[kept.id], stored[other.id]
    rated = max((kept, other), key=lambda record: (record.stars is not None, record.rated_at or ""))
    set_film(
        db,
        kept.id,
        facts=details_json(with_details_from(kept.film, other.film)),
        wanted_on=kept.wanted_on or other.wanted_on,
        wanted_note=joined_texts(kept.wanted_note, other.wanted_note),
        **{name: getattr(rated, name) for name in RATING},
        **{mark: getattr(kept, mark) or getattr(other, mark) for mark in MARKS},
    )
    for viewing, duplicate in same_viewings(kept, other):
        join_viewings(db, viewing, duplicate)
    query = "SELECT list, note FROM list_items WHERE film = ? AND note != ''"
    kept_notes = dict(db.execute(query, (kept.id,)))
    for film_list, note in db.execute(query, (other.id,)).fetchall():
        note = joined_texts(kept_notes.get(film_list, ""), note)
        db.execute("UPDATE list_items SET note = ? WHERE list = ? AND film = ?", (note, film_list, kept.id))
    for table in ("viewings", "list_items", "imported"):
        db.execute(f"UPDATE OR IGNORE {table} SET film = ? WHERE film = ?", (kept.id, other.id))
        db.execute(f"DELETE FROM {table} WHERE film = ?", (other.id,))
    db.execute("DELETE FROM films WHERE id = ?", (other.id,))
    draft_rows.move(db, draft_rows.of_record(other.id), to=draft_rows.of_record(kept.id))


def same_viewings(kept: Record, other: Record) -> Iterator[tuple[Viewing, Viewing]]:
    """The pairs of viewings that joining two records makes into one."""
    alike = {viewing.date or viewing.text: viewing for viewing in kept.viewings if viewing.date or viewing.text}
    for viewing in other.viewings:
        if (same := alike.get(key := viewing.date or viewing.text)) and stars_agree(same, viewing):
            yield alike.pop(key), viewing


def join_viewings(db: Connection, kept: Viewing, other: Viewing) -> Viewing:
    set_viewing(db, joined := replace(merged(kept, other), edited=kept.edited or other.edited))
    draft_rows.move(db, draft_rows.of_viewing(other.id), to=draft_rows.of_viewing(kept.id))
    db.execute("DELETE FROM viewings WHERE id = ?", (other.id,))
    return joined


def stars_agree(viewing: Viewing, other: Viewing) -> bool:
    """Whether two viewings can be merged without losing the stars of one."""
    return not (viewing.stars and other.stars) or viewing.stars == other.stars
