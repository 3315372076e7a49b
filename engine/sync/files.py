"""A file in the sync folder: a header line and then a line for each document. Its gzip checksum reveals damage."""

import gzip
import json
import platform
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from engine.errors import MatineeError
from engine.home import replacing, saving
from engine.profiles.store import schema
from engine.sync.membership import NO_DIARY_ID, placeholder_of
from engine.text import one_line, printable

# Documents have the tables' columns, so a new schema is a new format.
FORMAT = len(schema.MIGRATIONS)
MAX_BYTES = 64_000_000
DAMAGED = "is damaged, or only half copied. It will be read again when it changes"
_NOT_DOWNLOADED = (
    "is not here yet, because iCloud has not downloaded it. Choose “Keep Downloaded” for the folder in Finder"
)


class UnreadableFileError(MatineeError):
    """Its message follows the file's name in a sentence."""


class NewerFormatError(UnreadableFileError):
    pass


class Header(NamedTuple):
    machine: str
    host: str
    # Machines merge each other's files only if they share one of these.
    diary_ids: tuple[str, ...]
    profile: str
    # How many files the machine has, which shows whether all of them have arrived.
    file_count: int


class SyncFile(NamedTuple):
    header: Header
    documents: bytes


def machine_name() -> str:
    return platform.node().partition(".")[0] or "unnamed"


def write(path: Path, header: Header, documents: bytes) -> None:
    fields = {"matinee": FORMAT, "machine": header.machine, "name": header.host}
    fields |= {"diary": header.diary_ids, "profile": header.profile, "files": header.file_count}
    with saving(path.parent):
        path.parent.mkdir(0o700, exist_ok=True)
        for leftover in path.parent.glob(".*.draft"):
            leftover.unlink(missing_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(gzip.compress(f"{json.dumps(fields)}\n".encode() + documents, 3, mtime=0))


def read(path: Path) -> SyncFile:
    if not path.exists() and placeholder_of(path).exists():
        raise UnreadableFileError(_NOT_DOWNLOADED)
    try:
        with gzip.open(path) as file:
            text = file.read(MAX_BYTES + 1)
        first, _, documents = text.partition(b"\n")
        header = json.loads(first)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise UnreadableFileError(DAMAGED) from error
    if not isinstance(header, dict):
        raise UnreadableFileError(DAMAGED)
    # Files from the first release do not have these three fields.
    match {"diary": [NO_DIARY_ID], "profile": "", "files": 0} | header:
        case {"matinee": int(number)} if number > FORMAT:
            raise NewerFormatError("is from a newer Matinee. Upgrade this one to read it")
        case {
            "matinee": int(),
            "machine": str(machine),
            "name": str(host),
            "diary": [_, *_] as ids,
            "profile": str(profile),
            "files": int(count),
        } if len(text) <= MAX_BYTES:
            return SyncFile(Header(_name(machine), _name(host), tuple(map(str, ids)), _name(profile), count), documents)
    raise UnreadableFileError(DAMAGED)


@contextmanager
def parsing() -> Iterator[None]:
    """Turn the errors from parsing a file's documents into UnreadableFileError. A file may contain anything."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise UnreadableFileError(DAMAGED) from error


def _name(text: str) -> str:
    return printable(one_line(text[:60].encode(errors="replace").decode()))
