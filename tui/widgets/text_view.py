"""Wrapped text that scrolls and can be selected. Only the visible lines are rendered."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region, Size
from textual.selection import Selection
from textual.strip import Strip

from tui.model.styled_text import BLANK, BULLET, Line, plain, text_of
from tui.model.view import Drawing
from tui.render.fitting import width_of
from tui.widgets.lines_view import LinesView
from tui.widgets.painting import LinePainter, component_style, wrapped

NO_CORNER = Size(0, 0)
# With fewer cells than this beside the corner, the body starts below it.
_MIN_WIDTH_BESIDE = 32


class _Wrapped(NamedTuple):
    line: Line
    continues: bool = False  # the paragraph continues on the next line


class TextView(LinesView):
    def __init__(self) -> None:
        super().__init__()
        self._lead: Drawing = ()
        self._body: Drawing = ()
        self._corner = NO_CORNER
        self._lines: list[_Wrapped] = []
        self._width = 0  # the width that the lines were wrapped to
        self._painter: LinePainter | None = None

    def show(self, body: Drawing, lead: Drawing = (), corner: Size = NO_CORNER) -> None:
        """`lead` comes first, and goes beside a `corner` that is left free for a picture."""
        if (lead, body, corner) != (self._lead, self._body, self._corner):
            self._lead, self._body, self._corner = lead, body, corner
            self._wrap()

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._width != self.inner.width:
            self._wrap()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        at = self.top + y
        line = self._lines[at].line if at < len(self._lines) else BLANK
        self._painter = self._painter or LinePainter(self, self.visual_style)
        strip = self._painter.strip([*line, plain(" " * (self._width - width_of(line)))])
        if self.text_selection and (span := self.text_selection.get_span(at)):
            strip = self._highlighted(strip, text_of(line), *span)
        return strip.apply_offsets(0, at)

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        """A paragraph is copied as one line."""
        texts = []
        for at, (line, continues) in enumerate(self._lines):
            if span := selection.get_span(at):
                start, end = span
                texts += [text_of(line)[start : None if end < 0 else end].strip(), " " if continues else "\n"]
        return "".join(texts[:-1]), "\n"

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._painter = None

    def _highlighted(self, strip: Strip, text: str, start: int, end: int) -> Strip:
        first, last = cell_len(text[:start]), cell_len(text if end < 0 else text[:end])
        style = (self.visual_style + component_style(self.screen, "screen--selection")).rich_style
        selected = Strip([Segment(strip.crop(first, last).text, style)])
        return Strip.join([strip.crop(0, first), selected, strip.crop(max(first, last))])

    def _wrap(self) -> None:
        self._width = width = self.inner.width
        if not width:
            return
        before, self._lines = self._lines, self._around_corner(width)
        self.set_length(len(self._lines))
        shown = range(self.top, self.top + self.inner.height)
        if changed := [at for at in shown if before[at : at + 1] != self._lines[at : at + 1]]:
            self.refresh(*(Region(0, at - self.top, width, 1) for at in changed))

    def _around_corner(self, width: int) -> list[_Wrapped]:
        indent, height = self._corner
        lines = [each for line in _drawn(self._lead, width - indent) for each in _fit(line, width, indent)]
        if width - indent < _MIN_WIDTH_BESIDE:
            lines += [_Wrapped(BLANK)] * (height - len(lines))
        for line in _drawn(self._body, width):
            lines += _fit(line, width, indent if len(lines) < height else 0)
        return lines


def _drawn(drawing: Drawing, width: int) -> Sequence[Line]:
    return drawing(width) if callable(drawing) else drawing


def _fit(line: Line, width: int, indent: int) -> list[_Wrapped]:
    margin = [plain(" " * indent)] if indent else []
    if line and line[0] == BULLET:
        first, *others = _fit(line[1:], width, indent + len(BULLET.text))
        return [first._replace(line=[*margin, BULLET, *first.line[1:]]), *others]
    return [
        _Wrapped([*margin, *each], continues=at < len(paragraph))
        for paragraph in wrapped(tuple(line), max(width - indent, 1))
        for at, each in enumerate(paragraph, 1)
    ]
