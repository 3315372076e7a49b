"""What the keys do to a list as a whole, be it open or under the cursor."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from engine.errors import FileInTheWayError, MatineeError
from engine.profiles.records import FilmList
from engine.text import one_line
from tui.model.requests import AskText, Choose, Option, Request, ShowMessage, confirm
from tui.pages.parts.cursor import Item
from tui.pages.parts.page import Page


def ask_for_text(title: str, text: str, save: Callable[[str], str]) -> AskText:
    """Text of several lines, in a field of one."""
    shown = re.sub(r"\\(?=[\\n\n])", r"\\\\", text).replace("\n", "\\n")

    def answered(typed: str) -> Request:
        if typed == one_line(shown):
            return None
        return ShowMessage(save(re.sub(r"\\([\\n])", lambda found: "\n" if found[1] == "n" else "\\", typed).strip()))

    return AskText(title, answered, shown, "\\n starts a new line.")


class ListKeys(Page[Item]):
    def chosen_list(self) -> FilmList | None:
        raise NotImplementedError

    def show_list(self, film_list: FilmList) -> None:
        """It has just been made."""
        raise NotImplementedError

    def do_new_list(self) -> Request:
        def make(name: str) -> Request:
            label = self.session.edits.add_list(name)
            self.show_list(max(self.session.browsing.lists, key=lambda each: each.id))
            return ShowMessage(f"{label}. a on any film adds it.")

        return AskText("Name of the new list", make)

    def do_rename_list(self) -> Request:
        shown, edits = self._own_list(), self.session.edits
        return AskText("New name for the list", lambda name: ShowMessage(edits.edit_list(shown, name=name)), shown.name)

    def do_rank_list(self) -> Request:
        shown = self._own_list()
        return ShowMessage(self.session.edits.edit_list(shown, ranked=not shown.ranked))

    def do_delete_list(self) -> Request:
        return ShowMessage(f"{self.session.edits.delete_list(self._own_list())}. u undoes it.")

    def do_export(self) -> Request:
        from engine.exporting.list_markdown import file_name
        from tui.flows.exporting import start_export

        whole_diary, shown = start_export(self.session), self.chosen_list()
        if shown is None or not isinstance(whole_diary, Choose):
            return whole_diary
        where = AskText("Write it to", partial(self._write, shown), str(Path.cwd() / file_name(shown)))
        options = [Option("Markdown", lambda: where, f"only “{shown.name}”, with its notes"), *whole_diary.options]
        return whole_diary._replace(options=options)

    def _write(self, film_list: FilmList, typed: str, *, overwrite: bool = False) -> Request:
        if not typed.strip():
            raise MatineeError("Type where to write it.")
        listing = self.session.lists
        try:
            path = listing.save_markdown(listing.named(film_list.name), Path(typed.strip()), overwrite=overwrite)
        except FileInTheWayError as taken:
            replace = partial(self._write, film_list, typed, overwrite=True)
            return confirm("Replace it?", f"{taken.path} is already there.", "Replace it", replace, default_no=True)
        return ShowMessage(f"Wrote {path}.")

    def _own_list(self) -> FilmList:
        if (film_list := self.chosen_list()) is None:
            raise MatineeError("There is no list here. n makes one.")
        return film_list
