"""Taking the best of many scores."""

import numpy as np

from engine.catalogue.traits import Array


def best(scores: Array, n: int) -> Array:
    """The positions of the `n` highest scores, highest first. Ties go to the earlier position, whatever `n` is."""
    if 0 < n < len(scores):
        contenders = np.flatnonzero(scores >= np.partition(scores, -n)[-n])
        return contenders[np.argsort(-scores[contenders], kind="stable")[:n]]
    return np.argsort(-scores, kind="stable")[:n]


def best_of(scores: Array, rows: Array, n: int) -> Array:
    """The `n` of `rows` with the highest scores, best first."""
    return rows[best(scores[rows], n)]
