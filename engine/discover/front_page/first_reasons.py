"""A heading such as "From directors you love" makes a claim, and the first reason under it must bear that out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.discover.front_page.viewer import Viewer
from engine.recommend.taste.in_common import SAME_DIRECTOR, SAME_FANS, InCommon, what_you_did


class FirstReason(NamedTuple):
    opinion: str  # such as "You rated Alien 5★"
    link: str  # such as "by the same director"

    def before(self, reasons: list[str]) -> list[str]:
        """This reason, and then those that name another film and another link."""
        others = (each for each in reasons if not (each.startswith(f"{self.opinion},") or each.endswith(self.link)))
        return [f"{self.opinion}, {self.link}", *others]


# Takes the library row of one of a section's films.
type FirstReasons = Callable[[int], FirstReason]


def like_a_favourite(viewer: Viewer, position: int) -> FirstReasons:
    """`position` is the favourite's place in the history."""

    def first_reason(row: int) -> FirstReason:
        link = InCommon(viewer.films.taste, row).with_film(viewer.history.films.row.item(position))
        return FirstReason(_opinion(viewer, position), link or SAME_FANS)

    return first_reason


def by_a_favourite_director(viewer: Viewer, loved: Array) -> FirstReasons:
    """Names the person's best-rated film by that director. `loved` has directors' numbers in the fact index."""

    def first_reason(row: int) -> FirstReason:
        directors, history = viewer.library.fact_index.directors, viewer.history
        its_directors = np.intersect1d(directors.by_film.ids[directors.by_film.at(row)], loved)
        their_rows = directors.by_label.ids[directors.by_label.positions(its_directors)]
        positions = np.flatnonzero(np.isin(history.films.row, their_rows))
        stars = viewer.recommender.taste.signals.weighting.stars
        return FirstReason(_opinion(viewer, positions.item(stars[positions].argmax())), SAME_DIRECTOR)

    return first_reason


def _opinion(viewer: Viewer, position: int) -> str:
    return what_you_did(viewer.history, position, viewer.history.title(position))
