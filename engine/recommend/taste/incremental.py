"""Incremental updates: reuses the work done for a person's previous history, so that one more rating costs little."""

from collections.abc import Sequence
from dataclasses import fields
from typing import NamedTuple, Self

import numpy as np

from engine.catalogue.traits import Array, Traits

# Convert this many rows of bytes to floats at a time, so that they stay in the processor's cache.
_BLOCK = 64
_MOST_ADDED = 500


class Changes(NamedTuple):
    """The difference between two lists of films. A changed entry counts as both gone and added."""

    sources: Array  # each entry's earlier position, or -1
    added: Array  # positions now
    gone: Array  # earlier positions

    @classmethod
    def between(cls, before: Sequence[Array], now: Sequence[Array]) -> Self:
        """Each list is given as its columns, without NaN. Entries are paired from the start, and then from the end."""
        had, has = len(before[0]), len(now[0])
        shared = min(had, has)
        sources, left_over = np.full(has, -1), np.ones(had, bool)
        for old_start, new_start in dict.fromkeys([(0, 0), (had - shared, has - shared)]):
            old, new = slice(old_start, old_start + shared), slice(new_start, new_start + shared)
            same = left_over[old] & (sources[new] < 0)
            for earlier, later in zip(before, now, strict=True):
                same &= earlier[old] == later[new]
            paired = np.flatnonzero(same)
            sources[paired + new_start] = paired + old_start
            left_over[old] &= ~same
        return cls(sources=sources, added=np.flatnonzero(sources < 0), gone=np.flatnonzero(left_over))

    @property
    def are_few(self) -> bool:
        """Whether applying them is less work than starting afresh."""
        return len(self.added) + len(self.gone) < len(self.sources)

    def applied(self, before: Array, added: Array) -> Array:
        """A value for each entry now, from the earlier entries' values and those of the added ones."""
        values = before.take(self.sources, 0, mode="clip")
        values[self.added] = added
        return values


def trait_columns(films: Traits) -> list[Array]:
    return [getattr(films, column.name) for column in fields(films)]


class SharedRows(NamedTuple):
    """A copy-on-write table, which shares rows with the table it was changed from because copying them is slow."""

    base: Array
    added: Array
    places: Array  # each row's position in `base` followed by `added`

    @classmethod
    def of(cls, table: Array) -> Self:
        return cls(base=table, added=table[:0], places=np.arange(len(table)))

    def after(self, changes: Changes, added: Array) -> SharedRows:
        first = len(self.base) + len(self.added)
        places = changes.applied(self.places, np.arange(first, first + len(added)))
        rows = SharedRows(base=self.base, added=np.concatenate((self.added, added)), places=places)
        return rows if len(rows.added) <= _MOST_ADDED else SharedRows.of(rows.whole())

    def whole(self) -> Array:
        is_unchanged = not len(self.added) and len(self.places) == len(self.base)
        return self.base if is_unchanged else self.take(slice(None))

    def take(self, positions: Array | slice) -> Array:
        places = self.places[positions]
        rows, is_added = self.base.take(places, 0, mode="clip"), places >= len(self.base)
        rows[is_added] = self.added[places[is_added] - len(self.base)]
        return rows

    def times(self, vector: Array) -> Array:
        return np.asarray(np.append(self.base @ vector, self.added @ vector).take(self.places))


class RowSums(NamedTuple):
    """`weights @ table`, for several weightings of a table's rows."""

    weights: Array
    totals: Array

    @classmethod
    def of(cls, table: Array, rows: Array, weights: Array, previous: RowSums | None) -> Self:
        """Reads only the rows whose weights differ from those of `previous`, a sum over the same table."""
        by_row = np.array([np.bincount(rows, each, len(table)) for each in weights], np.float32)
        used = np.flatnonzero(by_row.any(0))
        if previous is not None:
            change = by_row - previous.weights
            changed = np.flatnonzero(change.any(0))
            if len(changed) < len(used):
                return cls(by_row, previous.totals + weighted_rows(change[:, changed], table, changed))
        return cls(by_row, weighted_rows(by_row[:, used], table, used))


def weighted_rows(weights: Array, table: Array, rows: Array) -> Array:
    """`weights @ table[rows]` for a table of bytes."""
    total = np.zeros((*weights.shape[:-1], table.shape[1]), np.float32)
    for start in range(0, len(rows), _BLOCK):
        block = slice(start, start + _BLOCK)
        total += weights[..., block] @ table[rows[block]].astype(np.float32)
    return total
