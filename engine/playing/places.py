"""Choosing where to watch a film. This may wait for a network drive, or for a streaming service's page."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.decoding import decode
from engine.errors import AmbiguousFileError, MatineeError, reading
from engine.home import Home
from engine.sources.availability import Copy
from engine.sources.store import Source
lazy from engine.sources.remote.watchmode import Streaming

_DISC_FOLDERS = ("VIDEO_TS", "BDMV")
# mpv has other kinds of address, which read devices or run filters. A file or a server must not choose those.
_STREAM_SCHEMES = ("http", "https", "ftp", "sftp", "smb", "nfs", "rtmp", "rtsp")
_LONGEST_STRM = 64_000


class Place(NamedTuple):
    """Either `parts` for a player to open in order, or a `page` for a browser."""

    source: Source
    parts: tuple[str, ...] = ()
    page: str = ""
    name: str = ""  # of the first file

    @property
    def label(self) -> str:
        return f"{self.source.name}: {self.name or 'its page'}"


def best_places(home: Home, film: Film, copies: Sequence[Copy]) -> list[Place]:
    """The files that can be played, or else the pages of the person's servers, or else those of services."""
    files: dict[tuple[str, ...], Place] = {}
    pages, problems = [], []
    for copy in copies:
        source, paths, page = copy.source, copy.item.paths, copy.item.page or ""
        if page.startswith(("http://", "https://")):
            pages.append(copy)
            # A server's own address for a file is stored without its password, so a player may not open it.
            if any(map(is_stream, paths)):
                continue
        try:
            if parts := tuple(map(_playable, paths)):
                files.setdefault(parts, Place(source, parts, name=_file_name(paths[0])))
        except MatineeError as error:
            problems.append(str(error))
    if files:
        return list(files.values())
    if best := [each for each in pages if each.source.kind.is_owned] or pages:
        return [Place(each.source, page=_page(home, each)) for each in best]
    if problems:
        raise MatineeError(f"{film.label} cannot be played. {problems[0]}")
    raise MatineeError(f"{film.label} is on {copies[0].source.name}, which gives no file or page to open.")


def _page(home: Home, copy: Copy) -> str:
    adapter = copy.source.adapter
    return (adapter.page_of(home, copy.item) if isinstance(adapter, Streaming) else copy.item.page) or ""


def is_stream(part: str) -> bool:
    return "://" in part


def _file_name(listed: str) -> str:
    """An address's password and query are left out."""
    return Path(listed.partition("?")[0].rpartition("@")[2] if is_stream(listed) else listed).name


def _playable(listed: str) -> str:
    """What a player is given for one of a source's paths."""
    if not is_stream(listed) and listed.lower().endswith(".strm"):
        listed = _strm_target(Path(listed))
    if is_stream(listed):
        # An address may hold a password, so the message has only its scheme.
        if (scheme := listed.partition("://")[0].lower()) not in _STREAM_SCHEMES or not listed.isprintable():
            raise MatineeError(f"Its address starts with {scheme[:20]}://, which a player cannot be given.")
        return listed
    # An absolute path never starts with a dash, so no player takes it for an option.
    path = Path(listed).absolute()
    if not os.path.exists(path):  # noqa: PTH110  (`Path.exists` raises if a folder is unreadable)
        raise MatineeError(f"There is no file at {path}. Connect its drive, or refresh the source if it has moved.")
    # Players open a disc by the folder that holds VIDEO_TS or BDMV.
    return str(next((each.parent for each in (path, *path.parents) if each.name.upper() in _DISC_FOLDERS), path))


def _strm_target(path: Path) -> str:
    """A .strm file holds the address or the path of the film."""
    try:
        with reading(path), path.open("rb") as file:
            lines = map(str.strip, decode(file.read(_LONGEST_STRM), str(path)).splitlines())
    except AmbiguousFileError:
        raise MatineeError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    target = next((line for line in lines if line and not line.startswith("#")), None)
    if target is None:
        raise MatineeError(f"{path} holds no address.")
    # Kodi allows its own options after a bar.
    return target.partition("|")[0] if is_stream(target) else str(path.parent / target)
