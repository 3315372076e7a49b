"""A person's own films and viewings, filtered and sorted."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.titles import title_key
from engine.catalogue.traits import Array
from engine.diary.collections import BuiltInCollection, CollectionRecords
from engine.diary.viewing_rows import DiaryRow, diary_rows
from engine.discover.tonight import CANDIDATES_FOR_A_REQUEST, TONIGHT_CANDIDATES, choose_for_tonight
from engine.profiles.records import FilmList, Record
from engine.query.terms import FAVOURITE
from engine.recommend.filters import EVERYTHING, Filters
from engine.state.diary_filter import fitting_request, matching_films, matching_viewings
from engine.state.history import Diary, RecordSequence
from engine.state.session_state import SessionState
from engine.state.values import DiaryEntry, PendingMatch


class Order(StrEnum):
    """The highest or newest comes first, except that titles and lengths are in ascending order."""

    PREDICTED = "predicted"
    LATEST = "latest"
    ADDED = "added"
    STARS = "stars"
    TITLE = "title"
    YEAR = "year"
    LENGTH = "length"


class Browsing:
    """Its lists build each item on demand. Items with no date, stars or length sort last in both directions."""

    def __init__(self, state: SessionState) -> None:
        self._state = state

    def viewings(self, filters: Filters = EVERYTHING, order: Order = Order.LATEST, *, reverse: bool = False) -> Diary:
        """Ties are broken by date, the latest first."""
        state, diary = self._state, self._state.diary
        passed = matching_viewings(state, filters)
        if order == Order.LATEST and not reverse:
            return diary.take(passed)

        def ordered() -> Array:
            if order == Order.LATEST:
                return _sorted(np.where(np.isnat(diary.days), np.nan, np.arange(len(diary))), reverse=True)
            keys = -state.index.stars() if order == Order.STARS else self._keys(order, diary.positions)
            return _sorted(keys, reverse=reverse)

        positions = state.index.cached(("viewings", order, reverse), ordered)
        return diary.take(positions[passed[positions]])

    def rows(self, viewings: Diary) -> Iterator[DiaryRow]:
        """A faster way to read every viewing of a long list."""
        return diary_rows(self._state, viewings)

    def entry(self, number: int) -> DiaryEntry:
        diary = self._state.diary
        (at,) = diary.positions_of(np.array([number])).tolist()
        return diary[int(at)]

    def seen(
        self, filters: Filters = EVERYTHING, order: Order = Order.LATEST, *, reverse: bool = False
    ) -> CollectionRecords:
        history = self._state.history
        return self._collection(BuiltInCollection.SEEN, history.seen | history.liked, filters, order, reverse=reverse)

    def watchlist(
        self, filters: Filters = EVERYTHING, order: Order = Order.PREDICTED, *, reverse: bool = False
    ) -> CollectionRecords:
        return self._to_watch(BuiltInCollection.WANTED, self._state.history.wanted, filters, order, reverse=reverse)

    def hidden(
        self, filters: Filters = EVERYTHING, order: Order = Order.PREDICTED, *, reverse: bool = False
    ) -> CollectionRecords:
        return self._to_watch(BuiltInCollection.HIDDEN, self._state.history.hidden, filters, order, reverse=reverse)

    def last_seen(self, films: CollectionRecords) -> Array:
        """The day on which each was last watched or rated, as datetime64 with NaT for none."""
        times = self._state.history.times[np.searchsorted(self._state.records.ids, films.ids)]
        return np.asarray(times.astype("datetime64[s]").astype("datetime64[D]"))

    def preload_next(self) -> bool:
        """Do one small piece of the work that the first query would wait for. Returns False if none is left."""
        return self._state.index.preload_next()

    @property
    def lists(self) -> Sequence[FilmList]:
        return list(self._state.profile.lists.values())

    def in_list(self, film_list: FilmList, filters: Filters = EVERYTHING) -> CollectionRecords:
        """In the list's own order."""
        return CollectionRecords(self._records_with_ids(film_list.items, filters, takes_requests=True), film_list)

    def for_tonight(self, filters: Filters = EVERYTHING, film_list: FilmList | None = None) -> CollectionRecords:
        """What to choose tonight's film from: a list, the watchlist or, if they are asked for, old favourites."""
        if film_list:
            return self.in_list(film_list, filters)
        if not filters.query.terms_of(FAVOURITE):
            return self.watchlist(filters)
        history = self._state.history
        return self._to_watch(BuiltInCollection.SEEN, ~history.hidden, filters, Order.PREDICTED, reverse=False)

    @property
    def review_count(self) -> int:
        return len(self._state.linked.links.pending)

    def to_review(self, filters: Filters = EVERYTHING) -> list[Record]:
        return list(self._records_with_ids(self._state.linked.links.pending, filters))

    def pending_match(self, record: Record) -> PendingMatch:
        """The likeliest candidates come first, after any that has exactly the recorded title and year."""
        linked = self._state.linked
        candidates = map(linked.film_at, linked.links.pending.get(record.id, ()))
        return PendingMatch(
            record, tuple(sorted(candidates, key=lambda film: not _is_exactly(film, record.intended_film)))
        )

    @property
    def last_logged(self) -> int | None:
        """The id of the viewing that was last logged in this session."""
        return self._state.last_logged

    def is_rewatch(self, film: Film, day: str | None) -> bool:
        return self._state.is_rewatch(film, day)

    def tonight(
        self, records: Sequence[Record], but: Record | None = None, filters: Filters = EVERYTHING
    ) -> Record | None:
        """A random choice among the best films, weighted toward the top. Unreleased films are skipped.

        The best are those that fit the mood in `filters`, or else those with the most predicted stars.
        """
        among = self._mask_of([record.id for record in records])
        years = self._state.history.films.year
        released = among & ~self._mask_of([but.id] if but else []) & (years > 0) & (years <= date.today().year)
        among = released if released.any() else among
        if (fitting := fitting_request(self._state, filters, among)) is not None and len(fitting):
            return choose_for_tonight(self._state.records.take(fitting[:CANDIDATES_FOR_A_REQUEST]))
        ranked = self._ordered(np.flatnonzero(among), Order.PREDICTED)
        return choose_for_tonight(self._state.records.take(ranked[:TONIGHT_CANDIDATES]))

    def _mask_of(self, numbers: Sequence[int] | Array) -> Array:
        return np.isin(self._state.records.ids, numbers)

    def _records_with_ids(
        self, numbers: Iterable[int], filters: Filters, *, takes_requests: bool = False
    ) -> RecordSequence:
        records, ids = self._state.records, np.fromiter(numbers, np.int64)
        passed = fitting_request(self._state, filters, self._mask_of(ids)) if takes_requests else None
        if passed is None:
            passed = matching_films(self._state, filters, self._mask_of(ids))
        return RecordSequence(self._state.profile.records, ids[np.isin(ids, records.ids[passed])])

    def _to_watch(
        self, collection: BuiltInCollection, among: Array, filters: Filters, order: Order, *, reverse: bool
    ) -> CollectionRecords:
        """Unlike the diary, these can be asked for a mood. The best fit then replaces the most predicted stars."""
        if (fitting := fitting_request(self._state, filters, among)) is None:
            return self._collection(collection, among, filters, order, reverse=reverse)
        if order == Order.PREDICTED:
            fitting = fitting[:: -1 if reverse else 1]
        else:
            fitting = self._ordered(np.sort(fitting), order, reverse=reverse)
        return CollectionRecords(self._state.records.take(fitting), collection)

    def _collection(
        self, collection: BuiltInCollection, among: Array, filters: Filters, order: Order, *, reverse: bool
    ) -> CollectionRecords:
        state = self._state
        positions = state.index.cached(
            (collection, order, reverse), lambda: self._ordered(np.flatnonzero(among), order, reverse=reverse)
        )
        return CollectionRecords(
            state.records.take(positions[matching_films(state, filters, among)[positions]]), collection
        )

    def _ordered(self, positions: Array, order: Order, *, reverse: bool = False) -> Array:
        if not len(positions):
            return positions
        if order not in (Order.PREDICTED, Order.TITLE):
            # In a tie, the film that was added last comes first.
            positions = positions[::-1]
        return np.asarray(positions[_sorted(self._keys(order, positions), reverse=reverse)])

    def _keys(self, order: Order, positions: Array) -> Array:
        """Sort keys for the films at those positions of the history. The smallest comes first, and NaN is unknown."""
        state, history = self._state, self._state.history
        match order:
            case Order.PREDICTED:
                return -state.recommender().scorer.estimate(history.films.take(positions)).stars
            case Order.TITLE:
                keys = state.index.title_keys()
            case Order.ADDED:
                days = state.index.wanted_on()
                keys = np.where(np.isnat(days), np.nan, -days.view(np.int64))
            case Order.LENGTH:
                keys = np.where(state.index.runtimes() > 0, state.index.runtimes(), np.nan)
            case Order.YEAR:
                keys = np.where(history.films.year > 0, -history.films.year, np.nan)
            case Order.LATEST:
                keys = -history.times
            case Order.STARS:
                keys = -history.stars
        return np.asarray(keys[positions])


def _sorted(keys: Array, *, reverse: bool) -> Array:
    if keys.dtype.kind == "S":
        return np.argsort(keys, kind="stable")[:: -1 if reverse else 1]
    return np.argsort(-keys if reverse else keys, kind="stable")


def _is_exactly(candidate: Film, recorded: Film) -> bool:
    titles = map(title_key, (candidate.title, *candidate.other_titles))
    return recorded.year is not None and candidate.year == recorded.year and title_key(recorded.title) in titles
