"""The folder of a profile's automatic copies."""

import re
import sqlite3
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from engine.home import Home, replacing, saving
from engine.profiles.store.database import check_whole, explained, write_copy, write_quick_copy

# Kept for each reason apart, so that a run of imports cannot push out last week's copy.
KEPT = 7
DELETION = "deletion"
_STAMP = "%Y%m%dT%H%M%S.%fZ"
_NAME = re.compile(r"(?P<stamp>[12]\d{7}T\d{6}\.\d{6}Z)-(?P<reason>[a-z]+)(?P<ending>.*)")
# What SQLite keeps beside a file, and would apply to any file that came to have the name.
_COMPANIONS = ("-journal", "-wal", "-shm")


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
        return self._ending(".sqlite")

    def files(self) -> list[Path]:
        """All that Matinee put in the folder, and a sync tool's copies of it: backups, damaged files and drafts."""
        return [path for path in self._everything() if _NAME.fullmatch(path.name) or path.match(".*.draft")]

    def end_with_deletion(self) -> bool:
        newest = max(self._ending(".sqlite", ".damaged"), key=lambda each: each.made, default=None)
        return newest is not None and newest.reason == DELETION

    def make(self, db: sqlite3.Connection, reason: str, *, check: bool = True) -> Path:
        path = self.add(db, reason, check=check)
        self.rotate(reason, sparing=path)
        return path

    def add(self, db: sqlite3.Connection, reason: str, *, check: bool = True) -> Path:
        path = self._new_path(reason, ".sqlite")
        with explained(self.profile_file), replacing(path) as draft:
            if check:
                write_copy(db, draft)
                # Checking the copy finds damage in the profile too, without keeping the profile locked.
                with closing(sqlite3.connect(draft)) as copy:
                    check_whole(copy, self.profile_file)
            else:
                write_quick_copy(db, self.profile_file, draft)
        return path

    def rotate(self, reason: str, *, sparing: Path) -> None:
        """`sparing` stays even if a wrong clock has dated the others later."""
        others = [each for each in self.all() if each.reason == reason and each.path != sparing]
        for old in others[KEPT - 1 :]:
            # One that cannot be removed now goes the next time.
            with suppress(OSError):
                old.path.unlink()

    def take_damaged(self, reason: str) -> None:
        """Move the profile here as it is, for someone to salvage."""
        aside = self._new_path(reason, ".damaged")
        self.profile_file.rename(aside)
        self.take_journal(aside)

    def take_journal(self, owner: Path | None = None) -> None:
        """Move away what SQLite left beside a profile that is gone, before another file takes the name."""
        for ending in _COMPANIONS:
            if (left := Path(f"{self.profile_file}{ending}")).exists():
                owner = owner or self._new_path("leftover", ".damaged")
                with saving(self.folder):
                    left.rename(f"{owner}{ending}")

    def prepare(self) -> Path:
        self.home.prepare(self.home.backups)
        return self.home.prepare(self.folder)

    def _new_path(self, reason: str, suffix: str) -> Path:
        return self.prepare() / f"{datetime.now(UTC):{_STAMP}}-{reason}{suffix}"

    def _everything(self) -> list[Path]:
        with suppress(OSError):
            return sorted((path for path in self.folder.iterdir() if path.is_file()), reverse=True)
        return []

    def _ending(self, *endings: str) -> list[Backup]:
        found = []
        for path in self._everything():
            if (name := _NAME.fullmatch(path.name)) and name["ending"] in endings:
                with suppress(ValueError):
                    found.append(Backup(path, datetime.fromisoformat(name["stamp"]), name["reason"]))
        return found
