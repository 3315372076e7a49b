"""What a profile contains, as immutable values."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from engine.catalogue.film import Film
from engine.profiles.viewing import TEXT_FIELDS, Viewing

# A film's details: the fields of Film that a profile stores, as JSON in the column `facts`. They are part of the file
# format, so a new field of Film is not added automatically.
DETAILS = (
    "title", "year", "genres", "imdb", "tmdb", "movielens", "edition", "letterboxd",
    "other_titles", "directors", "runtime", "imdb_score", "imdb_votes",
)  # fmt: skip
# "wanted" is the stored name of the watchlist mark.
MARKS = ("seen", "liked", "hidden", "wanted")
# The columns, in any table, that hold what a person wrote.
TEXT_COLUMNS = (*TEXT_FIELDS, "wanted_note", "description")
RATING = ("stars", "rated_at", "rating_source", "raw_score")
# As a correction, this says that the film is not in the catalogue and must not be matched to it.
KEEP_OWN = Film("")
as_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True, slots=True)
class Record:
    """One film in a profile. `film` is as it was recorded, whatever the catalogue calls it."""

    id: int
    film: Film
    # The film that the user says this one is, or KEEP_OWN.
    correction: Film | None = None
    stars: float | None = None
    rated_at: str | None = None  # when it was rated or cleared: a date, or a date and local time
    rating_source: str | None = None
    raw_score: str | None = None
    seen: bool = False  # the mark "seen, date unknown"; `watched` also counts ratings and viewings
    liked: bool = False
    hidden: bool = False
    wanted: bool = False  # on the watchlist
    wanted_on: str | None = None
    wanted_note: str = ""
    viewings: tuple[Viewing, ...] = ()

    @property
    def intended_film(self) -> Film:
        """The corrected film if there is one, and otherwise the recorded film."""
        return self.correction if self.correction and self.correction.title else self.film

    @property
    def watched(self) -> bool:
        return self.seen or self.stars is not None or bool(self.viewings)

    @property
    def last_viewed(self) -> str | None:
        return max((viewing.date for viewing in self.viewings if viewing.date), default=None) if self.viewings else None

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(tag for viewing in self.viewings for tag in viewing.tags))

    def is_rewatch_on(self, day: str | None) -> bool:
        """Whether a new viewing on that day is a rewatch. It is, unless every other viewing is known to be later."""
        return any(not (day and viewing.date) or viewing.date <= day for viewing in self.viewings)


@dataclass(frozen=True, slots=True)
class FilmList:
    id: int
    name: str
    description: str
    # Each record's id, in the list's order, with the list's note on it.
    items: dict[int, str]
    ranked: bool = False  # its order is a ranking, and its films are shown with numbers

    def positions(self) -> dict[int, int]:
        """Each record's position in the list, counting from 1."""
        return {number: at for at, number in enumerate(self.items, 1)}


def list_names(lists: Iterable[FilmList]) -> dict[int, list[str]]:
    """The lists that each record is on, by its id."""
    names = defaultdict(list)
    for each in lists:
        for number in each.items:
            names[number].append(each.name)
    return names


def have_different_ids(one: Film, other: Film) -> bool:
    """Whether their ids show that two films are not the same."""
    if one.imdb and other.imdb:
        return one.imdb != other.imdb and not (one.tmdb and one.tmdb == other.tmdb)
    if one.letterboxd and other.letterboxd:
        # Letterboxd changed the form of its addresses, so only two of the same form can be compared.
        return one.letterboxd != other.letterboxd and ("/film/" in one.letterboxd) == ("/film/" in other.letterboxd)
    return bool(one.tmdb and other.tmdb and one.tmdb != other.tmdb)


def details_of(film: Film) -> dict[str, Any]:
    return {name: value for name in DETAILS if (value := getattr(film, name)) or name == "title"}


def film_from_details(details: dict[str, Any]) -> Film:
    for name in ("genres", "other_titles", "directors"):
        if name in details:
            details[name] = tuple(details[name])
    return Film(**details)


def details_json(film: Film) -> str:
    return as_json(details_of(film))


def with_details_from(film: Film, other: Film) -> Film:
    """`film`, with its missing details filled in from `other`."""
    gaps = {name: value for name in DETAILS if not getattr(film, name) and (value := getattr(other, name))}
    if film.movielens or not other.movielens:
        gaps.pop("edition", None)
    elif "movielens" in gaps:
        gaps["edition"] = other.edition
    return replace(film, **gaps) if gaps else film


def list_name_key(name: str) -> str:
    """Two list names are the same if their keys are, whatever their letter case or Unicode form."""
    return unicodedata.normalize("NFC", name.strip()).casefold()
