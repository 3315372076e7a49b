"""A community's ratings in time order, for training."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.catalogue.traits import Array
from engine.library.ratings import Ratings


@dataclass(frozen=True)
class Diaries:
    """The ratings of several people, concatenated, with each person's in time order."""

    sizes: Array
    rows: Array
    stars: Array
    times: Array

    @classmethod
    def of(cls, ratings: Ratings, people: Array) -> Self:
        sizes = np.diff(ratings.starts)[people]
        at = np.repeat(ratings.starts[people] - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
        # Shuffle ratings with the same timestamp, or catalogue order would be mistaken for viewing order.
        key = np.repeat(np.arange(len(people)) << 40, sizes) | ratings.times[at].astype(np.int64) << 8
        key |= np.random.default_rng(0).integers(256, size=len(at), dtype=np.uint8)
        at = at[np.argsort(key, kind="stable")]
        stars = ratings.half_stars[at] / np.float32(2)
        return cls(sizes=sizes, rows=ratings.rows[at], stars=stars, times=ratings.times[at])

    @property
    def starts(self) -> Array:
        return np.append(0, self.sizes.cumsum())

    def each(self, values: Array) -> Array:
        """Repeat one value per person for each of their ratings."""
        return np.repeat(values, self.sizes)
