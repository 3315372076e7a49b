"""Telling Esc from the start of a sequence in time.

Textual looks at its clock only every tenth of a second, and until then joins Esc to whatever key comes next.
"""

import select
import sys
from collections.abc import Iterable

from textual import constants
from textual._xterm_parser import XTermParser
from textual.message import Message


class PromptParser(XTermParser):
    def feed(self, data: str) -> Iterable[Message]:
        yield from super().feed(data)
        # The driver looks at the clock after each feed.
        if data.endswith("\x1b"):
            select.select([sys.stdin], [], [], constants.ESCAPE_DELAY)


def take_promptly() -> None:
    """The driver for Windows cannot wait on its input in this way."""
    if sys.platform != "win32":
        from textual.drivers import linux_driver

        linux_driver.XTermParser = PromptParser  # type: ignore[attr-defined]
