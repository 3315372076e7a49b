"""The interface that every method implements, with its inputs and outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.picks import Reason


@dataclass(frozen=True)
class History:
    """Everything known about one person, as parallel arrays with one entry per film."""

    films: Traits
    stars: Array  # float32, NaN where unrated
    seen: Array  # bool; true of every rated film
    liked: Array  # bool
    hidden: Array  # bool: "not for me"
    wanted: Array  # bool: on the watchlist
    times: Array  # float64: when last rated or watched, in seconds since 1970; NaN where unknown
    title: Callable[[int], str]  # the title at a position, for reasons

    @classmethod
    def of_ratings(
        cls, films: Traits, stars: Array, *, times: Array | None = None, title: Callable[[int], str] = str
    ) -> Self:
        """A history of ratings alone, such as a community member's."""
        none = np.zeros(len(films), bool)
        if times is None:
            times = np.full(len(films), np.nan)
        return cls(films=films, stars=stars, seen=~none, liked=none, hidden=none, wanted=none, times=times, title=title)

    def __len__(self) -> int:
        return len(self.stars)

    def take(self, positions: Array) -> History:
        return History(
            films=self.films.take(positions),
            stars=self.stars[positions],
            seen=self.seen[positions],
            liked=self.liked[positions],
            hidden=self.hidden[positions],
            wanted=self.wanted[positions],
            times=self.times[positions],
            title=lambda at: self.title(int(positions[at])),
        )

    def without(self, positions: Array | Sequence[int]) -> History:
        return self.take(np.delete(np.arange(len(self)), positions))


class Estimates(NamedTuple):
    """Predicted stars for some films, with the 80% range where the method has one."""

    stars: Array
    low: Array | None = None
    high: Array | None = None


class Scorer(Protocol):
    """One method applied to one person. Creating it never retrains anything."""

    def rank(self, allowed: Array, n: int, obscurity: int = 0) -> Array:
        """The library rows of the best `n` films, best first, among those where `allowed` is true.

        The list is short only when too few are allowed. `obscurity` runs from 0, familiar, to 4.
        """

    def estimate(self, films: Traits) -> Estimates:
        """Stars for any films, own films included, within the community's scale."""

    def reasons(self, film: Traits) -> Sequence[Reason]:
        """Why this film got its score, the strongest reason first. Never empty."""
