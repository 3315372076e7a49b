"""Dialogs with text fields and tick boxes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Label

from engine.text import one_line
from tui.dialogs.dialog import Closed, Dialog, KeyHandler
from tui.model.requests import AskText
from tui.model.styled_text import plain
from tui.widgets.line_input import LineInput
from tui.widgets.paragraphs import Paragraphs


class TextField(LineInput):
    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder, select_on_focus=True)

    def fill(self, text: str) -> None:
        self.value = one_line(text)
        self.cursor_position = len(self.value)


class TickBox(Checkbox):
    """Shows [x] or [ ], because Textual's checkbox shows its state by colour alone."""

    def __init__(self, label: str) -> None:
        super().__init__(label, compact=True)

    def render(self) -> Content:
        label = self.label.pad(1, 1).stylize_before(self.get_visual_style("toggle--label"))
        return Content.assemble("[x]" if self.value else "[ ]", label)


def labelled(label: str, widget: Widget) -> Horizontal:
    return Horizontal(Label(label), widget, classes="field")


class Form[RequestT](Dialog[RequestT]):
    def fields(self) -> Sequence[Widget]:
        """The visible fields, in Tab order."""
        raise NotImplementedError

    def save(self) -> Closed:
        raise NotImplementedError

    def first_field(self) -> Widget:
        return self.fields()[0]

    def keys(self) -> Mapping[str, KeyHandler]:
        following, previous = partial(self._step, 1), partial(self._step, -1)
        handlers: dict[str, KeyHandler] = {"ctrl+s": self.save, "tab": following, "shift+tab": previous}
        # A multi-line field needs these keys for itself.
        if isinstance(self.screen.focused, Input | Checkbox | None):
            handlers |= {"enter": self.save, "down": following, "up": previous}
        return {**super().keys(), **handlers}

    def _step(self, by: int) -> None:
        fields, focused = self.fields(), self.screen.focused
        at = fields.index(focused) + by if focused in fields else 0
        self.focus_on(fields[at % len(fields)])


class QuestionDialog(Form[AskText]):
    """A form of one field."""

    def __init__(self) -> None:
        super().__init__()
        self._about, self._field = Paragraphs(), TextField()
        self._about.add_class("about")

    def body(self) -> Iterable[Widget]:
        return self._about, self._field

    def fields(self) -> Sequence[Widget]:
        return [self._field]

    def fill(self) -> None:
        self.set_border_text(self.request.title, "Enter save · Esc cancel")
        self._about.show([[plain(self.request.about)]])
        self._about.display = bool(self.request.about)
        self._field.password = self.request.is_secret
        self._field.fill(self.request.value)

    def save(self) -> Closed:
        return Closed(self.request.answered(self._field.value))
