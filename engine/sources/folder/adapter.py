"""The adapter for a folder of video files. It never writes to the folder."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.home import expand_home
from engine.sources.adapter import Item, Listing, ListRequest
from engine.sources.folder.names import bracketed_year, has_year, ids_in, is_nameless, readings
from engine.sources.folder.nfo import read_nfo
from engine.sources.folder.parts import FilmFiles, films_among
from engine.sources.folder.walk import Walk

# Increase this when the rules for reading names change, so that every name is read again.
_NAME_RULES = 3
# A release group's abbreviation, such as dmd-pulpfict.
_ABBREVIATION = re.compile(r"[a-z0-9]+-[a-z][a-z0-9.-]*")
_WALK_SHARE = 0.1


@dataclass(frozen=True)
class Folder:
    path: str

    @classmethod
    def at(cls, typed: Path) -> Self:
        """For a new source, whose folder has to be there."""
        path = os.path.abspath(expand_home(typed))
        if not os.path.isdir(path):
            raise MatineeError(f"There is no folder at {path}.")
        return cls(path)

    @property
    def location(self) -> str:
        return self.path

    @property
    def suggested_name(self) -> str:
        return Path(self.path).name

    def list_items(self, request: ListRequest) -> Listing:
        walk = Walk(self.path, request.progress)
        films, problems = films_among(walk.videos), walk.problems
        if request.known and not films:
            raise MatineeError(f"{self.path} has no films now. If it is on a drive, connect that.")
        top = len(self.path.rstrip(os.sep)) + 1
        items = []
        for done, files in enumerate(films):
            if done % 100 == 0:
                request.progress("Reading names", _WALK_SHARE + (1 - _WALK_SHARE) * done / len(films))
            key, nfo = files.paths[0][top:], _nfo_file(files, walk.nfo_files.get(files.folder, {}))
            try:
                item = _item(key, files, nfo, request.known.get(key))
            except OSError as error:
                problems.append(f"Could not read {nfo}: {error.strerror or error}.")
                item = _item(key, files, None, request.known.get(key))
            if item:
                items.append(item)
        # A folder that cannot be read may be another drive, so its last list is kept too.
        missing = tuple(path[top:] + os.sep for path in walk.unreadable)
        items += [item for key, item in request.known.items() if key.startswith(missing)]
        return Listing(items, problems)


def _nfo_file(files: FilmFiles, in_folder: dict[str, str]) -> str | None:
    if not in_folder:
        return None
    own = in_folder.get(Path(files.paths[0]).stem.lower()) or in_folder.get(files.name.lower())
    if own or not files.has_own_folder:
        return own
    return in_folder.get("movie") or (next(iter(in_folder.values())) if len(in_folder) == 1 else None)


def _item(key: str, files: FilmFiles, nfo: str | None, known: Item | None) -> Item | None:
    """None if the .nfo file says that it is not a film."""
    fingerprint = f"{_NAME_RULES} {files.has_own_folder:d} {files.folder_name}"
    if nfo:
        status = os.stat(nfo)
        fingerprint += f" {status.st_mtime_ns} {status.st_size}"
    if known and known.fingerprint == fingerprint and known.paths == files.paths:
        return known
    described = read_nfo(Path(nfo)) if nfo else Film("")
    if described is None:
        return None
    imdb, tmdb = ids_in(f"{files.name} {files.folder_name}" if files.has_own_folder else files.name)
    if not (imdb or tmdb):
        imdb, tmdb = described.imdb, described.tmdb
    found = _readings(files)
    if described.title:
        found.insert(0 if described.year else len(found), described)
    first, *others = found or [Film("Untitled")]
    film = replace(first, imdb=imdb, tmdb=tmdb, runtime=described.runtime)
    return Item(key, film, files.paths, fingerprint=fingerprint, other_readings=tuple(others))


def _readings(files: FilmFiles) -> list[Film]:
    """What the names of the file and its folder may mean. A folder may well be a genre or a series, and not a film."""
    folder = files.folder_name
    if not files.name or (files.has_own_folder and is_nameless(files.name)):
        return readings(folder)
    own = readings(files.name)
    year = own[0].year if own else None
    if files.has_own_folder and has_year(folder):
        dated = [each for each in readings(folder, parse=False) if each.year]
        if year:
            return list(dict.fromkeys(own + [each for each in dated if abs((each.year or 0) - year) <= 1]))
        # "Best of 2019" is not the year of its one film, but "Heat (1995)" and "1995 - Heat" are.
        if dated:
            is_its_year = bracketed_year(folder) or {each.title for each in dated} & {each.title for each in own}
            return dated + ([replace(each, year=dated[0].year) for each in own] if is_its_year else own)
    if not year and (folder_year := bracketed_year(folder)):
        return [replace(each, year=folder_year) for each in own]
    if not year and folder.isdecimal() and has_year(folder):
        return [*(replace(each, year=int(folder)) for each in own), *own]
    if not year and files.has_own_folder and _ABBREVIATION.fullmatch(files.name):
        return own + [each for each in readings(folder) if " " in each.title]
    return own
