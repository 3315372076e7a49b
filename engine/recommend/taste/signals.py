"""Collaborative filtering signals for one history: a rough score for any film, and the reranker's inputs."""

from functools import cached_property
from math import log1p
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array, Traits, genre_matrix
from engine.recommend.interface import History
from engine.recommend.taste.columns import (
    AFTER,
    BEFORE,
    HABITS,
    NEARBY,
    PANEL_LIKED,
    PANEL_SAW,
    RECENT,
    RERANKER_INPUTS,
    SEEN,
    TOGETHER,
)
from engine.recommend.taste.incremental import Changes, RowSums, trait_columns, weighted_rows
from engine.recommend.taste.settings import ROUGH_SCORE
from engine.recommend.taste.tables import Tables, link_strength, unit
from engine.recommend.taste.weighting import Influence, Weighting

HOUR, YEAR = 3600, 31_557_600
_FAR_FUTURE = 1e11
# A weight below this share of the most recent film's is lost in rounding.
_NEGLIGIBLE = 1e-7


class _Ages(NamedTuple):
    """The history's core films, split by age. A new film changes only recent weights, so older sums can be reused."""

    recent: Array  # positions in the history
    recent_places: Array
    older: Array
    older_places: Array


class CollaborativeSignals:
    """Passing `previous`, from a similar history and the same tables, saves work and gives the same result."""

    def __init__(self, tables: Tables, history: History, previous: CollaborativeSignals | None = None) -> None:
        self.tables, self.films, self._times = tables, history.films, history.times
        self._entries = tables.entries(history.films.row)
        places = tables.places.take(self._entries)
        self._outside_core = places < 0
        self.in_core = np.flatnonzero(places >= 0)
        self.places = places[self.in_core]
        self.weighting = Weighting(history)

        # Only the rough score needs these, so reuse them only if `previous` has computed them.
        if previous and "_genres" in vars(previous):
            changes = Changes.between(trait_columns(previous.films), trait_columns(self.films))
            if changes.are_few:
                added = self.films.take(changes.added)
                self.audiences = changes.applied(previous.audiences, tables.audiences_of(added))
                self._genres = changes.applied(previous._genres, _genres_of(added))

        self._older_links: RowSums | None = previous._older_links if previous else None
        self._older_overlap: RowSums | None = previous._older_overlap if previous else None

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.weighting, usual_stars=self.tables.mean_stars + self._quality)

    @cached_property
    def _quality(self) -> Array:
        return np.asarray(self.tables.quality[self._entries])

    @cached_property
    def _ages(self) -> _Ages:
        recency = self.influence.weights[RECENT, self.in_core]
        is_recent = recency > _NEGLIGIBLE * recency.max(initial=0)
        return _Ages(
            recent=self.in_core[is_recent],
            recent_places=self.places[is_recent],
            older=self.in_core[~is_recent],
            older_places=self.places[~is_recent],
        )

    @cached_property
    def audiences(self) -> Array:
        return self.tables.audiences_of(self.films)

    @cached_property
    def _genres(self) -> Array:
        return _genres_of(self.films)

    def rough(self, films: Traits) -> Array:
        """A quick score, on the scale of a log probability, that is good enough to draw up a shortlist."""
        entries = self.tables.entries(films.row)
        by_links = self._link_scores.take(self.tables.places.take(entries))
        return self._rough(by_links, entries, self.tables.along(films, self._taste))

    def features(self, films: Traits) -> Array:
        """A row per film, with the columns RERANKER_INPUTS. Each row is independent of the others."""
        tables, influence = self.tables, self.influence
        entries = tables.entries(films.row)
        places, audiences, genres = tables.places[entries], tables.audiences_of(films), _genres_of(films)
        in_core = places >= 0

        links = tables.links_between(self.places, places[in_core])
        linked = _widened(influence.weights[:, self.in_core] @ links, in_core)
        weighted = _widened(influence.strength[self.in_core] @ links, in_core)
        strongest = _widened(links.max(1, initial=0), in_core)
        by_links = _link_score(link_strength(weighted[TOGETHER], weighted[NEARBY]))
        panel = tables.panel[:, places].astype(np.float32)
        neighbours = np.log(panel @ self._neighbours * in_core + 0.02)
        recent_neighbours = np.log(panel @ self._recent_neighbours * in_core + 0.02)
        trends = tables.trends[:, places] * in_core
        periods = np.searchsorted(tables.period_starts, self._dates)
        this_year = min(1970 + self._dates[-1] / YEAR, tables.last_year + 1)
        columns = RERANKER_INPUTS.ordered(
            rough=self._rough(by_links, entries, audiences @ self._taste),
            in_core=in_core,
            together=linked[TOGETHER],
            nearby=linked[NEARBY],
            after=linked[AFTER],
            before=linked[BEFORE],
            strongest_nearby=strongest[NEARBY],
            strongest_after=strongest[AFTER],
            strongest_before=strongest[BEFORE],
            neighbours_saw=neighbours[PANEL_SAW],
            recent_neighbours_saw=recent_neighbours[PANEL_SAW],
            neighbours_liked=neighbours[PANEL_LIKED],
            recent_neighbours_liked=recent_neighbours[PANEL_LIKED],
            same_audience=self._usual_audiences @ audiences.T,
            same_genres=self._usual_genres @ genres.T,
            same_years=self._same_years(films),
            trend_now=trends[periods[-1]],
            trend_over_history=np.bincount(periods, minlength=len(trends)) / len(periods) @ trends,
            age=self._age(films.year),
            age_when_watching=np.where(films.year > 0, np.arcsinh(this_year - films.year), 3),
            stat=tables.stats.take(entries, 0).T,
            genre=genres.T,
            habit=self._habits[:, None].repeat(len(films), 1),
        )
        return np.vstack(columns, dtype=np.float32).T

    def contributions(self, film: Traits) -> Array:
        """What each film of the history adds to one film's rough score, to first order."""
        links = self.tables.links_between(self.places, self.tables.places[self.tables.entries(film.row)])[:, :, 0]
        linked = self.influence.strength * _widened(link_strength(links[TOGETHER], links[NEARBY]), ~self._outside_core)
        likeness = self.audiences @ self.tables.audiences_of(film)[0]
        by_links = linked / np.hypot(linked.sum(), ROUGH_SCORE.faint_link)
        return np.asarray(by_links + ROUGH_SCORE.per_audience * self._audience_weights * likeness)

    def _rough(self, by_links: Array, entries: Array, same_audience: Array) -> Array:
        fame, quality = self.tables.fame[entries], self.tables.quality[entries]
        prior = ROUGH_SCORE.per_fame * fame + ROUGH_SCORE.per_quality * quality
        return np.asarray(prior + ROUGH_SCORE.per_audience * same_audience + by_links)

    @cached_property
    def _audience_weights(self) -> Array:
        """The weight of each film's audience embedding in the person's taste vector."""
        weights = self.influence.strength / np.hypot(abs(self.influence.strength).sum(), 1)
        weights[self._outside_core] *= ROUGH_SCORE.outside_core_weight
        return np.asarray(weights)

    @cached_property
    def _taste(self) -> Array:
        return np.asarray(self._audience_weights @ self.audiences)

    @cached_property
    def _link_scores(self) -> Array:
        """What the history adds to each core film's rough score, followed by a zero for all other films."""
        tables, influence, ages = self.tables, self.influence, self._ages
        recent = influence.strength[ages.recent] * tables.link_strength_scales[ages.recent_places]
        linked = weighted_rows(recent, tables.link_strengths, ages.recent_places)
        if len(ages.older):
            parts = influence.strength_parts[:, ages.older] * tables.link_strength_scales[ages.older_places]
            self._older_links = RowSums.of(tables.link_strengths, ages.older_places, parts, self._older_links)
            linked += influence.strength_scales @ self._older_links.totals
        return np.append(_link_score(linked), np.float32(0))

    @cached_property
    def _overlaps(self) -> dict[int, Array]:
        """How much of the history each panel member saw, under the weightings SEEN and RECENT.

        Rare films count most.
        """
        tables, influence, ages, saw = self.tables, self.influence, self._ages, self.tables.panel[PANEL_SAW]
        rarity = -tables.fame[self._entries[ages.recent]]
        weights = influence.weights[:, ages.recent][[SEEN, RECENT]] * rarity
        overall, lately = weighted_rows(weights, saw, ages.recent_places)
        if len(ages.older):
            rarity = -tables.fame[self._entries[ages.older]] * self.weighting.seen[ages.older]
            self._older_overlap = RowSums.of(saw, ages.older_places, rarity[None], self._older_overlap)
            overall += influence.scales[SEEN] * self._older_overlap.totals[0]
        return {SEEN: overall, RECENT: lately}

    @cached_property
    def _neighbours(self) -> Array:
        return _closeness(self._overlaps[SEEN] * self.tables.panel_weights)

    @cached_property
    def _recent_neighbours(self) -> Array:
        return _closeness(self._overlaps[RECENT] * self.tables.panel_weights)

    @cached_property
    def _usual_audiences(self) -> Array:
        return np.asarray(self.influence.shares @ self.audiences)

    @cached_property
    def _usual_genres(self) -> Array:
        return np.asarray(self.influence.shares @ self._genres)

    def _same_years(self, films: Traits) -> Array:
        theirs = self.films.year.astype(np.intp)
        years = np.flatnonzero(np.bincount(theirs)[1:] > 0) + 1
        by_year = np.array([np.bincount(theirs, share)[years] for share in self.influence.shares], np.float32)
        return np.asarray(by_year @ np.exp(-abs(years[:, None] - films.year).astype(np.float32) / 4))

    @cached_property
    def _dates(self) -> Array:
        """The sorted times when films were seen. With no dates, assume a time after the community's last rating."""
        dates = np.sort(self._times[self.weighting.seen & np.isfinite(self._times)])
        return dates if len(dates) else np.array([_FAR_FUTURE])

    @cached_property
    def _habits(self) -> Array:
        tables, weighting, influence, dates = self.tables, self.weighting, self.influence, self._dates
        gaps, shares = dates[1:] - dates[:-1], influence.shares[SEEN]
        well_known = tables.core[len(tables.core) // 8]
        habits = HABITS.ordered(
            films_seen=log1p(weighting.count),
            minutes_spanned=log1p((dates[-1] - dates[0]) / 60),
            sittings=log1p(np.count_nonzero(gaps > HOUR)),
            last_sitting=log1p(len(dates) - np.searchsorted(dates, dates[-1] - HOUR)),
            simultaneous_share=log1p(np.count_nonzero(gaps == 0) / len(dates)),
            liked_share=(influence.liked_count + 1) / (weighting.count + 2),
            generosity=influence.generosity,
            outside_core_share=shares @ self._outside_core,
            usual_fame=shares @ (tables.fame[self._entries] - tables.fame[well_known]),
            usual_quality=shares @ (self._quality - tables.quality[well_known]),
            usual_age=shares @ self._age(self.films.year),
        )
        return np.array(habits, np.float32)

    def _age(self, years: Array) -> Array:
        ages = np.maximum(self.tables.last_year - years.astype(np.float32), 0)
        ages[years == 0] = 15
        return np.asarray(np.log(2 + ages))


def _genres_of(films: Traits) -> Array:
    return unit(genre_matrix(films.genres))


def _link_score(linked: Array) -> Array:
    return np.asarray(np.arcsinh(linked / ROUGH_SCORE.faint_link))


def _closeness(overlap: Array) -> Array:
    """Weights for the panel's members that add up to 1, and go mostly to those with the greatest overlap."""
    closeness = np.square(np.square(overlap / (overlap.max() + 1e-6)))
    return np.asarray(closeness / (closeness.sum() + 1e-6))


def _widened(values: Array, present: Array) -> Array:
    """Values for the films that are `present`, along the last axis, with zeros for the others."""
    widened = np.zeros((*values.shape[:-1], len(present)), np.float32)
    widened[..., present] = values
    return widened
