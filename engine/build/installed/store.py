"""The libraries and downloads on this machine, and which library the user chose."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from engine.build import disk
from engine.build.offers import OFFERS
from engine.home import Home, assets, replacing, saving
from engine.library.contents import OutdatedLibraryError
from engine.library.library import Library
from engine.progress import Progress
from engine.recommend.taste.columns import signature
lazy from engine.build.datasets.from_library import recoverable_ratings

STARTER = "starter"
_MARKER = "origin.json"
# How many other libraries to keep besides the chosen one and the starter, so that switching back is instant.
_SPARE = 1


class Origin(NamedTuple):
    """Where an installed library came from."""

    name: str
    source: str | None = None  # the user's own copy of the data set, if it was not downloaded
    encoding: str | None = None  # the encoding of that copy, if the user had to give one
    imdb: str | None = None  # the stamp of the IMDb data in it
    folder: str = ""

    @property
    def imdb_date(self) -> date | None:
        with suppress(ValueError, TypeError):
            return datetime.fromisoformat(self.imdb or "").astimezone().date()
        return None


class Workspace(NamedTuple):
    """A lock file, and the name prefix of the folders that the lock's holder may create."""

    lock: str
    prefix: str


# The starter has its own lock, so that opening a diary never waits for a download.
MAIN_WORKSPACE, STARTER_WORKSPACE = Workspace(".lock", "library-"), Workspace(".starter-lock", "library-starter-")
# Held throughout a long fetch of facts, which needs neither of the other locks.
FACTS_LOCK = ".facts-lock"


def open_library(folder: Path, name: str | None = None) -> Library:
    """Open a library. Raises UnusableLibraryError if it is broken, or its taste model has different columns."""
    library = Library(folder, name)
    if library.manifest.taste_columns != signature():
        raise OutdatedLibraryError(folder)
    return library


class Store:
    """The folders of installed libraries."""

    def __init__(self, home: Home) -> None:
        self.home = home

    def markers(self) -> list[Path]:
        return sorted(self.home.libraries.glob(f"library-*/{_MARKER}"))

    def installed(self) -> list[Origin]:
        """The installed libraries, most recently used first."""
        used_at = {}
        for marker in self.markers():
            with suppress(OSError, ValueError, TypeError):
                used_at[Origin(**json.loads(marker.read_bytes()))] = marker.stat().st_mtime_ns
        return sorted(used_at, key=lambda origin: -used_at[origin])

    def chosen(self) -> Origin:
        with suppress(TypeError):
            return Origin(**self.home.setting("library"))
        # The starter may be the most recent only because it was used as a fallback.
        return min(self.installed(), key=lambda origin: origin.name == STARTER, default=Origin(STARTER))

    def by_name(self) -> dict[str, Origin]:
        """One library for each name, the chosen one first. A killed install can leave two with the same name."""
        found: dict[str, Origin] = {}
        for origin in (self.chosen(), *self.installed()):
            found.setdefault(origin.name, origin)
        return found

    def folder(self, origin: Origin) -> Path:
        return self.home.libraries / origin.folder

    def open(self, origin: Origin) -> Library:
        return open_library(self.folder(origin), origin.name)

    def size(self, origin: Origin) -> int:
        return sum(path.stat().st_size for path in self.folder(origin).glob("*"))

    def download_path(self, name: str) -> Path:
        """Where an edition's zip is kept, so that a new library format needs no new download."""
        return self.home.libraries / "downloaded" / f"{name}.zip"

    def downloaded(self) -> list[str]:
        return [name for name in OFFERS if self.download_path(name).exists()]

    def dataset_path(self, origin: Origin) -> Path | None:
        """What the library was compiled from, if that is still on this machine."""
        if origin.name == STARTER:
            return assets() / STARTER
        path = Path(origin.source) if origin.source else self.download_path(origin.name)
        # Unlike Path.exists, this is also false for a folder that may not be entered.
        return path if os.path.exists(path) else None  # noqa: PTH110

    def sources(self, origin: Origin) -> list[Path]:
        """What the library could be compiled from again, the best first."""
        found = []
        if dataset_path := self.dataset_path(origin):
            found.append(dataset_path)
        if recoverable_ratings(self.folder(origin)):
            found.append(self.folder(origin))
        return found

    @contextmanager
    def locked(self, progress: Progress, workspace: Workspace = MAIN_WORKSPACE, *, wait: bool = True) -> Iterator[None]:
        """Lock a workspace against other programs. Call `add`, `choose` and `remove` only inside this."""
        libraries = self.home.prepare(self.home.libraries)
        with disk.locked(libraries / workspace.lock, progress, wait=wait):
            # Clean up after killed installs and earlier failed deletions.
            for folder in list(libraries.glob(f"{workspace.prefix}[0-9a-f]*")):
                if not (folder / _MARKER).exists() and folder.name != self.chosen().folder:
                    disk.discard(folder, _MARKER)
            yield

    def add(self, origin: Origin, make: Callable[[Path], object], workspace: Workspace = MAIN_WORKSPACE) -> Origin:
        """Call `make` to fill a new folder, which then replaces any library of the same name."""
        origin = origin._replace(folder=workspace.prefix + os.urandom(6).hex())
        folder = self.folder(origin)
        try:
            with saving(self.home.libraries):
                make(folder)
            self._write_marker(origin)
        except BaseException:
            disk.discard(folder, _MARKER)
            raise
        if self.chosen().name == origin.name:
            self.home.remember("library", origin._asdict())
        self._drop([each for each in self.installed() if each.name == origin.name and each != origin])
        return origin

    def choose(self, origin: Origin) -> None:
        self._write_marker(origin)
        self.home.remember("library", origin._asdict())
        others = [each for each in self.by_name().values() if each.name not in (origin.name, STARTER)]
        # A library that holds the only copy of its data set stays until the person removes it.
        self._drop([each for each in others if self.dataset_path(each)][_SPARE:])

    def remove(self, name: str) -> None:
        with saving(self.home.libraries):
            for origin in self.installed():
                if origin.name == name:
                    disk.discard(self.folder(origin), _MARKER)
            self.download_path(name).unlink(missing_ok=True)

    def _write_marker(self, origin: Origin) -> None:
        with replacing(self.folder(origin) / _MARKER) as draft:
            draft.write_text(json.dumps(origin._asdict()), "utf-8")

    def _drop(self, origins: list[Origin]) -> None:
        for origin in origins:
            # If this fails the library is left intact, and the next change of library tries again.
            with suppress(OSError):
                disk.discard(self.folder(origin), _MARKER)
