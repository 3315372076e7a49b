"""What the commands that change many things share: choosing them, and saying how many before going on."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from engine.errors import MatineeError
from engine.text import one_line
from tui.cli.options import Command, json_option
from tui.cli.output import say, say_json
from tui.cli.queries import parsed

if TYPE_CHECKING:
    from engine.query.model import Query
    from engine.session.plans import Plan, Selection
    from engine.session.session import Session

VIEWING_ID = click.IntRange(1, 2**62)
id_option = click.option(
    "--id",
    "ids",
    multiple=True,
    type=VIEWING_ID,
    metavar="ID",
    help="This viewing, in place of a query; again for more.",
)


def bulk_options(command: Command) -> Command:
    """The command passes them on to `carry_out`."""
    yes = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
    dry_run = click.option("--dry-run", is_flag=True, help="Say how many it would touch, and change nothing.")
    return yes(dry_run(json_option(command)))


def selected(
    session: Session, text: str | None, ids: Sequence[int], matching: Callable[[Query], Selection]
) -> Selection:
    if ids and text is not None:
        raise click.UsageError("Choose a query or ids, not both.")
    if ids:
        return session.tidying.of_viewings(ids)
    with parsed(text or "") as query:
        selection = matching(query)
    if not len(selection.films):
        say("Nothing matches that query.", err=True)
    return selection


def carry_out(plan: Plan, *, yes: bool, dry_run: bool, as_json: bool, needs_yes: bool = False) -> None:
    """On a terminal it asks first. Elsewhere it goes on, unless it `needs_yes`."""
    summary = one_line(plan.summary)
    if plan.touches and not (yes or dry_run):
        if sys.stdin.isatty():
            click.confirm(one_line(f"{summary}? {plan.about}").strip(), abort=True, err=True)
        elif needs_yes:
            raise MatineeError(f"“{summary}” is not done unasked. --yes does it.")
    said = f"Would {summary[0].lower()}{summary[1:]}" if dry_run else plan.carry_out()
    if as_json:
        say_json({"did": said, f"{plan.noun}s": plan.touches, "changed": bool(plan.touches) and not dry_run})
    else:
        say(one_line(f"{said}. {plan.about}" if plan.about and plan.touches else said))
