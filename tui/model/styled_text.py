"""Styled text for the app and the commands. It is never parsed as markup. app.tcss says how each style looks."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class TextStyle(StrEnum):
    PLAIN = "text--plain"
    STRONG = "text--strong"
    ITALIC = "text--italic"
    STRONG_ITALIC = "text--strong-italic"
    DIM = "text--dim"
    YOURS = "text--yours"  # the user's own stars, marks and bars
    SECONDARY = "text--secondary"  # predictions, other people's ratings, themes and tags
    KEY = "text--key"
    CHOSEN = "text--chosen"
    ERROR = "text--error"


class Link(NamedTuple):
    """The action that a click performs, and the key to pass to it, if it takes one."""

    action: str
    key: str | None = None


class TextSpan(NamedTuple):
    text: str
    style: TextStyle = TextStyle.PLAIN
    link: Link | None = None


type Line = Sequence[TextSpan]
BLANK: Line = ()
BULLET = TextSpan("• ", TextStyle.SECONDARY)  # a line that starts with this wraps under its text
WATCHABLE_MARK = "▶"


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
    """Join the parts that are not empty, with dots between them."""
    return " · ".join(filter(None, parts))


def text_of(line: Line) -> str:
    return "".join(span.text for span in line)


def shortened(line: Line, length: int) -> list[TextSpan]:
    """The first `length` characters of the line."""
    kept = []
    for span in line:
        if length > 0:
            kept.append(span._replace(text=span.text[:length]))
        length -= len(span.text)
    return kept


def plain_text(lines: Sequence[Line]) -> str:
    return "\n".join(text_of(line).rstrip() for line in lines)
