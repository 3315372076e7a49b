"""Handling keys, clicks and slow work strictly in order, so that none goes to the wrong film or field."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.widget import Widget
from textual.widgets import Input

from engine.text import one_line, printable

KeyOrPaste = events.Key | events.Paste
type Step = Callable[[], Awaitable[object]]
_PAINT_SECONDS = 0.015
_TIMEOUT_SECONDS = 5


class KeyQueue:
    """Textual sends a key to whatever has the focus, even if an earlier key is about to move the focus. This waits.

    `on_empty` is called after the last waiting step. `work_ahead` does one small piece of work that a later key may
    need, and returns False when there is none left. No step runs once `has_quit` returns True.
    """

    def __init__(
        self, *, on_empty: Callable[[], None], work_ahead: Callable[[], Awaitable[bool]], has_quit: Callable[[], bool]
    ) -> None:
        self._on_empty, self._work_ahead, self._has_quit = on_empty, work_ahead, has_quit
        self._waiting: deque[Step] = deque()
        self._arrived = asyncio.Event()
        self.idle = asyncio.Event()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, step: Step) -> None:
        self._waiting.append(step)
        self.idle.clear()
        self._arrived.set()

    def clear(self) -> None:
        self._waiting.clear()

    async def run(self) -> None:
        while not self._has_quit():
            self._arrived.clear()
            while self._waiting and not self._has_quit():
                await self._waiting.popleft()()
                if self._waiting:
                    await asyncio.sleep(0)
                elif not self._has_quit():
                    self._on_empty()
            self._arrived.clear()
            self.idle.set()
            # The pause lets the last key be painted first.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), _PAINT_SECONDS)
            while not (self._arrived.is_set() or self._has_quit()) and await self._work_ahead():
                await asyncio.sleep(0.001)
            await self._arrived.wait()


def split_alt_key(event: KeyOrPaste) -> list[KeyOrPaste]:
    """Treat Alt and a letter as Esc followed by that letter, because a terminal sends both the same way."""
    if isinstance(event, events.Key) and event.key.startswith("alt+") and event.character and event.is_printable:
        return [events.Key("escape", None), events.Key(event.key.removeprefix("alt+"), event.character)]
    return [event]


def key_name(event: KeyOrPaste) -> str:
    """The character, or Textual's name for a key that has none. Empty for a paste."""
    if isinstance(event, events.Paste):
        return ""
    return event.character if event.character and event.is_printable and event.key != "space" else event.key


async def type_into(field: Widget, event: KeyOrPaste) -> None:
    """Send a key or paste to a field, and wait until the field and its ancestors have handled it."""
    field.screen.set_focus(field, scroll_visible=False)
    if isinstance(event, events.Paste):
        # A one-line field would keep only the first line of a paste.
        event = events.Paste(one_line(event.text.strip("\r\n")) if isinstance(field, Input) else printable(event.text))
    await App.on_event(field.app, event)
    # A character stops at the field. Any other key travels up to the app, which holds the bindings.
    is_character = len(key_name(event)) == 1
    for node in [field] if is_character else field.ancestors_with_self:
        reached = asyncio.Event()
        if node.call_later(reached.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(reached.wait(), _TIMEOUT_SECONDS)
