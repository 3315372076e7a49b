"""Genre clusters: browsing them, and recommending from the one a person rates highest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.catalogue.genres import GENRES, NOT_SHOWN, genre_names
from engine.catalogue.traits import Array, Traits, genre_matrix
from engine.errors import MatineeError
from engine.library.library import Library
from engine.recommend.baseline import BaselineScorer
from engine.recommend.cluster_names import BEST_KNOWN, GenreShare, cluster_name
from engine.recommend.interface import Estimates, History
from engine.recommend.picks import BROWSING_LEVEL, FEWEST_CLUSTERS, MOST_CLUSTERS, RECOMMENDED_FROM, THRESHOLD, Reason

RANDOM_POOL = 100
# At levels finer than the 20% rule's, each cluster starts with this many ratings at the person's own mean.
_PRIOR_RATINGS = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Cluster:
    """One genre cluster, with one person's ratings in it."""

    level: int
    number: int
    name: str
    size: int
    # The share of its films that have each genre, the largest first.
    genre_shares: tuple[GenreShare, ...]
    mean: float | None
    rated: int
    # The mean that is used to rank clusters. At fine levels it is shrunk toward the person's overall mean.
    adjusted_mean: float | None


class GenreClusters:
    """A library's genre clusters. A level is a number of clusters."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self.errors: list[float] = library.community["cluster_errors"].tolist()
        if not self.errors:
            raise MatineeError(f"{library.name} has no genres to tell its films apart, so it has no clusters.")
        self.finest = FEWEST_CLUSTERS + len(self.errors) - 1
        self._labels: dict[int, Array] = {}
        self._sizes: dict[int, Array] = {}
        self._names: dict[int, list[str]] = {}

    def sse(self, level: int) -> float:
        return self.errors[level - FEWEST_CLUSTERS]

    def stop(self, threshold: float = THRESHOLD) -> int:
        """The first level at which one more cluster would cut the errors by less than `threshold`."""
        for level in range(FEWEST_CLUSTERS, self.finest):
            if self.sse(level) - self.sse(level + 1) < threshold * self.sse(level):
                return level
        return self.finest

    def labels(self, level: int) -> Array:
        """Each film's cluster."""
        if level not in self._labels:
            arrays = self._library.catalogue_arrays
            self._labels[level] = self.label_of(level, arrays["genre_mixes"])[arrays["genre_mix_of"]]
        return self._labels[level]

    def label_of(self, level: int, genres: Array) -> Array:
        centres = self._centres(level)
        return np.asarray(((centres**2).sum(1) - 2 * genre_matrix(genres) @ centres.T).argmin(1), np.uint8)

    def names(self, level: int) -> list[str]:
        if level not in self._names:
            labels, names = self.labels(level)[self._by_fame], list[str]()
            for number, centre in enumerate(self._centres(level)):
                best_known = self._library.traits.genres[self._by_fame[labels == number][:BEST_KNOWN]].tolist()
                names.append(cluster_name(_genre_shares(centre), list(map(genre_names, best_known)), names))
            self._names[level] = names
        return self._names[level]

    def describe(self, level: int, history: History) -> list[Cluster]:
        centres, sizes = self._centres(level), self._sizes_at(level)
        rated = ~np.isnan(history.stars)
        # An own film without genres says nothing about any cluster.
        rated &= (history.films.row >= 0) | (history.films.genres > 0)
        labels, stars = self.label_of(level, history.films.genres[rated]), history.stars[rated].astype(np.float64)
        counts, sums = np.bincount(labels, minlength=level), np.bincount(labels, stars, level)
        prior_ratings = _PRIOR_RATINGS if level > self.stop() else 0
        all_shares = [_genre_shares(centre) for centre in centres]
        return [
            Cluster(
                level=level,
                number=number,
                name=name,
                size=int(sizes[number]),
                genre_shares=all_shares[number],
                mean=float(sums[number] / count) if count else None,
                rated=count,
                adjusted_mean=float((sums[number] + prior_ratings * stars.mean()) / (count + prior_ratings))
                if count
                else None,
            )
            for number, (name, count) in enumerate(zip(self.names(level), counts.tolist(), strict=True))
        ]

    def nearest_at_level(self, cluster: Cluster, level: int) -> int:
        """The number of the cluster at another level that is nearest to this one."""
        return int(((self._centres(level) - self._centres(cluster.level)[cluster.number]) ** 2).sum(1).argmin())

    def named(self, text: str, level: int | None, history: History) -> Cluster:
        """The cluster with this name, or this number counting from 1."""
        described = self.describe(min(BROWSING_LEVEL, self.finest) if level is None else level, history)
        for each in described:
            if text.strip().casefold() in (each.name.casefold(), str(each.number + 1)):
                return each
        listed = f"`matinee clusters --count {len(described)}` lists them, and `--fine` the fine ones"
        raise MatineeError(f"There is no cluster “{text}”. {listed}.")

    @cached_property
    def _by_fame(self) -> Array:
        return np.argsort(-self._library.catalogue.fame, kind="stable")

    def _centres(self, level: int) -> Array:
        if not FEWEST_CLUSTERS <= level <= self.finest:
            most = f"{self.finest}{'' if self.finest == MOST_CLUSTERS else ' for this data'}"
            raise MatineeError(f"The number of clusters must be from {FEWEST_CLUSTERS} to {most}, not {level}.")
        first = sum(range(FEWEST_CLUSTERS, level))
        return self._library.community["cluster_centres"][first : first + level]

    def _sizes_at(self, level: int) -> Array:
        if level not in self._sizes:
            self._sizes[level] = np.bincount(self.labels(level), minlength=level)
        return self._sizes[level]


def _genre_shares(centre: Array) -> tuple[GenreShare, ...]:
    shares = [GenreShare(genre, share) for genre, share in zip(GENRES, centre.tolist(), strict=True)]
    shown = [each for each in shares if each.genre not in NOT_SHOWN and each.share >= 0.005]
    return tuple(sorted(shown, key=lambda each: -round(each.share, 6)))


class ClustersScorer:
    def __init__(self, clusters: GenreClusters, level: int, history: History, baseline: BaselineScorer) -> None:
        self._clusters, self._level, self._baseline = clusters, level, baseline
        self._described = clusters.describe(level, history)
        good = [each for each in self._described if (each.adjusted_mean or 0) >= RECOMMENDED_FROM]
        self._favourites = sorted(good, key=lambda each: -(each.adjusted_mean or 0))
        self.note = "" if good else f"No cluster averages 3 or more, so these are from {RANDOM_POOL} drawn at random."

    def rank(self, allowed: Array, n: int, obscurity: int = 0) -> Array:
        labels, left = self._clusters.labels(self._level), allowed.copy()
        found = np.empty(0, np.int64)
        # The next-best cluster is reached only when a filter leaves too little of the best.
        for cluster in self._favourites:
            inside = left & (labels == cluster.number)
            found = np.append(found, self._baseline.rank(inside, n - len(found), obscurity))
            if len(found) == n:
                return found
            left &= ~inside
        if not self._favourites:
            # Use a fixed shuffle, so that the list does not change while the person rates from it.
            shuffled = np.random.default_rng(0).permutation(len(left))
            left[shuffled[left[shuffled]][max(RANDOM_POOL, n) :]] = False
        return np.append(found, self._baseline.rank(left, n - len(found), obscurity))

    def estimate(self, films: Traits) -> Estimates:
        return self._baseline.estimate(films)

    def reasons(self, film: Traits) -> Sequence[Reason]:
        cluster = self._described[self._clusters.label_of(self._level, film.genres)[0]]
        if cluster.mean is None:
            summary = f"You have rated nothing in {cluster.name}"
        else:
            best = ", your best cluster" if self._favourites[:1] == [cluster] else ""
            summary = f"You average {cluster.mean:.2f} in {cluster.name}{best}"
        reasons = [Reason(summary), self._baseline.reasons(film)[0]]
        if not self._favourites:
            reasons.insert(0, Reason("Drawn at random: no cluster averages 3 or more"))
        return reasons
