"""Learn from a community what predicted stars need: a portrait of each film, and a prior for a new person."""

import numpy as np
from scipy import sparse

from engine.catalogue.traits import Array, Traits
from engine.library.ratings import Ratings
from engine.progress import Progress
from engine.recommend.taste import stars_features as columns
from engine.recommend.taste.stars import WATCHED_PRIOR
from engine.recommend.taste.stars_factors import factorise, pattern, ridge
from engine.recommend.taste.stars_features import AUDIENCE, CONSTANT, FACTS, FAME, PORTRAIT, QUALITY, TASTE

MOST_RATINGS = 3_000_000
STEP = "Learning how people rate"
# How far people differ, in stars, in what a unit of each feature is worth to them.
_SPREADS = (
    (QUALITY, 0.25), (FAME, 0.13), (TASTE, 1.0), (AUDIENCE, 0.16), (columns.GENRE, 0.12), (columns.ERA, 0.15),
    (columns.UNRATED, 0.2), (columns.IMDB_GAP, 0.5),
)  # fmt: skip


def train_stars(ratings: Ratings, films: Traits, progress: Progress) -> dict[str, Array]:
    progress(STEP, 0)
    counts = _counts(ratings)
    stars = _sample(ratings, counts)
    mean = float(ratings.half_stars.mean()) / 2
    stars.data -= mean
    sampled = np.flatnonzero(np.bincount(stars.indices))
    stars = stars[:, sampled]
    last_year = _last_year(films.year, counts)

    features = np.zeros((len(films), columns.WIDTH), np.float32)
    features[:, FACTS] = columns.plain_facts(films, last_year)
    usual_count = np.average(np.log1p(counts), weights=counts)
    features[:, FAME] = (np.log1p(counts) - usual_count) / 2
    features[sampled, AUDIENCE] = _audiences(pattern(stars))
    start = _first_guess(stars)
    features[sampled, QUALITY] = start[:, 0]
    centre = (counts / counts.sum()).astype(np.float32) @ features
    centre[[QUALITY, CONSTANT]] = 0
    progress(STEP, 0.3)

    # What a person chose to watch sets the prior for how they rate. What a film is, and who saw it, sets its own.
    emphasis = np.full(columns.WIDTH, 2, np.float32)
    emphasis[[QUALITY, CONSTANT]] = 8, 5
    watched = pattern(stars) @ (features[sampled] - centre) / (np.diff(stars.indptr)[:, None] + WATCHED_PRIOR)
    watched[:, CONSTANT] = 1
    telling = np.r_[QUALITY, FAME, AUDIENCE.start : FACTS.stop]
    film_facts = _film_facts(features - centre)
    people, rated = factorise(
        stars,
        (watched * emphasis)[:, telling].astype(np.float32),
        film_facts[sampled],
        start,
        lambda done: progress(STEP, 0.3 + 0.65 * done),
    )

    beliefs = film_facts @ rated.coefficients
    beliefs[sampled] = rated.mean
    features[:, QUALITY], features[:, TASTE] = beliefs[:, 0], beliefs[:, 1:]
    doubt = np.full(len(films), rated.prior_variance.sum())
    doubt[sampled] = rated.variance.sum(1)
    habits = np.zeros((columns.WIDTH, columns.WIDTH), np.float32)
    habits[np.ix_(telling, np.r_[CONSTANT, TASTE])] = people.coefficients * emphasis[telling, None]
    spread = np.full(columns.WIDTH, np.sqrt(people.prior_variance[0]))
    for where, size in _SPREADS:
        spread[where] = size
    typical_quality, typical = _typical(features[sampled], rated.counts)
    progress(STEP, 1)
    return {
        "stars_portraits": features[:, PORTRAIT].copy(),
        "stars_doubt": doubt,
        "stars_counts": counts.astype(np.int32),
        "stars_typical_quality": typical_quality,
        "stars_typical": typical,
        "stars_last_year": np.array([last_year]),
        "stars_unknown_fame": np.array([-usual_count / 2]),
        "stars_centre": centre,
        "stars_spread": spread,
        "stars_habits": habits,
        "stars_noise": np.array([np.average(people.noise, weights=people.counts)]),
        "stars_scale": np.array([min(ratings.half_stars.min() / 2, 1), mean, 5]),
    }


def _counts(ratings: Ratings) -> Array:
    # In pieces, because bincount makes a 64-bit copy of its input.
    parts = np.array_split(ratings.rows, 16)
    return np.asarray(sum(np.bincount(part, minlength=ratings.film_count) for part in parts))


def _sample(ratings: Ratings, counts: Array) -> sparse.csr_array:
    """The stars of everybody, or of a draw that favours people who rate rare films, so that few films go unseen."""
    sizes = np.diff(ratings.starts)
    people = np.flatnonzero(sizes)
    if len(ratings.rows) > MOST_RATINGS:
        rarity = np.add.reduceat((1 / np.maximum(counts, 1)).astype(np.float32)[ratings.rows], ratings.starts[people])
        people = people[np.argsort(np.random.default_rng(0).random(len(people)) / np.sqrt(rarity))]
        people = np.sort(people[: np.searchsorted(sizes[people].cumsum(), MOST_RATINGS) + 1])
    everybody = (ratings.half_stars, ratings.rows, ratings.starts.astype(np.int32))
    return sparse.csr_array(everybody, (ratings.people, ratings.film_count))[people].astype(np.float32) / 2


def _last_year(years: Array, counts: Array) -> int:
    """The year in which the community's ratings end, going by its films and passing over a few misdated ones."""
    later = np.bincount(years, counts)[::-1].cumsum()
    return len(later) - 1 - int(np.searchsorted(later, 1e-4 * later[-1], "right"))


def _leading_axes(matrix: sparse.csr_array, count: int) -> Array:
    """The columns' coordinates on the leading singular axes, by subspace iteration. Missing axes are zero."""
    axes = np.random.default_rng(0).standard_normal((matrix.shape[0], count + 8), np.float32)
    for _ in range(3):
        axes = np.linalg.qr(matrix @ (matrix.T @ axes))[0]
    coordinates = matrix.T @ axes
    coordinates = coordinates @ np.linalg.eigh(coordinates.T @ coordinates)[1][:, : -count - 1 : -1]
    return np.pad(coordinates, ((0, 0), (0, count - coordinates.shape[1])))


def _weighed(matrix: sparse.csr_array, by_person: Array, by_film: Array) -> sparse.csr_array:
    values = matrix.data * np.repeat(by_person, np.diff(matrix.indptr)) * by_film[matrix.indices]
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def _audiences(watched: sparse.csr_array) -> Array:
    """Films placed by who watched them, whatever the stars."""
    counts = watched.sum(0)
    trust = counts / (counts + 2)
    places = _leading_axes(_weighed(watched, watched.sum(1) ** -0.35, trust * counts**-0.3), columns.AUDIENCES)
    places /= np.linalg.norm(places, axis=1, keepdims=True) + 1e-6
    places = (places - np.average(places, 0, counts)) * trust[:, None]
    return np.asarray(places / np.sqrt(np.average(np.square(places).sum(1), weights=counts) + 1e-3))


def _first_guess(stars: sparse.csr_array) -> Array:
    """Each film's shrunk offset, then the leading axes of what offsets leave unexplained, at unit scale."""
    rated = pattern(stars)
    sizes, counts = rated.sum(1), rated.sum(0)
    given, received, quality = stars.sum(1), stars.sum(0), np.zeros_like(counts)
    for _ in range(3):
        offsets = (given - rated @ quality) / (sizes + 3)
        quality = (received - offsets @ rated) / (counts + 5)
    rest = stars.copy()
    rest.data -= np.repeat(offsets, np.diff(stars.indptr)) + quality[stars.indices]
    damping = (counts + 20) ** -0.5
    factors = _leading_axes(_weighed(rest, (sizes + 20) ** -0.5, damping), columns.FACTORS) * damping[:, None]
    return np.column_stack([quality, factors / np.sqrt(np.average(factors**2, 0, counts) + 1e-12)])


def _film_facts(centred: Array) -> Array:
    """What a film's prior is linear in. Larger columns are penalised less."""
    fame = centred[:, FAME]
    return np.column_stack([centred[:, FACTS], 5 * centred[:, CONSTANT], fame, fame**2 / 2, 3 * centred[:, AUDIENCE]])


def _typical(features: Array, counts: Array) -> tuple[Array, Array]:
    """Regressions for unrated films: quality from facts and fame, then the whole portrait from all three."""
    weights = np.sqrt(counts)
    inputs = features[:, np.r_[FACTS, FAME, QUALITY]]
    targets = features[:, PORTRAIT] * weights[:, None]
    return ridge(inputs[:, :-1], weights, targets[:, QUALITY], 5), ridge(inputs, weights, targets, 5)
