"""Merging other machines' documents into a profile, including the films and viewings that both sides recorded."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from sqlite3 import Connection

from engine.catalogue.titles import title_key
from engine.markup.reviews import as_text
from engine.profiles.linking.links import Links
from engine.profiles.records import KEEP_OWN, Record, have_different_ids, list_name_key
from engine.profiles.replica.capture import capture
from engine.profiles.replica.differences import Difference
from engine.profiles.replica.entries import TABLES, Entries
from engine.profiles.replica.erasures import erase_from_history
from engine.profiles.replica.overlaps import MergedRows, mark_merged
from engine.profiles.replica.receive import Receiver, TextConflict
from engine.profiles.replica.same_day import SameDayViewings
from engine.profiles.replica.shards import Shards, split_documents
from engine.profiles.replica.versions import merged, packed, unpacked
from engine.profiles.store import joins, stable_ids, writes
from engine.profiles.store.fallbacks import Fallback, rewrite_history
from engine.profiles.store.profile import Profile
from engine.profiles.store.rows import Records
from engine.profiles.store.schema import FILM, LIST, VIEWING, Row
from engine.profiles.viewing import Viewing
from engine.sync import files


def new_documents(profile: Profile, content: bytes, checked: Mapping[str, str]) -> dict[str, str]:
    """The packed documents in a file that would add something to the profile. Raises UnreadableFileError.

    `checked` has documents that were already found to be valid and new, which saves checking them again.
    """
    with profile.reading():
        shards, entries = Shards(profile.db), Entries(profile.db)
        with files.parsing():
            theirs = split_documents(content)
            ours = {key: shards.text(key) for key in theirs}

    def is_new(key: str, text: str) -> bool:
        if text == checked.get(key):
            return True
        entries.check(key, document := unpacked(text))
        return packed(merged(unpacked(ours[key]), document)) != ours[key]

    with files.parsing():
        return {key: text for key, text in theirs.items() if text != ours[key] and is_new(key, text)}


def merge_documents(profile: Profile, links: Links, documents: dict[str, str], *, is_first: bool) -> list[Difference]:
    """Call inside a transaction. See `Receiver.receive` for `is_first`."""
    capture(profile.db)
    receiver = Receiver(profile.db)
    receiver.receive(((key, unpacked(text)) for key, text in documents.items()), is_first=is_first)
    _drop_repeated_texts(profile.db, receiver.text_conflicts)
    rewrite_history(profile.db, receiver.fallbacks)
    erase_from_history(profile.db, receiver.erased)
    merges = _Merges(profile.db)
    if receiver.same_day_viewings:
        _join_viewings(profile, receiver.same_day_viewings, merges)
    if receiver.new_films:
        _join_films(profile, links, receiver.new_films, merges)
    _rename_clashing_lists(profile.db)
    merges.save()
    return receiver.differences


class _Merges:
    """Collects the rows that are merged, so that undo on either machine leaves the other machine's part."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._merges: list[MergedRows] = []
        self._fallbacks: list[Fallback] = []

    def add(self, merge: MergedRows) -> None:
        """Call just before the rows are merged."""
        table = TABLES[merge.kind]
        self._merges.append(merge)
        self._fallbacks.append(Fallback(table, merge.kept, self._read(table, merge.dropped)))
        self._fallbacks.append(Fallback(table, merge.dropped, self._read(table, merge.kept), merge.kept))

    def save(self) -> None:
        if self._merges:
            rewrite_history(self._db, self._fallbacks)
            capture(self._db)
            mark_merged(self._db, self._merges)

    def _read(self, table: str, row: int) -> Row:
        cursor = self._db.execute(f"SELECT * FROM {table} WHERE id = ?", (row,))
        return dict(zip((name for name, *_ in cursor.description), cursor.fetchone(), strict=True))


def _drop_repeated_texts(db: Connection, conflicts: list[TextConflict]) -> None:
    """A feed and an export can give the same text with different HTML. Keep only one of them."""
    for table, row, column, texts in conflicts:
        if len(set(map(_plain_text, texts))) == 1:
            db.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", (min(texts, key=len), row))


def _join_viewings(profile: Profile, same_day_viewings: list[SameDayViewings], merges: _Merges) -> None:
    """Merge viewings of the same day, and undated ones with the same note.

    Two stay apart if their stars differ, or if they were ever both in one machine's diary.
    """
    db = profile.db
    records = Records.read(db, profile.path, list({each.film for each in same_day_viewings}))
    for film, rows, apart in same_day_viewings:
        stored = {each.id: each for each in records[film].viewings}
        left = [stored[row] for row in rows]
        texts = {each.id: _plain_text(each.text) for each in left}
        # Where there is a choice, those with the same note go together.
        for by_note in (True, False) if left[0].date else (True,):
            kept: list[Viewing] = []
            for other in left:
                separate = set().union(*(group for group in apart if other.id in group))
                fitting = (
                    at
                    for at, each in enumerate(kept)
                    if each.id not in separate
                    and joins.stars_agree(each, other)
                    and (not by_note or texts[each.id] == texts[other.id])
                )
                if (at := next(fitting, None)) is None:
                    kept.append(other)
                    continue
                merges.add(MergedRows(VIEWING, film, kept[at].id, other.id))
                kept[at] = joins.join_viewings(db, kept[at], replace(other, note="") if by_note else other)
                db.execute(
                    "UPDATE imported SET target = ? WHERE film = ? AND target = ?", (kept[at].id, film, other.id)
                )
                for group in apart:
                    if other.id in group:
                        group.add(kept[at].id)
            left = kept


def _join_films(profile: Profile, links: Links, new_films: list[int], merges: _Merges) -> None:
    """Join new records with others of the same film. All machines keep the same record, so each can safely do this."""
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
                    merges.add(MergedRows(FILM, kept, kept, other))
                    for viewing, duplicate in joins.same_viewings(records[kept], records[other]):
                        merges.add(MergedRows(VIEWING, kept, viewing.id, duplicate.id))
                    joins.join_records(db, records[kept], records.pop(other))
                    records[kept] = Records.read(db, profile.path, [kept])[kept]
                    break


def _rename_clashing_lists(db: Connection) -> None:
    query = f"SELECT id, name FROM lists CROSS JOIN lasting ON kind = '{LIST}' AND row = id ORDER BY uid"
    lists = db.execute(query).fetchall()
    taken, seen = {list_name_key(name) for _, name in lists}, set()
    for number, name in lists:
        if list_name_key(name) in seen:
            free = next(each for number in count(2) if list_name_key(each := f"{name} ({number})") not in taken)
            taken.add(list_name_key(free))
            db.execute("UPDATE lists SET name = ? WHERE id = ?", (free, number))
        seen.add(list_name_key(name))


def _plain_text(text: str) -> str:
    return " ".join(as_text(text).split()) or text


def _unify_notes(db: Connection, kept: Record, other: Record) -> None:
    """Make notes that differ only in their HTML identical, so that joining the records does not repeat them."""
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
    """If this is false, both records are kept, and one of them becomes a pending match."""
    if (one.correction == KEEP_OWN) != (other.correction == KEEP_OWN) or have_different_ids(
        one.intended_film, other.intended_film
    ):
        return False
    return one.intended_film.year == other.intended_film.year or bool(
        one.intended_film.imdb and one.intended_film.imdb == other.intended_film.imdb
    )
