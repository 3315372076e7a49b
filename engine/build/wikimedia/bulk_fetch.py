"""`data get facts`: the bulk fetch. Each reply is saved as it arrives, so it can be stopped at any moment."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import takewhile

import numpy as np

from engine.build import disk
from engine.build.events import FactsArrived, FactsIndexed, SourceFailed
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import FACTS_LOCK
from engine.build.offers import FACTS, WELL_KNOWN_FILMS
from engine.build.wikimedia import lookups
from engine.build.wikimedia.client import BULK, BadReplyError, Client
from engine.build.wikimedia.consent import Consent, consent_of
from engine.build.wikimedia.services import WIKIDATA, WIKIPEDIA, WikimediaService
from engine.build.wikimedia.wikidata import FILMS_PER_QUERY
from engine.build.wikimedia.wikipedia import ARTICLES_PER_REQUEST
from engine.errors import MatineeError
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.library import Library
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.manage.profile_manager import ProfileManager
from engine.progress import Progress, silent

# The index is made again whenever the number of replies has grown by this factor.
_INDEX_GROWTH = 1.5
_FIRST_INDEX_AFTER = 6
# This year's films get this bonus to their fame, which runs from 0 to 1. The bonus halves every few years.
_RECENCY_BONUS, _HALF_LIFE_YEARS = 0.3, 4
_NOTABLE_PAUSE = 6  # seconds

FetchEvent = FactsArrived | FactsIndexed | SourceFailed


def fetch_facts(
    active: ActiveLibrary, profile: str, progress: Progress, most: int = WELL_KNOWN_FILMS
) -> Iterator[FetchEvent]:
    """Fetch facts for the `most` best-known films, after the profile's own films if it has consented to that."""
    home = active.home
    if not consent_of(home, profile).allows_fetching:
        raise MatineeError("Nothing is sent to Wikimedia until you say yes. Run `matinee data get facts` to agree.")
    try:
        with disk.locked(home.prepare(home.libraries) / FACTS_LOCK, silent, wait=False):
            bulk_fetch = _BulkFetch(active, profile, progress, most)
            try:
                yield from bulk_fetch.run()
            except KeyboardInterrupt:
                # Index now, since there is no app to do it later for a shell user. A second Ctrl+C stops this too.
                yield from bulk_fetch.index()
                raise
    except disk.BusyError:
        raise MatineeError("Another Matinee is already fetching facts. They will be available here too.") from None


class _ConsentChangedError(Exception):
    pass


@dataclass
class _Queue:
    """The films waiting to be looked up at one service, highest priority first."""

    service: WikimediaService
    fetch: Callable[[Client, FactStore, Sequence[int]], list[int]]
    largest: int
    films: list[int] = field(default_factory=list)
    failures: int = 0  # in a row
    size: int = 0
    has_failed: bool = False

    def __post_init__(self) -> None:
        self.size = self.largest

    def __bool__(self) -> bool:
        return bool(self.films) and not self.has_failed


class _BulkFetch:
    """One run of the bulk fetch, which alternates between Wikidata and Wikipedia."""

    def __init__(self, active: ActiveLibrary, profile: str, progress: Progress, most: int) -> None:
        self._active_library, self._home, self._profile, self._progress, self._most = (
            active,
            active.home,
            profile,
            progress,
            most,
        )
        self._store = FactStore(self._home.facts)
        self._library = active.open()
        self._consent = Consent.UNASKED
        self._entries = _Queue(WIKIDATA, lookups.fetch_from_wikidata, FILMS_PER_QUERY)
        self._leads = _Queue(WIKIPEDIA, lookups.fetch_from_wikipedia, ARTICLES_PER_REQUEST)
        self._well_known: list[int] = []
        self._place: dict[int, int] = {}
        self._replies = 0

    def run(self) -> Iterator[FetchEvent]:
        index_after: float = _FIRST_INDEX_AFTER
        with closing(Client(self._home, BULK, self._waiting)) as client:
            while self._follow_changes() and (queue := self._next_queue()):
                with suppress(_ConsentChangedError):
                    yield from self._ask(client, queue)
                if self._replies >= index_after:
                    index_after = self._replies * _INDEX_GROWTH
                    yield from self.index()
        yield from self.index()

    def _follow_changes(self) -> bool:
        """Refill the queues if the library or the consent has changed. Returns whether to continue."""
        consent, library = consent_of(self._home, self._profile), self._active_library.newly_in_use(self._library)
        if consent.allows_fetching and (library is not None or consent is not self._consent):
            self._library = self._library if library is None else library
            own = own_films(self._home, self._library, self._profile) if consent is Consent.OWN_FILMS else []
            self._store.mark_private(own)
            self._well_known = well_known(self._library, self._most)
            films = list(dict.fromkeys([*own, *self._well_known]))
            self._place = {imdb: place for place, imdb in enumerate(films)}
            self._entries.films = lookups.due_at_wikidata(self._store, films)
            self._leads.films = lookups.due_at_wikipedia(self._store, films)
        self._consent = consent
        return consent.allows_fetching

    def _next_queue(self) -> _Queue | None:
        """Prefer Wikipedia when it has a full batch that starts with a higher-priority film than Wikidata's."""
        entries, leads = self._entries, self._leads
        if entries and leads:
            is_full = len(leads.films) >= leads.size
            return leads if is_full and self._place[leads.films[0]] < self._place[entries.films[0]] else entries
        return entries or leads or None

    def _ask(self, client: Client, queue: _Queue) -> Iterator[FetchEvent]:
        films = queue.films[: queue.size]
        try:
            found = queue.fetch(client, self._store, films)
        except MatineeError as error:
            queue.failures += 1
            if isinstance(error, BadReplyError) and queue.failures < BULK.tries:
                queue.size = max(len(films) // 2, 1)
                client.back_off(queue.service)
            else:
                queue.has_failed = True
                yield SourceFailed(FACTS, f"{error} What has arrived is kept, and the next fetch resumes.")
            return
        del queue.films[: len(films)]
        # Grow the batch slowly, so that an overloaded service does not time out on every other query.
        queue.failures, queue.size = 0, min(queue.size + queue.largest // 10, queue.largest)
        if queue is self._entries:
            leads = lookups.due_at_wikipedia(self._store, found)
            self._leads.films = sorted({*self._leads.films, *leads}, key=self._place.__getitem__)
        self._replies += 1
        self._report()
        if found:
            yield FactsArrived(tuple(found))

    def index(self) -> Iterator[FetchEvent]:
        # A person's own film stops being private once the fetch has reached it in the list of well-known films.
        waiting = set(self._entries.films)
        try:
            self._store.mark_public(takewhile(lambda imdb: imdb not in waiting, self._well_known))
            if self._active_library.index(self._library, lambda step, done: self._report(step)):
                yield FactsIndexed()
        except MatineeError as error:
            yield SourceFailed(FACTS, str(error))

    def _waiting(self, service: WikimediaService, pause: float) -> None:
        if consent_of(self._home, self._profile) is not self._consent:
            raise _ConsentChangedError
        self._report(f"{service.name} asked for a pause of {pause:.0f} s" if pause > _NOTABLE_PAUSE else "")

    def _report(self, step: str = "") -> None:
        total = len(self._place)
        finished = total - len({*self._entries.films, *self._leads.films})
        self._progress(step or f"Looking up films, {finished:,} of {total:,}", finished / max(total, 1))


def well_known(library: Library, most: int) -> list[int]:
    """IMDb ids, best known and newest first. The order depends only on the library, so it reveals no diary."""
    age = (date.today().year - library.traits.year.astype(np.float64)).clip(0)
    priority = library.catalogue.fame + _RECENCY_BONUS * 0.5 ** (age / _HALF_LIFE_YEARS)
    ids = library.catalogue.imdb[np.argsort(-priority, kind="stable")]
    return list(dict.fromkeys(ids[ids > 0].tolist()))[:most]


def own_films(home: Home, library: Library, profile: str) -> list[int]:
    """IMDb ids of the profile's seen and watchlist films. Sorting by id, newest first, reveals no date or rating."""
    with closing(ProfileManager(home).open(profile)) as opened:
        linked = LinkedProfile(library, opened)
        ids = {linked.film(record).imdb for record in linked.records if record.watched or record.wanted}
    return sorted(filter(None, ids), reverse=True)
