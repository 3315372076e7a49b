"""A widget that shows lines of styled text, and repaints only those that change."""

from collections.abc import Callable
from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import Color
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from engine.text import one_line
from tui.charts import Line

# A line that starts with this piece is drawn as the cursor's, as far as its first rule.
CURSOR = ("▸ ", "key")


@cache
def _styles(background: str, *colours: str) -> dict[tuple[str, bool], Style]:
    """The style of each role, off the cursor's line and on it."""
    paper = Color.parse(background)
    ink, primary, accent, error, tint = (paper + Color.parse(colour) for colour in colours)
    inks = {"": ink, "title": ink, "dim": paper.blend(ink, 0.62), "bar": accent, "other": primary, "key": accent}
    inks |= {"error": error, "rule": paper.blend(ink, 0.25), "chosen": accent}
    return {
        (role, under_cursor): Style(
            color=colour.rich_color,
            bgcolor=(paper.blend(tint, 0.3) if under_cursor else paper).rich_color,
            bold=role in ("title", "key", "error", "chosen") or None,
            underline=role == "chosen" or None,
        )
        for role, colour in inks.items()
        for under_cursor in (False, True)
    }


class Canvas(Widget):
    """`draw` is given the width and height. Its text is never read as markup, and control codes are taken out."""

    ALLOW_SELECT = False

    def __init__(
        self, draw: Callable[[int, int], list[Line]], id: str, clicked: Callable[[int, int, int], None] | None = None
    ) -> None:
        super().__init__(id=id)
        self._draw, self._clicked = draw, clicked
        self.lines: list[Line] = []

    def redraw(self) -> None:
        width, height = self.size
        before, self.lines = self.lines, self._draw(width, height) if width and self.display else []
        changed = [y for y in range(height) if before[y : y + 1] != self.lines[y : y + 1]]
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def on_resize(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if self._clicked and (place := event.get_content_offset(self)):
            self._clicked(place.x, place.y, event.chain)

    def render_line(self, y: int) -> Strip:
        theme = self.app.theme_variables
        names = ("background", "foreground", "text-primary", "text-accent", "text-error", "primary")
        styles = _styles(*(theme[name] for name in names))
        line = self.lines[y] if y < len(self.lines) else []
        under_cursor, segments = bool(line) and line[0] == CURSOR, []
        for text, role in line:
            under_cursor = under_cursor and role != "rule"
            if text:
                segments.append(Segment(one_line(text), styles[role, under_cursor]))
        return Strip(segments).adjust_cell_length(self.size.width, styles["", False])
