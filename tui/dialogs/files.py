"""Choosing a file: type a path, or walk through folders."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

from platformdirs import user_downloads_path

from engine.errors import MatineeError
from engine.text import one_line
from engine.transfer.batch import ENDINGS
from tui.dialogs.choice import Choice, Option

_MOST_ENTRIES, _LATEST_DOWNLOADS = 5000, 5


def _entries(folder: Path) -> list[tuple[Path, bool]]:
    """The folders and readable kinds of file in it, each with whether it is a folder."""
    with suppress(OSError, ValueError), os.scandir(folder) as entries:
        found = [(folder / each.name, each.is_dir()) for each in islice(entries, _MOST_ENTRIES)]
        return [
            (path, is_folder) for path, is_folder in found if is_folder or path.suffix.lower() in (*ENDINGS, ".zip")
        ]
    return []


class FilePicker(Choice):
    keys = "Enter open · Tab complete · Esc cancel"

    def __init__(self, title: str, chosen: Callable[[Path], object], *, folders: bool) -> None:
        super().__init__(title, [], placeholder="Type or paste a path, or choose below")
        self._chosen, self._folders = chosen, folders

    def matching(self, typed: str) -> list[Option]:
        # A file dropped on a terminal arrives in quotes, or with its spaces escaped.
        typed = typed.strip("'\"").replace("\\ ", " ")
        path = Path(os.path.expanduser(typed))  # noqa: PTH111, which unlike Path's leaves an unknown ~name alone
        inside = not typed or typed.endswith(("/", os.sep)) or typed in ("~", "..")
        folder, start = (path, "") if inside else (path.parent, path.name.casefold())
        found = [
            each for each in _entries(folder) if start in each[0].name.casefold() and (start or each[0].name[0] != ".")
        ]
        found.sort(
            key=lambda each: (
                each[0] != path,
                not each[0].name.casefold().startswith(start),
                each[1],
                each[0].name.casefold(),
            )
        )
        options = [
            self._folder(each, each.name) if is_folder else self._file(each, each.name) for each, is_folder in found
        ]
        if not inside:
            return options if any(each == path for each, _ in found) else [*options, self._file(path, typed)]
        whole = [self._file(folder, "Import this whole folder")] if self._folders and typed else []
        return [*whole, *([] if typed else self._downloads()), *options, self._folder(folder.resolve().parent, "..")]

    def _downloads(self) -> list[Option]:
        with suppress(OSError):
            files = [path for path, is_folder in _entries(user_downloads_path()) if not is_folder]
            latest = sorted(files, key=lambda path: -path.stat().st_mtime)[:_LATEST_DOWNLOADS]
            return [self._file(path, path.name)._replace(aside="in Downloads") for path in latest]
        return []

    def _file(self, path: Path, text: str) -> Option:
        return Option(text, partial(self._open, path))

    def _folder(self, path: Path, text: str) -> Option:
        return Option(f"{text}/", partial(self._enter, f"{path}".rstrip(os.sep) + os.sep), "folder")

    def _open(self, path: Path) -> None:
        if not os.path.exists(path):  # noqa: PTH110, which unlike Path's says no to a name that is too long
            raise MatineeError(f"There is no file or folder at {path}.")
        self._chosen(path)

    def _enter(self, text: str) -> None:
        if self.field:
            self.field.value = one_line(text)
            self.field.cursor_position = len(text)
            self.typed()

    def handle(self, key: str) -> bool:
        if key != "tab":
            return super().handle(key)
        if (option := self.cursor.current) and option.aside == "folder":
            option.act()
        elif option:
            self._enter(str(option.act.args[0]))
        return True

    def choose(self, option: Option | None) -> None:
        if option and option.aside == "folder":
            option.act()
        elif option:
            self.attempt(option.act)
