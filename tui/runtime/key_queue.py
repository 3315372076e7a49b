"""Keys, clicks and slow work, taken strictly one after another, so that none lands on the wrong film or field."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.widget import Widget
from textual.widgets import Input

from engine.text import one_line, printable

Typed = events.Key | events.Paste
Step = Callable[[], Awaitable[object]]
_PAINT_SECONDS = 0.015
_PATIENCE_SECONDS = 5


class KeyQueue:
    """Textual hands a key to whatever has the focus just then, though an earlier key may be about to move it.

    `settled` is called when the queue has run empty. `work_ahead` does one small step of what the next key may need,
    and returns False when there is none left. Once `is_over`, no further step is taken.
    """

    def __init__(
        self, settled: Callable[[], None], work_ahead: Callable[[], Awaitable[bool]], *, is_over: Callable[[], bool]
    ) -> None:
        self._settled, self._work_ahead, self._is_over = settled, work_ahead, is_over
        self._waiting: deque[Step] = deque()
        self._arrived = asyncio.Event()
        self.idle = asyncio.Event()

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, step: Step) -> None:
        self._waiting.append(step)
        self.idle.clear()
        self._arrived.set()

    async def run(self) -> None:
        while not self._is_over():
            self._arrived.clear()
            while self._waiting and not self._is_over():
                await self._waiting.popleft()()
                if self._waiting:
                    await asyncio.sleep(0)
                elif not self._is_over():
                    self._settled()
            self._arrived.clear()
            self.idle.set()
            # The pause lets the last key be painted first.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), _PAINT_SECONDS)
            while not (self._arrived.is_set() or self._is_over()) and await self._work_ahead():
                await asyncio.sleep(0.001)
            await self._arrived.wait()


def as_typed(event: Typed) -> list[Typed]:
    """A terminal sends Esc and a letter typed just after it as it does Alt and that letter."""
    if isinstance(event, events.Key) and event.key.startswith("alt+") and event.character and event.is_printable:
        return [events.Key("escape", None), events.Key(event.key.removeprefix("alt+"), event.character)]
    return [event]


def key_name(event: Typed) -> str:
    """The character, or Textual's name for a key that has none. Empty for a paste."""
    if isinstance(event, events.Paste):
        return ""
    return event.character if event.character and event.is_printable and event.key != "space" else event.key


async def type_into(field: Widget, event: Typed) -> None:
    """Hand it to Textual, and wait until the field and everything above it have dealt with it."""
    field.screen.set_focus(field, scroll_visible=False)
    if isinstance(event, events.Paste):
        # A field of one line would take only the first line of it.
        event = events.Paste(one_line(event.text.strip("\r\n")) if isinstance(field, Input) else printable(event.text))
    await App.on_event(field.app, event)
    # A character stops at the field. Any other key travels up to the app, which holds the bindings.
    is_character = len(key_name(event)) == 1
    for node in [field] if is_character else field.ancestors_with_self:
        reached = asyncio.Event()
        if node.call_later(reached.set):
            with suppress(TimeoutError):
                await asyncio.wait_for(reached.wait(), _PATIENCE_SECONDS)
