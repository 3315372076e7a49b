"""Reading a typed list, with one film on each line, into the rows of a table."""

import re
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.errors import AmbiguousFileError
from engine.importing.answers import Answers
from engine.importing.tables.headings import medium_from_headings, status_from_headings
from engine.importing.tables.table import ImportContext, kind_from_name
from engine.importing.typed_logs.film_line import TICKED, UNTICKED, TypedFilm, add_remarks, lone_value, parse_film_line
from engine.importing.typed_logs.lines import YEAR, TypedLine, one_film_per_line
from engine.importing.typed_logs.outline import Outline, heading_level_of
from engine.importing.typed_logs.title_splitter import TitleSplitter
from engine.importing.typed_logs.unclear_scores import apply_numbers_answer
from engine.tables import NumberedRow

_MAX_FILMS_IN_A_DAY = 3
_MAX_REMARK_LENGTH = 120
_MAY_BE_UNSEEN = re.compile(
    r"(?i)(\bnot|\bnever|n['’]t)( yet)? (seen|watched)\b|\b(want|need|plan|have|yet|going|like)\w* to (see|watch)\b"
    r"|^\W*to (see|watch)\b|\b(unseen|unwatched|watchlist|recommends|recommended by)\b"
)


class _Above(NamedTuple):
    """What the lines above a film say: a date or a rating, and the headings from the outermost in."""

    values: dict[str, str]
    headings: list[str]


@dataclass
class TypedList:
    rows: list[NumberedRow] = field(default_factory=list)
    # The lines that are neither a film, a film's note nor a heading.
    stray_lines: list[TypedLine] = field(default_factory=list)
    # How many of the rows have a year, a score, an IMDb link or the title of a well-known film.
    recognised: int = 0
    guessed_years: frozenset[int] = frozenset()
    # The lines with a date that was left in the note, though it may be the date of a viewing.
    dates_in_notes: list[int] = field(default_factory=list)
    # If this is set, the rows depend on a guess that the user must confirm.
    question: AmbiguousFileError | None = None


def read_list(items: list[TypedLine], path: PurePosixPath, context: ImportContext, answers: Answers) -> TypedList:
    result, films = TypedList(), list[TypedFilm]()
    items = [part for item in items for part in one_film_per_line(item)]
    outline, splitter = Outline(items, context, answers), TitleSplitter(context, answers)
    # The headings in effect, by level. The file's name is the outermost one, if it says whether the films were seen.
    headings: dict[int, str] = {}
    if (named := kind_from_name(path.name)) in ("watched", "watchlist") and not answers.kind:
        headings[0] = str(named)
    # The line of the film that later lines may add notes to, and the last line that gave a film its date or score.
    current: TypedLine | None = None
    last_value_line = -1
    year_watched = ""
    # If a line with only a date or a score comes before any film, such lines apply to the films below them.
    values_above: dict[str, str] = {}
    above: list[_Above] = []
    for item, following in zip_longest(items, items[1:]):
        name, value = lone_value(item, context)
        film = parse_film_line(item, year_watched, context, starts_with_scores=outline.starts_with_scores)
        is_plain = not (item.is_marked or item.heading_level or film.has_film_details)
        ends_a_block = item.line == last_value_line + 1 and (following is None or following.line > item.line + 1)
        if name and (item.heading_level or name in values_above or not films):
            values_above[name], current = value, None
        elif name and current and not getattr(films[-1], name):
            setattr(films[-1], name, value)
            last_value_line = item.line
        elif (current and outline.is_note(item, film, current)) or (
            ends_a_block and is_plain and not context.is_title(film.title)
        ):
            add_remarks(films[-1], item.text)
        elif outline.is_heading(item, film, following):
            level = item.heading_level or heading_level_of(item)
            year_watched = found_year[0] if (found_year := re.search(rf"\b{YEAR}\b", item.text)) else year_watched
            headings = {higher: text for higher, text in headings.items() if higher < level} | {level: item.text}
            current, values_above = None, dict.fromkeys(values_above, "")
        elif not film.title or (outline.is_bulleted and is_plain):
            result.stray_lines.append(item)
        else:
            film.medium = film.medium or medium_from_headings([*headings.values()])
            film.date = film.date or (films[-1].date if films and films[-1].line == film.line and current else "")
            splitter.apply(film)
            films.append(film)
            above.append(_Above(dict(values_above), [*headings.values()]))
            current = item
    about_numbers = apply_numbers_answer(films, answers.numbers, path)
    _fill_from_above(films, above, answers)
    result.rows = [(film.line, cells) for film in films for cells in film.rows]
    known = [film for film in films if film.has_film_details or context.is_film(film.title)]
    result.recognised = sum(1 + len(film.other_dates) for film in known)
    result.dates_in_notes = [film.line for film in films if film.has_date_in_notes]
    result.guessed_years = frozenset(film.line for film in films if film.is_year_guessed)
    result.question = outline.question(path) or splitter.question(path) or about_numbers
    return result


def _fill_from_above(films: list[TypedFilm], above: list[_Above], answers: Answers) -> None:
    # One date over a whole list is the day on which the list was written.
    is_a_diary = len({each.values.get("date") for each in above} - {None, ""}) > 1 or len(films) <= _MAX_FILMS_IN_A_DAY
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
        if is_bare and not film.status:
            # As a status, a remark such as "Tom recommends" is asked about unless its meaning is clear.
            film.status = next(filter(_may_say_unseen, film.notes[:1]), "")


def _may_say_unseen(remark: str) -> bool:
    """Anything long is a review, which only a film that was seen can have."""
    return len(remark) <= _MAX_REMARK_LENGTH and bool(_MAY_BE_UNSEEN.search(remark))
