"""Fills the sections with films and puts them in order. Films are scored once, and each section takes its best."""

from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.discover.front_page.sections import SECTION_KINDS, Section, more_picks, top_picks
from engine.discover.front_page.viewer import Viewer
from engine.recommend.filters import EVERYTHING
from engine.recommend.ranking import best

# This many of a section's films are scored in full, for each film that it shows.
_CANDIDATES_PER_FILM = 8
_MORE_PICKS = 40
_LESSER_KNOWN_BONUS = 1.5
# Enough to put a film behind any that has not been shown lately.
_RESTING_PENALTY = 10


class Filled(NamedTuple):
    section: Section
    rows: list[int]
    promise: float  # the higher, the earlier on the page


def lay_out(viewer: Viewer, resting: Array) -> list[Filled]:
    """The page, without any film twice. `resting` has the rows that should give way to others."""
    first, last = top_picks(viewer), more_picks(viewer, _MORE_PICKS)
    between = [section for kind in SECTION_KINDS for section in kind(viewer)]
    candidates = _Candidates(viewer, [first, *between, last], resting)
    page = [candidates.take(candidates.fill(first))]
    while options := [each for each in map(candidates.fill, between) if len(each.rows) >= each.section.fewest]:
        page.append(candidates.take(max(options, key=lambda each: each.promise)))
        between = [each.section for each in options if each is not page[-1]]
    page.append(candidates.fill(last))
    return [each for each in page if each.rows]


class _Candidates:
    """Each section's best films, and which of them are on the page so far."""

    def __init__(self, viewer: Viewer, sections: list[Section], resting: Array) -> None:
        self._viewer, self._is_resting = viewer, viewer.recommender.mask_of(resting)
        scorer, traits = viewer.recommender.taste, viewer.library.traits
        offerable = viewer.recommender.offerable(EVERYTHING)
        not_wanted = offerable & ~viewer.recommender.wanted
        allowed = [each.rows[(offerable if each.with_watchlist else not_wanted)[each.rows]] for each in sections]

        scores = np.zeros(len(traits), np.float32)
        films = traits.take(self._union(allowed))
        scores[films.row] = scorer.rough(films, scorer.blend)
        shortlists = [
            rows[best(scores[rows] + self._adjustment(section, rows), _CANDIDATES_PER_FILM * section.size)]
            for section, rows in zip(sections, allowed, strict=True)
        ]
        films = traits.take(self._union(shortlists))
        scores[films.row] += scorer.refinement(films) + scorer.final_adjustment(films)

        # By section: its rows with their scores, best first.
        self._ranked: dict[int, list[tuple[int, float]]] = {}
        for section, rows in zip(sections, shortlists, strict=True):
            adjusted = scores[rows] + self._adjustment(section, rows)
            order = best(adjusted, len(rows))
            self._ranked[id(section)] = list(zip(rows[order].tolist(), adjusted[order].tolist(), strict=True))
        self._series = scorer.model.content.series
        self._taken: set[int] = set()

    def fill(self, section: Section) -> Filled:
        """The section's best films that are not on the page yet, with one film of any series."""
        chosen: dict[int, tuple[int, float]] = {}
        for row, score in self._ranked[id(section)]:
            if row not in self._taken:
                chosen.setdefault(self._series.item(row), (row, score))
                if len(chosen) == section.size:
                    break
        mean = sum(score for _, score in chosen.values()) / max(len(chosen), 1)
        return Filled(section, [row for row, _ in chosen.values()], mean + section.boost)

    def take(self, filled: Filled) -> Filled:
        self._taken.update(filled.rows)
        return filled

    def _adjustment(self, section: Section, rows: Array) -> Array:
        bonus = _LESSER_KNOWN_BONUS * self._viewer.experience * section.prefers_lesser_known
        return np.asarray(bonus * ~self._viewer.films.is_well_known[rows] - _RESTING_PENALTY * self._is_resting[rows])

    def _union(self, groups: list[Array]) -> Array:
        is_in = np.zeros(len(self._is_resting), bool)
        is_in[np.concatenate(groups)] = True
        return np.flatnonzero(is_in)
