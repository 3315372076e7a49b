"""Text with a role, for the app and the commands alike. It is never markup; app.tcss says how each role looks."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class TextStyle(StrEnum):
    PLAIN = "text--plain"
    STRONG = "text--strong"
    ITALIC = "text--italic"
    STRONG_ITALIC = "text--strong-italic"
    DIM = "text--dim"
    YOURS = "text--yours"  # what the person gave: stars, marks, their bars
    SECONDARY = "text--secondary"  # predictions, and what others gave
    KEY = "text--key"
    CHOSEN = "text--chosen"
    ERROR = "text--error"


class Link(NamedTuple):
    """The action that a click performs, and the key that it is given if it takes one."""

    action: str
    key: str | None = None


class TextSpan(NamedTuple):
    text: str
    style: TextStyle = TextStyle.PLAIN
    link: Link | None = None


Line = Sequence[TextSpan]
BLANK: Line = ()


def plain(text: str) -> TextSpan:
    return TextSpan(text)


def strong(text: str) -> TextSpan:
    return TextSpan(text, TextStyle.STRONG)


def dim(text: str) -> TextSpan:
    return TextSpan(text, TextStyle.DIM)


def yours(text: str) -> TextSpan:
    return TextSpan(text, TextStyle.YOURS)


def secondary(text: str) -> TextSpan:
    return TextSpan(text, TextStyle.SECONDARY)


def key(text: str) -> TextSpan:
    return TextSpan(text, TextStyle.KEY)


def dotted(*parts: str | None) -> str:
    """The parts that say anything, with dots between them."""
    return " · ".join(filter(None, parts))


def text_of(line: Line) -> str:
    return "".join(piece.text for piece in line)


def shortened(line: Line, length: int) -> list[TextSpan]:
    """Its first characters."""
    kept = []
    for piece in line:
        if length > 0:
            kept.append(piece._replace(text=piece.text[:length]))
        length -= len(piece.text)
    return kept


def plain_text(lines: Sequence[Line]) -> str:
    return "\n".join(text_of(line).rstrip() for line in lines)
