"""EASE (Steck, 2019): a ridge regression of each film on all the others, found from one matrix inverse."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from engine.catalogue.traits import Array

# A person who watched more than this share of the films is quicker to handle as a dense row.
_DENSE_SHARE, _DENSE_BLOCK = 0.04, 4096


def gram_of(watched: sparse.csr_array) -> Array:
    """`watched.T @ watched`, dense."""
    heavy = np.diff(watched.indptr) > _DENSE_SHARE * watched.shape[1]
    light, people = watched[~heavy], np.flatnonzero(heavy)
    gram = (light.T.tocsr() @ light).toarray()
    for start in range(0, len(people), _DENSE_BLOCK):
        block = watched[people[start : start + _DENSE_BLOCK]].toarray()
        gram += block.T @ block
    return np.asarray(gram)


def ease(gram: Array, penalties: Array) -> Array:
    """The weight from each film, in rows, to each other film. Overwrites `gram`."""
    gram[np.diag_indices_from(gram)] += penalties
    factor, _ = lapack.spotrf(gram.T, overwrite_a=True)
    triangle, _ = lapack.spotri(factor, overwrite_c=True)
    weights = np.add(triangle, triangle.T, order="C")
    weights /= -triangle.diagonal()
    np.fill_diagonal(weights, 0)
    return np.asarray(weights)


class Bytes(NamedTuple):
    """A matrix quantised to bytes."""

    values: Array
    scales: Array  # what each row's values are to be multiplied by


def as_bytes(weights: Array) -> Bytes:
    scales = np.maximum(weights.max(1), -weights.min(1)) / 127 + 1e-12
    scaled = weights / scales[:, None]
    return Bytes(values=np.rint(scaled, out=scaled).astype(np.int8), scales=scales)
