"""Text with a role, for the app and the commands alike. It is never markup; app.tcss says how each role looks."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Ink(StrEnum):
    PLAIN = "ink--plain"
    STRONG = "ink--strong"
    ITALIC = "ink--italic"
    STRONG_ITALIC = "ink--strong-italic"
    DIM = "ink--dim"
    YOURS = "ink--yours"  # what the person gave: stars, marks, their bars
    THEIRS = "ink--theirs"  # predictions, and what others gave
    KEY = "ink--key"
    CHOSEN = "ink--chosen"
    ERROR = "ink--error"


class Link(NamedTuple):
    """The action that a click performs, and the key that it is given if it takes one."""

    action: str
    key: str | None = None


class Piece(NamedTuple):
    text: str
    ink: Ink = Ink.PLAIN
    link: Link | None = None


Line = Sequence[Piece]
BLANK: Line = ()


def plain(text: str) -> Piece:
    return Piece(text)


def strong(text: str) -> Piece:
    return Piece(text, Ink.STRONG)


def dim(text: str) -> Piece:
    return Piece(text, Ink.DIM)


def yours(text: str) -> Piece:
    return Piece(text, Ink.YOURS)


def theirs(text: str) -> Piece:
    return Piece(text, Ink.THEIRS)


def key(text: str) -> Piece:
    return Piece(text, Ink.KEY)


def dotted(*parts: str | None) -> str:
    """The parts that say anything, with dots between them."""
    return " · ".join(filter(None, parts))


def text_of(line: Line) -> str:
    return "".join(piece.text for piece in line)


def shortened(line: Line, length: int) -> list[Piece]:
    """Its first characters."""
    kept = []
    for piece in line:
        if length > 0:
            kept.append(piece._replace(text=piece.text[:length]))
        length -= len(piece.text)
    return kept


def plain_text(lines: Sequence[Line]) -> str:
    return "\n".join(text_of(line).rstrip() for line in lines)
