"""Automatic copies of a profile."""

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from engine.home import Home, saving
from engine.profiles.database import copy_database

# Kept for each reason apart, so that a run of imports cannot push out last week's copy.
KEPT = 7
_STAMP = "%Y%m%dT%H%M%S.%fZ"


@dataclass(frozen=True)
class Backup:
    path: Path
    made: datetime
    reason: str


class Backups:
    def __init__(self, home: Home, profile_file: Path) -> None:
        self._home = home
        self.folder = home.backups / profile_file.stem

    def all(self) -> list[Backup]:
        """The newest first."""
        found = []
        for path in sorted(self.folder.glob("[0-9]" * 8 + "T*Z-*.sqlite"), reverse=True):
            stamp, _, reason = path.stem.partition("-")
            found.append(Backup(path, datetime.fromisoformat(stamp), reason))
        return found

    def new_path(self, reason: str, suffix: str = ".sqlite") -> Path:
        self._home.prepare(self._home.backups)
        return self._home.prepare(self.folder) / f"{datetime.now(UTC):{_STAMP}}-{reason}{suffix}"

    def make(self, db: sqlite3.Connection, reason: str) -> None:
        copy_database(db, self.new_path(reason))
        with saving(self.folder):
            for old in [backup for backup in self.all() if backup.reason == reason][KEPT:]:
                old.path.unlink(missing_ok=True)

    def due(self, reason: str, every: timedelta) -> bool:
        return not any(each.reason == reason and datetime.now(UTC) - each.made < every for each in self.all())
