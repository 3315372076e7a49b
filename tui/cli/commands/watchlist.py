"""`matinee watchlist`, and `matinee tonight`, which picks a film from it."""

from contextlib import nullcontext
from dataclasses import replace

import click

from engine.errors import MatineeError
from engine.query.terms import FAVOURITE
from engine.recommend.filters import NO_QUERY, Filters
from engine.recommend.picks import METHODS
from tui.cli.company import company_option, open_company
from tui.cli.options import ensure_facts_index, json_option, new_option, title_argument, with_filters, with_session
from tui.cli.output import (
    film_json,
    film_line,
    group_pick_json,
    group_pick_lines,
    pick_json,
    pick_lines,
    say,
    say_done,
    say_json,
)
from tui.cli.queries import QueryCommand, parsed, query_argument, say_reading
lazy from engine.diary.browsing import Order
lazy from engine.query.parsing import quoted
lazy from engine.session.session import Session

_WATCHLIST_ORDERS = ("predicted", "added", "title", "year", "length")


@click.group()
def watchlist() -> None:
    """Manage the films you want to watch."""


@watchlist.command("list", cls=QueryCommand)
@query_argument()
@click.option("--sort", type=click.Choice(_WATCHLIST_ORDERS), default=_WATCHLIST_ORDERS[0], help="The sort order.")
@with_session(members=False)
@with_filters
@json_option
def list_watchlist(session: Session, query: str | None, sort: str, filters: Filters, as_json: bool) -> None:
    """List the watchlist, best predicted rating first."""
    with nullcontext(NO_QUERY) if query is None else parsed(query) as asked:
        if asked:
            filters = Filters(replace(asked, terms=(*asked.terms, *filters.query.terms)))
        films = [session.film(record) for record in session.browsing.watchlist(filters, Order(sort))]
        say_reading(asked, session.query_explainer.interpret_for_watchlist)
    picks = [card.pick for card in session.recommendations.cards(films)]
    if as_json:
        say_json([film_json(pick.film, session.marks(pick.film)) | {"stars": pick.stars} for pick in picks])
    elif picks:
        say(*(f"{pick.stars:.1f}  {film_line(session, pick.film)}" for pick in picks))
    elif filters.narrows:
        say("No film on the watchlist matches those filters.")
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


@click.command(cls=QueryCommand)
@query_argument()
@click.option("--list", "name", metavar="NAME", help="Pick from this list instead of the watchlist.")
@company_option(required=False)
@with_session(members=False)
@json_option
def tonight(session: Session, query: str | None, name: str | None, company: tuple[str, ...], as_json: bool) -> None:
    """Pick a film for tonight from the watchlist.

    It is chosen at random from the best twenty. Add a query, such as a mood, to narrow the choice.
    With --with, it is a film on anybody's watchlist that none of you has seen.
    """
    if company:
        _tonight_together(session, query or "", name, company, as_json)
        return
    browsing = session.browsing
    with parsed(query or "") as asked:
        filters = Filters(asked)
        among = browsing.for_tonight(filters, None if name is None else session.lists.named(name))
        say_reading(asked, session.query_explainer.interpret_for_watchlist)
    if (record := browsing.tonight(among, filters=filters)) is None:
        where = "the watchlist" if name is None else f"“{name}”"
        if asked.terms_of(FAVOURITE):
            raise MatineeError("No film that you liked, or gave 4 stars or more, fits that.")
        raise MatineeError(f"No film on {where} fits that." if query else f"There is no film on {where}.")
    (card,) = session.recommendations.cards([session.film(record)])
    because = session.recommendations.because(card.film)
    if as_json:
        say_json(pick_json(session, card.pick, because))
    else:
        say(pick_lines(session, card.pick.stars, card.film, " · ".join(because)))


def _tonight_together(session: Session, query: str, name: str | None, company: tuple[str, ...], as_json: bool) -> None:
    if name is not None:
        query = f"list:{quoted(session.lists.named(name).name)} {query}"
    with open_company(session, company) as others, parsed(query) as asked:
        if asked:
            ensure_facts_index()
            say_reading(asked, session.query_explainer.interpret)
        group = session.group_recommender(others, METHODS[0])
        (pick,) = group.picks([group.tonight(Filters(asked))])
    if as_json:
        say_json(group_pick_json(session, pick))
    else:
        say(group_pick_lines(session, pick))
