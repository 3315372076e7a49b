"""Keys, taken strictly one after another, so that none is lost or lands on the wrong film or field."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from textual import events
from textual.app import App

from engine.text import one_line, printable
from tui.actions import ACTIONS
from tui.dialogs.dialog import Dialog

if TYPE_CHECKING:
    from tui.app import MatineeApp

Typed = events.Key | events.Paste
_PAINT_SECONDS = 0.02
_ALWAYS_QUIT = ("ctrl+c", "ctrl+q")
_LEAVE_SEARCH_BOX = ("enter", "down", "tab")


class Keyboard:
    """Textual hands a key to whatever has the focus just then, though an earlier key may be about to move it."""

    def __init__(self, app: MatineeApp) -> None:
        self._app = app
        self._waiting: deque[Typed | Awaitable[object]] = deque()
        self._arrived = asyncio.Event()
        self.idle = asyncio.Event()

    def add(self, event: Typed) -> None:
        if isinstance(event, events.Key) and self._quits_at_once(event):
            self._app.exit()
        if (
            isinstance(event, events.Key)
            and event.key.startswith("alt+")
            and (event.character or "").isprintable()
            and event.character
        ):
            # A terminal sends Esc and a letter typed just after it as it does Alt and that letter.
            self._waiting.append(events.Key("escape", None))
            event = events.Key(event.key.removeprefix("alt+"), event.character)
        self._waiting.append(event)
        self._wake()

    def wait_for(self, work: Awaitable[object]) -> None:
        """Take no further key until `work` is done."""
        self._waiting.appendleft(work)
        self._wake()

    def after_painting(self, work: Callable[[], object]) -> None:
        """Do `work` once the screen has been painted, and before any further key."""

        async def painted_then_work() -> None:
            if not self._waiting:
                painted = asyncio.Event()
                self._app.window.call_after_refresh(painted.set)
                with suppress(TimeoutError):
                    await asyncio.wait_for(painted.wait(), _PAINT_SECONDS)
            self._app.attempt(work)

        self.wait_for(painted_then_work())

    async def run(self) -> None:
        while True:
            while self._waiting and self._app.return_code is None:
                waiting = self._waiting.popleft()
                await (self._take(waiting) if isinstance(waiting, Typed) else waiting)
                self._app.redraw()
                await asyncio.sleep(0)
            self.idle.set()
            self._arrived.clear()
            await self._work_ahead()
            await self._arrived.wait()

    async def _work_ahead(self) -> None:
        """Between keys, do in small steps what the next key may need. The pause lets the last key be painted first."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._arrived.wait(), _PAINT_SECONDS)
        while not self._arrived.is_set() and self._app.return_code is None and self._app.work_ahead():
            await asyncio.sleep(0.001)

    def _wake(self) -> None:
        self.idle.clear()
        self._arrived.set()

    def _quits_at_once(self, event: events.Key) -> bool:
        """Quitting need not wait for long work, but it does wait for keys that were typed before it."""
        return self._app.busy and (event.key in _ALWAYS_QUIT or (event.key == "q" and not self._waiting))

    async def _take(self, event: Typed) -> None:
        app, dialog = self._app, self._app.screen
        key = (
            (event.character if event.is_printable and event.key != "space" else event.key)
            if isinstance(event, events.Key)
            else None
        )
        app.tell("")
        if key in _ALWAYS_QUIT:
            app.exit()
        elif isinstance(dialog, Dialog):
            if not dialog.handle(key or ""):
                await self._type(event)
                dialog.typed()
        elif app.nav.rate.box.focused and key not in ("ctrl+g", "ctrl+p"):
            self._search(event)
        elif name := next(
            (each.name for each in ACTIONS.values() if key in each.keys and app.handler(each.name)), None
        ):
            app.perform(name, key)
        elif key and key in "12345":
            app.tell("Nothing can be rated here. / finds a film to rate.")

    def _search(self, event: Typed) -> None:
        rate = self._app.nav.rate
        if isinstance(event, events.Paste):
            rate.box.insert(one_line(event.text.strip()))
        elif event.key == "escape":
            self._app.nav.leave_search()
        elif event.key in _LEAVE_SEARCH_BOX:
            rate.box.focused = False
            if event.key == "down":
                rate.do_down()
        elif event.is_printable:
            rate.box.insert(event.character or "")
        else:
            rate.box.edit(event.key)
        rate.search()

    async def _type(self, event: Typed) -> None:
        """Hand it to Textual, and wait until the field and everything above it have dealt with it."""
        app = self._app
        if app.focused is None:
            return
        path = app.focused.ancestors_with_self
        await App.on_event(app, events.Paste(printable(event.text)) if isinstance(event, events.Paste) else event)
        # A character stops at the field. Any other key travels up to the app, which holds the bindings.
        for node in path[:1] if isinstance(event, events.Key) and event.is_printable and event.key != "space" else path:
            reached = asyncio.Event()
            if node.call_later(reached.set):
                # A click can close a dialog before its queue is read.
                with suppress(TimeoutError):
                    async with asyncio.timeout(5):
                        await reached.wait()
