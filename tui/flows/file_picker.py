"""Choosing a file by typing a path or browsing folders, and asking how to read a file that is ambiguous."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

lazy from platformdirs import user_downloads_path

from engine.errors import AmbiguousFileError, MatineeError
from engine.home import expand_home
from tui.model.requests import Choose, Option, Request, ShowText
from tui.model.styled_text import plain
lazy from engine.importing.batch import SUFFIXES

_MOST_ENTRIES, _LATEST_DOWNLOADS, _DETAILS_SHOWN = 5000, 5, 8


class _FolderEntry(NamedTuple):
    path: Path
    is_folder: bool


def unquote_path(typed: str) -> str:
    """A path that is dropped on a terminal arrives in quotes, or with its spaces escaped."""
    return typed.strip("'\"").replace("\\ ", " ")


def pick_file(title: str, chosen: Callable[[Path], Request], *, folders: bool) -> Choose:
    """With `folders`, a whole folder can be chosen too."""
    return Choose(
        title,
        (),
        more=_FilePicker(chosen, folders).options,
        placeholder="Type or paste a path, or choose below",
        keys="Enter open · Tab complete · Esc cancel",
    )


def pick_folder(title: str, chosen: Callable[[Path], Request]) -> Choose:
    def options(typed: str) -> list[Option]:
        typed = unquote_path(typed)
        path = expand_home(typed or "~")
        is_whole = os.path.isdir(path)  # noqa: PTH112
        parent, start = (path, "") if is_whole else (path.parent, path.name.casefold())
        names = sorted((entry.path.name for entry in _entries(parent) if entry.is_folder), key=str.casefold)
        inside = [_folder(parent / name, name) for name in names if start in name.casefold() and name[0] != "."]
        this = Option(f"Use {path}", partial(chosen, path))
        # With nothing typed, Enter must not choose the whole home folder.
        return [this, *inside] if typed and (is_whole or not inside) else inside

    keys = "Enter choose · Tab complete · Esc cancel"
    return Choose(title, (), more=options, placeholder="Type or paste a path, or choose below", keys=keys)


def resolve_ambiguity(ambiguity: AmbiguousFileError, answered: Callable[[str], Request]) -> Choose:
    """One key answers. If a single line shows the ambiguity, each option shows how it would read that line."""
    options = []
    for number, (value, words) in enumerate(ambiguity.choices.items(), 1):
        text, aside = (ambiguity.previews[value], words) if value in ambiguity.previews else (words, "")
        options.append(Option(text, partial(answered, value), aside, key=str(number)))
    if len(ambiguity.details) > _DETAILS_SHOWN:
        lines = [[plain(detail)] for detail in ambiguity.details]
        read_all = partial(ShowText, ambiguity.cause, lines, partial(resolve_ambiguity, ambiguity, answered))
        options.append(Option("See the whole list", read_all, key="d"))
    about = "\n".join([ambiguity.cause, *ambiguity.detail_lines(_DETAILS_SHOWN)])
    return Choose("Which is right?", options, about=about, keys="Number or Enter choose · Esc cancel")


class _FilePicker:
    def __init__(self, chosen: Callable[[Path], Request], folders: bool) -> None:
        self._chosen, self._folders = chosen, folders

    def options(self, typed: str) -> list[Option]:
        typed = unquote_path(typed)
        path = expand_home(typed)
        if typed and not typed.endswith(("/", os.sep)) and typed not in ("~", ".."):
            return self._completions(path, typed)
        entries = [entry for entry in _entries(path) if not entry.path.name.startswith(".")]
        entries.sort(key=lambda entry: (entry.is_folder, entry.path.name.casefold()))
        first = self._downloads() if not typed else []
        if self._folders and typed:
            first = [self._file(path, "Import this whole folder")]
        return [*first, *map(self._option, entries), _folder(path.resolve().parent, "..")]

    def _completions(self, path: Path, typed: str) -> list[Option]:
        start = path.name.casefold()

        def sort_key(entry: _FolderEntry) -> tuple[bool, bool, bool, str]:
            name = entry.path.name.casefold()
            return entry.path != path, not name.startswith(start), entry.is_folder, name

        entries = sorted(
            (entry for entry in _entries(path.parent) if start in entry.path.name.casefold()), key=sort_key
        )
        options = list(map(self._option, entries))
        return options if any(entry.path == path for entry in entries) else [*options, self._file(path, typed)]

    def _downloads(self) -> list[Option]:
        with suppress(OSError):
            files = [entry.path for entry in _entries(user_downloads_path()) if not entry.is_folder]
            latest = sorted(files, key=lambda path: -path.stat().st_mtime)[:_LATEST_DOWNLOADS]
            return [self._file(path, path.name)._replace(aside="in Downloads") for path in latest]
        return []

    def _option(self, entry: _FolderEntry) -> Option:
        return _folder(entry.path, entry.path.name) if entry.is_folder else self._file(entry.path, entry.path.name)

    def _file(self, path: Path, text: str) -> Option:
        return Option(text, partial(self._open, path), completion=str(path))

    def _open(self, path: Path) -> Request:
        # Path.exists raises for a name that is too long, whereas this returns False.
        if not os.path.exists(path):  # noqa: PTH110
            raise MatineeError(f"There is no file or folder at {path}.")
        return self._chosen(path)


def _folder(path: Path, text: str) -> Option:
    return Option(f"{text}/", None, "folder", completion=str(path).rstrip(os.sep) + os.sep)


def _entries(folder: Path) -> list[_FolderEntry]:
    """Its subfolders, and the files of a type that can be imported."""
    with suppress(OSError, ValueError), os.scandir(folder) as listed:
        found = [_FolderEntry(folder / each.name, each.is_dir()) for each in islice(listed, _MOST_ENTRIES)]
        return [entry for entry in found if entry.is_folder or entry.path.suffix.lower() in (*SUFFIXES, ".zip")]
    return []
