"""EASE (Steck, 2019): a ridge regression of each film on all the others, found from one matrix inverse."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.catalogue.traits import Array

# The share of the films that is so widely watched that everybody's rows are best handled as dense.
_HEAD_SHARE = 0.25
# How many dense products take as long as one sparse product. It decides whose whole row is handled as dense.
_SPARSE_COST = 700
_DENSE_BLOCK, _SMALL_MATRIX = 4096, 128


def gram_of(watched: sparse.csr_array) -> Array:
    """`watched.T @ watched`, dense. It is quickest if the most-watched films come first."""
    size = watched.shape[1]
    head = int(_HEAD_SHARE * size) + 1
    tail = watched[:, head:]
    is_heavy = np.diff(tail.indptr) * np.diff(watched.indptr).astype(float) * _SPARSE_COST > size**2
    light = watched[~is_heavy]
    by_tail = (tail[~is_heavy].T.tocsr() @ light).toarray()
    gram = _dense_gram(watched[is_heavy])
    gram[:head, :head] += _dense_gram(light[:, :head])
    gram[head:] += by_tail
    gram[:head, head:] += by_tail[:, :head].T
    return gram


def _dense_gram(rows: sparse.csr_array) -> Array:
    gram = np.zeros((rows.shape[1], rows.shape[1]), np.float32)
    for start in range(0, rows.shape[0], _DENSE_BLOCK):
        block = rows[start : start + _DENSE_BLOCK].toarray()
        gram += block.T @ block
    return gram


def ease(gram: Array, penalties: Array) -> Array:
    """The weight from each film, in rows, to each other film. Overwrites `gram`."""
    gram[np.diag_indices_from(gram)] += penalties
    _invert(gram)
    gram /= -gram.diagonal()
    np.fill_diagonal(gram, 0)
    return gram


def _invert(matrix: Array) -> None:
    """Invert a positive definite matrix in place, a half at a time. SciPy's routines would stop all other threads."""
    if len(matrix) <= _SMALL_MATRIX:
        matrix[:] = _symmetric(np.linalg.inv(matrix))
        return
    half = len(matrix) // 2
    first, between, second = matrix[:half, :half], matrix[:half, half:], matrix[half:, half:]
    _invert(first)
    slopes = first @ between
    second -= _symmetric(between.T @ slopes)
    _invert(second)
    np.matmul(-slopes, second, out=between)
    first -= _symmetric(between @ slopes.T)
    matrix[half:, :half] = between.T


def _symmetric(matrix: Array) -> Array:
    """Rounding leaves a product slightly lopsided, and each further step would multiply that error."""
    return np.asarray((matrix + matrix.T) / 2)


class Bytes(NamedTuple):
    """A matrix quantised to bytes."""

    values: Array
    scales: Array  # what each row's values are to be multiplied by


def as_bytes(weights: Array) -> Bytes:
    scales = np.maximum(weights.max(1), -weights.min(1)) / 127 + 1e-12
    scaled = weights / scales[:, None]
    return Bytes(values=np.rint(scaled, out=scaled).astype(np.int8), scales=scales)
