"""`matinee recommend`, and the other commands that use the recommender: ask, predict, similar and evaluate."""

from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import click
from click.core import ParameterSource

from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.pick_order import AS_RECOMMENDED, PickSorting
from engine.recommend.picks import BROWSING_LEVEL, HEADING, METHODS
from engine.state.values import TASTE, Method
from engine.text import one_line
from tui.cli.options import (
    complete_profile,
    count_option,
    current_context,
    ensure_facts_index,
    json_option,
    method_option,
    obscurity_option,
    title_argument,
    with_filters,
    with_session,
    with_sorting,
)
from tui.cli.output import (
    NO_MATCH,
    film_line,
    pick_json,
    pick_lines,
    say,
    say_films,
    say_group_picks,
    say_json,
)
from tui.cli.queries import QueryCommand, parsed, query_argument
lazy from engine.catalogue.film import Film
lazy from engine.recommend.evaluation import TOP
lazy from engine.session.session import Session

type _Because = Callable[[Film], list[str]]

# Enough films to reach every section.
_WHOLE_PAGE = 40


@click.command()
@count_option
@method_option
@with_session()
@with_filters
@click.option("--watchlist/--no-watchlist", default=None, help="Only include, or leave out, films on the watchlist.")
@click.option(
    "--cluster", metavar="NAME", help="Only this cluster: a genre cluster's name or number, or a fine cluster's name."
)
@click.option("--fine", is_flag=True, help="Treat --cluster as a fine cluster, even if a genre cluster has that name.")
@click.option(
    "--count",
    "level",
    type=int,
    metavar="K",
    help=f"The number of genre clusters. With --cluster, the default is {BROWSING_LEVEL}.",
)
@obscurity_option
@with_sorting
@click.option("--sections", is_flag=True, help="Print For you as the app shows it, in short sections.")
@click.option(
    "--section", metavar="TITLE", help="List one of those sections in full. The start of its title is enough."
)
@click.option(
    "--with",
    "company",
    multiple=True,
    metavar="NAME",
    shell_complete=complete_profile,
    help="Recommend for you and this profile or guest. Repeat it for more.",
)
@json_option
def recommend(
    session: Session,
    *,
    n: int,
    method: str,
    filters: Filters,
    watchlist: bool | None,
    cluster: str | None,
    fine: bool,
    level: int | None,
    obscurity: int,
    sorting: PickSorting,
    sections: bool,
    section: str | None,
    company: tuple[str, ...],
    as_json: bool,
) -> None:
    """Recommend films you may like, and say why."""
    filters = replace(filters, watchlist=watchlist, obscurity=obscurity)
    if fine and (cluster is None or level is not None):
        raise click.UsageError("--fine needs --cluster NAME, and cannot be used with --count.")
    if cluster is not None:
        filters = session.clusters.restrict(filters, cluster, level, fine=fine)
    if (sections or section is not None) and (company or method != METHODS[0]):
        raise click.UsageError("--sections and --section cannot be used with --with or another method.")
    if sections:
        if filters != EVERYTHING or sorting != AS_RECOMMENDED or section is not None:
            raise click.UsageError("--sections prints the whole page. For one ranked list, leave it out.")
        is_default = click.get_current_context().get_parameter_source("n") is ParameterSource.DEFAULT
        _say_sections(session, _WHOLE_PAGE if is_default else n, as_json)
        return
    if company:
        group = session.group_recommender(current_context().open_others(session, company), method)
        say_group_picks(session, group.picks(group.films(n, filters)), sorting, as_json)
        return
    recommendations, chosen = session.recommendations, Method(method, level)
    heading = [HEADING, recommendations.note(chosen)]
    if section is None:
        films = recommendations.picks(n, filters, chosen)
        because = partial(recommendations.because, method=chosen)
    else:
        named = session.front_page.section_named(section)
        films = session.front_page.full_list(named, n, filters)
        because = partial(session.front_page.because, named)
        heading.append(one_line(named.title))
    films = sorting.applied(films, partial(recommendations.stars, method=chosen))
    if as_json:
        say_json(_picks_json(session, films, because, chosen))
    else:
        say(*filter(None, heading), *_picks_lines(session, films, because, chosen) or [NO_MATCH])


def _say_sections(session: Session, n: int, as_json: bool) -> None:
    sections, because = session.front_page.sections(n), session.front_page.because
    if as_json:
        say_json(
            [
                pick | {"section": each.section.title}
                for each in sections
                for pick in _picks_json(session, each.films, partial(because, each.section))
            ]
        )
        return
    say(*filter(None, [HEADING, session.recommendations.note()]))
    for each in sections:
        say("", one_line(each.section.title), *_picks_lines(session, each.films, partial(because, each.section)))
        session.front_page.note_shown(each.films)
    if not sections:
        say("You have seen every film in this library.")


def _picks_json(session: Session, films: list[Film], because: _Because, method: Method = TASTE) -> list[dict[str, Any]]:
    return [pick_json(session, card.pick, because(card.film)) for card in session.recommendations.cards(films, method)]


def _picks_lines(session: Session, films: list[Film], because: _Because, method: Method = TASTE) -> list[str]:
    cards = session.recommendations.cards(films, method)
    return [pick_lines(session, card.pick.stars, card.film, " · ".join(because(card.film))) for card in cards]


@click.command(cls=QueryCommand)
@query_argument("text", required=True)
@count_option
@with_session()
@with_sorting
@json_option
def ask(session: Session, text: str, n: int, sorting: PickSorting, as_json: bool) -> None:
    """Find unseen films that fit a description.

    \b
    matinee ask slow-burn korean thriller
    matinee ask like Heat but funny
    matinee ask 90s, under 100 minutes, no horror
    matinee ask by:kubrick is:seen stars:4-5
    """
    recommendations, explainer = session.recommendations, session.query_explainer
    with parsed(text) as query:
        if not query:
            raise click.UsageError("Describe the kind of film you want.")
        ensure_facts_index()
        cards, reading = (
            recommendations.cards(sorting.applied(recommendations.picks(n, Filters(query)), recommendations.stars)),
            explainer.interpret(query, for_picks=True),
        )
    reasons = [
        [match.text for match in explainer.match_reasons(card.film, query)] or recommendations.because(card.film)
        for card in cards
    ]
    if as_json:
        say_json([pick_json(session, card.pick, because) for card, because in zip(cards, reasons, strict=True)])
    else:
        lines = [
            pick_lines(session, card.pick.stars, card.film, " · ".join(each))
            for card, each in zip(cards, reasons, strict=True)
        ]
        say(f"Read as: {one_line(str(reading)) or 'any film'}", *lines or ["No film fits that."])
    if reading.hint:
        say(one_line(reading.hint), err=True)


@click.command()
@title_argument()
@method_option
@with_session()
@json_option
def predict(session: Session, title: str, method: str, as_json: bool) -> None:
    """Predict how many stars you would give a film."""
    film, recommendations, chosen = session.closest_film(title), session.recommendations, Method(method)
    (card,), terms = recommendations.cards([film], chosen), recommendations.baseline_terms(film)
    pick, rated = card.pick, card.record.stars if card.record else None
    if as_json:
        more = {"verdict": pick.verdict, "baseline": asdict(terms), "rated": rated}
        say_json(pick_json(session, pick, recommendations.because(film, chosen)) | more)
        return
    say(film_line(session, film))
    if method == "taste":
        say(f"{pick.stars:.1f} stars, {pick.likely}: {pick.verdict}")
    else:
        say(
            f"  {terms.overall: .6f}  overall mean",
            f"  {terms.film:+.6f}  the film's mean, minus the overall mean",
            f"  {terms.person:+.6f}  the person's mean, minus the overall mean",
            f"= {pick.stars: .6f}  stars: {pick.verdict}",
        )
    for reason in recommendations.because(film, chosen):
        say(f"  {one_line(reason)}")
    if rated:
        say(f"  Already rated {rated:g}")


@click.command()
@title_argument()
@count_option
@with_session()
@with_filters
@with_sorting
@json_option
def similar(session: Session, *, title: str, n: int, filters: Filters, sorting: PickSorting, as_json: bool) -> None:
    """List films like this one.

    Films are alike if the same people liked them and they share genres.
    """
    film = session.closest_film(title)
    films = sorting.applied(session.recommendations.similar(film, n, filters), session.recommendations.stars)
    if not as_json:
        say(f"Films like {one_line(film.label)}:")
    say_films(session, films, as_json, NO_MATCH)


@click.command()
@with_session()
@json_option
def evaluate(session: Session, as_json: bool) -> None:
    """Test each recommendation method on your own ratings."""
    results = session.recommendations.evaluate()
    if as_json:
        say_json([asdict(each) for each in results])
        return

    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    say(
        f"The ratings were hidden a fifth at a time, and each method picked {TOP} films.",
        f"\n{'method':<12}{'NDCG@10':>8}{'picks':>7}{'liked':>7}{'duds':>6}{'RMSE':>7}",
        *(
            f"{each.method:<12}{figure(each.ndcg):>8}{each.picks:>7}{each.liked:>7}{each.duds:>6}{figure(each.rmse):>7}"
            for each in results
        ),
        "\nLiked picks had a hidden rating of 4 or more, and duds 2.5 or less. NDCG@10 also counts",
        "how high the liked ones ranked (higher is better). RMSE is the error in stars (lower is better).",
    )
    if current_context().members:
        say("This member's ratings were in the training data, so the figures look better than they should.")
