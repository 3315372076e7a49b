"""Fills the sections with films and puts them in order.

The person's best films, the highlights, should come first whatever sections they fall in. So the sections that have
enough highlights take them and open the page, and the other sections follow.
"""

from dataclasses import dataclass, field
from math import inf

from engine.discover.front_page.scores import CANDIDATES, Group, Scored, best_of_each
from engine.discover.front_page.sections import SECTION_KINDS, Section, more_picks, top_picks
from engine.discover.front_page.viewer import Viewer
from engine.recommend.filters import EVERYTHING
from engine.recommend.picks import RECOMMENDED_FROM

_HIGHLIGHTS = 20
# The very best films go under "Top picks" before any other section chooses.
_SURE_TOP_PICKS = 3
# How many of a section's films are scored in full.
_SECTION_CANDIDATES = 40
# The most films of one series on the page, and by one director on the page and in a section.
_MOST_OF_A_SERIES, _MOST_BY_A_DIRECTOR, _MOST_BY_A_DIRECTOR_IN_A_SECTION = 2, 4, 2


@dataclass
class Filled:
    """A section with the films that the page shows in it, best first."""

    section: Section
    candidates: list[Scored]
    films: list[Scored] = field(default_factory=list)

    @property
    def rows(self) -> list[int]:
        return [film.row for film in self.films]

    @property
    def promise(self) -> float:
        return sum(film.score for film in self.films) / len(self.films) + self.section.boost


def lay_out(viewer: Viewer) -> list[Filled]:
    """The page, without any film twice. Its first and last sections are always there, even if they are empty."""
    top, *between = _empty_sections(viewer)
    bar = min((film.score for film in top.candidates[:_HIGHLIGHTS]), default=0)
    dealer = _Dealer(viewer)

    dealer.deal(top, most=_SURE_TOP_PICKS)
    opening = [each for each in between if each.section.may_open and dealer.deal(each, bar=bar - each.section.boost)]
    dealer.deal(top, bar=bar)
    others = [each for each in between if not each.films and dealer.deal(each)]
    more = Filled(more_picks(viewer), top.candidates)
    dealer.deal(more)
    return [top, *_in_order(opening), *_in_order(others), more]


def _empty_sections(viewer: Viewer) -> list[Filled]:
    """The top picks and then every other section, each with its candidates."""
    top, others = top_picks(viewer), [section for kind in SECTION_KINDS for section in kind(viewer)]
    offerable = viewer.recommender.offerable(EVERYTHING)
    not_wanted = offerable & ~viewer.recommender.wanted

    def group(section: Section, count: int) -> Group:
        allowed = offerable if section.with_watchlist else not_wanted
        return Group(section.rows[allowed[section.rows]], count)

    groups = [group(top, CANDIDATES), *(group(section, _SECTION_CANDIDATES) for section in others)]
    best, *candidates = best_of_each(viewer, groups)
    return [Filled(top, best), *map(_without_poor_films, others, candidates)]


def _without_poor_films(section: Section, candidates: list[Scored]) -> Filled:
    """A narrow section is better short than padded. Films that the person has chosen themselves always stay."""
    return Filled(section, [film for film in candidates if section.with_watchlist or film.stars >= RECOMMENDED_FROM])


def _in_order(sections: list[Filled]) -> list[Filled]:
    return sorted(sections, key=lambda each: -each.promise)


class _Dealer:
    """Gives each film to one section only, and keeps the page varied."""

    def __init__(self, viewer: Viewer) -> None:
        self._series, self._directors = viewer.films.taste.content.series, viewer.library.traits.director
        self._dealt: set[int] = set()
        self._dealt_series: list[int] = []
        self._dealt_directors: list[int] = []

    def deal(self, filled: Filled, *, most: int | None = None, bar: float = -inf) -> bool:
        """Add the best films that are left, down to the score `bar`. If they are too few, add none and return False."""
        section, films, series = filled.section, list(filled.films), list(self._dealt_series)
        directors, its_directors = list(self._dealt_directors), [self._directors.item(row) for row in filled.rows]
        for film in filled.candidates:
            if len(films) == (most or section.size) or film.score < bar:
                break
            if film.row in self._dealt:
                continue
            its_series, director = self._series.item(film.row), self._directors.item(film.row)
            is_repetitive = (
                series.count(its_series) >= _MOST_OF_A_SERIES
                or (director and directors.count(director) >= _MOST_BY_A_DIRECTOR)
                or (director and its_directors.count(director) >= _MOST_BY_A_DIRECTOR_IN_A_SECTION)
            )
            # Films that the person has chosen themselves need no variety.
            if section.with_watchlist or not is_repetitive:
                films.append(film)
                series.append(its_series)
                directors.append(director)
                its_directors.append(director)
        if len(films) < section.fewest:
            return False
        filled.films, self._dealt_series, self._dealt_directors = films, series, directors
        self._dealt.update(filled.rows)
        return True
