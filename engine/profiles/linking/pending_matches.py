"""Finding the pending matches that are clear enough to accept all at once."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.matching import remakes
from engine.catalogue.titles import bare_words
from engine.profiles.linking.finder import Finder
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record

# A library is outdated if it is this many years old, and more than this share of the diary's films are newer than it.
_YEARS_BEHIND, _NEWER_SHARE = 3, 0.05
_OFTEN_REMADE = frozenset(("Animation", "Children", "Horror", "Musical"))


class ClearMatch(NamedTuple):
    record: Record
    film: Film

    @property
    def correction(self) -> Film:
        """What to store when it is accepted. It has no year, so a later library with a remake will ask again."""
        return replace(self.film, year=None)


def clear_matches(linked: LinkedProfile) -> list[ClearMatch]:
    """Pending matches that only need a year, that `rate` would accept, and that probably have no remake."""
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
    """Whether the person watches films that are newer than the library, judging by their own films."""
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
