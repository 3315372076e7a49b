"""Sorting a list of picks. The films stay the same: they are still the best ones."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from engine.catalogue.film import Film


class PickOrder(StrEnum):
    """The highest, newest or shortest comes first."""

    BEST = "best"  # as they were recommended
    PREDICTED = "predicted"
    YEAR = "year"
    LENGTH = "length"


class PickSorting(NamedTuple):
    order: PickOrder = PickOrder.BEST
    is_reversed: bool = False

    def applied(self, films: Sequence[Film], stars: Callable[[Sequence[Film]], Sequence[float]]) -> list[Film]:
        """Ties keep their order. Films with no year or length come last either way."""
        values: Sequence[float | None]
        match self.order:
            case PickOrder.BEST:
                values = range(len(films))
            case PickOrder.PREDICTED:
                values = [-each for each in stars(films)]
            case PickOrder.YEAR:
                values = [-film.year if film.year else None for film in films]
            case PickOrder.LENGTH:
                values = [film.runtime or None for film in films]
        sign = -1 if self.is_reversed else 1
        pairs = sorted(zip(values, films, strict=True), key=lambda pair: (pair[0] is None, sign * (pair[0] or 0)))
        return [film for _, film in pairs]


AS_RECOMMENDED = PickSorting()
