"""Forms: labelled fields, with a mistake pointed out in place."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from textual.containers import Horizontal
from textual.content import Content
from textual.suggester import SuggestFromList
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Label, TextArea

from engine.errors import MatineeError
from engine.text import one_line
from tui.dialogs.dialog import Dialog

Value = TypeVar("Value")


def field(value: str = "", placeholder: str = "", suggestions: Iterable[str] = ()) -> Input:
    suggester = SuggestFromList(suggestions, case_sensitive=False) if suggestions else None
    return Input(one_line(value), placeholder, compact=True, suggester=suggester)


class Tick(Checkbox):
    """Textual's own box tells on from off by colour alone."""

    def __init__(self, label: str, value: bool) -> None:
        super().__init__(label, value, compact=True)

    @property
    def _button(self) -> Content:
        return Content("[x]" if self.value else "[ ]")


def labelled(label: str, widget: Widget) -> Horizontal:
    return Horizontal(Label(label), widget)


class Form(Dialog):
    DEFAULT_CSS = """
    Form Horizontal { height: auto; }
    Form Horizontal > Label { width: 11; color: $text-muted; }
    Form Input, Form TextArea { width: 1fr; }
    Form TextArea { height: 7; }
    """
    keys = "Enter save · Tab next field · Esc cancel"

    def save(self) -> None:
        raise NotImplementedError

    def read(self, source: Input, reader: Callable[[str], Value]) -> Value | None:
        """What a field holds, or None if it is empty. A field that cannot be read gets the focus."""
        try:
            return reader(source.value) if source.value.strip() else None
        except MatineeError:
            self.set_focus(source)
            raise

    def handle(self, key: str) -> bool:
        in_note = isinstance(self.focused, TextArea)
        if key == "ctrl+s" or (key == "enter" and not in_note):
            self.attempt(self.save)
        elif key == "tab" or (key == "down" and not in_note):
            self.focus_next()
        elif key == "shift+tab" or (key == "up" and not in_note):
            self.focus_previous()
        else:
            return super().handle(key)
        return True


class Question(Form):
    """A form of one field."""

    keys = "Enter save · Esc cancel"

    def __init__(self, title: str, answered: Callable[[str], object], value: str = "") -> None:
        super().__init__(title)
        self._answered, self._field = answered, field(value)

    def body(self) -> Iterable[Widget]:
        yield self._field

    def save(self) -> None:
        self._answered(self._field.value)
