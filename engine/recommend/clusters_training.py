"""k-means on the films' genres, at every level of detail."""

import numpy as np
lazy from sklearn.cluster import KMeans
lazy from threadpoolctl import threadpool_limits

from engine.catalogue.traits import Array, genre_matrix
from engine.recommend.picks import FEWEST_CLUSTERS, MOST_CLUSTERS

# The coarse levels decide the 20% rule, so they get more random restarts.
_COARSE, _STARTS_WHEN_COARSE, _STARTS_WHEN_FINE, _GROWN_STARTS = 6, 10, 1, 2


def train_clusters(genres: Array) -> dict[str, Array]:
    """The centres of all levels, concatenated, and each level's sum of squared errors."""
    # Films with the same genres are one weighted point, which is the same problem and far smaller.
    mixes, weights = np.unique(genres, return_counts=True)
    points = genre_matrix(mixes).astype(np.float64)
    if len(points) < FEWEST_CLUSTERS:
        return {"cluster_centres": points[:0], "cluster_errors": np.empty(0)}
    rng = np.random.default_rng(0)
    levels: list[KMeans] = []
    # One thread, so that sums are always added in the same order.
    with threadpool_limits(1):
        for k in range(FEWEST_CLUSTERS, min(MOST_CLUSTERS, len(points)) + 1):
            tries = [
                KMeans(k, n_init=_STARTS_WHEN_COARSE if k <= _COARSE else _STARTS_WHEN_FINE, random_state=k, tol=0)
            ]
            if levels:
                # Growing the last level by one centre guarantees that the errors only fall.
                errors = levels[-1].transform(points).min(1) ** 2 * weights
                for point in rng.choice(points, _GROWN_STARTS, p=errors / errors.sum()):
                    tries.append(KMeans(k, init=np.vstack([levels[-1].cluster_centers_, point]), n_init=1, tol=0))
            levels.append(
                min((each.fit(points, sample_weight=weights) for each in tries), key=lambda fit: fit.inertia_)
            )
    return {
        "cluster_centres": np.vstack([level.cluster_centers_ for level in levels]),
        "cluster_errors": np.array([level.inertia_ for level in levels]),
    }
