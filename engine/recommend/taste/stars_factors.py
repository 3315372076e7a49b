"""Variational Bayesian matrix factorisation, with prior means that are learned from side information.

A rating, less the overall mean, is person[0] + film[0] + person[1:] · film[1:] + that person's noise.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from engine.catalogue.traits import Array
from engine.recommend.taste.stars_features import FACTORS

SWEEPS = 6
# Prior variances, in stars squared, of what side information leaves unexplained.
OFFSET_VARIANCE, QUALITY_VARIANCE, TASTE_VARIANCE = 0.15, 0.05, 0.16
USUAL_NOISE, NOISE_PRIOR_RATINGS = 0.65, 10
PERSON_RIDGE, FILM_RIDGE = 100.0, 15.0
_BATCH_RATINGS = 12_000
# Neighbouring factors are about equally well known, so they share one regression.
_GROUPS = (0, 1, 4, 12, FACTORS + 1)


def ridge(inputs: Array, weights: Array, weighted_targets: Array, penalty: float) -> Array:
    """Coefficients of a weighted ridge regression."""
    scaled = inputs * np.sqrt(weights)[:, None]
    gram = scaled.T @ scaled + penalty * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ weighted_targets).astype(np.float32)


def pattern(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with a 1 for each rating."""
    return sparse.csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)


class Side:
    """The people or the films: a Gaussian belief about each one's offset and factors."""

    def __init__(self, ratings: sparse.csr_array, facts: Array, prior_variance: Array, penalty: float) -> None:
        self.counts = np.diff(ratings.indptr).astype(np.float32)
        self.rated, self.batches = pattern(ratings), list(_batches(ratings))
        self.facts, self.penalty = facts, penalty
        self.prior_variance = prior_variance.astype(np.float32)
        self.coefficients = np.zeros((facts.shape[1], len(prior_variance)), np.float32)
        self.mean = facts @ self.coefficients
        self.variance = np.zeros_like(self.mean)
        # A rating's noise variance is its person's `noise` times its film's, which stays 1.
        self.noise = np.ones(len(facts), np.float32)

    def update(self, other: "Side", pool: Executor) -> Array:
        """Refit every belief, then the prior means. Returns each one's expected sum of squared errors."""
        trust = np.append(other.noise**-0.5, np.float32(0))  # the extra row is what batches are padded with
        offsets = np.append(other.mean[:, 0], np.float32(0))
        inputs = np.pad(other.mean[:, 1:], ((0, 1), (1, 0)), constant_values=1) * trust[:, None]
        blur = self.rated @ (other.variance / other.noise[:, None])
        blur[:, 0] = 0
        prior = self.facts @ self.coefficients
        pull = self.noise[:, None] / self.prior_variance
        evidence, errors = blur.copy(), np.zeros_like(self.noise)

        def solve(batch: tuple[Array, Array, Array]) -> None:
            ids, partners, stars = batch
            x, y = inputs.take(partners, 0), ((stars - offsets.take(partners)) * trust.take(partners))[..., None]
            penalty = pull[ids] + blur[ids]
            mean, squares = _regressions(x, y, pull[ids] * prior[ids] / penalty, penalty)
            self.mean[ids], errors[ids] = mean[..., 0], np.square(y - x @ mean).sum((1, 2))
            evidence[ids] += squares

        list(pool.map(solve, self.batches))
        self.variance = self.noise[:, None] / (evidence + pull)
        errors += (blur * self.mean**2 + evidence * self.variance).sum(1)
        self._learn_prior(prior, evidence / (evidence + pull), pool)
        return errors

    def _learn_prior(self, prior: Array, sureness: Array, pool: Executor) -> None:
        # Weighing each belief by how much its own ratings decide it converges far sooner than plain EM.
        def regress(start: int, end: int) -> None:
            weights = sureness[:, start:end].max(1)
            targets = self.mean[:, start:end] - (1 - weights[:, None]) * prior[:, start:end]
            self.coefficients[:, start:end] = ridge(self.facts, weights, targets, self.penalty)

        list(pool.map(regress, _GROUPS, _GROUPS[1:]))
        self.mean += (1 - sureness) * (self.facts @ self.coefficients - prior)

    def turn(self, matrix: Array) -> None:
        """Change the axes of the factors."""
        self.mean[:, 1:] = self.mean[:, 1:] @ matrix
        self.coefficients[:, 1:] = self.coefficients[:, 1:] @ matrix
        self.variance[:, 1:] = self.variance[:, 1:] @ matrix**2


def _batches(ratings: sparse.csr_array) -> Iterator[tuple[Array, Array, Array]]:
    """Rows of like length, padded into blocks that BLAS can take at once: their ids, columns and values."""
    counts = np.diff(ratings.indptr)
    lengths = np.ceil(np.log(np.maximum(counts, 1)) / np.log(1.2))
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        places = np.arange(max(1, counts[rows].max()))
        size = max(1, _BATCH_RATINGS // max(len(places), 16))
        for ids in np.split(rows, range(size, len(rows), size)):
            real = places < counts[ids, None]
            at = np.where(real, ratings.indptr[ids, None] + places, 0)
            yield ids, np.where(real, ratings.indices[at], ratings.shape[1]), ratings.data[at] * real


def _regressions(x: Array, y: Array, centre: Array, penalty: Array) -> tuple[Array, Array]:
    """A stack of ridge regressions toward `centre`: the coefficients, and each input's sum of squares."""
    _, ratings, width = x.shape
    start = centre[..., None]
    rest = y - x @ start
    if ratings < width:  # the dual form is the smaller system
        reach = (x / penalty[:, None]).mT
        step = reach @ np.linalg.solve(x @ reach + np.eye(ratings, dtype=np.float32), rest)
        return start + step, np.einsum("brk,brk->bk", x, x)
    gram, diagonal = x.mT @ x, np.arange(width)
    squares = gram[:, diagonal, diagonal]
    gram[:, diagonal, diagonal] += penalty
    return start + np.linalg.solve(gram, x.mT @ rest), squares


def _standardise(people: Side, films: Side) -> None:
    """Give people's factors a unit prior and put films' on their principal axes, which changes no prediction."""
    apart = people.mean - people.facts @ people.coefficients
    moments = apart.T @ apart + np.diag(people.variance.sum(0) + NOISE_PRIOR_RATINGS * people.prior_variance)
    moments /= len(apart) + NOISE_PRIOR_RATINGS
    people.prior_variance[0] = moments[0, 0]
    root = np.linalg.cholesky(moments[1:, 1:])
    factors = films.mean[:, 1:] @ root
    matrix = root @ np.linalg.eigh((factors.T * films.counts) @ factors)[1][:, ::-1]
    people.turn(np.linalg.inv(matrix).T)
    films.turn(matrix)
    films.prior_variance[1:] = films.prior_variance[1:] @ matrix**2


def factorise(
    ratings: sparse.csr_array, person_facts: Array, film_facts: Array, start: Array, done: Callable[[float], None]
) -> tuple[Side, Side]:
    """The people and the films. `start` is a first guess at each film's quality and, at unit scale, its factors."""
    shares = 1 / np.arange(1, FACTORS + 1)
    taste_variance = TASTE_VARIANCE * shares / shares.sum()
    people = Side(ratings, person_facts, np.r_[OFFSET_VARIANCE, np.ones(FACTORS)], PERSON_RIDGE)
    films = Side(ratings.T.tocsr(), film_facts, np.r_[QUALITY_VARIANCE, taste_variance], FILM_RIDGE)
    films.mean[:] = start * np.r_[1, np.sqrt(taste_variance)]
    people.noise[:] = USUAL_NOISE
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        for sweep in range(SWEEPS):
            errors = people.update(films, pool)
            usual = (errors.sum() + NOISE_PRIOR_RATINGS * USUAL_NOISE) / (ratings.nnz + NOISE_PRIOR_RATINGS)
            people.noise = (errors + NOISE_PRIOR_RATINGS * usual) / (people.counts + NOISE_PRIOR_RATINGS)
            _standardise(people, films)
            films.update(people, pool)
            done((sweep + 1) / SWEEPS)
    return people, films
