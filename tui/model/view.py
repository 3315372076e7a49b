"""The frozen values that a page hands to the widgets."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from tui.model.actions import Action
from tui.model.styled_text import BLANK, Line, Link

if TYPE_CHECKING:
    from PIL.Image import Image

    from engine.catalogue.traits import Array

Row = TypeVar("Row")


class Canvas(NamedTuple):
    """Lines that already fit, of which only those in view are asked for."""

    length: int
    line: Callable[[int], Line]
    link_at: Callable[[int, int], Link | None]  # what a click on that cell of that line performs
    focus: range  # the lines around the cursor, which are brought into view when it moves
    cursor: tuple[int, int]  # its cell and its line


# Lines, which are wrapped where they are too long; or a chart, which is drawn for the width that it gets.
Drawing = Sequence[Line] | Callable[[int], Sequence[Line]]


class Heading(NamedTuple):
    """A row that the cursor passes over."""

    text: str


class Banner(NamedTuple):
    """A row that is not in columns."""

    line: Line


class ListColumn(NamedTuple, Generic[Row]):
    title: str
    cell: Callable[[Row], Line]
    width: int  # its least
    share: int = 0  # of the cells that are left over
    widest: int = 1000
    from_width: int = 0  # it is left out of a narrower list
    right: bool = False
    chosen: bool = False
    # What stays in view at the end of a cell that is cut, such as a film's marks.
    tail: Callable[[Row], Line] | None = None


class ListContent(NamedTuple, Generic[Row]):
    identity: Hashable  # each list keeps its own place
    columns: Sequence[ListColumn[Row]]
    length: int
    cursor: int
    # Only the rows in view are ever asked for, so a list's length costs nothing.
    rows: Callable[[range], Sequence[Row | Banner | Heading]]
    title: str = ""
    summary: str = ""
    when_empty: str = ""
    jumps: int = 0  # when it changes, the cursor's row goes to the top
    selected: Array | None = None  # true or false for each position


NO_ROWS: ListContent[Any] = ListContent(identity=None, columns=(), length=0, cursor=0, rows=lambda positions: ())


class Detail(NamedTuple):
    subject: Hashable  # the pane scrolls back to its top for another subject
    title: str = ""
    summary: Drawing = ()  # beside the poster
    body: Drawing = ()
    poster: Image | None = None
    # Finds out more, after which the page is shown again. It is cancelled when the subject changes.
    later: Callable[[], Awaitable[None]] | None = None
    canvas: Callable[[int], Canvas] | None = None  # in place of all text, drawn for the width that it gets


NO_DETAIL = Detail(None)


class SearchBox(NamedTuple):
    text: str
    placeholder: str


class View(NamedTuple):
    person: str  # whom the keys act for
    heading: Line
    aside: Line = BLANK
    box: SearchBox | None = None  # it stands in the heading's place
    listing: ListContent[Any] | None = None  # with none, the pane has the whole width
    detail: Detail = NO_DETAIL
    note: Line = BLANK
    hints: Sequence[Action] = ()


class Viewport(NamedTuple):
    """What the window can show just now."""

    list_width: int = 0
    rows: range = range(0)  # the positions in view, or that would be if the list were long enough
    hurried: bool = False  # the person is typing, or has only just launched the app
