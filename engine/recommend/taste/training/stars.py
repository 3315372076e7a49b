"""Trains the stars model: an embedding for each film, and a prior for a new user."""

import numpy as np
from scipy import sparse

from engine.catalogue.traits import Array, Traits
from engine.library.ratings import Ratings
from engine.progress import Progress
from engine.recommend.taste.columns import (
    AUDIENCE_AXES,
    EMBEDDING_GUESS,
    FACTORS,
    STARS_FEATURES,
    STARS_SCALE,
    UNSCORED_GUESS,
)
from engine.recommend.taste.settings import STARS
from engine.recommend.taste.stars_features import (
    AUDIENCE,
    BASIC_PART,
    CONSTANT,
    EMBEDDING_PART,
    ERA,
    GENRE,
    IMDB_GAP,
    LOG_RATINGS,
    NEW_OFFSET,
    OFFSET,
    TASTE,
    UNRATED,
    basic_features,
)
from engine.recommend.taste.training.factorisation import factorise, pattern, ridge
from engine.recommend.taste.training.settings import FACTORISATION, SPREADS
from engine.recommend.taste.training.svd import leading_axes

STEP = "Learning how people rate"


def train_stars(
    ratings: Ratings, films: Traits, progress: Progress, *, most_ratings: int = FACTORISATION.most_ratings
) -> dict[str, Array]:
    progress(STEP, 0)
    counts = _counts(ratings)
    stars = _sample(ratings, counts, most_ratings)
    mean = float(ratings.half_stars.mean()) / 2
    stars.data -= mean
    sampled = np.flatnonzero(np.bincount(stars.indices))
    stars = stars[:, sampled]
    last_year = _last_year(films.year, counts)

    features = np.zeros((len(films), len(STARS_FEATURES)), np.float32)
    features[:, BASIC_PART] = basic_features(films, last_year)
    usual_count = np.average(np.log1p(counts), weights=counts)
    features[:, LOG_RATINGS] = (np.log1p(counts) - usual_count) / 2
    features[sampled, AUDIENCE] = _audiences(pattern(stars))
    start = _first_guess(stars)
    features[sampled, OFFSET] = start[:, 0]
    centre = (counts / counts.sum()).astype(np.float32) @ features
    centre[[OFFSET, CONSTANT]] = 0
    progress(STEP, 0.3)

    # A person's prior comes from what they chose to watch. A film's comes from its genres, era and audience.
    emphasis = np.full(len(STARS_FEATURES), 2, np.float32)
    emphasis[OFFSET], emphasis[CONSTANT] = 8, 5
    watched = pattern(stars) @ (features[sampled] - centre) / (np.diff(stars.indptr)[:, None] + STARS.watched_prior)
    watched[:, CONSTANT] = 1
    informative = np.r_[OFFSET, LOG_RATINGS, AUDIENCE, BASIC_PART]
    film_features = _side_features(features - centre)
    people, rated = factorise(
        stars,
        person_features=(watched * emphasis)[:, informative].astype(np.float32),
        film_features=film_features[sampled],
        start=start,
        done=lambda done: progress(STEP, 0.3 + 0.65 * done),
    )

    posterior_means = film_features @ rated.coefficients
    posterior_means[sampled] = rated.mean
    features[:, OFFSET], features[:, TASTE] = posterior_means[:, 0], posterior_means[:, 1:]
    uncertainty = np.full(len(films), rated.prior_variance.sum())
    uncertainty[sampled] = rated.variance.sum(1)
    prior_coefficients = np.zeros((len(STARS_FEATURES), len(STARS_FEATURES)), np.float32)
    prior_coefficients[np.ix_(informative, np.r_[CONSTANT, TASTE])] = people.coefficients * emphasis[informative, None]
    progress(STEP, 1)
    return {
        "stars_portraits": features[:, EMBEDDING_PART].copy(),
        "stars_doubt": uncertainty,
        "stars_counts": counts.astype(np.int32),
        "stars_last_year": np.array([last_year]),
        "stars_unknown_fame": np.array([-usual_count / 2]),
        "stars_centre": centre,
        "stars_spread": _spread(generosity=np.sqrt(people.prior_variance[0])),
        "stars_habits": prior_coefficients,
        "stars_noise": np.array([np.average(people.noise, weights=people.counts)]),
        "stars_scale": np.array(STARS_SCALE.ordered(lowest=min(ratings.half_stars.min() / 2, 1), mean=mean, highest=5)),
        **_typical(features[sampled], rated.counts),
    }


def _spread(generosity: float) -> Array:
    """The prior's standard deviation for each of a person's weights."""
    spread = np.zeros(len(STARS_FEATURES))
    spread[CONSTANT] = generosity
    spread[OFFSET] = SPREADS.offset
    spread[LOG_RATINGS] = SPREADS.log_ratings
    spread[TASTE] = SPREADS.taste
    spread[AUDIENCE] = SPREADS.audience
    spread[GENRE] = SPREADS.genre
    spread[ERA] = SPREADS.era
    spread[UNRATED] = SPREADS.unrated
    spread[IMDB_GAP] = SPREADS.imdb_gap
    spread[NEW_OFFSET] = SPREADS.new_offset
    return spread


def _counts(ratings: Ratings) -> Array:
    # In pieces, because bincount makes a 64-bit copy of its input.
    parts = np.array_split(ratings.rows, 16)
    return np.asarray(sum(np.bincount(part, minlength=ratings.film_count) for part in parts))


def _sample(ratings: Ratings, counts: Array, most_ratings: int) -> sparse.csr_array:
    """All ratings or, if there are too many, a sample that favours people who rate rare films, to cover most films."""
    sizes = np.diff(ratings.starts)
    people = np.flatnonzero(sizes)
    if len(ratings.rows) > most_ratings:
        rarity = np.add.reduceat((1 / np.maximum(counts, 1)).astype(np.float32)[ratings.rows], ratings.starts[people])
        people = people[np.argsort(np.random.default_rng(0).random(len(people)) / np.sqrt(rarity))]
        people = np.sort(people[: np.searchsorted(sizes[people].cumsum(), most_ratings) + 1])
    everybody = (ratings.half_stars, ratings.rows, ratings.starts.astype(np.int32))
    stars = sparse.csr_array(everybody, (ratings.people, ratings.film_count))[people]
    # Dividing the matrix itself would make it 64-bit, and all the training with it.
    stars.data = stars.data / np.float32(2)
    return stars


def _last_year(years: Array, counts: Array) -> int:
    """The last year that the community's rated films cover, ignoring a few misdated ones."""
    later = np.bincount(years, counts)[::-1].cumsum()
    return len(later) - 1 - int(np.searchsorted(later, 1e-4 * later[-1], "right"))


def _coordinates(matrix: sparse.csr_array, count: int, *, steps: int) -> Array:
    """Where each film lies on the leading axes."""
    axes = leading_axes(matrix, count, steps=steps)
    return np.asarray(axes.directions * axes.strengths)


def _weighed(matrix: sparse.csr_array, by_person: Array, by_film: Array) -> sparse.csr_array:
    values = matrix.data * np.repeat(by_person, np.diff(matrix.indptr)) * by_film[matrix.indices]
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _audiences(watched: sparse.csr_array) -> Array:
    """Embed films by who watched them, ignoring the stars."""
    counts = watched.sum(0)
    trust = counts / (counts + 2)
    places = _coordinates(_weighed(watched, watched.sum(1) ** -0.35, trust * counts**-0.3), AUDIENCE_AXES, steps=3)
    places /= np.linalg.norm(places, axis=1, keepdims=True) + 1e-6
    places = (places - np.average(places, 0, counts)) * trust[:, None]
    return np.asarray(places / np.sqrt(np.average(np.square(places).sum(1), weights=counts) + 1e-3))


def _first_guess(stars: sparse.csr_array) -> Array:
    """Each film's shrunk offset, then the leading axes of what offsets leave unexplained, at unit scale."""
    rated = pattern(stars)
    sizes, counts = rated.sum(1), rated.sum(0)
    given, received, film_offsets = stars.sum(1), stars.sum(0), np.zeros_like(counts)
    for _ in range(3):
        person_offsets = (given - rated @ film_offsets) / (sizes + 3)
        film_offsets = (received - person_offsets @ rated) / (counts + 5)
    rest = stars.copy()
    rest.data -= np.repeat(person_offsets, np.diff(stars.indptr)) + film_offsets[stars.indices]
    damping = (counts + 20) ** -0.5
    factors = _coordinates(_weighed(rest, (sizes + 20) ** -0.5, damping), FACTORS, steps=1) * damping[:, None]
    return np.column_stack([film_offsets, factors / np.sqrt(np.average(factors**2, 0, counts) + 1e-12)])


def _side_features(centred: Array) -> Array:
    """The features that a film's prior mean is linear in. Scaling a column up reduces its ridge penalty."""
    log_ratings = centred[:, LOG_RATINGS]
    return np.column_stack(
        [centred[:, BASIC_PART], 5 * centred[:, CONSTANT], log_ratings, log_ratings**2 / 2, 3 * centred[:, AUDIENCE]]
    )


def _typical(features: Array, counts: Array) -> dict[str, Array]:
    """Fit the regressions for unrated films: first the offset, and from that the whole embedding."""
    weights = np.sqrt(counts)
    basic, log_ratings, offset = features[:, BASIC_PART], features[:, LOG_RATINGS], features[:, OFFSET]
    for_offset = np.column_stack(UNSCORED_GUESS.ordered(basic=basic, log_ratings=log_ratings))
    for_embedding = np.column_stack(EMBEDDING_GUESS.ordered(basic=basic, log_ratings=log_ratings, offset=offset))
    return {
        "stars_typical_quality": ridge(for_offset, weights, offset * weights, penalty=5),
        "stars_typical": ridge(for_embedding, weights, features[:, EMBEDDING_PART] * weights[:, None], penalty=5),
    }
