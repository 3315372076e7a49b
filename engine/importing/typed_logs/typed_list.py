"""A list as a person types it: one film on each line, with whatever they put around the title."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.errors import AmbiguousFileError
from engine.importing.answers import Answers
from engine.importing.tables.headings import (
    medium_from_headings,
    status_from_headings,
)
from engine.importing.tables.table import ImportContext, kind_from_name
from engine.importing.typed_logs.film_line import TICKED, UNTICKED, FilmLine, add_remarks, lone_value, parse_film_line
from engine.importing.typed_logs.lines import YEAR, TypedLine, one_film_per_line
from engine.importing.typed_logs.outline import Outline, heading_level_of
from engine.importing.typed_logs.title_splitter import TitleSplitter
from engine.tables import NumberedRow

_MAX_IN_A_DAY = 3


class _Above(NamedTuple):
    """What the lines above a film say: a date or a rating, and the headings from the outermost in."""

    values: dict[str, str]
    headings: list[str]


@dataclass
class TypedList:
    rows: list[NumberedRow] = field(default_factory=list)
    # The lines that are neither a film, a film's note nor a heading.
    others: list[TypedLine] = field(default_factory=list)
    # How many of the rows have a year, a score, an IMDb link or the title of a well-known film.
    recognised: int = 0
    guessed_years: frozenset[int] = frozenset()
    # If this is set, the rows rest on a guess.
    question: AmbiguousFileError | None = None


def read_list(items: list[TypedLine], path: PurePosixPath, context: ImportContext, answers: Answers) -> TypedList:
    found, films = TypedList(), list[FilmLine]()
    items = [part for item in items for part in one_film_per_line(item)]
    layout, splits = Outline(items, context, answers), TitleSplitter(context, answers)
    # By level. The file's name counts as the outermost heading if it says what the films are.
    headings: dict[int, str] = {}
    if (named := kind_from_name(path.name)) in ("watched", "watchlist") and not answers.kind:
        headings[0] = str(named)
    # The film that further lines may be notes on, and the last line that gave a film its date or score.
    opened: TypedLine | None = None
    stacked = -1
    year_watched = ""
    # Lines with only a date or a score are about the films under them, if the first has no film above it.
    leading: dict[str, str] = {}
    above: list[_Above] = []
    for item, following in zip_longest(items, items[1:]):
        name, value = lone_value(item, context)
        film = parse_film_line(item, year_watched, context, starts_with_scores=layout.starts_with_scores)
        ends_a_block = item.line == stacked + 1 and (following is None or following.line > item.line + 1)
        if name and (item.heading_level or name in leading or not films):
            leading[name], opened = value, None
        elif name and opened and not getattr(films[-1], name):
            setattr(films[-1], name, value)
            stacked = item.line
        elif (opened and layout.is_note(item, film, opened)) or (
            ends_a_block and not (item.is_marked or item.heading_level or film.is_sure or context.is_title(film.title))
        ):
            add_remarks(films[-1], item.text)
        elif layout.is_heading(item, film, following):
            level = item.heading_level or heading_level_of(item)
            year_watched = found_year[0] if (found_year := re.search(rf"\b{YEAR}\b", item.text)) else year_watched
            headings = {higher: text for higher, text in headings.items() if higher < level} | {level: item.text}
            opened, leading = None, dict.fromkeys(leading, "")
        elif (
            layout.is_bulleted and not item.is_marked and not item.heading_level and not film.is_sure
        ) or not film.title:
            found.others.append(item)
        else:
            film.medium = film.medium or medium_from_headings([*headings.values()])
            film.date = film.date or (films[-1].date if films and films[-1].line == film.line and opened else "")
            splits.apply(film)
            films.append(film)
            above.append(_Above(dict(leading), [*headings.values()]))
            opened = item
    _fill_from_above(films, above, answers)
    found.rows = [(film.line, film.cells) for film in films]
    found.recognised = sum(film.is_sure or context.is_film(film.title) for film in films)
    found.guessed_years = frozenset(film.line for film in films if film.is_year_guessed)
    found.question = layout.question(path) or splits.question(path)
    return found


def _fill_from_above(films: list[FilmLine], above: list[_Above], answers: Answers) -> None:
    # One date over a whole list is the day on which the list was written.
    is_a_diary = len({each.values.get("date") for each in above} - {None, ""}) > 1 or len(films) <= _MAX_IN_A_DAY
    # If no line has an empty box, then lines with no tick beside ticked ones are still to be seen.
    has_boxes = any(film.status == UNTICKED for film in films)
    ticked_under = {tuple(each.headings) for film, each in zip(films, above, strict=True) if film.status == TICKED}
    for film, (values, headings) in zip(films, above, strict=True):
        is_ticked_off = not has_boxes and tuple(headings) in ticked_under
        film.date = film.date or (values.get("date", "") if is_a_diary else "")
        film.rating = film.rating or values.get("rating", "")
        is_bare = not (film.date or film.rating or film.medium or is_ticked_off)
        film.status = film.status or status_from_headings(
            headings, answers.kind, has_date=bool(film.date), is_bare=is_bare
        )
        if is_ticked_off and not film.date:
            film.status = film.status or UNTICKED
