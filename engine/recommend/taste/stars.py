"""Predicted stars for one person, with a likely range: a Bayesian regression on film features."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.interface import Estimates, History
from engine.recommend.taste.columns import STARS_SCALE
from engine.recommend.taste.incremental import Changes, SharedRows, trait_columns
from engine.recommend.taste.settings import STARS
from engine.recommend.taste.stars_features import (
    CONSTANT,
    IMDB_GAP,
    NEW_OFFSET,
    OFFSET,
    FeatureBuilder,
    FilmFeatures,
    find,
)


class StarsModel:
    """The trained part of the stars model, which is the same for every person."""

    def __init__(self, community: Mapping[str, Array], content_arrays: Mapping[str, Array] | None = None) -> None:
        self.builder = FeatureBuilder(community, content_arrays)
        self.centre, self.prior_coefficients = community["stars_centre"], community["stars_habits"]
        self.precision = community["stars_spread"].astype(float) ** -2
        scale = dict(zip(STARS_SCALE.names, community["stars_scale"].tolist(), strict=True))
        self.lowest, self.mean, self.highest = scale["lowest"], scale["mean"], scale["highest"]
        self.noise = float(community["stars_noise"][0])

    def build_features(self, films: Traits) -> FilmFeatures:
        """Features centred on the average over all ratings."""
        built = self.builder.build_features(films)
        built.features[:] -= self.centre
        return built

    def fit(self, history: History, previous: PersonalStars | None = None) -> PersonalStars:
        """Fit one person. Passing `previous`, a fit to a similar history, saves work and gives the same result."""
        return PersonalStars(self, history, previous)


class _RegressionSums(NamedTuple):
    """The regression's sufficient statistics. Each is a plain sum, so films can be added and removed."""

    watched: Array  # of the features of films that the community rated
    gram: Array
    moments: Array  # of features times stars

    def plus(self, other: _RegressionSums, sign: int = 1) -> _RegressionSums:
        return _RegressionSums(
            watched=self.watched + sign * other.watched,
            gram=self.gram + sign * other.gram,
            moments=self.moments + sign * other.moments,
        )


class _Seen(NamedTuple):
    """The seen films, as inputs to the regression."""

    features: SharedRows  # centred
    known: Array  # 1 if the community rated it; the prior was trained on such films, so only they inform it
    inverse_variance: Array  # 1 over the variance of its rating, or 0 if unrated
    above_mean: Array  # its stars minus the community's mean

    @classmethod
    def of(cls, model: StarsModel, films: Traits, stars: Array) -> _Seen:
        """Unrated films have zero `stars`."""
        built = model.build_features(films)
        return cls(
            features=SharedRows.of(built.features),
            known=(built.counts > 0).astype(np.float32),
            inverse_variance=((stars > 0) / (model.noise + built.uncertainty)).astype(np.float32),
            above_mean=stars - model.mean,
        )

    def take(self, positions: Array) -> _Seen:
        return _Seen(
            features=SharedRows.of(self.features.take(positions)),
            known=self.known[positions],
            inverse_variance=self.inverse_variance[positions],
            above_mean=self.above_mean[positions],
        )

    def after(self, changes: Changes, added: _Seen) -> _Seen:
        return _Seen(
            features=self.features.after(changes, added.features.whole()),
            known=changes.applied(self.known, added.known),
            inverse_variance=changes.applied(self.inverse_variance, added.inverse_variance),
            above_mean=changes.applied(self.above_mean, added.above_mean),
        )

    def sums(self) -> _RegressionSums:
        features = self.features.whole()
        scaled = features * np.sqrt(self.inverse_variance)[:, None]
        return _RegressionSums(
            watched=(self.known @ features).astype(float),
            gram=(scaled.T @ scaled).astype(float),
            moments=((self.inverse_variance * self.above_mean) @ features).astype(float),
        )


class PersonalStars:
    """The stars model, fitted to one person."""

    def __init__(self, model: StarsModel, history: History, previous: PersonalStars | None = None) -> None:
        self._model, seen = model, np.flatnonzero(history.seen)
        self._films: Traits = history.films.take(seen)
        self._stars: Array = np.fmax(history.stars[seen], 0, dtype=np.float32)
        self._rated_count = np.count_nonzero(self._stars > 0)

        self._seen: _Seen
        self._sums: _RegressionSums
        changes = Changes.between(previous._columns(), self._columns()) if previous else None
        if previous and changes and changes.are_few:
            self._seen, self._sums = previous._seen, previous._sums
            if len(changes.gone):
                self._sums = self._sums.plus(self._seen.take(changes.gone).sums(), sign=-1)
            added = self._seen.take(changes.added[:0])
            if len(changes.added):
                added = _Seen.of(model, self._films.take(changes.added), self._stars[changes.added])
                self._sums = self._sums.plus(added.sums())
            self._seen = self._seen.after(changes, added)
        else:
            self._seen = _Seen.of(model, self._films, self._stars)
            self._sums = self._seen.sums()
        self._regress()
        self._weigh_directors()

    def _columns(self) -> list[Array]:
        """Everything that the fit depends on."""
        return [*trait_columns(self._films), self._stars]

    def _regress(self) -> None:
        model, seen, sums = self._model, self._seen, self._sums
        watched = sums.watched / (seen.known.sum() + STARS.watched_prior)
        watched[CONSTANT] = 1
        prior = watched @ model.prior_coefficients
        prior[OFFSET] += 1
        prior[NEW_OFFSET], prior[IMDB_GAP] = STARS.new_stretch, STARS.imdb_gap
        self._precision = sums.gram + np.diag(model.precision)
        learned = np.linalg.solve(self._precision, sums.moments - sums.gram @ prior)
        self._weights = (prior + learned).astype(np.float32)
        self._residuals = seen.above_mean - seen.features.times(self._weights)
        weighted_error = seen.inverse_variance @ np.square(self._residuals) + model.precision @ np.square(learned)
        self._scatter = (STARS.scatter_prior + weighted_error) / (STARS.scatter_prior + self._rated_count)

    @cached_property
    def _covariance(self) -> Array:
        return np.asarray(np.linalg.inv(self._precision).astype(np.float32))

    def _weigh_directors(self) -> None:
        """Give each director the shrunk mean of the regression's residuals for their films."""
        directed = np.flatnonzero((self._films.director > 0) & (self._stars > 0))
        self._directors, group = np.unique(self._films.director[directed], return_inverse=True)
        inverse_variance = self._seen.inverse_variance[directed]
        shares = inverse_variance / (np.bincount(group, inverse_variance)[group] + 1 / STARS.director_variance)
        self._director_likings = np.bincount(group, shares * self._residuals[directed])

    def expected(self, films: Traits) -> Array:
        """Predicted stars without their range, which is faster than `estimate`."""
        return self._expected(films, self._model.build_features(films).features)

    def _expected(self, films: Traits, features: Array) -> Array:
        stars = self._model.mean + (features @ self._weights).astype(float)
        directed = find(self._directors, films.director)
        stars[directed.wanted] += self._director_likings[directed.known]
        return np.asarray(stars.clip(self._model.lowest, self._model.highest))

    def estimate(self, films: Traits) -> Estimates:
        model = self._model
        built = model.build_features(films)
        features = built.features
        stars = self._expected(films, features)
        variance = model.noise + built.uncertainty + np.vecdot(features @ self._covariance, features)
        for_new_user = STARS.new_user_half_width / (1 + self._rated_count / 3)
        deviations = STARS.half_width + for_new_user + STARS.half_width_per_star * (model.mean - stars)
        half_width = deviations * np.sqrt(self._scatter * variance)
        # Ratings come in halves, so rounding the ends inward loses none of them.
        low = np.minimum(np.ceil(2 * (stars - half_width)), np.floor(2 * stars)) / 2
        high = np.maximum(np.floor(2 * (stars + half_width)), np.ceil(2 * stars)) / 2
        return Estimates(stars, low=np.maximum(low, model.lowest), high=np.minimum(high, model.highest))
