"""Matching the query terms that are about a person's diary. The terms are declared in engine/query/terms.py."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from engine.catalogue.traits import Array
from engine.profiles.records import FilmList
from engine.query import terms
from engine.query.model import QueryError, Term, TermKind
from engine.query.ranges import within
from engine.state.history import HistoryCache
from engine.state.record_index import RecordIndex

_FAVOURITE_STARS = 4


class DiaryTerms:
    def __init__(self, history_cache: HistoryCache, index: RecordIndex, lists: Iterable[FilmList]) -> None:
        self._history_cache, self._lists = history_cache, lists
        self.history, self.index = history_cache.history, index

    def films(self, term: Term) -> Array:
        """Which films of the history match the term. For a term about viewings, any viewing of the film counts."""
        if select := FOR_FILMS.get(term.kind):
            return select(self, term)
        return self.with_a_viewing(FOR_VIEWINGS[term.kind](self, term))

    def viewings(self, term: Term) -> Array:
        """Which viewings of the diary match the term. For a term about films, the viewing's film counts."""
        if select := FOR_VIEWINGS.get(term.kind):
            return select(self, term)
        return np.asarray(FOR_FILMS[term.kind](self, term)[self._history_cache.diary.positions])

    def with_a_viewing(self, among: Array) -> Array:
        found = np.zeros(len(self.history), bool)
        found[self._history_cache.diary.positions[among]] = True
        return found

    def in_list(self, term: Term) -> Array:
        listed = [np.fromiter(each.items, np.int64) for each in _matching_lists(term, list(self._lists))]
        return np.isin(self._history_cache.records.ids, np.concatenate(listed))

    def with_any_note(self) -> Array:
        """Which films have a note on a viewing, on the watchlist or in a list."""
        in_lists = [number for each in self._lists for number, note in each.items.items() if note]
        of_viewings = self.with_a_viewing(self.index.viewings_with_a_note())
        return np.asarray(
            of_viewings | self.index.with_a_watchlist_note() | np.isin(self._history_cache.records.ids, in_lists)
        )

    def rewatched(self) -> Array:
        counts = np.bincount(self._history_cache.diary.positions, minlength=len(self.history))
        return np.asarray(self.with_a_viewing(self.index.rewatches()) | (counts > 1))


# Each term about the diary is in one of these tables, or in both.
FOR_FILMS: dict[TermKind, Callable[[DiaryTerms, Term], Array]] = {
    terms.LIST: DiaryTerms.in_list,
    terms.STARS: lambda diary, term: within(diary.history.stars, term.bounds),
    terms.SEEN: lambda diary, term: diary.history.seen | diary.history.liked,
    terms.LIKED: lambda diary, term: diary.history.liked,
    terms.FAVOURITE: lambda diary, term: diary.history.liked | (diary.history.stars >= _FAVOURITE_STARS),
    terms.UNRATED: lambda diary, term: np.isnan(diary.history.stars),
    terms.ON_WATCHLIST: lambda diary, term: diary.history.wanted,
    terms.REWATCH: lambda diary, term: diary.rewatched(),
    terms.HAS_NOTE: lambda diary, term: diary.with_any_note(),
    terms.HAS_RATING: lambda diary, term: np.isfinite(diary.history.stars) | diary.with_a_viewing(diary.viewings(term)),
}
FOR_VIEWINGS: dict[TermKind, Callable[[DiaryTerms, Term], Array]] = {
    terms.WATCHED: lambda diary, term: within(diary.index.days(), term.bounds),
    terms.TAG: lambda diary, term: diary.index.viewings_tagged(_matching_names(term, diary.index.tag_counts())),
    terms.STARS: lambda diary, term: within(diary.index.stars(), term.bounds),
    terms.REWATCH: lambda diary, term: diary.index.rewatches(),
    terms.HAS_NOTE: lambda diary, term: diary.index.viewings_with_a_note(),
    terms.HAS_RATING: lambda diary, term: np.isfinite(diary.index.stars()),
    terms.HAS_DATE: lambda diary, term: diary.index.days() > 0,
    terms.HAS_TAG: lambda diary, term: diary.index.viewings_tagged(diary.index.tag_counts()),
}


def _matching_names(term: Term, names: Collection[str]) -> set[str]:
    """The exact name, ignoring case. Failing that, while it is being typed, the names that start with it."""
    typed = term.value.casefold()
    whole = {name for name in names if name.casefold() == typed}
    return whole or {name for name in names if term.is_partial and name.casefold().startswith(typed)}


def _matching_lists(term: Term, lists: Sequence[FilmList]) -> list[FilmList]:
    if names := _matching_names(term, {each.name for each in lists}):
        return [each for each in lists if each.name in names]
    choices = f"The lists are {', '.join(each.name for each in lists)}." if lists else "There are no lists yet."
    raise QueryError(f"No list is called “{term.value}”. {choices}", term.span)
