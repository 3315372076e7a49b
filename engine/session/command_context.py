"""Opening sessions for one command."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from engine.build.installed.active_library import ActiveLibrary
from engine.errors import MatineeError
from engine.home import Home, WriteError
from engine.library.fact_store import FactStore
from engine.profiles.manage.guests import Guests
from engine.profiles.manage.profile_manager import ProfileManager
from engine.progress import Progress
from engine.recommend.recommender import Methods
from engine.session.session import Session
from engine.state.known_facts import FactsCache
from engine.state.session_state import SessionState

if TYPE_CHECKING:
    from engine.sync.syncing import Syncing


class CommandContext:
    """With `data`, that data set stands in for the library. With `members`, names are the community's members."""

    def __init__(
        self, home: Home, *, data: Path | None = None, encoding: str | None = None, members: bool = False
    ) -> None:
        self._home = home
        self._guests, self._active_library = Guests(ProfileManager(home)), ActiveLibrary(home)
        self._data, self._encoding, self.members = data, encoding, members
        self._facts = FactsCache(FactStore(home.facts))
        self._methods: Methods
        self._state: SessionState | None = None

    def open(self, name: str | None, progress: Progress) -> Session:
        """The session that the command is for. A profile that cannot be opened is found out before any compiling."""
        profile = None if self.members else self._guests.open_guest_or_profile(name)
        if self._data:
            self._methods = Methods(self._active_library.open_dataset(self._data, progress, encoding=self._encoding))
        else:
            self._methods = Methods(self._active_library.open(progress))
        if profile is None:
            return Session(SessionState.for_member(self._methods, name or "", self._facts))
        self._state = state = SessionState(self._methods, profile, store_links=not self._data, facts=self._facts)
        state.warn(self._active_library.notice)
        return Session(state)

    @property
    def syncing(self) -> Syncing:
        if self._state is None or self._data or self._guests.holds(self._state.profile):
            raise MatineeError("Only a profile can be synced, and not a guest or with --data.")
        return self._state.syncing(self._home)

    @contextmanager
    def synced(self) -> Iterator[None]:
        """Around a command: take in the other machines' changes first, and send this one's afterwards."""
        state = self._state
        if state is None or not state.is_synced(self._home):
            yield
            return
        syncing = state.syncing(self._home)
        told = syncing.try_now(receive=not self._data).messages
        revision = state.profile.revision
        try:
            yield
        finally:
            if state.profile.revision != revision:
                told += syncing.try_now(receive=False).messages
            for line in dict.fromkeys(told):
                state.warn(line)

    def index_facts_if_missing(self, progress: Progress) -> None:
        """For a library that is newer than the facts. A stale index will do, so a command never waits for a fetch."""
        library = self._methods.library
        if self._facts.stamp and library.index_stamp is None:
            # On a disk that takes nothing, the answers come from what there is, and say so.
            with suppress(WriteError):
                self._active_library.index(library, progress)
            library.follow_index()

    def open_others(self, host: Session, names: tuple[str, ...]) -> list[Session]:
        """The sessions of the others in a group, profiles or guests, each once."""
        others: dict[str, Session] = {}
        for name in names:
            if self.members:
                other = Session(SessionState.for_member(self._methods, name))
            else:
                other = Session(
                    SessionState(self._methods, self._guests.open_guest_or_profile(name), store_links=False)
                )
            if other.name != host.name:
                others.setdefault(other.name, other)
        if not others:
            raise MatineeError(f"--with needs somebody other than “{host.name}”.")
        return list(others.values())
