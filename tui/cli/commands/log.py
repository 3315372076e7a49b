"""`matinee log`, `matinee rate` and `matinee mark`: recording what you watched and thought."""

from dataclasses import replace
from typing import Any

import click

from engine.profiles.viewing import Viewing
from engine.stars import read_stars
from tui.cli.bulk import bulk_options, carry_out, id_option, selected
from tui.cli.options import complete_title, json_option, new_option, title_argument, with_session
from tui.cli.output import say_done
from tui.cli.viewing_options import typed_options, viewing_options
lazy from engine.diary.typed_fields import read_fields
lazy from engine.session.session import Session

_MARKS = {"seen": "seen", "liked": "liked", "hidden": "hidden", "watchlist": "wanted"}


@click.command()
@title_argument()
@viewing_options
@new_option
@with_session(members=False)
@json_option
def log(session: Session, *, title: str, editor: bool, new: bool, as_json: bool, **options: Any) -> None:
    """Log a viewing, and take the film off the watchlist.

    The date is today unless you give another, or "none". It is a rewatch if the diary has an earlier viewing.
    --note - reads the note from standard input.
    """
    film, given = session.film_named(title, new=new), typed_options(options)
    viewing = Viewing(**read_fields({"date": "today"} | given, Viewing()))
    if editor:
        label = session.entry_form(film).save_through_editor(given)
    else:
        rewatch = viewing.rewatch if "rewatch" in given else session.browsing.is_rewatch(film, viewing.date)
        label = session.edits.log(film, replace(viewing, rewatch=rewatch))
    say_done(session, label, film, as_json, date=viewing.date, stars=viewing.stars)


@click.command(context_settings={"ignore_unknown_options": True})
@title_argument()
@click.argument("stars")
@new_option
@with_session(members=False)
@json_option
def rate(session: Session, title: str, stars: str, new: bool, as_json: bool) -> None:
    """Rate a film from 0.5 to 5, or clear its rating with "none"."""
    # Unknown options are let through only so that a rating of -1 gets an error about the scale.
    if unknown := [word for word in (*title.split(), stars) if word.startswith("--") and word[2:3].isalpha()]:
        raise click.NoSuchOption(unknown[0])
    given = None if stars.lower() == "none" else read_stars(stars)
    film = session.film_named(title, new=new)
    say_done(session, session.edits.rate(film, given), film, as_json, stars=given)


@click.command()
@click.argument("title", nargs=-1, shell_complete=complete_title)
@click.argument("name", metavar="seen|liked|hidden|watchlist", type=click.Choice(list(_MARKS), case_sensitive=False))
@click.option("--off", is_flag=True, help="Remove the mark.")
@click.option("--query", metavar="QUERY", help="Mark every film in your diary that matches, instead of one title.")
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
    """Mark a film as seen, liked, hidden or on the watchlist."""
    if bool(title) == (query is not None or bool(ids)):
        raise click.UsageError("Name a film, or choose several with --query or --id.")
    if not title:
        selection = selected(session, query, ids, session.bulk_edits.films_matching)
        carry_out(session.bulk_edits.mark(_MARKS[name], not off, selection), **how)
        return
    if how["dry_run"]:
        raise click.UsageError("--dry-run only works with --query or --id.")
    film = session.film_named(" ".join(title), new=new)
    record = session.record(film)
    if off and not (record and getattr(record, _MARKS[name])):
        label = f"{film.label} does not have that mark"
    else:
        label = session.edits.mark(film, _MARKS[name], not off)
    if off and name == "seen" and session.marks(film).seen:
        label += ". Its rating or viewing still counts as seen"
    say_done(session, label, film, how["as_json"])
