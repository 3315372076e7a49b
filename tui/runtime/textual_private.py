"""Every use of a private part of Textual or textual-image. Check this file first when upgrading either.

tests/tui/app/test_textual_private.py has a test for each use, and fails if another module adds one.
"""

import logging
import re
import select
import sys
from collections.abc import Iterable
from importlib import import_module

from textual import constants, events
from textual._xterm_parser import XTermParser
from textual.geometry import Size
from textual.message import Message
from textual.screen import Screen
from textual.scroll_view import ScrollView
from textual.widget import Widget
lazy from textual_image import _terminal

if sys.platform != "win32":
    from textual.drivers import linux_driver

# A terminal's answer about Sixel, its cell size, or Kitty's graphics protocol.
_TERMINAL_REPLY = re.compile(r"\x1b\[\?[\d;]*c|\x1b\[[\d;]+t|\x1b_G[^\x1b]*\x1b\\")
_SECONDS_FOR_REPLY = 0.3


class SteadyView(ScrollView):
    """A scroll view that is not painted again after a layout that leaves its size unchanged.

    A subclass must tell its own scrollbar when its length changes.
    """

    def _size_updated(self, size: Size, virtual_size: Size, container_size: Size, layout: bool = True) -> bool:
        if size == self.outer_size:
            return False
        return super()._size_updated(size, virtual_size, container_size, layout)


class BareScreen(Screen[None]):
    """A screen with no tooltips or toasts, which never moves the focus by itself."""

    def _extend_compose(self, widgets: list[Widget]) -> None:
        """Textual adds its tooltip and toast widgets here, which would cost the launch two more layouts."""

    def _reset_focus(self, widget: Widget, avoiding: list[Widget] | None = None) -> None:
        """When a dialog's field is hidden, Textual would pass its focus on to the search box."""
        if self.focused is widget:
            self.set_focus(None)


class QuickEscapeParser(XTermParser):
    """Reports the Esc key as soon as it cannot be the start of an escape sequence.

    Textual checks for that only every tenth of a second, and until then joins Esc to the next key.
    """

    def feed(self, data: str) -> Iterable[Message]:
        yield from super().feed(data)
        # The driver checks the time after each feed, so waiting here is enough.
        if data.endswith("\x1b"):
            select.select([sys.stdin], [], [], constants.ESCAPE_DELAY)


def use_quick_escape() -> None:
    """Does nothing on Windows, where `select` cannot wait for the keyboard."""
    if sys.platform != "win32":
        linux_driver.XTermParser = QuickEscapeParser  # type: ignore[attr-defined]


def detect_image_support() -> list[events.Key]:
    """Let textual-image ask the terminal which images it can draw, and return the keys typed meanwhile.

    textual-image asks when it is first imported, so Textual must not be reading the terminal. It throws away any key
    that comes before the answer, and waits two seconds for a silent terminal, so its reader is replaced.
    """
    received, read = "", _terminal.read  # type: ignore[attr-defined]

    def read_and_keep(fd: int, length: int, timeout: float | None = None) -> str:
        nonlocal received
        text = read(fd, 4096, _SECONDS_FOR_REPLY)
        received += text
        return text

    _terminal.read = read_and_keep  # type: ignore[attr-defined]
    # Otherwise a silent terminal is reported with a traceback.
    logging.getLogger("textual_image").addHandler(logging.NullHandler())
    import_module("textual_image.widget")
    return _parse_keys(_TERMINAL_REPLY.sub("", received))


def _parse_keys(text: str) -> list[events.Key]:
    if not text:
        return []
    parser = XTermParser()
    # Feeding nothing ends the input, which releases a final Esc.
    return [event for event in (*parser.feed(text), *parser.feed("")) if isinstance(event, events.Key)]
