"""A profile together with a library, which gives each record its film in the catalogue."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.titles import title_key
from engine.library.library import Library
from engine.profiles.linking.links import Links
from engine.profiles.records import Record, with_details_from
from engine.profiles.store.profile import Profile


class _CachedFilm(NamedTuple):
    record: Record
    row: int | None
    film: Film


class LinkedProfile:
    def __init__(self, library: Library, profile: Profile, *, store_links: bool = True) -> None:
        self.library, self.profile = library, profile
        self._links = Links(library, profile, stored=store_links)
        self._films: dict[int, _CachedFilm] = {}
        profile.refresh()
        self._links.drop_unmatched_if_titles_arrived()
        self.links.drop_other_libraries()

    @property
    def links(self) -> Links:
        self._links.update()
        return self._links

    @property
    def records(self) -> Iterable[Record]:
        return self.profile.records.values()

    def record(self, film: Film) -> Record | None:
        number = film.own_id if film.row is None else self.links.record_at.get(film.row)
        return self.profile.records.get(number or 0)

    def stored(self, film: Film) -> Record | None:
        """A film's record, if it has one. An own film that was typed again is found by its title and year."""
        record = self.record(film)
        if film.row is not None or (record and self._is_record_of(film, record)):
            return record
        wanted = (title_key(film.title), film.year)
        alike = (each for each in self.own_records() if each.film.year == film.year)
        return next((each for each in alike if (title_key(each.film.title), each.film.year) == wanted), None)

    def _is_record_of(self, film: Film, record: Record) -> bool:
        """After a restore, the record id in an open form may belong to another film."""
        if film.title in (record.film.title, record.intended_film.title):
            return True
        with self.profile.reading():
            return film.title in self.profile.journal.earlier_titles(record.id)

    def film(self, record: Record) -> Film:
        """The catalogue's film, with any missing details filled in from the record. If unlinked, an own film."""
        row = self.links.row_of.get(record.id)
        known = self._films.get(record.id)
        if known is None or known.record is not record or known.row != row:
            recorded = record.intended_film
            if row is None:
                film = replace(recorded, own_id=record.id, movielens=None, edition=None)
            else:
                film = self.library.catalogue.film(row)
                if recorded.imdb_score or recorded.directors or (recorded.imdb and not film.imdb):
                    film = with_details_from(film, replace(recorded, movielens=None))
            known = self._films[record.id] = _CachedFilm(record, row, film)
        return known.film

    def film_at(self, row: int) -> Film:
        number = self.links.record_at.get(row)
        return self.film(self.profile.records[number]) if number else self.library.catalogue.film(row)

    def own_ids(self) -> list[int]:
        """The ids of the records that have no row in the library, in order."""
        rows = self.links.row_of
        return [number for number in self.profile.records if number not in rows]

    def own_records(self) -> list[Record]:
        return [self.profile.records[number] for number in self.own_ids()]
