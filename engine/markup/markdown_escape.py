"""Keeping a person's text from being read as Markdown."""

import re

# What has a meaning anywhere in a line, what has one at its start, and what some renderers make a link or an emoji of.
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$^{}@]|^[-+=:]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])")


def escaped(line: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line.strip()))
