"""`matinee list`: making and editing lists of films."""

from pathlib import Path
from typing import Any

import click

from engine.catalogue.film import Film
from engine.profiles.records import FilmList
from engine.recommend.filters import Filters
from engine.stars import drawn
from engine.text import one_line
from tui.cli.options import json_option, new_option, title_argument, with_session
from tui.cli.output import film_json, on_mark, say, say_json
from tui.cli.queries import QueryCommand, parsed, query_argument
from tui.cli.viewing_options import standard_input
lazy from engine.diary.lists import ListProgress
lazy from engine.session.session import Session

_name_argument = click.argument("name")


_description_option = click.option(
    "--description", metavar="TEXT", help="The description, or - to read it from standard input."
)


def _text(given: str) -> str:
    return standard_input() if given == "-" else given


def _list_json(progress: ListProgress) -> dict[str, Any]:
    film_list = progress.film_list
    about = {"name": film_list.name, "description": film_list.description, "ranked": film_list.ranked}
    return about | {"size": progress.films, "seen": progress.seen}


def _say_list_result(session: Session, label: str, name: str, as_json: bool) -> None:
    if as_json:
        say_json(_list_json(session.lists.progress(session.lists.named(name))))
    else:
        say(one_line(label))


def _say_item_result(session: Session, label: str, film: Film, name: str, as_json: bool) -> None:
    if not as_json:
        say(one_line(f"{label} (your own film)" if film.row is None else label))
        return
    film_list, record = session.lists.named(name), session.record(film)
    number = record.id if record else 0
    place = {"position": film_list.positions().get(number), "note": film_list.items.get(number)}
    say_json(film_json(film, session.marks(film)) | {"list": film_list.name} | place)


@click.group("list")
def lists() -> None:
    """Make and edit lists of films."""


@lists.command(cls=QueryCommand)
@click.argument("name", required=False)
@query_argument()
@with_session(members=False)
@json_option
def show(session: Session, name: str | None, query: str | None, as_json: bool) -> None:
    """Show all your lists, or the films in one.

    Add a query to filter the films.
    """
    if name is None:
        _say_overview(session.lists.overview(), as_json)
        return
    with parsed(query or "") as asked:
        _say_list(session, session.lists.named(name), Filters(asked), as_json)


def _say_overview(overview: list[ListProgress], as_json: bool) -> None:
    if as_json:
        say_json(list(map(_list_json, overview)))
    else:
        say(*list(map(_headline, overview)) or ["No lists. `matinee list add NAME TITLE` makes one."])


def _headline(progress: ListProgress) -> str:
    return f"{one_line(progress.film_list.name)}  {progress}{', ranked' if progress.film_list.ranked else ''}"


def _say_list(session: Session, film_list: FilmList, filters: Filters, as_json: bool) -> None:
    records, progress = session.browsing.in_list(film_list, filters), session.lists.progress(film_list)
    positions, notes = film_list.positions(), film_list.items
    if as_json:
        films = [
            film_json(film := session.film(each), session.marks(film, each))
            | {"position": positions[each.id], "note": notes[each.id]}
            for each in records
        ]
        say_json(_list_json(progress) | {"films": films})
        return
    lines, width = [_headline(progress), *film_list.description.splitlines(), ""], len(str(len(notes)))
    for record in records:
        lead = f"{positions[record.id]:>{width}}. " if film_list.ranked else ""
        status = drawn(record.stars) if record.stars else "seen" if record.watched or record.liked else ""
        film = session.film(record)
        lines.append(one_line(f"{lead}{film.label}  {status}".rstrip() + on_mark(session.availability.names(film))))
        lines += [f"{' ' * len(lead)}  {line}".rstrip() for line in notes[record.id].splitlines()]
    if not records:
        lines.append(
            "No film in this list matches that." if notes else "It is empty. `matinee list add NAME TITLE` adds a film."
        )
    say(*lines)


@lists.command("new")
@_name_argument
@_description_option
@click.option("--ranked", is_flag=True, help="Number its films.")
@with_session(members=False)
@json_option
def new_list(session: Session, name: str, description: str | None, ranked: bool, as_json: bool) -> None:
    """Make an empty list."""
    _say_list_result(session, session.edits.add_list(name, _text(description or ""), ranked=ranked), name, as_json)


@lists.command()
@_name_argument
@click.option("--name", "new_name", metavar="NAME", help="The new name.")
@_description_option
@click.option("--ranked/--unranked", default=None, help="Whether its films are numbered.")
@with_session(members=False)
@json_option
def edit(
    session: Session, *, name: str, new_name: str | None, description: str | None, ranked: bool | None, as_json: bool
) -> None:
    """Rename, describe or number a list."""
    if new_name is None and description is None and ranked is None:
        raise click.UsageError("Say what to change: --name, --description, --ranked or --unranked.")
    film_list, description = session.lists.named(name), description and _text(description)
    label = session.edits.edit_list(film_list, name=new_name, description=description, ranked=ranked)
    _say_list_result(session, label, new_name or name, as_json)


@lists.command()
@_name_argument
@with_session(members=False)
@json_option
def delete(session: Session, name: str, as_json: bool) -> None:
    """Delete a list. Its films keep their ratings and viewings."""
    progress = session.lists.progress(session.lists.named(name))
    label = session.edits.delete_list(progress.film_list)
    if as_json:
        say_json(_list_json(progress))
    else:
        say(f"{one_line(label)}. `matinee undo` brings it back.")


@lists.command()
@_name_argument
@title_argument()
@click.option("--note", default="", help="A note on the film, or - to read it from standard input.")
@click.option("--at", "position", type=int, metavar="N", help="Its position in the list. By default it goes last.")
@new_option
@with_session(members=False)
@json_option
def add(session: Session, *, name: str, title: str, note: str, position: int | None, new: bool, as_json: bool) -> None:
    """Add a film to a list, creating the list if needed."""
    film = session.film_named(title, new=new)
    label = session.edits.add_to_list(film, name, note=_text(note), position=position)
    _say_item_result(session, label, film, name, as_json)


@lists.command()
@_name_argument
@title_argument()
@with_session(members=False)
@json_option
def remove(session: Session, name: str, title: str, as_json: bool) -> None:
    """Take a film off a list."""
    film_list, film = session.lists.named(name), session.film_named(title)
    _say_item_result(session, session.edits.remove_from_list(film, film_list), film, name, as_json)


@lists.command()
@_name_argument
@title_argument()
@click.argument("position", type=int)
@with_session(members=False)
@json_option
def move(session: Session, name: str, title: str, position: int, as_json: bool) -> None:
    """Move a film to a position, where 1 is the top."""
    film_list, film = session.lists.named(name), session.film_named(title)
    _say_item_result(session, session.edits.move_in_list(film, film_list, position), film, name, as_json)


@lists.command("note")
@_name_argument
@click.argument("title")
@click.argument("text")
@with_session(members=False)
@json_option
def write_note(session: Session, name: str, title: str, text: str, as_json: bool) -> None:
    """Replace the list's note on a film.

    Give "" to remove the note, or - to read it from standard input.
    """
    film_list, film = session.lists.named(name), session.film_named(title)
    _say_item_result(session, session.edits.note_in_list(film, film_list, _text(text)), film, name, as_json)


@lists.command()
@_name_argument
@click.option(
    "--output", type=click.Path(path_type=Path), help="The file or folder to write to. By default it is printed."
)
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
@with_session(members=False)
@json_option
def export(session: Session, name: str, output: Path | None, force: bool, as_json: bool) -> None:
    """Write a list as Markdown."""
    film_list = session.lists.named(name)
    if output and str(output) != "-":
        path = session.lists.save_markdown(film_list, output, overwrite=force)
        return say_json({"written": [str(path)]}) if as_json else say(f"Wrote {path}")
    markdown = session.lists.markdown(film_list)
    return say_json({"markdown": markdown}) if as_json else click.echo(markdown.encode(), nl=False)
