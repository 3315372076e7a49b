"""When an open profile is backed up. Its changes decide that, never the way the program ends."""

import threading
import time
from contextlib import closing, suppress

from engine.errors import MatineeError
from engine.home import WriteError
from engine.profiles.store.backups import Backups
from engine.profiles.store.database import connect, read_meta, translating_errors

DAY = 24 * 60 * 60
# In seconds: how long a change may wait for a backup while the app is open, and how long a failure rests.
BACKUP_DELAY = 5 * 60


class BackupSchedule:
    """Copies are made on a thread with a connection of its own, so that a large profile holds up no key."""

    def __init__(self, backups: Backups) -> None:
        self.backups = backups
        self.problem = ""
        # Times are by the wall clock, which goes on while the machine sleeps.
        self._waiting_since: float | None = None
        self._daily_at: float | None = None
        self._failed_at: float | None = None
        self._copying: threading.Thread | None = None

    def changed(self) -> None:
        """Take note of a committed change, and start the daily backup if that is due."""
        self._waiting_since = self._waiting_since or time.time()
        if self._can_start() and self._daily_is_due():
            self._start("daily")

    def catch_up(self, revision: str) -> None:
        """Take on the changes that a killed program left without a backup."""
        for newest in self.backups.all()[:1]:
            with suppress(MatineeError), translating_errors(newest.path), closing(connect(newest.path)) as db:
                if read_meta(db, "revision") == revision:
                    return
        self._waiting_since = self._waiting_since or time.time()

    def idle(self) -> None:
        if self._waiting_since and not _is_within(BACKUP_DELAY, self._waiting_since) and self._can_start():
            self._start(*self._take_due_reasons())

    def finish(self, *, known_intact: bool) -> None:
        """Back up whatever is waiting, now. Of a file that is known to be whole, only a daily copy is checked."""
        self.wait()
        if self._waiting_since:
            self._make(*self._take_due_reasons(), known_intact=known_intact)

    def before(self, job: str) -> None:
        """Back up ahead of a large change. That can be undone, so it goes ahead even without."""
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
    """A moment well in the future comes from a wrong clock, and must not hold backups off until then."""
    return moment is not None and abs(time.time() - moment) < seconds
