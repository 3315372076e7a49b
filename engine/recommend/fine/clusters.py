"""A library's fine clusters, and how much one person has seen and liked of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.catalogue.stems import label_key
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.library.library import Library
from engine.recommend.filters import FineKey
from engine.recommend.interface import History
from engine.recommend.picks import RECOMMENDED_FROM
from engine.recommend.ranking import best_of

NO_CLUSTER = 255
# How many typical, well-known films are stored for each cluster, and how many are shown as examples.
TYPICAL, _EXAMPLES = 10, 3
# Each cluster starts with at least this many ratings at the person's own mean, so that one rating cannot decide.
_PRIOR_RATINGS = 3
_FEWEST_RATINGS, _LOVED_BY, _ALWAYS_LOVED = 5, 0.15, 4.5
# A cluster is untried if the person has seen at most this many of its films, or this share of their usual count.
_UNTRIED_FILMS, _UNTRIED_SHARE = 2, 0.4
_MOST_LOVED, _MOST_UNTRIED = 8, 5


class ClusterGroup(StrEnum):
    """Which group a cluster is listed in for one person."""

    LOVED = "loved"
    UNTRIED = "untried"  # the person would like it, and has hardly tried it
    OTHER = "other"

    @property
    def is_personal(self) -> bool:
        return self is not ClusterGroup.OTHER

    @property
    def heading(self) -> str:
        return {"loved": "You love", "untried": "You would like, and have hardly tried", "other": "The rest"}[self]


class StarPrediction(NamedTuple):
    stars: Array
    gain: Array  # how far those are above the prediction for a user with no history


@dataclass(frozen=True, slots=True, kw_only=True)
class FineCluster:
    """One fine cluster, with one person's ratings in it."""

    key: FineKey
    size: int
    examples: tuple[int, ...]  # rows
    seen: int
    rated: int
    mean: float | None
    standing: ClusterGroup
    expected: float | None  # for an untried one: the stars predicted for its typical films

    @property
    def name(self) -> str:
        return self.key.name


class FineClusters:
    """Cluster numbers change when facts are indexed, so callers identify clusters by key."""

    def __init__(self, library: Library) -> None:
        self._library, self.fact_index = library, library.fact_index
        self._labels, self._typical = self.fact_index.fine["labels"], self.fact_index.fine["typical"]
        self._sizes = self.fact_index.fine["sizes"].tolist()
        typical_imdb_ids = library.catalogue.imdb[self._typical].tolist()
        names = self.fact_index.fine["names"].tolist()
        self._keys = [FineKey(name, tuple(ids)) for name, ids in zip(names, typical_imdb_ids, strict=True)]
        self._numbers = {name: number for number, name in enumerate(names)}

    def present(self, keys: Sequence[FineKey]) -> tuple[FineKey, ...]:
        """Translate keys from any library to this one: by name, or else by where their typical films now are."""
        numbers = dict.fromkeys(map(self._number, keys))
        return tuple(self._keys[number] for number in numbers if number is not None)

    def films(self, keys: Sequence[FineKey]) -> Array:
        """A mask of the films in any of these clusters."""
        chosen = np.zeros(NO_CLUSTER + 1, bool)
        chosen[[self._numbers[key.name] for key in self.present(keys)]] = True
        return chosen.take(self._labels)

    def called(self, text: str) -> list[FineKey]:
        """The cluster with this name, or else all whose names contain it."""
        wanted = label_key(text)
        found = [key for key in self._keys if label_key(key.name) == wanted]
        return found or [key for key in self._keys if wanted and wanted in label_key(key.name)]

    def named(self, text: str) -> FineKey:
        self._require_clusters()
        found = self.called(text)
        if len(found) == 1:
            return found[0]
        if found:
            raise MatineeError(f"“{text}” could be any of: {', '.join(key.name for key in found)}.")
        raise MatineeError(f"There is no fine cluster “{text}”. `matinee clusters --fine` lists them.")

    def describe(self, history: History, predict: Callable[[Array], StarPrediction]) -> list[FineCluster]:
        """All clusters: loved first, then untried, then the rest. `predict` gives predictions for rows."""
        self._require_clusters()
        count, rows = len(self._keys), history.films.row
        labels = np.where(rows >= 0, self._labels[rows], NO_CLUSTER)
        is_rated = ~np.isnan(history.stars)
        stars = history.stars[is_rated].astype(np.float64)
        seen = np.bincount(labels[history.seen], minlength=count)[:count]
        rated = np.bincount(labels[is_rated], minlength=count)[:count]
        sums = np.bincount(labels[is_rated], stars, count)[:count]
        means = sums / np.maximum(rated, 1)
        loved: list[int] = []
        untried: dict[int, float] = {}
        if len(stars) >= _FEWEST_RATINGS:
            usual = max(float(stars.mean()), RECOMMENDED_FROM)
            few = max(_UNTRIED_FILMS, _UNTRIED_SHARE * seen.mean())
            prior_ratings = max(_PRIOR_RATINGS, few)
            shrunk = (sums + prior_ratings * stars.mean()) / (rated + prior_ratings)
            is_loved = (rated >= few) & (shrunk >= min(usual + _LOVED_BY, max(usual, _ALWAYS_LOVED)))
            loved = best_of(shrunk, np.flatnonzero(is_loved), _MOST_LOVED).tolist()
            is_open = (seen <= few) & ((rated == 0) | (means >= usual))
            is_open[loved] = False
            untried = self._promising(np.flatnonzero(is_open), min(usual, _ALWAYS_LOVED), predict)
        standings = dict.fromkeys(loved, ClusterGroup.LOVED) | dict.fromkeys(untried, ClusterGroup.UNTRIED)
        return [
            FineCluster(
                key=self._keys[number],
                size=self._sizes[number],
                examples=tuple(self._typical[number, :_EXAMPLES].tolist()),
                seen=int(seen[number]),
                rated=int(rated[number]),
                mean=float(means[number]) if rated[number] else None,
                standing=standings.get(number, ClusterGroup.OTHER),
                expected=untried.get(number),
            )
            for number in dict.fromkeys([*standings, *range(count)])
        ]

    def _promising(self, numbers: Array, least: float, predict: Callable[[Array], StarPrediction]) -> dict[int, float]:
        """The most promising of these clusters, with their predicted stars.

        The personal gain counts too, because by stars alone everybody would be sent to the same classics.
        """
        if not len(numbers):
            return {}
        rows = self._typical[numbers].ravel()
        expected, gain = (each.reshape(-1, TYPICAL).mean(1) for each in predict(rows))
        best = best_of(expected + gain, np.flatnonzero(expected >= least), _MOST_UNTRIED)
        return dict(zip(numbers[best].tolist(), expected[best].tolist(), strict=True))

    def _number(self, key: FineKey) -> int | None:
        if key.name in self._numbers:
            return self._numbers[key.name]
        rows = (self._library.catalogue.row_of("imdb", imdb) for imdb in key.typical_imdb_ids)
        labels = [label for row in rows if row is not None and (label := self._labels.item(row)) != NO_CLUSTER]
        return max(labels, key=labels.count, default=None)

    def _require_clusters(self) -> None:
        if not self._keys:
            raise MatineeError(f"{self._library.name} has too few films with genres to have fine clusters.")
