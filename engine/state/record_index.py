"""Columns of all a person's records, for filtering and sorting.

The records are read in parts. A change adds one small part and leaves the others, so it costs the same in any diary.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from functools import partial
from typing import Any, TypeVar

import numpy as np

from engine.catalogue.traits import Array
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.query.model import TermKind
from engine.query.terms import BY, PERSON, TITLE, WORD
from engine.state.history import HistoryKeeper
from engine.state.known_facts import KnownFacts
from engine.state.record_chunk import RecordPart

_Answer = TypeVar("_Answer")
# A part of this size can be read between two keys without a noticeable delay.
PART_SIZE = 2000
# The changed records are read again at each change, until there are more of them than this.
MOST_IN_FLUX = 50
_MOST_ANSWERS = 200


class RecordIndex:
    """A column of films is in the history's order, and one of viewings in the diary's. Do not modify them."""

    def __init__(self, linked: LinkedProfile, keeper: HistoryKeeper, facts: KnownFacts) -> None:
        self._linked, self._keeper, self._facts = linked, keeper, facts
        self._followed: int | None = None  # how much of `links.changed`
        self._settled: list[RecordPart] = []
        self._in_flux: list[RecordPart] = []
        self._answers: dict[Hashable, Any] = {}
        self._facts_stamp = facts.stamp
        self._unread: list[Callable[[], object]] = []

    def remembered(self, question: Hashable, answer: Callable[[], _Answer]) -> _Answer:
        """The answer, cached until the diary changes."""
        self._catch_up()
        if question not in self._answers:
            if len(self._answers) > _MOST_ANSWERS:
                self._answers.clear()
            self._answers[question] = answer()
        found: _Answer = self._answers[question]
        return found

    def read_ahead(self) -> bool:
        """Read one thing that a query's first key would wait for, and say whether there was one."""
        self._catch_up()
        if not self._unread:
            return False
        self._unread.pop()()
        return True

    def runtimes(self) -> Array:
        return self.remembered("runtimes", lambda: self._of_films(lambda part: part.runtimes))

    def title_keys(self) -> Array:
        return self.remembered("titles", lambda: self._of_films(lambda part: part.title_keys))

    def wanted_on(self) -> Array:
        return self.remembered("wanted", lambda: self._of_films(lambda part: part.wanted_on))

    def films_named(self, kind: TermKind, *starts: str) -> Array:
        """Which films have, in one name of that kind, words that begin with all of these."""

        def in_part(part: RecordPart) -> Array:
            return _only(part.names(kind).having(starts), len(part.ids))

        return self.remembered((kind, starts), lambda: self._of_films(in_part))

    def stars(self) -> Array:
        """Of each viewing: its own, or else the film's. NaN for none."""

        def answer() -> Array:
            own = self._of_viewings(lambda part: part.viewings["stars"])
            return np.where(np.isnan(own), self._keeper.history.stars[self._keeper.diary.positions], own)

        return self.remembered("stars", answer)

    def rewatches(self) -> Array:
        return self.remembered("rewatches", lambda: self._of_viewings(lambda part: part.viewings["rewatch"]))

    def viewings_with_a_note(self) -> Array:
        return self.remembered("notes", lambda: self._of_viewings(lambda part: part.has_note))

    def with_a_watchlist_note(self) -> Array:
        return self.remembered("watchlist notes", lambda: self._of_films(lambda part: part.has_watchlist_note))

    def days(self) -> Array:
        """Of each viewing, as a number such as 20220314. Zero for none."""

        def answer() -> Array:
            # Date arithmetic is slow, and the diary is in order, so each day is worked out once.
            all_days = self._keeper.diary.days
            is_first = np.diff(all_days.view(np.int64), prepend=1 << 40) != 0
            days = all_days[is_first]
            months = days.astype("datetime64[M]")
            year, month = np.divmod(months.view(np.int64), 12)
            numbers = (year + 1970) * 10_000 + (month + 1) * 100 + (days - months).view(np.int64) + 1
            return np.asarray(np.where(np.isnat(days), 0, numbers)[np.cumsum(is_first) - 1])

        return self.remembered("days", answer)

    def viewings_with_words(self, *starts: str) -> Array:
        def in_part(part: RecordPart) -> Array:
            return _only(part.entries.having(starts), len(part.viewings))

        return self.remembered(("words", starts), lambda: self._of_viewings(in_part))

    def viewings_tagged(self, tags: Collection[str]) -> Array:
        def in_part(part: RecordPart) -> Array:
            found = np.zeros(len(part.viewings), bool)
            for tag in part.tagged.keys() & tags:
                found[part.tagged[tag]] = True
            return found

        return self.remembered(("tags", frozenset(tags)), lambda: self._of_viewings(in_part))

    def tag_counts(self) -> Counter[str]:
        """How many viewings have each tag, as it is spelled."""

        def answer() -> Counter[str]:
            counts = Counter[str]()
            for part in self._parts:
                is_current = None if part.is_current.all() else part.is_current[part.viewings["film"]]
                for tag, positions in part.tagged.items():
                    counts[tag] += len(positions) if is_current is None else int(is_current[positions].sum())
            return +counts

        return self.remembered("tag counts", answer)

    @property
    def _parts(self) -> list[RecordPart]:
        return self._settled + self._in_flux

    def _of_films(self, column: Callable[[RecordPart], Array]) -> Array:
        def places() -> Array:
            ids = np.concatenate([np.where(part.is_current, part.ids, -1) for part in self._parts])
            return _places(ids, self._keeper.records.ids)

        return self._gathered(column, self.remembered("places of films", places))

    def _of_viewings(self, column: Callable[[RecordPart], Array]) -> Array:
        def places() -> Array:
            current = [
                np.where(part.is_current[part.viewings["film"]], part.viewings["id"], -1) for part in self._parts
            ]
            return _places(np.concatenate(current), self._keeper.diary.ids)

        return self._gathered(column, self.remembered("places of viewings", places))

    def _gathered(self, column: Callable[[RecordPart], Array], places: Array) -> Array:
        return np.asarray(np.concatenate(list(map(column, self._parts)))[places])

    def _catch_up(self) -> None:
        changed = self._linked.links.changed
        if self._facts_stamp != self._facts.stamp:
            self._answers, self._facts_stamp = {}, self._facts.stamp
        if self._followed == len(changed):
            return
        ids = self._keeper.records.ids
        stale = np.array(changed[self._followed or 0 :], np.int64)
        for part in self._settled:
            part.is_current &= ~np.isin(part.ids, stale)
        self._settled = [part for part in self._settled if part.is_current.any()]
        moving = np.concatenate([stale, *(part.ids for part in self._in_flux)])
        positions = np.arange(len(ids)) if self._followed is None else np.flatnonzero(np.isin(ids, moving))
        if len(positions) > MOST_IN_FLUX:
            self._settled += [self._part(positions[at : at + PART_SIZE]) for at in range(0, len(positions), PART_SIZE)]
            self._unread = [reading for part in self._settled for reading in _readings(part)]
            positions = positions[:0]
        self._in_flux = [self._part(positions)]
        self._followed, self._answers = len(changed), {}

    def _part(self, positions: Array) -> RecordPart:
        ids, traits = self._keeper.records.ids[positions], self._keeper.history.films.take(positions)
        return RecordPart(self._linked, self._facts, ids, traits)


def _readings(part: RecordPart) -> Iterator[Callable[[], object]]:
    yield from (partial(getattr, part, name) for name in ("title_keys", "runtimes", "tagged", "viewings", "entries"))
    yield from (partial(part.names, kind) for kind in (TITLE, BY, PERSON, WORD))


def _only(positions: Array, length: int) -> Array:
    found = np.zeros(length, bool)
    found[positions] = True
    return found


def _places(ids: Array, wanted: Array) -> Array:
    """Where each of `wanted` is in `ids`."""
    places = np.empty(len(wanted), np.intp)
    places[np.argsort(wanted)] = np.argsort(ids)[len(ids) - len(wanted) :]
    return places
