"""The scores by which the front page ranks films: the taste method's, with a bonus for being lesser known."""

from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.discover.front_page.viewer import Viewer
from engine.recommend.picks import RECOMMENDED_FROM
from engine.recommend.ranking import best, best_of
from engine.recommend.taste.settings import FRONT_PAGE

# How many films are scored in full for a long list.
CANDIDATES = 300
# Someone who has seen nearly everything is still likely to watch films that they will not much like.
_PER_STAR_BELOW_USUAL = 3
# Enough to put a film behind any that has not been shown lately.
_RESTING_PENALTY = 10


class Group(NamedTuple):
    """Asks for the best `size` of some rows."""

    rows: Array
    size: int


class Scored(NamedTuple):
    row: int
    score: float
    stars: float  # predicted


def best_of_each(viewer: Viewer, groups: list[Group]) -> list[list[Scored]]:
    """Each group's films, best first. However many groups a film is in, it is scored once.

    All films get the rough score, and only each group's best get the slower parts.
    """
    scorer, traits = viewer.recommender.taste, viewer.library.traits
    blend = FRONT_PAGE.at(scorer.signals.weighting.count) if scorer.model.content.has_votes else scorer.blend
    scores, stars = np.zeros((2, len(traits)), np.float32)
    films = traits.take(_union([each.rows for each in groups], len(traits)))
    scores[films.row] = scorer.rough(films, blend)
    scores[films.row] += viewer.lesser_known_bonus * ~viewer.films.is_well_known[films.row]
    scores[viewer.resting] -= _RESTING_PENALTY
    shortlists = [best_of(scores, each.rows, each.size) for each in groups]
    films = traits.take(_union(shortlists, len(traits)))
    stars[films.row] = expected = scorer.stars.expected(films)
    scores[films.row] += scorer.refinement(films, expected, blend) + scorer.final_adjustment(films)
    # What a harsh critic usually gives is too little for a pick.
    shortfall = np.maximum(max(viewer.usual_stars, RECOMMENDED_FROM) - stars[films.row], 0)
    scores[films.row] -= _PER_STAR_BELOW_USUAL * shortfall
    in_order = [rows[best(scores[rows], len(rows))] for rows in shortlists]
    return [list(map(Scored, rows.tolist(), scores[rows].tolist(), stars[rows].tolist())) for rows in in_order]


def _union(groups: list[Array], size: int) -> Array:
    is_in = np.zeros(size, bool)
    for rows in groups:
        is_in[rows] = True
    return np.flatnonzero(is_in)
