"""Answers queries from one library. A screen repeats a query several times per key, so the last few are cached."""

from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.traits import Array
from engine.library.library import Library
from engine.query.model import Query, Term
from engine.query.terms import LIKE
from engine.recommend.asking.intent import Example, Wish
from engine.recommend.asking.intent_parser import WishReader
from engine.recommend.asking.ranking import Fitting, Nearness
from engine.recommend.asking.term_lookup import Sieve
from engine.recommend.taste.tables import Tables

_KEPT = 16
# How many films count as similar to another, when `like:` filters a list instead of ranking it.
_ALIKE = 600


class Asker:
    def __init__(self, library: Library, tables: Tables | None) -> None:
        self.library, self.fact_index, self._tables = library, library.fact_index, tables
        self.sieve = Sieve(library)
        self.wish, self.films = lru_cache(_KEPT)(self._wish), lru_cache(_KEPT)(self._films)
        self._near = lru_cache(1)(partial(Nearness.to, library, tables))
        self._last: tuple[Wish, Fitting] | None = None

    def fitting(self, wish: Wish) -> Fitting:
        if self._last is None or self._last[0] is not wish:
            self._last = wish, Fitting(self.library, self._tables, wish.as_ranked(), self._near)
        return self._last[1]

    @cached_property
    def has_few_facts(self) -> bool:
        """Whether most of the well-known films have no facts."""
        known = self.fact_index.has_facts[self.library.catalogue.fame >= WELL_KNOWN]
        return bool(2 * known.sum() <= len(known))

    def alike(self, examples: tuple[Example, ...]) -> Array:
        """Which films are similar to the examples."""
        found = np.zeros(len(self.library), bool)
        wish = replace(self.wish(Query()), examples=examples)
        found[self.fitting(wish).rank(~found, _ALIKE)] = True
        return found

    def _wish(self, query: Query) -> Wish:
        return WishReader(self.library, query, self.sieve.near_names).read()

    def _films(self, term: Term) -> Array:
        if term.kind is not LIKE:
            return self.sieve.films(term)
        return self.alike((WishReader(self.library, Query(), self.sieve.near_names).example(term),))
