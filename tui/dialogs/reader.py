"""A dialog of read-only text, such as the help or a long report."""

from collections.abc import Iterable, Mapping
from functools import partial

from textual.widget import Widget

from tui.dialogs.dialog import Closed, Dialog, KeyHandler
from tui.model.requests import ShowText
from tui.widgets.text_view import TextView

_FAR = 1 << 30


class ReaderDialog(Dialog[ShowText]):
    def __init__(self) -> None:
        super().__init__()
        self._text = TextView()

    def body(self) -> Iterable[Widget]:
        yield self._text

    def fill(self) -> None:
        self.set_border_text(self.request.title, "j k scroll · Esc close")
        self._text.show(self.request.text)
        self._scroll(-_FAR)

    def keys(self) -> Mapping[str, KeyHandler]:
        page = max(self.size.height - 1, 1)
        moves = {"j": 1, "down": 1, "k": -1, "up": -1, "pagedown": page, "space": page, "pageup": -page}
        moves |= {"g": -_FAR, "G": _FAR}
        scrolling: dict[str, KeyHandler] = {name: partial(self._scroll, by) for name, by in moves.items()}
        return scrolling | dict.fromkeys(("escape", "enter", "q", "?"), self._finish)

    def _scroll(self, lines: int) -> None:
        self._text.jump_to(self._text.top + lines)

    def _finish(self) -> Closed:
        return Closed(self.request.then() if self.request.then else None)
