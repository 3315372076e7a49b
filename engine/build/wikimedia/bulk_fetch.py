"""`data get facts`: the bulk fetch. Each reply is saved as it arrives, so it can be stopped at any moment."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import takewhile
from queue import Empty, SimpleQueue
from typing import NamedTuple

from engine.build import disk
from engine.build.events import ContactNeeded, FactsArrived, FactsIndexed, SourceFailed, SourcePaused
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import FACTS_LOCK
from engine.build.offers import FACTS, WELL_KNOWN_FILMS
from engine.build.wikimedia import lookups
from engine.build.wikimedia.client import BULK, BadReplyError, Client, ContactNeededError
from engine.build.wikimedia.consent import Consent, consent_of
from engine.build.wikimedia.film_queue import FilmQueue
from engine.build.wikimedia.languages import wikidata_codes
from engine.build.wikimedia.priority import own_films, well_known
from engine.build.wikimedia.services import WIKIDATA, WIKIPEDIA, WikimediaService
from engine.build.wikimedia.wikidata import FILMS_PER_QUERY
from engine.build.wikimedia.wikipedia import ARTICLES_PER_REQUEST
from engine.errors import MatineeError
from engine.library.fact_store import FactStore
from engine.progress import ProgressUpdate, duration, silent

# The index is made again whenever the number of replies has grown by this factor.
_INDEX_GROWTH = 2
_FIRST_INDEX_AFTER = 6
_NOTABLE_PAUSE = 30  # seconds
_READ_DIARY_EVERY = 30  # seconds. A history is often imported just after the fetch begins
_POLL_SECONDS = 0.5
_SECONDS_TO_FINISH = 2  # how long a stopped fetch waits for a reply that is on its way

FetchEvent = FactsArrived | FactsIndexed | SourcePaused | ContactNeeded | SourceFailed
type Report = Callable[[ProgressUpdate], None]


def fetch_facts(
    active: ActiveLibrary, profile: str, report: Report, most: int = WELL_KNOWN_FILMS
) -> Iterator[FetchEvent]:
    """Fetch facts for the `most` best-known films, after the profile's own films if it has consented to that.

    `report` is called from several threads, but from one at a time.
    """
    home = active.home
    if not consent_of(home, profile).allows_fetching:
        raise MatineeError("Nothing is sent to Wikimedia until you say yes. Run `matinee data get facts` to agree.")
    try:
        with disk.locked(home.prepare(home.libraries) / FACTS_LOCK, silent, wait=False):
            bulk_fetch = _BulkFetch(active, profile, report, most)
            try:
                yield from bulk_fetch.run()
            except KeyboardInterrupt:
                # Index now, since there is no app to do it later for a shell user. A second Ctrl+C stops this too.
                yield from bulk_fetch.index()
                raise
    except disk.BusyError:
        raise MatineeError("Another Matinee is already fetching facts. They will be available here too.") from None


class _Plan(NamedTuple):
    """What the queues were filled for."""

    consent: Consent
    languages: tuple[str, ...]
    own: list[int]
    well_known: list[int]


class _CancelledError(Exception):
    """The request must not be sent, because the fetch has stopped or the consent has changed."""


class _BulkFetch:
    """One run of the bulk fetch. Each service has a thread, while the caller's thread plans and indexes."""

    def __init__(self, active: ActiveLibrary, profile: str, report: Report, most: int) -> None:
        self._active_library, self._home, self._profile, self._most = active, active.home, profile, most
        self._store = FactStore(self._home.facts)
        self._library = active.open(lambda step, done: report(ProgressUpdate(step, 0)))
        self._events: SimpleQueue[FetchEvent | BaseException | None] = SimpleQueue()  # None wakes the reader
        self._diary_read_at = 0.0
        # Guards everything below, and wakes a thread that has nothing to do.
        self._changed = threading.Condition()
        self._plan = _Plan(Consent.UNASKED, (), [], [])
        self._place: dict[int, int] = {}
        self._entries = FilmQueue(WIKIDATA, FILMS_PER_QUERY)
        self._leads = FilmQueue(WIKIPEDIA, ARTICLES_PER_REQUEST)
        self._entries_answered = self._leads_found = self._replies = 0
        self._is_stopped = False
        self._report, self._last_reported = report, ""

    def run(self) -> Iterator[FetchEvent]:
        self._follow_changes()
        threads = [
            threading.Thread(target=self._work_on, args=(queue,), daemon=True) for queue in (self._entries, self._leads)
        ]
        for thread in threads:
            thread.start()
        try:
            yield from self._supervise()
        finally:
            self._stop()
            for thread in threads:
                thread.join(_SECONDS_TO_FINISH)
        yield from self._take_events(0)
        yield from self.index()

    def index(self) -> Iterator[FetchEvent]:
        # A person's own film stops being private once the fetch has reached it in the list of well-known films.
        waiting = set(self._entries.films)
        try:
            self._store.mark_public(takewhile(lambda imdb: imdb not in waiting, self._plan.well_known))
            if self._active_library.index(self._library, lambda step, done: self._show_progress(step)):
                yield FactsIndexed()
        except MatineeError as error:
            yield SourceFailed(FACTS, str(error))

    def _supervise(self) -> Iterator[FetchEvent]:
        index_after = _FIRST_INDEX_AFTER
        indexed_at = 0
        while self._has_work():
            yield from self._take_events(_POLL_SECONDS)
            self._follow_changes()
            # What has arrived should not stay unsearchable through a long pause.
            is_held_up = all(each.pause_left or not each.has_work for each in (self._entries, self._leads))
            if self._has_work() and (self._replies >= index_after or (is_held_up and self._replies > indexed_at)):
                indexed_at = self._replies
                index_after = max(indexed_at * _INDEX_GROWTH, _FIRST_INDEX_AFTER)
                yield from self.index()

    def _has_work(self) -> bool:
        with self._changed:
            return not self._is_stopped and (self._entries.has_work or self._leads.has_work)

    def _stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify_all()

    def _take_events(self, wait: float) -> Iterator[FetchEvent]:
        with suppress(Empty):
            while True:
                event, wait = self._events.get(timeout=wait), 0
                if isinstance(event, BaseException):
                    raise event
                if event:
                    yield event

    def _follow_changes(self) -> None:
        """Refill the queues if the consent, the languages, the library, the diary or its picks have changed."""
        before, consent = self._plan, consent_of(self._home, self._profile)
        if not consent.allows_fetching:
            self._stop()
            return
        plan = before._replace(consent=consent, languages=wikidata_codes(self._home))
        new_library = self._active_library.newly_in_use(self._library)
        if new_library is not None:
            self._library = new_library
        if new_library is not None or consent is not before.consent:
            plan = plan._replace(own=self._own_films(consent), well_known=well_known(self._library, self._most))
        elif time.monotonic() - self._diary_read_at > _READ_DIARY_EVERY:
            plan = plan._replace(own=self._own_films(consent))
        if plan == before:
            return
        self._store.mark_private(plan.own)
        films = list(dict.fromkeys([*plan.own, *plan.well_known]))
        with self._changed:
            self._plan, self._place = plan, {imdb: place for place, imdb in enumerate(films)}
            self._entries.films = lookups.due_at_wikidata(self._store, films, plan.languages)
            self._leads.films = lookups.due_at_wikipedia(self._store, films)
            self._changed.notify_all()
        self._show_progress()

    def _own_films(self, consent: Consent) -> list[int]:
        self._diary_read_at = time.monotonic()
        return own_films(self._home, self._library, self._profile) if consent is Consent.OWN_FILMS else []

    def _work_on(self, queue: FilmQueue) -> None:
        """A service's thread."""

        def waiting(service: WikimediaService, pause: float) -> None:
            if self._is_stopped or consent_of(self._home, self._profile) is not plan.consent:
                raise _CancelledError
            self._note_pause(queue, pause)

        try:
            with closing(Client(self._home, BULK, waiting)) as client:
                while True:
                    with self._changed:
                        self._changed.wait_for(lambda: self._is_stopped or queue.has_work)
                        if self._is_stopped:
                            return
                        plan, films = self._plan, queue.next_batch()
                    try:
                        self._look_up(client, queue, films, plan.languages)
                    except _CancelledError:
                        time.sleep(_POLL_SECONDS / 5)  # the plan is about to change
                    except MatineeError as error:
                        self._handle_failure(client, queue, films, error)
        except BaseException as error:
            self._events.put(error)

    def _look_up(self, client: Client, queue: FilmQueue, films: Sequence[int], languages: tuple[str, ...]) -> None:
        started = time.monotonic()
        if queue is self._entries:
            found = lookups.fetch_from_wikidata(client, self._store, films, languages)
        else:
            found = lookups.fetch_from_wikipedia(client, self._store, films)
        with self._changed:
            # If a language was added meanwhile, these films are still due.
            is_complete = queue is self._leads or languages == self._plan.languages
            if is_complete:
                queue.note_success(films, time.monotonic() - started, client.reply_seconds)
            if queue is self._entries:
                self._queue_leads(found)
                self._entries_answered += len(films)
            self._replies += 1
            self._events.put(FactsArrived(tuple(found)) if found else None)
            self._show_progress()

    def _queue_leads(self, films: Sequence[int]) -> None:
        leads = lookups.due_at_wikipedia(self._store, [imdb for imdb in films if imdb in self._place])
        self._leads.films = sorted({*self._leads.films, *leads}, key=self._place.__getitem__)
        self._leads_found += len(leads)
        self._changed.notify_all()

    def _handle_failure(self, client: Client, queue: FilmQueue, films: Sequence[int], error: MatineeError) -> None:
        with self._changed:
            queue.note_failure(films)
            if isinstance(error, BadReplyError) and queue.failures < BULK.tries:
                client.back_off(queue.service)
                return
            queue.has_given_up = True
            if not isinstance(error, ContactNeededError):
                self._events.put(SourceFailed(FACTS, f"{error} What has arrived is kept, and the next fetch resumes."))
            elif not self._is_stopped:
                # The other service would refuse too.
                self._events.put(ContactNeeded())
                self._events.put(SourceFailed(FACTS, str(error)))
                self._stop()

    def _note_pause(self, queue: FilmQueue, seconds: float) -> None:
        with self._changed:
            if seconds > _NOTABLE_PAUSE and not queue.pause_left:
                self._events.put(SourcePaused(queue.service.name, seconds))
            if seconds > _NOTABLE_PAUSE or queue.pause_left:
                queue.pause_left = seconds
                self._show_progress()

    def _show_progress(self, step: str = "") -> None:
        with self._changed:
            total = len(self._place)
            finished = total - len({*self._entries.films, *self._leads.films})
            paused = [each for each in (self._entries, self._leads) if each.pause_left and each.has_work]
            steps = [f"Waiting {duration(each.pause_left)} for {each.service.name}" for each in paused]
            step = "; ".join(steps) or step or f"Looking up films, {finished:,} of {total:,}"
            update = ProgressUpdate(step, finished / max(total, 1), self._seconds_left() or None)
            if str(update) != self._last_reported:
                self._last_reported = str(update)
                self._report(update)

    def _seconds_left(self) -> float | None:
        """The services work side by side, so the slower one decides. Wikidata's answers add to Wikipedia's queue."""
        entries, leads = self._entries, self._leads
        share_with_leads = self._leads_found / self._entries_answered if self._entries_answered else 1
        leads_to_come = len(entries.films) * share_with_leads if entries.has_work else 0
        for_entries = entries.seconds_for(len(entries.films))
        for_leads = leads.seconds_for(len(leads.films) + leads_to_come)
        return None if for_entries is None or for_leads is None else max(for_entries, for_leads)
