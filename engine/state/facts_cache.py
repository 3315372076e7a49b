"""A cache of the facts in the store. Facts are only shown, and are never saved in a profile."""

from collections.abc import Sequence

from engine.catalogue.film import Film
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
lazy from engine.state.posters import RecentPosters

_NO_FACTS = Facts(0)


class FactsCache:
    def __init__(self, store: FactStore | None = None, posters: RecentPosters | None = None) -> None:
        self._store = store
        self.posters = posters  # None outside the app
        self._cache: dict[int | None, Facts] = {None: _NO_FACTS}
        self.stamp = "" if store is None else store.stamp

    def refresh(self) -> None:
        """Pick up newly fetched facts. Cheap enough to call every second."""
        if self._store is not None and (stamp := self._store.stamp) != self.stamp:
            self._store.close()
            self.stamp, self._cache = stamp, {None: _NO_FACTS}

    def of(self, films: Sequence[Film]) -> list[Facts]:
        """Each film's facts, which are empty if nothing is known about it."""
        if self._store is None or not self.stamp:
            return [_NO_FACTS] * len(films)
        if new := [film.imdb for film in films if film.imdb and film.imdb not in self._cache]:
            self._cache.update(dict.fromkeys(new, _NO_FACTS))
            self._cache.update((facts.imdb, facts) for facts in self._store.some(new))
        return [self._cache[film.imdb or None] for film in films]
