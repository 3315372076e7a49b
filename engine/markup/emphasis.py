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


class EmphasisSpan(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False


def split_emphasis(span: EmphasisSpan) -> list[EmphasisSpan]:
    """Its pieces, without the marks."""
    text, pieces, index = span.text, [], 0
    for found in re.finditer(_TYPED, text) if "*" in text or "_" in text else ():
        kind = found.lastgroup or ""
        inner = EmphasisSpan(found[kind], span.italic or kind != "bold", span.bold or kind in ("bold", "both"))
        pieces += [span._replace(text=text[index : found.start()]), *split_emphasis(inner)]
        index = found.end()
    return [piece for piece in (*pieces, span._replace(text=text[index:])) if piece.text]


def as_typed(spans: Sequence[EmphasisSpan]) -> str:
    """With marks where they would be read back. Emphasis on a part of a word cannot be typed, and is left out."""
    typed: list[str] = []
    for index, span in enumerate(spans):
        marks = "*" * (span.italic + 2 * span.bold)
        before = typed[-1][-1:] if typed else ""
        after = spans[index + 1].text[:1] if index + 1 < len(spans) else ""
        marked = re.sub(r"\S(?:[^\n]*\S)?", rf"{marks}\g<0>{marks}", span.text) if marks else span.text
        read_back = "".join(each.text for each in split_emphasis(EmphasisSpan(before + marked + after)))
        typed.append(marked if read_back == before + span.text + after else span.text)
    return "".join(typed)


def trimmed(spans: Sequence[EmphasisSpan]) -> list[EmphasisSpan]:
    """Neighbours of one kind as one, without white space before the first or after the last."""
    whole = "".join(span.text for span in spans)
    start, end = len(whole) - len(whole.lstrip()), len(whole.rstrip())
    joined, index = [], 0
    for (italic, bold), alike in groupby(spans, lambda span: (span.italic, span.bold)):
        length = sum(len(span.text) for span in alike)
        if text := whole[max(index, start) : min(index + length, end)]:
            joined.append(EmphasisSpan(text, italic, bold))
        index += length
    return joined
