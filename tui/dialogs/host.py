"""Mounting each dialog once, and knowing which is open."""

from importlib import import_module
from typing import Any, NamedTuple

from textual.screen import Screen

from tui.dialogs.dialog import Dialog
from tui.model.requests import AskText, Choose, DialogRequest, EditEntry, ShowText


class _Source(NamedTuple):
    module: str
    name: str


# By name, because importing them all, and Textual's text area with them, would slow the launch.
_SOURCES: dict[type[DialogRequest], _Source] = {
    EditEntry: _Source("tui.dialogs.entry", "EntryDialog"),
    Choose: _Source("tui.dialogs.choice", "ChoiceDialog"),
    ShowText: _Source("tui.dialogs.reader", "ReaderDialog"),
    AskText: _Source("tui.dialogs.form", "QuestionDialog"),
}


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
        """Mount one dialog that is not mounted yet, and say whether there was one."""
        for kind in _SOURCES:
            if kind not in self._mounted:
                await (await self._dialog_for(kind)).rehearse()
                return True
        return False

    async def _dialog_for(self, kind: type[DialogRequest]) -> Dialog[Any]:
        if kind not in self._mounted:
            source = _SOURCES[kind]
            self._mounted[kind] = getattr(import_module(source.module), source.name)()
            await self._screen.mount(self._mounted[kind])
        return self._mounted[kind]
