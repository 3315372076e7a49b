"""The matrix arithmetic behind links and affinity."""

import numpy as np
import pytest
from scipy import sparse

from engine.recommend.taste.training.ease import ease, gram_of


@pytest.mark.parametrize("films", [1, 2, 7, 400])
def test_the_gram_matrix_is_exact_for_any_mix_of_short_and_long_diaries(films):
    rng = np.random.default_rng(0)
    shares = rng.random((5000, 1)) ** 6
    watched = (rng.integers(1, 4, (5000, films)) * (rng.random((5000, films)) < shares)).astype(np.float32)
    assert np.array_equal(gram_of(sparse.csr_array(watched)), watched.T @ watched)


def test_each_films_weights_are_its_ridge_regression_on_the_others():
    # As in real diaries, some people watch far more than others, which makes rounding errors grow.
    rng = np.random.default_rng(0)
    watched = (rng.random((3000, 1201)) < rng.random((3000, 1)) ** 2).astype(np.float32)
    gram = watched.T @ watched
    weights = ease(gram.copy(), np.full(1201, 200))
    for film in (0, 600, 1200):
        others = np.arange(1201) != film
        expected = np.linalg.solve(gram[others][:, others] + 200 * np.eye(1200), gram[others, film])
        assert weights[others, film] == pytest.approx(expected, abs=1e-4)
        assert weights[film, film] == 0
