"""Variational Bayesian matrix factorisation, with prior means that are learned from side information.

A rating, less the overall mean, is person[0] + film[0] + person[1:] · film[1:] + that person's noise.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from engine.catalogue.traits import Array
from engine.recommend.taste.columns import FACTORS
from engine.recommend.taste.training.settings import FACTORISATION

_BATCH_RATINGS = 12_000
# Adjacent factors have similar uncertainty, so each group shares one regression.
_GROUPS = (0, 1, 4, 12, FACTORS + 1)


def ridge(inputs: Array, weights: Array, weighted_targets: Array, penalty: float) -> Array:
    """Coefficients of a weighted ridge regression."""
    scaled = inputs * np.sqrt(weights)[:, None]
    gram = scaled.T @ scaled + penalty * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ weighted_targets).astype(np.float32)


def pattern(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with a 1 for each rating."""
    return sparse.csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), matrix.shape)


@dataclass(frozen=True)
class _Batch:
    """Some people or films, and their ratings padded to one length."""

    ids: Array
    partners: Array  # the film or person at the other end of each rating
    stars: Array


class FactorSide:
    """One side of the factorisation, people or films: a Gaussian posterior for each one's offset and factors."""

    def __init__(
        self, ratings: sparse.csr_array, side_features: Array, *, prior_variance: Array, penalty: float
    ) -> None:
        self.counts = np.diff(ratings.indptr).astype(np.float32)
        self.rated, self.batches = pattern(ratings), list(_batches(ratings))
        self.side_features, self.penalty = side_features, penalty
        self.prior_variance = prior_variance.astype(np.float32)
        self.coefficients = np.zeros((side_features.shape[1], len(prior_variance)), np.float32)
        self.mean = side_features @ self.coefficients
        self.variance = np.zeros_like(self.mean)
        # A rating's noise variance is its person's `noise` times its film's, which stays 1.
        self.noise = np.ones(len(side_features), np.float32)

    def update(self, other: FactorSide, pool: Executor) -> Array:
        """Update every posterior, then the prior means. Returns each one's expected sum of squared errors."""
        scale = np.append(other.noise**-0.5, np.float32(0))  # the extra row is what batches are padded with
        offsets = np.append(other.mean[:, 0], np.float32(0))
        inputs = np.pad(other.mean[:, 1:], ((0, 1), (1, 0)), constant_values=1) * scale[:, None]
        input_variance = self.rated @ (other.variance / other.noise[:, None])
        input_variance[:, 0] = 0
        prior = self.side_features @ self.coefficients
        prior_precision = self.noise[:, None] / self.prior_variance
        data_precision, errors = input_variance.copy(), np.zeros_like(self.noise)

        def solve(batch: _Batch) -> None:
            ids, partners = batch.ids, batch.partners
            x = inputs.take(partners, 0)
            y = ((batch.stars - offsets.take(partners)) * scale.take(partners))[..., None]
            penalty = prior_precision[ids] + input_variance[ids]
            mean, squares = _regressions(x, y, prior_precision[ids] * prior[ids] / penalty, penalty)
            self.mean[ids], errors[ids] = mean[..., 0], np.square(y - x @ mean).sum((1, 2))
            data_precision[ids] += squares

        list(pool.map(solve, self.batches))
        self.variance = self.noise[:, None] / (data_precision + prior_precision)
        errors += (input_variance * self.mean**2 + data_precision * self.variance).sum(1)
        self._learn_prior(prior, data_precision / (data_precision + prior_precision), pool)
        return errors

    def _learn_prior(self, prior: Array, confidence: Array, pool: Executor) -> None:
        # Weighting each posterior by how much its own ratings determine it converges much faster than plain EM.
        def regress(start: int, end: int) -> None:
            weights = confidence[:, start:end].max(1)
            targets = self.mean[:, start:end] - (1 - weights[:, None]) * prior[:, start:end]
            self.coefficients[:, start:end] = ridge(self.side_features, weights, targets, self.penalty)

        list(pool.map(regress, _GROUPS, _GROUPS[1:]))
        self.mean += (1 - confidence) * (self.side_features @ self.coefficients - prior)

    def rotate(self, matrix: Array) -> None:
        """Change the axes of the factors."""
        self.mean[:, 1:] = self.mean[:, 1:] @ matrix
        self.coefficients[:, 1:] = self.coefficients[:, 1:] @ matrix
        self.variance[:, 1:] = self.variance[:, 1:] @ matrix**2


def _batches(ratings: sparse.csr_array) -> Iterator[_Batch]:
    """Group rows of similar length, padded into blocks that BLAS can process at once."""
    counts = np.diff(ratings.indptr)
    lengths = np.ceil(np.log(np.maximum(counts, 1)) / np.log(1.2))
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        places = np.arange(max(1, counts[rows].max()))
        size = max(1, _BATCH_RATINGS // max(len(places), 16))
        for ids in np.split(rows, range(size, len(rows), size)):
            real = places < counts[ids, None]
            at = np.where(real, ratings.indptr[ids, None] + places, 0)
            partners = np.where(real, ratings.indices[at], ratings.shape[1])
            yield _Batch(ids=ids, partners=partners, stars=ratings.data[at] * real)


def _regressions(x: Array, y: Array, centre: Array, penalty: Array) -> tuple[Array, Array]:
    """A stack of ridge regressions toward `centre`: the coefficients, and each input's sum of squares."""
    _, ratings, width = x.shape
    start = centre[..., None]
    rest = y - x @ start
    if ratings < width:  # the dual form is the smaller system
        gain = (x / penalty[:, None]).mT
        step = gain @ np.linalg.solve(x @ gain + np.eye(ratings, dtype=np.float32), rest)
        return start + step, np.einsum("brk,brk->bk", x, x)
    gram, diagonal = x.mT @ x, np.arange(width)
    squares = gram[:, diagonal, diagonal]
    gram[:, diagonal, diagonal] += penalty
    return start + np.linalg.solve(gram, x.mT @ rest), squares


def _standardise(people: FactorSide, films: FactorSide) -> None:
    """Give people's factors a unit prior and put films' on their principal axes, which changes no prediction."""
    prior_ratings = FACTORISATION.noise_prior_ratings
    deviations = people.mean - people.side_features @ people.coefficients
    moments = deviations.T @ deviations + np.diag(people.variance.sum(0) + prior_ratings * people.prior_variance)
    moments /= len(deviations) + prior_ratings
    people.prior_variance[0] = moments[0, 0]
    root = np.linalg.cholesky(moments[1:, 1:])
    factors = films.mean[:, 1:] @ root
    matrix = root @ np.linalg.eigh((factors.T * films.counts) @ factors)[1][:, ::-1]
    people.rotate(np.linalg.inv(matrix).T)
    films.rotate(matrix)
    films.prior_variance[1:] = films.prior_variance[1:] @ matrix**2


def factorise(
    ratings: sparse.csr_array,
    *,
    person_features: Array,
    film_features: Array,
    start: Array,
    done: Callable[[float], None],
) -> tuple[FactorSide, FactorSide]:
    """Returns the people and the films. `start` is an initial guess at each film's offset and unit-scale factors."""
    shares = 1 / np.arange(1, FACTORS + 1)
    taste_variance = FACTORISATION.taste_variance * shares / shares.sum()
    person_variance = np.r_[FACTORISATION.person_offset_variance, np.ones(FACTORS)]
    film_variance = np.r_[FACTORISATION.film_offset_variance, taste_variance]
    people = FactorSide(ratings, person_features, prior_variance=person_variance, penalty=FACTORISATION.person_ridge)
    films = FactorSide(ratings.T.tocsr(), film_features, prior_variance=film_variance, penalty=FACTORISATION.film_ridge)
    films.mean[:] = start * np.r_[1, np.sqrt(taste_variance)]
    people.noise[:] = FACTORISATION.usual_noise
    prior_ratings = FACTORISATION.noise_prior_ratings
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        for sweep in range(FACTORISATION.sweeps):
            errors = people.update(films, pool)
            usual = (errors.sum() + prior_ratings * FACTORISATION.usual_noise) / (ratings.nnz + prior_ratings)
            people.noise = (errors + prior_ratings * usual) / (people.counts + prior_ratings)
            _standardise(people, films)
            films.update(people, pool)
            done((sweep + 1) / FACTORISATION.sweeps)
    return people, films
