"""A diary's main figures for all time and for one year, as `matinee stats --json` prints them."""

from dataclasses import dataclass

from engine.recommend.filters import EVERYTHING, Filters
from engine.state.session_state import SessionState
from engine.stats.bars import Topic
from engine.stats.diary_columns import DiaryColumns
from engine.stats.tally import RatedFilm, Tally

_SHOWN_FILMS = 8


@dataclass(frozen=True)
class GroupStatistics:
    name: str
    films: int
    mean: float | None


@dataclass(frozen=True)
class YearStatistics:
    """Only viewings with a date count in any year."""

    year: int
    viewings: int
    films: int
    rewatches: int
    mean: float | None
    by_month: list[int]
    by_day: dict[str, int]
    genres: list[GroupStatistics]
    favourites: list[RatedFilm]


@dataclass(frozen=True)
class Statistics:
    seen: int
    rated: int
    viewings: int
    undated: int  # films seen with no dated viewing
    watchlist: int
    no_genres: int  # films seen whose genres are unknown
    mean: float | None
    community_mean: float
    # How many ratings there are of each half star, from 0.5 to 5.
    spread: list[int]
    community_spread: list[int]
    genres: list[GroupStatistics]
    decades: list[GroupStatistics]
    above_others: list[RatedFilm]
    below_others: list[RatedFilm]
    by_year: dict[int, int]
    year: YearStatistics


def statistics(state: SessionState, year: int | None = None, filters: Filters = EVERYTHING) -> Statistics:
    """`year` chooses the year for the field of that name. By default it is the latest with a viewing."""
    columns = DiaryColumns(state)
    all_time = Tally(columns, None, filters)
    one_year = Tally(columns, year or all_time.calendar_year, filters)
    return Statistics(
        seen=all_time.films,
        rated=all_time.rated,
        viewings=all_time.viewings,
        undated=all_time.chart(Topic.YEARS).unknown,
        no_genres=all_time.chart(Topic.GENRES).unknown,
        watchlist=all_time.watchlist,
        mean=all_time.mean,
        community_mean=all_time.community_mean,
        spread=[bar.size for bar in all_time.chart(Topic.RATINGS).bars()],
        community_spread=list(all_time.community_spread),
        genres=_groups(all_time, Topic.GENRES),
        decades=_groups(all_time, Topic.DECADES),
        above_others=all_time.disagreements(_SHOWN_FILMS, above=True),
        below_others=all_time.disagreements(_SHOWN_FILMS, above=False),
        by_year={bar.label: bar.size for bar in all_time.chart(Topic.YEARS).bars()},
        year=YearStatistics(
            year=one_year.calendar_year,
            viewings=one_year.viewings,
            films=one_year.films,
            rewatches=one_year.rewatches,
            mean=one_year.mean,
            by_month=[bar.size for bar in one_year.chart(Topic.MONTHS).bars()],
            by_day={bar.name: bar.size for bar in one_year.chart(Topic.DAYS).bars()},
            genres=_groups(one_year, Topic.GENRES),
            favourites=one_year.favourites(_SHOWN_FILMS),
        ),
    )


def _groups(tally: Tally, topic: Topic) -> list[GroupStatistics]:
    bars = tally.chart(topic).bars()
    if topic is Topic.GENRES:
        bars.sort(key=lambda bar: (-bar.size, bar.label))
    return [GroupStatistics(bar.name, bar.size, bar.mean) for bar in bars]
