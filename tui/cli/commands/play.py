"""`matinee play`."""

import sys
from collections.abc import Sequence
lazy import webbrowser

import click

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.viewing import Viewing
from engine.stars import read_stars
from engine.text import one_line
from tui.cli.company import company_option, open_company
from tui.cli.options import current_context, json_option, new_option, title_argument, with_session
from tui.cli.output import film_json, say, say_json
lazy from engine.catalogue.film import Film
lazy from engine.movie_night.shared_viewing import SharedViewing
lazy from engine.playing.places import Place, best_places
lazy from engine.session.session import Session

_CHECK_SECONDS = 0.5


@click.command()
@title_argument()
@click.option("--on", metavar="SOURCE", help="Play it from this source.")
@company_option(required=False)
@new_option
@with_session(members=False)
@json_option
def play(session: Session, *, title: str, on: str | None, company: tuple[str, ...], new: bool, as_json: bool) -> None:
    """Play a film, and log it near the end.

    A file opens in mpv, or in the player that MATINEE_PLAYER names. Otherwise its page opens in the browser.
    With mpv, it resumes where you stopped.
    """
    playing, is_asking = current_context().playing, sys.stdin.isatty()
    for earlier in playing.log_finished_earlier():
        _tell(earlier.summary)
    film = playing.film_named(title, new=new)
    places = playing.preferring_begun(film, best_places(Home(), film, playing.copies(film, on)))
    place = _choose(places) if is_asking and len(places) > 1 else places[0]
    with open_company(session, company) as others:

        def log_for_all(film: Film, day: str) -> SharedViewing:
            return session.log_together(others, film, Viewing(date=day))

        sitting = playing.start(film, place, detached=False, log_for_all=log_for_all)
        _tell(sitting.announcement(place))
        if place.page:
            webbrowser.open(place.page)
        while not sitting.follow(_CHECK_SECONDS):
            pass
        if is_asking and sitting.must_ask and click.confirm(one_line(f"Did you watch {film.label}?"), err=True):
            sitting.log()
    say(one_line(sitting.summary), err=as_json)
    if is_asking and sitting.needs_stars and (stars := _ask_for_stars()):
        say(one_line(sitting.rate(stars)), err=as_json)
    if as_json:
        outcome = {"date": sitting.logged and sitting.logged.date, "played": sitting.share_played}
        where = {"source": place.source.name, "page": place.page or None}
        say_json(film_json(film, session.marks(film)) | where | outcome)
    if sitting.logged and not sitting.logged.is_complete:
        raise MatineeError("The viewing could not be saved in every diary.")


def _tell(text: str) -> None:
    say(one_line(text), err=True)


def _choose(places: Sequence[Place]) -> Place:
    for number, place in enumerate(places, 1):
        _tell(f"{number}  {place.label}")
    chosen: int = click.prompt("Which one", 1, type=click.IntRange(1, len(places)), err=True)
    return places[chosen - 1]


def _ask_for_stars() -> float | None:
    while typed := click.prompt("Stars, or Enter for none", "", show_default=False, err=True).strip():
        try:
            return read_stars(typed)
        except MatineeError as error:
            _tell(str(error))
    return None
