"""What the app keeps open while it runs, and how that stays up to date with other programs' changes."""

from collections.abc import Callable
from contextlib import closing
from functools import cached_property, partial
from typing import NamedTuple
lazy from pathlib import Path

from engine.build.fetching import prompts
from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.film import Film
from engine.diary.undo import UndoAction
from engine.home import Home
from engine.library.fact_store import OpenFactStore
from engine.profiles.manage.profile_manager import ProfileManager
from engine.progress import Progress
from engine.recommend.recommender import Methods
from engine.session.movie_night import MovieNight
from engine.session.session import Session
from engine.sources.store import Source, SourceStore
from engine.state.facts_cache import FactsCache
from engine.state.posters import RecentPosters
from engine.state.session_state import SessionState
lazy from engine.discover.arrivals import take_arrivals
lazy from engine.importing.answers import Answers
lazy from engine.importing.batch import ImportBatch
lazy from engine.importing.report import Report
lazy from engine.playing.playing import Playing
lazy from engine.run_in_subprocess import run_in_subprocess
lazy from engine.sources.history import ServerHistory
lazy from engine.sources.manager import SourceManager, update_source
lazy from engine.sync.folders import synced_home_warning
lazy from engine.sync.following import Following
lazy from engine.sync.syncing import Syncing


class LatestUndo(NamedTuple):
    """The change that undo or redo would act on, and the session whose diary it is in."""

    session: Session
    action: UndoAction


class UndoResult(NamedTuple):
    film: Film | None  # the film that the change was about
    names: list[str]  # the people whose diaries changed
    problems: list[str]  # a sentence for each diary that could not be changed


class AppContext:
    """The profile is opened at once, so that any problem with it is reported before the app starts."""

    session: Session
    movie_night: MovieNight

    def __init__(self, home: Home, profile: str | None = None) -> None:
        self.home, self._profile_manager = home, ProfileManager(home)
        self._first_profile = self._profile_manager.open(profile)
        self._state: SessionState | None = None
        self._source_store = SourceStore(home.sources)
        self._posters = RecentPosters(home)
        self._fact_store = OpenFactStore(home.facts)
        self._facts = FactsCache(self._fact_store, self._posters)

    @cached_property
    def _active_library(self) -> ActiveLibrary:
        return ActiveLibrary(self.home)

    @property
    def is_open(self) -> bool:
        """Whether there is a session. There is none until some library has been compiled."""
        return self._state is not None

    @property
    def profile_name(self) -> str:
        return self._state.profile.name if self._state else self._first_profile.name

    @property
    def needs_preparing(self) -> bool:
        """Whether the chosen library has yet to be compiled."""
        return self._state is None or self._active_library.needs_preparing

    @property
    def should_offer_todays_films(self) -> bool:
        return prompts.should_ask(self.home)

    @property
    def pending_offer(self) -> str:
        """A line about a download that was left unfinished, or about titles that are months old."""
        offer = prompts.pending_offer(self.home)
        return offer.line if offer else ""

    @property
    def may_fetch_facts(self) -> bool:
        return self._posters.consent(self.profile_name).allows_fetching

    @property
    def is_synced(self) -> bool:
        return self._host.is_synced(self.home)

    @property
    def syncing(self) -> Syncing:
        return self._host.syncing(self.home)

    @property
    def sources(self) -> SourceManager:
        """Safe to use in a thread. `refresh_profiles` brings its changes into the session."""
        return SourceManager(self.home, self._host.library)

    def source_update(self, source: Source, *, refresh: bool) -> Callable[[Progress], Source]:
        """The work of refreshing a source, or of only matching it to the library, for a thread to wait for."""
        return partial(run_in_subprocess, partial(update_source, self.home, self._host.library.folder, source, refresh))

    @cached_property
    def playing(self) -> Playing:
        return Playing(self.home, self._host)

    def with_server_history[Result](self, work: Callable[[ServerHistory], Result]) -> Callable[[], Result]:
        """Binds `work` to the profile that is open now, with a connection of its own, for a thread to call."""
        name, methods = self.profile_name, self._host.methods

        def run() -> Result:
            with closing(SessionState(methods, self._profile_manager.open(name))) as state:
                return work(Session(state).server_history(self.home))

        return run

    @property
    def follows_a_server(self) -> bool:
        """A cheap test, which loads no importer."""
        return bool(self.home.personal("server-history").get(self.profile_name))

    @property
    def following(self) -> Following:
        """The Letterboxd follower for the profile that is open now. Safe to use in a thread."""
        name, methods = self.profile_name, self._host.methods

        def import_entries(batch: ImportBatch) -> Report:
            with closing(SessionState(methods, self._profile_manager.open(name))) as state:
                return Session(state).import_batch(batch)

        return Following(self.home, name, import_entries)

    @property
    def is_following(self) -> bool:
        return bool(self.home.personal("follow").get(self.profile_name))

    def warn_once_if_home_is_synced(self) -> None:
        if (warning := synced_home_warning(self.home)) and warning != self.home.setting("carried"):
            self._host.warn(warning)
            self.home.remember("carried", warning)

    def refresh_library(self) -> bool:
        """Switch to the active library if it has changed. Returns whether the catalogue is a different one now.

        New facts, and a new index of them, are picked up too. Those only change the session's version.
        """
        if self._state:
            self._state.refresh_facts()
        before = self._state.library if self._state else None
        library = self._active_library.newly_in_use(before)
        if library is None:
            return False
        if self._state is None:
            self._set_host(
                SessionState(Methods(library), self._first_profile, facts=self._facts, sources=self._source_store)
            )
        else:
            self._state.switch_to(Methods(library), self._state.profile)
        self._host.warn(self._active_library.notice)
        return before is not None and before.catalogue_id != library.catalogue_id

    def refresh_profiles(self) -> None:
        """Pick up other programs' changes to the open profiles. Raises ProfileGoneError if the host's is gone."""
        self._host.refresh()
        self.movie_night.refresh()

    def on_idle(self) -> None:
        """Call when the person pauses. It closes the facts file, and makes any backups that are due."""
        self._fact_store.close_if_idle()
        for state in self._people:
            state.profile.back_up_if_due()
            state.save_shown_films()

    def take_arrivals(self) -> str:
        """A sentence about watchlist films that have become available, if there are any. It is given only once."""
        if not self._host.availability.sources:
            return ""
        return take_arrivals(self.home, self._host)

    def take_warnings(self) -> list[str]:
        return [warning for state in self._people for warning in state.take_warnings()]

    def close(self) -> None:
        self._fact_store.close()
        if self._state is None:
            self._first_profile.close()
        else:
            self._send_changes()
            self.movie_night.close()
            self._state.close()

    def next_undo(self, *, redo: bool) -> LatestUndo | None:
        """At a movie night, the latest change may be in somebody else's diary."""
        sessions = (self.session, *map(Session, self.movie_night.others))
        found = [LatestUndo(each, action) for each in sessions if (action := each.next_undo(redo=redo))]
        eligible = [each for each in found if each.session is self.session or each.action.handled_at]
        return max(eligible, key=lambda each: each.action.handled_at, default=None)

    def read_history(self, path: Path, answers: Answers) -> ImportBatch:
        """Safe in a thread, as `import_batch` is."""
        with closing(SessionState(self._host.methods, self._profile_manager.open(self.profile_name))) as state:
            return Session(state).read_history(path, answers)

    def apply_undo(self, latest: LatestUndo) -> UndoResult:
        """A viewing that was logged for everybody is removed from every diary, or put back in each."""
        film = latest.session.apply_undo(latest.action)
        others, problems = self.movie_night.undo_for_others(latest.session.name, latest.action)
        return UndoResult(film, [latest.session.name, *others], problems)

    def import_batch(self, batch: ImportBatch, progress: Progress, *, preview: bool) -> Report:
        """Safe in a thread: it uses its own connection, so the screen never reads uncommitted changes."""
        state = SessionState(self._host.methods, self._profile_manager.open(self.profile_name))
        with closing(state):
            report = Session(state).import_batch(batch, progress, preview=preview)
        for warning in state.take_warnings():
            self._host.warn(warning)
        return report

    def profile_names(self) -> list[str]:
        return self._profile_manager.names()

    def use_profile(self, name: str | None) -> None:
        """Switch profile. This replaces `session` and `movie_night`."""
        self._send_changes()
        host, night = self._host, self.movie_night
        self._set_host(
            SessionState(host.methods, self._profile_manager.open(name), facts=self._facts, sources=self._source_store)
        )
        self._profile_manager.use(self.profile_name)
        night.close()
        host.close()
        for warning in host.take_warnings():
            self._host.warn(warning)

    def add_profile(self, name: str) -> None:
        self.use_profile(self._profile_manager.add(name))

    def rename_profile(self, new_name: str) -> None:
        name = self.profile_name
        # Windows neither renames nor deletes a file that is open.
        self._host.close()
        try:
            name = self._profile_manager.rename(name, new_name)
        finally:
            self._host.switch_to(self._host.methods, self._profile_manager.open(name))

    def delete_profile(self) -> None:
        name = self.profile_name
        self._host.close()
        try:
            self._profile_manager.delete(name)
        except BaseException:
            self._host.switch_to(self._host.methods, self._profile_manager.open(name))
            raise
        self.use_profile(None)

    @property
    def _people(self) -> list[SessionState]:
        return [self._state, *self.movie_night.others] if self._state else []

    @property
    def _host(self) -> SessionState:
        assert self._state is not None
        return self._state

    def _send_changes(self) -> None:
        for state in self._people:
            if not state.profile.is_unsaved and state.is_synced(self.home):
                for line in state.syncing(self.home).try_now(receive=False).messages:
                    self._host.warn(line)

    def _set_host(self, state: SessionState) -> None:
        self._state, state.home = state, self.home
        vars(self).pop("playing", None)
        self.session = Session(state)
        self.movie_night = MovieNight(state, self._profile_manager)
