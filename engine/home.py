"""Matinee's data folder, its saved settings, and safe ways to write files."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

lazy from platformdirs import user_data_path

from engine.errors import MatineeError

if sys.platform != "win32":
    import fcntl

_PERSONAL = "personal-"
_SECONDS_BETWEEN_TRIES = (0.01, 0.05, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


class WriteError(MatineeError):
    """A file could not be written. `cause` is the reason alone, for use in other messages."""

    def __init__(self, message: str, cause: str) -> None:
        super().__init__(message)
        self.cause = cause


class Home:
    """The data folder: MATINEE_HOME if that is set, or else the platform's usual one."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = expand_home(folder or _usual_folder()).absolute()
        self.profiles = self.folder / "profiles"
        self.backups = self.folder / "backups"
        self.guests = self.folder / "guests"
        self.libraries = self.folder / "libraries"
        self.downloads = self.folder / "downloads"
        self.facts = self.libraries / "facts.sqlite"
        self.posters = self.libraries / "posters"
        self.sources = self.folder / "sources" / "sources.sqlite"
        self.playing = self.folder / "playing"
        self._settings = self.folder / "settings"

    def setting(self, name: str) -> Any:
        """A saved setting, or None if it is missing or unreadable. Any setting can safely be chosen again."""
        with suppress(OSError, ValueError):
            return json.loads((self._settings / f"{name}.json").read_bytes())
        return None

    def remember(self, name: str, value: Any) -> None:
        # A file for each setting, so that two programs never overwrite each other's.
        with replacing(self.prepare(self._settings) / f"{name}.json") as draft:
            draft.write_text(json.dumps(value), "utf-8")

    def personal(self, name: str) -> dict[str, Any]:
        """A per-profile setting, as a mapping from profile name to value."""
        values = self.setting(_PERSONAL + name)
        return values if isinstance(values, dict) else {}

    def remember_personal(self, name: str, values: dict[str, Any]) -> None:
        """Update a per-profile setting. Profiles that are not in `values` keep their current value."""
        self.remember(_PERSONAL + name, self.personal(name) | values)

    def move_personal(self, profile: str, new_name: str | None) -> None:
        """Move or drop a renamed or deleted profile's settings, so that a new profile of that name starts clean."""
        for path in self._settings.glob(f"{_PERSONAL}*.json"):
            values = self.personal(path.stem.removeprefix(_PERSONAL))
            if profile in values:
                value = values.pop(profile)
                self.remember(path.stem, values | {new_name: value} if new_name else values)

    def prepare(self, folder: Path) -> Path:
        with saving(folder):
            for each in (self.folder, folder):
                if not each.is_dir():
                    each.mkdir(0o700, parents=True, exist_ok=True)
                    sync_folder(each.parent)
        return folder


def _usual_folder() -> Path:
    if chosen := os.environ.get("MATINEE_HOME"):
        return Path(chosen)
    return user_data_path("matinee", appauthor=False)


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """Turn a failure to write under `path` into a message."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or str(error)
        message = f"Could not write to {path}: {cause}. Nothing was lost. Fix that and try again."
        raise WriteError(message, cause) from error


def expand_home(typed: Path | str) -> Path:
    """Expand a leading ~, but leave a name such as ~draft.csv alone."""
    path = Path(typed)
    return path.expanduser() if path.parts[:1] == ("~",) else path


@contextmanager
def moving(path: Path, verb: str) -> Iterator[None]:
    """Turn a failure to rename or delete `path` into a message. Windows refuses both while a file is open."""
    try:
        yield
    except OSError as error:
        message = f"Could not {verb} {path}: {error.strerror or error}. Nothing was changed."
        if isinstance(error, PermissionError):
            message += " If it is open in another window or program, close it there and try again."
        raise MatineeError(message) from error


def retry_if_in_use(change: Callable[[], object]) -> None:
    """Windows refuses to rename or delete a file while an antivirus scans it, so wait a little and try again."""
    for seconds in _SECONDS_BETWEEN_TRIES:
        with suppress(PermissionError):
            change()
            return
        time.sleep(seconds)
    change()


def move(source: Path, target: Path) -> None:
    """Rename `source`, replacing `target` if that exists."""
    retry_if_in_use(lambda: source.replace(target))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Write a file atomically. Yields a private temporary file, which replaces `path` on success."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        with saving(path):
            draft.touch(0o600)
            yield draft
            with draft.open("rb+") as file:
                _flush(file.fileno())
            move(draft, path)
            sync_folder(path.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def sync_folder(folder: Path) -> None:
    """Make a new entry in `folder` survive a power cut. Windows and some network drives do not support this."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            _flush(handle)
        finally:
            os.close(handle)


def _flush(handle: int) -> None:
    os.fsync(handle)
    if sys.platform == "darwin":
        # On macOS, fsync does not flush the drive's own cache.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def assets() -> Path:
    """The folder of bundled data. It is inside the package in a wheel, and next to it in a checkout."""
    package = Path(__file__).parent
    return package / "assets" if (package / "assets").is_dir() else package.parent / "assets"


def sqlite_uri(path: PurePath, mode: str = "rw") -> str:
    """A URI that opens a file but never creates it. SQLite expects a network share's server as part of the path."""
    location = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{location.removeprefix('/')}?mode={mode}"
