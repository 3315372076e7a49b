"""A person's own films and viewings, narrowed and put in order."""

import random
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.titles import title_key
from engine.catalogue.traits import Array
from engine.diary.collections import Shelf, Shelved
from engine.diary.viewing_rows import DiaryRow, diary_rows
from engine.errors import MatineeError
from engine.profiles.records import FilmList, Record
from engine.recommend.filters import EVERYTHING, Filters
from engine.state.diary_filter import films_passing, viewings_passing
from engine.state.history import Diary, RecordsInOrder
from engine.state.session_state import Person
from engine.state.values import DiaryEntry, Doubt

_TONIGHT_AMONG = 20


class Order(StrEnum):
    """The greatest or newest comes first, but for titles and lengths."""

    PREDICTED = "predicted"
    LATEST = "latest"
    ADDED = "added"
    STARS = "stars"
    TITLE = "title"
    YEAR = "year"
    LENGTH = "length"


class Browsing:
    """Its lists build each item on demand. Items with no date, stars or length sort last in both directions."""

    def __init__(self, person: Person) -> None:
        self._person = person

    def viewings(self, filters: Filters = EVERYTHING, order: Order = Order.LATEST, *, reverse: bool = False) -> Diary:
        """Of equals, the latest comes first."""
        person, diary = self._person, self._person.diary
        passed = viewings_passing(person, filters)
        if order == Order.LATEST and not reverse:
            return diary.take(passed)

        def ordered() -> Array:
            if order == Order.LATEST:
                return _sorted(np.where(np.isnat(diary.days), np.nan, np.arange(len(diary))), reverse=True)
            keys = -person.index.stars() if order == Order.STARS else self._keys(order, diary.positions)
            return _sorted(keys, reverse=reverse)

        positions = person.index.remembered(("viewings", order, reverse), ordered)
        return diary.take(positions[passed[positions]])

    def rows(self, viewings: Diary) -> Iterator[DiaryRow]:
        """For reading a long list to its end."""
        return diary_rows(self._person, viewings)

    def entry(self, number: int) -> DiaryEntry:
        diary = self._person.diary
        for at in np.flatnonzero(diary.ids == number).tolist():
            return diary[int(at)]
        raise MatineeError(f"No viewing has the id {number}. `matinee diary list` shows the ids.")

    def seen(self, filters: Filters = EVERYTHING, order: Order = Order.LATEST, *, reverse: bool = False) -> Shelved:
        history = self._person.history
        return self._shelved(Shelf.SEEN, history.seen | history.liked, filters, order, reverse=reverse)

    def watchlist(
        self, filters: Filters = EVERYTHING, order: Order = Order.PREDICTED, *, reverse: bool = False
    ) -> Shelved:
        return self._shelved(Shelf.WANTED, self._person.history.wanted, filters, order, reverse=reverse)

    def hidden(
        self, filters: Filters = EVERYTHING, order: Order = Order.PREDICTED, *, reverse: bool = False
    ) -> Shelved:
        return self._shelved(Shelf.HIDDEN, self._person.history.hidden, filters, order, reverse=reverse)

    def last_seen(self, films: Shelved) -> Array:
        """The day on which each was last watched or rated, as datetime64 with NaT for none."""
        times = self._person.history.times[np.searchsorted(self._person.records.ids, films.ids)]
        return np.asarray(times.astype("datetime64[s]").astype("datetime64[D]"))

    def read_ahead(self) -> bool:
        """Do one small thing that a query's first key would wait for, and say whether there was one."""
        return self._person.index.read_ahead()

    @property
    def lists(self) -> Sequence[FilmList]:
        return list(self._person.profile.lists.values())

    def in_list(self, film_list: FilmList, filters: Filters = EVERYTHING) -> Shelved:
        """In the list's own order."""
        return Shelved(self._numbered(film_list.items, filters), film_list)

    @property
    def review_count(self) -> int:
        return len(self._person.linked.links.pending)

    def to_review(self, filters: Filters = EVERYTHING) -> list[Record]:
        return list(self._numbered(self._person.linked.links.pending, filters))

    def doubt(self, record: Record) -> Doubt:
        """The likeliest candidates come first, after any that has exactly the recorded title and year."""
        linked = self._person.linked
        candidates = map(linked.film_at, linked.links.pending.get(record.id, ()))
        return Doubt(record, tuple(sorted(candidates, key=lambda film: not _is_exactly(film, record.intended_film))))

    @property
    def last_logged(self) -> int | None:
        """The id of the viewing that was last logged in this session."""
        return self._person.last_logged

    def is_rewatch(self, film: Film, day: str | None) -> bool:
        return self._person.is_rewatch(film, day)

    def tonight(self, records: Sequence[Record], but: Record | None = None) -> Record | None:
        """One of the most promising films, by chance, the better ones more often. Those not yet out are passed over."""
        among = self._among([record.id for record in records])
        years = self._person.history.films.year
        out = among & ~self._among([but.id] if but else []) & (years > 0) & (years <= date.today().year)
        ranked = self._ordered(np.flatnonzero(out if out.any() else among), Order.PREDICTED)
        best = self._person.records.take(ranked[:_TONIGHT_AMONG])
        if not best:
            return None
        return random.choices(best, [1 / (3 + rank) for rank in range(len(best))])[0]

    def _among(self, numbers: Sequence[int] | Array) -> Array:
        return np.isin(self._person.records.ids, numbers)

    def _numbered(self, numbers: Iterable[int], filters: Filters) -> RecordsInOrder:
        records, ids = self._person.records, np.fromiter(numbers, np.int64)
        passed = films_passing(self._person, filters, self._among(ids))
        return RecordsInOrder(self._person.profile.records, ids[np.isin(ids, records.ids[passed])])

    def _shelved(self, shelf: Shelf, among: Array, filters: Filters, order: Order, *, reverse: bool) -> Shelved:
        person = self._person
        positions = person.index.remembered(
            (shelf, order, reverse), lambda: self._ordered(np.flatnonzero(among), order, reverse=reverse)
        )
        return Shelved(person.records.take(positions[films_passing(person, filters, among)[positions]]), shelf)

    def _ordered(self, positions: Array, order: Order, *, reverse: bool = False) -> Array:
        if not len(positions):
            return positions
        if order not in (Order.PREDICTED, Order.TITLE):
            # Of equals, the film that was added last comes first.
            positions = positions[::-1]
        return np.asarray(positions[_sorted(self._keys(order, positions), reverse=reverse)])

    def _keys(self, order: Order, positions: Array) -> Array:
        """For the films at those positions of the history: the least comes first, and NaN is unknown."""
        person, history = self._person, self._person.history
        match order:
            case Order.PREDICTED:
                return -person.recommender().scorer.estimate(history.films.take(positions)).stars
            case Order.TITLE:
                keys = person.index.title_keys()
            case Order.ADDED:
                days = person.index.wanted_on()
                keys = np.where(np.isnat(days), np.nan, -days.view(np.int64))
            case Order.LENGTH:
                keys = np.where(person.index.runtimes() > 0, person.index.runtimes(), np.nan)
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
