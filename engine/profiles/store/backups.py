"""The folder of a profile's automatic backups."""

import re
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from engine.home import Home, move, replacing, saving
from engine.profiles.store.database import check_integrity, translating_errors, write_copy, write_quick_copy

# Each reason has its own limit, so that a series of imports cannot push out last week's daily backup.
KEPT_PER_REASON = 7
DELETION = "deletion"
_STAMP = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"(?P<stamp>[12]\d{7}T\d{6}\.\d{6}Z)-(?P<reason>[a-z]+)(?P<ending>.*)")
# SQLite keeps these beside a database, and would apply them to any other file that later had the same name.
_JOURNAL_SUFFIXES = ("-journal", "-wal", "-shm")


class Backup(NamedTuple):
    path: Path
    made: datetime
    reason: str


class Backups:
    def __init__(self, home: Home, profile_file: Path) -> None:
        self.home = home
        self.profile_file = profile_file
        self.folder = home.backups / profile_file.stem

    def all(self) -> list[Backup]:
        """The newest first."""
        return self._with_suffix(".sqlite")

    def files(self) -> list[Path]:
        """Matinee's backups, damaged files and unfinished copies in the folder, and a sync tool's copies of them."""
        return [path for path in self._all_files() if _NAME.fullmatch(path.name) or path.match(".*.draft")]

    def newest_is_from_deletion(self) -> bool:
        newest = max(self._with_suffix(".sqlite", ".damaged"), key=lambda each: each.made, default=None)
        return newest is not None and newest.reason == DELETION

    def make(self, db: sqlite3.Connection, reason: str, *, check: bool = True) -> Path:
        path = self.add(db, reason, check=check)
        self.rotate(reason, keep=path)
        return path

    def add(self, db: sqlite3.Connection, reason: str, *, check: bool = True) -> Path:
        path = self._new_path(reason, ".sqlite")
        with translating_errors(self.profile_file), replacing(path) as draft:
            if check:
                write_copy(db, draft)
                # Checking the copy finds damage in the profile too, without keeping the profile locked.
                with closing(sqlite3.connect(draft)) as copy:
                    check_integrity(copy, self.profile_file)
            else:
                write_quick_copy(db, self.profile_file, draft)
        return path

    def rotate(self, reason: str, *, keep: Path) -> None:
        """Delete the oldest backups. `keep` stays even if a wrong clock has given the others later dates."""
        others = [each for each in self.all() if each.reason == reason and each.path != keep]
        for old in others[KEPT_PER_REASON - 1 :]:
            # If it cannot be removed now, the next rotation tries again.
            with suppress(OSError):
                old.path.unlink()

    def set_aside_damaged(self, reason: str) -> None:
        """Move the damaged profile into this folder unchanged, in case its data can be recovered."""
        aside = self._new_path(reason, ".damaged")
        move(self.profile_file, aside)
        self.set_aside_journal(aside)

    def set_aside_journal(self, owner: Path | None = None) -> None:
        """Move away the journal files of a profile that is gone, before another file takes its name."""
        for ending in _JOURNAL_SUFFIXES:
            if (left := Path(f"{self.profile_file}{ending}")).exists():
                owner = owner or self._new_path("leftover", ".damaged")
                with saving(self.folder):
                    move(left, Path(f"{owner}{ending}"))

    def prepare(self) -> Path:
        self.home.prepare(self.home.backups)
        return self.home.prepare(self.folder)

    def _new_path(self, reason: str, suffix: str) -> Path:
        return self.prepare() / f"{datetime.now(UTC):{_STAMP}}-{reason}{suffix}"

    def _all_files(self) -> list[Path]:
        with suppress(OSError):
            return sorted((path for path in self.folder.iterdir() if path.is_file()), reverse=True)
        return []

    def _with_suffix(self, *suffixes: str) -> list[Backup]:
        found = []
        for path in self._all_files():
            if (name := _NAME.fullmatch(path.name)) and name["ending"] in suffixes:
                with suppress(ValueError):
                    found.append(Backup(path, datetime.fromisoformat(name["stamp"]), name["reason"]))
        return found
