"""Searching one library. A screen repeats a query several times per key, so the last few results are cached."""

from dataclasses import replace
from functools import cached_property, lru_cache, partial

import numpy as np

from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.traits import Array
from engine.library.library import Library
from engine.query.model import Query, Term
from engine.query.terms import LIKE, MOOD
from engine.recommend.asking.intent import ExampleFilm, QueryIntent
from engine.recommend.asking.intent_parser import parse_intent
from engine.recommend.asking.ranking import ExampleSimilarity, Ranker
from engine.recommend.asking.term_lookup import TermLookup
from engine.recommend.asking.titles import film_for_like_term
from engine.recommend.taste.tables import Tables

_CACHE_SIZE = 16
# How many films count as similar to another, when `like:` filters a list instead of ranking it.
_SIMILAR_FILMS = 600


class Searcher:
    def __init__(self, library: Library, tables: Tables | None) -> None:
        self.library, self.fact_index, self._tables = library, library.fact_index, tables
        self.lookup = TermLookup(library)
        self.intent, self.films = lru_cache(_CACHE_SIZE)(self._intent), lru_cache(_CACHE_SIZE)(self._films)
        self._similarity_to = lru_cache(1)(partial(ExampleSimilarity.to, library, tables))
        self._last: tuple[QueryIntent, Ranker] | None = None

    def ranker(self, intent: QueryIntent) -> Ranker:
        if self._last is None or self._last[0] is not intent:
            mood = self._fit_to_moods(intent) if intent.moods else None
            self._last = intent, Ranker(self.library, self._tables, intent.for_ranking(), self._similarity_to, mood)
        return self._last[1]

    @cached_property
    def has_few_facts(self) -> bool:
        """Whether most of the well-known films have no facts."""
        known = self.fact_index.has_facts[self.library.catalogue.fame >= WELL_KNOWN]
        return bool(2 * known.sum() <= len(known))

    def similar_to(self, examples: tuple[ExampleFilm, ...]) -> Array:
        """Which films are similar to the examples."""
        found = np.zeros(len(self.library), bool)
        intent = replace(self.intent(Query()), examples=examples)
        found[self.ranker(intent).rank(~found, _SIMILAR_FILMS)] = True
        return found

    def _fit_to_moods(self, intent: QueryIntent) -> Array:
        # Roots are averaged, so that fitting every mood a little beats fitting only one.
        fit = np.mean([np.sqrt(self.lookup.mood_scores(term)) for term in intent.moods], axis=0) ** 2
        for ruled_out in (term for term in intent.terms if term.kind is MOOD):
            fit *= 1 - self.lookup.mood_scores(ruled_out) / 2
        return np.asarray(fit)

    def _intent(self, query: Query) -> QueryIntent:
        return parse_intent(self.library, query, self.lookup)

    def _films(self, term: Term) -> Array:
        if term.kind is not LIKE:
            return self.lookup.films(term)
        return self.similar_to((film_for_like_term(self.library.catalogue, term),))
