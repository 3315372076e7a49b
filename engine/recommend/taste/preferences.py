"""One person's preferences for styles, years and attributes such as directors, languages and themes.

A preference is the log of how much more often the person chooses something than people usually do. It needs no
community ratings of a film, so it works for old and new films alike.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.columns import ATTRIBUTE_TYPES
from engine.recommend.taste.content import ContentModel
from engine.recommend.taste.incremental import Changes
from engine.recommend.taste.settings import PREFERENCES, Blend
from engine.recommend.taste.weighting import Weighting

_TYPE_WEIGHTS = np.array(ATTRIBUTE_TYPES.ordered(**PREFERENCES.type_weights), np.float32)
_PRIORS = np.array(ATTRIBUTE_TYPES.ordered(**PREFERENCES.priors), np.float32)


class Preferences:
    """Passing `previous`, from a similar history and the same model, saves work and gives the same result."""

    def __init__(
        self, content: ContentModel, films: Traits, weighting: Weighting, previous: Preferences | None = None
    ) -> None:
        self._content, self._films, self._weighting = content, films, weighting
        # An own film is not in the content model, so only its year counts.
        self._weights: Array = weighting.interest * (films.row >= 0)
        self._count = float(self._weights.sum())
        self._style_sum: Array
        self._attribute_counts: Array
        changes = Changes.between(previous._columns(), self._columns()) if previous else None
        if previous and changes and changes.are_few:
            rows = np.append(films.row[changes.added], previous._films.row[changes.gone])
            weights = np.append(self._weights[changes.added], -previous._weights[changes.gone])
            self._style_sum, self._attribute_counts = previous._style_sum.copy(), previous._attribute_counts.copy()
        else:
            rows, weights = films.row, self._weights
            self._style_sum, self._attribute_counts = (
                np.zeros(content.styles.shape[1]),
                np.zeros(len(content.usual_attributes)),
            )
        self._add(rows[weights != 0], weights[weights != 0])
        self._style = (self._style_sum / (self._count + PREFERENCES.style_prior)).astype(np.float32)

    def _columns(self) -> list[Array]:
        return [self._films.row, self._weights]

    def _add(self, rows: Array, weights: Array) -> None:
        attributes = self._content.attributes
        at = attributes.positions(rows)
        self._style_sum += weights @ self._content.styles.take(rows, 0)
        np.add.at(
            self._attribute_counts,
            attributes.ids[at],
            weights.astype(float).repeat(attributes.lengths(rows)) * attributes.weights[at],
        )

    def for_styles(self, rows: Array) -> Array:
        styles = self._content.styles
        # For this many films, one pass over the table is quicker than copying their part of it.
        along = (
            (styles @ self._style).take(rows) if len(rows) > len(styles) // 4 else styles.take(rows, 0) @ self._style
        )
        return np.asarray(np.arcsinh(along) * (rows >= 0))

    def for_years(self, years: Array) -> Array:
        return np.asarray(self._by_year.take(self._content.year_places(years)) * (years > 0))

    def for_attributes(self, rows: Array) -> Array:
        """The weighted sum of the preferences for each film's attributes.

        A film with none gets an average score, zero.
        """
        return self._content.sum_over_attributes(rows, self._attribute_lifts)

    def _attribute_lifts(self, ids: Array) -> Array:
        types = self._content.attribute_types.take(ids).astype(np.intp)
        prior, usual = _PRIORS.take(types), self._type_counts.take(types) * self._content.usual_attributes.take(ids)
        return np.asarray(
            _TYPE_WEIGHTS.take(types) * np.log((self._attribute_counts.take(ids) + prior) / (usual + prior))
        )

    def contributions(self, row: int, positions: Array, blend: Blend) -> Array:
        """What some films of the history each add to one film's style and attribute scores, to first order."""
        content, attributes, rows = self._content, self._content.attributes, self._films.row[positions]
        style, along = content.styles[row], float(self._style @ content.styles[row])
        by_style = (
            (content.styles.take(rows, 0) @ style - along)
            / (self._count + PREFERENCES.style_prior)
            / np.hypot(along, 1)
        )
        ids, per_film = attributes.ids[attributes.at(row)], np.zeros(len(self._attribute_counts), np.float32)
        types = content.attribute_types[ids]
        per_film[ids] = (
            _TYPE_WEIGHTS[types]
            * attributes.weights[attributes.at(row)]
            / (self._attribute_counts[ids] + _PRIORS[types])
        )
        by_attributes = content.sum_over_attributes(rows, per_film.take)
        return np.asarray(self._weights[positions] * (blend.style * by_style + blend.attributes * by_attributes))

    @cached_property
    def _type_counts(self) -> Array:
        """The history's total for each attribute type.

        Films without that type add nothing, so missing facts are neutral.
        """
        starts = self._content.type_starts.tolist()
        return np.array([self._attribute_counts[start:end].sum() for start, end in pairwise(starts)])

    @cached_property
    def _by_year(self) -> Array:
        """Favour the years that the person has moved towards lately. Their style already reflects the earlier ones."""
        interest = self._weighting.interest
        return np.asarray(
            self._year_lifts(interest * self._weighting.lately) - PREFERENCES.past_years * self._year_lifts(interest)
        )

    def _year_lifts(self, weights: Array) -> Array:
        content, years = self._content, self._films.year
        weights = weights * (years > 0)
        chosen = content.near_years @ np.bincount(content.year_places(years), weights, len(content.usual_years))
        shares = (chosen + PREFERENCES.year_prior * content.usual_years) / (weights.sum() + PREFERENCES.year_prior)
        return np.asarray(np.log(shares / content.usual_years), np.float32)
