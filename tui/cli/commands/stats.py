"""`matinee stats` and `matinee year`: a diary's charts, and its year in review."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from engine.recommend.filters import Filters
from tui.cli.options import MAX_FILMS, ensure_facts_index, json_option, with_session
from tui.cli.output import film_json, say, say_json
from tui.cli.queries import QueryCommand, parsed, query_argument
lazy from engine.session.session import Session
lazy from engine.stats.bars import Timeline, Topic
lazy from engine.stats.figures import Statistics
lazy from engine.stats.tally import RatedFilm, Tally
lazy from tui.model.styled_text import plain_text
lazy from tui.render.stats_charts import Extra, PanelKind, headline, kinds, panel

_YEAR = click.IntRange(1888, 2200)
_WIDTH, _CHART_ROWS, _EVERY_ROW = 60, 7, 400


@click.command(cls=QueryCommand)
@query_argument()
@click.option("--year", type=_YEAR, metavar="YEAR", help="Only what was watched in this year.")
@click.option(
    "-n", type=click.IntRange(1, MAX_FILMS), default=10, show_default=True, help="How many rows in each list."
)
@with_session()
@json_option
def stats(session: Session, query: str | None, year: int | None, n: int, as_json: bool) -> None:
    """Show charts of your ratings and viewings.

    They cover all time, one year, or the films that match a query.

    \b
    matinee stats --year 2024
    matinee stats genre:horror year:80s
    """
    ensure_facts_index()
    with parsed(query or "") as asked:
        filters = Filters(asked)
        tally = session.stats.tally(year, filters)
    if as_json:
        say_json(
            _summary_json(session, session.stats.statistics(year, filters))
            | {"selection": _tally_json(session, tally, n)}
        )
    elif tally.films:
        say("\n\n".join(_charts(session, tally, n)))
    elif filters.narrows:
        say("No film that you have seen fits that.")
    elif year:
        say(f"No viewing has a date in {year}.")
    else:
        say("Nothing seen yet. `matinee rate`, `matinee log` or `matinee import` adds films.")


def _charts(session: Session, tally: Tally, n: int) -> Iterator[str]:
    rows: dict[PanelKind, int] = dict.fromkeys((Topic.RATINGS, Topic.MONTHS), _CHART_ROWS)
    rows |= dict.fromkeys((Topic.YEARS, Topic.WEEKDAYS, Topic.GENRES, Topic.DECADES), _EVERY_ROW)
    yield headline(tally)
    for kind in kinds(tally):
        drawn = panel(tally, kind, _WIDTH, rows.get(kind, n))
        if drawn.spots or kind is Extra.OVERVIEW:
            yield plain_text(drawn.lines)
    if not tally.year and (latest := session.stats.tally(tally.calendar_year, tally.filters)).films:
        yield plain_text(panel(latest, Extra.OVERVIEW, _WIDTH, n).lines)
    need_facts = (Topic.DIRECTORS, Topic.ACTORS, Topic.COUNTRIES, Topic.LANGUAGES)
    if blank := [topic for topic in need_facts if tally.chart(topic).unknown == tally.films]:
        yield f"Unknown for all of these films: {', '.join(blank)}. `matinee data get facts` fetches them."


def _films_json(session: Session, rated: list[RatedFilm]) -> list[dict[str, Any]]:
    return [
        film_json(each.film, session.marks(each.film)) | {"stars": each.stars, "others": each.others} for each in rated
    ]


def _summary_json(session: Session, found: Statistics) -> dict[str, Any]:
    fields: dict[str, Any] = asdict(found)
    fields |= {
        "above_others": _films_json(session, found.above_others),
        "below_others": _films_json(session, found.below_others),
    }
    fields["year"]["favourites"] = _films_json(session, found.year.favourites)
    return fields


def _tally_json(session: Session, tally: Tally, n: int) -> dict[str, Any]:
    charts = {}
    for topic in Topic:
        chart = tally.chart(topic)
        bars = chart.bars(None if isinstance(chart, Timeline) or topic is Topic.GENRES else n)
        charts[topic.value] = {
            "counts": f"{topic.unit}s",
            "unknown": chart.unknown,
            "least_rated": chart.least_rated or None,
            "bars": [{"name": bar.name, "count": bar.size, "mean": bar.mean} for bar in bars],
        }
    figures = ("year", "films", "rated", "mean", "viewings", "rewatches", "minutes", "untimed")
    return {name: getattr(tally, name) for name in figures} | {
        "query": tally.filters.query.text,
        "favourites": _films_json(session, tally.favourites(n)),
        "above_others": _films_json(session, tally.disagreements(n, above=True)),
        "below_others": _films_json(session, tally.disagreements(n, above=False)),
        "charts": charts,
    }


@click.command("year")
@click.argument("year", type=_YEAR)
@click.option(
    "--output", "-o", type=click.Path(path_type=Path), metavar="FILE", help="The .png, .html or .md file to write."
)
@click.option("--name", default="", help="A name to put in the title. By default there is none.")
@click.option("--notes", is_flag=True, help="Include your notes. A .png has no room for them.")
@click.option("--force", is_flag=True, help="Replace a file that is already there.")
@with_session(members=False)
@json_option
def year_in_review(
    session: Session, *, year: int, output: Path | None, name: str, notes: bool, force: bool, as_json: bool
) -> None:
    """Write a year in review to share.

    It can be an image, a web page or Markdown. With no --output, the Markdown is printed.
    """
    ensure_facts_index()
    review = session.stats.year_summary(year, name=name, notes=notes)
    written = output and session.stats.save_review(review, output, overwrite=force)
    if as_json:
        say_json(asdict(review) | {"written": written and str(written)})
    else:
        say(f"Wrote {written}." if written else session.stats.as_markdown(review).rstrip())
