"""Syncing, as commands and the app see it. Everyday commands do not import this unless the profile is synced."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from engine.errors import MatineeError
from engine.home import Home, expand_home
from engine.library.library import Library
from engine.profiles.linking.links import Links
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.replica import progress
from engine.profiles.store.profile import Profile
from engine.sync.membership import (
    OTHER_DIARY,
    SyncPausedError,
    check_not_paused,
    former_membership,
    has_work,
    leave,
    list_files,
    membership,
    remember,
)
from engine.text import counted
lazy from engine.sync.exchange import Exchange, ExchangeResult, Keep
lazy from engine.sync.folders import synced_home_warning
lazy from engine.sync.join_plan import DiaryChoice, JoinPlan
lazy from engine.sync.joiner import Joiner
lazy from engine.sync.previews import SyncReversal, latest_reversal, preview_keeping_this


class SyncResult(NamedTuple):
    label: str = ""  # of the change that it made, if it made one
    received: tuple[str, ...] = ()
    sent: bool = False
    notices: tuple[str, ...] = ()
    # The files that could not be read. They are reported for as long as that lasts.
    problems: tuple[str, ...] = ()

    @property
    def news(self) -> str:
        if len(self.received) == 1:
            return f"{self.label}. {self.received[0]}."
        return f"{self.label}: {counted(len(self.received), 'change')}." if self.received else ""

    @property
    def messages(self) -> list[str]:
        return [line for line in (self.news, *self.notices, *self.problems) if line]


class Machine(NamedTuple):
    id: str
    name: str
    heard: datetime

    def __str__(self) -> str:
        return f"{self.name} ({self.id}): last heard from {self.heard:%Y-%m-%d %H:%M}"


class SyncStatus(NamedTuple):
    folder: Path | None
    machines: tuple[Machine, ...] = ()
    paused: str = ""  # the reason, if it is paused
    problems: tuple[str, ...] = ()
    has_unsent: bool = False
    # The last sync that received anything.
    label: str = ""
    received_at: datetime | None = None
    received: tuple[str, ...] = ()
    machine: str = ""  # this one's id
    has_other_diary: bool = False

    @property
    def remarks(self) -> list[str]:
        if self.machines:
            lines = [*map(str, self.machines), f"This machine is {self.machine}."]
        else:
            lines = ["No other machine has been heard from yet."]
        if self.paused:
            lines.append(f"Syncing is paused, because {self.paused}.")
        lines += self.problems
        if self.has_unsent:
            lines.append("Some changes here have not been sent yet.")
        return lines


class Syncing:
    def __init__(self, home: Home, profile: Profile, library: Library) -> None:
        self._home, self._profile, self._library = home, profile, library

    def plan_join(
        self, folder: Path, *, diary: str | None = None, separate: bool = False, can_choose: bool = True
    ) -> JoinPlan | DiaryChoice:
        """What joining the folder would do. Nothing is written. See `Joiner.plan`."""
        joiner = Joiner(self._home, self._profile, self._links())
        return joiner.plan(expand_home(folder).absolute(), name=diary, separate=separate, can_choose=can_choose)

    def join(self, plan: JoinPlan) -> SyncResult:
        return self._result(Joiner(self._home, self._profile, self._links()).join(plan))

    def now(self, *, receive: bool = True, keep: Keep | None = None) -> SyncResult:
        """Without `receive` it only sends. `keep` says what to keep when syncing is paused."""
        member = membership(self._home, self._profile.name)
        if member is None:
            raise MatineeError(f"“{self._profile.name}” is not synced. `matinee sync FOLDER` joins a folder.")
        if keep and not self.status().paused:
            raise MatineeError("Syncing is not paused, so there is nothing to choose.")
        if not keep and not has_work(self._profile, member):
            return SyncResult(problems=self._problems())
        done = Exchange(self._home, self._profile, self._links() if receive else None).run(keep=keep)
        if done.met_other_diary and (merged := self._merge_other_diary(member.folder)):
            return merged._replace(
                label=done.label or merged.label,
                received=(*done.received, *merged.received),
                notices=(*done.notices, *merged.notices),
            )
        return self._result(done)

    def _merge_other_diary(self, folder: Path) -> SyncResult | None:
        """Two machines may each start a diary before their files meet. Merge the two if that needs no confirmation."""
        plan = self.plan_join(folder)
        return self.join(plan) if isinstance(plan, JoinPlan) and not plan.must_ask and not plan.is_own else None

    def next_reversal(self) -> SyncReversal:
        if reversal := latest_reversal(self._profile):
            return reversal
        raise MatineeError("There is no sync to reverse.")

    def reverse(self, reversal: SyncReversal) -> SyncResult:
        member = membership(self._home, self._profile.name)
        if member is None or not reversal.is_join:
            self._profile.reverse_sync(reversal.change)
            return self.try_now(receive=False) if member else SyncResult()
        # Leave first, so that the reversal cannot reach the other machines even if this program is killed.
        notice = self.leave()
        try:
            self._profile.reverse_sync(reversal.change)
        except MatineeError:
            remember(self._home, self._profile.name, member)
            raise
        return SyncResult(notices=(notice,))

    def losses(self) -> list[str]:
        """While syncing is paused: what `keep="this"` would change on the other machines, one line per film or list."""
        member = membership(self._home, self._profile.name)
        return preview_keeping_this(self._profile, member) if member and self.status().paused else []

    def try_now(self, *, receive: bool = True) -> SyncResult:
        """Like `now`, but it returns errors as problems, because they must not stop a person from using their diary."""
        try:
            return self.now(receive=receive)
        except MatineeError as error:
            return SyncResult(problems=(str(error),))

    def leave(self) -> str:
        """The diary and the folder stay as they are."""
        name = self._profile.name
        if (member := membership(self._home, name)) is None:
            raise MatineeError(f"“{name}” is not synced.")
        leave(self._home, name, member)
        return f"“{name}” no longer syncs. Its diary stays here, and {member.subfolder} stays for the other machines."

    def status(self) -> SyncStatus:
        profile, member = self._profile, membership(self._home, self._profile.name)
        if member is None:
            return SyncStatus(None)
        paused, problems = "", self._problems()
        try:
            list_files(member.subfolder)
            check_not_paused(profile, member)
        except SyncPausedError as error:
            paused = error.cause
        except MatineeError as error:
            problems = (str(error),)
        with profile.reading():
            state, has_unsent = progress.read(profile.db), progress.has_unsent(profile.db)
        machines = [Machine(each, name, _local(state.last_seen[each])) for each, name in state.hosts.items()]
        return SyncStatus(
            folder=member.folder,
            machines=tuple(sorted(machines, key=lambda each: each.heard, reverse=True)),
            paused=paused,
            problems=problems,
            has_unsent=has_unsent,
            label=state.label,
            received_at=_local(state.received_at) if state.label else None,
            received=tuple(state.received),
            has_other_diary=OTHER_DIARY in state.problems.values(),
            machine=member.machine,
        )

    @property
    def home_warning(self) -> str:
        """A warning, if the data folder itself seems to be synced by another program."""
        return synced_home_warning(self._home)

    def in_thread[Result](self, work: Callable[[Syncing], Result]) -> Callable[[], Result]:
        """Wrap `work` so that another thread can call it, with its own connection to the profile."""
        name, share_state = self._profile.name, self._profile.share_state()

        def run() -> Result:
            with closing(ProfileManager(self._home).open(name)) as profile:
                share_state(profile)
                return work(Syncing(self._home, profile, self._library))

        return run

    def _links(self) -> Links:
        return Links(self._library, self._profile, stored=True)

    def _result(self, done: ExchangeResult) -> SyncResult:
        notices = (*done.notices, *filter(None, [self._profile.backup_error]))
        self._profile.backup_error = ""
        return SyncResult(done.label, tuple(done.received), done.sent, notices, self._problems())

    def _problems(self) -> tuple[str, ...]:
        with self._profile.reading():
            problems = progress.read(self._profile.db).problems
        names: dict[str, list[str]] = {}
        for name, problem in sorted(problems.items()):
            names.setdefault(problem, []).append(name)
        messages = []
        for problem, (first, *rest) in names.items():
            others = f" (and {counted(len(rest), 'other')})" if rest else ""
            messages.append(f"In the sync folder, {first}{others} {problem}.")
        return tuple(messages)


def send_changes(home: Home, name: str) -> str:
    """Write a profile's files now, if it is synced. No library is needed. Returns why that failed, if it did."""
    if membership(home, name) is None:
        return ""
    try:
        with closing(ProfileManager(home).open(name)) as profile:
            Exchange(home, profile, None).run()
            with profile.reading():
                is_unsent = progress.has_unsent(profile.db)
    except MatineeError as error:
        return str(error)
    return "The sync folder gets this change at the next sync." if is_unsent else ""


def after_restoring(home: Home, profile: Profile) -> str:
    """What restoring a backup means for syncing. Empty for a profile that never synced."""
    if membership(home, profile.name):
        return str(SyncPausedError("a backup was restored here"))
    former = former_membership(home, profile.name)
    if not (former or profile.meta("sync")):
        return ""
    return f"“{profile.name}” no longer syncs. `matinee sync {former.folder if former else 'FOLDER'}` joins again."


def _local(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()
