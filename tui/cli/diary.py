"""Commands that keep the diary: rate, log, watchlist, undo and redo."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.viewing import Viewing
from engine.recommend.filters import NO_QUERY, Filters
from engine.stars import read_stars
from engine.state.values import Marks, PendingMatch
from engine.text import one_line
from tui.cli.options import json_option, new_option, title_argument, with_filters, with_session
from tui.cli.output import film_json, film_line, say, say_json
from tui.cli.queries import TakesMinuses, parsed, query_argument
from tui.cli.viewing_options import typed_options, viewing_options

if TYPE_CHECKING:
    from engine.diary.undo import UndoAction
    from engine.session.session import Session


_WATCHLIST_ORDERS = ("predicted", "added", "title", "year", "length")


def _told_apart(film: Film) -> str:
    return f"{film.label} {film.imdb_id or ''}".strip()


def say_done(session: Session, label: str, film: Film, as_json: bool, **fields: Any) -> None:
    if as_json:
        say_json(film_json(film, session.marks(film)) | fields)
    else:
        say(f"{label} (your own film)" if film.row is None else label)


@click.command(context_settings={"ignore_unknown_options": True})
@title_argument()
@click.argument("stars")
@new_option
@with_session(members=False)
@json_option
def rate(session: Session, title: str, stars: str, new: bool, as_json: bool) -> None:
    """Rate a film from 0.5 to 5, or clear its rating with "none"."""
    # Unknown options are let through only so that -1 is told it is off the scale.
    if unknown := [word for word in (*title.split(), stars) if word.startswith("--") and word[2:3].isalpha()]:
        raise click.NoSuchOption(unknown[0])
    given = None if stars.lower() == "none" else read_stars(stars)
    film = session.film_named(title, new=new)
    say_done(session, session.edits.rate(film, given), film, as_json, stars=given)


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
    from engine.diary.typed_fields import read_fields

    film, given = session.film_named(title, new=new), typed_options(options)
    viewing = Viewing(**read_fields({"date": "today"} | given, Viewing()))
    if editor:
        label = session.entry_form(film).save_through_editor(given)
    else:
        rewatch = viewing.rewatch if "rewatch" in given else session.browsing.is_rewatch(film, viewing.date)
        label = session.edits.log(film, replace(viewing, rewatch=rewatch))
    say_done(session, label, film, as_json, date=viewing.date, stars=viewing.stars)


@click.group()
def watchlist() -> None:
    """Films you mean to watch."""


@watchlist.command("list", cls=TakesMinuses)
@query_argument()
@click.option("--sort", type=click.Choice(_WATCHLIST_ORDERS), default=_WATCHLIST_ORDERS[0], help="The order.")
@with_session(members=False)
@with_filters
@json_option
def list_watchlist(session: Session, query: str | None, sort: str, filters: Filters, as_json: bool) -> None:
    """The watchlist, by predicted stars."""
    from engine.diary.browsing import Order

    with nullcontext(NO_QUERY) if query is None else parsed(query) as asked:
        if asked:
            filters = Filters(replace(asked, terms=(*asked.terms, *filters.query.terms)))
        films = [session.film(record) for record in session.browsing.watchlist(filters, Order(sort))]
    picks = [card.pick for card in session.recommendations.cards(films)]
    if as_json:
        say_json([film_json(pick.film, session.marks(pick.film)) | {"stars": pick.stars} for pick in picks])
    elif picks:
        say(*(f"{pick.stars:.1f}  {film_line(pick.film)}" for pick in picks))
    elif filters.narrows:
        say("No film on the watchlist passes those filters.")
    else:
        say("No films. `matinee watchlist add` adds one.")


@watchlist.command()
@title_argument()
@new_option
@with_session(members=False)
@json_option
def add(session: Session, title: str, new: bool, as_json: bool) -> None:
    """Put a film on the watchlist."""
    film = session.film_named(title, new=new)
    say_done(session, session.edits.mark(film, "wanted", True), film, as_json)


@watchlist.command()
@title_argument()
@with_session(members=False)
@json_option
def remove(session: Session, title: str, as_json: bool) -> None:
    """Take a film off the watchlist."""
    film = session.film_named(title)
    if not ((record := session.record(film)) and record.wanted):
        raise MatineeError(f"{film.label} is not on the watchlist.")
    say_done(session, session.edits.mark(film, "wanted", False), film, as_json)


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask before undoing an import or the like.")
@with_session(members=False)
@json_option
def undo(session: Session, yes: bool, as_json: bool) -> None:
    """Reverse this machine's latest change, whenever it was made."""
    action = _next_undo(session, redo=False)
    if action.undoes_bulk_change and not yes:
        label = one_line(action.label)
        if not sys.stdin.isatty():
            raise MatineeError(f"The latest change is “{label}”, which is not undone unasked. --yes undoes it.")
        click.confirm(f"Undo “{label}”?", abort=True, err=True)
    session.apply_undo(action)
    if as_json:
        say_json({"undid": action.label})
    else:
        say(f"Undid: {action.label}")


@click.command()
@with_session(members=False)
@json_option
def redo(session: Session, as_json: bool) -> None:
    """Make the change that was last undone again."""
    action = _next_undo(session, redo=True)
    session.apply_undo(action)
    if as_json:
        say_json({"redid": action.label})
    else:
        say(f"Redid: {action.label}")


def _next_undo(session: Session, *, redo: bool) -> UndoAction:
    if action := session.next_undo(redo=redo):
        return action
    raise MatineeError(f"There is nothing to {'redo' if redo else 'undo'}.")


@click.command()
@click.option("--accept-clear", is_flag=True, help="Accept every match that lacks only a year and has no real rival.")
@with_session(members=False)
@json_option
def review(session: Session, accept_clear: bool, as_json: bool) -> None:
    """Your own films that may be films of the catalogue."""
    from tui.render.wording import clear_matches_caveat, describe_match

    done = []
    if accept_clear:
        if clear := session.clear_matches():
            done = [*map(describe_match, clear), clear_matches_caveat(session.library)]
        done.append(session.edits.accept_clear_matches())
    waiting = [session.browsing.pending_match(record) for record in session.browsing.to_review()]
    if as_json:
        say_json([_doubt_json(session, each) for each in waiting])
        return
    for each in waiting:
        say(one_line(f"{each.record.intended_film.label}  may be  {' or '.join(map(_told_apart, each.candidates))}"))
    for line in done:
        say(one_line(line))
    say(f"{len(waiting):,} to review: in the app, go to Diary and press Tab." if waiting else "0 to review")


def _doubt_json(session: Session, doubt: PendingMatch) -> dict[str, Any]:
    candidates = [film_json(film, session.marks(film)) for film in doubt.candidates]
    return film_json(doubt.record.intended_film, Marks.of(doubt.record)) | {"candidates": candidates}


COMMANDS = (rate, log, watchlist, review, undo, redo)
