"""What several commands print, and the questions they ask."""

import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import click

from engine.catalogue.film import Film, Printable
from engine.errors import MatineeError
from engine.progress import Progress, ProgressUpdate, silent, timed
from engine.recommend.picks import HEADING
from engine.stars import drawn
from engine.text import one_line, printable
from tui.model.styled_text import WATCHABLE_MARK, Line, TextStyle
lazy from engine.movie_night.group_picks import GroupPick
lazy from engine.recommend.pick_order import PickSorting
lazy from engine.recommend.picks import Pick
lazy from engine.session.session import Session
lazy from engine.state.values import Marks

_BOLD, _ITALIC = (TextStyle.STRONG, TextStyle.STRONG_ITALIC), (TextStyle.ITALIC, TextStyle.STRONG_ITALIC)
NO_MATCH = "No films match those filters."


def say(*lines: str, err: bool = False) -> None:
    click.echo(printable("\n".join(lines)), err=err)


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1))


def say_json_rows(rows: Iterable[object]) -> None:
    """Print a long list on one line, because indenting it would take ten times as long."""
    click.echo(json.dumps(list(rows), check_circular=False))


def film_json(film: Printable, marks: Marks) -> dict[str, Any]:
    """A film as every command prints it: with the user's rating and marks, and the sources that it is `on`."""
    return film.as_json() | _marks_json(marks)


@cache
def _marks_json(marks: Marks) -> dict[str, Any]:
    return marks._asdict()


def say_styled(line: Line, indent: str = "") -> None:
    """Print with bold and italics on a terminal, and as plain text elsewhere."""
    styled = [
        click.style(printable(text), bold=style in _BOLD or None, italic=style in _ITALIC or None)
        for text, style, _ in line
    ]
    click.echo(textwrap.indent("".join(styled), indent))


def on_mark(names: Sequence[str]) -> str:
    """What ends the line of a film that is on those sources."""
    return f"  {WATCHABLE_MARK} {', '.join(names)}" if names else ""


def film_line(session: Session, film: Film) -> str:
    parts = [film.label, ", ".join(film.genres), ", ".join(film.directors)]
    if film.row is None:
        parts.append("(your own film)")
    return one_line("  ".join(filter(None, parts)) + on_mark(session.availability.names(film)))


def require_confirmation(question: str, refusal: str, *, yes: bool) -> None:
    """Unless `yes` was given, ask at a terminal, and fail with `refusal` in a script."""
    if not yes:
        if not sys.stdin.isatty():
            raise MatineeError(refusal)
        click.confirm(question, abort=True, err=True)


@contextmanager
def progress_line() -> Iterator[Progress]:
    """A progress line whose estimate assumes a steady rate."""
    with progress_updates() as show:
        yield timed(show) if sys.stderr.isatty() else silent


@contextmanager
def progress_updates() -> Iterator[Callable[[ProgressUpdate], None]]:
    """One line on a terminal, rewritten in place and cleared at the end."""
    written = False

    def write(text: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        click.echo(f"\r{text[:width]:<{width}}\r", err=True, nl=False)

    def show(update: ProgressUpdate) -> None:
        nonlocal written
        written = True
        write(one_line(str(update)))

    try:
        yield show if sys.stderr.isatty() else lambda update: None
    finally:
        if written:
            write("")


def say_films(session: Session, films: list[Film], as_json: bool, empty: str) -> None:
    if as_json:
        say_json([film_json(film, session.marks(film)) for film in films])
    else:
        say(*[film_line(session, film) for film in films] or [empty])


def pick_json(session: Session, pick: Pick, because: list[str]) -> dict[str, Any]:
    prediction = {"stars": pick.stars, "low": pick.low, "high": pick.high, "because": because}
    return film_json(pick.film, session.marks(pick.film)) | prediction


def pick_lines(session: Session, stars: float, film: Film, about: str) -> str:
    """As in the app, the user's own rating is drawn as stars, and a prediction is a number."""
    rating = session.marks(film).rating
    return f"{drawn(rating) if rating else f'{stars:.1f}'}  {film_line(session, film)}\n     {one_line(about)}"


def group_pick_json(session: Session, pick: GroupPick) -> dict[str, Any]:
    people = {person.name: person.stars for person in pick.people}
    fields = {"stars": pick.stars, "because": [pick.verdict], "suits": pick.suits, "people": people}
    return film_json(pick.film, session.marks(pick.film)) | fields


def group_pick_lines(session: Session, pick: GroupPick) -> str:
    people = ", ".join(f"{person.name} {person.stars:.1f}" for person in pick.people)
    return pick_lines(session, pick.stars, pick.film, f"{pick.verdict}: {people}")


def say_group_picks(session: Session, picks: list[GroupPick], sorting: PickSorting, as_json: bool) -> None:
    by_film = {pick.film: pick for pick in picks}
    picks = [by_film[film] for film in sorting.applied(list(by_film), lambda films: [by_film[f].stars for f in films])]
    if as_json:
        say_json([group_pick_json(session, pick) for pick in picks])
    else:
        say(HEADING, *[group_pick_lines(session, pick) for pick in picks] or [NO_MATCH])


def say_done(session: Session, label: str, film: Film, as_json: bool, **fields: Any) -> None:
    if as_json:
        say_json(film_json(film, session.marks(film)) | fields)
    else:
        say(f"{label} (your own film)" if film.row is None else label)
