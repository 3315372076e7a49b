"""`matinee tag`: listing, renaming, adding and removing tags."""

import click

from engine.text import one_line
from tui.cli.bulk import bulk_options, carry_out, id_option, selected
from tui.cli.options import json_option, with_session
from tui.cli.output import say, say_json
from tui.cli.queries import QueryCommand, query_argument
from tui.cli.viewing_options import complete_tag
lazy from engine.session.session import Session


@click.group()
def tag() -> None:
    """Manage the tags on your viewings."""


@tag.command("list")
@with_session(members=False)
@json_option
def list_tags(session: Session, as_json: bool) -> None:
    """List every tag, most used first."""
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
    """Rename a tag. If the new name is in use, the two tags are merged."""
    carry_out(session.tags.rename(old, new), **how)


@tag.command(cls=QueryCommand)
@click.argument("name", metavar="TAG", shell_complete=complete_tag)
@query_argument()
@id_option
@with_session(members=False)
@bulk_options
def add(session: Session, name: str, query: str | None, ids: tuple[int, ...], **how: bool) -> None:
    """Tag the viewings that `matinee diary list QUERY` lists."""
    carry_out(session.tags.add(name, selected(session, query, ids, session.bulk_edits.viewings_matching)), **how)


@tag.command(cls=QueryCommand)
@click.argument("name", metavar="TAG", shell_complete=complete_tag)
@query_argument()
@id_option
@with_session(members=False)
@bulk_options
def remove(session: Session, name: str, query: str | None, ids: tuple[int, ...], **how: bool) -> None:
    """Remove a tag from the viewings that match a query.

    With no query, it is removed from every viewing.
    """
    is_everywhere = query is None and not ids
    selection = None if is_everywhere else selected(session, query, ids, session.bulk_edits.viewings_matching)
    carry_out(session.tags.remove(name, selection), **how)
