"""Trains the affinity table on the community's latest members."""

import numpy as np
from scipy import sparse

from engine.catalogue.traits import Array
from engine.library.ratings import Ratings
from engine.recommend.ranking import best_of
from engine.recommend.taste.affinities import PREFIX
from engine.recommend.taste.settings import WEIGHTING
from engine.recommend.taste.training.ease import as_bytes, ease, gram_of
from engine.recommend.taste.training.settings import AFFINITY, AffinitySettings


def train_affinities(ratings: Ratings, settings: AffinitySettings = AFFINITY) -> dict[str, Array]:
    half_stars = _latest_members(ratings, settings.most_ratings)
    counts = np.bincount(half_stars.indices, minlength=ratings.film_count)
    rows = best_of(
        counts, np.flatnonzero(counts >= counts.max().clip(max=settings.fewest_ratings)), settings.most_films
    )
    half_stars = half_stars[:, rows]
    # Somebody who watches everything says little about which films go together.
    sizes = np.diff(half_stars.indptr)
    values = np.repeat((1 + sizes.astype(np.float32) / settings.long_diary) ** -0.5, sizes)
    values[half_stars.data < 2 * WEIGHTING.liked_from] *= settings.unliked
    gram = gram_of(sparse.csr_array((values, half_stars.indices, half_stars.indptr), half_stars.shape))
    weights = as_bytes(ease(gram, settings.penalty + settings.penalty_per_rating * gram.diagonal()))
    places = np.full(ratings.film_count + 1, -1, np.int32)
    places[rows] = np.arange(len(rows))
    arrays = {"rows": rows, "places": places, "weights": weights.values, "scales": weights.scales}
    return {PREFIX + name: array for name, array in arrays.items()}


def _latest_members(ratings: Ratings, most_ratings: int) -> sparse.csr_array:
    """The half stars given by the people who were active last.

    Earlier members never had the chance to see newer films, which would be mistaken for avoiding them.
    """
    sizes = np.diff(ratings.starts)
    people = np.flatnonzero(sizes)
    last_active = np.maximum.reduceat(ratings.times, ratings.starts[people])
    people = people[np.argsort(last_active, kind="stable")[::-1]]
    people = people[: np.searchsorted(sizes[people].cumsum(), most_ratings) + 1]
    everybody = (ratings.half_stars, ratings.rows, ratings.starts.astype(np.int32))
    return sparse.csr_array(everybody, (ratings.people, ratings.film_count))[people]
