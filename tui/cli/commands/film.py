"""`matinee film` and `matinee review`: correcting which film a record is, renaming it or deleting it."""

from typing import Any

import click

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.state.values import PendingMatch
from engine.text import one_line
from tui.cli.options import json_option, title_argument, with_session
from tui.cli.output import film_json, say, say_json
lazy from engine.profiles.linking.finder import own_film
lazy from engine.session.session import Session
lazy from tui.render.wording import clear_matches_caveat, describe_match


def _find_record(session: Session, title: str) -> Record:
    """A title typed exactly as `matinee review` lists it means that pending match, before any other film."""
    waiting = [each for each in session.browsing.to_review() if each.intended_film.label.casefold() == title.casefold()]
    if len(waiting) == 1:
        return waiting[0]
    film = session.film_named(title)
    if (record := session.record(film)) is None:
        raise MatineeError(f"{film.label} is not in your diary.")
    return record


def _only_candidate(session: Session, record: Record) -> Film:
    candidates = session.browsing.pending_match(record).candidates
    if not candidates:
        raise MatineeError(f"{record.intended_film.label} has no match to review. Use --to to say which film it is.")
    if len(candidates) > 1:
        listed = "".join(f"\n  {film.label}  {film.imdb_id or ''}".rstrip() for film in candidates)
        raise MatineeError(f"{record.intended_film.label} has several candidates, so name one with --to:{listed}")
    return candidates[0]


def _catalogue_film(session: Session, record: Record, title: str) -> Film:
    named = [
        each for each in session.browsing.pending_match(record).candidates if each.label.casefold() == title.casefold()
    ]
    film = named[0] if len(named) == 1 else session.film_named(title)
    if film.row is None:
        raise MatineeError(
            f"{film.label} is your own film. --to needs a film from the catalogue: give its title and year, or its id."
        )
    return film


def _say_result(session: Session, label: str, film: Film, as_json: bool) -> None:
    if as_json:
        say_json(film_json(film, session.marks(film)))
    else:
        say(one_line(label))


@click.group()
def film() -> None:
    """Match, rename or delete a film in your diary."""


@film.command()
@title_argument()
@click.option("--accept", is_flag=True, help="Accept the only candidate that `matinee review` shows.")
@click.option("--to", "other", metavar="FILM", help="Match it to this film in the catalogue.")
@click.option("--own", is_flag=True, help="Keep it as your own film, with no match.")
@with_session(members=False)
@json_option
def match(session: Session, *, title: str, accept: bool, other: str | None, own: bool, as_json: bool) -> None:
    """Correct which catalogue film one of your films is.

    If that film is in your diary too, the two are merged.
    """
    if [accept, other is not None, own].count(True) != 1:
        raise click.UsageError("Choose one of --accept, --to FILM and --own.")
    record = _find_record(session, title)
    meant = (
        _only_candidate(session, record)
        if accept
        else None
        if other is None
        else _catalogue_film(session, record, other)
    )
    label = session.edits.correct(session.film(record), meant)
    _say_result(session, label, meant or session.film(record), as_json)


@film.command()
@click.argument("title")
@click.argument("new_title")
@with_session(members=False)
@json_option
def rename(session: Session, title: str, new_title: str, as_json: bool) -> None:
    """Correct the title or year of a film that you added.

    Give the year in brackets, as in "Conclave (2024)".
    """
    record = _find_record(session, title)
    if (found := session.film(record)).row is not None:
        raise MatineeError(
            f"{found.label} gets its title from the catalogue. If it is the wrong film, use `matinee film match`."
        )
    _say_result(session, session.edits.retitle(found, own_film(new_title)), session.film(record), as_json)


@film.command()
@title_argument()
@with_session(members=False)
@json_option
def delete(session: Session, title: str, as_json: bool) -> None:
    """Delete a film's rating, like and viewings. It stays on the watchlist and on your lists."""
    found = session.film(_find_record(session, title))
    _say_result(session, f"{session.edits.forget(found)}. `matinee undo` brings it back.", found, as_json)


@click.command()
@click.option(
    "--accept-clear",
    is_flag=True,
    help="Accept every match where only the year is missing and no other film is likely.",
)
@with_session(members=False)
@json_option
def review(session: Session, accept_clear: bool, as_json: bool) -> None:
    """List your own films that may match a film in the catalogue."""
    done = []
    if accept_clear:
        if clear := session.clear_matches():
            done = [*map(describe_match, clear), clear_matches_caveat(session.library)]
        done.append(session.edits.accept_clear_matches())
    waiting = [session.browsing.pending_match(record) for record in session.browsing.to_review()]
    if as_json:
        say_json([_pending_json(session, each) for each in waiting])
        return
    for each in waiting:
        say(one_line(f"{each.record.intended_film.label}  may be  {' or '.join(map(_label_with_id, each.candidates))}"))
    for line in done:
        say(one_line(line))
    say(f"{len(waiting):,} to review: in the app, go to Diary and press Tab." if waiting else "0 to review")


def _label_with_id(film: Film) -> str:
    return f"{film.label} {film.imdb_id or ''}".strip()


def _pending_json(session: Session, pending: PendingMatch) -> dict[str, Any]:
    candidates = [film_json(film, session.marks(film)) for film in pending.candidates]
    film = pending.record.intended_film
    return film_json(film, session.marks(film, pending.record)) | {"candidates": candidates}
