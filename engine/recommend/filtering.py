"""Applying filters, in the same way to the catalogue and to a person's own films."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from engine.catalogue.traits import Array
from engine.query.model import FilmSet, QueryError, Term, exact_terms
from engine.recommend.filters import Filters, FineKey


class FilterableFilms(FilmSet, Protocol):
    """Films that can be filtered by the watchlist and by clusters, as well as by terms."""

    def wanted(self) -> Array: ...

    def clusters(self, level: int) -> Array: ...

    def in_fine_clusters(self, keys: Sequence[FineKey]) -> Array: ...


def matching_filters(filters: Filters, films: FilterableFilms, among: Array) -> Array:
    """Which of `among` pass the exact terms. The caller deals with plain words."""
    passes = among.copy()
    if filters.clusters:
        labels = films.clusters(filters.level)
        passes &= np.logical_or.reduce([labels == number for number in filters.clusters])
    if filters.fine:
        passes &= films.in_fine_clusters(filters.fine)
    if filters.watchlist is not None:
        passes &= films.wanted() == filters.watchlist
    return matching_terms(exact_terms(filters.query.terms), films, passes)


def matching_terms(terms: Sequence[Term], films: FilterableFilms, among: Array) -> Array:
    """Which of `among` match every term. This is the one place where negation is applied.

    Raises QueryError for a term that cannot be answered, unless it is a phrase or is still being typed.
    """
    for term in terms:
        try:
            among = among & (term.kind.select(films, term) != term.negated)
        except QueryError:
            if not (term.is_partial or term.is_phrase):
                raise
    return among
