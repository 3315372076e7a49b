"""A year in review as one HTML page. It is built as an element tree, so titles and notes are always escaped."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import groupby
from xml.etree.ElementTree import Element, tostring

from engine.markup.emphasis import EmphasisSpan, split_emphasis
from engine.stars import HALF_STARS, drawn
from engine.stats.year_review.contents import (
    ABOVE_OTHERS,
    BELOW_OTHERS,
    MADE_WITH,
    MONTHS,
    ListedFilm,
    LoggedFilm,
    TopList,
    YearSummary,
    calendar_days,
    day_and_month,
)
from engine.text import counted, one_line, printable

_FETCH_NOTHING = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(summary: YearSummary) -> str:
    description = ", ".join(" ".join(figure) for figure in summary.figures[:3])
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        Element("meta", {"http-equiv": "Content-Security-Policy", "content": _FETCH_NOTHING}),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("meta", property="og:title", content=one_line(summary.title)),
        _tag("meta", property="og:description", content=description),
        _tag("title", one_line(summary.title)),
        _tag("link", rel="icon", href="data:,"),  # otherwise a browser requests one
        _tag("style", files(__package__).joinpath("page.css").read_text("utf-8")),
    )
    opinions = [_picks(ABOVE_OTHERS, summary.above_others), _picks(BELOW_OTHERS, summary.below_others)]
    main = _tag(
        "main",
        _header(summary),
        _picks("Highest rated", summary.favourites, "favourites"),
        _section("Day by day", _calendar(summary), _highlights(summary)),
        _tag("div.grid", _months(summary), _ratings(summary)),
        _tag("div.grid.rankings", *map(_top_list, summary.rankings)),
        _tag("div.grid", *opinions),
        _diary(summary.entries),
        _tag("footer", *(_tag("p", line) for line in (MADE_WITH, *summary.credits))),
    )
    return f"<!doctype html>\n{tostring(_tag('html', head, _tag('body', main), lang='en'), 'unicode', method='html')}\n"


def _header(summary: YearSummary) -> Element:
    title = _tag("h1", _user_text("span", f"{summary.whose} "), _tag("b", f"{summary.year} "), _tag("span", "in film"))
    figures = (_tag("li", _tag("b", f"{each.number} "), _tag("span", each.unit)) for each in summary.figures)
    return _tag("header", title, _tag("ul.figures", *figures))


def _picks(title: str, picks: Sequence[ListedFilm], css_class: str = "opinions") -> Element | None:
    def item(pick: ListedFilm) -> Element:
        about = [str(pick.year or ""), ", ".join(pick.directors[:2]), pick.others and f"others give {pick.others:.1f}"]
        film = _tag(
            "div", _user_text("cite", pick.title), _user_text("small", " · ".join(each for each in about if each))
        )
        return _tag("li", film, _stars(pick.stars))

    return _section(title, _tag(f"ol.picks.{css_class}", *map(item, picks))) if picks else None


def _calendar(summary: YearSummary) -> Element:
    cells = []
    for day, week, weekday in calendar_days(summary.year):
        if day.day == 1:
            cells.append(_tag("span", MONTHS[day.month - 1][:3], style=f"grid-area:1/{week + 1}"))
        count = summary.by_day.get(str(day), 0)
        cell = _tag(f"i.level{summary.level(day)}", style=f"grid-area:{weekday + 2}/{week + 1}")
        if count:
            cell.set("title", f"{day_and_month(str(day))}: {counted(count, 'film')}")
        cells.append(cell)
    return _image("div.calendar", f"Films on {counted(len(summary.by_day), 'day')}", *cells)


def _highlights(summary: YearSummary) -> Element:
    items = (
        _tag("li", _tag("small", each.title), _user_text("b", each.what), _tag("small", each.when))
        for each in summary.moments
    )
    return _tag("ul.moments", *items)


def _months(summary: YearSummary) -> Element:
    return _section("Month by month", _columns([name[:3] for name in MONTHS], summary.by_month))


def _ratings(summary: YearSummary) -> Element | None:
    names = [f"{stars:g}" for stars in HALF_STARS]
    return _section("Stars given", _columns(names, summary.spread)) if summary.mean else None


def _columns(names: Sequence[str], counts: Sequence[int]) -> Element:
    items = []
    for name, count in zip(names, counts, strict=True):
        column = _tag("i.top" if count == max(counts) else "i", style=f"height:{8 * count / max(counts):.2f}rem")
        items.append(_tag("li", _tag("small", name), column, _tag("span", f"{count:,}" if count else "")))
    return _tag("ol.columns", *items)


def _top_list(ranking: TopList) -> Element:
    most, items = max(each.films for each in ranking.counts), []
    for each in ranking.counts:
        if ranking.least_rated and each.mean:
            share, amount = each.mean / 5, f"★ {each.mean:.1f} · {counted(each.films, 'film')}"
        else:
            share, amount = each.films / most, f"{each.films:,}"
        items.append(
            _tag("li", _user_text("span", each.name), _tag("small", amount), _tag("i", style=f"width:{share:.0%}"))
        )
    return _section(ranking.title, _tag("ol.bars", *items), _tag("small", ranking.caveat) if ranking.caveat else None)


def _diary(entries: Sequence[LoggedFilm]) -> Element:
    months = []
    for month, run in groupby(entries, lambda entry: int(entry.date[5:7])):
        items = list(map(_entry, run))
        summary = _tag("summary", _tag("span", MONTHS[month - 1]), _tag("small", counted(len(items), "film")))
        months.append(_tag("details", summary, _tag("ol.entries", *items)))
    return _section("Every film", *months)


def _entry(entry: LoggedFilm) -> Element:
    about = " · ".join(filter(None, (str(entry.year or ""), "rewatch" * entry.rewatch)))
    return _tag(
        "li",
        _tag("time", str(int(entry.date[8:])), datetime=entry.date),
        _tag("div", _user_text("cite", entry.title), _tag("small", f" {about}")),
        _stars(entry.stars) if entry.stars else None,
        _tag("blockquote", *_emphasised(entry.note), dir="auto") if entry.note else None,
    )


def _emphasised(note: str) -> list[Element]:
    elements = []
    for stretch in split_emphasis(EmphasisSpan(printable(note))):
        element = _tag("em" if stretch.italic else "span", stretch.text)
        elements.append(_tag("strong", element) if stretch.bold else element)
    return elements


def _stars(stars: float) -> Element:
    return _image("span.stars", f"{stars:g} of 5 stars", drawn(stars))


def _section(title: str, *children: Element | None) -> Element:
    return _tag("section", _tag("h2", title), *children)


def _image(selector: str, label: str, *children: Element | str) -> Element:
    """An element that a screen reader announces as a single image."""
    return _tag(selector, *children, role="img", **{"aria-label": label})


def _user_text(selector: str, text: str) -> Element:
    """Text from a diary, which may run from right to left."""
    return _tag(selector, _tag("bdi", one_line(text)))


def _tag(selector: str, /, *children: Element | str | None, **attributes: str) -> Element:
    """`selector` is a name and its classes, as in CSS. An element has either text or other elements."""
    name, *classes = selector.split(".")
    element = Element(name, attributes | ({"class": " ".join(classes)} if classes else {}))
    for child in children:
        if isinstance(child, str):
            element.text = child
        elif child is not None:
            element.append(child)
    return element
