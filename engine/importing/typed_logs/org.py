"""Converting an Org mode file to Markdown, keeping its line numbers."""

import re
from itertools import zip_longest

_HEADLINE = re.compile(r"(\*+) +(?:\[#[A-C]\] )?(.*)")
_TASK = re.compile(r"(TODO|NEXT|WAITING|SOMEDAY|DONE|WATCHED) +(?:\[#[A-C]\] )?")
_TAGS = re.compile(r"\s:([\w@:]+):$")
_PROGRESS = re.compile(r" \[\d*(/\d*|%)\]")
_LINK = re.compile(r"\[\[([^\[\]]+)\]\[([^\[\]]+)\]\]")
_TIMESTAMP = re.compile(r"(?:CLOSED: )?[\[<](\d{4}-\d\d-\d\d)[^\[\]<>]{0,30}[\]>]")
_PLAN = re.compile(r"(SCHEDULED|DEADLINE): <[^<>]*>")
_SETTING = re.compile(r"\s*(#|:[A-Za-z_]+:\s*$|:(?i:id|custom_id|created|added):)")
_PROPERTY = re.compile(r"^\s*:(\w+):\s+")
_TABLE_RULE = re.compile(r"\s*\|-[-+|]*\s*")
_LIST_OR_TABLE = re.compile(r"\s*([-+|]|\d+[.)] )")


def as_markdown(text: str) -> str:
    lines = ["" if _SETTING.match(line) else _inline(line) for line in re.split(r"\r\n?|\n", text)]
    starts = [index for index, line in enumerate(lines) if _HEADLINE.match(line)]
    for start, end in zip_longest(starts, starts[1:]):
        stars, title = lines[start].split(" ", 1)
        body = lines[start + 1 : end]
        has_subheadings = end is not None and lines[end].startswith(f"{stars}*")
        title = _PROGRESS.sub("", title).strip()
        if task := _TASK.match(title):
            title = ("[x] " if task[1] in ("DONE", "WATCHED") else "[ ] ") + title[task.end() :]
        if not task and (has_subheadings or any(map(_LIST_OR_TABLE.match, body))):
            lines[start] = f"{'#' * min(len(stars), 6)} {_TAGS.sub('', title)}"
        else:
            # A headline with no films under it is a film, and its text is that film's note.
            lines[start] = "- " + _TAGS.sub(lambda tags: " #" + tags[1].replace(":", " #"), title)
            lines[start + 1 : end] = [f"  {line.strip()}" for line in body]
    return "\n".join(lines)


def _inline(line: str) -> str:
    if _TABLE_RULE.fullmatch(line):
        return line.replace("+", "|")
    line = _LINK.sub(r"[\2](<\1>)", _PROPERTY.sub(r"\1: ", line))
    return _TIMESTAMP.sub(r"\1", _PLAN.sub("", line))
