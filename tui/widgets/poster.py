"""A poster in the pane's corner: a real image if the terminal can draw one, or else half blocks."""

import sys

from textual.geometry import Size
from textual.widget import Widget
lazy from PIL.Image import Image
lazy from textual_image.widget import AutoImage, SixelImage
lazy from textual_image.widget import Image as Picture

from tui.runtime.textual_private import detect_image_support

_MIN_WIDTH, _MAX_WIDTH = 10, 22


def size_for(image: Image, pane_width: int) -> Size:
    """In cells, which are twice as tall as they are wide."""
    width = min(max(pane_width // 3, _MIN_WIDTH), _MAX_WIDTH)
    height = min(max(round(width * image.height / image.width / 2), 1), width * 3 // 4)
    return Size(min(max(round(2 * height * image.width / image.height), 1), width), height)


class Poster(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._picture: AutoImage | SixelImage | None = None

    def show(self, image: Image | None, size: Size) -> None:
        self.display = image is not None
        if image is None:
            return
        self.styles.width, self.styles.height = size
        if self._picture is None:
            if "textual_image.widget" not in sys.modules and not self.app.is_headless:
                # There were no posters at launch, so the terminal has not been asked what it can draw.
                with self.app.suspend():
                    for key in detect_image_support():
                        self.app.post_message(key)
            self._picture = Picture(image)
            self.mount(self._picture)
        elif self._picture.image is not image:
            self._picture.image = image
