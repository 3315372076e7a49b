"""Merging the films and viewings that two machines recorded separately, and renaming lists that share a name."""

import json
from collections import defaultdict
from dataclasses import replace
from itertools import count
from sqlite3 import Connection

from engine.catalogue.titles import title_key
from engine.markup.reviews import as_text
from engine.profiles.linking.links import Links
from engine.profiles.records import KEEP_OWN, Record, have_different_ids
from engine.profiles.replica.replica import TextConflict
from engine.profiles.replica.same_day import SameDayViewings
from engine.profiles.store import stable_ids, writes
from engine.profiles.store.list_writes import name_key
from engine.profiles.store.profile import Profile
from engine.profiles.store.rows import Records
from engine.profiles.store.schema import FILM, LIST
from engine.profiles.viewing import Viewing


def drop_repeated_texts(db: Connection, conflicts: list[TextConflict]) -> None:
    """A feed and an export can give the same text with different HTML. Keep only one of them."""
    for table, row, column, texts in conflicts:
        if len(set(map(_plain_text, texts))) == 1:
            db.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", (min(texts, key=len), row))


def join_viewings(profile: Profile, same_day_viewings: list[SameDayViewings]) -> None:
    """Merge viewings of the same day, and undated ones with the same note.

    Two stay apart if their stars differ, or if some machine has had both of them.
    """
    db = profile.db
    records = Records.read(db, profile.path, list({each.film for each in same_day_viewings}))
    for film, rows, apart in same_day_viewings:
        stored = {each.id: each for each in records[film].viewings}
        left = [stored[row] for row in rows]
        texts = {each.id: _plain_text(each.note) for each in left}
        # Where there is a choice, those with the same note go together.
        for by_note in (True, False) if left[0].date else (True,):
            kept: list[Viewing] = []
            for other in left:
                beside = set().union(*(group for group in apart if other.id in group))
                fitting = (at for at, each in enumerate(kept) if not by_note or texts[each.id] == texts[other.id])
                at = next(
                    (at for at in fitting if kept[at].id not in beside and writes.stars_agree(kept[at], other)), None
                )
                if at is None:
                    kept.append(other)
                    continue
                kept[at] = writes.join_viewings(db, kept[at], replace(other, note="") if by_note else other)
                db.execute(
                    "UPDATE imported SET target = ? WHERE film = ? AND target = ?", (kept[at].id, film, other.id)
                )
                for group in apart:
                    if other.id in group:
                        group.add(kept[at].id)
            left = kept


def join_films(profile: Profile, links: Links, new_films: list[int]) -> None:
    """Every machine keeps the same one of two, so it does not matter how many of them do this."""
    db = profile.db
    new = Records.read(db, profile.path, new_films)
    groups = links.link_new_records(new.values()) + _same_title_groups(db, new)
    records = dict(Records.read(db, profile.path, [number for group in groups for number in group]))
    for group in groups:
        alike = sorted(records.keys() & group, key=lambda number: stable_ids.get(db, FILM, number).uid or "")
        for at, other in enumerate(alike):
            for kept in alike[:at]:
                if kept in records and (kept in new or other in new) and _are_same_film(records[kept], records[other]):
                    _unify_notes(db, records[kept], records[other])
                    writes.join(db, records[kept], records.pop(other))
                    records[kept] = Records.read(db, profile.path, [kept])[kept]
                    break


def rename_clashing_lists(db: Connection) -> None:
    query = f"SELECT id, name FROM lists CROSS JOIN lasting ON kind = '{LIST}' AND row = id ORDER BY uid"
    lists = db.execute(query).fetchall()
    taken, seen = {name_key(name) for _, name in lists}, set()
    for number, name in lists:
        if name_key(name) in seen:
            free = next(each for number in count(2) if name_key(each := f"{name} ({number})") not in taken)
            taken.add(name_key(free))
            db.execute("UPDATE lists SET name = ? WHERE id = ?", (free, number))
        seen.add(name_key(name))


def _plain_text(text: str) -> str:
    return " ".join(as_text(text).split()) or text


def _unify_notes(db: Connection, kept: Record, other: Record) -> None:
    """So that joining the two sees which are the same."""
    notes = {(each.date, _plain_text(each.note)): each.note for each in kept.viewings}
    for each in other.viewings:
        writes.set_viewing(db, replace(each, note=notes.get((each.date, _plain_text(each.note)), each.note)))


def _same_title_groups(db: Connection, new: Records) -> list[list[int]]:
    years = {record.film.year or 0 for record in new.values()}
    # Looking for one year in the text is several times quicker than parsing every film.
    hint = f'"year": {min(years)}' if len(years) == 1 and min(years) else ""
    query = """SELECT id, json_extract(facts, '$.title'), coalesce(json_extract(facts, '$.year'), 0) AS year
        FROM films WHERE instr(facts, ?) AND year IN (SELECT value FROM json_each(?))"""
    groups = defaultdict(list)
    for number, title, year in db.execute(query, (hint, json.dumps(list(years)))):
        groups[title_key(title), year].append(number)
    return [group for group in groups.values() if len(group) > 1]


def _are_same_film(one: Record, other: Record) -> bool:
    """Two films that are less alike than this both stay, and one of them waits for review."""
    if (one.correction == KEEP_OWN) != (other.correction == KEEP_OWN) or have_different_ids(
        one.intended_film, other.intended_film
    ):
        return False
    return one.intended_film.year == other.intended_film.year or bool(
        one.intended_film.imdb and one.intended_film.imdb == other.intended_film.imdb
    )
