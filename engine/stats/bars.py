"""A chart's bars, counted from columns."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.stats.diary_columns import FilmLabels

# How many rated films a person needs to be among the best rated: the first of these that leaves enough people.
_MIN_RATED_CHOICES, _ENOUGH_PEOPLE = (5, 3, 2), 10


class Topic(StrEnum):
    RATINGS = "ratings"
    MONTHS = "months"
    YEARS = "years"
    DAYS = "days"
    WEEKDAYS = "weekdays"
    GENRES = "genres"
    DECADES = "decades"
    DIRECTORS = "directors"
    BEST_DIRECTORS = "best_directors"
    ACTORS = "actors"
    BEST_ACTORS = "best_actors"
    COUNTRIES = "countries"
    LANGUAGES = "languages"
    THEMES = "themes"
    TAGS = "tags"

    @property
    def unit(self) -> str:
        """What its bars count."""
        return "viewing" if self in (Topic.MONTHS, Topic.YEARS, Topic.DAYS, Topic.WEEKDAYS) else "film"


class ChartBar(NamedTuple):
    label: int
    name: str
    size: int
    mean: float | None


class _Sums:
    """For each label: how many films have it, how many of those are rated, and the sum of their stars."""

    def __init__(self, pairs: FilmLabels, stars: Array, least_labels: int) -> None:
        given = np.nan_to_num(stars).take(pairs.films)
        self.sizes = np.bincount(pairs.labels, minlength=least_labels)
        self.totals = np.bincount(pairs.labels, given, least_labels)
        self.rated = self.sizes - np.bincount(pairs.labels[given == 0], minlength=len(self.sizes))

    def means(self, labels: Array) -> Array:
        """Zero for a label with no rated film."""
        return np.asarray(self.totals[labels] / np.maximum(self.rated[labels], 1))


class Chart:
    """Bars with the largest first. `stars` and `ids` have one entry for each film that is counted."""

    least_rated = 0

    def __init__(self, pairs: FilmLabels, stars: Array, ids: Array, least_labels: int = 0) -> None:
        self._pairs, self._stars, self._ids = pairs, stars, ids
        self._sums = _Sums(pairs, stars, least_labels)
        self._sizes = self._sums.sizes
        known = np.zeros(len(ids), bool)
        known[pairs.films] = True
        self.unknown = len(ids) - int(np.count_nonzero(known))  # how many films have no label

    def bars(self, most: int | None = None) -> list[ChartBar]:
        """In a tie, the better rated comes first."""
        labels = np.flatnonzero(self._sizes > 0)
        if most is not None and len(labels) > most:
            sizes = self._sizes[labels]
            labels = labels[sizes >= np.sort(sizes)[-most]]
        return self._as_bars(labels[np.lexsort((-self._sums.means(labels), -self._sizes[labels]))[:most]])

    def record_ids(self, bar: ChartBar) -> list[int]:
        """Each film that the bar counts, once."""
        films = np.unique(self._pairs.films[self._pairs.labels == bar.label])
        if self.least_rated:
            films = films[self._stars[films] > 0]
        ids: list[int] = self._ids[films].tolist()
        return ids

    def _as_bars(self, labels: Array) -> list[ChartBar]:
        return [
            ChartBar(label, self._pairs.name(label), self._sizes.item(label), mean or None)
            for label, mean in zip(labels.tolist(), self._sums.means(labels).tolist(), strict=True)
        ]


class Timeline(Chart):
    """Bars in the order of their labels. The labels in `always` get a bar even when it is empty."""

    def __init__(self, pairs: FilmLabels, stars: Array, ids: Array, always: range = range(0)) -> None:
        super().__init__(pairs, stars, ids, always.stop)
        self._always = always

    def bars(self, most: int | None = None) -> list[ChartBar]:
        """The last `most` bars."""
        labels = np.array(self._always) if self._always else np.flatnonzero(self._sizes > 0)
        return self._as_bars(labels[-(most or 0) :])


class BestRated(Chart):
    """Another chart's labels, sorted by mean rating. A label needs `least_rated` rated films to be included."""

    def __init__(self, among: Chart) -> None:
        self._pairs, self._stars, self._ids, self._sums = among._pairs, among._stars, among._ids, among._sums
        self._sizes, self.unknown = among._sums.rated, among.unknown
        enough = (least for least in _MIN_RATED_CHOICES if np.count_nonzero(self._sizes >= least) >= _ENOUGH_PEOPLE)
        self.least_rated = next(enough, _MIN_RATED_CHOICES[-1])

    def bars(self, most: int | None = None) -> list[ChartBar]:
        labels = np.flatnonzero(self._sizes >= self.least_rated)
        return self._as_bars(labels[np.lexsort((-self._sizes[labels], -self._sums.means(labels)))[:most]])


def labels_from_column(labels: Array, known: Array, name: Callable[[int], str]) -> FilmLabels:
    """For a column with one label per film. `known` says which films have one."""
    return FilmLabels(np.flatnonzero(known), labels[known].astype(np.intp), name)


def labels_from_bits(bits: Array, masks: Sequence[int], names: Sequence[str]) -> FilmLabels:
    films = [np.flatnonzero(bits & mask > 0) for mask in masks]
    labels = np.arange(len(masks)).repeat([len(each) for each in films])
    return FilmLabels(np.concatenate(films), labels, names.__getitem__)
