"""The base class of the list and the text view."""

from collections.abc import Sequence

from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Size
from textual.reactive import Reactive

from tui.runtime.textual_private import SteadyView


class LinesView(SteadyView, can_focus=False, inherit_bindings=False):
    """It always leaves room for its scrollbar, so that a change of length does not need a slow new layout."""

    virtual_size = Reactive(Size(0, 0), repaint=False)

    @property
    def inner(self) -> Size:
        """The size without the scrollbar. Unlike `size`, it is still known while the view is hidden."""
        width, height = self.container_size
        return Size(max(width - self.styles.scrollbar_size_vertical, 0), height)

    @property
    def top(self) -> int:
        return round(self.scroll_y)

    def get_line_filters(self) -> Sequence[LineFilter]:
        """Its colours all come from the theme, so there are no ANSI colours to convert."""
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        # Textual repaints only the visible part, which would leave a hidden view out of date.
        if round(old_value) != round(new_value):
            self.refresh()

    def set_length(self, lines: int) -> None:
        if lines != self.virtual_size.height:
            self.virtual_size = Size(0, lines)
            if self.is_mounted:
                bar = self.vertical_scrollbar
                bar.window_virtual_size = lines
                # Textual creates the scrollbar at the first layout, and does not repaint it until it is mounted.
                if not bar.is_mounted:
                    bar.call_later(bar.refresh)
            self.jump_to(self.top)

    def jump_to(self, line: int) -> None:
        self.scroll_target_y = self.scroll_y = max(line, 0)
