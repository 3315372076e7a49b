"""Mounting each dialog once, and keeping track of which one is open."""

from typing import Any, get_args

from textual.screen import Screen

from tui.dialogs.dialog import Dialog
from tui.model.requests import Choose, DialogRequest, EditEntry, ShowText
lazy from tui.dialogs.choice import ChoiceDialog
lazy from tui.dialogs.entry import EntryDialog
lazy from tui.dialogs.form import QuestionDialog
lazy from tui.dialogs.reader import ReaderDialog


class DialogHost:
    def __init__(self, screen: Screen[None]) -> None:
        self._screen = screen
        self._mounted: dict[type[DialogRequest], Dialog[Any]] = {}
        self.current: Dialog[Any] | None = None

    async def open(self, request: DialogRequest) -> None:
        self.close()
        self.current = await self._dialog_for(type(request))
        self.current.open(request)

    def close(self) -> None:
        if self.current:
            self.current.close()
            self.current = None

    async def warm_up(self) -> bool:
        """Mount one more dialog, so that it opens quickly. Returns False once they are all mounted."""
        for kind in get_args(DialogRequest):
            if kind not in self._mounted:
                await self._dialog_for(kind)
                return True
        return False

    async def _dialog_for(self, kind: type[DialogRequest]) -> Dialog[Any]:
        if kind not in self._mounted:
            self._mounted[kind] = _new_dialog(kind)
            await self._screen.mount(self._mounted[kind])
        return self._mounted[kind]


def _new_dialog(kind: type[DialogRequest]) -> Dialog[Any]:
    """The imports are here because loading every dialog, and Textual's text area, would slow the launch."""
    if kind is EditEntry:
        return EntryDialog()
    if kind is Choose:
        return ChoiceDialog()
    if kind is ShowText:
        return ReaderDialog()
    return QuestionDialog()
