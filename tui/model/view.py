"""The immutable values that a page gives the widgets to draw."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Any, NamedTuple

lazy from PIL.Image import Image

from tui.model.actions import Action
from tui.model.styled_text import BLANK, Line, Link
lazy from engine.catalogue.traits import Array


class Canvas(NamedTuple):
    """Clickable lines that already fit the pane's width. Only the visible ones are drawn."""

    length: int
    line: Callable[[int], Line]
    link_at: Callable[[int, int], Link | None]  # what a click at (x, y) does
    focus: range  # the lines around the cursor, which are brought into view when it moves
    cursor: tuple[int, int]  # x and y


# Either lines, which are wrapped if too long, or a function that draws a chart for a given width.
type Drawing = Sequence[Line] | Callable[[int], Sequence[Line]]


class Heading(NamedTuple):
    """A row that the cursor skips."""

    text: str


class Banner(NamedTuple):
    """A row that spans all the columns."""

    line: Line


class ListColumn[Row](NamedTuple):
    title: str
    cell: Callable[[Row], Line]
    width: int  # the minimum
    share: int = 0  # its share of the spare width
    widest: int = 1000
    from_width: int = 0  # the column is hidden in a list narrower than this
    right: bool = False  # align to the right
    chosen: bool = False  # highlight its title
    # What stays visible at the end of a truncated cell, such as a film's marks.
    tail: Callable[[Row], Line] | None = None


class ListContent[Row](NamedTuple):
    identity: Hashable  # the scroll position is remembered for each identity
    columns: Sequence[ListColumn[Row]]
    length: int
    cursor: int
    # Called only for the visible rows, so a long list is as quick as a short one.
    rows: Callable[[range], Sequence[Row | Banner | Heading]]
    title: str = ""
    summary: str = ""
    when_empty: str = ""
    jumps: int = 0  # when this count changes, the cursor's row scrolls to the top
    selected: Array | None = None  # true or false for each position


NO_ROWS: ListContent[Any] = ListContent(identity=None, columns=(), length=0, cursor=0, rows=lambda positions: ())


class Detail(NamedTuple):
    subject: Hashable  # the pane scrolls back to the top when this changes
    title: str = ""
    summary: Drawing = ()  # beside the poster
    body: Drawing = ()
    poster: Image | None = None
    # Loads slow details, after which the page is drawn again. It is cancelled if the subject changes.
    later: Callable[[], Awaitable[None]] | None = None
    canvas: Callable[[int], Canvas] | None = None  # shown instead of the text, and drawn for a given width


NO_DETAIL = Detail(None)


class SearchBox(NamedTuple):
    text: str
    placeholder: str


class View(NamedTuple):
    person: str  # whose diary the keys change
    heading: Line
    aside: Line = BLANK
    box: SearchBox | None = None  # shown instead of the heading
    listing: ListContent[Any] | None = None  # if None, the pane takes the whole width
    detail: Detail = NO_DETAIL
    note: Line = BLANK
    hints: Sequence[Action] = ()


class Viewport(NamedTuple):
    """How much of a page the window can show."""

    list_width: int = 0
    rows: range = range(0)  # the visible positions, which may go past the end of the list
    skip_slow_details: bool = False  # because the user is typing or the app has just started
