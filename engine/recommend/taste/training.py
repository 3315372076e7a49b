"""Train the taste method on a community, once, while a library is compiled."""

import numpy as np
from scipy import linalg, sparse

from engine.catalogue.traits import Array, Traits
from engine.library.ratings import Ratings
from engine.progress import Progress, between
from engine.recommend.taste.stars_training import train_stars

CORE_FILMS, MOST_PEOPLE, PENALTY = 2000, 10_000, 400


def train_community(ratings: Ratings, films: Traits, progress: Progress) -> dict[str, Array]:
    """Every array that `Taste` needs."""
    progress("Learning which films go together", 0)
    counts = np.bincount(ratings.rows, minlength=ratings.film_count)
    core = np.argsort(-counts, kind="stable")[:CORE_FILMS]
    values = np.where(ratings.half_stars >= 8, np.float32(1), np.float32(0.35))
    matrix = sparse.csr_array((values, ratings.rows, ratings.starts), (ratings.people, ratings.film_count))
    watched = matrix[:MOST_PEOPLE][:, core].toarray()
    inverse = linalg.inv(watched.T @ watched + PENALTY * np.eye(len(core), dtype=np.float32))
    links = np.eye(len(core), dtype=np.float32) - inverse / inverse.diagonal()
    return {"core": core, "links": np.ascontiguousarray(links)} | train_stars(ratings, films, between(progress, 0.6, 1))
