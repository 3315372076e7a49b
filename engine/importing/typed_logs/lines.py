"""The lines of a typed list, and the bullets, checkboxes and extras that note-taking apps add to them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.text import LONGEST_NAME

_EMOJI = "[\U0001f300-\U0001faff\u2764\u2728]"
_EMOJI_RUN = rf"(?:{_EMOJI}[\ufe0f\u200d]*)+"
_LEADING_EMOJI = re.compile(rf"^(?:{_EMOJI_RUN}\s*)(?=[\w\"“\[])")
_TRAILING_EMOJI = re.compile(rf"(?<=\S)\s+(?={_EMOJI})")
# Obsidian's Dataview and Tasks plugins. A task has several dates, and only the "done" one is the day watched.
_FIELD = re.compile(r"[\[(](\w[\w -]{0,30}):: ?([^\[\]()]*)[\])]")
_OTHER_TASK_DATE = re.compile(r"\s*[➕📅⏳🛫]\ufe0f? ?\d{4}-\d\d-\d\d")
# Tasks in Org mode and Logseq.
_TASK = re.compile(r"^(?:\*+ )?(TODO|DONE) (?=.*[a-z])")
_CLOSED = re.compile(r"^CLOSED: \[(\d{4}-\d\d-\d\d)[^\]]*\]")
MAX_LINE_LENGTH = 4 * LONGEST_NAME
YEAR = r"(?:18[89]\d|19\d\d|20\d\d)"
CHECKBOX = re.compile(r"(?:(?P<open>\[ ?\]|[☐□⬜❌✗])|\[[xX✓]\]|[☑☒✓✔✅]|x(?= [A-Z]))\ufe0f?\s*")
_BULLET = re.compile(r"(?:[-*+–—]\s+|[•◦▪‣·●○]\s*|#?\d{1,3}[.)]\s+|#\d{1,3}\s+|\d{1,3}[.)](?=[A-Z][a-z]))")
_NEXT_FILM = re.compile(rf"(?<=\d{{4}}\))(?:[,;]| [+/&]| and) (?=[A-Z][^()]{{1,80}}\({YEAR}\))")


def _without_app_syntax(text: str) -> str:
    """Rewrite an app's task and field syntax as a person would type it."""
    text = _TASK.sub(lambda task: "[x] " if task[1] == "DONE" else "[ ] ", _CLOSED.sub(r"\1", text))
    if not text.isascii():
        text = _LEADING_EMOJI.sub("", _OTHER_TASK_DATE.sub("", text))
    return _FIELD.sub(_as_typed, text)


def start_of_emoji(title: str) -> int:
    """The position of the emoji that follow a title, or the title's length if there are none."""
    found = _TRAILING_EMOJI.search(title)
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
    # How far it is indented, and whether it starts with a bullet, a number or a checkbox.
    depth: int = 0
    is_marked: bool = False
    heading_level: int = 0
    is_struck_out: bool = False
    imdb_url: str = ""


def is_marked(line: str) -> bool:
    """Whether the line starts with a bullet, a number or a checkbox."""
    return bool(_BULLET.match(line) or CHECKBOX.match(line))


def parse_lines(lines: Iterable[tuple[int, str]]) -> list[TypedLine]:
    items = []
    for number, line in lines:
        text = line.strip()
        if re.search(r"\w|★", text):
            marker = _BULLET.match(text)
            depth = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            items.append(TypedLine(number, text[marker.end() :] if marker else text, depth, is_marked(text)))
    return items


def one_film_per_line(item: TypedLine) -> list[TypedLine]:
    """Split a line such as "Heat (1995), Casino (1995)"."""
    text = _without_app_syntax(item.text[:MAX_LINE_LENGTH]) + item.text[MAX_LINE_LENGTH:]
    first, *others = [text] if len(text) > MAX_LINE_LENGTH else _NEXT_FILM.split(text)
    box = CHECKBOX.match(first)
    return [
        replace(item, text=first),
        *(replace(item, text=(box[0] if box else "") + text, imdb_url="") for text in others),
    ]
