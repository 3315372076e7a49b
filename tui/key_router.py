"""Sending each key to the open dialog, the search box or the page."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from engine.errors import MatineeError
from tui.controls import Controls
from tui.dialogs.dialog import Closed, Dialog
from tui.dialogs.host import DialogHost
from tui.model.actions import SCREEN_KEYS
from tui.model.requests import Request
from tui.model.status import Status
from tui.pages.parts.page import TextInput
from tui.runtime.key_queue import KeyOrPaste, key_name, type_into
from tui.widgets.window import Window

ALWAYS_QUIT = ("ctrl+c", "ctrl+q")
_WORK_WHILE_TYPING = ("ctrl+g", "ctrl+l", "ctrl+p", "ctrl+y", *SCREEN_KEYS)
_LEAVE_SEARCH_BOX = ("enter", "down", "tab")


class KeyRouter:
    """`act` runs a handler and carries out its request. `check_profiles` notices what other programs have changed."""

    def __init__(
        self,
        window: Window,
        dialogs: DialogHost,
        status: Status,
        *,
        act: Callable[[Callable[[], Request]], Awaitable[None]],
        check_profiles: Callable[[], None],
    ) -> None:
        self._window, self._dialogs, self._status = window, dialogs, status
        self._act, self._check_profiles = act, check_profiles

    async def route(self, event: KeyOrPaste, controls: Controls) -> None:
        key = key_name(event)
        self._status.clear()
        if key == "ctrl+c" and (selected := self._window.get_selected_text()):
            self._window.app.copy_to_clipboard(selected)
            self._window.clear_selection()
            self._status.say("Copied.")
        elif key in ALWAYS_QUIT:
            self._window.app.exit()
        elif self._dialogs.current:
            await self._to_dialog(event, self._dialogs.current)
        elif (text_input := controls.navigation.typing_in) and key not in _WORK_WHILE_TYPING:
            await self._to_search_box(event, controls, text_input)
        else:
            await self._act(partial(controls.press, key))

    async def _to_dialog(self, event: KeyOrPaste, dialog: Dialog[Any]) -> None:
        if (handler := dialog.keys().get(key_name(event))) is None:
            if field := dialog.field():
                await type_into(field, event)
                self._status.attempt(dialog.after_typing)
            return
        self._status.attempt(self._check_profiles)
        try:
            outcome = handler()
        except MatineeError as error:
            dialog.show_error(error)
            return
        if isinstance(outcome, Closed):
            self._dialogs.close()
            await self._act(lambda: outcome.request)

    async def _to_search_box(self, event: KeyOrPaste, controls: Controls, text_input: TextInput) -> None:
        navigation, key = controls.navigation, key_name(event)

        def cancel() -> Request:
            request = text_input.cancel()
            navigation.stop_typing()
            return request

        def accept() -> Request:
            if key == "tab" and text_input.complete():
                return None
            text_input.accept()
            navigation.stop_typing()
            navigation.page.refresh()
            return controls.press(key) if key == "down" else None

        if key == "escape":
            await self._act(cancel)
        elif key in _LEAVE_SEARCH_BOX:
            await self._act(accept)
        else:
            self._window.show_box(text_input.box())
            await type_into(self._window.search, event)
            text_input.set_text(self._window.search.value)
