"""How a query was understood, and why each result matches it."""

from dataclasses import replace

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.query.model import Query, Span
from engine.query.terms import YEAR
from engine.recommend.asking.interpretation import Interpretation, PartRole, QueryPart, interpret
from engine.recommend.asking.match_reasons import MatchReason, match_reasons
from engine.recommend.filters import Filters
from engine.recommend.ranking import best_of
from engine.state.session_state import SessionState
from engine.state.values import StateVersion
lazy from engine.discover.completions import Completions, complete
lazy from engine.state.diary_filter import is_everyday

# From this plot score up, a text describes one film rather than a kind of film.
_ONE_FILM = 0.5


class QueryExplainer:
    """It only explains. The results come from `Recommendations` and `Browsing`, which take a query in their filters."""

    def __init__(self, state: SessionState) -> None:
        self._state = state
        # The last result is kept, because a screen asks again whenever the cursor moves.
        self._last: tuple[tuple[Query, StateVersion, bool], Interpretation] | None = None

    def interpret(self, query: Query, *, for_picks: bool = False) -> Interpretation:
        """Use `for_picks` for a list that leaves out seen films. Raises QueryError if a `like:` names no film."""
        key = query, self._state.version, for_picks
        if self._last is None or self._last[0] != key:
            self._last = key, self._for_picks(query) if for_picks else self._for_any_films(query)
        return self._last[1]

    def interpret_for_diary(self, query: Query) -> Interpretation:
        """In the person's own lists, words only filter. A title is just words, and an unknown word may be in a note."""
        query = query.literally
        interpretation = self.interpret(query)
        terms = (*query.terms, *self._state.methods.searcher.intent(query).terms)
        year_spans = {term.span for term in terms if term.kind is YEAR}
        parts = []
        for part in interpretation.parts:
            if part.role in (PartRole.UNKNOWN, PartRole.TITLE, PartRole.WORDS):
                parts.append(QueryPart(PartRole.WORDS, f"“{query.text_at(part.span)}”", part.span))
            else:
                parts.append(_as_release(part) if part.span in year_spans or part.role is PartRole.FIRST else part)
        if query.words and not parts:
            # Words such as "the" rank nothing, but they do filter the person's own lists.
            typed = " ".join(word.text for word in query.words)
            parts = [QueryPart(PartRole.WORDS, f"“{typed}”", Span(0, len(query.text)))]
        return replace(interpretation, parts=tuple(parts))

    def interpret_for_watchlist(self, query: Query) -> Interpretation:
        """As for the diary, except that an everyday request such as a mood is understood."""
        return self.interpret(query) if self.is_everyday(query) else self.interpret_for_diary(query)

    def is_everyday(self, query: Query) -> bool:
        return is_everyday(self._state, query)

    def completions(self, text: str) -> Completions:
        return complete(self._state, text)

    def match_reasons(self, film: Film, query: Query) -> list[MatchReason]:
        """Empty for a query that has only terms such as years and lengths, which every result matches equally."""
        if film.row is None or not query:
            return []
        return match_reasons(self._state.methods.searcher, query, film.row)

    def _for_picks(self, query: Query) -> Interpretation:
        state = self._state
        allowed = state.recommender().allowed(Filters(query))
        found = interpret(state.methods.searcher, query, has_runtimes=state.methods.has_runtimes, among=allowed)
        if (row := self._best_match_if_seen(query, allowed)) is None:
            return found
        seen = f"You have seen {state.linked.film_at(row).label}, which fits best; is:seen shows it."
        return replace(found, hint=f"{seen} {found.hint}".strip())

    def _for_any_films(self, query: Query) -> Interpretation:
        state = self._state
        has_runtimes = state.methods.has_runtimes or bool(state.index.runtimes().any())
        return interpret(state.methods.searcher, query, has_runtimes=has_runtimes, among=None)

    def _best_match_if_seen(self, query: Query, unseen: Array) -> int | None:
        """The seen film that the text names or describes, or the best seen match if no unseen film matches."""
        state = self._state
        history, catalogue, searcher = state.history, state.library.catalogue, state.methods.searcher
        rows = history.films.row[history.seen & ~history.hidden]
        if not (query and len(rows)) or query.asks_for_seen or query.asks_for_watchlist:
            return None
        intent = searcher.intent(query)
        means_one_film = intent.title_row is not None or intent.plot_score >= _ONE_FILM
        if not means_one_film and (searcher.ranker(intent).has_match(unseen) if intent.needs_ranking else unseen.any()):
            return None
        seen = np.zeros(len(state.library), bool)
        seen[catalogue.canonical[rows[rows >= 0]]] = True
        seen = state.recommender().allowed(Filters(query), seen)
        if intent.title_row is not None:
            return intent.title_row if seen[intent.title_row] else None
        if intent.needs_ranking:
            best = searcher.ranker(intent).rank(seen | unseen, 1)
        else:
            best = best_of(catalogue.fame, np.flatnonzero(seen), 1)
        return next((row for row in best.tolist() if seen[row]), None)


def _as_release(part: QueryPart) -> QueryPart:
    """Add "released", because in a diary years alone could be mistaken for when a film was watched."""
    years = part.label.removeprefix("not ")
    return part._replace(role=PartRole.FILTER, label=f"{part.label.removesuffix(years)}released {years}")
