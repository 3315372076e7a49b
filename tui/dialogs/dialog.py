"""The base class of the dialogs."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from engine.errors import MatineeError
from engine.text import one_line
from tui.model.requests import Request
from tui.model.styled_text import TextSpan, TextStyle
from tui.widgets.paragraphs import Paragraphs


class Closed(NamedTuple):
    """Returned by a key handler to close the dialog, with a request for the app to carry out."""

    request: Request = None


# If a handler raises MatineeError, the dialog stays open, shows the error and keeps what was typed.
type KeyHandler = Callable[[], Closed | None]


class Dialog[RequestT](Vertical):
    """A dialog is mounted once, hidden, and filled in each time it opens. Pushing a modal screen is far slower."""

    class Pressed(Message):
        """A click that means the same as pressing `key`."""

        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    request: RequestT

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._error = Paragraphs()

    def compose(self) -> ComposeResult:
        yield from self.body()
        yield self._error

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def fill(self) -> None:
        """Show `self.request`."""
        raise NotImplementedError

    def keys(self) -> Mapping[str, KeyHandler]:
        """The keys that the dialog handles itself. Any other key goes to the focused field."""
        return {"escape": Closed}

    def field(self) -> Widget | None:
        """Where typing goes. A click elsewhere may have taken the focus away."""
        focused = self.screen.focused
        return focused if focused and focused is not self and self in focused.ancestors else self.first_field()

    def first_field(self) -> Widget | None:
        return None

    def after_typing(self) -> None:
        """Called after a key has gone to the focused field."""

    def save_draft(self) -> None:
        """Called every second while it is open, and when the app ends."""

    def unsaved_text(self) -> str:
        """What would be lost if the app had to stop now."""
        return ""

    def open(self, request: RequestT) -> None:
        self.request, self.display = request, True
        self._error.display = False
        self.screen.set_focus(None)
        self.fill()
        if field := self.first_field():
            self.focus_on(field)

    def close(self) -> None:
        # Textual takes the focus from the hidden field after the next paint.
        self.display = False

    def show_error(self, error: MatineeError) -> None:
        self._error.display = True
        self._error.show([[TextSpan(str(error), TextStyle.ERROR)]])

    def set_border_text(self, title: str, keys: str) -> None:
        self.border_title, self.border_subtitle = Content(one_line(title)), Content(keys)

    def focus_on(self, field: Widget) -> None:
        """Move the focus at once. `focus` waits for the next message, so a fast key could go to the wrong field."""
        self.screen.set_focus(field, scroll_visible=self.max_scroll_y > 0)
