"""Terms that only a person's own records can answer: watched:, tag:, stars:, list: and is:."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from engine.catalogue.traits import Array
from engine.profiles.records import FilmList
from engine.query.model import Field, QueryError, State, Term
from engine.recommend.filtering import within
from engine.session.history import HistoryKeeper
from engine.session.record_index import RecordIndex


class Recorded:
    def __init__(self, keeper: HistoryKeeper, index: RecordIndex, lists: Iterable[FilmList]) -> None:
        self._keeper, self._index, self._lists = keeper, index, lists

    def films(self, term: Term) -> Array:
        """Which films of the history meet the term, by any of their viewings."""
        history = self._keeper.history
        if term.field is Field.LIST:
            listed = [np.fromiter(each.items, np.int64) for each in _lists_meant(term, list(self._lists))]
            return np.isin(self._keeper.records.ids, np.concatenate(listed))
        if term.field is Field.STARS:
            return within(history.stars, term.bounds)
        if term.field is not Field.IS:
            return self.with_a_viewing(self.viewings(term))
        if term.value == State.REWATCH:
            counts = np.bincount(self._keeper.diary.positions, minlength=len(history))
            return np.asarray(self.with_a_viewing(self.viewings(term)) | (counts > 1))
        states = {State.LIKED: history.liked, State.UNRATED: np.isnan(history.stars), State.WATCHLIST: history.wanted}
        return np.asarray(states.get(State(term.value), history.seen | history.liked))

    def viewings(self, term: Term) -> Array:
        """Which viewings of the diary meet the term. A film's other viewings do not count."""
        index = self._index
        if term.field is Field.WATCHED:
            return within(index.days(), term.bounds)
        if term.field is Field.TAG:
            return index.viewings_tagged(_meant(term, index.tag_counts()))
        if term.field is Field.STARS:
            return within(index.stars(), term.bounds)
        if term.field is Field.IS and term.value == State.REWATCH:
            return index.rewatches()
        return np.asarray(self.films(term)[self._keeper.diary.positions])

    def with_a_viewing(self, among: Array) -> Array:
        found = np.zeros(len(self._keeper.history), bool)
        found[self._keeper.diary.positions[among]] = True
        return found


def _meant(term: Term, names: Collection[str]) -> set[str]:
    """The very name in any case, or else, while it is being typed, those that start so."""
    typed = term.value.casefold()
    whole = {name for name in names if name.casefold() == typed}
    return whole or {name for name in names if term.is_open and name.casefold().startswith(typed)}


def _lists_meant(term: Term, lists: Sequence[FilmList]) -> list[FilmList]:
    if names := _meant(term, {each.name for each in lists}):
        return [each for each in lists if each.name in names]
    theirs = f"The lists are {', '.join(each.name for each in lists)}." if lists else "There are no lists yet."
    raise QueryError(f"No list is called “{term.value}”. {theirs}", term.span)
