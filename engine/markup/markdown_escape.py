"""Keeping a person's text from being read as Markdown."""

import re

# Markup anywhere in a line, markup at its start, and text that some renderers turn into a link or an emoji.
_MARKUP = re.compile(r"[\\`*_\[\]<>&~|#$^{}@]|^[-+=:]|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])")


def escaped(line: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line.strip()))
