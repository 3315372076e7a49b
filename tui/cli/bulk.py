"""Shared by the commands that change many entries: choosing the entries, and showing them before the change."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import click

from engine.errors import MatineeError
from engine.text import one_line
from tui.cli.options import Command, json_option
from tui.cli.output import film_json, say, say_json
from tui.cli.queries import parsed
lazy from engine.diary.bulk_plan import AffectedEntry, BulkPlan, Selection
lazy from engine.diary.viewing_rows import DiaryRow
lazy from engine.query.model import Query
lazy from engine.session.session import Session

_MAX_SHOWN = 20


def viewing_id(text: str) -> int:
    """A function, because click would print the limits of a range in --help."""
    return click.IntRange(1, 2**62)(click.INT(text))


id_option = click.option(
    "--id",
    "ids",
    multiple=True,
    type=viewing_id,
    metavar="ID",
    help="Choose a viewing by its id instead of by a query. Repeat it for more.",
)


def bulk_options(command: Command) -> Command:
    """Adds --yes, --dry-run and --json, which the command passes on to `carry_out`."""
    yes = click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
    dry_run = click.option("--dry-run", is_flag=True, help="List what would change, but change nothing.")
    return yes(dry_run(json_option(command)))


def selected(
    session: Session, text: str | None, ids: Sequence[int], matching: Callable[[Query], Selection]
) -> Selection:
    if ids and text is not None:
        raise click.UsageError("Choose a query or ids, not both.")
    if ids:
        return session.bulk_edits.select_viewings(ids)
    with parsed(text or "") as query:
        selection = matching(query)
    if not len(selection.films):
        say("Nothing matches that query.", err=True)
    return selection


def carry_out(plan: BulkPlan, *, yes: bool, dry_run: bool, as_json: bool, needs_yes: bool = False) -> None:
    """At a terminal, ask first. In a script, go ahead unless `needs_yes` is set."""
    summary, entries = one_line(plan.summary), list(map(_touched_json, plan.affected())) if as_json else []
    preview = plan.preview(None if dry_run and not as_json else _MAX_SHOWN)
    if plan.count and not (yes or dry_run):
        if sys.stdin.isatty():
            say(*preview, err=True)
            preview = []
            click.confirm(one_line(f"{summary}? {plan.explanation}").strip(), abort=True, err=True)
        elif needs_yes:
            say(*preview, err=True)
            raise MatineeError(f"“{summary}” needs confirming. Add --yes to do it, or --dry-run to list every entry.")
    message = f"Would {summary[0].lower()}{summary[1:]}" if dry_run else plan.carry_out()
    if as_json:
        outcome = {"did": message, f"{plan.noun}s": plan.count, "changed": bool(plan.count) and not dry_run}
        say_json(outcome | {"read_as": plan.interpretation or None, "entries": entries})
    else:
        say(one_line(f"{message}. {plan.explanation}" if plan.explanation and plan.count else message), *preview)


def viewing_json(row: DiaryRow) -> dict[str, Any]:
    return {"id": row.id, **film_json(row.film, row.marks), **row.fields}


def _touched_json(entry: AffectedEntry) -> dict[str, Any]:
    return viewing_json(entry.viewing) if entry.viewing else film_json(entry.film, entry.marks)
