"""Finding a recorded film in the catalogue. A wrong match is worse than none."""

import re
from dataclasses import dataclass
from enum import IntEnum

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.index import Kind, TitleIndex, spellings
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.titles import (
    as_spoken,
    is_instalment,
    read_movielens_title,
    respelled,
    title_key,
    title_parts,
    without_article,
    words,
)

# Stored links are the results of these rules, so a change to the rules needs a new number.
RULES = 1
MOST_CANDIDATES = 5
FAR_BETTER = 0.25
_SHORTEST_NEARLY, _SPELLED_ALIKE = 8, 92


class _Rank(IntEnum):
    """How well a film of the catalogue fits, the best first. Those before DOUBTFUL match without a question."""

    SAME = 0
    OTHER_NAME = 1
    NEXT_YEAR = 2
    PART = 3
    NEARLY = 4
    DOUBTFUL = 5
    NO = 6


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
    title, _, asides = read_movielens_title(film.title)
    named = films_named(catalogue.index, tuple({film.title, title, *asides, *film.other_titles}))
    years = catalogue.traits.year
    # A survey sheet's films have neither ids nor years.
    if same_edition and (rows := [row for row in named if named[row] == Kind.TITLE and not years[row]]):
        return Match(rows[0])
    for row, kind in _named_by_parts(catalogue.index, film.title).items():
        named.setdefault(row, kind)
    ranks = {row: _rank(catalogue, film, row, kind) for row, kind in named.items()}
    if film.year and min(ranks.values(), default=_Rank.NO) >= _Rank.DOUBTFUL:
        ranks |= _nearly_named(catalogue, film.title, film.year)
    rows = sorted((row for row in ranks if ranks[row] < _Rank.NO), key=lambda row: (ranks[row], -catalogue.fame[row]))
    if not rows:
        return Match()
    best, *rest = rows
    rivals = [row for row in rest if ranks[row] == ranks[best] and catalogue.twin[row] != catalogue.twin[best]]
    # Among namesakes of one year, or next to a year that is one off, only a far better-known film is a safe guess.
    rivals += [row for row in rest if ranks[row] <= _Rank.NEXT_YEAR and catalogue.fame[row] > catalogue.fame[best]]
    if film.imdb and catalogue.imdb[best]:
        return Match(candidates=tuple(row for row in rows if ranks[row] == _Rank.SAME)[:MOST_CANDIDATES])
    if ranks[best] < _Rank.DOUBTFUL and all(catalogue.fame[best] - catalogue.fame[row] > FAR_BETTER for row in rivals):
        return Match(best)
    return Match(candidates=tuple(rows[:MOST_CANDIDATES]))


def _named_by_parts(index: TitleIndex, title: str) -> dict[int, Kind]:
    """Films that go by one side of this title's colon. A shared subtitle says much, and a shared series little."""
    named: dict[int, Kind] = {}
    parts = title_parts(title)
    for part in parts:
        for row, kind in films_named(index, (part,)).items():
            if part == parts[-1] and len(without_article(words(part))) > 1 and not is_instalment(part):
                named[row] = Kind.PART
            elif kind < Kind.PART:
                named.setdefault(row, Kind.HINT)
    return named


def _nearly_named(catalogue: Catalogue, title: str, year: int) -> dict[int, _Rank]:
    """Films of the same year whose title is this one spelled a little differently, or with a few more words."""
    from rapidfuzz import fuzz, process

    typed = respelled(without_article(words(title)))
    key = "".join(typed)
    if len(key) < _SHORTEST_NEARLY:
        return {}
    rows, keys = catalogue.names_in(year)
    numbers = [word for word in typed if word.isdigit()]
    near = {}
    for other, _, at in process.extract(key, keys, scorer=fuzz.ratio, score_cutoff=_SPELLED_ALIKE):
        # One title running on past the other is how sequels and companions are named.
        same = re.findall(r"\d+", other) == numbers and not (other.startswith(key) or key.startswith(other))
        near[int(rows[at])] = _Rank.NEARLY if same else _Rank.DOUBTFUL
    if len(typed) > 1:
        # "Life of Brian" is "Monty Python's Life of Brian": a maker's name may go in front, but nothing after.
        for at in (at for at, other in enumerate(keys) if other.endswith(key)):
            known = catalogue.fame[rows[at]] >= WELL_KNOWN
            near.setdefault(int(rows[at]), _Rank.NEARLY if known else _Rank.DOUBTFUL)
    return near


def _rank(catalogue: Catalogue, film: Film, row: int, kind: Kind) -> _Rank:
    year = catalogue.traits.year.item(row)
    if not (year and film.year):
        return _Rank.DOUBTFUL if kind < Kind.PART else _Rank.NO
    gap, known = abs(year - film.year), catalogue.fame[row] >= WELL_KNOWN
    # A long title is seldom used twice, so it can bear a year that is off. A short one needs a known film behind it.
    telling = len(without_article(words(film.title))) > 1
    if kind == Kind.HINT:
        return _Rank.NO if gap else _Rank.DOUBTFUL
    if kind == Kind.PART:
        return _Rank.NO if gap else _Rank.PART if known or len(words(film.title)) > 2 else _Rank.DOUBTFUL
    if gap == 0:
        if kind == Kind.RESPELLED and not (telling or known):
            return _Rank.DOUBTFUL
        return _Rank.SAME if kind == Kind.TITLE else _Rank.OTHER_NAME
    if gap == 1:
        return _Rank.NEXT_YEAR if len(title_key(film.title)) > 2 and (telling or known) else _Rank.DOUBTFUL
    return _Rank.DOUBTFUL if gap == 2 else _Rank.NO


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
