"""Any film as the numbers that predicted stars are linear in, whether or not the community has rated it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES
from engine.catalogue.traits import Array, Traits, genre_matrix

FACTORS, AUDIENCES, ERAS = 32, 40, 8
# The columns of a film's features. Those up to FACTS are its portrait, which is learned from the community.
QUALITY, FAME = 0, 1
TASTE = slice(2, 2 + FACTORS)
AUDIENCE = slice(TASTE.stop, TASTE.stop + AUDIENCES)
GENRE = slice(AUDIENCE.stop, AUDIENCE.stop + len(SHOWN_GENRES))
ERA = slice(GENRE.stop, GENRE.stop + ERAS)
CONSTANT, UNRATED, IMDB_GAP = range(ERA.stop, ERA.stop + 3)
PORTRAIT, FACTS, WIDTH = slice(0, AUDIENCE.stop), slice(GENRE.start, CONSTANT + 1), IMDB_GAP + 1

# How IMDb's figures compare with MovieLens's: the score and votes of an average rating's film, and the slope.
USUAL_SCORE, USUAL_VOTES, STARS_PER_POINT = 7.3, 300_000, 0.45
# A score from few votes is drawn toward that of a little-known film.
_OBSCURE_SCORE, _PRIOR_VOTES = 6.0, 300
# Fans alone can lift a score, so the part above this takes many more votes to be believed.
_HIGH_SCORE, _FAN_VOTES = 7.5, 25_000
# IMDb's score says as much about a film's quality as this many of the community's ratings.
SCORE_WORTH = 40
# The doubt, in stars squared, about an unrated film with and without an IMDb score.
SCORED_DOUBT, UNSCORED_DOUBT = 0.1, 0.35

_AGES = np.log(np.arange(6, 126))
_ERA_SHAPES = np.exp(-0.5 * ((_AGES[:, None] - np.linspace(_AGES[0], np.log(100), ERAS)) / 0.4) ** 2).astype(np.float32)
_UNKNOWN_AGE = 15


def plain_facts(films: Traits, last_year: int) -> Array:
    """The FACTS columns: genres, overlapping eras that are narrower toward `last_year`, and a constant."""
    age = np.where(films.year > 0, last_year - films.year, _UNKNOWN_AGE)
    genres = genre_matrix(films.genres)[:, : len(SHOWN_GENRES)]
    return np.concatenate([genres, _ERA_SHAPES.take(age, 0, mode="clip"), np.ones((len(films), 1), np.float32)], 1)


def imdb_points(films: Traits) -> Array:
    """How far above the usual each IMDb score is, allowing for few votes."""
    votes = np.where(films.imdb_votes > 0, films.imdb_votes, float(USUAL_VOTES))
    score = films.imdb_score - np.maximum(films.imdb_score - _HIGH_SCORE, 0) * _FAN_VOTES / (votes + _FAN_VOTES)
    return np.asarray(score + (_OBSCURE_SCORE - score) * _PRIOR_VOTES / (votes + _PRIOR_VOTES) - USUAL_SCORE)


def find(known: Array, wanted: Array) -> tuple[Array, Array]:
    """Which of `wanted` are in the sorted array `known`, as positions in each."""
    places = np.searchsorted(known, wanted)
    found = np.flatnonzero(places < len(known))
    found = found[known[places[found]] == wanted[found]]
    return places[found], found


@dataclass(frozen=True)
class Description:
    features: Array  # films by WIDTH
    doubt: Array  # the variance, in stars squared, that comes of knowing the film imperfectly
    counts: Array  # the community's ratings


class FilmDescriber:
    def __init__(self, community: Mapping[str, Array], catalogue_arrays: Mapping[str, Array] | None = None) -> None:
        # Plain arrays index several times faster than memory maps.
        self._portraits, self._doubt, self._counts, self._typical, self._typical_quality = (
            np.asarray(community[f"stars_{name}"])
            for name in ("portraits", "doubt", "counts", "typical", "typical_quality")
        )
        self.last_year = int(community["stars_last_year"][0])
        self._unknown_fame = float(community["stars_unknown_fame"][0])
        learned = catalogue_arrays or {}
        self._score_correction, self._directors, self._director_portraits = (
            np.asarray(learned.get(f"new_{name}", default))
            for name, default in (
                ("score_correction", np.zeros(FACTS.stop - FACTS.start + 2, np.float32)),
                ("directors", np.zeros(0, np.uint32)),
                ("director_portraits", np.zeros((0, PORTRAIT.stop), np.float32)),
            )
        )

    def describe(self, films: Traits) -> Description:
        counts = self._counts.take(films.row, mode="clip") * ((films.row >= 0) & (films.row < len(self._counts)))
        features = np.empty((len(films), WIDTH), np.float32)
        features[:, PORTRAIT] = self._portraits.take(films.row, 0, mode="clip")
        features[:, FACTS] = plain_facts(films, self.last_year)
        features[:, UNRATED] = counts == 0
        doubt = self._doubt.take(films.row, mode="clip")
        scored = films.imdb_score > 0
        if scored.any():
            quality = self.quality_by_score(films, features[:, FACTS])
            features[:, QUALITY] += scored * SCORE_WORTH / (counts + SCORE_WORTH) * (quality - features[:, QUALITY])
            doubt[scored] = np.minimum(doubt[scored], SCORED_DOUBT)
        unrated = np.flatnonzero(counts == 0)
        if len(unrated):
            features[unrated, PORTRAIT] = self.guess(films.take(unrated), features[unrated, FACTS])
            doubt[unrated] = np.where(scored[unrated], SCORED_DOUBT, UNSCORED_DOUBT)
        features[:, IMDB_GAP] = scored * ((films.imdb_score - USUAL_SCORE) / 2 - features[:, QUALITY])
        return Description(features, doubt, counts)

    def guess(self, films: Traits, facts: Array) -> Array:
        """Portraits made without the films' own ratings."""
        fame = self._fame(films)
        usual = np.column_stack([facts, fame]) @ self._typical_quality
        quality = np.where(films.imdb_score > 0, self.quality_by_score(films, facts), usual)
        portraits: Array = np.column_stack([facts, fame, quality]).astype(np.float32) @ self._typical
        portraits[:, QUALITY], portraits[:, FAME] = quality, fame
        directors, directed = find(self._directors, films.director)
        portraits[directed] += self._director_portraits[directors]
        return portraits

    def score_inputs(self, films: Traits, facts: Array) -> Array:
        return np.column_stack([facts, self._fame(films), imdb_points(films)])

    def quality_by_score(self, films: Traits, facts: Array) -> Array:
        inputs = self.score_inputs(films, facts)
        quality: Array = STARS_PER_POINT * inputs[:, -1] + inputs @ self._score_correction
        return quality

    def knows_director(self, film: Traits) -> bool:
        return bool(len(find(self._directors, film.director)[0]))

    def _fame(self, films: Traits) -> Array:
        # An old film that nobody rated is obscure. A newer one never had the chance, so it counts as middling.
        without_votes = np.where(films.year > self.last_year, self._unknown_fame / 3, self._unknown_fame)
        by_votes = np.log(np.maximum(films.imdb_votes, 1) / USUAL_VOTES) * 0.4
        return np.where(films.imdb_votes > 0, np.maximum(by_votes, self._unknown_fame), without_votes)
