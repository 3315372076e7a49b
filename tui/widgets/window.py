"""The app's one screen: tabs, heading, list, detail pane, status line and footer. Every page is shown in it."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.reactive import Reactive
from textual.widget import Widget
lazy from textual.widgets import Input

from tui.model.actions import ACTIONS, SCREEN_KEYS, Action
from tui.model.styled_text import BLANK, Line, Link, TextSpan, TextStyle, plain
from tui.model.view import SearchBox, View, Viewport
from tui.render.fitting import cut, fitted, width_of
from tui.runtime.textual_private import BareScreen
from tui.widgets.canvas_view import CanvasView
from tui.widgets.detail_pane import DetailPane
from tui.widgets.paragraphs import Paragraphs
from tui.widgets.row_list import RowList
from tui.widgets.text_bar import TextBar
lazy from tui.widgets.line_input import LineInput

_MAX_SEARCH_LENGTH = 1000
_PANE_BESIDE_FROM, _PANE_BELOW_FROM = 72, 20
_MAX_NAME_WIDTH = 14


class Window(BareScreen, inherit_bindings=False):
    AUTO_FOCUS = ""
    COMPONENT_CLASSES: ClassVar[set[str]] = set(TextStyle)
    # The widgets that lose and gain the focus paint themselves, so the whole screen need not.
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)

    def __init__(self) -> None:
        super().__init__()
        self.rows, self._side_pane = RowList(), DetailPane(id="side")
        self._split = Horizontal(self.rows, self._side_pane, id="split")
        self._has_box = False
        self._tabs, self._heading, self._footer = TextBar("tabs"), TextBar("heading"), TextBar("footer")
        self._status = Paragraphs("status")

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield self._heading
        yield self._split
        yield self._status
        yield self._footer

    @cached_property
    def search(self) -> Input:
        """The search box. It is mounted on first use, because the launch does not need it."""
        box = LineInput(id="search", max_length=_MAX_SEARCH_LENGTH)
        box.display = False
        self.mount(box)
        return box

    @cached_property
    def _full_width_pane(self) -> DetailPane:
        """A page with no list has a pane of its own, so that changing screens resizes nothing."""
        pane = DetailPane(id="whole", text=CanvasView())
        pane.display = False
        self.mount(pane, after=self._split)
        return pane

    def warm_up(self) -> None:
        """Mount the search box and the full-width pane before a key needs them."""
        self.search.display = self._has_box
        self._full_width_pane.display = not self.has_list

    def on_resize(self, event: events.Resize) -> None:
        width, height = event.size
        self.set_class(width < _PANE_BESIDE_FROM, "-narrow")
        self.set_class(height < _PANE_BELOW_FROM, "-short")

    @property
    def has_list(self) -> bool:
        return self._split.display

    @property
    def pane(self) -> DetailPane:
        return self._side_pane if self.has_list else self._full_width_pane

    def viewport(self, *, skip_slow_details: bool) -> Viewport:
        return Viewport(
            list_width=self.rows.row_width, rows=self.rows.rows_in_view, skip_slow_details=skip_slow_details
        )

    def show(self, tab: str, view: View, badge: str) -> None:
        width = self.app.size.width
        person = [TextSpan(f" {cut(view.person, _MAX_NAME_WIDTH)} ", TextStyle.SECONDARY, Link("profiles"))]
        self._tabs.show(_tabs(tab, width - width_of(person) - 2), person)
        self._heading.show(view.heading, view.aside)
        self.show_box(view.box)
        if self.has_list != (view.listing is not None):
            self._split.display, self._full_width_pane.display = view.listing is not None, view.listing is None
        if view.listing is not None:
            self.rows.show(view.listing)
        self.pane.show(view.detail)
        corner = [TextSpan(f"{badge} ", TextStyle.SECONDARY, Link("get_data"))] if badge else BLANK
        self._footer.show(_hints(view.hints, width - width_of(corner) - 2 * len(corner)), corner)

    def focus_box(self, is_typing: bool) -> None:
        if is_typing:
            self.set_focus(self.search, scroll_visible=False)
        elif self.focused and self.focused.id == "search":
            self.set_focus(None)

    def show_status(self, status: Line) -> None:
        self._status.show([status])

    def show_box(self, box: SearchBox | None) -> None:
        if self._has_box != (box is not None):
            self._has_box = self.search.display = box is not None
        if box is not None:
            self.search.placeholder = box.placeholder
            if box.text != self.search.value:
                self.search.value, self.search.cursor_position = box.text, len(box.text)


def _tabs(shown: str, width: int) -> Line:
    """The tabs, with as much detail as fits."""

    def tabs(form: str) -> Line:
        return [
            TextSpan(
                form.format(key=key.upper(), name=name),
                TextStyle.CHOSEN if name == shown else TextStyle.DIM,
                Link("screen", key),
            )
            for key, name in SCREEN_KEYS.items()
        ]

    brand = [TextSpan(" Matinee ", TextStyle.KEY), plain(" ")]
    forms = ([*brand, *tabs(" {key} {name} ")], [*brand, *tabs(" {name} ")], tabs(" {name} "))
    return next((form for form in forms if width_of(form) <= width), fitted(tabs(" {name}"), max(width, 0)))


def _hints(actions: Sequence[Action], width: int) -> Line:
    """The footer: as many hints as fit, always ending with the help key."""

    def shown(action: Action) -> Line:
        keys = action.shown_keys if action.by_key else action.shown_keys.split()[0]
        link = None if action.by_key else Link(action.name)
        return [TextSpan(f" {keys} ", TextStyle.KEY, link), TextSpan(f"{action.hint} ", TextStyle.PLAIN, link)]

    line: list[TextSpan] = []
    last = shown(ACTIONS["help"])
    for hint in map(shown, actions):
        if width_of([*line, *hint, *last]) > width:
            break
        line += hint
    return [*line, *last]
