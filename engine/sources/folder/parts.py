"""Joining the files or discs that are parts of one film."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.sources.folder.names import bracketed_year, has_year, is_nameless
from engine.sources.folder.walk import Video

_PART = re.compile(
    r"(?<![^ _.(\[-])(?P<word>cd|dvd|dis[ck]|part|pt)(?P<gap>[ _.-]*)(?P<number>\d{1,2})"
    r"(?: ?of ?\d{1,2})?(?![0-9a-z])[)\]]?",
    re.IGNORECASE,
)


class FilmFiles(NamedTuple):
    paths: tuple[str, ...]  # in order
    folder: str  # where its first part is
    name: str  # the file's, without the part's number. Empty for a disc
    folder_name: str  # of the folder that holds every part, or of the one above if only that names the film
    has_own_folder: bool  # that folder has no other film, though it may have other versions of this one


class _Place(NamedTuple):
    """Where a video would be if it had no part number."""

    folder: str
    name: str


def films_among(videos: Sequence[Video]) -> list[FilmFiles]:
    in_folder = Counter(video.folder for video in videos)
    numbered: dict[_Place, list[tuple[int, Video]]] = defaultdict(list)
    films: list[tuple[_Place, list[Video]]] = []
    for video in videos:
        if part := _as_part(video, in_folder[video.folder]):
            numbered[part[0]].append((part[1], video))
        else:
            films.append((_Place(video.folder, video.name), [video]))
    for place, parts in numbered.items():
        parts.sort()
        # The Godfather Part 2 and Part 3 are not one film, and DVD9 is a size.
        if [number for number, _ in parts] == list(range(1, len(parts) + 1)):
            films.append((place, [video for _, video in parts]))
        else:
            films += [(_Place(video.folder, video.name), [video]) for _, video in parts]
    in_place = Counter(place.folder for place, _ in films)
    one_below = Counter(os.path.dirname(place.folder) for place, _ in films)
    main_files = _main_files([parts[0] for place, parts in films if in_place[place.folder] > 1])

    def folder_name(place: _Place) -> str:
        """In "Heat (1995)/DVD/VIDEO_TS", it is the upper folder that names the film."""
        parent, name = os.path.split(place.folder)
        is_alone = one_below[parent] + in_place[parent] == 1
        if is_alone and not has_year(name) and bracketed_year(parent_name := os.path.basename(parent)):
            return parent_name
        return name

    return [
        FilmFiles(
            paths=tuple(video.path for video in parts),
            folder=parts[0].folder,
            name=place.name,
            folder_name=folder_name(place),
            has_own_folder=in_place[place.folder] == 1 or parts[0] in main_files or _is_named_after_folder(place),
        )
        for place, parts in films
    ]


def _main_files(videos: Sequence[Video]) -> set[Video]:
    """A ripper saves a disc's extras beside its film, all without names. In "Heat (1995)", the largest is the film."""
    nameless: dict[str, list[Video]] = defaultdict(list)
    for video in videos:
        if is_nameless(video.name) and bracketed_year(os.path.basename(video.folder)):
            nameless[video.folder].append(video)
    return {max(each, key=_size) for each in nameless.values()}


def _size(video: Video) -> int:
    with suppress(OSError):
        return os.path.getsize(video.path)
    return 0


def _is_named_after_folder(place: _Place) -> bool:
    """As "Heat (1995) - 4K.mkv" is in "Heat (1995) [imdbid-tt0113277]"."""
    title, bracket, _ = os.path.basename(place.folder).partition(")")
    return bool(bracket) and has_year(title) and place.name.startswith(title + bracket)


def _as_part(video: Video, videos_in_folder: int) -> tuple[_Place, int] | None:
    parent, folder_name = os.path.split(video.folder)
    if videos_in_folder == 1 and (found := _part_number(folder_name)):
        rest = _without(found)
        # In "Box set/Disc 1/Alien.mkv", the file is a whole film.
        if not video.name or has_year(rest or os.path.basename(parent)) or _PART.search(video.name):
            return _Place(os.path.join(parent, rest) if rest else parent, ""), int(found["number"])
    if found := _part_number(video.name, has_dated_folder=videos_in_folder > 1 and has_year(folder_name)):
        return _Place(video.folder, _without(found)), int(found["number"])
    return None


def _part_number(name: str, *, has_dated_folder: bool = False) -> re.Match[str] | None:
    """The "Part 1" of "Che Part 1 (2008)" belongs to the title, and that of "Heat (1995) Part 1" does not."""
    for found in reversed(list(_PART.finditer(name))):
        before = name[: found.start()]
        may_be_title = found["word"].lower() in ("part", "pt") and found["gap"] and before
        if not may_be_title or has_year(before) or (has_dated_folder and not has_year(name)):
            return found
    return None


def _without(found: re.Match[str]) -> str:
    return (found.string[: found.start()].rstrip(" _.-([") + found.string[found.end() :]).strip(" _.-")
