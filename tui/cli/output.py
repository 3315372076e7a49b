"""What commands print."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from engine.catalogue.film import Film
from engine.progress import Clock, Progress, silent
from engine.text import one_line, printable


def say(*lines: str, err: bool = False) -> None:
    click.echo(printable("\n".join(lines)), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1))


def film_line(film: Film) -> str:
    facts = (film.label, ", ".join(film.genres), ", ".join(film.directors), "(your own film)" * (film.row is None))
    return one_line("  ".join(filter(None, facts)))


@contextmanager
def progress_line(*, as_json: bool = False) -> Iterator[Progress]:
    """One line on a terminal, rewritten in place; or a line of JSON for each step, for a program to read."""
    clock, last = Clock(), ""

    def show(step: str, done: float) -> None:
        nonlocal last
        if (text := one_line(clock.describe(step, done))) != last:
            last, width = text, shutil.get_terminal_size().columns - 1
            if as_json:
                click.echo(json.dumps({"progress": text}))
            else:
                click.echo(f"\r{text[:width]:<{width}}", err=True, nl=False)

    try:
        yield show if as_json or sys.stderr.isatty() else silent
    finally:
        if last and not as_json:
            click.echo("\r" + " " * (shutil.get_terminal_size().columns - 1) + "\r", err=True, nl=False)
