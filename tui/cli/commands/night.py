"""`matinee night` and `matinee guest`: a movie night and its guests."""

import click

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.manage.guests import Guests
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.viewing import Viewing
from engine.recommend.filters import Filters
from engine.recommend.picks import METHODS
from engine.text import one_line, typed_tags
from tui.cli.company import company_option, complete_guest, open_company
from tui.cli.options import (
    count_option,
    ensure_facts_index,
    json_option,
    new_option,
    title_argument,
    with_session,
    with_sorting,
)
from tui.cli.output import film_json, require_confirmation, say, say_group_picks, say_json
from tui.cli.queries import QueryCommand, parsed, query_argument, say_reading
lazy from engine.dates import typed_date
lazy from engine.recommend.pick_order import PickSorting
lazy from engine.session.session import Session


def _guests() -> Guests:
    return Guests(ProfileManager(Home()))


@click.group()
def night() -> None:
    """Choose a film for a group, and log it for everybody."""


@night.command(cls=QueryCommand)
@query_argument()
@company_option(required=True)
@count_option
@with_session()
@with_sorting
@json_option
def films(
    session: Session, *, query: str | None, company: tuple[str, ...], n: int, sorting: PickSorting, as_json: bool
) -> None:
    """List the best films that none of you has seen.

    Add a query to narrow them.
    """
    with open_company(session, company) as others, parsed(query or "") as asked:
        if asked:
            ensure_facts_index()
            say_reading(asked, session.query_explainer.interpret)
        group = session.group_recommender(others, METHODS[0])
        say_group_picks(session, group.picks(group.films(n, Filters(asked))), sorting, as_json)


@night.command()
@title_argument()
@company_option(required=True)
@click.option(
    "--date", "day", default="today", metavar="DATE", help='A date, "yesterday" or "none". The default is today.'
)
@click.option("--tag", multiple=True, metavar="TAG", help="A tag for everybody's viewing. Repeat it for more.")
@new_option
@with_session(members=False)
@json_option
def log(
    session: Session, *, title: str, company: tuple[str, ...], day: str, tag: tuple[str, ...], new: bool, as_json: bool
) -> None:
    """Log a film for you and for everybody named.

    If any diary cannot be changed, the command fails, and it is safe to run it again.
    """
    viewing, film = Viewing(date=typed_date(day), tags=typed_tags(",".join(tag))), session.film_named(title, new=new)
    with open_company(session, company) as others:
        shared_viewing = session.log_together(others, film, viewing)
    if as_json:
        people = [
            {"name": each.name, "outcome": each.outcome, "why": each.why or None} for each in shared_viewing.people
        ]
        say_json(film_json(film, session.marks(film)) | {"date": shared_viewing.date, "people": people})
    else:
        say(*map(one_line, shared_viewing.summary_lines))
    if not shared_viewing.is_complete:
        raise MatineeError("It was not logged for everybody. Run the same command again to log it for the rest.")


@click.group()
def guest() -> None:
    """Manage movie night guests, who have no profile.

    You can give a guest's name to --profile and --with.
    """


@guest.command("list")
@json_option
def list_guests(as_json: bool) -> None:
    """List the guests."""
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
    _say_result(f"Added the guest “{name}”. `matinee rate TITLE STARS --profile NAME` rates for them.", name, as_json)


@guest.command()
@click.argument("name", shell_complete=complete_guest)
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
@json_option
def forget(name: str, yes: bool, as_json: bool) -> None:
    """Permanently delete a guest, with their ratings and backups."""
    guests = _guests()
    name = guests.find(name)
    refusal = f"This would permanently delete everything that “{name}” has rated. Add --yes to go ahead."
    require_confirmation(f"Delete everything that “{name}” has rated? It cannot be undone.", refusal, yes=yes)
    _say_result(f"Forgot “{guests.forget(name)}”.", name, as_json)


@guest.command()
@click.argument("name", shell_complete=complete_guest)
@click.argument("new_name", required=False)
@json_option
def promote(name: str, new_name: str | None, as_json: bool) -> None:
    """Turn a guest into a profile, keeping their ratings and viewings."""
    profile = _guests().promote(name, new_name)
    _say_result(f"“{profile}” is a profile now. `matinee profile use` switches to it.", profile, as_json)


@guest.command()
@click.argument("name", shell_complete=complete_guest)
@json_option
def restore(name: str, as_json: bool) -> None:
    """Restore a guest from their latest backup.

    Use this if the guest's file is damaged or missing.
    """
    name = _guests().restore(name)
    _say_result(f"Restored the guest “{name}” from a backup.", name, as_json)


def _say_result(sentence: str, name: str, as_json: bool) -> None:
    if as_json:
        say_json({"name": name})
    else:
        say(sentence)
