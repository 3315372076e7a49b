"""Choosing one of some options, which typing can narrow."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

from textual import events
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Static

from engine.text import printable
from tui.charts import Line
from tui.dialogs.dialog import Dialog
from tui.lines import spread
from tui.widgets.canvas import Canvas
from tui.widgets.cursor import Cursor

if TYPE_CHECKING:
    from tui.app import MatineeApp

_MOST_ROWS = 12
_MOVES = {"down": 1, "up": -1, "pagedown": _MOST_ROWS, "pageup": -_MOST_ROWS}


class Option(NamedTuple):
    text: str
    act: Callable[[], object]
    aside: str = ""
    key: str = ""  # chooses it at once, where there is nothing to type in


class Choice(Dialog):
    """With a `placeholder` it has a field to type in. `more` gives further options for what is typed."""

    app: MatineeApp

    def __init__(
        self,
        title: str,
        options: list[Option],
        *,
        about: str = "",
        more: Callable[[str], list[Option]] = lambda typed: [],
        placeholder: str = "",
    ) -> None:
        super().__init__(title)
        self.options, self._about, self._more = options, about, more
        self.field = Input(placeholder=placeholder, compact=True, select_on_focus=False) if placeholder else None
        self.cursor = Cursor(id)
        self._list = Canvas(
            lambda width, height: self.cursor.draw(self._rows, width + 1, height), "options", self._click
        )
        self._shown_for: str | None = None

    def body(self) -> Iterable[Widget]:
        if self._about:
            yield Static(Content(printable(self._about) + "\n"))
        if self.field:
            yield self.field
        self.typed()
        self._list.styles.height = _MOST_ROWS if self.field else min(len(self.cursor.items), _MOST_ROWS)
        yield self._list

    def matching(self, typed: str) -> list[Option]:
        words = typed.casefold().split()
        found = [each for each in self.options if all(word in f"{each.text} {each.aside}".casefold() for word in words)]
        # What starts with the typed text comes first, and the very thing before that.
        found.sort(
            key=lambda each: (
                each.text.casefold() != typed.casefold(),
                not each.text.casefold().startswith(typed.casefold()),
            )
        )
        return found + self._more(typed)

    def typed(self) -> None:
        typed = self.field.value.strip() if self.field else ""
        if typed != self._shown_for:
            self._shown_for = typed
            self.cursor.restart(self.matching(typed))
            self._list.redraw()

    def handle(self, key: str) -> bool:
        moves = _MOVES if self.field else _MOVES | {"j": 1, "k": -1}
        if key in moves:
            self.cursor.move(moves[key])
            self._list.redraw()
        elif key == "enter":
            self.choose(self.cursor.current)
        elif chosen := next((each for each in self.options if each.key and each.key == key), None):
            self.choose(chosen)
        else:
            return super().handle(key)
        return True

    def choose(self, option: Option | None) -> None:
        if option:
            self.close()
            self.app.attempt(option.act)

    def _rows(self, options: list[Any], width: int) -> list[Line]:
        return [spread([(each.text, "")], [(each.aside or each.key, "dim")], width - 1) for each in options]

    def _click(self, x: int, y: int, clicks: int) -> None:
        if self.cursor.top + y < len(self.cursor.items):
            self.choose(self.cursor.items[self.cursor.top + y])
            self.app.redraw()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.handle("down")

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.handle("up")


def confirm(question: str, about: str, yes: str, act: Callable[[], object]) -> Choice:
    return Choice(question, [Option(yes, act, key="y"), Option("No", lambda: None, key="n")], about=about)
