"""Scores films for one person in three stages. Each stage costs more and is run on fewer films."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.library.library import Library
from engine.recommend.interface import History
from engine.recommend.ranking import best
from engine.recommend.taste.affinities import Affinities, AffinityTable
from engine.recommend.taste.columns import DISLIKE, LIKE
from engine.recommend.taste.content import ContentModel
from engine.recommend.taste.dislikes import DislikeSimilarity
from engine.recommend.taste.preferences import Preferences
from engine.recommend.taste.reranker import Reranker, sigmoid
from engine.recommend.taste.settings import AFFINITY_GUESS, LIST, ROUGH_SCORE, WITH_VOTES, WITHOUT_VOTES, Blend
from engine.recommend.taste.signals import CollaborativeSignals
from engine.recommend.taste.stars import PersonalStars, StarsModel
from engine.recommend.taste.tables import Tables


class TasteModel:
    """The trained parts of the taste method, which are the same for every person."""

    def __init__(self, library: Library) -> None:
        self.library, self.fact_index = library, library.fact_index
        content_arrays = self.fact_index.content_arrays
        self.content, self.stars = ContentModel(content_arrays), StarsModel(library.community, content_arrays)
        self.tables, self.reranker = Tables(library.community, content_arrays["audiences"]), Reranker(library.community)
        self.affinity_table = AffinityTable(library.community)
        self.covered = library.traits.take(self.affinity_table.rows)
        self.blends = WITH_VOTES if self.content.has_votes else WITHOUT_VOTES

    def pool(self, allowed: Array) -> Array:
        """The allowed films in the candidate pool.

        If they are few, add the allowed films with the highest prior score.
        """
        pool, prior_score = self.content.pool, self.content.prior_score
        rows = pool[allowed[pool]]
        if len(rows) >= max(ROUGH_SCORE.shortlist, LIST.narrow * len(pool)):
            return np.asarray(rows)
        if np.count_nonzero(allowed) <= LIST.widest:
            return np.flatnonzero(allowed)
        widened = prior_score >= np.partition(prior_score[allowed], -LIST.widest)[-LIST.widest]
        widened[pool] = True
        return np.flatnonzero(widened & allowed)


class _Parts(NamedTuple):
    """The parts of a score that do not use collaborative filtering."""

    prior_score: Array
    quality: Array
    style: Array
    years: Array

    def at(self, blend: Blend) -> Array:
        impersonal = blend.prior_score * self.prior_score + blend.stars * self.quality
        return np.asarray(impersonal + blend.style * self.style + blend.years * self.years)


class _AffinityCurve(NamedTuple):
    """Estimates affinity from how well a film suits the person, for films that the table does not cover."""

    centre: float
    slope: float
    level: float

    def at(self, suitability: Array) -> Array:
        return self.level + self.slope * _rising(suitability - self.centre)


def _rising(above_average: Array) -> Array:
    return np.asarray(np.exp(AFFINITY_GUESS.steepness * np.minimum(above_average, AFFINITY_GUESS.farthest)))


class Scoring:
    """A film's score is `rough + refinement + final_adjustment`, and does not depend on the other films scored."""

    def __init__(self, model: TasteModel, history: History, previous: Scoring | None = None) -> None:
        self.model, self.history = model, history
        if previous and previous.model is not model:
            previous = None
        self.signals: CollaborativeSignals = CollaborativeSignals(
            model.tables, history, previous.signals if previous else None
        )
        weighting = self.signals.weighting
        self.affinities: Affinities = Affinities(
            model.affinity_table, history.films, weighting.net_interest, previous.affinities if previous else None
        )
        self.preferences: Preferences = Preferences(
            model.content, history.films, weighting, previous.preferences if previous else None
        )
        self.dislike_similarity: DislikeSimilarity = DislikeSimilarity(
            model.tables, history.films, weighting, previous.dislike_similarity if previous else None
        )
        self.stars: PersonalStars = model.stars.fit(history, previous.stars if previous else None)
        self.blend = model.blends.at(weighting.count)
        # Near 1 for somebody who rates everything the same, and 0 once their standard deviation is half a star.
        stars = history.stars[np.isfinite(history.stars)]
        variance = (np.square(stars - stars.sum() / max(1, len(stars))).sum() + 0.5) / (len(stars) + 0.5)
        self._flatness = max(0, 1 - 2 * variance**0.5)

    def scores(self, films: Traits) -> Array:
        blend, stars = self.blend, self.stars.expected(films)
        return np.asarray(
            self.rough(films, blend) + self.refinement(films, stars, blend) + self.final_adjustment(films)
        )

    def rough(self, films: Traits, blend: Blend) -> Array:
        """Stage 1: prior score, style and year preferences, and affinity. Quality approximates predicted stars."""
        parts = self._parts(films)
        scores = parts.at(blend)
        if blend.affinities:
            places = self.model.affinity_table.places(films.row)
            affinities = blend.affinities * self.affinities.by_place.take(places)
            if (places < 0).any():
                guessed = self._affinity_curve.at(parts.at(AFFINITY_GUESS.suitability))
                is_new = (films.year >= self.model.stars.builder.last_year).astype(np.float32)
                affinities = np.where(places >= 0, affinities, blend.affinities * guessed + blend.new_film * is_new)
            scores += affinities
        if blend.reranker:
            scores += blend.reranker * ROUGH_SCORE.share_in_reranker * self.signals.rough(films)
        return np.asarray(scores)

    def refinement(self, films: Traits, stars: Array, blend: Blend, obscurity: int = 0) -> Array:
        """Stage 2: attribute preferences and predicted stars. Stars count for more among obscure films."""
        scores = (blend.stars + LIST.per_star_and_step * obscurity) * stars
        scores += (LIST.flat_quality * self._flatness - blend.stars) * self._quality(films)
        return np.asarray(scores + blend.attributes * self.preferences.for_attributes(films.row))

    def final_adjustment(self, films: Traits) -> Array:
        """Stage 3: a penalty for similarity to disliked films, and the reranker's correction."""
        scores = -LIST.per_dislike_similarity * self.dislike_similarity.of(films)
        if self.blend.reranker:
            corrections = self.model.reranker.corrections(self.signals.features(films))
            scores += self.blend.reranker * (corrections[:, LIKE] - LIST.per_dislike * sigmoid(corrections[:, DISLIKE]))
        return np.asarray(scores)

    def _quality(self, films: Traits) -> Array:
        return np.asarray(self.model.content.quality.take(films.row) * (films.row >= 0))

    def _parts(self, films: Traits) -> _Parts:
        return _Parts(
            prior_score=self.model.content.prior_score.take(films.row) * (films.row >= 0),
            quality=self._quality(films),
            style=self.preferences.for_styles(films.row),
            years=self.preferences.for_years(films.year),
        )

    @cached_property
    def _affinity_curve(self) -> _AffinityCurve:
        suitability, unseen = self._parts(self.model.covered).at(AFFINITY_GUESS.suitability), self.affinities.is_unseen
        fitted = np.flatnonzero(unseen | ~unseen.any())
        fitted = fitted[best(suitability[fitted], AFFINITY_GUESS.fitted)]
        centre, affinities = float(suitability[fitted].mean()), self.affinities.by_place[fitted]
        rising = _rising(suitability[fitted] - centre)
        slope = max(0, float((rising - rising.mean()) @ affinities / (len(fitted) * rising.var() + 1e-6)))
        return _AffinityCurve(centre, slope, level=float(affinities.mean() - slope * rising.mean()))
