"""Limits how many films of one series, or from the watchlist, appear close together in a list."""

from collections.abc import Iterable, Iterator
from itertools import chain

from engine.catalogue.traits import Array
from engine.recommend.taste.settings import LIST


def diversified(rows: Iterable[int], series: Array, wanted: Array) -> Iterator[int]:
    """Reorder rows so that a film whose series, or the watchlist, has filled its quota waits for the next block.

    `series` and `wanted` are indexed by row.
    """
    rows = iter(rows)
    waiting: list[int] = []
    while True:
        shown: list[int] = []  # the series of each film in this block
        wanted_shown = 0
        earlier, waiting = iter(waiting), []
        for row in chain(earlier, rows):
            is_one_too_many = wanted_shown == LIST.most_wanted and wanted.item(row)
            if is_one_too_many or shown.count(series.item(row)) == LIST.most_of_a_series:
                waiting.append(row)
                continue
            yield row
            shown.append(series.item(row))
            wanted_shown += wanted.item(row)
            if len(shown) == LIST.block_size:
                waiting += earlier
                break
        else:
            yield from waiting
            return
