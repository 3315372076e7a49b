"""Ridge regression on films' facts: their makers, countries, genres and synopsis embeddings."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from engine.catalogue.traits import Array
from engine.recommend.taste.training.factorisation import ridge
from engine.recommend.taste.training.settings import CONTENT


class Regression:
    """The columns in `known` are regressed out first, so that facts get credit only for what remains."""

    def __init__(self, attributes: Mapping[str, sparse.csr_array], plots: Array, known: Array) -> None:
        parts = [
            sparse.diags_array(weight * np.maximum(attributes[label_type].power(2).sum(1), 1) ** -0.25)
            @ attributes[label_type]
            for label_type, weight in CONTENT.type_weights.items()
        ]
        labels = sparse.hstack(parts, "csr", np.float32)
        self._labels = labels[:, np.flatnonzero(np.bincount(labels.indices, minlength=1) > 1)]
        self._plots, self._known = plots, known

    def explained(self, targets: Array, weights: Array, penalty: float) -> Array:
        """What each film's facts add to each column of `targets`, fitted on the films with non-zero weight."""
        trained_on = np.flatnonzero(weights)
        known, weights, targets = self._known[trained_on], weights[trained_on].astype(np.float32), targets[trained_on]
        left = (targets - known @ ridge(known, weights, targets * weights[:, None], penalty=0.3)).astype(np.float32)
        used = np.unique(self._labels[trained_on].indices)
        labels, roots = self._labels[:, used], np.sqrt(weights)[:, None]
        found = _solved(
            sparse.csr_array(labels[trained_on] * roots), self._plots[trained_on] * roots, left * roots, penalty
        )
        return np.asarray(labels @ found[: len(used)] + self._plots @ found[len(used) :])


def _solved(labels: sparse.csr_array, plots: Array, targets: Array, penalty: float) -> Array:
    """Coefficients for the labels and then the plots, by preconditioned conjugate gradients on all targets at once."""
    count, transposed = labels.shape[1], labels.T.tocsr()
    diagonal = transposed.power(2).sum(1)[:, None] + np.float32(penalty)
    inverse = np.linalg.inv(plots.T @ plots + penalty * np.eye(plots.shape[1], dtype=np.float32))

    def gathered(by_film: Array) -> Array:
        return np.vstack([transposed @ by_film, plots.T @ by_film])

    residual = gathered(targets)
    found, direction, size = np.zeros_like(residual), np.zeros_like(residual), np.ones(targets.shape[1], np.float32)
    for _ in range(CONTENT.steps):
        preconditioned = np.vstack([residual[:count] / diagonal, inverse @ residual[count:]])
        earlier, size = size, np.einsum("lt,lt->t", residual, preconditioned) + 1e-20
        direction = preconditioned + size / earlier * direction
        effect = gathered(labels @ direction[:count] + plots @ direction[count:]) + penalty * direction
        step = size / (np.einsum("lt,lt->t", direction, effect) + 1e-20)
        found += step * direction
        residual -= step * effect
    return found
