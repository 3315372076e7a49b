"""How a query was read, and why each answer matches it."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.query.model import Query, Span
from engine.query.terms import YEAR
from engine.recommend.filters import Filters
from engine.recommend.ranking import best_of
from engine.state.session_state import SessionState
from engine.state.values import StateVersion

if TYPE_CHECKING:
    from engine.recommend.asking.explanation import Interpretation, MatchReason, QueryPart

# From this `story` score up, a text describes one film rather than a kind of film.
_ONE_FILM = 0.5


class QueryExplainer:
    """The lists themselves come from `advice` and `browsing`, which take the query in their filters."""

    def __init__(self, state: SessionState) -> None:
        self._state = state
        # A screen asks again at every move of the cursor.
        self._last: tuple[tuple[Query, StateVersion, bool], Interpretation] | None = None

    def interpret(self, query: Query, *, for_picks: bool = False) -> Interpretation:
        """`of_picks` is for a list that leaves seen films out. Raises QueryError for a `like:` that names no film."""
        key = query, self._state.version, for_picks
        if self._last is None or self._last[0] != key:
            self._last = key, self._of_picks(query) if for_picks else self._of_any_films(query)
        return self._last[1]

    def interpret_for_diary(self, query: Query) -> Interpretation:
        """There, words only narrow. A title is just its words, and a word that no film has may be in a note."""
        from engine.recommend.asking.explanation import PartRole, QueryPart

        reading, terms = self.interpret(query), (*query.terms, *self._state.methods.searcher.intent(query).terms)
        years = {term.span for term in terms if term.kind is YEAR}
        parts = []
        for part in reading.parts:
            if part.role in (PartRole.UNKNOWN, PartRole.TITLE, PartRole.WORDS):
                parts.append(QueryPart(PartRole.WORDS, f"“{query.text_at(part.span)}”", part.span))
            else:
                parts.append(_as_release(part) if part.span in years or part.role is PartRole.FIRST else part)
        if query.words and not parts:
            # Words such as "the" rank nothing, but they narrow a person's own list.
            typed = " ".join(word.text for word in query.words)
            parts = [QueryPart(PartRole.WORDS, f"“{typed}”", Span(0, len(query.text)))]
        return replace(reading, parts=tuple(parts))

    def _of_picks(self, query: Query) -> Interpretation:
        from engine.recommend.asking.explaining import reading

        state = self._state
        allowed = state.recommender().allowed(Filters(query))
        found = reading(state.methods.searcher, query, has_runtimes=state.methods.has_runtimes, among=allowed)
        if (row := self._best_if_seen(query, allowed)) is None:
            return found
        seen = f"You have seen {state.linked.film_at(row).label}, which fits best; is:seen shows it."
        return replace(found, hint=f"{seen} {found.hint}".strip())

    def _of_any_films(self, query: Query) -> Interpretation:
        from engine.recommend.asking.explaining import reading

        state = self._state
        has_runtimes = state.methods.has_runtimes or bool(state.index.runtimes().any())
        return reading(state.methods.searcher, query, has_runtimes=has_runtimes, among=None)

    def _best_if_seen(self, query: Query, unseen: Array) -> int | None:
        """The seen film that the text names or tells of, or the best of them where no unseen film fits."""
        state, filters = self._state, Filters(query)
        history, catalogue, searcher = state.history, state.library.catalogue, state.methods.searcher
        rows = history.films.row[history.seen & ~history.hidden]
        if not (query and len(rows)) or query.asks_for_seen or query.asks_for_watchlist:
            return None
        seen, intent, recommender = np.zeros(len(state.library), bool), searcher.intent(query), state.recommender()
        seen[catalogue.canonical[rows[rows >= 0]]] = True
        tells_one_film = intent.title_row is not None or intent.plot_score >= _ONE_FILM
        if not tells_one_film and (searcher.ranker(intent).fits_any(unseen) if intent.needs_ranking else unseen.any()):
            return None
        seen = recommender.allowed(filters, seen)
        if intent.title_row is not None:
            return intent.title_row if seen[intent.title_row] else None
        if intent.needs_ranking:
            leading = searcher.ranker(intent).rank(seen | unseen, 1)
        else:
            leading = best_of(catalogue.fame, np.flatnonzero(seen), 1)
        return next((row for row in leading.tolist() if seen[row]), None)

    def match_reasons(self, film: Film, query: Query) -> list[MatchReason]:
        """Empty for a query of years, lengths and the like alone, which every answer meets in the same way."""
        if film.row is None or not query:
            return []
        from engine.recommend.asking.explaining import matches

        return matches(self._state.methods.searcher, query, film.row)


def _as_release(part: QueryPart) -> QueryPart:
    """In a diary, bare years could be taken for when a film was watched."""
    from engine.recommend.asking.explanation import PartRole

    years = part.label.removeprefix("not ")
    return replace(part, role=PartRole.FILTER, label=f"{part.label.removesuffix(years)}released {years}")
