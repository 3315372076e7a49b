"""Linking each of a profile's records to a row of the catalogue. Linking never changes a record."""

import json
from collections import Counter
from collections.abc import Iterable, Set
from contextlib import suppress

from engine.catalogue.match import RULES, Match
from engine.library.library import Library
from engine.profiles.records import KEEP_OWN, Record
from engine.profiles.store.database import NotSavedError, write_meta
from engine.profiles.store.profile import Profile
lazy from engine.catalogue.matching import match, remakes

_NO_OTHERS = "[]"
# Nearly every link is just a row with no other candidates, so those are read quickly, as two JSON arrays.
_PLAIN = """SELECT json_group_array(film), json_group_array(row) FROM links
    WHERE candidates = '[]' AND library = :library"""
_WITH_OTHERS = "SELECT film, row, candidates FROM links WHERE candidates != '[]' AND library = :library"


class Links:
    """If `stored` is false, links are not saved in the profile. That suits a library opened for a single command."""

    def __init__(self, library: Library, profile: Profile, *, stored: bool) -> None:
        self._catalogue, self._profile, self._stored = library.catalogue, profile, stored
        self._library = f"{library.catalogue_id}/{RULES}"
        self._changes_seen: int | None = None  # how much of `profile.changed` has been processed
        # When several records match one row: the records that did not get each row, and the row that each one lost.
        self._runners_up: dict[int, list[int]] = {}
        self._lost_row: dict[int, int] = {}
        self.row_of: dict[int, int] = {}
        self.record_at: dict[int, int] = {}
        # The candidate rows of each pending match, with the likeliest first. Records are in order of id.
        self.pending: dict[int, tuple[int, ...]] = {}
        self._pending_is_sorted = True
        # Other rows that a record could be, too unlikely to ask about. Like candidates, they are never recommended.
        self.maybe_seen: dict[int, tuple[int, ...]] = {}
        # An append-only log of the ids of records that changed, or that gained or lost a row.
        self.changed: list[int] = []

    def update(self) -> None:
        """Catch up with the changes to the profile's records."""
        changed = self._profile.changed
        if self._changes_seen == len(changed):
            return
        if self._changes_seen is None:
            self._link_all()
        else:
            self._link_again(set(changed[self._changes_seen :]))
        self._changes_seen = len(changed)
        if not self._pending_is_sorted:
            self.pending, self._pending_is_sorted = dict(sorted(self.pending.items())), True

    def drop_other_libraries(self) -> None:
        """The first time that a library is used, delete the stored links to earlier ones."""
        profile = self._profile
        if not self._stored or not profile.records or profile.meta("library") == self._library:
            return
        with suppress(NotSavedError), profile.writing():
            profile.db.execute("DELETE FROM links WHERE library != ?", (self._library,))
            write_meta(profile.db, "library", self._library)

    def drop_unmatched_if_titles_arrived(self) -> None:
        """Let the films that found no match try the titles in other languages that have arrived since."""
        profile = self._profile
        if not self._stored or not profile.records:
            return
        titles = self._catalogue.translations()
        if titles and profile.meta("translations") != titles.checksum:
            with suppress(NotSavedError), profile.writing():
                profile.db.execute("DELETE FROM links WHERE row IS NULL")
                write_meta(profile.db, "translations", titles.checksum)

    def store(self, matches: dict[int, Match]) -> None:
        """Call inside a transaction."""
        if self._stored:
            self._profile.db.executemany(
                "REPLACE INTO links SELECT id, ?, ?, ? FROM films WHERE id = ?",
                [(self._library, found.row, _other_rows_json(found), number) for number, found in matches.items()],
            )

    def link_new_records(self, records: Iterable[Record]) -> list[list[int]]:
        """Call inside the transaction that adds them. Returns the groups of records that now share a row."""
        matches = {record.id: self._match(record) for record in records}
        self.store(matches)
        query = """SELECT json_group_array(film) FROM links
            WHERE library = ? AND row IN (SELECT value FROM json_each(?)) GROUP BY row HAVING count(*) > 1"""
        rows = json.dumps([found.row for found in matches.values()])
        return [json.loads(films) for (films,) in self._profile.db.execute(query, (self._library, rows))]

    def _link_all(self) -> None:
        rows, matches = self._find(self._profile.records.keys(), every=True)
        self.row_of = {number: row for number, row in rows.items() if row is not None}
        self.record_at = dict(zip(self.row_of.values(), self.row_of, strict=True))
        if len(self.record_at) < len(self.row_of):
            contenders = Counter(self.row_of.values())
            for number, row in list(self.row_of.items()):
                if contenders[row] > 1:
                    self.record_at.pop(row, None)
                    matches[number] = Match(self.row_of.pop(number))
        for number in sorted(matches):
            self._link(number, matches[number])

    def _link_again(self, numbers: set[int]) -> None:
        records = self._profile.records
        rows, matches = self._find({number for number in numbers if number in records}, every=False)
        matches |= {number: Match(row) for number, row in rows.items()}
        self.changed += numbers
        was_pending = {number: self.pending[number] for number in numbers if number in self.pending}
        # A pending match whose candidates have not changed keeps its position in `pending`.
        same = {number for number, found in matches.items() if found.candidates == was_pending.get(number)}
        freed = {self._unlink(number, keep_pending=number in same) for number in numbers}
        for row in freed:
            if row is not None:
                self._assign_row(row)
        for number in sorted(matches):
            self._link(number, matches[number])

    def _link(self, number: int, found: Match) -> None:
        if found.row is not None:
            self._assign_row(found.row, number)
        elif found.candidates:
            self._add_pending(number, found.candidates)
        if found.maybe:
            self.maybe_seen[number] = found.maybe

    def _unlink(self, number: int, *, keep_pending: bool) -> int | None:
        """Forget a record, and return the row that it held."""
        self.maybe_seen.pop(number, None)
        if not keep_pending:
            self.pending.pop(number, None)
        if number in self._lost_row:
            self._runners_up[self._lost_row.pop(number)].remove(number)
        row = self.row_of.pop(number, None)
        if row is not None:
            del self.record_at[row]
        return row

    def _assign_row(self, row: int, *new_records: int) -> None:
        """Give a row to the record that matches it best. The others become pending matches."""
        contenders = [*new_records, *self._runners_up.pop(row, ())]
        if row in self.record_at:
            contenders.append(self.record_at[row])
        if not contenders:
            return
        if len(contenders) > 1:
            contenders.sort(key=lambda number: self._rank(number, row))
        winner, *others = contenders
        self.changed += contenders
        self.record_at[row] = winner
        self.row_of[winner] = row
        self.pending.pop(winner, None)
        self._lost_row.pop(winner, None)
        if others:
            self._runners_up[row] = others
        for number in others:
            self.row_of.pop(number, None)
            self._lost_row[number] = row
            self._add_pending(number, (row,))

    def _add_pending(self, number: int, candidates: tuple[int, ...]) -> None:
        if number not in self.pending and number < next(reversed(self.pending), 0):
            self._pending_is_sorted = False
        self.pending[number] = candidates

    def _rank(self, number: int, row: int) -> tuple[bool, bool, int]:
        """Lower is better: first a record with an IMDb id, then one with the same year, then the oldest."""
        film = self._profile.records[number].intended_film
        return not film.imdb, film.year != self._catalogue.traits.year.item(row), number

    def _find(self, numbers: Set[int], *, every: bool) -> tuple[dict[int, int | None], dict[int, Match]]:
        """Read the records' links, making any that are missing. Returns the plain rows, and the full matches."""
        profile = self._profile
        selected = "" if every else " AND film IN (SELECT value FROM json_each(:films))"
        values = {"library": self._library, "films": None if every else json.dumps(list(numbers))}
        with profile.reading():
            films, listed = profile.db.execute(_PLAIN + selected, values).fetchone()
            with_others = profile.db.execute(_WITH_OTHERS + selected, values).fetchall()
        rows = dict(zip(json.loads(films), json.loads(listed), strict=True))
        others = json.loads(f"[{','.join(text for _, _, text in with_others)}]")
        matches = {
            number: Match(row, tuple(each["candidates"]), tuple(each["maybe"]))
            for (number, row, _), each in zip(with_others, others, strict=True)
            if number in numbers
        }
        # Another program may have added films since the records were read.
        for number in rows.keys() - numbers:
            del rows[number]
        if len(rows) + len(matches) < len(numbers):
            matches |= self._match_and_store(sorted(numbers - rows.keys() - matches.keys()))
        return rows, matches

    def _match_and_store(self, numbers: list[int]) -> dict[int, Match]:
        profile = self._profile
        new = {number: self._match(profile.records[number]) for number in numbers}
        if self._stored:
            # Links can always be worked out again, so a read-only profile is still usable.
            with suppress(NotSavedError), profile.writing():
                if profile.meta("revision") == profile.revision:
                    self.store(new)
        return new

    def _match(self, record: Record) -> Match:
        if record.correction == KEEP_OWN:
            return Match()
        found = match(self._catalogue, record.intended_film)
        # A match accepted in bulk has no year (see pending_matches.py). If this library has a remake, ask again.
        guessed = record.correction is not None and not record.correction.year and not record.film.year
        if guessed and found.row is not None and (later := remakes(self._catalogue, found.row)):
            return Match(candidates=(*later, found.row))
        return found


def _other_rows_json(found: Match) -> str:
    if not (found.candidates or found.maybe):
        return _NO_OTHERS
    return json.dumps({"candidates": found.candidates, "maybe": found.maybe})
