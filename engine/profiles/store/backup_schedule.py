"""Deciding when to back up an open profile. Changes trigger backups, so a program that is killed still leaves one."""

import threading
import time
from contextlib import closing, suppress

from engine.errors import MatineeError
from engine.home import WriteError
from engine.profiles.store.backups import Backups
from engine.profiles.store.database import connect, read_meta, translating_errors

DAY = 24 * 60 * 60
# In seconds: how long a change may wait for a backup while the app is open, and the wait before a retry.
BACKUP_DELAY = 5 * 60


class BackupSchedule:
    """Copies are made on a thread with its own connection, so that backing up a large profile does not delay keys."""

    def __init__(self, backups: Backups) -> None:
        self.backups = backups
        self.problem = ""
        # These are wall-clock times, because that clock keeps running while the machine sleeps.
        self._waiting_since: float | None = None
        self._daily_at: float | None = None
        self._failed_at: float | None = None
        self._copying: threading.Thread | None = None

    def changed(self) -> None:
        """Call after a change is committed. Starts the daily backup if it is due."""
        self._waiting_since = self._waiting_since or time.time()
        if self._can_start() and self._daily_is_due():
            self._start("daily")

    def catch_up(self, revision: str) -> None:
        """Schedule a backup if the newest one is not at this revision, as happens when a program is killed."""
        for newest in self.backups.all()[:1]:
            with suppress(MatineeError), translating_errors(newest.path), closing(connect(newest.path)) as db:
                if read_meta(db, "revision") == revision:
                    return
        self._waiting_since = self._waiting_since or time.time()

    def idle(self) -> None:
        if self._waiting_since and not _is_within(BACKUP_DELAY, self._waiting_since) and self._can_start():
            self._start(*self._take_due_reasons())

    def finish(self, *, known_intact: bool) -> None:
        """Back up any waiting changes now. If the profile is known to be intact, only a daily copy is checked."""
        self.wait()
        if self._waiting_since:
            self._make(*self._take_due_reasons(), known_intact=known_intact)

    def before(self, job: str) -> None:
        """Back up before a large change. The change can be undone, so it goes ahead even if the backup fails."""
        self.wait()
        try:
            self._copy(job)
        except WriteError as error:
            self._fail(
                f"There is no backup from before the {job}, but what is saved can be undone: {self._cause(error)}"
            )

    def wait(self) -> None:
        if self._copying:
            self._copying.join()

    def _take_due_reasons(self) -> list[str]:
        self._waiting_since = None
        return ["daily", "latest"] if self._daily_is_due() else ["latest"]

    def _can_start(self) -> bool:
        return not (self._copying and self._copying.is_alive()) and not _is_within(BACKUP_DELAY, self._failed_at)

    def _daily_is_due(self) -> bool:
        if not _is_within(DAY, self._daily_at):
            made = (each.made.timestamp() for each in self.backups.all() if each.reason == "daily")
            self._daily_at = next((moment for moment in made if _is_within(DAY, moment)), None)
        return self._daily_at is None

    def _start(self, *reasons: str) -> None:
        self._copying = threading.Thread(target=self._make, args=reasons, name="backup")
        self._copying.start()

    def _make(self, *reasons: str, known_intact: bool = False) -> None:
        try:
            for reason in reasons:
                self._copy(reason, check=reason == "daily" or not known_intact)
        except MatineeError as error:
            self._waiting_since = self._waiting_since or time.time()
            self._fail(f"Your change is saved, but there is no backup of it: {self._cause(error)}")
        else:
            self.problem, self._failed_at = "", None

    def _copy(self, reason: str, *, check: bool = True) -> None:
        path = self.backups.profile_file
        with translating_errors(path), closing(connect(path)) as db:
            self.backups.make(db, reason, check=check)

    def _fail(self, problem: str) -> None:
        self.problem, self._failed_at = problem, time.time()

    def _cause(self, error: MatineeError) -> str:
        if isinstance(error, WriteError):
            return f"the copy to {self.backups.folder} failed ({error.cause})."
        return str(error)


def _is_within(seconds: float, moment: float | None) -> bool:
    """A time far in the future comes from a wrong clock, and must not delay backups until then."""
    return moment is not None and abs(time.time() - moment) < seconds
