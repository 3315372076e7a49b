"""Drawing each chart of the stats. The app lays the panels side by side; `matinee stats` prints them in turn."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from engine.stars import drawn
from engine.stats.bars import ChartBar, Topic
from engine.stats.tally import RatedFilm, Tally
from engine.stats.year_review.contents import MONTHS, WEEKDAYS, calendar_days
from engine.text import counted
from tui.model.styled_text import BLANK, Line, dim, dotted, plain, secondary, strong, yours
from tui.render.charts import bar, columns
from tui.render.fitting import fitted, width_of

NARROW, CALENDAR_WIDTH = 36, 58
_LONG_TITLES_FROM = 45
_DAY_MARKS = "·▪■█"


class Extra(StrEnum):
    """The panels that are not charts."""

    OVERVIEW = "overview"
    FAVOURITES = "favourites"
    ABOVE = "above"
    BELOW = "below"


PanelKind = Topic | Extra
TITLES: dict[PanelKind, str] = {
    Extra.OVERVIEW: "All time",
    Topic.RATINGS: "Ratings",
    Topic.MONTHS: "Viewings by month",
    Topic.YEARS: "Viewings by year",
    Topic.DAYS: "Calendar",
    Topic.GENRES: "Genres",
    Topic.DECADES: "Decades",
    Topic.DIRECTORS: "Most-watched directors",
    Topic.BEST_DIRECTORS: "Best-rated directors",
    Topic.ACTORS: "Most-watched actors",
    Topic.BEST_ACTORS: "Best-rated actors",
    Topic.COUNTRIES: "Countries",
    Topic.LANGUAGES: "Languages",
    Topic.THEMES: "Themes",
    Topic.TAGS: "Tags",
    Extra.FAVOURITES: "Highest rated",
    Topic.WEEKDAYS: "Viewings by weekday",
    Extra.ABOVE: "You like these more than others do",
    Extra.BELOW: "You like these less than others do",
}
_GET_FACTS = "Unknown. Ctrl+G downloads facts."
_WHEN_EMPTY: dict[PanelKind, str] = {
    Topic.DIRECTORS: _GET_FACTS,
    Topic.ACTORS: _GET_FACTS,
    Topic.COUNTRIES: _GET_FACTS,
    Topic.LANGUAGES: _GET_FACTS,
    Topic.BEST_DIRECTORS: "Nobody has two rated films.",
    Topic.BEST_ACTORS: "Nobody has two rated films.",
}


class Spot(NamedTuple):
    """A place for the cursor: some cells of a panel, and the bar or film that they show."""

    item: ChartBar | RatedFilm
    across: range
    down: range
    mark: range  # the cells to highlight in its last line


class Panel(NamedTuple):
    lines: list[Line]
    spots: Sequence[Spot] = ()


def headline(tally: Tally) -> str:
    mean = f", average {tally.mean:.2f}" if tally.mean else ""
    return dotted(
        f"{counted(tally.films, 'film')} seen", f"{tally.rated:,} rated{mean}", counted(tally.viewings, "viewing")
    )


def kinds(tally: Tally) -> list[PanelKind]:
    """The panels to show, in order. Date charts need dated viewings, and a single year shows weekdays, not years."""
    shown = [kind for kind in TITLES if tally.years or not (isinstance(kind, Topic) and kind.unit == "viewing")]
    if tally.year and tally.years:
        shown.remove(Topic.WEEKDAYS)
        shown[shown.index(Topic.YEARS)] = Topic.WEEKDAYS
    return shown


def describe_bar(topic: Topic, each: ChartBar) -> str:
    if topic is Topic.RATINGS:
        return dotted(f"Rated {each.name}", counted(each.size, "film"))
    name = f"#{each.name}" if topic is Topic.TAGS else each.name
    return dotted(name, counted(each.size, topic.unit), f"average {each.mean:.2f}" if each.mean else None)


def panel(tally: Tally, kind: PanelKind, width: int, rows: int) -> Panel:
    """A title, and up to `rows` lines under it. A calendar has eight."""
    match kind:
        case Extra.OVERVIEW:
            return _overview(tally, width)
        case Extra.FAVOURITES:
            return _films(kind, tally.favourites(rows), width)
        case Extra.ABOVE | Extra.BELOW:
            return _films(kind, tally.disagreements(rows, above=kind is Extra.ABOVE), width)
        case Topic.RATINGS:
            return _ratings(tally, width, rows)
        case Topic.MONTHS:
            return _months(tally, width, rows)
        case Topic.DAYS:
            return _calendar(tally, width)
    return _bars(tally, kind, width, rows)


def _title(text: str, aside: Line, width: int) -> Line:
    return [*fitted([strong(text)], max(width - width_of(aside), 0)), *aside]


def _left_out(tally: Tally, topic: Topic) -> Line:
    word = {Topic.RATINGS: "unrated", Topic.TAGS: "untagged"}.get(topic, "unknown")
    unknown = tally.chart(topic).unknown
    return [dim(f" {unknown:,} {'undated' if topic.unit == 'viewing' else word}")] if unknown else BLANK


def _overview(tally: Tally, width: int) -> Panel:
    def figure(number: str, words: str, remark: str | None = None) -> Line:
        return [yours(f"{number:>7} "), plain(words), dim(remark or "")]

    def count(number: int, noun: str, remark: str | None = None) -> Line:
        return figure(f"{number:,}", noun if number == 1 else f"{noun}s", remark)

    hours = round(tally.minutes / 60)
    is_unfiltered = tally.year is None and not tally.filters.narrows
    lines = [
        [strong(f"{tally.year} in review" if tally.year else TITLES[Extra.OVERVIEW])],
        count(
            tally.films, "film", f", and {tally.watchlist:,} to watch" if is_unfiltered and tally.watchlist else None
        ),
        count(tally.viewings, "viewing", f", {_rewatches(tally.rewatches)}" if tally.rewatches else None),
    ]
    if hours:
        lines.append(count(hours, "hour", f", or {hours / 24:,.0f} days" if hours >= 48 else None))
    if tally.untimed:
        lines.append([dim(f"{tally.untimed:>7,} of unknown length")])
    if tally.mean:
        lines.append(figure(f"{tally.mean:.2f}", "average stars", f", others {tally.community_mean:.2f}"))
    if (busiest := max(tally.chart(Topic.MONTHS).bars(), key=lambda month: month.size)).size:
        lines.append(figure(busiest.name[:3], "is the busiest month"))
    if tally.undated and not tally.filters.narrows:
        lines.append([dim(f"{tally.undated:>7,} {'film has' if tally.undated == 1 else 'films have'} no date")])
    return Panel([fitted(line, width) for line in lines])


def _rewatches(number: int) -> str:
    return "1 rewatch" if number == 1 else f"{number:,} rewatches"


def _ratings(tally: Tally, width: int, rows: int) -> Panel:
    bars, height, step = tally.chart(Topic.RATINGS).bars(), rows - 2, max(min(width // 10, 5), 2)
    counts = ([each.size for each in bars], tally.community_spread)
    own, everyone = ([count / (sum(each) or 1) for count in each] for each in counts)
    top = max(*own, *everyone)
    lines = [_title(TITLES[Topic.RATINGS], _left_out(tally, Topic.RATINGS), width)]
    for own_marks, all_marks in zip(columns(own, height, top), columns(everyone, height, top), strict=True):
        line = []
        for own_mark, all_mark in zip(own_marks, all_marks, strict=True):
            line += [yours(own_mark * 2), secondary(("░" if all_mark in "▄▅▆▇█" else "").ljust(step - 2))]
        lines.append(line)
    names = (f"{each.label // 2 or ''}{'½' if each.label % 2 else '★'}" for each in bars)
    lines.append([dim("".join(name.ljust(step) for name in names))])
    lines.append([yours("██"), dim(" you  "), secondary("░"), dim(" everyone")])
    return Panel(lines, _column_spots(bars, step, height))


def _months(tally: Tally, width: int, rows: int) -> Panel:
    bars, height, step = tally.chart(Topic.MONTHS).bars(), rows - 2, max(min(width // 12, 5), 2)
    lines = [_title(TITLES[Topic.MONTHS], _left_out(tally, Topic.MONTHS), width)]
    for marks in columns([each.size for each in bars], height):
        lines.append([yours("".join(mark * (step - 1) + " " for mark in marks))])
    lines.append([dim("".join(each.name[: 3 if step > 3 else 1].ljust(step) for each in bars))])
    # Numbers that would run together are left out. The cursor still shows them.
    if all(len(str(each.size)) < step for each in bars):
        lines.append([plain("".join(str(each.size).ljust(step) for each in bars))])
    return Panel(lines, _column_spots(bars, step, height))


def _column_spots(bars: Sequence[ChartBar], step: int, height: int) -> list[Spot]:
    spots = []
    for at, each in enumerate(bars):
        if each.size:
            x = at * step
            spots.append(Spot(each, range(x, x + step), range(1, height + 2), range(x, x + step - 1)))
    return spots


def _calendar(tally: Tally, width: int) -> Panel:
    """One column per week, and one line per weekday."""
    days = calendar_days(tally.calendar_year)
    step, margin = (2 if width >= 2 * CALENDAR_WIDTH - 4 else 1), 4
    watched = {each.label: each for each in tally.chart(Topic.DAYS).bars()}
    months, marks, spots = "", [[" "] * (days[-1].week + 1) for _ in WEEKDAYS], []
    for at, (day, week, weekday) in enumerate(days):
        x = margin + week * step
        if day.day == 1:
            months = months.ljust(x) + MONTHS[day.month - 1][:3]
        marks[weekday][week] = _DAY_MARKS[min(watched[at].size, 3) if at in watched else 0]
        if at in watched:
            spots.append(Spot(watched[at], range(x, x + step), range(weekday + 2, weekday + 3), range(x, x + 1)))
    legend = "  ".join(f"{mark} {count}" for mark, count in zip(_DAY_MARKS[1:], ("1", "2", "3 or more"), strict=True))
    lines: list[Line] = [[strong(f"Calendar of {tally.calendar_year}  "), dim(legend)], [dim(months)]]
    for name, weeks in zip(("Mon", "", "Wed", "", "Fri", "", "Sun"), marks, strict=True):
        line = [dim(name.ljust(margin))]
        for is_watched, run in groupby(weeks, lambda mark: mark in _DAY_MARKS[1:]):
            text = "".join(mark.ljust(step) for mark in run)
            line.append(yours(text) if is_watched else dim(text))
        lines.append(line)
    return Panel(lines, spots)


def _bars(tally: Tally, topic: Topic, width: int, rows: int) -> Panel:
    chart = tally.chart(topic)
    bars = chart.bars(rows)
    title = TITLES[topic]
    if chart.least_rated and bars and width >= _LONG_TITLES_FROM:
        title += f", {chart.least_rated}+ films"
    elif topic in (Topic.YEARS, Topic.DECADES) and len(chart.bars(rows + 1)) > rows:
        title += f", last {rows}"
    lines = [_title(title, _left_out(tally, topic), width)]
    if not bars:
        return Panel([*lines, [dim(_WHEN_EMPTY.get(topic, "None.") if tally.films else "None.")]])
    most = max(each.size for each in bars) or 1
    digits = len(f"{most:,}") + 1
    room = width - digits - 5
    names = min(max(width_of([plain(each.name)]) for each in bars), room * 2 // 3)
    spots = []
    for y, each in enumerate(bars, 1):
        share = (each.mean or 0) / 5 if chart.least_rated else each.size / most
        length = yours(" " + bar(share, max(room - names - 1, 0)))
        mean = secondary(f" {each.mean:.1f}★" if each.mean else "")
        lines.append([*fitted([plain(each.name)], names), length, plain(f"{each.size:>{digits},}"), mean])
        if each.size:
            spots.append(Spot(each, range(width), range(y, y + 1), range(names)))
    return Panel(lines, spots)


def _films(kind: PanelKind, films: list[RatedFilm], width: int) -> Panel:
    lines: list[Line] = [[strong(TITLES[kind])]]
    for each in films:
        others = secondary(f" others {each.others:.1f}" if each.others else f" {each.film.year or '':>4}")
        title = fitted([plain(each.film.title)], max(width - 6 - len(others.text), 1))
        lines.append([yours(f"{drawn(each.stars):<6}"), *title, others if each.others else dim(others.text)])
    spots = [Spot(each, range(width), range(y, y + 1), range(6, width)) for y, each in enumerate(films, 1)]
    return Panel(lines if films else [*lines, [dim("None.")]], spots)
