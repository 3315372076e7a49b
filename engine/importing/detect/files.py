"""Reading the files in a path, which may be a folder or a zip, within the size limits."""

import io
import re
import zipfile
from codecs import BOM_UTF8
from collections.abc import Collection
from itertools import islice
from pathlib import Path, PurePosixPath

from engine.errors import MatineeError, reading
from engine.importing.batch import SUFFIXES
from engine.importing.services import netflix
from engine.importing.services.own_formats import OWN_STARTS
from engine.tables import check_size, is_workbook, read_file, unzipping

MAX_FILES = 10_000
# Higher limits for Matinee's own exports, whose JSON is many times the size of the same diary as a sheet.
MAX_OWN_BYTES, MAX_OWN_ROWS = 2 << 30, 10_000_000

_HEAD_BYTES = 200
_MARKUP = re.compile(
    r"\s*(<\?xml|<!doctype|<[a-z][\w:-]*(\s[^<>]*)?>\s*<|<!--.*?-->\s*<|\{\\rtf|%PDF|BEGIN:V)", re.I | re.S
)


def is_matinee_export(data: bytes) -> bool:
    """Whether a file starts like one of Matinee's own exports."""
    return data[:_HEAD_BYTES].removeprefix(BOM_UTF8).replace(b"\r", b"").startswith(OWN_STARTS)


def is_markup(data: bytes) -> bool:
    """Whether a file is HTML, XML or similar. Looking at bytes avoids asking for the encoding of an unreadable file."""
    start = data[:5000].removeprefix(BOM_UTF8).lstrip(b"\xff\xfe").replace(b"\0", b"").decode("latin-1")
    return bool(_MARKUP.match(start))


def files_at(path: Path) -> dict[PurePosixPath, bytes]:
    """The files in a folder or a zip, or just the one file."""
    return _in_folder(path) if path.is_dir() else _in_file(path)


def _is_readable(name: PurePosixPath) -> bool:
    return name.suffix.lower() in SUFFIXES and not any(part.startswith((".", "__MACOSX", "~$")) for part in name.parts)


def _files_to_read(names: Collection[PurePosixPath]) -> set[PurePosixPath]:
    """A Netflix account's download has dozens of tables, some of them huge, and three that are about films."""
    is_netflix = any(name.name.lower() == netflix.FILES[0] for name in names)
    return {name for name in names if _is_readable(name) and (not is_netflix or name.name.lower() in netflix.FILES)}


def _check_count(count: int, name: str) -> None:
    if count > MAX_FILES:
        raise MatineeError(f"{name} has more than {MAX_FILES:,} files, the most that Matinee reads.")


def _first_bytes(path: Path) -> bytes:
    # A pipe can be read only once.
    if not path.is_file():
        return b""
    with reading(path), path.open("rb") as file:
        return file.read(_HEAD_BYTES)


def _read(path: Path) -> bytes:
    head = _first_bytes(path)
    if head.startswith(b"PK\x03\x04"):
        with reading(path), unzipping(path.name), zipfile.ZipFile(path) as archive:
            head = b"".join(archive.open(member).read(_HEAD_BYTES) for member in archive.infolist()[:1])
    return read_file(path, MAX_OWN_BYTES) if is_matinee_export(head) else read_file(path)


def _in_folder(folder: Path) -> dict[PurePosixPath, bytes]:
    with reading(folder):
        paths = list(islice(folder.rglob("*"), MAX_FILES + 1))
        _check_count(len(paths), folder.name)
        named = {PurePosixPath(path.relative_to(folder).as_posix()): path for path in paths}
        chosen = _files_to_read(named)
        named = {name: path for name, path in named.items() if name in chosen and path.is_file()}
        check_size(sum(path.stat().st_size for path in named.values()), folder.name, MAX_OWN_BYTES)
        foreign = [path for path in named.values() if not is_matinee_export(_first_bytes(path))]
        check_size(sum(path.stat().st_size for path in foreign), folder.name)
        return {_with_parent_folders(folder, name): read_file(path, MAX_OWN_BYTES) for name, path in named.items()}


def _with_parent_folders(folder: Path, name: PurePosixPath) -> PurePosixPath:
    """Add the parent folders that say what a Letterboxd file means, such as "likes"."""
    if folder.name in ("deleted", "likes", "orphaned"):
        return folder.name / name
    return "deleted/lists" / name if folder.parts[-2:] == ("deleted", "lists") else name


def _in_file(path: Path) -> dict[PurePosixPath, bytes]:
    data = _read(path)
    if is_workbook(data) or not (data.startswith(b"PK\x03\x04") or path.suffix.lower() == ".zip"):
        return {_with_parent_folders(path.parent, PurePosixPath(path.name)): data}
    with unzipping(path.name), reading(path), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        _check_count(len(members), path.name)
        named = {PurePosixPath(member.filename.replace("\\", "/")): member for member in members}
        named = {name: named[name] for name in _files_to_read(named)}
        foreign = [each for each in named.values() if not is_matinee_export(archive.open(each).read(_HEAD_BYTES))]
        check_size(sum(member.file_size for member in foreign), path.name)
        check_size(sum(member.file_size for member in named.values()), path.name, MAX_OWN_BYTES)
        # Reading only as much as is declared keeps a zip that lies about its sizes from filling memory.
        return {name: archive.open(member).read(member.file_size + 1) for name, member in named.items()}
