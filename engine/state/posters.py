"""Fetching the facts and poster of the film under the cursor, and caching the latest posters."""

import time
from collections.abc import Callable

lazy from PIL.Image import Image

from engine.build.wikimedia.consent import Consent, consent_of
from engine.home import Home
from engine.library.facts import Facts
lazy from engine.build.wikimedia.on_demand import OnDemandFetcher

_MAX_CACHED = 40
_RETRY_SECONDS = 60


class RecentPosters:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._fetchers: dict[str, OnDemandFetcher] = {}
        self._posters: dict[int, Image] = {}
        self._tried_at: dict[int, float] = {}

    def consent(self, profile: str) -> Consent:
        return consent_of(self._home, profile)

    def cached(self, imdb: int | None) -> Image | None:
        return self._posters.get(imdb or 0)

    def is_worth_looking_up(self, profile: str, imdb: int | None, facts: Facts) -> bool:
        if not imdb or imdb in self._posters:
            return False
        if imdb in self._tried_at and time.monotonic() - self._tried_at[imdb] < _RETRY_SECONDS:
            return False
        may_be_on_disk = bool(facts.poster) and self._home.posters.is_dir()
        return may_be_on_disk or self.consent(profile) is Consent.OWN_FILMS

    def look_up(self, profile: str, imdb: int, still_wanted: Callable[[], bool]) -> None:
        """Call this from a worker thread. The facts are saved in the store."""
        fetcher = self._fetchers.setdefault(profile, OnDemandFetcher(self._home, profile))
        facts = fetcher.facts(imdb, still_wanted)
        if image := facts and fetcher.poster(facts, still_wanted):
            self._posters = dict(list(self._posters.items())[-_MAX_CACHED:]) | {imdb: image}
        elif still_wanted():
            self._tried_at[imdb] = time.monotonic()
