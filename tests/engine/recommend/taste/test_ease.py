"""The matrix arithmetic behind links and affinity."""

import numpy as np
import pytest
from scipy import sparse

from engine.recommend.taste.training.ease import gram_of


@pytest.mark.parametrize("films", [1, 2, 7, 400])
def test_the_gram_matrix_is_exact_for_any_mix_of_short_and_long_diaries(films):
    rng = np.random.default_rng(0)
    shares = rng.random((5000, 1)) ** 6
    watched = (rng.integers(1, 4, (5000, films)) * (rng.random((5000, films)) < shares)).astype(np.float32)
    assert np.array_equal(gram_of(sparse.csr_array(watched)), watched.T @ watched)
