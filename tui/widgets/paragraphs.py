"""A few lines of text, as tall as they need."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from tui.model.styled_text import Line
from tui.widgets.painting import as_content


class Paragraphs(Widget):
    """Like Static, but it asks for a new layout only when its height changes."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self._lines: Sequence[Line] = ()
        self._content = Content()

    def show(self, lines: Sequence[Line]) -> None:
        if lines != self._lines:
            self._lines, self._content = lines, as_content(lines)
            width, height = self.container_size
            self.refresh(layout=not width or max(len(self._content.wrap(width)), 1) != height)

    def render(self) -> Content:
        return self._content
