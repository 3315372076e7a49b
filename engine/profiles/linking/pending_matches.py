"""The matches that wait for review, and which of them can be accepted without looking at each."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.matching import remakes
from engine.catalogue.titles import bare_words
from engine.profiles.linking.finder import Finder
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record

# A diary has outgrown a library that is this many years old and is missing more than this share of its films.
_YEARS_BEHIND, _NEWER_SHARE = 3, 0.05
_OFTEN_REMADE = frozenset(("Animation", "Children", "Horror", "Musical"))


class ClearMatch(NamedTuple):
    record: Record
    film: Film

    @property
    def correction(self) -> Film:
        """What to store on accepting it. It gains no year, so a library that knows of a remake will ask again."""
        return replace(self.film, year=None)


def clear_matches(linked: LinkedProfile) -> list[ClearMatch]:
    """Those that lack only a year, are what `rate` would take the title for, and are unlikely to have been remade."""
    finder, catalogue = Finder(linked), linked.library.catalogue
    taken = set(linked.links.record_at)
    is_outdated = _is_library_outdated(linked)
    clear = []
    for number, candidates in linked.links.pending.items():
        record = linked.profile.records[number]
        # Letterboxd gives every released film a year, so one without is an unreleased film of the same name.
        if record.intended_film.year or record.intended_film.letterboxd:
            continue
        film = finder.catalogue_film(record.intended_film.title)
        if film is None or film.row is None or film.row not in candidates or film.row in taken:
            continue
        if remakes(catalogue, film.row) or (is_outdated and _title_may_be_reused(film)):
            continue
        taken.add(film.row)
        clear.append(ClearMatch(record, film))
    return clear


def _is_library_outdated(linked: LinkedProfile) -> bool:
    """Whether the person watches films that are newer than the library, going by the films that it lacks."""
    catalogue = linked.library.catalogue
    if catalogue.newest_year >= date.today().year - _YEARS_BEHIND:
        return False
    newer = 0
    for record in linked.own_records():
        film = record.intended_film
        if film.year:
            newer += film.year > catalogue.newest_year
        else:
            newer += not catalogue.index.films_called(film.title)
    return newer > _NEWER_SHARE * len(linked.profile.records)


def _title_may_be_reused(film: Film) -> bool:
    return len(bare_words(film.title)) == 1 or not _OFTEN_REMADE.isdisjoint(film.genres)
