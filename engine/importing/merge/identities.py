"""Deciding which record each imported row is about, so that two services' records of one film end as one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from rapidfuzz import fuzz

from engine.catalogue.film import Film
from engine.catalogue.matching import Match, match
from engine.catalogue.titles import title_key
from engine.importing.batch import MATINEE, Entry
from engine.importing.services import imdb
from engine.profiles.ledger.entries import FilmName, RatingClaim
from engine.profiles.ledger.rows import LedgerRow
from engine.profiles.ledger.storage import Ledger
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import KEEP_OWN, Record, have_different_ids
from engine.profiles.store import stable_ids
from engine.profiles.store.schema import FILM
from engine.profiles.store.writes import with_details_from

_Key = tuple[Any, ...]
_FEATURE_MINUTES, _SIMILAR_TITLE = 60, 80


@dataclass(eq=False, slots=True)
class Subject:
    """One film of the profile, with the rows that are about it. A new one has a record with the id 0."""

    record: Record
    film: Film
    ledger: Ledger
    match: Match | None = None
    entries: list[Entry] = field(default_factory=list)


def _identity(film: Film) -> _Key:
    return title_key(film.title), film.year, film.imdb, film.tmdb, film.letterboxd


def _identity_in(name: FilmName) -> _Key:
    return name.title_key, name.year, name.imdb, name.tmdb, name.letterboxd


def _id_keys(identity: _Key) -> list[_Key]:
    return [(service, number) for service, number in enumerate(identity[2:]) if number]


def _title_keys(film: Film) -> list[_Key]:
    return [(title_key(title), film.year) for title in (film.title, *film.other_titles)]


def _two_films(subject: Subject, entry: Entry) -> bool:
    film = entry.record.film
    # One file does not give one film two years: Jack Frost (1997) is not Jack Frost (1998).
    years = {each.record.film.year for each in subject.entries[-20:] if each.place.file == entry.place.file} - {None}
    return have_different_ids(subject.record.correction or subject.film, film) or bool(
        film.year and years - {film.year}
    )


def _making(film: Film) -> _Key | None:
    """What stays the same when IMDb gives a film another id. A director's shorts of one year may share it."""
    if film.imdb and film.directors and (film.runtime or 0) >= _FEATURE_MINUTES:
        return film.year, film.runtime, frozenset(map(title_key, film.directors))
    return None


class Identities:
    def __init__(self, linked: LinkedProfile, rows: dict[int | None, list[LedgerRow]], entries: list[Entry]) -> None:
        self._catalogue, self._db = linked.library.catalogue, linked.profile.db
        self._by_key: dict[_Key, list[Subject]] = defaultdict(list)
        self._by_row: dict[int, Subject] = {}
        self._linked: set[Subject] = set()
        self._by_making: dict[_Key | None, list[Subject]] = defaultdict(list)
        self._imported_ids = {entry.record.film.imdb for entry in entries}
        # Those that the entries are about, and those that the profile has, by id.
        self.subjects: dict[Subject, None] = {}
        self.recorded: dict[int, Subject] = {}
        for record in linked.records:
            subject = self.recorded[record.id] = Subject(record, record.film, Ledger(rows.get(record.id, [])))
            if record.film.imdb not in self._imported_ids and (making := _making(record.film)):
                self._by_making[making].append(subject)
            for name in subject.ledger.of(FilmName):
                identity = _identity_in(name)
                self._index(subject, [identity, identity[:2], *_id_keys(identity)])
            for film in {record.film, record.intended_film}:
                self._index(subject, [*_id_keys(_identity(film)), *_title_keys(film)])
            if record.id in linked.links.row_of:
                self._by_row[linked.links.row_of[record.id]] = subject
                self._linked.add(subject)

    def place(self, entry: Entry) -> None:
        film, identity = entry.record.film, _identity(entry.record.film)
        # Matinee's own export has one entry a record, so two of its entries are never one film.
        alone = entry.source == MATINEE
        known = chain(self._by_lasting_id(entry), self._known(film, identity))
        subject = next((each for each in known if not (alone and each.entries)), None)
        if subject is None and entry.source == imdb.SOURCE:
            subject = self._under_former_id(entry)
        if subject is None:
            found = (
                Match() if entry.record.correction == KEEP_OWN else match(self._catalogue, entry.record.intended_film)
            )
            subject = None if alone and found.row is None else self._by_catalogue(entry, found)
            if subject is None or (alone and subject.entries):
                subject = Subject(Record(0, film, entry.record.correction), film, Ledger([]), found)
                if found.row is not None and (found.row not in self._by_row or self._same_year(film, found.row)):
                    self._by_row[found.row] = subject
                    self._linked.add(subject)
        is_known = subject in self._by_key.get(identity, ())
        self.subjects[subject] = None
        subject.entries.append(entry)
        if not is_known:
            key, year, imdb_id, tmdb, address = identity
            name = FilmName(origin=entry.source, title_key=key, year=year, imdb=imdb_id, tmdb=tmdb, letterboxd=address)
            subject.ledger.add(name)
            self._index(subject, [identity, *_id_keys(identity), *_title_keys(film)])
            if (filled := with_details_from(subject.film, film)) is not subject.film:
                subject.film, subject.match = filled, None

    def close(self) -> None:
        """Let go of what only `place` needs, which for a long file is much."""
        self._by_key.clear()
        self._by_row.clear()
        self._linked.clear()

    def _by_lasting_id(self, entry: Entry) -> list[Subject]:
        number = stable_ids.row_of(self._db, FILM, entry.stable_id.uid) if entry.stable_id else None
        return [self.recorded[number]] if number else []

    def _under_former_id(self, entry: Entry) -> Subject | None:
        """The record of a rated film whose IMDb id has been replaced.

        An export has all of a person's ratings, so one that lacks a film that they rated there has it under another id.
        """
        film, rated_at = entry.record.film, entry.record.rated_at
        if not entry.record.stars or not self._by_making:
            return None
        for subject in self._by_making.get(_making(film), ()):
            days = [claim.rated_at for claim in subject.ledger.of(RatingClaim) if claim.origin == imdb.SOURCE]
            same_title = fuzz.ratio(title_key(film.title), title_key(subject.film.title)) >= _SIMILAR_TITLE
            if days and not subject.entries and (rated_at in days or same_title):
                # Either export may be the newer, so the id to keep is the one that the catalogue knows.
                found = match(self._catalogue, film)
                if found.row is not None and self._by_row.get(found.row, subject) is not subject:
                    return None
                if subject not in self._linked:
                    subject.film, subject.match = replace(subject.film, imdb=film.imdb), None
                elif found.row is not None and found.row not in self._by_row:
                    return None
                return subject
        return None

    def _by_catalogue(self, entry: Entry, found: Match) -> Subject | None:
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
        return next((each for each in near if not _two_films(each, entry)), None)

    def _same_year(self, film: Film, row: int) -> bool:
        return bool(self._catalogue.traits.year[row] == film.year)

    def _known(self, film: Film, identity: _Key) -> Iterator[Subject]:
        """The records it may be, the surest first: met before just so, then by an id, then by title and year."""
        yield from self._by_key.get(identity, ())
        for key in _id_keys(identity):
            yield from self._by_key.get(key, ())
        for key in _title_keys(film):
            yield from (each for each in self._by_key.get(key, ()) if not have_different_ids(each.film, film))

    def _index(self, subject: Subject, keys: list[_Key]) -> None:
        for key in keys:
            if subject not in self._by_key[key][-1:]:
                self._by_key[key].append(subject)
