"""`matinee night` and `matinee guest`: a movie night and its guests."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

import click

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.manage.guests import Guests
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.viewing import Viewing
from engine.recommend.filters import Filters
from engine.recommend.picks import METHODS
from engine.text import one_line, typed_tags
from tui.cli.options import (
    complete_profile,
    count_option,
    current_context,
    json_option,
    new_option,
    title_argument,
    with_session,
)
from tui.cli.output import film_json, progress_line, say, say_group_picks, say_json
from tui.cli.queries import TakesMinuses, parsed, query_argument

if TYPE_CHECKING:
    from engine.session.session import Session


def _guests() -> Guests:
    return Guests(ProfileManager(Home()))


def _complete_guest(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in _guests().names() if name.lower().startswith(typed.lower())]


def _complete_anybody(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [*complete_profile(ctx, param, typed), *_complete_guest(ctx, param, typed)]


_with_option = click.option(
    "--with",
    "company",
    multiple=True,
    required=True,
    metavar="NAME",
    shell_complete=_complete_anybody,
    help="A profile or a guest; give it again for more.",
)


@contextmanager
def _seated(session: Session, names: tuple[str, ...]) -> Iterator[list[Session]]:
    """Closing a diary is what backs it up."""
    others = current_context().open_others(session, names)
    try:
        with ExitStack() as opened:
            yield [opened.enter_context(closing(other)) for other in others]
    finally:
        for warning in (warning for other in others for warning in other.take_warnings()):
            say(warning, err=True)


@click.group()
def night() -> None:
    """A movie night: films for a group, and logging one for everybody."""


@night.command(cls=TakesMinuses)
@query_argument()
@_with_option
@count_option
@with_session()
@json_option
def films(session: Session, query: str | None, company: tuple[str, ...], n: int, as_json: bool) -> None:
    """The best films that none of you has seen. A query narrows them."""
    with _seated(session, company) as others, parsed(query or "") as asked:
        if asked:
            with progress_line() as progress:
                current_context().index_facts_if_missing(progress)
        group = session.group_recommender(others, METHODS[0])
        say_group_picks(session, group.picks(group.films(n, Filters(asked))), as_json)


@night.command()
@title_argument()
@_with_option
@click.option("--date", "day", default="today", metavar="D", help='Today, or "yesterday", a date, "none".')
@click.option("--tag", multiple=True, metavar="T", help="A tag for everybody's entry; give it again for more.")
@new_option
@with_session(members=False)
@json_option
def log(
    session: Session, *, title: str, company: tuple[str, ...], day: str, tag: tuple[str, ...], new: bool, as_json: bool
) -> None:
    """Log a film for you and for everybody named. It fails if any diary refuses, and can then be run again."""
    from engine.dates import typed_date

    viewing, film = Viewing(date=typed_date(day), tags=typed_tags(",".join(tag))), session.film_named(title, new=new)
    with _seated(session, company) as others:
        shared_viewing = session.log_together(others, film, viewing)
    if as_json:
        people = [
            {"name": each.name, "outcome": each.outcome, "why": each.why or None} for each in shared_viewing.people
        ]
        say_json(film_json(film, session.marks(film)) | {"date": shared_viewing.date, "people": people})
    else:
        say(*map(one_line, shared_viewing.summary_lines))
    if not shared_viewing.is_complete:
        raise MatineeError("Not everybody has it. The same command logs it for those who lack it.")


@click.group()
def guest() -> None:
    """People who come to movie nights, and have no profile. --profile and --with take their names."""


@guest.command("list")
@json_option
def list_guests(as_json: bool) -> None:
    """The guests."""
    names = _guests().names()
    if as_json:
        say_json([{"name": name} for name in names])
    else:
        say(*names or ["No guests. `matinee guest add NAME` adds one."])


@guest.command()
@click.argument("name")
@json_option
def add(name: str, as_json: bool) -> None:
    """Add a guest."""
    name = _guests().add(name)
    _confirm(f"Added the guest “{name}”. `matinee rate TITLE STARS --profile NAME` rates for them.", name, as_json)


@guest.command()
@click.argument("name", shell_complete=_complete_guest)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
def forget(name: str, yes: bool, as_json: bool) -> None:
    """Delete a guest for good, with their ratings and backups."""
    guests = _guests()
    name = guests.find(name)
    if not yes:
        if not sys.stdin.isatty():
            raise MatineeError(f"This would delete all that “{name}” has rated, for good. Add --yes to go ahead.")
        click.confirm(f"Delete all that “{name}” has rated? It cannot be undone.", abort=True, err=True)
    _confirm(f"Forgot “{guests.forget(name)}”.", name, as_json)


@guest.command()
@click.argument("name", shell_complete=_complete_guest)
@click.argument("new_name", required=False)
@json_option
def promote(name: str, new_name: str | None, as_json: bool) -> None:
    """Make a guest a profile, with all that they have rated and logged."""
    profile = _guests().promote(name, new_name)
    _confirm(f"“{profile}” is a profile now. `matinee profile use` switches to it.", profile, as_json)


@guest.command()
@click.argument("name", shell_complete=_complete_guest)
@json_option
def restore(name: str, as_json: bool) -> None:
    """Bring back the latest backup of a guest whose file is damaged or missing."""
    name = _guests().restore(name)
    _confirm(f"Restored the guest “{name}” from a backup.", name, as_json)


def _confirm(sentence: str, name: str, as_json: bool) -> None:
    if as_json:
        say_json({"name": name})
    else:
        say(sentence)
