"""The app's background work: downloads, compiling, syncing and reading the Letterboxd feed."""

import time
from collections.abc import Callable
from contextlib import aclosing, suppress

from textual.dom import DOMNode

from engine.build.wikimedia.consent import CONTACT_NEEDED
from engine.errors import MatineeError
from engine.session.app_context import AppContext
from tui.model.jobs import Jobs, JobState
from tui.model.status import Status
from tui.runtime.threads import in_the_background
from tui.source_refresher import SourceRefresher
lazy from engine.build.events import FactsAdded, Finished, LibraryInUse, SourcePaused
lazy from engine.build.jobs.runner import Get, GetFacts, Job, Prepare, UseFacts, run_job
lazy from engine.sync.following import FeedNews, Following
lazy from engine.sync.syncing import SyncResult

# How often to check the sync folder while the diary is not being changed.
_SYNC_SECONDS = 5


class Background:
    """The workers belong to `owner`, and end with it. `on_change` is called whenever there is something new to show."""

    def __init__(self, owner: DOMNode, context: AppContext, status: Status, on_change: Callable[[], None]) -> None:
        self._owner, self._context, self._status, self._on_change = owner, context, status, on_change
        self.jobs = Jobs()
        self.sources = SourceRefresher(owner, context, status, self.jobs, on_change)
        self._facts_resumed_for: tuple[str, str] | None = None  # the profile and the catalogue
        self._is_syncing = self._is_reading_feed = self._has_checked_home = False
        self._last_sync: tuple[object, float] = None, 0.0  # the session's version at the last sync, and its time
        self._sync_problems: tuple[str, ...] = ()

    def prepare_if_needed(self) -> None:
        if self._context.needs_preparing:
            self.start(Prepare())

    def resume_facts(self) -> None:
        """Resume fetching facts if the user has agreed, once per profile and library. Failures are not shown."""
        if self._opened != self._facts_resumed_for and not self.jobs.is_adding_facts_file:
            self._facts_resumed_for = self._opened
            self._cancel_facts()
            if self._context.may_fetch_facts:
                self.start(GetFacts(self._context.profile_name), quietly=True)

    @property
    def _opened(self) -> tuple[str, str]:
        return self._context.profile_name, self._context.session.library.catalogue_id

    def sync_if_due(self) -> None:
        """Sync after a change or every few seconds, and read the feed when it is due. Call it between keys."""
        context, (version, last) = self._context, self._last_sync
        if not self._has_checked_home:
            self._has_checked_home = True
            self._status.attempt(context.warn_once_if_home_is_synced)
        if self._is_syncing or (version == context.session.version and time.monotonic() - last < _SYNC_SECONDS):
            return
        self._last_sync = context.session.version, time.monotonic()
        if not self._is_reading_feed and context.is_following and context.following.is_due:
            self._is_reading_feed = True
            self._owner.run_worker(self._read_feed(context.following), group="feed")
        if context.is_synced:
            self._is_syncing = True
            work = context.syncing.in_thread(lambda syncing: syncing.try_now())
            self._owner.run_worker(self._sync(work), group="sync")

    async def _read_feed(self, following: Following) -> None:
        done: list[FeedNews | None] = []
        try:
            await in_the_background(lambda still_wanted: done.append(following.check()))
        except MatineeError as error:
            self._status.add_warnings([str(error)])
            # If the attempt could not be recorded, leave the flag set, or it would be retried every few seconds.
            self._is_reading_feed = following.is_due
        else:
            self._is_reading_feed = False
            if done[0] and done[0].is_news:
                self._status.say(str(done[0]))
        self._on_change()

    async def _sync(self, work: Callable[[], SyncResult]) -> None:
        done: list[SyncResult] = []
        # If the profile cannot be opened, the app will report that itself.
        with suppress(MatineeError):
            await in_the_background(lambda still_wanted: done.append(work()))
        self._is_syncing = False
        for synced in done:
            new_problems = [each for each in synced.problems if each not in self._sync_problems]
            self._sync_problems = synced.problems
            if synced.news:
                self._status.say(f"{synced.news} Ctrl+Y shows more.")
            self._status.add_warnings([*synced.notices, *new_problems])
            if synced.label or synced.notices or new_problems:
                self._on_change()

    def start(self, job: Job, *, quietly: bool = False) -> None:
        """Start a job, cancelling any running job of the same kind."""
        state = JobState(job)
        if isinstance(job, GetFacts):
            self._facts_resumed_for = self._opened
        if isinstance(job, GetFacts | UseFacts):
            self.jobs.facts, group = state, "facts"
        else:
            self.jobs.library, group = state, "library"
        self._owner.run_worker(self._run(job, state, quietly=quietly), group=group, exclusive=True)

    def stop_download(self) -> None:
        self._owner.workers.cancel_group(self._owner, "library")
        self.jobs.library = JobState()
        self._status.say("Stopped. Press Ctrl+G to resume the download.")
        self.prepare_if_needed()

    def stop_facts(self) -> None:
        self._cancel_facts()
        self._status.say("Stopped. The fetch resumes at the next launch, or with Ctrl+G.")
        self.prepare_if_needed()

    def _cancel_facts(self) -> None:
        self._owner.workers.cancel_group(self._owner, "facts")
        self.jobs.facts = JobState()

    async def _run(self, job: Job, state: JobState, *, quietly: bool) -> None:
        async with aclosing(run_job(self._context.home, job)) as events:
            async for event in events:
                state.update(event)
                if isinstance(event, LibraryInUse) and isinstance(job, Get):
                    diaries = [str(diary) for diary in event.diaries if diary.profile == self._context.profile_name]
                    self._status.say(" ".join([str(event), *diaries, *event.credits]))
                elif isinstance(event, FactsAdded):
                    self._status.say(str(event))
                elif isinstance(event, SourcePaused):
                    self._status.say(f"{event} Ctrl+G can stop it.")
                elif isinstance(event, Finished) and state.needs_contact:
                    # A dialog that opened by itself would take the keys that the person is typing.
                    self._status.say(f"{CONTACT_NEEDED} Press Ctrl+G to give one.")
                elif isinstance(event, Finished) and state.failures and not quietly:
                    self._status.show_error(" ".join(state.failures))
                self._on_change()
        if isinstance(job, UseFacts):
            self._facts_resumed_for = None  # it may have taken the place of a fetch
