"""The one-line field that every box and form uses."""

from textual.geometry import Region, Size
from textual.reactive import Reactive
from textual.widgets import Input


class LineInput(Input):
    # Its width does not follow its text, so typing needs no new layout.
    virtual_size = Reactive(Size(0, 0))

    def __init__(
        self, placeholder: str = "", *, id: str | None = None, max_length: int = 0, select_on_focus: bool = False
    ) -> None:
        super().__init__(
            placeholder=placeholder,
            id=id,
            max_length=max_length,
            select_on_focus=select_on_focus,
            compact=True,
            validate_on=(),
        )
        self.cursor_blink = False

    def on_resize(self) -> None:
        cursor = self.cursor_screen_offset.x - self.content_region.x + self.scroll_offset.x
        self.scroll_to_region(Region(cursor, 0, 1, 1), force=True, animate=False, immediate=True)
