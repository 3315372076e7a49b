"""`matinee diary`: listing, editing and deleting viewings."""

from functools import cache
from typing import Any

import click

from engine.errors import MatineeError
from engine.recommend.filters import Filters
from engine.stars import drawn
from engine.text import one_line
from tui.cli.bulk import bulk_options, carry_out, id_option, selected, viewing_id, viewing_json
from tui.cli.options import Command, json_option, with_options, with_session
from tui.cli.output import film_json, film_line, on_mark, say, say_json, say_json_rows
from tui.cli.queries import QueryCommand, parsed, query_argument
from tui.cli.viewing_options import typed_options, viewing_options
lazy from engine.diary.browsing import Order
lazy from engine.diary.viewing_rows import DiaryRow
lazy from engine.session.session import Session

# Each value of --sort, and the name of its Order.
_ORDERS = {"date": "latest", "stars": "stars", "release": "year", "length": "length", "title": "title"}
_NOTE_SHOWN = 60


def _listing_options(command: Command) -> Command:
    options = (
        json_option,
        click.option("-n", type=click.IntRange(1), metavar="N", help="Only the first N."),
        click.option("--reverse", is_flag=True, help="Reverse the order."),
        click.option(
            "--sort", type=click.Choice(list(_ORDERS)), default="date", show_default=True, help="The sort order."
        ),
    )
    return with_options(command, options)


@cache
def _stars(stars: float | None) -> str:
    return drawn(stars or 0).ljust(5)


def _row_line(row: DiaryRow) -> str:
    day, stars, tags, note = (row.fields[name] for name in ("date", "stars", "tags", "note"))
    line = f"{row.id:>6}  {day or 'no date':<10}  {_stars(stars)}  {row.film.label}{on_mark(row.marks.on)}"
    if row.fields["rewatch"]:
        line += "  ↻"
    if tags:
        line += "  #" + " #".join(tags)
    if note:
        line += f"  {' '.join(note[:_NOTE_SHOWN].split())}{'…' if len(note) > _NOTE_SHOWN else ''}"
    return one_line(line)


def _entry_json(session: Session, number: int) -> dict[str, Any]:
    viewings = session.browsing.viewings()
    return viewing_json(next(session.browsing.rows(viewings.take(viewings.ids == number))))


@click.group()
def diary() -> None:
    """List, edit and delete your viewings."""


@diary.command("list", cls=QueryCommand)
@query_argument()
@with_session(members=False)
@_listing_options
def list_viewings(
    session: Session, *, query: str | None, sort: str, reverse: bool, n: int | None, as_json: bool
) -> None:
    """List your viewings with their ids, newest first.

    \b
    matinee diary list march 2022 tag:cinema
    matinee diary list by:varda stars:4-5 --sort release
    """
    with parsed(query or "") as asked:
        viewings = session.browsing.viewings(Filters(asked), Order(_ORDERS[sort]), reverse=reverse)
    rows = session.browsing.rows(viewings[:n])
    if as_json:
        say_json_rows(map(viewing_json, rows))
    elif viewings:
        click.echo("\n".join(map(_row_line, rows)))
    else:
        say("No viewing matches that." if asked else "No viewings. `matinee log` adds one.", err=True)


@diary.command(cls=QueryCommand)
@query_argument()
@click.option("--hidden", is_flag=True, help="List the films you have hidden instead.")
@with_session(members=False)
@_listing_options
def films(
    session: Session, *, query: str | None, hidden: bool, sort: str, reverse: bool, n: int | None, as_json: bool
) -> None:
    """List every film you have seen, even those with no viewing."""
    collection = session.browsing.hidden if hidden else session.browsing.seen
    with parsed(query or "") as asked:
        records = collection(Filters(asked), Order(_ORDERS[sort]), reverse=reverse)[:n]
    if as_json:
        say_json_rows(film_json(film := session.film(record), session.marks(film, record)) for record in records)
    elif records:
        say(*(f"{_stars(record.stars)}  {film_line(session, session.film(record))}" for record in records))
    else:
        say("No film matches that." if asked else "No films.", err=True)


@diary.command()
@click.argument("number", metavar="ID", type=viewing_id)
@viewing_options
@with_session(members=False)
@json_option
def edit(session: Session, number: int, editor: bool, as_json: bool, **options: Any) -> None:
    """Change a viewing. Each option replaces that field, and the others stay as they are.

    The date or the stars can be "none". --note - reads the note from standard input.
    """
    entry, given = session.browsing.entry(number), typed_options(options)
    if not (given or editor):
        raise click.UsageError("Say what to change, with an option such as --date, --stars, --note or --editor.")
    form = session.entry_form(session.film(entry.record), entry.viewing)
    label = form.save_through_editor(given) if editor else form.amend(given)
    if as_json:
        say_json(_entry_json(session, number))
    else:
        say(one_line(label))


@diary.command()
@click.argument("ids", metavar="ID...", nargs=-1, type=viewing_id)
@click.option("--query", metavar="QUERY", help="Delete every viewing that matches, instead of giving ids.")
@click.option("--films", "whole", is_flag=True, help="Delete whole films: their ratings, likes and all their viewings.")
@with_session(members=False)
@bulk_options
def delete(session: Session, ids: tuple[int, ...], query: str | None, whole: bool, **how: bool) -> None:
    """Delete a viewing, or several. `matinee undo` brings them back."""
    if len(ids) == 1 and query is None and not (whole or how["dry_run"]):
        entry, deleted = session.browsing.entry(ids[0]), _entry_json(session, ids[0])
        film = session.film(entry.record)
        label = session.edits.delete_viewing(film, entry.viewing)
        if how["as_json"]:
            say_json(deleted | film_json(film, session.marks(film)))
        else:
            say(one_line(label))
        return
    if not ids and query is None:
        raise click.UsageError("Give an id from `matinee diary list`, or --query.")
    bulk_edits = session.bulk_edits
    selection = selected(session, query, ids, bulk_edits.films_matching if whole else bulk_edits.viewings_matching)
    plan = bulk_edits.forget(selection) if whole else bulk_edits.delete_viewings(selection)
    carry_out(plan, needs_yes=whole or not ids, **how)


@diary.command(cls=QueryCommand)
@click.argument("name", metavar="LIST")
@query_argument()
@id_option
@click.option("--off", is_flag=True, help="Take them off the list instead.")
@with_session(members=False)
@bulk_options
def collect(session: Session, name: str, query: str | None, ids: tuple[int, ...], off: bool, **how: bool) -> None:
    """Add the films in your diary that match a query to a list.

    The list is created if needed.
    """
    bulk_edits, film_list = session.bulk_edits, session.edits.find_list(name)
    selection = selected(session, query, ids, bulk_edits.films_matching)
    if not off:
        carry_out(bulk_edits.add_to_list(name, selection), **how)
    elif film_list:
        carry_out(bulk_edits.remove_from_list(film_list, selection), **how)
    else:
        raise MatineeError(f"No list is called “{name}”.")
