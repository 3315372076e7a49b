"""What one person chooses more often than people usually do: kinds of cinema, years, makers, languages and themes.

It needs no ratings of a film, so it speaks of old and new films alike. Each leaning is the log of a ratio.
"""

from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.columns import ATTRIBUTE_TYPES
from engine.recommend.taste.placing import ContentModel
from engine.recommend.taste.reuse import Changes
from engine.recommend.taste.settings import PREFERENCES, Blend
from engine.recommend.taste.weighing import Weighting

_TYPE_WEIGHTS = np.array(ATTRIBUTE_TYPES.ordered(**PREFERENCES.type_weights), np.float32)
_PRIORS = np.array(ATTRIBUTE_TYPES.ordered(**PREFERENCES.priors), np.float32)


class Preferences:
    """`previous` is the leanings of a similar history, from the same placing. It saves work and changes no result."""

    def __init__(
        self, content: ContentModel, films: Traits, weighting: Weighting, previous: "Preferences | None" = None
    ) -> None:
        self._content, self._films, self._weighting = content, films, weighting
        # An own film has no place, so it speaks only through its year.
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
        """The sum over each film's ties, at their sorts' worths. A film with none gets zero, like an average one."""
        return self._content.sum_over_attributes(rows, self._attribute_lifts)

    def _attribute_lifts(self, ids: Array) -> Array:
        types = self._content.attribute_types.take(ids).astype(np.intp)
        prior, usual = _PRIORS.take(types), self._type_counts.take(types) * self._content.usual_attributes.take(ids)
        return np.asarray(
            _TYPE_WEIGHTS.take(types) * np.log((self._attribute_counts.take(ids) + prior) / (usual + prior))
        )

    def contributions(self, row: int, positions: Array, blend: Blend) -> Array:
        """What some films of the history each add to one film's leanings to kind and ties, to first order."""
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
        """Films that lack a sort of fact are left out of what is usual for it, so missing facts count for nothing."""
        starts = self._content.type_starts.tolist()
        return np.array([self._attribute_counts[start:end].sum() for start, end in pairwise(starts)])

    @cached_property
    def _by_year(self) -> Array:
        """Where the person is turning says more than where they have been, which their kind of cinema tells already."""
        interest = self._weighting.interest
        return self._year_lifts(interest * self._weighting.lately) - PREFERENCES.past_years * self._year_lifts(interest)

    def _year_lifts(self, weights: Array) -> Array:
        content, years = self._content, self._films.year
        weights = weights * (years > 0)
        chosen = content.near_years @ np.bincount(content.year_places(years), weights, len(content.usual_years))
        shares = (chosen + PREFERENCES.year_prior * content.usual_years) / (weights.sum() + PREFERENCES.year_prior)
        return np.asarray(np.log(shares / content.usual_years), np.float32)
