"""Refreshing the sources in the background, so that no key waits for a drive or a server."""

import time
from collections.abc import Callable, Hashable

from textual.dom import DOMNode

from engine.errors import MatineeError
from engine.session.app_context import AppContext
from engine.sources.store import Source
from tui.model.jobs import Jobs
from tui.model.status import Status
from tui.runtime.threads import in_the_background
lazy from engine.sources.history import News

# While the app stays open, a source is left alone for this long, so that its drive can sleep.
_PAUSE_SECONDS = 3600


class SourceRefresher:
    """Each source has a worker of its own, so one that hangs does not hold up the others."""

    def __init__(
        self, owner: DOMNode, context: AppContext, status: Status, jobs: Jobs, on_change: Callable[[], None]
    ) -> None:
        self._owner, self._context, self._status, self._on_change = owner, context, status, on_change
        self._progress = jobs.sources
        self._started_at: dict[Hashable, float] = {}  # by `_attempt`
        # The time of the list that each profile's history was last read from, by profile and source.
        self._history_read: dict[tuple[str, int], float | None] = {}
        self._doubts_shown: set[str] = set()

    def start_any_due(self) -> None:
        session = self._context.session
        if not session.availability.sources or session.library.is_preview:
            return
        unmatched = session.availability.unmatched_sources
        for source in session.availability.sources:
            started = self._started_at.get(self._attempt(source), 0)
            if (source.is_due or source in unmatched) and time.time() - started > _PAUSE_SECONDS:
                self.start(source, refresh=source.is_due, quietly=source.refreshed_at is not None)
            self._add_watched_if_new(source)

    def start(self, source: Source, *, refresh: bool = True, quietly: bool = False) -> None:
        """Without `refresh`, the last list is only matched to the library. `quietly` reports only a new failure."""
        if source.id not in self._progress:
            self._progress[source.id] = "Starting"
            self._started_at[self._attempt(source)] = time.time()
            self._owner.run_worker(self._run(source, refresh=refresh, quietly=quietly), group="sources")

    def _attempt(self, source: Source) -> Hashable:
        """A new library, or a new index of its facts, is a reason to start again at once."""
        session = self._context.session
        return source.id, session.library.catalogue_id, session.version.fact_index

    def _add_watched_if_new(self, source: Source) -> None:
        """The list may also be new because a command refreshed it, or because another profile is now open."""
        whose = self._context.profile_name, source.id
        if source.kind.has_history and self._history_read.get(whose) != source.refreshed_at:
            self._history_read[whose] = source.refreshed_at
            if self._context.follows_a_server:
                update = self._context.with_server_history(lambda history: history.update(source))
                self._owner.run_worker(self._add_watched(update), group="sources")

    async def _add_watched(self, update: Callable[[], News | None]) -> None:
        news = None
        try:
            news = await in_the_background(lambda still_wanted: update())
        except MatineeError as error:
            self._status.add_warnings([str(error)])
        if news:
            sentences = [str(news)] if news.added else []
            if news.doubt and news.doubt not in self._doubts_shown:
                self._doubts_shown.add(news.doubt)
                sentences.append(f"{news.doubt} To answer, press Ctrl+O, then H.")
            if sentences:
                self._status.say(" ".join(sentences))
        self._on_change()

    async def _run(self, source: Source, *, refresh: bool, quietly: bool) -> None:
        update = self._context.source_update(source, refresh=refresh)

        def work(still_wanted: Callable[[], bool]) -> Source:
            def progress(step: str, share: float) -> None:
                if not still_wanted():
                    raise MatineeError("Stopped.")
                self._progress[source.id] = f"{share:.0%} {step}"

            return update(progress)

        try:
            self._report(source, await in_the_background(work), quietly=quietly)
        except MatineeError as error:
            if any(each.id == source.id for each in self._context.session.availability.sources):
                self._status.add_warnings([str(error)])
        finally:
            del self._progress[source.id]
        self._on_change()

    def _report(self, before: Source, after: Source, *, quietly: bool) -> None:
        if after.error:
            if not quietly or after.error != before.error:
                self._status.show_error(after.failure)
        elif not quietly:
            self._status.say(f"Refreshed “{after.name}”: {self._context.session.source_contents(after)}.")
