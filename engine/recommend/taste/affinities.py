"""Affinity: how strongly the films in a history predict another film, going by the community's latest members."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.incremental import RowSums

PREFIX = "affinity_"


class AffinityTable:
    """The weight from each covered film to each other one. The covered films are those most watched lately."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.rows, self._places = arrays[PREFIX + "rows"], arrays[PREFIX + "places"]
        # Weights are stored as bytes, to be multiplied by their row's scale.
        self.weights, self.scales = arrays[PREFIX + "weights"], arrays[PREFIX + "scales"]

    def places(self, rows: Array) -> Array:
        """Each film's position in the table, or -1 if it is not covered."""
        # The last entry is -1. It serves own films, whose row is -1, and films added since training.
        return np.asarray(self._places.take(np.minimum(rows, len(self._places) - 1)))


class Affinities:
    """One history's affinities. Passing `previous`, from a similar history and the same table, saves work."""

    def __init__(self, table: AffinityTable, films: Traits, weights: Array, previous: Affinities | None) -> None:
        self._table, self._length = table, len(films)
        places = table.places(films.row)
        self._covered = np.flatnonzero(places >= 0)
        self._places = places[self._covered]
        self._weights = weights[self._covered] * table.scales[self._places]
        self._sums: RowSums | None = previous._sums if previous else None

    @cached_property
    def by_place(self) -> Array:
        """The history's affinity to each covered film, which is roughly the chance of having seen it."""
        self._sums = RowSums.of(self._table.weights, self._places, self._weights[None], self._sums)
        return np.asarray(self._sums.totals[0])

    @cached_property
    def is_unseen(self) -> Array:
        """For each covered film, whether it is missing from the history."""
        is_unseen = np.ones(len(self._table.rows), bool)
        is_unseen[self._places] = False
        return is_unseen

    def contributions(self, film: Traits) -> Array:
        """What each film of the history adds to the affinity to one film."""
        place, added = self._table.places(film.row)[0], np.zeros(self._length, np.float32)
        if place >= 0:
            added[self._covered] = self._weights * self._table.weights[self._places, place]
        return added
