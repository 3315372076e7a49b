"""Cleaning users' text, so that it is safe to show and to store."""

import re

from engine.errors import MatineeError

# Control codes, which a terminal would obey, and the marks that reorder the rest of a line.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_HALF_CHARACTERS = re.compile("[\ud800-\udfff\x00]")
# Maps the full-width characters of East Asian keyboards to ASCII.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20}
LONGEST_NAME, LONGEST_NOTE = 500, 200_000


def printable(text: str) -> str:
    """Replace any character that a terminal would treat as a command. Line breaks are kept."""
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " "))


def one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).replace("\n", " ")


def storable(text: str, what: str, longest: int = LONGEST_NAME) -> str:
    """Check the length of `text`, and replace NULs and lone surrogates, which SQLite cannot store."""
    if len(text) > longest:
        raise MatineeError(f"The {what} is longer than {longest:,} characters, the most that Matinee keeps.")
    return _HALF_CHARACTERS.sub("\ufffd", text)


def plain_digits(text: str) -> str:
    """Convert full-width digits and signs to ASCII."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined_texts(text: str, other: str) -> str:
    """The two texts as paragraphs, unless one contains the other."""
    if other in text:
        return text
    return other if text in other else f"{text}\n\n{other}"


def typed_tags(text: str) -> tuple[str, ...]:
    """Split typed tags. The app shows tags with a leading #, so people may type one."""
    return split_tags(",".join(tag.strip().removeprefix("#") for tag in text.split(",")))


def split_tags(text: str) -> tuple[str, ...]:
    tags: dict[str, str] = {}
    for tag in filter(None, map(str.strip, text.split(","))):
        tags.setdefault(tag.casefold(), tag)
    return tuple(tags.values())
