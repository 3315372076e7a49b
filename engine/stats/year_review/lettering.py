"""Drawing text in the bundled fonts. Pillow cannot fall back from one font to another, so this module does."""

import unicodedata
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Literal, NamedTuple

from anyascii import anyascii
from PIL import ImageDraw, ImageFont

from engine.text import one_line

REGULAR, BOLD, _CJK = "Inter-Regular.otf", "InterDisplay-Bold.otf", "NotoSansCJK-Common.otf"
# No more than this fits across a card, so the rest of a longer text is not even measured.
_MOST_LETTERS = 200


class Typeface(NamedTuple):
    face: str
    size: int
    colour: str

    def width(self, text: str) -> float:
        return sum(font.getlength(run) for font, run in self._runs(text))

    def cut(self, text: str, width: float) -> str:
        text = legible(text[:_MOST_LETTERS])
        if self.width(text) <= width:
            return text
        while text and self.width(f"{text}…") > width:
            text = text[:-1].rstrip()
        return f"{text}…"

    def write(
        self, draw: ImageDraw.ImageDraw, x: float, baseline: float, text: str, at: Literal["left", "right"] = "left"
    ) -> float:
        """Returns where the text ends."""
        x -= self.width(text) if at == "right" else 0
        for font, run in self._runs(text):
            # The CJK font has only one weight, so it is thickened to match bold letters.
            thicker = self.face == BOLD and font is _font(_CJK, self.size)
            draw.text((x, baseline), run, self.colour, font, anchor="ls", stroke_width=int(thicker))
            x += font.getlength(run)
        return x

    def _runs(self, text: str) -> list[tuple[ImageFont.FreeTypeFont, str]]:
        runs = groupby(text, lambda letter: self.face if _has(self.face, letter) else _CJK)
        return [(_font(face, self.size), "".join(run)) for face, run in runs]


def legible(text: str) -> str:
    """Transliterate characters that no font has, so that none is drawn as a box."""
    letters = unicodedata.normalize("NFC", one_line(text))
    spelled = "".join(each if _has(REGULAR, each) or _has(_CJK, each) else _in_latin(each) for each in letters)
    return " ".join(spelled.split())


def _in_latin(letter: str) -> str:
    """An emoji is dropped rather than spelled out."""
    return "" if unicodedata.category(letter) == "So" else anyascii(letter)


@cache
def _has(face: str, letter: str) -> bool:
    # In these fonts a missing letter is blank.
    return letter == " " or _font(face, 24).getmask(letter).getbbox() is not None


@cache
def _font(face: str, size: int) -> ImageFont.FreeTypeFont:
    # The basic layout needs no system library, so a card is the same on every machine.
    return ImageFont.truetype(str(files(__package__) / "fonts" / face), size, layout_engine=ImageFont.Layout.BASIC)
