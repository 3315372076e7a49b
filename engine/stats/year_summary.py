"""Choosing the contents of a year in review."""

from datetime import date
from itertools import groupby

from engine.errors import MatineeError
from engine.library.credits import WIKIDATA_CREDIT
from engine.markup.reviews import editable_note
from engine.state.session_state import SessionState
from engine.state.values import DiaryEntry
from engine.stats.bars import Topic
from engine.stats.diary_columns import DiaryColumns
from engine.stats.tally import RatedFilm, Tally
from engine.stats.year_review.contents import (
    Highlight,
    ListedFilm,
    LoggedFilm,
    TopList,
    TopListItem,
    YearSummary,
    day_and_month,
)
from engine.text import counted, storable

_FAVOURITES, _RANKED, _DISAGREEMENTS = 10, 5, 3
_LONGEST_NAME = 60
# A smaller difference from the community's rating, in stars, is not worth mentioning.
_MIN_DISAGREEMENT = 0.75
_RANKINGS = {
    Topic.GENRES: "Genres",
    Topic.DIRECTORS: "Most-watched directors",
    Topic.ACTORS: "Most-watched actors",
    Topic.BEST_DIRECTORS: "Best-rated directors",
    Topic.BEST_ACTORS: "Best-rated actors",
    Topic.THEMES: "Themes",
    Topic.COUNTRIES: "Countries",
    Topic.LANGUAGES: "Languages",
    Topic.DECADES: "Decades",
}
# For these topics, one film is not enough to be listed.
_ONLY_REPEATED = (Topic.DIRECTORS, Topic.ACTORS, Topic.THEMES)


def year_summary(state: SessionState, year: int, *, name: str, notes: bool) -> YearSummary:
    tally = Tally(DiaryColumns(state), year)
    if not tally.viewings:
        years = f"Try {', '.join(map(str, tally.years))}." if tally.years else "`matinee log` adds one."
        raise MatineeError(f"No viewing has a date in {year}. {years}")

    def entry(logged: DiaryEntry) -> LoggedFilm:
        film, viewing = state.linked.film(logged.record), logged.viewing
        note = editable_note(viewing).strip() if notes else ""
        return LoggedFilm(viewing.date or "", film.title, film.year, viewing.stars, viewing.rewatch, note)

    entries = [entry(logged) for logged in reversed(tally.diary)]
    days = {bar.name: bar.size for bar in tally.chart(Topic.DAYS).bars()}
    return YearSummary(
        year=year,
        name=storable(name.strip(), "name", _LONGEST_NAME),
        films=tally.films,
        viewings=tally.viewings,
        rewatches=tally.rewatches,
        minutes=tally.minutes,
        untimed=tally.untimed,
        countries=len(tally.chart(Topic.COUNTRIES).bars()),
        mean=tally.mean,
        spread=[bar.size for bar in tally.chart(Topic.RATINGS).bars()],
        by_month=[bar.size for bar in tally.chart(Topic.MONTHS).bars()],
        by_day=days,
        favourites=[_listed_film(state, each) for each in tally.favourites(_FAVOURITES)],
        above_others=_large_disagreements(state, tally.disagreements(_DISAGREEMENTS, above=True)),
        below_others=_large_disagreements(state, tally.disagreements(_DISAGREEMENTS, above=False)),
        rankings=[ranking for topic in _RANKINGS if (ranking := _top_list(tally, topic)).counts],
        moments=_highlights(entries, days),
        entries=entries,
        credits=[*state.library.credits, *([WIKIDATA_CREDIT] if state.facts.stamp else [])],
    )


def _listed_film(state: SessionState, rated: RatedFilm) -> ListedFilm:
    film = rated.film
    return ListedFilm(
        film.title, film.year, film.directors or state.facts.of([film])[0].directors, rated.stars, rated.others
    )


def _large_disagreements(state: SessionState, films: list[RatedFilm]) -> list[ListedFilm]:
    return [
        _listed_film(state, each)
        for each in films
        if each.others and abs(each.stars - each.others) >= _MIN_DISAGREEMENT
    ]


def _top_list(tally: Tally, topic: Topic) -> TopList:
    chart = tally.chart(topic)
    bars = sorted(chart.bars(), key=lambda bar: -bar.size)[:_RANKED] if topic is Topic.DECADES else chart.bars(_RANKED)
    counts = [TopListItem(bar.name, bar.size, bar.mean) for bar in bars if bar.size > 1 or topic not in _ONLY_REPEATED]
    return TopList(topic.value, _RANKINGS[topic], counts, chart.unknown, chart.least_rated)


def _highlights(entries: list[LoggedFilm], days: dict[str, int]) -> list[Highlight]:
    moments = [Highlight("First film", entries[0].title, day_and_month(entries[0].date))]
    if len(entries) > 1:
        moments.append(Highlight("Last film", entries[-1].title, day_and_month(entries[-1].date)))
    busiest = max(days, key=days.__getitem__)
    if days[busiest] > 1:
        moments.append(Highlight("Busiest day", counted(days[busiest], "film"), day_and_month(busiest)))
    # Consecutive days all have the same difference between their date and their position in the list.
    runs = groupby(enumerate(days), lambda each: date.fromisoformat(each[1]).toordinal() - each[0])
    streak = max(([day for _, day in run] for _, run in runs), key=len)
    if len(streak) > 1:
        when = f"{day_and_month(streak[0])} to {day_and_month(streak[-1])}"
        moments.append(Highlight("Longest streak", counted(len(streak), "day"), when))
    return moments
