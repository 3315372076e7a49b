"""Emphasis in a note, and how it is typed: *italic*, _italic_, **bold** and ***both***."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

# Marks count only around whole words and within a line, so f*ck, 2 * 3, snake_case and "*** of *****" stay as they are.
# No pattern reads past the next mark of its own kind, which keeps a note full of them quick.
_TYPED = (
    r"(?<![\w*])(?:"
    r"\*\*\*(?P<both>[^\s*][^*\n]*+)(?<!\s)\*\*\*"
    r"|\*\*(?P<bold>[^\s*](?:[^*\n]|\*(?!\*))*+)(?<!\s)\*\*"
    r"|\*(?P<italic>[^\s*][^*\n]*+)(?<!\s)\*"
    r"|(?<!/)_(?P<low>[^\s_][^_\n]*+)(?<!\s)_"
    r")(?![\w*])"
)


class Stretch(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False


def with_typed_emphasis(stretch: Stretch) -> list[Stretch]:
    """Its pieces, without the marks."""
    text, pieces, at = stretch.text, [], 0
    for found in re.finditer(_TYPED, text) if "*" in text or "_" in text else ():
        kind = found.lastgroup or ""
        inner = Stretch(found[kind], stretch.italic or kind != "bold", stretch.bold or kind in ("bold", "both"))
        pieces += [stretch._replace(text=text[at : found.start()]), *with_typed_emphasis(inner)]
        at = found.end()
    return [piece for piece in (*pieces, stretch._replace(text=text[at:])) if piece.text]


def as_typed(stretches: Sequence[Stretch]) -> str:
    """With marks where they would be read back. Emphasis on a part of a word cannot be typed, and is left out."""
    typed: list[str] = []
    for at, stretch in enumerate(stretches):
        marks = "*" * (stretch.italic + 2 * stretch.bold)
        before = typed[-1][-1:] if typed else ""
        after = stretches[at + 1].text[:1] if at + 1 < len(stretches) else ""
        marked = re.sub(r"\S(?:[^\n]*\S)?", rf"{marks}\g<0>{marks}", stretch.text) if marks else stretch.text
        read_back = "".join(each.text for each in with_typed_emphasis(Stretch(before + marked + after)))
        typed.append(marked if read_back == before + stretch.text + after else stretch.text)
    return "".join(typed)


def trimmed(stretches: Sequence[Stretch]) -> list[Stretch]:
    """Neighbours of one kind as one, without white space before the first or after the last."""
    whole = "".join(stretch.text for stretch in stretches)
    start, end = len(whole) - len(whole.lstrip()), len(whole.rstrip())
    joined, at = [], 0
    for (italic, bold), alike in groupby(stretches, lambda stretch: (stretch.italic, stretch.bold)):
        length = sum(len(stretch.text) for stretch in alike)
        if text := whole[max(at, start) : min(at + length, end)]:
            joined.append(Stretch(text, italic, bold))
        at += length
    return joined
