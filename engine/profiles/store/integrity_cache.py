"""Remembering that a large profile passed its integrity check, so that not every command has to read all of it."""

import time
from contextlib import suppress
from pathlib import Path

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.store.backup_schedule import DAY

# Checking a smaller file is so quick that the result is not worth remembering.
MIN_CACHED_BYTES = 1_000_000
_SETTING = "checked"


class IntegrityCache:
    """A check is valid for a day, and only while nothing but Matinee has written to the file.

    The cache can be lost at any time. The file is then simply checked again.
    """

    def __init__(self, home: Home, path: Path) -> None:
        self._home, self._path = home, path
        self._remembered = self._all().get(path.name)
        self._checked_at, self._state = 0.0, ""
        match self._remembered:
            case {"at": float(checked_at), "state": str(state)}:
                self._checked_at, self._state = checked_at, state

    @property
    def is_known(self) -> bool:
        return bool(self._state) and 0 <= time.time() - self._checked_at < DAY and self._state == self._present_state()

    def checked(self) -> None:
        self._checked_at, self._state = time.time(), self._present_state()

    def written(self) -> None:
        """Call after a write, if `is_known` was true just before it."""
        self._state = self._present_state()

    def remember(self) -> None:
        known = {"at": self._checked_at, "state": self._state}
        if self.is_known and known != self._remembered:
            present = {name: each for name, each in self._all().items() if self._path.with_name(name).exists()}
            with suppress(MatineeError):
                self._home.remember(_SETTING, present | {self._path.name: known})

    def _all(self) -> dict[str, object]:
        setting = self._home.setting(_SETTING)
        return setting if isinstance(setting, dict) else {}

    def _present_state(self) -> str:
        with suppress(OSError):
            file = self._path.stat()
            if file.st_size > MIN_CACHED_BYTES:
                return f"{file.st_ino} {file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}"
        return ""
