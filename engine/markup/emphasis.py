"""Emphasis in a note, and how it is typed: *italic*, _italic_, **bold** and ***both***."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

# Marks count only around whole words and within a line, so f*ck, 2 * 3, snake_case and "*** of *****" are unchanged.
# No pattern reads past the next mark of its own kind, so a note full of marks is still parsed quickly.
_TYPED = (
    r"(?<![\w*])(?:"
    r"\*\*\*(?P<both>[^\s*][^*\n]*+)(?<!\s)\*\*\*"
    r"|\*\*(?P<bold>[^\s*](?:[^*\n]|\*(?!\*))*+)(?<!\s)\*\*"
    r"|\*(?P<italic>[^\s*][^*\n]*+)(?<!\s)\*"
    r"|(?<!/)_(?P<underscored>[^\s_][^_\n]*+)(?<!\s)_"
    r")(?![\w*])"
)


class EmphasisSpan(NamedTuple):
    text: str
    italic: bool = False
    bold: bool = False


def split_emphasis(span: EmphasisSpan) -> list[EmphasisSpan]:
    """Split a span at its typed marks, and remove them."""
    text, pieces, index = span.text, [], 0
    for found in re.finditer(_TYPED, text) if "*" in text or "_" in text else ():
        kind = found.lastgroup or ""
        inner = EmphasisSpan(found[kind], span.italic or kind != "bold", span.bold or kind in ("bold", "both"))
        pieces += [span._replace(text=text[index : found.start()]), *split_emphasis(inner)]
        index = found.end()
    return [piece for piece in (*pieces, span._replace(text=text[index:])) if piece.text]


def as_typed(spans: Sequence[EmphasisSpan]) -> str:
    """The spans as text with marks. Emphasis on part of a word cannot be typed, so it is dropped."""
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
    """Join adjacent spans of the same style, and strip white space from both ends."""
    whole = "".join(span.text for span in spans)
    start, end = len(whole) - len(whole.lstrip()), len(whole.rstrip())
    joined, index = [], 0
    for (italic, bold), alike in groupby(spans, lambda span: (span.italic, span.bold)):
        length = sum(len(span.text) for span in alike)
        if text := whole[max(index, start) : min(index + length, end)]:
            joined.append(EmphasisSpan(text, italic, bold))
        index += length
    return joined
