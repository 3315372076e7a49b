"""A cache of libraries for data sets that are used for one command, with `--data`. The last few are kept."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from engine.build import disk
from engine.build.datasets.detect import files_of
from engine.build.installed.store import open_library
from engine.errors import reading
from engine.home import Home, expand_home, saving
from engine.library.contents import MANIFEST, UnusableLibraryError
from engine.library.library import Library
from engine.progress import Progress
lazy from engine.build.compiler.compile import compile_library

_KEPT = 3


def open_dataset(home: Home, source: Path, progress: Progress, encoding: str | None) -> Library:
    source = expand_home(source).absolute()
    cache, key = home.prepare(home.libraries) / "borrowed", _cache_key(source, encoding)
    if library := _find(cache, key):
        return library
    with disk.locked(home.prepare(cache) / ".lock", progress), saving(cache):
        if library := _find(cache, key):
            return library
        try:
            # Use a new folder name, because an unusable library with this key may still be memory-mapped.
            return compile_library(source, cache / f"{key}-{os.urandom(4).hex()}", progress, encoding=encoding)
        finally:
            _trim(cache)


def _cache_key(source: Path, encoding: str | None) -> str:
    """A key that changes when any file of the data set does."""
    with reading(source):
        files = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files_of(source)]
    return hashlib.sha256(ascii((files, encoding)).encode()).hexdigest()[:16]


def _find(cache: Path, key: str) -> Library | None:
    for folder in cache.glob(f"{key}-*"):
        with suppress(UnusableLibraryError):
            return open_library(folder)
    return None


def _trim(cache: Path) -> None:
    markers = sorted(cache.glob(f"*/{MANIFEST}"), key=lambda marker: -marker.stat().st_mtime_ns)
    kept = {marker.parent for marker in markers[:_KEPT]}
    for folder in set(cache.glob("[0-9a-f]*")) - kept:
        with suppress(OSError):
            disk.discard(folder, MANIFEST)
