"""Opening sessions for one command."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.build.installed.active_library import ActiveLibrary
from engine.errors import MatineeError
from engine.home import Home, WriteError
from engine.library.fact_store import FactStore
from engine.profiles.manage.guests import Guests
from engine.profiles.manage.profile_manager import ProfileManager
from engine.progress import Progress
from engine.recommend.recommender import Methods
from engine.session.session import Session
from engine.sources.store import SourceStore
from engine.state.facts_cache import FactsCache
from engine.state.session_state import SessionState
lazy from engine.discover.arrivals import take_arrivals
lazy from engine.playing.playing import Playing
lazy from engine.sources.history import ServerHistory
lazy from engine.sources.manager import SourceManager
lazy from engine.sync.syncing import Syncing


class CommandContext:
    """With `data`, that data set is used as the library. With `members`, names refer to community members."""

    def __init__(
        self, home: Home, *, data: Path | None = None, encoding: str | None = None, members: bool = False
    ) -> None:
        self._home = home
        self._guests, self._active_library = Guests(ProfileManager(home)), ActiveLibrary(home)
        self._data, self._encoding, self.members = data, encoding, members
        self._facts = FactsCache(FactStore(home.facts))
        self._source_store = SourceStore(home.sources)
        self._methods: Methods
        self._state: SessionState | None = None

    def open(self, name: str | None, progress: Progress) -> Session:
        """Open the command's session. The profile is opened first, so that any error comes before slow compiling."""
        profile = None if self.members else self._guests.open_guest_or_profile(name)
        if self._data:
            self._methods = Methods(self._active_library.open_dataset(self._data, progress, encoding=self._encoding))
        else:
            self._methods = Methods(self._active_library.open(progress))
        if profile is None:
            return Session(SessionState.for_member(self._methods, name or "", self._facts, self._source_store))
        self._state = state = SessionState(
            self._methods,
            profile,
            store_links=not self._data,
            facts=self._facts,
            sources=self._source_store,
        )
        if not (self._data or self._guests.is_guest(profile)):
            state.home = self._home
        state.warn(self._active_library.notice)
        if not self._data:
            self._match_sources(state, progress)
        return Session(state)

    def _match_sources(self, state: SessionState, progress: Progress) -> None:
        """After a change of library. If the result cannot be stored, the lists are still read by their ids."""
        with suppress(MatineeError):
            for source in state.availability.sources:
                if source.has_expired:
                    self.sources.delete_list_if_expired(source)
                    state.refresh_availability()
            for source in state.availability.unmatched_sources:
                self.sources.match_to_library(source, progress)
                state.refresh_availability()

    @property
    def syncing(self) -> Syncing:
        if self._state is None or self._data or self._guests.is_guest(self._state.profile):
            raise MatineeError("Only profiles can be synced. Guests cannot, and neither can a command with --data.")
        return self._state.syncing(self._home)

    @property
    def sources(self) -> SourceManager:
        return SourceManager(self._home, self._methods.library)

    @property
    def playing(self) -> Playing:
        assert self._state is not None
        return Playing(self._home, self._state)

    def take_arrivals(self) -> str:
        """A sentence about watchlist films that have become available, if there are any. It is given only once."""
        if self._state is None or self._data or not self._home.sources.exists():
            return ""
        self._state.refresh_availability()
        return take_arrivals(self._home, self._state)

    @property
    def has_server_history(self) -> bool:
        """Guests have none, and neither does a command with --data."""
        return not (self._state is None or self._data or self._guests.is_guest(self._state.profile))

    @property
    def server_history(self) -> ServerHistory:
        if self._state is None or not self.has_server_history:
            raise MatineeError("A server's history can be added only to a profile, and not with --data.")
        return Session(self._state).server_history(self._home)

    @contextmanager
    def synced(self) -> Iterator[None]:
        """Wraps a command: receive the other machines' changes first, and send this machine's afterwards."""
        state = self._state
        if state is None or not state.is_synced(self._home):
            yield
            return
        syncing = state.syncing(self._home)
        messages = syncing.try_now(receive=not self._data).messages
        revision = state.profile.revision
        try:
            yield
        finally:
            if state.profile.revision != revision:
                messages += syncing.try_now(receive=False).messages
            for line in dict.fromkeys(messages):
                state.warn(line)

    def index_facts_if_missing(self, progress: Progress) -> None:
        """Index the facts for a library that has no usable index. A stale index is kept, so commands stay fast."""
        library = self._methods.library
        if self._facts.stamp and not library.has_fact_index:
            # If the index cannot be written, results come from the data there is, and say so.
            with suppress(WriteError):
                self._active_library.index(library, progress)
            library.follow_index()

    def open_others(self, host: Session, names: tuple[str, ...]) -> list[Session]:
        """Sessions for the other people in a group, whether profiles or guests, without duplicates."""
        others: dict[str, Session] = {}
        for name in names:
            if self.members:
                other = Session(SessionState.for_member(self._methods, name, sources=self._source_store))
            else:
                profile = self._guests.open_guest_or_profile(name)
                other = Session(SessionState(self._methods, profile, store_links=False, sources=self._source_store))
            if other.name != host.name:
                others.setdefault(other.name, other)
        if not others:
            raise MatineeError(f"--with needs somebody other than “{host.name}”.")
        return list(others.values())
