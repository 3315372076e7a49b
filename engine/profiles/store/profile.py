"""An open profile: its contents in memory, kept up to date with its file."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from engine.errors import MatineeError
from engine.profiles.records import FilmList
from engine.profiles.store import draft_rows
from engine.profiles.store.backups import Backups
from engine.profiles.store.database import (
    DamagedProfileError,
    check_integrity,
    connect,
    read_meta,
    read_version,
    translating_errors,
)
from engine.profiles.store.journal import SYNCED, Change
from engine.profiles.store.profile_file import ProfileFile
from engine.profiles.store.rows import Records, checked_records, read_lists

# With up to this many films a backup is too quick to notice, so a change waits for it to finish.
MAX_FILMS_TO_WAIT_FOR = 2000


class _Update(NamedTuple):
    revision: str
    touched: list[int]
    records: Records  # includes every touched record that still exists


class Profile(ProfileFile):
    """`records` and `lists` only ever show what has been committed to the file."""

    def __init__(
        self,
        name: str,
        path: Path,
        db: Connection,
        backups: Backups | None,
        follow: Callable[[ProfileFile], object] | None = None,
    ) -> None:
        super().__init__(name, path, db, backups, follow)
        # When each change was made, undone or redone through this object. Undo reverses these without asking.
        self.made_here: dict[int, float] = {}
        # For `Drafts`: the stored rows that each of this window's forms has read or written.
        self.open_drafts: dict[str, dict[str, draft_rows.DraftRow]] = {}
        self.revision = ""
        # Set when `refresh` finds that a backup was restored. The code that reports this clears it.
        self.was_restored = False
        # Whether the last undo or redo left something alone, because another machine had recorded or changed it.
        self.was_reversed_in_part = False
        self._restore_token: str | None = None
        self.records = Records.empty(path)
        # An append-only log of the ids of records that were added, edited or removed, by any program.
        self.changed: list[int] = []
        self._lists: dict[int, FilmList] | None = None

    def refresh(self) -> bool:
        """Read what other programs have changed. Returns whether there was anything."""
        with self.reading():
            if (revision := read_meta(self.db, "revision") or "") == self.revision:
                return False
            restore_token = read_meta(self.db, "restored")
            if self.revision and restore_token != self._restore_token:
                self.was_restored = True
                self.made_here.clear()
            self._apply(self._read_up_to(revision))
            self._restore_token = restore_token
        return True

    @property
    def lists(self) -> dict[int, FilmList]:
        if self._lists is None:
            with self.reading():
                self._lists = read_lists(self.db, self.records)
        return self._lists

    def stored_tags(self) -> list[str]:
        """This reads no records, so it is quick enough for shell completion."""
        query = "SELECT DISTINCT value FROM viewings, json_each(tags) ORDER BY 1"
        with self.reading():
            return [tag for (tag,) in self.db.execute(query)]

    @contextmanager
    def change(self, label: str, *, bulk: bool = False, part_of: Change | None = None) -> Iterator[Change]:
        """One transaction, which is undone as a whole. `records` is not updated until it has been committed.

        If `part_of` is still the latest change, one undo reverses both.
        """
        with self.writing():
            self.refresh()
            change = self.journal.begin(label, bulk)
            yield change
            if not self.journal.end(change):
                return
            if part_of:
                change = self.journal.join(change, part_of)
            update = self._revise(change)
        self._committed(change, update)

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """A transaction that is always rolled back, to see what a change would do."""
        with self.writing():
            self.refresh()
            yield
            self.db.rollback()

    def next_change(self, *, redo: bool = False) -> Change | None:
        with self.reading():
            return self.journal.next(redo=redo)

    def films_touched(self, change: Change) -> list[int]:
        with self.reading():
            return self.journal.films_touched(change.id)

    def undo(self, *, redo: bool = False, expected: Change | None = None) -> Change:
        """Reverse this machine's latest change, or redo the latest undone. `expected` is the one confirmed."""
        with self.writing():
            self.refresh()
            change = self.journal.next(redo=redo)
            if change is None:
                raise MatineeError(f"There is nothing to {'redo' if redo else 'undo'}.")
            if expected not in (None, change):
                raise MatineeError("The profile was changed elsewhere meanwhile, so nothing was reversed.")
            self.was_reversed_in_part = not self.journal.replay(change, redo=redo)
            update = self._revise(change)
            self._keep_drafts_of([number for number in update.touched if number not in update.records])
        self._committed(change, update)
        return change

    def reverse_sync(self, sync: Change) -> None:
        """Reverse what a sync received. This counts as a new change, which can be undone like any other."""
        with self.change(f"Reversed the sync with {sync.label.removeprefix(SYNCED)}", bulk=True):
            if sync not in self.journal.syncs():
                raise MatineeError("The profile was changed elsewhere meanwhile, so nothing was reversed.")
            self.journal.apply(sync, redo=False)

    def share_state(self) -> Callable[[Profile], None]:
        """Returns a function that passes this state to another thread's copy, which then need not read the file."""
        records, revision, checked, inode = self.records, self.revision, self._is_ready_to_write, self._inode

        def give(other: Profile) -> None:
            if other._inode == inode:
                other.records, other.revision = records, revision
                if checked:
                    with translating_errors(other.path):
                        other.journal.watch()
                    other._is_ready_to_write = True

        return give

    def _check_contents(self) -> None:
        self.records.check()

    def _keep_drafts_of(self, gone: list[int]) -> None:
        """Undoing a film's first rating deletes its record, but its draft must be kept."""
        drafted = {row.subject for row in draft_rows.read(self.db).values()}
        for number in gone:
            if (subject := draft_rows.of_record(number)) in drafted and number in self.records:
                draft_rows.move(self.db, subject, to=draft_rows.of_film(self.records[number].intended_film))

    def _revise(self, change: Change) -> _Update:
        return self._read_up_to(self.journal.revise(change))

    def _read_up_to(self, revision: str) -> _Update:
        touched = self.journal.films_touched_between(self.revision, revision)
        if touched is not None:
            return _Update(revision, touched, checked_records(self.db, self.path, touched))
        records = Records.read(self.db, self.path)
        if not self._is_known_intact:
            records.check()
        return _Update(revision, records.differing_from(self.records), records)

    def _apply(self, update: _Update) -> None:
        self.records = self.records.updated(update.touched, update.records) if self.records else update.records
        self.changed += update.touched
        self._lists, self.revision = None, update.revision

    def _committed(self, change: Change, update: _Update) -> None:
        self.made_here[change.id] = time.perf_counter()
        self._apply(update)
        if self._schedule:
            self._schedule.changed()
            if len(self.records) <= MAX_FILMS_TO_WAIT_FOR:
                self._schedule.wait()


class ProfileSummary(NamedTuple):
    revision: str
    films: int
    last_change: str


def summarize_profile(path: Path) -> ProfileSummary | None:
    """Read a profile or a backup without changing it. Returns None if it is missing or damaged."""
    if not path.exists():
        return None
    with suppress(DamagedProfileError), translating_errors(path), closing(connect(path)) as db:
        read_version(db, path)
        check_integrity(db, path)
        profile = Profile("", path, db, None)
        profile.refresh()
        change = profile.latest_change()
        return ProfileSummary(profile.revision, len(profile.records), change.label if change else "nothing")
    return None
