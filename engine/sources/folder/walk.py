"""Finding the video files under a folder, without its extras, samples and episodes."""

import os
import re
from collections import deque
from typing import NamedTuple

from engine.errors import MatineeError
from engine.progress import Progress
from engine.sources.folder.names import has_year
from engine.text import counted

MOST_VIDEOS, MOST_ENTRIES = 200_000, 2_000_000
_VIDEO_SUFFIXES = frozenset(
    "3gp asf avi divx dvr-ms f4v flv img iso m2ts m2v m4v mk3d mkv mov mp4 mpeg mpg mts mxf ogm ogv rm rmvb strm ts "  # noqa: SIM905
    "vob webm wmv wtv xvid".split()
)
# The folder that makes its parent a disc, and the file in it that a player opens.
_DISCS = {"video_ts": "video_ts.ifo", "bdmv": "index.bdmv"}
_SKIPPED_FOLDER = re.compile(
    r"[@#$](?:eadir|recycle(?:\.bin)?|snapshot|recently-snapshot)|lost\+found|system volume information|plex versions"
    r"|extras?|featurettes?|samples?|trailers?|behind the scenes|deleted scenes|bonus(?: \w+)?|special features"
    r"|(?:season|series|saison|staffel|temporada|stagione|seizoen|säsong|s)[ ._-]*\d{1,4}"
)
_EXTRA = re.compile(
    r"(?:^|[-._\[(]|- )(?:trailer|teaser|sample|featurette|behindthescenes|deletedscene)[-._ ]?\d*[\])]?$|^sample[-._]"
)
# These words also end titles and name whole collections, so they mean extras only next to a film's year.
_EXTRAS_OF_A_FILM = frozenset(("shorts", "other", "others", "scenes", "clips", "interviews", "backdrops", "specials"))
_EXTRA_OF_A_FILM = re.compile(
    r" (?:trailer|teaser|sample|featurette) ?\d*$|\S-(?:short|other|scene|clip|interview|deleted|extra)\d*$"
    r"|\) - (?:deleted scenes|making of|interview)"
)
_EPISODE = re.compile(
    r"(?<![a-z0-9])s\d{1,4}[ ._-]?e\d{1,3}"  # S01E02
    r"|[ ._-]\d{1,2}x\d\d(?![a-z0-9])"  # 1x02
    r"|season[ ._-]*\d+[ ._,-]*episode"
    r"|[ ._-]ep?\d{2,3}(?![a-z0-9])(?!.*(?:19|20)\d\d(?![0-9px]))"  # E02, unless a film's year follows
    r"|^\[[^\]]+\].* - \d{2,3}(?:v\d)?(?: *[\[(](?!(?:19|20)\d\d[\])])|$)"  # [Group] Show - 02 [1080p]
)


class Video(NamedTuple):
    """A video file, or a disc's folders."""

    path: str
    folder: str  # the folder that holds the file, or the disc
    name: str  # without its suffix. Empty for a disc, which only its folder names


class Walk:
    """Raises MatineeError if the top folder cannot be read, or has too much in it."""

    def __init__(self, root: str, progress: Progress) -> None:
        self.videos: list[Video] = []
        self.nfo_files: dict[str, dict[str, str]] = {}  # by folder, and then by lower-case name without the suffix
        self.problems: list[str] = []
        self.unreadable: list[str] = []  # folders, and links that may lead to folders
        self._root, self._entry_count = root, 0
        # Each folder comes with its real path. Links go last, so that a folder is found by its own name if it can be.
        self._waiting = deque([(root, os.path.realpath(root))])
        seen: set[str] = set()
        while self._waiting:
            folder, real = self._waiting.pop()
            if real in seen:
                self.problems.append(f"{folder} is a link to a folder that was already read.")
                continue
            if len(seen) % 200 == 0:
                progress(f"Found {counted(len(self.videos), 'video')}", 0)
            seen.add(real)
            self._read(folder, real)

    def _read(self, folder: str, real: str) -> None:
        try:
            with os.scandir(folder) as listed:
                entries = {entry.name: entry for entry in listed if not entry.name.startswith(".")}
        except OSError as error:
            if folder == self._root:
                raise _root_error(folder, error) from error
            self._pass_over(folder, error)
            return
        self._entry_count += len(entries)
        self._add_entries(folder, real, entries)
        if len(self.videos) > MOST_VIDEOS or self._entry_count > MOST_ENTRIES:
            raise MatineeError(
                f"{self._root} has more than {MOST_VIDEOS:,} videos or {MOST_ENTRIES:,} files, the most that a source "
                "can have. Add the folders that hold your films instead."
            )

    def _add_entries(self, folder: str, real: str, entries: dict[str, os.DirEntry[str]]) -> None:
        by_lower_name = {name.lower(): entry for name, entry in entries.items()}
        if "tvshow.nfo" in by_lower_name:
            return
        suffixes = _VIDEO_SUFFIXES
        if "video_ts.ifo" in by_lower_name:
            suffixes -= {"vob"}
            self.videos.append(Video(by_lower_name["video_ts.ifo"].path, folder, ""))
        for name, entry in sorted(entries.items()):
            stem, _, suffix = name.rpartition(".")
            suffix = suffix.lower()
            try:
                if entry.is_symlink():
                    entry.stat()  # raises if the link leads nowhere
                if entry.is_dir():
                    self._add_folder(entry, folder, real)
                elif suffix == "nfo" and entry.is_file():
                    self.nfo_files.setdefault(folder, {})[stem.lower()] = entry.path
                elif suffix in suffixes and stem and entry.is_file() and _is_film(stem.lower(), folder):
                    self.videos.append(Video(entry.path, folder, stem))
            except OSError as error:
                self._pass_over(entry.path, error)

    def _add_folder(self, entry: os.DirEntry[str], parent: str, real_parent: str) -> None:
        name = entry.name.lower()
        if name in _DISCS:
            start = [each for each in os.listdir(entry.path) if each.lower() == _DISCS[name]]
            self.videos.append(Video(os.path.join(entry.path, *start[:1]), parent, ""))
        elif _SKIPPED_FOLDER.fullmatch(name) or (name in _EXTRAS_OF_A_FILM and has_year(os.path.basename(parent))):
            return
        elif not entry.is_symlink():
            self._waiting.append((entry.path, os.path.join(real_parent, entry.name)))
        elif os.path.join(real_parent, "").startswith(os.path.join(real := os.path.realpath(entry.path), "")):
            self.problems.append(f"{entry.path} is a link that loops back to a folder above it.")
        else:
            self._waiting.appendleft((entry.path, real))

    def _pass_over(self, path: str, error: OSError) -> None:
        self.unreadable.append(path)
        self.problems.append(f"Could not read {path}: {error.strerror or error}.")


def _is_film(name: str, folder: str) -> bool:
    if _EXTRA.search(name) or _EPISODE.search(name):
        return False
    return not (_EXTRA_OF_A_FILM.search(name) and (has_year(name) or has_year(os.path.basename(folder))))


def _root_error(folder: str, error: OSError) -> MatineeError:
    if isinstance(error, FileNotFoundError):
        return MatineeError(f"There is no folder at {folder}. If it is on a drive, connect that.")
    return MatineeError(f"Could not read {folder}: {error.strerror or error}.")
