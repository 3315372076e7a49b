"""The one filter, for the catalogue and for a person's own films alike."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES, genre_bits
from engine.catalogue.stems import singular
from engine.catalogue.titles import title_key
from engine.catalogue.traits import Array, Traits
from engine.query.model import PERSONAL, Bounds, Field, QueryError, Term
from engine.recommend.filters import Filters, FineKey

NO_RUNTIMES = "This library has no running times. Ctrl+G, or `matinee data get imdb`, adds them."


class Pool(Protocol):
    """Some films, and what a filter may ask about them. Each array has one position a film."""

    @property
    def traits(self) -> Traits: ...

    def runtimes(self) -> Array:
        """Zero where unknown."""

    def has_runtimes(self) -> bool: ...

    def wanted(self) -> Array: ...

    def clusters(self, level: int) -> Array: ...

    def in_fine(self, keys: Sequence[FineKey]) -> Array: ...

    def recorded(self, term: Term) -> Array:
        """Which meet a term about the person's own records."""

    def described(self, term: Term) -> Array:
        """Which meet a term about what a film is."""


def passing(filters: Filters, pool: Pool, among: Array) -> Array:
    """Which of `among` the exact terms let through. What plain words do is the caller's to say."""
    passes = among.copy()
    if filters.clusters:
        labels = pool.clusters(filters.level)
        passes &= np.logical_or.reduce([labels == number for number in filters.clusters])
    if filters.fine:
        passes &= pool.in_fine(filters.fine)
    if filters.watchlist is not None:
        passes &= pool.wanted() == filters.watchlist
    # Being like a film is a matter of degree, so it goes with the words.
    exact = [term for term in filters.query.terms if term.field is not Field.LIKE or term.negated]
    return meeting(exact, pool, passes)


def meeting(terms: Sequence[Term], pool: Pool, among: Array) -> Array:
    """Raises QueryError for a term that cannot be answered, unless it is a phrase or is still being typed."""
    for term in terms:
        try:
            among = among & (_meets(term, pool) != term.negated)
        except QueryError:
            if not (term.is_open or term.is_phrase):
                raise
    return among


def within(values: Array, bounds: Sequence[Bounds]) -> Array:
    return np.asarray(np.logical_or.reduce([(values >= low) & (values <= high) for low, high in bounds]))


def broad_genres(term: Term) -> int:
    """The bits of the catalogue's own genres that a `genre:` names, or starts to."""
    bits = genre_bits([term.value]) or genre_bits([singular(term.value.lower())])
    if not bits and term.is_open:
        return genre_bits(name for name in SHOWN_GENRES if title_key(name).startswith(title_key(term.value)))
    return bits


def _meets(term: Term, pool: Pool) -> Array:
    """A film of unknown year or length meets no term on that."""
    if term.field in PERSONAL:
        return pool.recorded(term)
    if term.field is Field.YEAR:
        return within(pool.traits.year, term.bounds)
    if term.field is Field.MINUTES:
        if not pool.has_runtimes():
            raise QueryError(NO_RUNTIMES, term.span)
        return within(pool.runtimes(), term.bounds)
    if term.field is Field.GENRE and (bits := broad_genres(term)):
        return np.asarray(pool.traits.genres & bits != 0)
    return pool.described(term)
