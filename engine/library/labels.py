"""Sparse tables that link films to labels: people, countries, themes and words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from engine.catalogue.index import end_of_prefixes, spans
from engine.catalogue.titles import words
from engine.catalogue.traits import Array

# Longer keys and words are truncated, in the index and in queries alike.
KEY_LENGTH, WORD_LENGTH = 32, 16


class Sparse(NamedTuple):
    """A sparse matrix in CSR form. Row r is the slice `starts[r]:starts[r + 1]` of `ids` and `weights`."""

    starts: Array
    ids: Array
    weights: Array

    def at(self, row: int) -> slice:
        return slice(self.starts.item(row), self.starts.item(row + 1))

    def has(self, row: int, number: int) -> bool:
        return bool((self.ids[self.at(row)] == number).any())

    def positions(self, rows: Array) -> Array:
        return spans(self.starts[rows], self.starts[rows + 1])

    def lengths(self, rows: Array) -> Array:
        return np.asarray(self.starts[rows + 1] - self.starts[rows])


def sparse_in(arrays: Mapping[str, Array], name: str) -> Sparse:
    return Sparse(*(arrays[f"{name}_{column}"] for column in Sparse._fields))


def sparse_arrays(name: str, table: Sparse) -> dict[str, Array]:
    return {f"{name}_{column}": array for column, array in table._asdict().items()}


def sorted_range(keys: Array, key: str, *, whole: bool) -> range:
    """The positions in sorted `keys` that equal `key` or, unless `whole`, start with it."""
    wanted = np.array([key], keys.dtype)
    last = keys.searchsorted(wanted, "right") if whole else end_of_prefixes(keys, wanted)
    return range(keys.searchsorted(wanted)[0], last[0])


class NameIndex:
    """Numbered names, which can be looked up in full or by their words."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._text, self._starts = arrays[f"{name}_text"], arrays[f"{name}_text_starts"]
        self._keys, self._words = arrays[f"{name}_keys"], arrays[f"{name}_words"]
        self._with_word = sparse_in(arrays, f"{name}_by_word")

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, number: int) -> str:
        return str(self._text[self._starts.item(number) : self._starts.item(number + 1)].tobytes().decode())

    def called(self, text: str, *, whole: bool = True) -> Array:
        """The numbers of the names equal to `text`, ignoring case, accents, spaces and hyphens.

        Unless `whole`, names that start with it match too.
        """
        key = "".join(words(text))
        return np.array(sorted_range(self._keys, key, whole=whole) if key else (), np.intp)

    def keyed(self, keys: Sequence[str]) -> Array:
        """The numbers of the names that have any of these keys."""
        wanted = np.array(sorted({key[:KEY_LENGTH] for key in keys}), self._keys.dtype)
        return spans(self._keys.searchsorted(wanted), self._keys.searchsorted(wanted, "right"))

    def having(self, text: str, *, whole: bool) -> Array:
        """The numbers of the names with every word of `text`, in any order.

        Unless `whole`, the last word is a prefix.
        """
        typed, starts = words(text), self._with_word.starts
        found: Array | None = None
        for at, word in enumerate(typed, 1):
            among = sorted_range(self._words, word, whole=whole or at < len(typed))
            numbers = self._with_word.ids[starts[among.start] : starts[among.stop]]
            found = numbers if found is None else found[np.isin(found, numbers, kind="table")]
        return np.zeros(0, np.intp) if found is None else found

    def meant(self, text: str, *, unfinished: bool = False) -> Array:
        """The best matches for `text`: the exact name, or else names with those words, or else prefix matches."""
        if not unfinished:
            for found in (self.called(text), self.having(text, whole=True)):
                if len(found):
                    return found
        return np.concatenate([self.having(text, whole=False), self.called(text, whole=False)])


def no_labels(name: str, film_count: int, name_count: int) -> dict[str, Array]:
    """The arrays of a type of label that no film has."""
    arrays: dict[str, Array] = {
        f"{name}_text": np.zeros(0, np.uint8),
        f"{name}_text_starts": np.zeros(1, np.intp),
        f"{name}_keys": np.zeros(0, f"S{KEY_LENGTH}"),
        f"{name}_words": np.zeros(0, f"S{WORD_LENGTH}"),
    }
    for table, rows in {"by_film": film_count, "by_label": name_count, "by_word": 0}.items():
        empty = Sparse(np.zeros(rows + 1, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
        arrays |= sparse_arrays(f"{name}_{table}", empty)
    return arrays


class Labels:
    """One type of label, such as cast. `by_film` lists each film's labels, highest weight first, and `by_label` is its
    transpose.

    Weights are above 0 and at most 1. They are lower for minor roles, and for themes that few people tagged.
    """

    def __init__(self, arrays: Mapping[str, Array], name: str, names: NameIndex | None = None) -> None:
        self.names = NameIndex(arrays, name) if names is None else names
        self.by_film, self.by_label = sparse_in(arrays, f"{name}_by_film"), sparse_in(arrays, f"{name}_by_label")

    def __bool__(self) -> bool:
        return len(self.by_film.ids) > 0

    def of(self, row: int) -> tuple[str, ...]:
        return tuple(self.names[number] for number in self.by_film.ids[self.by_film.at(row)].tolist())

    @property
    def has_any(self) -> Array:
        """A mask of the films that have at least one label."""
        return np.diff(self.by_film.starts) > 0

    def strengths(self, numbers: Array) -> Array:
        """For every film, its highest weight among these labels, or 0 if it has none of them."""
        positions = self.by_label.positions(numbers)
        found = np.zeros(len(self.by_film.starts) - 1, np.float32)
        np.maximum.at(found, self.by_label.ids[positions], self.by_label.weights[positions])
        return found
