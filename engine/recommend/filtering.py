"""The one filter, for the catalogue and for a person's own films alike."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from engine.catalogue.traits import Array
from engine.query.model import FilmSet, QueryError, Term
from engine.query.terms import exact_terms
from engine.recommend.filters import Filters, FineKey


class FilterableFilms(FilmSet, Protocol):
    """Films that can answer the filters that single keys set, as well as terms."""

    def wanted(self) -> Array: ...

    def clusters(self, level: int) -> Array: ...

    def in_fine_clusters(self, keys: Sequence[FineKey]) -> Array: ...


def matching_filters(filters: Filters, pool: FilterableFilms, among: Array) -> Array:
    """Which of `among` pass the exact terms. The caller deals with plain words."""
    passes = among.copy()
    if filters.clusters:
        labels = pool.clusters(filters.level)
        passes &= np.logical_or.reduce([labels == number for number in filters.clusters])
    if filters.fine:
        passes &= pool.in_fine_clusters(filters.fine)
    if filters.watchlist is not None:
        passes &= pool.wanted() == filters.watchlist
    return matching_terms(exact_terms(filters.query.terms), pool, passes)


def matching_terms(terms: Sequence[Term], pool: FilterableFilms, among: Array) -> Array:
    """Which of `among` match every term. This is the one place where negation is applied.

    Raises QueryError for a term that cannot be answered, unless it is a phrase or is still being typed.
    """
    for term in terms:
        try:
            among = among & (term.kind.select(pool, term) != term.negated)
        except QueryError:
            if not (term.is_partial or term.is_phrase):
                raise
    return among
