"""Running the engine's long jobs behind the app."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import TYPE_CHECKING

from textual.dom import DOMNode

from engine.errors import MatineeError
from engine.session.app_context import AppContext
from tui.model.jobs import Jobs, JobState
from tui.model.status import Status
from tui.runtime.threads import in_the_background

if TYPE_CHECKING:
    from engine.build.jobs.runner import Job
    from engine.sync.following import FeedNews, Following
    from engine.sync.syncing import SyncResult

# How often the folder is looked at while nothing changes here.
_SYNC_SECONDS = 5


class Background:
    """`owner` holds the workers, which end with it. `moved_on` is called after each of a job's events."""

    def __init__(self, owner: DOMNode, context: AppContext, status: Status, moved_on: Callable[[], None]) -> None:
        self._owner, self._context, self._status, self._moved_on = owner, context, status, moved_on
        self.jobs = Jobs()
        self._facts_resumed_for: tuple[str, str] | None = None  # the profile and the catalogue
        self._is_syncing = self._is_reading_feed = self._has_looked_at_home = False
        self._synced: tuple[object, float] = None, 0.0  # the session's stamp, and when
        self._sync_problems: tuple[str, ...] = ()

    def prepare_if_needed(self) -> None:
        if self._context.needs_preparing:
            from engine.build.jobs.runner import Prepare

            self.start(Prepare())

    def resume_facts(self) -> None:
        """Once for each profile and library, where the person has agreed. With no network, it says nothing."""
        context = self._context
        opened = (context.profile_name, context.session.library.catalogue_id)
        if opened != self._facts_resumed_for:
            self._facts_resumed_for = opened
            self._owner.workers.cancel_group(self._owner, "facts")
            self.jobs.facts = JobState()
            if context.may_fetch_facts:
                from engine.build.jobs.runner import GetFacts

                self.start(GetFacts(context.profile_name), quietly=True)

    def keep_in_step(self) -> None:
        """Call between keys. In threads, it syncs after a change and every few seconds, and reads the feed."""
        context, (stamp, last) = self._context, self._synced
        if not self._has_looked_at_home:
            self._has_looked_at_home = True
            self._status.attempt(context.warn_once_if_home_is_synced)
        if self._is_syncing or (stamp == context.session.version and time.monotonic() - last < _SYNC_SECONDS):
            return
        self._synced = context.session.version, time.monotonic()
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
            # One that could not even be noted as tried would be tried again every few seconds.
            self._is_reading_feed = following.is_due
        else:
            self._is_reading_feed = False
            if done[0] and done[0].is_news:
                self._status.say(str(done[0]))
        self._moved_on()

    async def _sync(self, work: Callable[[], SyncResult]) -> None:
        done: list[SyncResult] = []
        # If the profile cannot be opened, the app itself is about to say so.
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
                self._moved_on()

    def start(self, job: Job, *, quietly: bool = False) -> None:
        """In place of the one of its kind that is running."""
        from engine.build.jobs.runner import GetFacts

        state = JobState(job)
        if isinstance(job, GetFacts):
            self.jobs.facts, group = state, "facts"
        else:
            self.jobs.library, group = state, "library"
        self._owner.run_worker(self._follow(job, state, quietly=quietly), group=group, exclusive=True)

    def stop_download(self) -> None:
        self._owner.workers.cancel_group(self._owner, "library")
        self.jobs.library = JobState()
        self._status.say("Stopped. Ctrl+G takes the download up where it left off.")
        self.prepare_if_needed()

    async def _follow(self, job: Job, state: JobState, *, quietly: bool) -> None:
        from engine.build.events import Finished, LibraryInUse
        from engine.build.jobs.runner import Get, run_job

        async with aclosing(run_job(self._context.home, job)) as events:
            async for event in events:
                state.take(event)
                if isinstance(event, LibraryInUse) and isinstance(job, Get):
                    diaries = [str(diary) for diary in event.diaries if diary.profile == self._context.profile_name]
                    self._status.say(" ".join([str(event), *diaries, *event.credits]))
                elif isinstance(event, Finished) and state.failures and not quietly:
                    self._status.complain(" ".join(state.failures))
                self._moved_on()
