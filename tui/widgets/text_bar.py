"""One line with something at each end: the tabs, the heading and the footer."""

from rich.cells import cell_len
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui.model.styled_text import BLANK, Line, Link
from tui.render.fitting import spread
from tui.widgets.painting import LinePainter


class TextBar(Widget):
    """Textual's Tabs and Footer mount a widget for each item, again at every change. This repaints one line."""

    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, link: Link) -> None:
            super().__init__()
            self.link = link

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._left = self._right = BLANK
        self._painter: LinePainter | None = None

    def show(self, left: Line, right: Line = BLANK) -> None:
        if (left, right) != (self._left, self._right):
            self._left, self._right = left, right
            self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._painter = None

    def render_line(self, y: int) -> Strip:
        self._painter = self._painter or LinePainter(self, self.visual_style)
        return self._painter.strip(spread(self._left, self._right, self.size.width))

    def on_click(self, event: events.Click) -> None:
        x = event.x - self.gutter.left
        for span in spread(self._left, self._right, self.size.width):
            if 0 <= x < cell_len(span.text) and span.link:
                self.post_message(self.Clicked(span.link))
            x -= cell_len(span.text)
