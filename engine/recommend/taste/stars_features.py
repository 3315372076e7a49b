"""The features from which stars are predicted, for any film, whether or not the community has rated it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES
from engine.catalogue.traits import Array, Traits, genre_matrix
from engine.recommend.taste.columns import (
    BASIC_FEATURES,
    EMBEDDING,
    EMBEDDING_GUESS,
    ERAS,
    SCORED_GUESS,
    STARS_FEATURES,
    UNSCORED_GUESS,
)
from engine.recommend.taste.settings import IMDB

# Where things are among a film's features.
EMBEDDING_PART, BASIC_PART = STARS_FEATURES.span("embedding"), STARS_FEATURES.span("basic")
OFFSET, LOG_RATINGS = STARS_FEATURES.at("embedding:offset"), STARS_FEATURES.at("embedding:log_ratings")
TASTE, AUDIENCE = STARS_FEATURES.span("embedding:taste"), STARS_FEATURES.span("embedding:audience")
GENRE, ERA = STARS_FEATURES.span("basic:genre"), STARS_FEATURES.span("basic:era")
CONSTANT = STARS_FEATURES.at("basic:constant")
UNRATED, IMDB_GAP = STARS_FEATURES.at("unrated"), STARS_FEATURES.at("imdb_gap")
NEW_OFFSET = STARS_FEATURES.at("new_offset")

_AGES = np.log(np.arange(6, 126))
_ERA_SHAPES = np.exp(-0.5 * ((_AGES[:, None] - np.linspace(_AGES[0], np.log(100), ERAS)) / 0.4) ** 2).astype(np.float32)
_UNKNOWN_AGE = 15


def basic_features(films: Traits, last_year: int) -> Array:
    """The columns BASIC_FEATURES: genres, overlapping eras that are narrower toward `last_year`, and a constant."""
    age = np.where(films.year > 0, last_year - films.year, _UNKNOWN_AGE)
    genres = genre_matrix(films.genres)[:, : len(SHOWN_GENRES)]
    eras = _ERA_SHAPES.take(age, 0, mode="clip")
    return np.hstack(BASIC_FEATURES.ordered(genre=genres, era=eras, constant=np.ones((len(films), 1), np.float32)))


def imdb_points(films: Traits) -> Array:
    """How far above the usual each IMDb score is, allowing for few votes."""
    votes = np.where(films.imdb_votes > 0, films.imdb_votes, IMDB.usual_votes)
    by_fans = np.maximum(films.imdb_score - IMDB.high_score, 0) * IMDB.fan_votes / (votes + IMDB.fan_votes)
    score = films.imdb_score - by_fans
    score += (IMDB.obscure_score - score) * IMDB.prior_votes / (votes + IMDB.prior_votes)
    return np.asarray(score - IMDB.usual_score)


class Intersection(NamedTuple):
    """The values that two arrays share, as positions in each."""

    known: Array
    wanted: Array


def find(known: Array, wanted: Array) -> Intersection:
    """Which of `wanted` are in the sorted array `known`."""
    places = np.searchsorted(known, wanted)
    found = np.flatnonzero(places < len(known))
    found = found[known[places[found]] == wanted[found]]
    return Intersection(known=places[found], wanted=found)


class FilmFeatures(NamedTuple):
    features: Array  # films by STARS_FEATURES
    uncertainty: Array  # the variance, in stars squared, due to incomplete knowledge of the film
    counts: Array  # the number of community ratings


class FeatureBuilder:
    """Builds films' features, estimating an embedding for those that the community has not rated."""

    def __init__(self, community: Mapping[str, Array], content_arrays: Mapping[str, Array] | None = None) -> None:
        self._embeddings, self._uncertainty = community["stars_portraits"], community["stars_doubt"]
        self._counts = community["stars_counts"]
        self._typical, self._typical_offset = community["stars_typical"], community["stars_typical_quality"]
        self.last_year = int(community["stars_last_year"][0])
        self._no_ratings = float(community["stars_unknown_fame"][0])
        content_arrays = content_arrays or {}
        self._score_correction = content_arrays.get("score_correction", np.zeros(len(SCORED_GUESS), np.float32))
        self._corrections = content_arrays.get("departures", np.zeros((0, len(EMBEDDING)), np.float32))

    def build_features(self, films: Traits) -> FilmFeatures:
        counts = self._counts.take(films.row, mode="clip") * ((films.row >= 0) & (films.row < len(self._counts)))
        basic = basic_features(films, self.last_year)
        features = np.empty((len(films), len(STARS_FEATURES)), np.float32)
        features[:, EMBEDDING_PART] = self._embeddings.take(films.row, 0, mode="clip")
        features[:, BASIC_PART] = basic
        features[:, UNRATED] = counts == 0
        uncertainty = self._uncertainty.take(films.row, mode="clip")
        scored = films.imdb_score > 0
        if scored.any():
            score_share = scored * IMDB.score_as_ratings / (counts + IMDB.score_as_ratings)
            features[:, OFFSET] += score_share * (self.offset_by_score(films, basic) - features[:, OFFSET])
            uncertainty[scored] = np.minimum(uncertainty[scored], IMDB.scored_uncertainty)
        unrated = np.flatnonzero(counts == 0)
        if len(unrated):
            features[unrated, EMBEDDING_PART] = self.guess(films.take(unrated), basic[unrated])
            uncertainty[unrated] = np.where(scored[unrated], IMDB.scored_uncertainty, IMDB.unscored_uncertainty)
        features[:, IMDB_GAP] = scored * ((films.imdb_score - IMDB.usual_score) / 2 - features[:, OFFSET])
        features[:, NEW_OFFSET] = (counts == 0) * (films.year > self.last_year) * scored * features[:, OFFSET]
        return FilmFeatures(features=features, uncertainty=uncertainty, counts=counts)

    def guess(self, films: Traits, basic: Array) -> Array:
        """Estimate films' embeddings without using their own ratings."""
        log_ratings = self._log_ratings(films)
        usual = np.column_stack(UNSCORED_GUESS.ordered(basic=basic, log_ratings=log_ratings)) @ self._typical_offset
        offset = np.where(films.imdb_score > 0, self.offset_by_score(films, basic), usual)
        inputs = np.column_stack(EMBEDDING_GUESS.ordered(basic=basic, log_ratings=log_ratings, offset=offset))
        embeddings: Array = inputs.astype(np.float32) @ self._typical
        embeddings[:, EMBEDDING.at("offset")] = offset
        embeddings[:, EMBEDDING.at("log_ratings")] = log_ratings
        listed = np.flatnonzero((films.row >= 0) & (films.row < len(self._corrections)))
        embeddings[listed] += self._corrections[films.row[listed]]
        return embeddings

    def score_inputs(self, films: Traits, basic: Array) -> Array:
        inputs = SCORED_GUESS.ordered(basic=basic, log_ratings=self._log_ratings(films), imdb_points=imdb_points(films))
        return np.column_stack(inputs)

    def offset_by_score(self, films: Traits, basic: Array) -> Array:
        inputs = self.score_inputs(films, basic)
        usual = IMDB.stars_per_point * inputs[:, SCORED_GUESS.at("imdb_points")]
        return np.asarray(usual + inputs @ self._score_correction)

    def _log_ratings(self, films: Traits) -> Array:
        # An old film that nobody rated is obscure. A newer one never had the chance, so it counts as middling.
        without_votes = np.where(films.year > self.last_year, self._no_ratings / 3, self._no_ratings)
        by_votes = np.log(np.maximum(films.imdb_votes, 1) / IMDB.usual_votes) * 0.4
        return np.where(films.imdb_votes > 0, np.maximum(by_votes, self._no_ratings), without_votes)
