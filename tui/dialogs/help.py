"""Dialogs that are only read: the keys, and long reports."""

from collections.abc import Callable, Iterable
from itertools import zip_longest

from textual import events
from textual.widget import Widget

from tui.actions import Action
from tui.charts import Line
from tui.dialogs.dialog import Dialog
from tui.lines import clipped, fitted, wrapped
from tui.widgets.canvas import Canvas
from tui.widgets.cursor import ruled

_MOVES = {
    "j": 1,
    "down": 1,
    "k": -1,
    "up": -1,
    "pagedown": 15,
    "space": 15,
    "pageup": -15,
    "g": -(1 << 30),
    "G": 1 << 30,
}


class Reader(Dialog):
    DEFAULT_CSS = """
    Reader > Vertical { width: 130; height: 100%; max-height: 40; }
    Reader Canvas { height: 1fr; }
    """
    keys = "j k scroll · Esc close"

    def __init__(self, title: str, texts: list[str], then: Callable[[], object] = lambda: None) -> None:
        super().__init__(title)
        self._texts, self._then, self._top = texts, then, 0
        self._canvas = Canvas(self._draw, "text")
        self._laid_out: tuple[int, list[Line]] = (0, [])

    def body(self) -> Iterable[Widget]:
        yield self._canvas

    def lines(self, width: int) -> list[Line]:
        return [line for text in self._texts for line in wrapped(text, width, indent="  ")]

    def _draw(self, width: int, height: int) -> list[Line]:
        if self._laid_out[0] != width:
            self._laid_out = (width, self.lines(width - 1))
        lines = self._laid_out[1]
        self._top = max(min(self._top, len(lines) - height), 0)
        return ruled(lines[self._top : self._top + height], width, height, self._top, len(lines))

    def handle(self, key: str) -> bool:
        if key in _MOVES:
            self._top += _MOVES[key]
            self._canvas.redraw()
        elif key in ("escape", "enter", "q", "?"):
            self.close()
            self._then()
        return True

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.handle("down")

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.handle("up")


class Help(Reader):
    def __init__(self, groups: dict[str, list[Action]]) -> None:
        super().__init__("Keys on this screen", [])
        self._groups = groups

    def lines(self, width: int) -> list[Line]:
        """Two columns, split between groups."""
        half = width // 2
        groups = []
        for title, actions in self._groups.items():
            keys = [
                action.shown_keys if len(action.shown_keys) < 8 else action.shown_keys.split()[0] for action in actions
            ]
            room = max(map(len, keys)) + 1
            rows = (
                [(fitted(shown, room), "key"), (action.help, "")] for shown, action in zip(keys, actions, strict=True)
            )
            groups.append([[(title, "title")], *rows, []])
        middle = (len(groups) + 1) // 2
        left, right = ([line for group in part for line in group] for part in (groups[:middle], groups[middle:]))
        return [
            [*clipped(one, half - 1), (" ", ""), *other] for one, other in zip_longest(left, right, fillvalue=Line())
        ]
