"""Fetches the facts and poster of the film under the cursor, ahead of any bulk fetch."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from PIL.Image import Image

from engine.build.wikimedia import lookups
from engine.build.wikimedia.client import INTERACTIVE, Client, ContactNeededError, UnreachableError
from engine.build.wikimedia.consent import Consent, consent_of
from engine.build.wikimedia.languages import wikidata_codes
from engine.build.wikimedia.poster_download import download_poster
from engine.build.wikimedia.posters import PosterCache
from engine.build.wikimedia.services import IMAGES, WIKIDATA, WIKIPEDIA, WikimediaService
from engine.errors import MatineeError
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.facts import Facts

# How long to leave a service alone after a failure, so that moving the cursor stays fast when offline.
_RETRY_SECONDS = 60

# Polled ten times a second while a request waits its turn. Once it returns False, nothing more is sent.
type StillWanted = Callable[[], bool]


class _UnwantedError(Exception):
    pass


class OnDemandFetcher:
    """Safe to use from several threads. It never raises, and uses the network only with OWN_FILMS consent."""

    def __init__(self, home: Home, profile: str) -> None:
        self._home, self._profile = home, profile
        self._store, self._posters = FactStore(home.facts), PosterCache(home)
        self._retry_at: dict[WikimediaService, float] = {}
        # Why the last request failed. Empty when it did not.
        self.trouble = ""

    def facts(self, imdb: int, still_wanted: StillWanted = lambda: True) -> Facts | None:
        """The film's facts, after fetching any that have not been looked up yet."""
        store, films, languages = self._store, [imdb], wikidata_codes(self._home)
        if self._may_ask(WIKIDATA) and lookups.due_at_wikidata(store, films, languages, for_poster=True):
            with self._handling_errors(WIKIDATA), closing(self._client(still_wanted)) as client:
                store.mark_private(films)
                lookups.fetch_from_wikidata(client, store, films, languages, for_poster=True)
        if self._may_ask(WIKIPEDIA) and lookups.due_at_wikipedia(store, films, for_poster=True):
            with self._handling_errors(WIKIPEDIA), closing(self._client(still_wanted)) as client:
                lookups.fetch_from_wikipedia(client, store, films)
        return self._store.get(imdb)

    def poster(self, facts: Facts, still_wanted: StillWanted = lambda: True) -> Image | None:
        """The poster as RGB, at most 400 by 600. A cached poster needs neither network nor consent."""
        if not facts.poster:
            return None
        image = self._posters.get(facts.poster)
        if image is None and self._may_ask(IMAGES) and not self._posters.was_unusable(facts.poster):
            with self._handling_errors(IMAGES), closing(self._client(still_wanted)) as client:
                image = download_poster(client, facts.poster, facts.wikipedia)
                self._posters.keep(facts.poster, image)
        return image

    def _may_ask(self, service: WikimediaService) -> bool:
        return self._has_consent() and time.monotonic() >= self._retry_at.get(service, 0)

    def _has_consent(self) -> bool:
        return consent_of(self._home, self._profile) is Consent.OWN_FILMS

    def _client(self, still_wanted: StillWanted) -> Client:
        def waiting(service: WikimediaService, pause: float) -> None:
            if not (still_wanted() and self._has_consent()):
                raise _UnwantedError

        return Client(self._home, INTERACTIVE, waiting)

    @contextmanager
    def _handling_errors(self, service: WikimediaService) -> Iterator[None]:
        try:
            yield
        except _UnwantedError:
            pass
        except MatineeError as error:
            self.trouble = str(error)
            # One broken or refused image does not mean that the next will fail.
            if service is not IMAGES or isinstance(error, UnreachableError | ContactNeededError):
                self._retry_at[service] = time.monotonic() + _RETRY_SECONDS
        else:
            self.trouble = ""
