"""A text view that can show a canvas instead: clickable lines that are drawn only when visible."""

from collections.abc import Callable

from textual import events
from textual.geometry import Region
from textual.strip import Strip

from tui.model.styled_text import BLANK, Line, Link
from tui.model.view import Canvas
from tui.widgets.painting import LinePainter
from tui.widgets.text_bar import TextBar
from tui.widgets.text_view import TextView


class CanvasView(TextView):
    def __init__(self) -> None:
        super().__init__()
        self._draw: Callable[[int], Canvas] | None = None
        self._canvas: Canvas | None = None
        self._painted: dict[int, Line] = {}  # by its line on the screen

    @property
    def allow_select(self) -> bool:
        return self._draw is None and super().allow_select

    def show_canvas(self, draw: Callable[[int], Canvas] | None) -> None:
        if draw is None and self._draw is None:
            return
        if draw is None or self._draw is None:
            self._canvas, self._painted = None, {}
            self.refresh()
        self._draw = draw
        self._wrap()

    def render_line(self, y: int) -> Strip:
        if self._canvas is None:
            return super().render_line(y)
        self._painter = self._painter or LinePainter(self, self.visual_style)
        line = self._painted[y] = self._line_at(y)
        return self._painter.strip(line).adjust_cell_length(self._width, self.visual_style.rich_style)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.vertical_scrollbar or (offset := event.get_content_offset(self)) is None:
            return
        if self._canvas and (link := self._canvas.link_at(offset.x, self.top + offset.y)):
            self.post_message(TextBar.Clicked(Link("open") if event.chain == 2 else link))

    def _line_at(self, y: int) -> Line:
        canvas = self._canvas
        return canvas.line(self.top + y) if canvas and self.top + y < canvas.length else BLANK

    def _wrap(self) -> None:
        if self._draw is None or not self.inner.width:
            super()._wrap()
            return
        self._width, height = self.inner
        before, canvas, top = self._canvas, self._draw(self._width), self.top
        self._canvas = canvas
        self.set_length(canvas.length)
        if canvas.focus and (before is None or (before.focus, before.cursor) != (canvas.focus, canvas.cursor)):
            _, y = canvas.cursor
            start, stop = (canvas.focus.start, canvas.focus.stop) if len(canvas.focus) <= height else (y - 1, y + 1)
            self.jump_to(min(max(self.top, stop - height), start))
        if self.top == top and (changed := [y for y, line in self._painted.items() if line != self._line_at(y)]):
            self.refresh(*(Region(0, y, self._width, 1) for y in changed))
