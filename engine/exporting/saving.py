"""Writing a file that the user named, without replacing one of theirs unless they say so."""

import hashlib
import os
from collections.abc import Collection
from pathlib import Path

from engine.errors import FileInTheWayError, MatineeError, reading
from engine.home import replacing, saving


def save_file(path: Path, content: bytes, *, overwrite: bool) -> None:
    with saving(path):
        if path.exists() and not path.is_file():
            raise MatineeError(f"{path} is a folder or a device. Give the name of a file.")
    if not overwrite:
        check_replaceable(path, [digest(content)])
    write_file(path, content)


def check_replaceable(path: Path, digests: Collection[str]) -> None:
    """Raises FileInTheWayError unless the file is missing, is empty or has one of these digests."""
    if file_digest(path) not in (None, *digests):
        raise FileInTheWayError(path)


def write_file(path: Path, content: bytes) -> None:
    """A file is replaced atomically. A pipe, a device or a symbolic link is written through, and stays what it is."""
    with saving(path):
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        target = Path(os.path.realpath(path)) if path.is_symlink() else path
    with replacing(target) as draft:
        draft.write_bytes(content)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def file_digest(path: Path) -> str | None:
    """None if there is no such file, or it is empty."""
    with reading(path):
        if not path.is_file() or not path.stat().st_size:
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
