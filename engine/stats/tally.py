"""Statistics for part of a diary. Each figure is computed on first use."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import assert_never

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.genres import SHOWN_GENRES, genre_bits
from engine.catalogue.traits import Array
from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.ranking import best
from engine.state.diary_filter import matching_films, matching_viewings
from engine.stats.bars import BestRated, Chart, Timeline, Topic, labels_from_bits, labels_from_column
from engine.stats.diary_columns import DiaryColumns, FilmLabels, values_for_ids
from engine.stats.year_review.contents import MONTHS, WEEKDAYS

# A film needs this many ratings for a comparison with the community. The limit is lower in a small community.
_MIN_COMMUNITY_RATINGS = 10
_GENRE_BITS = [genre_bits([name]) for name in SHOWN_GENRES]
_A_MONDAY = np.datetime64("1970-01-05")


@dataclass(frozen=True)
class RatedFilm:
    film: Film
    stars: float
    others: float | None = None


class Tally:
    """The films seen and the viewings that pass the filters, in one year or in all time.

    Raises QueryError. After the diary changes, make another.
    """

    def __init__(self, columns: DiaryColumns, year: int | None = None, filters: Filters = EVERYTHING) -> None:
        self.year, self.filters, self._columns, state = year, filters, columns, columns.state
        self._library, self._linked = state.library, state.linked
        self._history, self._records, self._whole_diary = state.history, state.records, state.diary
        diary, seen = state.diary.take(matching_viewings(state, filters)), state.history.seen
        if year is not None:
            first, after = (np.datetime64(each - 1970, "Y") for each in (year, year + 1))
            diary = diary.take((diary.days >= first) & (diary.days < after))
        never_logged = seen & ~self._among(state.diary.positions) & (year is None)
        unlogged = np.flatnonzero(matching_films(state, filters, never_logged))
        self.diary = diary
        self._positions = np.flatnonzero(self._among(np.append(diary.positions, unlogged)))
        self._ids = self._records.ids[self._positions]
        places = np.zeros(len(seen), np.intp)
        places[self._positions] = np.arange(len(self._positions))
        self._viewed = places[diary.positions]  # for each viewing, its film's place among the films
        self._charts: dict[Topic, Chart] = {}
        self.films, self.viewings = len(self._positions), len(diary)
        self.watchlist = int(np.count_nonzero(state.history.wanted))
        self.community_mean = state.library.overall_mean

    @cached_property
    def years(self) -> list[int]:
        """The years in which the whole diary has a viewing, in order."""
        days = self._whole_diary.days
        years: list[int] = np.flatnonzero(np.bincount(_in_units(days[~np.isnat(days)], "Y") + 1970)).tolist()
        return years

    @cached_property
    def calendar_year(self) -> int:
        """The year whose days are charted: the chosen one, or else the latest."""
        return self.year or (self._days.item(0).year if len(self._days) else date.today().year)

    @cached_property
    def rated(self) -> int:
        return int(np.count_nonzero(~np.isnan(self._stars)))

    @cached_property
    def mean(self) -> float | None:
        return float(np.nansum(self._stars, dtype=np.float64)) / self.rated if self.rated else None

    @cached_property
    def rewatches(self) -> int:
        return int(np.count_nonzero(self._columns.viewing_column("rewatch", self.diary.ids)))

    @cached_property
    def minutes(self) -> int:
        """The total running time. Every viewing counts, and so does a film that was seen but never logged."""
        times = np.maximum(np.bincount(self._viewed, minlength=self.films), 1)
        return int(times @ self._runtimes)

    @property
    def untimed(self) -> int:
        """How many films have an unknown length."""
        return self.films - int(np.count_nonzero(self._runtimes))

    @cached_property
    def undated(self) -> int:
        """How many seen films in the whole diary have no dated viewing."""
        dated = self._whole_diary.positions[~np.isnat(self._whole_diary.days)]
        return int(np.count_nonzero(self._history.seen & ~self._among(dated)))

    @property
    def community_spread(self) -> tuple[int, ...]:
        return self._columns.community_spread

    def chart(self, topic: Topic) -> Chart:
        if topic not in self._charts:
            self._charts[topic] = self._build_chart(topic)
        return self._charts[topic]

    def favourites(self, most: int) -> list[RatedFilm]:
        """Ties go to films first seen in the chosen year, and then to liked films."""
        scores = np.nan_to_num(self._stars) * 8 + 2 * self._first_seen() + self._history.liked[self._positions]
        places = np.argsort(-scores.astype(np.int8), kind="stable")[: min(most, self.rated)]
        return [RatedFilm(self._film(place), self._stars.item(place)) for place in places.tolist()]

    def disagreements(self, most: int, *, above: bool) -> list[RatedFilm]:
        """The films that the person rates furthest above, or below, everybody else."""
        library, rows = self._library, self._history.films.row[self._positions]
        enough = min(_MIN_COMMUNITY_RATINGS, library.people // 2 + 1)
        compared = ~np.isnan(self._stars) & (rows >= 0) & (library.counts[rows] >= enough)
        gaps = np.where(compared, self._stars - library.means[rows], 0) * (1 if above else -1)
        places = [place for place in best(gaps, most).tolist() if gaps[place] > 0]
        return [RatedFilm(self._film(at), self._stars.item(at), library.means.item(rows[at])) for at in places]

    def _first_seen(self) -> Array:
        """Which films were first seen in the chosen year. A rewatch may not be marked as one, so dates count too."""
        if self.year is None:
            return np.zeros(self.films, bool)
        whole, is_rewatch = self._whole_diary, self._columns.viewing_column("rewatch", self.diary.ids).astype(bool)
        is_earlier = np.isnat(whole.days) | (whole.days < np.datetime64(self.year - 1970, "Y"))
        found = self._among(self.diary.positions[~is_rewatch]) & ~self._among(whole.positions[is_earlier])
        return np.asarray(found[self._positions])

    def _film(self, place: int) -> Film:
        return self._linked.film(self._records[self._positions.item(place)])

    @cached_property
    def _stars(self) -> Array:
        """Each film's rating. If a year or a query selects viewings, the stars of its latest viewing are preferred."""
        stars: Array = self._history.stars[self._positions].astype(np.float64)
        if self.year is None and not any(term.kind.per_viewing for term in self.filters.query.terms):
            return stars
        films, latest = np.unique(self._viewed, return_index=True)
        given = self._columns.viewing_column("stars", self.diary.ids[latest])
        stars[films] = np.where(np.isnan(given), stars[films], given)
        return stars

    @cached_property
    def _runtimes(self) -> Array:
        return self._columns.runtimes(self._ids)

    @cached_property
    def _days(self) -> Array:
        """The dates of the dated viewings, which come first in a diary."""
        return np.asarray(self.diary.days[~np.isnat(self.diary.days)])

    def _build_chart(self, topic: Topic) -> Chart:
        stars, ids, columns = self._stars, self._ids, self._columns
        match topic:
            case Topic.RATINGS:
                pairs = labels_from_column(stars * 2, ~np.isnan(stars), lambda halves: f"{halves / 2:g}")
                return Timeline(pairs, stars, ids, range(1, 11))
            case Topic.MONTHS | Topic.YEARS | Topic.DAYS | Topic.WEEKDAYS:
                return self._by_date(topic)
            case Topic.DECADES:
                years = self._history.films.year[self._positions]
                return Timeline(labels_from_column(years // 10, years > 0, lambda tens: f"{tens}0s"), stars, ids)
            case Topic.GENRES:
                pairs = labels_from_bits(self._history.films.genres[self._positions], _GENRE_BITS, SHOWN_GENRES)
            case Topic.BEST_DIRECTORS:
                return BestRated(self.chart(Topic.DIRECTORS))
            case Topic.BEST_ACTORS:
                return BestRated(self.chart(Topic.ACTORS))
            case Topic.DIRECTORS:
                pairs = self._restricted(columns.directors())
            case Topic.ACTORS:
                pairs = self._restricted(columns.actors())
            case Topic.COUNTRIES:
                pairs = self._restricted(columns.countries())
            case Topic.LANGUAGES:
                pairs = self._restricted(columns.languages())
            case Topic.THEMES:
                pairs = self._restricted(columns.themes())
            case Topic.TAGS:
                pairs = self._tagged()
            case _:
                assert_never(topic)
        return Chart(pairs, stars, ids)

    def _by_date(self, topic: Topic) -> Timeline:
        days, always = self._days, range(0)
        films = self._viewed[: len(days)]
        if topic is Topic.YEARS:
            pairs = FilmLabels(films, _in_units(days, "Y") + 1970, str)
        elif topic is Topic.MONTHS:
            pairs, always = FilmLabels(films, _in_units(days, "M") % 12, MONTHS.__getitem__), range(12)
        elif topic is Topic.WEEKDAYS:
            pairs, always = FilmLabels(films, (days - _A_MONDAY).astype(np.intp) % 7, WEEKDAYS.__getitem__), range(7)
        else:
            first = date(self.calendar_year, 1, 1)
            since = (days - np.datetime64(first)).astype(np.intp)
            pairs = FilmLabels(films[since >= 0], since[since >= 0], lambda day: str(first + timedelta(day)))
        return Timeline(pairs, self._stars, self._ids, always)

    def _tagged(self) -> FilmLabels:
        viewings, tags, name = self._columns.tags()
        films = values_for_ids(self.diary.ids, self._viewed, viewings, -1)
        # A film has a tag once, however many of its viewings have it.
        pairs = np.sort(tags[films >= 0] * self.films + films[films >= 0])
        tags, films = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(self.films, 1))
        return FilmLabels(films, tags, name)

    def _restricted(self, pairs: FilmLabels) -> FilmLabels:
        """Keep only the films that are being counted, and replace their ids with their positions."""
        places = values_for_ids(self._ids, np.arange(self.films), pairs.films, -1)
        kept = np.flatnonzero(places >= 0)
        return FilmLabels(places.take(kept), pairs.labels.take(kept), pairs.name)

    def _among(self, positions: Array) -> Array:
        found = np.zeros(len(self._history), bool)
        found[positions] = True
        return found


def _in_units(days: Array, unit: str) -> Array:
    """Months or years since 1970. Converting dates is slow, so it is done once for each run of equal days."""
    starts = np.flatnonzero(np.diff(days.view(np.int64), prepend=np.iinfo(np.int32).min) != 0)
    return days[starts].astype(f"datetime64[{unit}]").astype(np.intp).repeat(np.diff(starts, append=len(days)))
