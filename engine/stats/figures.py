"""A diary's main figures as one value, with one year beside them. `matinee stats --json` prints it."""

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
    no_genres: int  # films seen whose genres nobody knows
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
    """Of all time, but for the field `year`, which by default is the latest with a viewing."""
    columns = DiaryColumns(state)
    whole = Tally(columns, None, filters)
    one = Tally(columns, year or whole.calendar_year, filters)
    return Statistics(
        seen=whole.films,
        rated=whole.rated,
        viewings=whole.viewings,
        undated=whole.chart(Topic.YEARS).unknown,
        no_genres=whole.chart(Topic.GENRES).unknown,
        watchlist=whole.watchlist,
        mean=whole.mean,
        community_mean=whole.community_mean,
        spread=[bar.size for bar in whole.chart(Topic.RATINGS).bars()],
        community_spread=list(whole.community_spread),
        genres=_groups(whole, Topic.GENRES),
        decades=_groups(whole, Topic.DECADES),
        above_others=whole.disagreements(_SHOWN_FILMS, above=True),
        below_others=whole.disagreements(_SHOWN_FILMS, above=False),
        by_year={bar.label: bar.size for bar in whole.chart(Topic.YEARS).bars()},
        year=YearStatistics(
            year=one.calendar_year,
            viewings=one.viewings,
            films=one.films,
            rewatches=one.rewatches,
            mean=one.mean,
            by_month=[bar.size for bar in one.chart(Topic.MONTHS).bars()],
            by_day={bar.name: bar.size for bar in one.chart(Topic.DAYS).bars()},
            genres=_groups(one, Topic.GENRES),
            favourites=one.favourites(_SHOWN_FILMS),
        ),
    )


def _groups(tally: Tally, topic: Topic) -> list[GroupStatistics]:
    bars = tally.chart(topic).bars()
    if topic is Topic.GENRES:
        bars.sort(key=lambda bar: (-bar.size, bar.label))
    return [GroupStatistics(bar.name, bar.size, bar.mean) for bar in bars]
