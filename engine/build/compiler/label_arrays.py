"""Builds the sparse tables that `engine.library.labels` reads."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.labels import KEY_LENGTH, WORD_LENGTH, Sparse, sparse_arrays


class Pairs(NamedTuple):
    """The entries of a sparse matrix, in any order."""

    rows: Array
    ids: Array
    weights: Array

    @classmethod
    def listed(cls, lists: Sequence[Sequence[int]], decay: float = 0) -> Pairs:
        """Make a row from each list. Weights start at 1 and fall along the list at the rate `decay`."""
        lengths = np.fromiter(map(len, lists), np.intp, len(lists))
        rows = np.repeat(np.arange(len(lists)), lengths)
        places = np.arange(len(rows)) - (lengths.cumsum() - lengths)[rows]
        return cls(rows, np.fromiter(chain.from_iterable(lists), np.intp, len(rows)), 1 / (1 + decay * places))

    @classmethod
    def joined(cls, parts: Iterable[Pairs]) -> Pairs:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, kept: Array) -> Pairs:
        return Pairs(self.rows[kept], self.ids[kept], self.weights[kept])

    def transposed(self) -> Pairs:
        return Pairs(self.ids, self.rows, self.weights)

    def summed(self) -> Pairs:
        """Merge duplicate entries by adding their weights."""
        cells, cell_of = np.unique(self.rows.astype(np.int64) << 32 | self.ids, return_inverse=True)
        return Pairs(cells >> 32, cells & 0xFFFFFFFF, np.bincount(cell_of, self.weights))

    def through(self, table: Sparse) -> Pairs:
        """Replace each id with all the ids in its row of `table`."""
        lengths = table.lengths(self.ids)
        return Pairs(self.rows.repeat(lengths), table.ids[table.positions(self.ids)], self.weights.repeat(lengths))

    def compressed(self, row_count: int) -> Sparse:
        """Convert to CSR form. Entries keep their order within each row."""
        order = self.rows.argsort(kind="stable")
        starts = np.append(0, np.bincount(self.rows, minlength=row_count).cumsum())
        return Sparse(starts.astype(np.int32), self.ids[order].astype(np.int32), self.weights[order].astype(np.float32))


class NameTable:
    """Distinct names, numbered in the order of their keys."""

    def __init__(self, names: Iterable[str]) -> None:
        words_of = {name: words(name) for name in dict.fromkeys(names)}
        self.names = sorted(words_of, key=lambda name: "".join(words_of[name]))
        self.words = [words_of[name] for name in self.names]
        self.number = {name: at for at, name in enumerate(self.names)}

    def pairs(self, lists: Sequence[Sequence[str]], decay: float = 0) -> Pairs:
        number = self.number
        return Pairs.listed([[number[name] for name in dict.fromkeys(each)] if each else () for each in lists], decay)

    def arrays(self, name: str) -> dict[str, Array]:
        texts = [each.encode(errors="replace") for each in self.names]
        vocabulary, word_of = np.unique(
            np.array(list(chain.from_iterable(self.words)), f"S{WORD_LENGTH}"), return_inverse=True
        )
        owners = np.repeat(np.arange(len(texts)), np.array([len(each) for each in self.words], np.intp))
        return {
            f"{name}_text": np.frombuffer(b"".join(texts), np.uint8),
            f"{name}_text_starts": np.cumsum([0, *map(len, texts)]),
            f"{name}_keys": np.array(["".join(each) for each in self.words], f"S{KEY_LENGTH}"),
            f"{name}_words": vocabulary,
            **sparse_arrays(
                f"{name}_by_word", Pairs(word_of, owners, np.ones(len(owners))).compressed(len(vocabulary))
            ),
        }


def label_arrays(name: str, pairs: Pairs, film_count: int, label_count: int) -> dict[str, Array]:
    by_film, by_label = pairs.compressed(film_count), pairs.transposed().compressed(label_count)
    return sparse_arrays(f"{name}_by_film", by_film) | sparse_arrays(f"{name}_by_label", by_label)
