"""The list that every page uses. It draws only the visible rows, and repaints only those that change."""

from collections.abc import Hashable
from typing import Any, ClassVar, NamedTuple

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from engine.text import one_line, printable
from tui.model.styled_text import Line, key, plain, strong
from tui.model.view import NO_ROWS, Banner, Heading, ListContent
from tui.render.fitting import fitted
from tui.widgets.columns import ColumnLayout
from tui.widgets.lines_view import LinesView
from tui.widgets.painting import LinePainter, component_style

# How many rows stay visible above and below the cursor.
_MARGIN = 2
_CURSOR, _NO_CURSOR, _GAP = key("▸ "), plain("  "), plain(" ")
_SELECTED = "●"


class _Drawn(NamedTuple):
    line: Line
    under_cursor: bool = False


class _Frame(NamedTuple):
    """The lines in view, and the size and scroll position that they were drawn for."""

    size: Size
    top: int
    lines: list[_Drawn]


class RowList(LinesView):
    """Its first line names the columns, and does not scroll."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"row-list--cursor"}

    class Clicked(Message):
        def __init__(self, position: int | None, column: int | None, *, twice: bool) -> None:
            super().__init__()
            self.position, self.column, self.twice = position, column, twice

    class Moved(Message):
        """Other rows are in view: the list was scrolled by the mouse, or resized."""

    def __init__(self) -> None:
        super().__init__()
        self._listing = NO_ROWS
        self._tops: dict[Hashable, int] = {}
        self._frame = _Frame(Size(0, 0), 0, [])
        self._painter: dict[bool, LinePainter] = {}
        self._is_scrolling_itself = False

    @property
    def row_width(self) -> int:
        return max(self.inner.width - len(_CURSOR.text) - len(_GAP.text), 0)

    @property
    def rows_in_view(self) -> range:
        return range(self.top, self.top + max(self.inner.height - 1, 0))

    @property
    def cursor_range(self) -> range:
        """Where the cursor can be without making the list scroll."""
        rows, margin, length = self.rows_in_view, self._margin, self._listing.length
        return range(rows.start + margin if rows.start else 0, length if rows.stop >= length else rows.stop - margin)

    def show(self, listing: ListContent[Any]) -> None:
        before, self._listing = self._listing, listing
        self._tops[before.identity] = self.top
        self._is_scrolling_itself = True
        self.set_length(listing.length + 1)
        self._is_scrolling_itself = False
        if (listing.title, listing.summary) != (before.title, before.summary):
            self.border_title, self.border_subtitle = (Content(one_line(x)) for x in (listing.title, listing.summary))
        if listing.identity == before.identity and listing.jumps != before.jumps:
            self._reveal_cursor(listing.cursor)
        elif (listing.identity, listing.cursor, listing.length) != (before.identity, before.cursor, before.length):
            self._reveal_cursor(self._tops.get(listing.identity, 0))
        painted, self._frame = self._frame.lines, self._draw()
        changed = [y for y, drawn in enumerate(self._frame.lines) if painted[y : y + 1] != [drawn]]
        if changed:
            self.refresh(*(Region(0, y, self.inner.width, 1) for y in changed))

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if not self._is_scrolling_itself and round(old_value) != round(new_value):
            self.post_message(self.Moved())

    def on_resize(self) -> None:
        self._reveal_cursor(self.top)
        self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.vertical_scrollbar or (offset := event.get_content_offset(self)) is None:
            return
        position = self.rows_in_view.start + offset.y - 1
        column = ColumnLayout(self._listing.columns, self.row_width).column_at(offset.x - len(_CURSOR.text))
        on_row = offset.y > 0 and position < self._listing.length
        self.post_message(self.Clicked(position if on_row else None, column, twice=event.chain == 2))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._painter = {}

    def render_line(self, y: int) -> Strip:
        if (self._frame.size, self._frame.top) != (self.inner, self.top):
            self._frame = self._draw()
        if not self._painter:
            cursor = self.visual_style + component_style(self, "row-list--cursor")
            self._painter = {False: LinePainter(self, self.visual_style), True: LinePainter(self, cursor)}
        drawn = self._frame.lines[y] if y < len(self._frame.lines) else _Drawn(())
        return self._painter[drawn.under_cursor].strip(drawn.line)

    @property
    def _margin(self) -> int:
        return max(min(_MARGIN, (len(self.rows_in_view) - 1) // 2), 0)

    def _reveal_cursor(self, top: int) -> None:
        cursor, height = self._listing.cursor, len(self.rows_in_view)
        top = min(max(top, cursor + self._margin + 1 - height), cursor - self._margin)
        self._is_scrolling_itself = True
        self.jump_to(top)
        self._is_scrolling_itself = False

    def _draw(self) -> _Frame:
        width, height = self.inner
        lines = self._rows() if self._listing.length else self._message()
        lines += [_Drawn([plain(" " * width)])] * (height - len(lines))
        return _Frame(self.inner, self.top, lines)

    def _rows(self) -> list[_Drawn]:
        listing, layout = self._listing, ColumnLayout(self._listing.columns, self.row_width)
        positions = range(self.rows_in_view.start, min(self.rows_in_view.stop, listing.length))
        lines = [_Drawn([_NO_CURSOR, *layout.header(), _GAP])]
        for position, row in zip(positions, listing.rows(positions), strict=True):
            if isinstance(row, Heading):
                lines.append(_Drawn(fitted([strong(f" {row.text}")], self.inner.width)))
                continue
            cells = fitted(row.line, self.row_width) if isinstance(row, Banner) else layout.line(row)
            under_cursor = position == listing.cursor
            lead = _CURSOR if under_cursor else _NO_CURSOR
            if listing.selected is not None and listing.selected[position]:
                lead = key(lead.text[0] + _SELECTED)
            lines.append(_Drawn([lead, *cells, _GAP], under_cursor))
        return lines

    def _message(self) -> list[_Drawn]:
        wrapped = Content(printable(f"\n{self._listing.when_empty}")).wrap(max(self.row_width, 1))
        return [_Drawn(fitted([_NO_CURSOR, plain(line.plain)], self.inner.width)) for line in wrapped]
