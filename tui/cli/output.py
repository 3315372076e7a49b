"""What commands print."""

from __future__ import annotations

import json
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import click

from engine.catalogue.film import Film, Printable
from engine.progress import Progress, ProgressUpdate, silent, timed
from engine.text import one_line, printable
from tui.model.styled_text import Line, TextStyle

if TYPE_CHECKING:
    from engine.state.values import Marks

_BOLD, _ITALIC = (TextStyle.STRONG, TextStyle.STRONG_ITALIC), (TextStyle.ITALIC, TextStyle.STRONG_ITALIC)


def say(*lines: str, err: bool = False) -> None:
    click.echo(printable("\n".join(lines)), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1))


def say_json_rows(rows: Iterable[object]) -> None:
    """A long list, on one line: indenting it would take ten times as long."""
    click.echo(json.dumps(list(rows), check_circular=False))


def film_json(film: Printable, marks: Marks) -> dict[str, Any]:
    """A film as every command prints it: with the person's `rating`, `seen`, `liked`, `watchlist` and `hidden`."""
    return film.as_json() | _marks_json(marks)


@cache
def _marks_json(marks: Marks) -> dict[str, Any]:
    return marks._asdict()


def say_inked(line: Line, indent: str = "") -> None:
    """With its emphasis on a terminal, and as plain text elsewhere."""
    styled = [
        click.style(printable(text), bold=style in _BOLD or None, italic=style in _ITALIC or None)
        for text, style, _ in line
    ]
    click.echo(textwrap.indent("".join(styled), indent))


def film_line(film: Film) -> str:
    facts = [film.label, ", ".join(film.genres), ", ".join(film.directors)]
    if film.row is None:
        facts.append("(your own film)")
    return one_line("  ".join(filter(None, facts)))


@contextmanager
def progress_line() -> Iterator[Progress]:
    """One line on a terminal, rewritten in place and cleared at the end."""
    written = False

    def write(text: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r{text[:width]:<{width}}\r", err=True, nl=False)

    def show(progressed: ProgressUpdate) -> None:
        nonlocal written
        written = True
        write(one_line(str(progressed)))

    try:
        yield timed(show) if sys.stderr.isatty() else silent
    finally:
        if written:
            write("")
