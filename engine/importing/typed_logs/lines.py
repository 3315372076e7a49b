"""Turning the extras that note-taking apps add to a line into what a person would type."""

import re
from dataclasses import dataclass, replace

from engine.text import LONGEST_NAME

_PICTURE = "[\U0001f300-\U0001faff\u2764\u2728]"
_PICTURES = rf"(?:{_PICTURE}[\ufe0f\u200d]*)+"
_LEADING = re.compile(rf"^(?:{_PICTURES}\s*)(?=[\w\"“\[])")
_CLOSING = re.compile(rf"(?<=\S)\s+(?={_PICTURE})")
# Obsidian's Dataview and Tasks. A task has several dates, and only the one for "done" is the day watched.
_FIELD = re.compile(r"[\[(](\w[\w -]{0,30}):: ?([^\[\]()]*)[\])]")
_OTHER_TASK_DATE = re.compile(r"\s*[➕📅⏳🛫]\ufe0f? ?\d{4}-\d\d-\d\d")
# Org mode's and Logseq's.
_TASK = re.compile(r"^(?:\*+ )?(TODO|DONE) (?=.*[a-z])")
_CLOSED = re.compile(r"^CLOSED: \[(\d{4}-\d\d-\d\d)[^\]]*\]")
MAX_LINE_LENGTH = 4 * LONGEST_NAME
YEAR = r"(?:18[89]\d|19\d\d|20\d\d)"
CHECKBOX = re.compile(r"(?:(?P<open>\[ ?\]|[☐□⬜❌✗])|\[[xX✓]\]|[☑☒✓✔✅]|x(?= [A-Z]))\ufe0f?\s*")
_MARKER = re.compile(r"(?:[-*+–—]\s+|[•◦▪‣·●○]\s*|#?\d{1,3}[.)]\s+|#\d{1,3}\s+|\d{1,3}[.)](?=[A-Z][a-z]))")
_NEXT_FILM = re.compile(rf"(?<=\d{{4}}\))(?:[,;]| [+/&]| and) (?=[A-Z][^()]{{1,80}}\({YEAR}\))")


def undecorated(text: str) -> str:
    text = _TASK.sub(lambda task: "[x] " if task[1] == "DONE" else "[ ] ", _CLOSED.sub(r"\1", text))
    if not text.isascii():
        text = _LEADING.sub("", _OTHER_TASK_DATE.sub("", text))
    return _FIELD.sub(_as_typed, text)


def before_pictures(title: str) -> int:
    """Where the emoji that follow a title start."""
    found = _CLOSING.search(title)
    return found.start() if found else len(title)


def _as_typed(field: re.Match[str]) -> str:
    name, value = field[1].lower(), field[2].strip()
    if name in ("rating", "score"):
        return f"[{value}]" if value[-1:].isdigit() and "/" not in value else value
    return f"- {value}" if re.fullmatch(r"\d{4}-\d\d-\d\d", value) else f"- {field[1]}: {value}"


@dataclass
class TypedLine:
    line: int
    text: str
    # How far it is indented, and whether a bullet, a number or a box starts it.
    depth: int = 0
    is_marked: bool = False
    heading_level: int = 0
    is_struck_out: bool = False
    address: str = ""


def is_marked(line: str) -> bool:
    """Whether a bullet, a number or a box starts it."""
    return bool(_MARKER.match(line) or CHECKBOX.match(line))


def parse_lines(lines: list[tuple[int, str]]) -> list[TypedLine]:
    items = []
    for number, line in lines:
        text = line.strip()
        if re.search(r"\w|★", text):
            marker = _MARKER.match(text)
            depth = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            items.append(TypedLine(number, text[marker.end() :] if marker else text, depth, is_marked(text)))
    return items


def one_film_per_line(item: TypedLine) -> list[TypedLine]:
    """Split a line such as "Heat (1995), Casino (1995)"."""
    text = undecorated(item.text[:MAX_LINE_LENGTH]) + item.text[MAX_LINE_LENGTH:]
    first, *others = [text] if len(text) > MAX_LINE_LENGTH else _NEXT_FILM.split(text)
    box = CHECKBOX.match(first)
    return [
        replace(item, text=first),
        *(replace(item, text=(box[0] if box else "") + text, address="") for text in others),
    ]
