"""What every dialog shares."""

from collections.abc import Callable, Iterable

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Static

from engine.errors import MatineeError
from engine.text import one_line, printable


class Dialog(ModalScreen[None]):
    """The keyboard offers each key to `handle` first, and hands it to the focused field only if that declines."""

    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 50%; }
    Dialog > Vertical {
        width: 76; max-width: 100%; height: auto; max-height: 100%; overflow-y: auto;
        padding: 0 1; background: $background; border: round $primary;
        border-title-style: bold; border-title-color: $foreground; border-subtitle-color: $text-muted;
    }
    Dialog #error { color: $text-error; text-style: bold; display: none; }
    """
    AUTO_FOCUS = "Input"
    keys = "Enter choose · Esc cancel"

    def __init__(self, title: str) -> None:
        super().__init__()
        self.heading = title

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        frame = Vertical(*self.body(), Static(id="error"))
        frame.border_title, frame.border_subtitle = Content(one_line(self.heading)), Content(self.keys)
        yield frame

    def handle(self, key: str) -> bool:
        if key == "escape":
            self.close()
        return key == "escape"

    def typed(self) -> None:
        """The focused field has just taken a key."""

    def close(self) -> None:
        if self.app.screen is self:
            self.app.pop_screen()

    def attempt(self, work: Callable[[], object]) -> None:
        """Close if `work` succeeds. If not, say why in place, and keep what was typed."""
        try:
            work()
        except MatineeError as error:
            line = self.query_one("#error", Static)
            line.update(Content(printable(str(error))))
            line.display = True
        else:
            self.close()
