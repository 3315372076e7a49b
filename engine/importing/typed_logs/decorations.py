"""Turning the extras that note-taking apps add to a line into what a person would type."""

import re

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
