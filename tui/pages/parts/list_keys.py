"""The keys that act on one of the user's lists as a whole, whether it is open or under the cursor."""

import re
from collections.abc import Callable

from engine.errors import MatineeError
from engine.profiles.records import FilmList
from engine.session.session import Session
from engine.text import one_line
from tui.model.requests import AskText, Request, ShowMessage
from tui.pages.parts.page import PagePart
lazy from tui.flows.exporting import start_export


def ask_for_text(title: str, text: str, save: Callable[[str], str]) -> AskText:
    r"""Edit text of several lines in a one-line field, where \n stands for a line break."""
    escaped = re.sub(r"\\(?=[\\n\n])", r"\\\\", text).replace("\n", "\\n")

    def answered(typed: str) -> Request:
        if typed == one_line(escaped):
            return None
        return ShowMessage(save(re.sub(r"\\([\\n])", lambda found: "\n" if found[1] == "n" else "\\", typed).strip()))

    return AskText(title, answered, escaped, "\\n starts a new line.")


class ListKeys(PagePart):
    def __init__(
        self, session: Session, film_list: Callable[[], FilmList | None], show: Callable[[FilmList], None]
    ) -> None:
        """`film_list` gives the list to act on, and `show` is called with a list that has just been made."""
        self._session, self._film_list, self._show = session, film_list, show

    def current_list(self) -> FilmList:
        if (film_list := self._film_list()) is None:
            raise MatineeError("There is no list here. Press n to make one.")
        return film_list

    def do_new_list(self) -> Request:
        def make(name: str) -> Request:
            message = self._session.edits.add_list(name)
            self._show(max(self._session.browsing.lists, key=lambda each: each.id))
            return ShowMessage(f"{message}. Press a on any film to add it.")

        return AskText("Name of the new list", make)

    def do_rename_list(self) -> Request:
        film_list = self.current_list()

        def rename(name: str) -> Request:
            return ShowMessage(self._session.edits.edit_list(film_list, name=name))

        return AskText("New name for the list", rename, film_list.name)

    def do_rank_list(self) -> Request:
        film_list = self.current_list()
        return ShowMessage(self._session.edits.edit_list(film_list, ranked=not film_list.ranked))

    def do_delete_list(self) -> Request:
        return ShowMessage(f"{self._session.edits.delete_list(self.current_list())}. u undoes it.")

    def do_export(self) -> Request:
        return start_export(self._session, self._film_list())
