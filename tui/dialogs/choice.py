"""A list of options that typing can filter, such as the command palette."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from textual import events
from textual.widget import Widget
from textual.widgets import OptionList

from engine.text import one_line
from tui.dialogs.dialog import Closed, Dialog, KeyHandler
from tui.model.requests import Choose, Option
from tui.model.styled_text import Line, dim, key, plain
from tui.render.fitting import spread
from tui.runtime.textual_private import SteadyView
from tui.widgets.line_input import LineInput
from tui.widgets.painting import as_content
from tui.widgets.paragraphs import Paragraphs

_MAX_ROWS = 12
# Nobody reads further than this: they type to filter instead.
_MAX_OPTIONS = 200
_MAX_WIDTH, _FRAME = 76, 5


class _Options(OptionList, SteadyView, can_focus=False):
    """The field keeps the focus, and the dialog moves the highlight."""

    _drawn_width = 0

    def on_resize(self, event: events.Resize) -> None:
        """Being shown again counts as a resize, after which Textual would draw every option a second time."""
        if event.size.width == self._drawn_width:
            event.prevent_default()
        self._drawn_width = event.size.width


class ChoiceDialog(Dialog[Choose]):
    def __init__(self) -> None:
        super().__init__()
        self._about, self._field = Paragraphs(), LineInput()
        self._about.add_class("about")
        self._list = _Options(compact=True)
        self._shown: Sequence[Option] = ()
        self._lines: list[Line] = []
        self._shown_for: str | None = None

    def body(self) -> Iterable[Widget]:
        return self._about, self._field, self._list

    def fill(self) -> None:
        request = self.request
        self.set_border_text(request.title, request.keys)
        self._about.show([[plain(request.about)]])
        self._about.display, self._field.display = bool(request.about), bool(request.placeholder)
        self._field.value, self._field.placeholder, self._shown_for = "", request.placeholder, None
        self.after_typing()
        self._list.styles.height = _MAX_ROWS if request.placeholder else min(len(self._shown), _MAX_ROWS)

    def first_field(self) -> Widget | None:
        return self._field if self.request.placeholder else None

    def after_typing(self) -> None:
        typed = self._field.value.strip()
        if typed == self._shown_for:
            return
        self._shown_for, self._shown = typed, _matching(self.request, typed)[:_MAX_OPTIONS]
        self._lay_out()
        self._list.highlighted = 0 if self._shown else None

    def on_resize(self) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        # A short window gives the dialog a scrollbar of its own.
        width = min(_MAX_WIDTH, self.app.size.width) - _FRAME - self.show_vertical_scrollbar
        lines = [_line(option, width) for option in self._shown] or [[dim("No matches.")]]
        if lines != self._lines:
            self._lines, highlighted = lines, self._list.highlighted
            self._list.set_options(as_content([line]) for line in lines)
            self._list.highlighted = highlighted

    def keys(self) -> Mapping[str, KeyHandler]:
        moves = {"down": 1, "up": -1, "pagedown": _MAX_ROWS, "pageup": -_MAX_ROWS}
        handlers: dict[str, KeyHandler] = {"escape": Closed, "enter": self._choose_highlighted, "tab": self._complete}
        if not self.request.placeholder:
            moves |= {"j": 1, "k": -1}
            handlers |= {option.key: partial(self._choose, option) for option in self._shown if option.key}
        return handlers | {name: partial(self._move, by) for name, by in moves.items()}

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.post_message(self.Pressed("enter"))

    @property
    def _highlighted(self) -> Option | None:
        return None if self._list.highlighted is None or not self._shown else self._shown[self._list.highlighted]

    def _move(self, by: int) -> None:
        if self._list.highlighted is not None:
            self._list.highlighted += by

    def _choose_highlighted(self) -> Closed | None:
        return self._choose(self._highlighted) if self._highlighted else None

    def _choose(self, option: Option) -> Closed | None:
        if option.act:
            return Closed(option.act())
        self._complete()
        return None

    def _complete(self) -> None:
        if self._highlighted and self._highlighted.completion:
            self._field.value = one_line(self._highlighted.completion)
            self._field.cursor_position = len(self._field.value)
            self.after_typing()


def _line(option: Option, width: int) -> Line:
    lead = key(f"{option.key}  ") if option.key else plain("")
    return spread([lead, plain(option.text)], [dim(option.aside)], width)


def _matching(request: Choose, typed: str) -> list[Option]:
    """The options that contain every typed word. An exact match comes first, then those that start with the text."""
    wanted = typed.casefold()
    found = [
        option
        for option in request.options
        if all(word in f"{option.text} {option.aside}".casefold() for word in wanted.split())
    ]
    found.sort(key=lambda option: (option.text.casefold() != wanted, not option.text.casefold().startswith(wanted)))
    return [*found, *request.more(typed)] if request.more else found
