"""Embeds each film by who likes it. This needs no taste model, so a preview has the same fine clusters."""

import numpy as np
lazy from scipy.sparse import csr_array
lazy from sklearn.preprocessing import normalize
lazy from sklearn.utils.extmath import randomized_svd
lazy from threadpoolctl import threadpool_limits

from engine.catalogue.index import spans
from engine.catalogue.traits import Array
from engine.library.ratings import Ratings
from engine.recommend.ranking import best_of

AUDIENCES = "fine_audiences"
_AXES = 32
_MOST_RATINGS = 6_000_000
_LIKED_HALF_STARS, _WEIGHT_IF_NOT_LIKED = 7, 0.4
# The SVD is fitted on the most-rated films, and the others are projected onto its axes.
_FILMS_FOR_AXES, _FEWEST_RATINGS = 6000, 5
# With this many ratings, a film's audience counts half.
_HALF_CONFIDENCE_RATINGS = 6


def audience_arrays(ratings: Ratings) -> dict[str, Array]:
    """Each vector's direction is the film's audience, and its length, from 0 to 1, is the confidence in that."""
    sample = slice(None, None, 1 + len(ratings.rows) // _MOST_RATINGS)
    starts, ends = ratings.starts[:-1][sample], ratings.starts[1:][sample]
    positions = spans(starts, ends)
    rows, sizes = ratings.rows[positions], ends - starts
    counts = np.bincount(rows, minlength=ratings.film_count)
    known = best_of(counts, np.flatnonzero(counts >= _FEWEST_RATINGS), _FILMS_FOR_AXES)
    audiences = np.zeros((ratings.film_count, _AXES), np.float16)
    if min(len(known), len(sizes)) <= _AXES:
        return {AUDIENCES: audiences}
    # Damped, so that neither the busiest people nor the most famous films decide the axes.
    weight = np.where(ratings.half_stars[positions] >= _LIKED_HALF_STARS, 1, _WEIGHT_IF_NOT_LIKED)
    weight /= np.sqrt(sizes.repeat(sizes) * (counts[rows] + _HALF_CONFIDENCE_RATINGS))
    matrix = csr_array((weight.astype(np.float32), rows, np.append(0, sizes.cumsum())), (len(sizes), len(counts)))
    with threadpool_limits(1):
        people, strengths, _ = randomized_svd(matrix[:, known], _AXES + 1, n_iter=3, random_state=0)
    # Drop the first axis, which only measures popularity.
    vectors = normalize(matrix.T @ (people / (strengths + 1e-6))[:, 1:])
    audiences[:] = vectors * (counts / (counts + _HALF_CONFIDENCE_RATINGS))[:, None]
    return {AUDIENCES: audiences}
