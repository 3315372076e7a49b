"""The connection to a profile's file: transactions, integrity checks, backups, and following the file if it moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import Self

from engine.errors import MatineeError
from engine.profiles.store.backup_schedule import BackupSchedule
from engine.profiles.store.backups import Backups
from engine.profiles.store.database import (
    check_integrity,
    database_in_memory,
    read_meta,
    transaction,
    translating_errors,
    write_meta,
)
from engine.profiles.store.integrity_cache import IntegrityCache
from engine.profiles.store.journal import Change, Journal


class ProfileFile:
    """The part of `Profile` that knows nothing about films.

    When another program has moved the file, `follow` is called to attach it again. So do not keep a reference to `db`.
    """

    def __init__(
        self,
        name: str,
        path: Path,
        db: Connection,
        backups: Backups | None,
        follow: Callable[[ProfileFile], object] | None = None,
    ) -> None:
        self._schedule = BackupSchedule(backups) if backups else None
        self._follow = follow
        self._has_idled = False
        self._use(name, path, db, backups)

    @classmethod
    def unsaved(cls, name: str) -> Self:
        """A profile that exists only in memory, such as that of a member of the community."""
        return cls(name, Path("memory"), database_in_memory(), None)

    @property
    def is_unsaved(self) -> bool:
        return self._schedule is None

    @property
    def backup_error(self) -> str:
        """Why the latest backup could not be made, to show to the person. Empty when it was made."""
        return self._schedule.problem if self._schedule else ""

    @backup_error.setter
    def backup_error(self, problem: str) -> None:
        if self._schedule:
            self._schedule.problem = problem

    def close(self) -> None:
        if self._schedule:
            self._schedule.wait()
        if self._integrity:
            self._integrity.remember()
        self._follow = None
        self.db.close()

    @contextmanager
    def reading(self) -> Iterator[None]:
        self._follow_file()
        with translating_errors(self.path), transaction(self.db, "DEFERRED"):
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        """A write transaction. The file's integrity is checked before the first one."""
        self._prepare_to_write()
        with translating_errors(self.path), transaction(self.db):
            was_intact = self._is_known_intact
            yield
        if self._integrity and was_intact:
            self._integrity.written()

    def meta(self, name: str) -> str | None:
        with self.reading():
            return read_meta(self.db, name)

    def set_meta(self, name: str, value: str) -> None:
        """This is not a change to the diary, so it cannot be undone."""
        with self.writing():
            write_meta(self.db, name, value)

    def latest_change(self) -> Change | None:
        with self.reading():
            return self.journal.latest()

    def back_up(self, reason: str) -> None:
        """Back up before a large change. Damage stops that change; any other failure goes to `backup_error`."""
        if self._schedule:
            self._follow_file()
            self._schedule.before(reason)

    def back_up_changes(self) -> None:
        """Call on exit, to back up the changes that have no backup yet. A failure goes to `backup_error`."""
        if self._schedule and not self.is_gone():
            self._schedule.finish(known_intact=self._is_known_intact)

    def back_up_if_due(self) -> None:
        """For the app to call about once a second while no key is pressed. It never raises.

        It starts a backup of changes that have waited for some minutes. The first call also checks the file, so
        that the first change does not have to wait for that.
        """
        if not self._schedule or self.is_gone():
            return
        if not self._has_idled:
            self._has_idled = True
            with suppress(MatineeError):
                self._prepare_to_write()
                if self.latest_change():
                    self._schedule.catch_up(self.meta("revision") or "")
        self._schedule.idle()

    def moved(self) -> bool:
        """Whether another program has renamed, deleted or replaced the file since it was attached."""
        return not self.is_at(self.path)

    def is_gone(self) -> bool:
        """Whether another program has deleted the file, so that there is none to follow."""
        with suppress(MatineeError):
            self._follow_file()
        return self.moved()

    def is_at(self, path: Path) -> bool:
        return self._inode == _inode_of(path)

    def attach(self, name: str, db: Connection, backups: Backups) -> None:
        """Switch to the file that `backups` belongs to."""
        if self._schedule:
            self._schedule.wait()
            self._schedule.backups = backups
        self.db.close()
        self._use(name, backups.profile_file, db, backups)

    def _use(self, name: str, path: Path, db: Connection, backups: Backups | None) -> None:
        self.name, self.path, self.db = name, path, db
        self.journal = Journal(db)
        self._is_ready_to_write = False
        self._integrity = IntegrityCache(backups.home, path) if backups else None
        self._inode = _inode_of(path)

    @property
    def _is_known_intact(self) -> bool:
        return self._integrity is not None and self._integrity.is_known

    def _follow_file(self) -> None:
        # A connection to a moved file cannot write, and would use the journal of any new file at its old path.
        if self._follow and not self.db.in_transaction and self.moved():
            self._follow(self)

    def _prepare_to_write(self) -> None:
        self._follow_file()
        if not self._is_ready_to_write:
            with translating_errors(self.path):
                if not self._is_known_intact:
                    self._check()
                self.journal.watch()
            self._is_ready_to_write = True

    def _check(self) -> None:
        with transaction(self.db, "DEFERRED"):
            check_integrity(self.db, self.path)
            self._check_contents()
            if self._integrity:
                self._integrity.checked()

    def _check_contents(self) -> None:
        """For a subclass to raise DamagedProfileError for damage that SQLite's own check does not find."""


def _inode_of(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except OSError:
        return None
