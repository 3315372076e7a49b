"""Columns of all a person's records, for filtering and sorting.

The records are read in chunks. An edit adds one small chunk and leaves the rest, so it is as fast in any diary.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from functools import partial
from typing import Any

import numpy as np

from engine.catalogue.traits import Array
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.query.model import TermKind
from engine.query.terms import BY, PERSON, TITLE, WORD
from engine.state.facts_cache import FactsCache
from engine.state.history import HistoryCache
from engine.state.record_chunk import RecordChunk

# A chunk of this size can be read between two key presses without a noticeable delay.
CHUNK_SIZE = 2000
# Recently changed records are reread after each change, until there are more of them than this.
MAX_RECENT_RECORDS = 50
_MAX_CACHED = 200


class RecordIndex:
    """A column of films is in the history's order, and one of viewings in the diary's. Do not modify them."""

    def __init__(self, linked: LinkedProfile, history_cache: HistoryCache, facts: FactsCache) -> None:
        self._linked, self._history_cache, self._facts = linked, history_cache, facts
        self._changes_seen: int | None = None  # how many entries of `links.changed` have been applied
        self._stable_chunks: list[RecordChunk] = []
        self._recent_chunks: list[RecordChunk] = []
        self._cache: dict[Hashable, Any] = {}
        self._facts_stamp = facts.stamp
        self._preload_steps: list[Callable[[], object]] = []

    def cached[Result](self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """The result of `compute`, cached until the diary changes."""
        self._catch_up()
        if key not in self._cache:
            if len(self._cache) > _MAX_CACHED:
                self._cache.clear()
            self._cache[key] = compute()
        found: Result = self._cache[key]
        return found

    def preload_next(self) -> bool:
        """Build one column that the first query would otherwise wait for. Returns False if none is left."""
        self._catch_up()
        if not self._preload_steps:
            return False
        self._preload_steps.pop()()
        return True

    def runtimes(self) -> Array:
        return self.cached("runtimes", lambda: self._of_films(lambda chunk: chunk.runtimes))

    def title_keys(self) -> Array:
        return self.cached("titles", lambda: self._of_films(lambda chunk: chunk.title_keys))

    def wanted_on(self) -> Array:
        return self.cached("wanted", lambda: self._of_films(lambda chunk: chunk.wanted_on))

    def films_named(self, kind: TermKind, *starts: str) -> Array:
        """Which films have a name of that kind with words that start with all of `starts`."""

        def in_chunk(chunk: RecordChunk) -> Array:
            return _mask(chunk.names(kind).having(starts), len(chunk.ids))

        return self.cached((kind, starts), lambda: self._of_films(in_chunk))

    def stars(self) -> Array:
        """Each viewing's stars, or else its film's rating. NaN if there is neither."""

        def compute() -> Array:
            own = self._of_viewings(lambda chunk: chunk.viewings["stars"])
            return np.where(np.isnan(own), self._history_cache.history.stars[self._history_cache.diary.positions], own)

        return self.cached("stars", compute)

    def rewatches(self) -> Array:
        return self.cached("rewatches", lambda: self._of_viewings(lambda chunk: chunk.viewings["rewatch"]))

    def viewings_with_a_note(self) -> Array:
        return self.cached("notes", lambda: self._of_viewings(lambda chunk: chunk.has_note))

    def with_a_watchlist_note(self) -> Array:
        return self.cached("watchlist notes", lambda: self._of_films(lambda chunk: chunk.has_watchlist_note))

    def days(self) -> Array:
        """Each viewing's date as a number such as 20220314, or zero if it has none."""

        def compute() -> Array:
            # Date arithmetic is slow, and the diary is in order, so each day is worked out once.
            all_days = self._history_cache.diary.days
            is_first = np.diff(all_days.view(np.int64), prepend=1 << 40) != 0
            days = all_days[is_first]
            months = days.astype("datetime64[M]")
            year, month = np.divmod(months.view(np.int64), 12)
            numbers = (year + 1970) * 10_000 + (month + 1) * 100 + (days - months).view(np.int64) + 1
            return np.asarray(np.where(np.isnat(days), 0, numbers)[np.cumsum(is_first) - 1])

        return self.cached("days", compute)

    def viewings_with_words(self, *starts: str) -> Array:
        def in_chunk(chunk: RecordChunk) -> Array:
            return _mask(chunk.entries.having(starts), len(chunk.viewings))

        return self.cached(("words", starts), lambda: self._of_viewings(in_chunk))

    def viewings_tagged(self, tags: Collection[str]) -> Array:
        def in_chunk(chunk: RecordChunk) -> Array:
            found = np.zeros(len(chunk.viewings), bool)
            for tag in chunk.tagged.keys() & tags:
                found[chunk.tagged[tag]] = True
            return found

        return self.cached(("tags", frozenset(tags)), lambda: self._of_viewings(in_chunk))

    def tag_counts(self) -> Counter[str]:
        """How many viewings have each tag, as it is spelled."""

        def compute() -> Counter[str]:
            counts = Counter[str]()
            for chunk in self._chunks:
                is_current = None if chunk.is_current.all() else chunk.is_current[chunk.viewings["film"]]
                for tag, positions in chunk.tagged.items():
                    counts[tag] += len(positions) if is_current is None else int(is_current[positions].sum())
            return +counts

        return self.cached("tag counts", compute)

    @property
    def _chunks(self) -> list[RecordChunk]:
        return self._stable_chunks + self._recent_chunks

    def _of_films(self, column: Callable[[RecordChunk], Array]) -> Array:
        def positions() -> Array:
            ids = np.concatenate([np.where(chunk.is_current, chunk.ids, -1) for chunk in self._chunks])
            return _positions_in(ids, self._history_cache.records.ids)

        return self._gather(column, self.cached("places of films", positions))

    def _of_viewings(self, column: Callable[[RecordChunk], Array]) -> Array:
        def current_ids(chunk: RecordChunk) -> Array:
            is_current = chunk.is_current[chunk.viewings["film"]]
            return np.where(is_current, chunk.viewings["id"], -1)

        def positions() -> Array:
            current = [current_ids(chunk) for chunk in self._chunks]
            return _positions_in(np.concatenate(current), self._history_cache.diary.ids)

        return self._gather(column, self.cached("places of viewings", positions))

    def _gather(self, column: Callable[[RecordChunk], Array], positions: Array) -> Array:
        return np.asarray(np.concatenate(list(map(column, self._chunks)))[positions])

    def _catch_up(self) -> None:
        changed = self._linked.links.changed
        if self._facts_stamp != self._facts.stamp:
            self._cache, self._facts_stamp = {}, self._facts.stamp
        if self._changes_seen == len(changed):
            return
        ids = self._history_cache.records.ids
        stale = np.array(changed[self._changes_seen or 0 :], np.int64)
        for chunk in self._stable_chunks:
            chunk.is_current &= ~np.isin(chunk.ids, stale)
        self._stable_chunks = [chunk for chunk in self._stable_chunks if chunk.is_current.any()]
        recent_ids = np.concatenate([stale, *(chunk.ids for chunk in self._recent_chunks)])
        positions = np.arange(len(ids)) if self._changes_seen is None else np.flatnonzero(np.isin(ids, recent_ids))
        if len(positions) > MAX_RECENT_RECORDS:
            self._stable_chunks += [
                self._make_chunk(positions[at : at + CHUNK_SIZE]) for at in range(0, len(positions), CHUNK_SIZE)
            ]
            self._preload_steps = [step for chunk in self._stable_chunks for step in _preload_steps_of(chunk)]
            positions = positions[:0]
        self._recent_chunks = [self._make_chunk(positions)]
        self._changes_seen, self._cache = len(changed), {}

    def _make_chunk(self, positions: Array) -> RecordChunk:
        ids, traits = self._history_cache.records.ids[positions], self._history_cache.history.films.take(positions)
        return RecordChunk(self._linked, self._facts, ids, traits)


def _preload_steps_of(chunk: RecordChunk) -> Iterator[Callable[[], object]]:
    yield from (partial(getattr, chunk, name) for name in ("title_keys", "runtimes", "tagged", "viewings", "entries"))
    yield from (partial(chunk.names, kind) for kind in (TITLE, BY, PERSON, WORD))


def _mask(positions: Array, length: int) -> Array:
    found = np.zeros(length, bool)
    found[positions] = True
    return found


def _positions_in(ids: Array, wanted: Array) -> Array:
    """Where each of `wanted` is in `ids`."""
    positions = np.empty(len(wanted), np.intp)
    positions[np.argsort(wanted)] = np.argsort(ids)[len(ids) - len(wanted) :]
    return positions
