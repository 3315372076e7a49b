"""`matinee clusters`: the genre clusters and the fine clusters."""

from itertools import groupby

import click

from engine.recommend.picks import THRESHOLD
from engine.text import counted, one_line
from tui.cli.options import json_option, with_session
from tui.cli.output import film_json, say, say_json
lazy from engine.session.session import Session


@click.command()
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    help=f"Stop adding clusters when one more reduces the error by less than this fraction.  [default: {THRESHOLD}]",
)
@click.option("--count", "level", type=int, metavar="K", help="The number of clusters, from 2 to 40.")
@click.option("--fine", is_flag=True, help="List the fine clusters, which group films by audience and themes.")
@with_session()
@json_option
def clusters(session: Session, *, threshold: float | None, level: int | None, fine: bool, as_json: bool) -> None:
    """List the clusters of films, with your average rating in each."""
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
        yours = f"  your average {each.mean:.4f} from {counted(each.rated, 'film')}" if each.mean else ""
        say(f"{each.number + 1:>2}  {each.name:<{width}}  {each.size:>6,} films{yours}")
    say("SSE (sum of squared errors) is lower when each cluster's films are more alike. --fine lists finer clusters.")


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
            yours = f"  your average {each.mean:.2f} from {counted(each.rated, 'film')}" if each.mean else ""
            expected = f"  about {each.expected:.1f} for you" if each.expected else ""
            titles = " · ".join(film.title for film in example_films(each))
            say(f"  {each.name:<{width}}  {each.size:>6,} films{expected or yours}", f"      {one_line(titles)}")
