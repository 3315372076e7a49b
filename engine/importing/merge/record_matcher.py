"""Matching each imported row to a record, so that one film from two services becomes one record."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from rapidfuzz import fuzz

from engine.catalogue.film import Film
from engine.catalogue.matching import Match, match
from engine.catalogue.titles import title_key
from engine.importing.batch import MATINEE, SPREADSHEET, ImportEntry
from engine.importing.services import imdb
from engine.profiles.ledger.entries import FilmName, RatingClaim
from engine.profiles.ledger.rows import LedgerRow
from engine.profiles.ledger.storage import Ledger
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import KEEP_OWN, Record, have_different_ids, with_details_from
from engine.profiles.store import stable_ids
from engine.profiles.store.schema import FILM

type _Key = tuple[Any, ...]
_FEATURE_MINUTES, _SIMILAR_TITLE = 60, 80


@dataclass(eq=False, slots=True)
class MatchedRecord:
    """A record with the rows that are about it. A record that is not yet in the profile has the id 0."""

    record: Record
    film: Film
    ledger: Ledger
    match: Match | None = None
    entries: list[ImportEntry] = field(default_factory=list)


def _identity(film: Film) -> _Key:
    return title_key(film.title), film.year, film.imdb, film.tmdb, film.letterboxd


def _identity_in(name: FilmName) -> _Key:
    return name.title_key, name.year, name.imdb, name.tmdb, name.letterboxd


def _id_keys(identity: _Key) -> list[_Key]:
    return [(service, number) for service, number in enumerate(identity[2:]) if number]


def _title_keys(film: Film) -> list[_Key]:
    return [(title_key(title), film.year) for title in (film.title, *film.other_titles)]


def _are_different_films(matched: MatchedRecord, entry: ImportEntry) -> bool:
    film = entry.record.film
    # One file would not give one film two years: Jack Frost (1997) is not Jack Frost (1998).
    years = {each.record.film.year for each in matched.entries[-20:] if each.location.file == entry.location.file} - {
        None
    }
    return have_different_ids(matched.record.correction or matched.film, film) or bool(
        film.year and years - {film.year}
    )


def _production_key(film: Film) -> _Key | None:
    """What stays the same when IMDb changes a film's id. None for shorts, which could share it."""
    if film.imdb and film.directors and (film.runtime or 0) >= _FEATURE_MINUTES:
        return film.year, film.runtime, frozenset(map(title_key, film.directors))
    return None


class RecordMatcher:
    def __init__(
        self, linked: LinkedProfile, rows: dict[int | None, list[LedgerRow]], entries: list[ImportEntry]
    ) -> None:
        self._catalogue, self._db = linked.library.catalogue, linked.profile.db
        self._by_key: dict[_Key, list[MatchedRecord]] = defaultdict(list)
        self._by_row: dict[int, MatchedRecord] = {}
        self._linked: set[MatchedRecord] = set()
        self._by_production: dict[_Key | None, list[MatchedRecord]] = defaultdict(list)
        self._imported_ids = {entry.record.film.imdb for entry in entries}
        # The records that the entries are about, and the profile's existing records by id.
        self.matched_records: dict[MatchedRecord, None] = {}
        self.by_record_id: dict[int, MatchedRecord] = {}
        self._by_title: dict[str, list[MatchedRecord]] = defaultdict(list)
        has_no_years = any(entry.source == SPREADSHEET and not entry.record.film.year for entry in entries)
        for record in linked.records:
            matched = self.by_record_id[record.id] = MatchedRecord(record, record.film, Ledger(rows.get(record.id, [])))
            if record.film.imdb not in self._imported_ids and (key := _production_key(record.film)):
                self._by_production[key].append(matched)
            for name in matched.ledger.of(FilmName):
                identity = _identity_in(name)
                self._add_keys(matched, [identity, identity[:2], *_id_keys(identity)])
            for film in {record.film, record.intended_film}:
                self._add_keys(matched, [*_id_keys(_identity(film)), *_title_keys(film)])
            if not record.film.year or has_no_years:
                self._by_title[title_key(record.film.title)].append(matched)
            if record.id in linked.links.row_of:
                self._by_row[linked.links.row_of[record.id]] = matched
                self._linked.add(matched)

    def assign(self, entry: ImportEntry) -> None:
        film, identity = entry.record.film, _identity(entry.record.film)
        # Matinee's JSON has one entry for each record, so two of its entries are never the same film.
        is_own_record = entry.source == MATINEE
        by_details, without_year = self._candidates(film, identity), self._with_year_missing(entry)
        # Without a year, a viewing's date tells remakes apart better than the title does.
        is_date_decisive = not film.year and entry.record.last_viewed
        known = chain(
            self._by_stable_id(entry), *((without_year, by_details) if is_date_decisive else (by_details, without_year))
        )
        matched = next((each for each in known if not (is_own_record and each.entries)), None)
        if matched is None and entry.source == imdb.SOURCE:
            matched = self._under_former_id(entry)
        if matched is None:
            found = (
                Match() if entry.record.correction == KEEP_OWN else match(self._catalogue, entry.record.intended_film)
            )
            matched = None if is_own_record and found.row is None else self._by_catalogue(entry, found)
            if matched is None or (is_own_record and matched.entries):
                matched = MatchedRecord(Record(0, film, entry.record.correction), film, Ledger([]), found)
                if found.row is not None and (found.row not in self._by_row or self._same_year(film, found.row)):
                    self._by_row[found.row] = matched
                    self._linked.add(matched)
        is_known = matched in self._by_key.get(identity, ())
        self.matched_records[matched] = None
        matched.entries.append(entry)
        if not is_known:
            key, year, imdb_id, tmdb, address = identity
            name = FilmName(origin=entry.source, title_key=key, year=year, imdb=imdb_id, tmdb=tmdb, letterboxd=address)
            matched.ledger.add(name)
            self._add_keys(matched, [identity, *_id_keys(identity), *_title_keys(film)])
            if (filled := with_details_from(matched.film, film)) is not matched.film:
                matched.film, matched.match = filled, None

    def close(self) -> None:
        """Free the indexes that only `assign` needs, which are large for a long file."""
        self._by_key.clear()
        self._by_row.clear()
        self._linked.clear()

    def _with_year_missing(self, entry: ImportEntry) -> list[MatchedRecord]:
        """A sheet may gain or lose its Year column. A row is still its record if the title and the viewing agree."""
        row = entry.record
        if not self._by_title or entry.source != SPREADSHEET:
            return []

        def is_same(matched: MatchedRecord) -> bool:
            record = matched.record
            if (record.film.year and row.film.year) or have_different_ids(record.film, row.film):
                return False
            if row.last_viewed:
                return any(viewing.date == row.last_viewed for viewing in record.viewings)
            is_from_a_sheet = any(name.origin == SPREADSHEET for name in matched.ledger.of(FilmName))
            return is_from_a_sheet and (record.stars, record.wanted) == (row.stars, row.wanted)

        found = list(filter(is_same, self._by_title.get(title_key(row.film.title), ())))
        return found if len(found) == 1 else []

    def _by_stable_id(self, entry: ImportEntry) -> list[MatchedRecord]:
        number = stable_ids.row_of(self._db, FILM, entry.stable_id.uid) if entry.stable_id else None
        return [self.by_record_id[number]] if number else []

    def _under_former_id(self, entry: ImportEntry) -> MatchedRecord | None:
        """The record of a rated film whose IMDb id has changed.

        An export has all of a person's ratings. If a film that they rated there is missing, it is under another id.
        """
        film, rated_at = entry.record.film, entry.record.rated_at
        if not entry.record.stars or not self._by_production:
            return None
        for matched in self._by_production.get(_production_key(film), ()):
            days = [claim.rated_at for claim in matched.ledger.of(RatingClaim) if claim.origin == imdb.SOURCE]
            same_title = fuzz.ratio(title_key(film.title), title_key(matched.film.title)) >= _SIMILAR_TITLE
            if days and not matched.entries and (rated_at in days or same_title):
                # Either export may be the newer, so the id to keep is the one that the catalogue knows.
                found = match(self._catalogue, film)
                if found.row is not None and self._by_row.get(found.row, matched) is not matched:
                    return None
                if matched not in self._linked:
                    matched.film, matched.match = replace(matched.film, imdb=film.imdb), None
                elif found.row is not None and found.row not in self._by_row:
                    return None
                return matched
        return None

    def _by_catalogue(self, entry: ImportEntry, found: Match) -> MatchedRecord | None:
        """The record that is the same film under another title, or in a year that is one off."""
        film = entry.record.film
        if found.row is not None:
            near = [self._by_row[found.row]] if found.row in self._by_row else []
        else:
            # Outside the catalogue, only where one service gives ids and the other does not.
            keys = [
                (key, year + gap) for key, year in _title_keys(film) for gap in (-1, 1) if year and not found.candidates
            ]
            near = [
                each for key in keys for each in self._by_key.get(key, ()) if bool(each.film.imdb) != bool(film.imdb)
            ]
            near = [each for each in near if each not in self._linked]
        return next((each for each in near if not _are_different_films(each, entry)), None)

    def _same_year(self, film: Film, row: int) -> bool:
        return bool(self._catalogue.traits.year[row] == film.year)

    def _candidates(self, film: Film, identity: _Key) -> Iterator[MatchedRecord]:
        """The records that it may be, best first: imported before with these details, then by id, then by title."""
        yield from self._by_key.get(identity, ())
        for key in _id_keys(identity):
            yield from self._by_key.get(key, ())
        for key in _title_keys(film):
            yield from (each for each in self._by_key.get(key, ()) if not have_different_ids(each.film, film))

    def _add_keys(self, matched: MatchedRecord, keys: list[_Key]) -> None:
        for key in keys:
            if matched not in self._by_key[key][-1:]:
                self._by_key[key].append(matched)
