"""The contents of a year in review, which the card, the page and the Markdown all show."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import NamedTuple

from engine.text import counted

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MADE_WITH = "Made with Matinee."
ABOVE_OTHERS, BELOW_OTHERS = "Liked more than most", "Liked less than most"


@dataclass(frozen=True)
class ListedFilm:
    title: str
    year: int | None
    directors: tuple[str, ...]
    stars: float
    others: float | None


@dataclass(frozen=True)
class TopListItem:
    name: str
    films: int
    mean: float | None


@dataclass(frozen=True)
class TopList:
    topic: str
    title: str
    counts: list[TopListItem]
    unknown: int  # how many films have no data on this topic
    least_rated: int  # in a list by stars, the rated films needed to be included; otherwise 0

    @property
    def caveat(self) -> str:
        least = f"With {self.least_rated} or more rated films. " if self.least_rated else ""
        return (least + (f"Not known for {counted(self.unknown, 'film')}." if self.unknown else "")).strip()


@dataclass(frozen=True)
class Highlight:
    title: str
    what: str
    when: str


@dataclass(frozen=True)
class LoggedFilm:
    date: str
    title: str
    year: int | None
    stars: float | None
    rewatch: bool
    note: str  # empty unless notes were asked for


class Figure(NamedTuple):
    number: str
    unit: str


class CalendarDay(NamedTuple):
    """A day's place in a calendar that has a column for each week."""

    day: date
    week: int
    weekday: int


@dataclass(frozen=True)
class YearSummary:
    year: int
    name: str
    films: int
    viewings: int
    rewatches: int
    minutes: int
    untimed: int  # films of unknown length
    countries: int
    mean: float | None
    spread: list[int]  # films by half star, from 0.5 to 5
    by_month: list[int]
    by_day: dict[str, int]
    favourites: list[ListedFilm]
    above_others: list[ListedFilm]
    below_others: list[ListedFilm]
    rankings: list[TopList]
    moments: list[Highlight]
    entries: list[LoggedFilm]  # the earliest first
    credits: list[str]

    @property
    def whose(self) -> str:
        return f"{self.name}’s" if self.name else "My"

    @property
    def title(self) -> str:
        return f"{self.whose} {self.year} in film"

    def level(self, day: date) -> int:
        """How brightly a calendar shows the day, from 0 to 3. The busiest days are brightest, even with one film."""
        count = self.by_day.get(str(day), 0)
        return count and min(count + max(3 - max(self.by_day.values()), 0), 3)

    @property
    def figures(self) -> list[Figure]:
        """The headline figures, the most interesting first. Hours have a plus sign if some lengths are unknown."""
        figures = [_figure(self.films, "film")]
        if hours := round(self.minutes / 60):
            figures.append(Figure(f"{hours:,}+", "hours") if self.untimed else _figure(hours, "hour"))
        if self.mean:
            figures.append(Figure(f"{self.mean:.1f}", "stars on average"))
        if self.countries > 1:
            figures.append(Figure(f"{self.countries:,}", "countries"))
        if self.rewatches:
            figures.append(Figure(f"{self.rewatches:,}", "rewatch" if self.rewatches == 1 else "rewatches"))
        days = len(self.by_day)
        return [*figures, Figure(str(days), f"day{'s' * (days > 1)} with a film")]


@cache
def calendar_days(year: int) -> tuple[CalendarDay, ...]:
    first, last = date(year, 1, 1), date(year, 12, 31)
    days = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
    return tuple(CalendarDay(day, *divmod(at, 7)) for at, day in enumerate(days, first.weekday()))


def day_and_month(day: str) -> str:
    return f"{int(day[8:])} {MONTHS[int(day[5:7]) - 1]}"


def _figure(number: int, noun: str) -> Figure:
    return Figure(*counted(number, noun).split())
