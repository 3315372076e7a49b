"""A year in review as a picture, in the 4:5 portrait shape that social feeds show uncropped."""

import io
import textwrap

from PIL import Image, ImageDraw

from engine.stars import drawn
from engine.stats.year_review.contents import MADE_WITH, MONTHS, YearSummary, calendar_days, day_and_month
from engine.stats.year_review.lettering import BOLD, REGULAR, Typeface
from engine.text import counted

SIZE = (2160, 2700)
_LEFT, _RIGHT = 170, 1990
_ACROSS = _RIGHT - _LEFT
_PAPER, _INK, _DIM, _RULE, _GOLD = "#16121c", "#f6efe4", "#a99fb3", "#2e2738", "#ffb938"
_DAY_COLOURS = (_RULE, "#7d5a2c", "#c48a32", _GOLD)
_HEADING, _SMALL = Typeface(BOLD, 38, _GOLD), Typeface(REGULAR, 40, _DIM)
_MOST_FILMS, _MOST_FIGURES, _MOST_NAMES = 5, 4, 3
_COLUMNS = ("directors", "actors", "genres", "countries", "decades")
# The heights of the sections. Any spare room is shared out between them.
_TOP, _BOTTOM = 690, 2480
_FIGURES, _FILM, _CALENDAR, _NAME, _TITLE = 160, 104, 300, 66, 40


def card(summary: YearSummary) -> bytes:
    image = Image.new("RGB", SIZE, _PAPER)
    draw = ImageDraw.Draw(image)
    _sprockets(draw)
    _title(draw, summary)
    films = min(len(summary.favourites or summary.entries), _MOST_FILMS)
    parts = [(_figures, _FIGURES), (_films, _TITLE + films * _FILM), (_calendar, _CALENDAR)]
    if any(ranking.topic in _COLUMNS for ranking in summary.rankings):
        parts.append((_names, _TITLE + _MOST_NAMES * _NAME))
    gap, top = (_BOTTOM - _TOP - sum(height for _, height in parts)) / len(parts), float(_TOP)
    for part, height in parts:
        part(draw, summary, round(top))
        top += height + gap
    _credits(draw, summary)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _sprockets(draw: ImageDraw.ImageDraw) -> None:
    for y in range(32, SIZE[1], 108):
        for x in (36, SIZE[0] - 90):
            draw.rounded_rectangle((x, y, x + 54, y + 44), 10, _RULE)


def _title(draw: ImageDraw.ImageDraw, summary: YearSummary) -> None:
    words = Typeface(BOLD, 110, _INK)
    words.write(draw, _LEFT, 215, words.cut(summary.whose, _ACROSS))
    end = Typeface(BOLD, 440, _GOLD).write(draw, _LEFT - 12, 580, str(summary.year))
    words.write(draw, end + 40, 580, "in film")


def _figures(draw: ImageDraw.ImageDraw, summary: YearSummary, top: int) -> None:
    for at, figure in enumerate(summary.figures[:_MOST_FIGURES]):
        x = _LEFT + at * _ACROSS / _MOST_FIGURES
        Typeface(BOLD, 116, _INK).write(draw, x, top + 95, figure.number)
        _SMALL._replace(size=44).write(draw, x, top + _FIGURES, figure.unit)


def _films(draw: ImageDraw.ImageDraw, summary: YearSummary, top: int) -> None:
    """The highest rated films or, if none is rated, the last that were seen."""
    if summary.favourites:
        heading, rows = "Highest rated", [(each.title, each.year, drawn(each.stars)) for each in summary.favourites]
    else:
        heading = "Watched" if len(summary.entries) <= _MOST_FILMS else "Last watched"
        rows = [(each.title, each.year, day_and_month(each.date)) for each in summary.entries[-_MOST_FILMS:]]
    _HEADING.write(draw, _LEFT, top + 20, heading.upper())
    title, aside = Typeface(BOLD, 64, _INK), Typeface(REGULAR, 50, _GOLD)
    for at, (name, year, aside_text) in enumerate(rows[:_MOST_FILMS]):
        y = top + _TITLE + 10 + at * _FILM
        draw.line((_LEFT, y, _RIGHT, y), _RULE, 3)
        end = title.write(draw, _LEFT, y + 75, title.cut(name, _ACROSS - aside.width(aside_text) - 190))
        _SMALL.write(draw, end + 24, y + 75, str(year or ""))
        aside.write(draw, _RIGHT, y + 72, aside_text, "right")


def _calendar(draw: ImageDraw.ImageDraw, summary: YearSummary, top: int) -> None:
    days = calendar_days(summary.year)
    step = (_ACROSS + 6) / (days[-1].week + 1)
    for day, week, weekday in days:
        x, y = round(_LEFT + week * step), round(top + 56 + weekday * step)
        if day.day == 1:
            _SMALL._replace(size=36).write(draw, x, top + 34, MONTHS[day.month - 1][:3])
        draw.rounded_rectangle((x, y, x + 27, y + 27), 6, _DAY_COLOURS[summary.level(day)])


def _names(draw: ImageDraw.ImageDraw, summary: YearSummary, top: int) -> None:
    rankings = [each for topic in _COLUMNS for each in summary.rankings if each.topic == topic][:3]
    name, gap = Typeface(REGULAR, 44, _INK), 70
    width = (_ACROSS - 2 * gap) / 3
    for column, ranking in enumerate(rankings):
        x = _LEFT + column * (width + gap)
        _HEADING.write(draw, x, top + 30, ranking.topic.upper())
        for at, each in enumerate(ranking.counts[:_MOST_NAMES], 1):
            y, count = top + _TITLE + at * _NAME, f"{each.films:,}"
            name.write(draw, x, y, name.cut(each.name, width - _SMALL.width(count) - 20))
            _SMALL.write(draw, x + width, y, count, "right")


def _credits(draw: ImageDraw.ImageDraw, summary: YearSummary) -> None:
    untimed = [f"Hours leave out {counted(summary.untimed, 'film')}."] if summary.minutes and summary.untimed else []
    draw.line((_LEFT, _BOTTOM, _RIGHT, _BOTTOM), _RULE, 3)
    for at, line in enumerate(textwrap.wrap(" ".join([MADE_WITH, *untimed, *summary.credits]), 122)):
        _SMALL._replace(size=29).write(draw, _LEFT, _BOTTOM + 64 + at * 42, line)
