"""Locks, free space checks and deletion for library folders.

Windows cannot delete or rename a file that any program has memory-mapped, so folders are never renamed. Instead, a
folder counts as a library while a small marker file exists in it. The marker is written last and removed first.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
lazy import shutil

lazy from filelock import FileLock, Timeout

from engine.errors import MatineeError
from engine.home import move, saving
from engine.progress import Progress

_DISCARDED = "discarded"


class BusyError(MatineeError):
    """Another process holds the lock."""


@contextmanager
def locked(path: Path, progress: Progress, *, wait: bool = True) -> Iterator[None]:
    lock = FileLock(path)
    with saving(path.parent):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if not wait:
                raise BusyError("Another Matinee is installing a library.") from None
            progress("Waiting for another Matinee to finish installing", 0)
            lock.acquire()
    try:
        yield
    finally:
        lock.release()


def need_space(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        raise MatineeError(
            f"This needs {needed >> 20:,} MB of free space in {folder}, and there is {free >> 20:,} MB. "
            "Make room and run it again."
        )


def discard(folder: Path, marker: str) -> None:
    """Delete a library, leaving files that are in use for `sweep`. If it raises OSError, nothing was deleted."""
    if (folder / marker).exists():
        move(folder / marker, folder / _DISCARDED)
    _delete(folder)


def sweep(parent: Path) -> None:
    """Finish deleting discarded libraries. It needs no lock, and is very cheap when there are none."""
    for mark in list(parent.glob(f"*/{_DISCARDED}")):
        _delete(mark.parent)


def _delete(folder: Path) -> None:
    with suppress(OSError):
        for path in sorted(folder.iterdir(), key=lambda path: path.name == _DISCARDED):
            path.unlink(missing_ok=True)
        folder.rmdir()
