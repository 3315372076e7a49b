"""Copies of data that the person supplies, as a file or an address, and that are checked against a checksum."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from engine.build import disk
from engine.errors import MatineeError, reading
from engine.home import Home, expand_home
from engine.progress import Progress
from engine.text import one_line
lazy from engine.build.net.download import download, reporting

WHY_A_CHECKSUM = (
    "The file's SHA-256 checksum shows that it is the one that was shared. `matinee data save` prints it for whoever "
    "makes the file. The site sees your IP address, and nothing from your diary."
)


class Checksum(NamedTuple):
    algorithm: str  # as hashlib names it
    digits: str

    @classmethod
    def sha256(cls, typed: str) -> Checksum:
        """Also accepts the whole line that `sha256sum` or `data save` prints."""
        if not (found := re.search(r"\b[0-9a-f]{64}\b", typed.lower())):
            raise MatineeError(f"“{one_line(typed[:80])}” is not a SHA-256 checksum, which has 64 digits and letters.")
        return cls("sha256", found[0])


def is_address(source: str) -> bool:
    return source.strip().lower().startswith(("http://", "https://"))


def checksum_of(path: Path, algorithm: str) -> Checksum:
    with reading(path), path.open("rb") as file:
        digest = hashlib.file_digest(file, lambda: hashlib.new(algorithm, usedforsecurity=False))
    return Checksum(algorithm, digest.hexdigest())


def checked_file(source: str, expected: Checksum, progress: Progress) -> Path:
    path = expand_home(source)
    progress(f"Checking {path.name}", 0)
    _compare(source, checksum_of(path, expected.algorithm), expected)
    return path


@contextmanager
def checked_copy(
    home: Home, source: str, name: str, expected: Checksum, largest: int, progress: Progress
) -> Iterator[Path]:
    """The file at `source`, once its checksum is right. A download is called `name`, and is deleted after use."""
    if not is_address(source):
        yield checked_file(source, expected, progress)
        return
    with disk.locked(home.prepare(home.libraries) / f".{name}-lock", progress):
        # The checksum names the folder, so a download resumes only the same file. Other unfinished ones are dropped.
        folder = home.prepare(home.downloads) / f"{name}-{expected.digits[:16]}"
        for other in set(home.downloads.glob(f"{name}-*")) - {folder}:
            shutil.rmtree(other, ignore_errors=True)
        path = home.prepare(folder) / name
        download(source.strip(), path, reporting(name, progress), largest=largest)
        try:
            _compare(source, checksum_of(path, expected.algorithm), expected)
            yield path
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _compare(source: str, found: Checksum, expected: Checksum) -> None:
    if found != expected:
        raise MatineeError(
            f"{one_line(source)} has the wrong checksum, so it was not used. It is damaged or a different file: "
            f"its {found.algorithm} is {found.digits}, and should be {expected.digits}."
        )
