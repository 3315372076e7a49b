"""How closely films resemble those that one person disliked or hid."""

from functools import cached_property

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.incremental import Changes, trait_columns
from engine.recommend.taste.tables import Tables
from engine.recommend.taste.weighting import Weighting


class DislikeSimilarity:
    """Passing `previous`, from a similar history and the same tables, saves work and gives the same result."""

    def __init__(
        self, tables: Tables, films: Traits, weighting: Weighting, previous: DislikeSimilarity | None = None
    ) -> None:
        disliked = np.flatnonzero(weighting.dislike > 0)
        self._tables, self._scale = tables, weighting.dislike_scale
        self._films: Traits = films.take(disliked)
        self._weights: Array = weighting.dislike[disliked]
        # A cache by library row, NaN until computed. Each is a plain sum, so dislikes can be added and removed.
        self._sums: Array = np.full(len(tables.audiences), np.nan, np.float32)
        if previous and (changes := Changes.between(previous._columns(), self._columns())).are_few:
            self._carry_over(previous, changes)

    def of(self, films: Traits) -> Array:
        listed = (films.row >= 0) & (films.row < len(self._sums))
        sums = np.where(listed, self._sums.take(films.row, mode="clip"), np.nan)
        if len(new := np.flatnonzero(np.isnan(sums))):
            sums[new] = self._weights @ _closeness(self._audiences, self._tables.audiences_of(films.take(new)))
            self._sums[films.row[listed]] = sums[listed]
        return np.asarray(self._scale * sums)

    def _columns(self) -> list[Array]:
        return [*trait_columns(self._films), self._weights]

    def _carry_over(self, previous: DislikeSimilarity, changes: Changes) -> None:
        known = np.flatnonzero(~np.isnan(previous._sums))
        self._sums[known] = previous._sums[known]
        for side, positions, sign in ((self, changes.added, 1), (previous, changes.gone, -1)):
            if len(positions):
                theirs = self._tables.audiences_of(side._films.take(positions))
                self._sums[known] += sign * side._weights[positions] @ _closeness(theirs, self._tables.audiences[known])

    @cached_property
    def _audiences(self) -> Array:
        return self._tables.audiences_of(self._films)


def _closeness(disliked: Array, audiences: Array) -> Array:
    """The cubed cosine similarity, floored at zero, of each disliked film to each other film."""
    closeness = disliked @ audiences.T
    np.maximum(closeness, np.zeros(len(audiences), np.float32), out=closeness)
    closeness *= np.square(closeness)
    return np.asarray(closeness)
