"""A text view that can show a sheet instead: lines that are drawn only once they are in view, and can be clicked."""

from collections.abc import Callable

from textual import events
from textual.geometry import Region
from textual.strip import Strip

from tui.model.styled_text import BLANK, Line, Link
from tui.model.view import Sheet
from tui.widgets.bar import Bar
from tui.widgets.inked import Inks
from tui.widgets.text_view import TextView


class SheetView(TextView):
    def __init__(self) -> None:
        super().__init__()
        self._draw: Callable[[int], Sheet] | None = None
        self._sheet: Sheet | None = None
        self._painted: dict[int, Line] = {}  # by its line on the screen

    @property
    def allow_select(self) -> bool:
        return self._draw is None and super().allow_select

    def show_sheet(self, draw: Callable[[int], Sheet] | None) -> None:
        if draw is None and self._draw is None:
            return
        if draw is None or self._draw is None:
            self._sheet, self._painted = None, {}
            self.refresh()
        self._draw = draw
        self._wrap()

    def render_line(self, y: int) -> Strip:
        if self._sheet is None:
            return super().render_line(y)
        self._inks = self._inks or Inks(self, self.visual_style)
        line = self._painted[y] = self._line_at(y)
        return self._inks.strip(line).adjust_cell_length(self._width, self.visual_style.rich_style)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.vertical_scrollbar or (place := event.get_content_offset(self)) is None:
            return
        if self._sheet and (link := self._sheet.link_at(place.x, self.top + place.y)):
            self.post_message(Bar.Clicked(Link("open") if event.chain == 2 else link))

    def _line_at(self, y: int) -> Line:
        sheet = self._sheet
        return sheet.line(self.top + y) if sheet and self.top + y < sheet.length else BLANK

    def _wrap(self) -> None:
        if self._draw is None or not self.inner.width:
            super()._wrap()
            return
        self._width, height = self.inner
        before, sheet, top = self._sheet, self._draw(self._width), self.top
        self._sheet = sheet
        self.set_length(sheet.length)
        if sheet.focus and (before is None or (before.focus, before.cursor) != (sheet.focus, sheet.cursor)):
            _, y = sheet.cursor
            start, stop = (sheet.focus.start, sheet.focus.stop) if len(sheet.focus) <= height else (y - 1, y + 1)
            self.jump_to(min(max(self.top, stop - height), start))
        if self.top == top and (changed := [y for y, line in self._painted.items() if line != self._line_at(y)]):
            self.refresh(*(Region(0, y, self._width, 1) for y in changed))
