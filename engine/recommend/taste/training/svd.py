"""Truncated SVD, used in training both the list model and the stars model."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from engine.catalogue.traits import Array


@dataclass(frozen=True)
class Axes:
    directions: Array  # the matrix's columns by axes, the strongest axis first
    strengths: Array  # the singular values


def leading_axes(matrix: Array | sparse.csr_array, count: int, *, steps: int = 3) -> Axes:
    """Always returns `count` axes, padded with zeros if the matrix is too small. More steps are more exact."""
    _, strengths, directions = randomized_svd(matrix, count, n_iter=steps, random_state=0)
    missing = count - len(strengths)
    return Axes(directions=np.pad(directions.T, ((0, 0), (0, missing))), strengths=np.pad(strengths, (0, missing)))
