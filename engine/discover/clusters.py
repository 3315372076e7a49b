"""The clusters as one person sees them: the fine clusters, and the genre clusters at the chosen level."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.recommend.clusters import Cluster
from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.picks import BROWSING_LEVEL, FEWEST_CLUSTERS, THRESHOLD
from engine.state.session_state import SessionState
from engine.state.values import StateVersion
lazy from engine.recommend.fine.clusters import FineCluster, StarPrediction

_EXAMPLES = 4


class ErrorCurve(NamedTuple):
    """The sum of squared errors at each level."""

    errors: dict[int, float]
    stop: int  # the level at which the 20% rule stops


def within(cluster: Cluster | FineCluster, filters: Filters = EVERYTHING) -> Filters:
    if isinstance(cluster, Cluster):
        return replace(filters, clusters=(cluster.number,), level=cluster.level)
    return replace(filters, fine=(cluster.key,))


class Clusters:
    def __init__(self, state: SessionState) -> None:
        self._state = state
        self._level = BROWSING_LEVEL
        self._examples: dict[tuple[str, int, int], tuple[str, ...]] = {}
        self._fine: dict[StateVersion, list[FineCluster]] = {}

    @property
    def level(self) -> int:
        """The chosen number of genre clusters, limited to what the library has."""
        try:
            return min(self._level, self._state.methods.clusters.finest)
        except MatineeError:
            return self._level  # a library with no genres reports that when its clusters are listed

    def change_level(self, by: int, cluster: Cluster) -> int:
        """Returns the number of the cluster that takes the place of `cluster` at the new level."""
        clusters = self._state.methods.clusters
        self._level = min(max(self.level + by, FEWEST_CLUSTERS), clusters.finest)
        return clusters.nearest_at_level(cluster, self._level)

    def at_level(self, level: int) -> list[Cluster]:
        """The genre clusters, in order of their numbers."""
        return self._state.methods.clusters.describe(level, self._state.history)

    def largest_first(self, level: int) -> list[Cluster]:
        return sorted(self.at_level(level), key=lambda cluster: -cluster.size)

    def restrict(self, filters: Filters, text: str, level: int | None, *, fine: bool) -> Filters:
        """Limit the filters to the genre cluster with this name or number, or else the fine cluster with this name."""
        methods = self._state.methods
        if not fine:
            try:
                return within(methods.clusters.named(text, level, self._state.history), filters)
            except MatineeError:
                if level is not None or text.strip().isdigit() or not methods.fine.called(text):
                    raise
        return replace(filters, fine=(methods.fine.named(text),))

    def names_in(self, filters: Filters) -> list[str]:
        """The names of the clusters that the filters are limited to."""
        genre = [self.at_level(filters.level)[number] for number in filters.clusters]
        fine = self._state.methods.fine.present(filters.fine) if filters.fine else ()
        return [each.name for each in genre] + [each.name for each in fine]

    def curve(self, threshold: float = THRESHOLD) -> ErrorCurve:
        clusters = self._state.methods.clusters
        return ErrorCurve(errors=dict(enumerate(clusters.errors, FEWEST_CLUSTERS)), stop=clusters.stop(threshold))

    def examples(self, cluster: Cluster) -> tuple[str, ...]:
        """The titles of its best-known films."""
        library = self._state.library
        key = (library.catalogue_id, cluster.level, cluster.number)
        if key not in self._examples:
            rows = self._state.recommender().best_known(_EXAMPLES, within(cluster))
            self._examples[key] = tuple(library.catalogue.film(row).title for row in rows.tolist())
        return self._examples[key]

    def fine(self) -> list[FineCluster]:
        """Those that the person loves, then those that they would like but have hardly tried, then the rest."""
        state = self._state
        if state.version not in self._fine:
            self._fine = {state.version: state.methods.fine.describe(state.history, self._predict_stars)}
        return self._fine[state.version]

    def current(self, cluster: FineCluster) -> FineCluster | None:
        """The current version of a fine cluster that was returned earlier, or the one that has replaced it."""
        keys = self._state.methods.fine.present([cluster.key])
        return next(each for each in self.fine() if each.key in keys) if keys else None

    def example_films(self, cluster: FineCluster) -> list[Film]:
        return [self._state.library.catalogue.film(row) for row in cluster.examples]

    def _predict_stars(self, rows: Array) -> StarPrediction:
        state = self._state
        stars = state.recommender().scorer.estimate(state.library.traits.take(rows)).stars
        gain = np.zeros(len(rows)) if state.library.preview else stars - state.methods.new_user_stars(rows)
        return StarPrediction(stars, gain)
