"""What every dialog shares."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, NamedTuple, TypeVar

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

RequestT = TypeVar("RequestT")


class Closed(NamedTuple):
    """The dialog is done, and this is what comes of it."""

    reply: Request = None


# A key that raises MatineeError leaves the dialog open, with the cause shown and what was typed kept.
KeyHandler = Callable[[], Closed | None]


class Dialog(Vertical, Generic[RequestT]):
    """Each is mounted once, hidden, and filled in when it is wanted: pushing a modal screen takes far longer."""

    class Pressed(Message):
        """The mouse did what this key does."""

        def __init__(self, key: str) -> None:
            super().__init__()
            self.key = key

    request: RequestT

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._complaint = Paragraphs()

    def compose(self) -> ComposeResult:
        yield from self.body()
        yield self._complaint

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def fill(self) -> None:
        """Show `self.request`."""
        raise NotImplementedError

    def keys(self) -> Mapping[str, KeyHandler]:
        """The keys that it takes itself. Any other goes to the focused field."""
        return {"escape": Closed}

    def field(self) -> Widget | None:
        """Where typing goes. A click elsewhere may have taken the focus away."""
        focused = self.screen.focused
        return focused if focused and focused is not self and self in focused.ancestors else self.first_field()

    def first_field(self) -> Widget | None:
        return None

    def typed(self) -> None:
        """The focused field has just taken a key."""

    def save_draft(self) -> None:
        """Called every second while it is open, and when the app ends."""

    def unsaved_text(self) -> str:
        """What would be lost if the app had to end now."""
        return ""

    def open(self, request: RequestT) -> None:
        self.request, self.display = request, True
        self._complaint.display = False
        self.screen.set_focus(None)
        self.fill()
        if field := self.first_field():
            self.focus_on(field)

    def close(self) -> None:
        # Its field loses the focus on being hidden, which is after the paint.
        self.display = False

    def complain(self, error: MatineeError) -> None:
        self._complaint.display = True
        self._complaint.show([[TextSpan(str(error), TextStyle.ERROR)]])

    def frame(self, title: str, keys: str) -> None:
        self.border_title, self.border_subtitle = Content(one_line(title)), Content(keys)

    def focus_on(self, field: Widget) -> None:
        """At once, where `focus` would wait for the next message and let a fast key land elsewhere."""
        self.screen.set_focus(field, scroll_visible=self.max_scroll_y > 0)
