"""`matinee film` and `matinee review`: correcting which film a record is, renaming it or deleting it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.linking.finder import own_film
from engine.profiles.records import Record
from engine.state.values import Marks, PendingMatch
from engine.text import one_line
from tui.cli.options import json_option, title_argument, with_session
from tui.cli.output import film_json, say, say_json

if TYPE_CHECKING:
    from engine.session.session import Session


def _recorded(session: Session, title: str) -> Record:
    """A film that waits for review is meant before any other, if it is typed as `matinee review` lists it."""
    waiting = [each for each in session.browsing.to_review() if each.intended_film.label.casefold() == title.casefold()]
    if len(waiting) == 1:
        return waiting[0]
    film = session.film_named(title)
    if (record := session.record(film)) is None:
        raise MatineeError(f"{film.label} is not in your diary.")
    return record


def _candidate(session: Session, record: Record) -> Film:
    candidates = session.browsing.pending_match(record).candidates
    if not candidates:
        raise MatineeError(f"{record.intended_film.label} waits for no review. --to names the film that it is.")
    if len(candidates) > 1:
        listed = "".join(f"\n  {film.label}  {film.imdb_id or ''}".rstrip() for film in candidates)
        raise MatineeError(f"{record.intended_film.label} has several candidates, so name one with --to:{listed}")
    return candidates[0]


def _of_catalogue(session: Session, record: Record, title: str) -> Film:
    named = [
        each for each in session.browsing.pending_match(record).candidates if each.label.casefold() == title.casefold()
    ]
    film = named[0] if len(named) == 1 else session.film_named(title)
    if film.row is None:
        raise MatineeError(
            f"{film.label} is your own film. --to takes one of the catalogue's, by title and year or id."
        )
    return film


def _confirm(session: Session, label: str, film: Film, as_json: bool) -> None:
    if as_json:
        say_json(film_json(film, session.marks(film)))
    else:
        say(one_line(label))


@click.group()
def film() -> None:
    """Match, rename or delete a film of your diary."""


@film.command()
@title_argument()
@click.option("--accept", is_flag=True, help="It is its one candidate in `matinee review`.")
@click.option("--to", "other", metavar="FILM", help="It is this film of the catalogue.")
@click.option("--own", is_flag=True, help="It is none of the catalogue's.")
@with_session(members=False)
@json_option
def match(session: Session, *, title: str, accept: bool, other: str | None, own: bool, as_json: bool) -> None:
    """Say which film one of yours really is. If that is in the diary too, the two are joined."""
    if [accept, other is not None, own].count(True) != 1:
        raise click.UsageError("Choose one of --accept, --to FILM and --own.")
    record = _recorded(session, title)
    meant = _candidate(session, record) if accept else None if other is None else _of_catalogue(session, record, other)
    label = session.edits.correct(session.film(record), meant)
    _confirm(session, label, meant or session.film(record), as_json)


@film.command()
@click.argument("title")
@click.argument("new_title")
@with_session(members=False)
@json_option
def rename(session: Session, title: str, new_title: str, as_json: bool) -> None:
    """Mend the title or year of a film of your own, as in "Conclave (2024)"."""
    record = _recorded(session, title)
    if (found := session.film(record)).row is not None:
        raise MatineeError(f"{found.label} has its title from the catalogue. `matinee film match` says it is another.")
    _confirm(session, session.edits.retitle(found, own_film(new_title)), session.film(record), as_json)


@film.command()
@title_argument()
@with_session(members=False)
@json_option
def delete(session: Session, title: str, as_json: bool) -> None:
    """Delete a film's rating, like and viewings. It stays on the watchlist and on your lists."""
    found = session.film(_recorded(session, title))
    _confirm(session, f"{session.edits.forget(found)}. `matinee undo` brings it back.", found, as_json)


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


def _told_apart(film: Film) -> str:
    return f"{film.label} {film.imdb_id or ''}".strip()


def _doubt_json(session: Session, doubt: PendingMatch) -> dict[str, Any]:
    candidates = [film_json(film, session.marks(film)) for film in doubt.candidates]
    return film_json(doubt.record.intended_film, Marks.of(doubt.record)) | {"candidates": candidates}
