"""Commands that tidy: tag and mark."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from engine.text import one_line
from tui.cli.bulk import bulk_options, carry_out, id_option, selected
from tui.cli.diary import say_done
from tui.cli.options import complete_title, json_option, new_option, with_session
from tui.cli.output import say, say_json
from tui.cli.queries import TakesMinuses, query_argument
from tui.cli.viewing_options import complete_tag

if TYPE_CHECKING:
    from engine.session.session import Session

_MARKS = {"seen": "seen", "liked": "liked", "hidden": "hidden", "watchlist": "wanted"}


@click.group()
def tag() -> None:
    """The tags of your viewings."""


@tag.command("list")
@with_session(members=False)
@json_option
def list_tags(session: Session, as_json: bool) -> None:
    """Every tag, the most used first."""
    tags = session.tags.all()
    if as_json:
        say_json([{"tag": each.name, "viewings": each.viewings} for each in tags])
    else:
        say(
            *[f"{each.viewings:>6,}  {one_line(each.name)}" for each in tags]
            or ["No tags. `matinee tag add` adds one."]
        )


@tag.command()
@click.argument("old", shell_complete=complete_tag)
@click.argument("new", shell_complete=complete_tag)
@with_session(members=False)
@bulk_options
def rename(session: Session, old: str, new: str, **how: bool) -> None:
    """Rename a tag. To the name of another, it merges the two."""
    carry_out(session.tags.rename(old, new), **how)


@tag.command(cls=TakesMinuses)
@click.argument("name", metavar="TAG", shell_complete=complete_tag)
@query_argument()
@id_option
@with_session(members=False)
@bulk_options
def add(session: Session, name: str, query: str | None, ids: tuple[int, ...], **how: bool) -> None:
    """Tag the viewings that `matinee diary list QUERY` lists."""
    carry_out(session.tags.add(name, selected(session, query, ids, session.bulk_edits.viewings_matching)), **how)


@tag.command(cls=TakesMinuses)
@click.argument("name", metavar="TAG", shell_complete=complete_tag)
@query_argument()
@id_option
@with_session(members=False)
@bulk_options
def remove(session: Session, name: str, query: str | None, ids: tuple[int, ...], **how: bool) -> None:
    """Take a tag off the viewings that match, or with no query off them all."""
    is_everywhere = query is None and not ids
    selection = None if is_everywhere else selected(session, query, ids, session.bulk_edits.viewings_matching)
    carry_out(session.tags.remove(name, selection), **how)


@click.command()
@click.argument("title", nargs=-1, shell_complete=complete_title)
@click.argument("name", metavar="seen|liked|hidden|watchlist", type=click.Choice(list(_MARKS), case_sensitive=False))
@click.option("--off", is_flag=True, help="Take the mark off.")
@click.option("--query", metavar="QUERY", help="All of your own films that match, in place of a title.")
@id_option
@new_option
@with_session(members=False)
@bulk_options
def mark(
    session: Session,
    *,
    title: tuple[str, ...],
    name: str,
    off: bool,
    query: str | None,
    ids: tuple[int, ...],
    new: bool,
    **how: bool,
) -> None:
    """Mark a film as seen, liked or hidden, or put it on the watchlist."""
    if bool(title) == (query is not None or bool(ids)):
        raise click.UsageError("Name a film, or else choose several with --query or --id.")
    if not title:
        selection = selected(session, query, ids, session.bulk_edits.films_matching)
        carry_out(session.bulk_edits.mark(_MARKS[name], not off, selection), **how)
        return
    if how["dry_run"]:
        raise click.UsageError("--dry-run goes with --query or --id.")
    film = session.film_named(" ".join(title), new=new)
    record = session.record(film)
    if off and not (record and getattr(record, _MARKS[name])):
        label = f"{film.label} has no such mark to take off"
    else:
        label = session.edits.mark(film, _MARKS[name], not off)
    if off and name == "seen" and session.marks(film).seen:
        label += ". Its rating or viewing still counts as seen"
    say_done(session, label, film, how["as_json"])


COMMANDS = (tag, mark)
