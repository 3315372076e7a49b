"""Finding a recorded film in the catalogue. A wrong match is worse than none."""

from dataclasses import dataclass

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.index import Kind, TitleIndex, spellings
from engine.catalogue.titles import as_spoken, words

# Stored links are the results of these rules, so a change to the rules needs a new number.
RULES = 1
MOST_CANDIDATES = 5


@dataclass(frozen=True, slots=True)
class Match:
    """Either a row, or candidates that wait for review, or neither: the catalogue lacks the film."""

    row: int | None = None
    candidates: tuple[int, ...] = ()


def match(catalogue: Catalogue, film: Film) -> Match:
    same_edition = film.edition == catalogue.edition
    ids = {"movielens": film.movielens if same_edition else None, "imdb": film.imdb, "tmdb": film.tmdb}
    for service, number in ids.items():
        if (row := catalogue.row_of(service, number)) is not None:
            return Match(row)
    named = films_named(catalogue.index, (film.title, *film.other_titles))
    years = catalogue.traits.year
    if same_edition and (rows := [row for row in named if named[row] == Kind.TITLE and not years[row]]):
        return Match(rows[0])
    close = [row for row in named if not film.year or not years[row] or abs(int(years[row]) - film.year) <= 1]
    close.sort(key=lambda row: -catalogue.fame[row])
    sure = [
        row
        for row in close
        if years[row] == film.year and named[row] < Kind.PART and not (film.imdb and catalogue.imdb[row])
    ]
    if len({catalogue.twin[row] for row in sure}) == 1:
        return Match(sure[0])
    return Match(candidates=tuple(close[:MOST_CANDIDATES]))


def same_film(catalogue: Catalogue, film: Film) -> Film | None:
    """The catalogue's own entry for a film of another catalogue."""
    row = match(catalogue, film).row
    return None if row is None else catalogue.film(row)


def films_named(index: TitleIndex, titles: tuple[str, ...]) -> dict[int, Kind]:
    """The rows that go by any of these titles, each with the closest way in which it does."""
    named: dict[int, Kind] = {}
    for title in titles:
        for looser, key in enumerate(spellings(words(as_spoken(title)))):
            for row, kind in index.named(key):
                named[row] = min(named.get(row, Kind.PART), max(kind, Kind.RESPELLED if looser else Kind.TITLE))
    return named
