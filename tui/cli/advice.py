"""Commands that answer questions: search, recommend, predict, similar, clusters and evaluate."""

from __future__ import annotations

from dataclasses import asdict, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

from engine.catalogue.film import Film
from engine.recommend.filters import Filters
from engine.recommend.picks import BROWSING_LEVEL, HEADING, THRESHOLD, Pick
from engine.state.values import Method
from engine.text import one_line
from tui.cli.options import (
    complete_profile,
    count_option,
    current_context,
    json_option,
    method_option,
    obscurity_option,
    title_argument,
    with_filters,
    with_session,
)
from tui.cli.output import film_json, film_line, say, say_json

if TYPE_CHECKING:
    from engine.movie_night.group_picks import GroupPick
    from engine.session.session import Session

_NOTHING = "No film passes those filters."


def _say_films(session: Session, films: list[Film], as_json: bool, empty: str) -> None:
    if as_json:
        say_json([film_json(film, session.marks(film)) for film in films])
    else:
        say(*[film_line(film) for film in films] or [empty])


def pick_json(session: Session, pick: Pick, because: list[str]) -> dict[str, Any]:
    prediction = {"stars": pick.stars, "low": pick.low, "high": pick.high, "because": because}
    return film_json(pick.film, session.marks(pick.film)) | prediction


def pick_lines(stars: float, film: Film, about: str) -> str:
    return f"{stars:.1f}  {film_line(film)}\n     {one_line(about)}"


@click.command()
@title_argument("text")
@count_option
@with_session()
@json_option
def search(session: Session, text: str, n: int, as_json: bool) -> None:
    """Find films by title, year, director or actor."""
    found = session.search(text, n)
    theirs = [film for each in found.people if each.is_named_in_full for film in session.filmmakers.films(each.name)]
    films = list(dict.fromkeys([*found.films, *theirs] if found.convincing else [*theirs, *found.films]))
    _say_films(session, films[:n], as_json, "No film matches. `matinee data get all` fetches more films.")


@click.command()
@count_option
@method_option
@with_session()
@with_filters
@click.option("--watchlist/--no-watchlist", default=None, help="Only, or never, films on the watchlist.")
@click.option(
    "--cluster", metavar="NAME", help="Only from this cluster: a genre one by name or number, or a fine one by name."
)
@click.option("--fine", is_flag=True, help="Take --cluster to name a fine cluster, even if a genre one has that name.")
@click.option(
    "--count", "level", type=int, metavar="K", help=f"How many clusters: for --cluster, {BROWSING_LEVEL} unless given."
)
@obscurity_option
@click.option(
    "--with", "company", multiple=True, metavar="NAME", shell_complete=complete_profile, help="A profile or a guest."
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
    company: tuple[str, ...],
    as_json: bool,
) -> None:
    """Films you may also like, and why."""
    filters = replace(filters, watchlist=watchlist, obscurity=obscurity)
    if fine and (cluster is None or level is not None):
        raise click.UsageError("--fine goes with --cluster NAME, and without --count.")
    if cluster is not None:
        filters = session.clusters.restrict(filters, cluster, level, fine=fine)
    if company:
        group = session.group_recommender(current_context().open_others(session, company), method)
        say_group_picks(session, group.picks(group.films(n, filters)), as_json)
        return
    recommendations, chosen = session.recommendations, Method(method, level)
    picks = [card.pick for card in recommendations.cards(recommendations.picks(n, filters, chosen), chosen)]
    if as_json:
        say_json([pick_json(session, pick, recommendations.because(pick.film, chosen)) for pick in picks])
        return
    say(HEADING)
    if note := recommendations.note(chosen):
        say(note)
    lines = [
        pick_lines(pick.stars, pick.film, " · ".join(recommendations.because(pick.film, chosen))) for pick in picks
    ]
    say(*lines or [_NOTHING])


def say_group_picks(session: Session, picks: list[GroupPick], as_json: bool) -> None:
    def fields(pick: GroupPick) -> dict[str, Any]:
        people = {person.name: person.stars for person in pick.people}
        return {"stars": pick.stars, "because": [pick.verdict], "suits": pick.suits, "people": people}

    def people(pick: GroupPick) -> str:
        return ", ".join(f"{person.name} {person.stars:.1f}" for person in pick.people)

    if as_json:
        say_json([film_json(pick.film, session.marks(pick.film)) | fields(pick) for pick in picks])
    else:
        lines = [pick_lines(pick.stars, pick.film, f"{pick.verdict}: {people(pick)}") for pick in picks]
        say(HEADING, *lines or [_NOTHING])


@click.command()
@title_argument()
@method_option
@with_session()
@json_option
def predict(session: Session, title: str, method: str, as_json: bool) -> None:
    """How many stars you would give a film."""
    film, recommendations, chosen = session.closest_film(title), session.recommendations, Method(method)
    (card,), terms = recommendations.cards([film], chosen), recommendations.baseline_terms(film)
    pick, rated = card.pick, card.record.stars if card.record else None
    if as_json:
        more = {"verdict": pick.verdict, "baseline": asdict(terms), "rated": rated}
        say_json(pick_json(session, pick, recommendations.because(film, chosen)) | more)
        return
    say(film_line(film))
    if method == "taste":
        say(f"{pick.stars:.1f} stars, {pick.likely}: {pick.verdict}")
    else:
        say(
            f"  {terms.overall: .6f}  overall mean",
            f"  {terms.film:+.6f}  the film's mean, less the overall mean",
            f"  {terms.person:+.6f}  the person's mean, less the overall mean",
            f"= {pick.stars: .6f}  stars: {pick.verdict}",
        )
    for reason in recommendations.because(film, chosen):
        say(f"  {one_line(reason)}")
    if rated:
        say(f"  Rated {rated:g} already")


@click.command()
@title_argument()
@count_option
@with_session()
@with_filters
@json_option
def similar(session: Session, title: str, n: int, filters: Filters, as_json: bool) -> None:
    """Films like this one, by who liked them and by genre."""
    film = session.closest_film(title)
    films = session.recommendations.similar(film, n, filters)
    if not as_json:
        say(f"Films like {one_line(film.label)}:")
    _say_films(session, films, as_json, _NOTHING)


@click.command()
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help=f"Stop when one more cluster cuts the errors by less than this share.  [default: {THRESHOLD}]",
)
@click.option("--count", "level", type=int, metavar="K", help="This many clusters, from 2 to 40.")
@click.option("--fine", is_flag=True, help="The fine clusters instead: kinds of film, by audience and themes.")
@with_session()
@json_option
def clusters(session: Session, *, threshold: float | None, level: int | None, fine: bool, as_json: bool) -> None:
    """The genre clusters or the fine ones, and your mean in each."""
    if (threshold is not None) + (level is not None) + fine > 1:
        raise click.UsageError("Choose one of --threshold, --count and --fine.")
    if fine:
        _say_fine_clusters(session, as_json)
        return
    curve = session.clusters.curve(threshold or THRESHOLD)
    level = curve.stop if level is None else level
    described = session.clusters.at_level(level)
    if as_json:
        listed = [
            {
                "name": each.name,
                "size": each.size,
                "mean": each.mean,
                "rated": each.rated,
                "genres": dict(each.genre_shares),
            }
            for each in described
        ]
        say_json({"sse": curve.errors[level], "clusters": listed})
        return
    say(f"{level} clusters, SSE {curve.errors[level]:.1f}")
    width = max(len(each.name) for each in described)
    for each in described:
        yours = f"  your mean {each.mean:.4f} from {each.rated:,}" if each.mean else ""
        say(f"{each.number + 1:>2}  {each.name:<{width}}  {each.size:>6,} films{yours}")
    say("SSE, the sum of squared errors, is how mixed the clusters are inside. --fine lists kinds of film instead.")


def _say_fine_clusters(session: Session, as_json: bool) -> None:
    described, example_films = session.clusters.fine(), session.clusters.example_films
    if as_json:
        fields = ("name", "size", "seen", "rated", "mean", "standing", "expected")
        listed = [
            {name: getattr(each, name) for name in fields}
            | {"films": [film_json(film, session.marks(film)) for film in example_films(each)]}
            for each in described
        ]
        say_json({"clusters": listed})
        return
    width = max(len(each.name) for each in described)
    for standing, group in groupby(described, key=lambda each: each.standing):
        if described[0].standing.is_personal:
            say(f"{standing.heading}:")
        for each in group:
            yours = f"  your mean {each.mean:.2f} from {each.rated:,}" if each.mean else ""
            expected = f"  about {each.expected:.1f} for you" if each.expected else ""
            titles = " · ".join(film.title for film in example_films(each))
            say(f"  {each.name:<{width}}  {each.size:>6,} films{expected or yours}", f"      {one_line(titles)}")


@click.command()
@with_session()
@json_option
def evaluate(session: Session, as_json: bool) -> None:
    """Hold out your own ratings, and see how each method does on them."""
    from engine.recommend.evaluation import TOP

    results = session.recommendations.evaluate()
    if as_json:
        say_json([asdict(each) for each in results])
        return

    def figure(value: float | None) -> str:
        return "-" if value is None else f"{value:.3f}"

    say(
        f"Each fifth of the ratings was hidden in turn, and each method picked {TOP} films.",
        f"\n{'method':<12}{'NDCG@10':>8}{'picks':>7}{'liked':>7}{'duds':>6}{'RMSE':>7}",
        *(
            f"{each.method:<12}{figure(each.ndcg):>8}{each.picks:>7}{each.liked:>7}{each.duds:>6}{figure(each.rmse):>7}"
            for each in results
        ),
        "\nLiked picks were hidden ratings of 4 or more; duds, of 2.5 or less. NDCG@10 also counts",
        "how high the liked ones came (higher is better). RMSE is the error in stars (lower is better).",
    )
    if current_context().members:
        say("This member's ratings were in the training data, which flatters the figures.")


COMMANDS = (search, recommend, predict, similar, clusters, evaluate)
