"""Locking, making room for and deleting the folders of libraries.

Windows refuses to delete or rename a file that any program has mapped. So a folder is never renamed: it counts as
a library while one small file in it, its seal, exists. The seal is written last and taken away first.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import MatineeError
from engine.home import saving
from engine.progress import Progress

_DISCARDED = "discarded"


class BusyError(MatineeError):
    pass


@contextmanager
def locked(path: Path, progress: Progress, *, wait: bool = True) -> Iterator[None]:
    from filelock import FileLock, Timeout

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
    """Delete a library. What cannot go yet is marked for `sweep`. Raises OSError only with nothing deleted."""
    if (folder / marker).exists():
        (folder / marker).replace(folder / _DISCARDED)
    _delete(folder)


def sweep(parent: Path) -> None:
    """Finish deleting what was discarded. It needs no lock, and costs next to nothing when there is none."""
    for mark in list(parent.glob(f"*/{_DISCARDED}")):
        _delete(mark.parent)


def _delete(folder: Path) -> None:
    with suppress(OSError):
        for path in sorted(folder.iterdir(), key=lambda path: path.name == _DISCARDED):
            path.unlink(missing_ok=True)
        folder.rmdir()
