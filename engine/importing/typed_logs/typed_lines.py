"""A list as a person types it: one film on each line, with whatever they put around the title."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import islice, zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.matching import match
from engine.dates import is_month_name
from engine.errors import AmbiguousFileError
from engine.importing.answers import Answers
from engine.importing.tables.column_types import TELEVISION, is_date, is_month, is_year
from engine.importing.tables.headings import (
    is_period,
    is_specific,
    kind_from_heading,
    medium_from_headings,
    status_from_headings,
)
from engine.importing.tables.table import ImportContext, kind_from_name
from engine.importing.typed_logs.decorations import before_pictures, undecorated
from engine.stars import read_score
from engine.tables import NumberedRow
from engine.text import LONGEST_NAME, plain_digits

HEADER = ("Title", "Year", "Rating", "Date", "Status", "Note", "Tags", "IMDb id", "Type")
TICKED, UNTICKED = "ticked", "unticked"
_MARKER = re.compile(r"(?:[-*+–—]\s+|[•◦▪‣·●○]\s*|#?\d{1,3}[.)]\s+|#\d{1,3}\s+|\d{1,3}[.)](?=[A-Z][a-z]))")
_BOX = re.compile(r"(?:(?P<open>\[ ?\]|[☐□⬜❌✗])|\[[xX✓]\]|[☑☒✓✔✅]|x(?= [A-Z]))\ufe0f?\s*")
# A mark such as [-] or ? means something only to the person who wrote it.
_OWN_MARK = re.compile(r"(\[[^\w\s]\]|[?!~]+) +")
_CLOSING_TICK = re.compile(r"\s*[☑✓✔✅]\ufe0f?")
_ADDRESS = re.compile(r"<?https?://[^\s>]+>?")
_YEAR = r"(?:18[89]\d|19\d\d|20\d\d)"
_BRACKETED_YEAR = re.compile(
    rf"(?<=\S)\s*[(\[（](?:(?P<before>[^()\[\]]{{1,60}}), )?(?P<year>{_YEAR})"
    r"(?:[,;] ?(?P<after>[^()\[\]]{1,60}))?[)\]）]"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"(?<![\w/])(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\1(?:\d{{4}}|\d\d)|\d{{4}}年\d\d?月\d\d?日"
    rf"|{_DAY} (?:de |of )?[^\W\d]{{3,12}}\.?,? (?:de )?\d{{4}}|[^\W\d]{{3,9}}\.? {_DAY},? \d{{4}})(?![\w/])"
)
_DAY_AND_MONTH = re.compile(
    rf"({_DAY} (?P<one>[^\W\d]{{3,12}})|(?P<other>[^\W\d]{{3,9}})\.? {_DAY}|\d\d?[/.]\d\d?\.?)"
    r"(?=:| [-–—|] |\t|(?:(?<=/\d)|(?<=/\d\d)) )"
)
_FRACTION = re.compile(r"(\d\d?)/(\d\d?)(?=[\s:])")
_NUMBER = r"\d{1,3}(?:[.,]\d\d?)?½?"
_STATED_SCORE = re.compile(
    rf"(?<![\w/.])(?:{_NUMBER} ?(?:/ ?|out of )(?:100|10|20|5|4)(?![\d/])"
    rf"|{_NUMBER} ?(?:stars?\b|[★⭐]\ufe0f?(?![★⭐])))"
    r"|(?:[★⭐]\ufe0f?)+½?☆*|(?<!\S)(?:\*{2,5}½?|\*½)(?!\S)"
)
_BRACKETED_SCORE = re.compile(rf"[(\[](?:(?i:rating|score):+ ?)?({_NUMBER}%?)[)\]]")
_LEADING_SCORE = re.compile(rf"(?i:(?:rating|score|rated):? ?)?({_NUMBER}%?)(?=$|\s*[-–—|;:]\s|,\s|\t)")
_SEPARATOR = re.compile(r"\s[-–—|]+\s|\t+|[,;:]\s")
# Where a title may end and a remark begin, and where a prefix, such as a series or a day, may end and a title begin.
_AFTER_TITLE = re.compile(r" [-–—|] | [(\[]|[,:] (?=[a-z\d])")
_BEFORE_TITLE = re.compile(r" [-–—|=>]+ |: |(?<=\d)[.,)\]]? |\t")
_CLOSING_NUMBER = re.compile(r"( [-–—|]|[,:]) \d\d?$")
_NEXT_FILM = re.compile(rf"(?<=\d{{4}}\))(?:[,;]| [+/&]| and) (?=[A-Z][^()]{{1,80}}\({_YEAR}\))")
_PUBLIC_SCORE = re.compile(r"(?i)\b(imdb|tmdb|rt|tomatoes|metacritic|letterboxd)\b\W*((rating|score)\W*)?$")
_STATED_YEAR = re.compile(rf"(?i)(?:year|released): ({_YEAR})")
_STATED_STATUS = re.compile(
    r"(?i)[(\[]?((un|not (yet )?)?(seen|watched)( yet)?|not yet|(want )?to (watch|see)|watchlist)[)\]]?"
)
_TAG = re.compile(r"(?<=\s)#([^\W\d][\w/-]*)")
_AROUND = " \t-–—|,;:"
_WEEKDAY = re.compile(r"(?i)^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\.?,? ")
_CLOSING_DECIMAL = re.compile(r" \d[.,]\d$")
_LEADS_TO_DATE = re.compile(r"(?i)\b(watched|seen|saw it|on)( on)?:?\s*$")
_ABOUT_FILMS = re.compile(r"(?i)\b(films|movies|filme|pel[ií]culas|(film|movie) (log|diary|list|journal))\b")
# Markdown's headings have levels 1 to 6.
_BELOW_MARKDOWN = 7
_MAX_IN_A_DAY, _MAX_SPLITS = 3, 4
_LAST_YEAR_AS_A_TITLE = "2012"
_MAX_LINE_LENGTH = 4 * LONGEST_NAME


@dataclass
class TypedLine:
    line: int
    text: str
    # How far it is indented, and whether a bullet, a number or a box starts it.
    depth: int = 0
    is_marked: bool = False
    heading_level: int = 0
    is_struck_out: bool = False
    address: str = ""


@dataclass
class _Film:
    line: int
    title: str = ""
    year: str = ""
    rating: str = ""
    date: str = ""
    status: str = ""
    notes: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    imdb: str = ""
    medium: str = ""
    is_year_guessed: bool = False

    @property
    def is_sure(self) -> bool:
        """Whether the line has more than words on it."""
        return bool(self.year or self.rating or self.imdb)

    @property
    def cells(self) -> list[str]:
        return [
            self.title,
            self.year,
            self.rating,
            self.date,
            self.status,
            "\n".join(self.notes),
            ",".join(self.tags),
            self.imdb,
            self.medium,
        ]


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


def is_marked(line: str) -> bool:
    """Whether a bullet, a number or a box starts it."""
    return bool(_MARKER.match(line) or _BOX.match(line))


def plain_items(lines: list[tuple[int, str]]) -> list[TypedLine]:
    items = []
    for number, line in lines:
        text = line.strip()
        if re.search(r"\w|★", text):
            marker = _MARKER.match(text)
            depth = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
            items.append(TypedLine(number, text[marker.end() :] if marker else text, depth, is_marked(text)))
    return items


def read_items(items: list[TypedLine], path: PurePosixPath, context: ImportContext, answers: Answers) -> TypedList:
    found, films = TypedList(), list[_Film]()
    items = [part for item in items for part in _one_film_each(item)]
    layout, splits = _Layout(items, context, answers), _Splits(context, answers)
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
        name, value = _lone_value(item, context)
        film = _film(item, year_watched, context, starts_with_scores=layout.starts_with_scores)
        ends_a_block = item.line == stacked + 1 and (following is None or following.line > item.line + 1)
        if name and (item.heading_level or name in leading or not films):
            leading[name], opened = value, None
        elif name and opened and not getattr(films[-1], name):
            setattr(films[-1], name, value)
            stacked = item.line
        elif (opened and layout.is_note(item, film, opened)) or (
            ends_a_block and not (item.is_marked or item.heading_level or film.is_sure or context.is_title(film.title))
        ):
            _add_remarks(films[-1], item.text)
        elif layout.is_heading(item, film, following):
            level = item.heading_level or _level_of(item)
            year_watched = found_year[0] if (found_year := re.search(rf"\b{_YEAR}\b", item.text)) else year_watched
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


def _one_film_each(item: TypedLine) -> list[TypedLine]:
    """Split a line such as "Heat (1995), Casino (1995)"."""
    text = undecorated(item.text[:_MAX_LINE_LENGTH]) + item.text[_MAX_LINE_LENGTH:]
    first, *others = [text] if len(text) > _MAX_LINE_LENGTH else _NEXT_FILM.split(text)
    box = _BOX.match(first)
    return [
        replace(item, text=first),
        *(replace(item, text=(box[0] if box else "") + text, address="") for text in others),
    ]


def _fill_from_above(films: list[_Film], above: list[_Above], answers: Answers) -> None:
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


def _lone_value(item: TypedLine, context: ImportContext) -> tuple[str, str]:
    """The name and the value of a date or a score that has a line to itself."""
    text = _WEEKDAY.sub("", item.text.strip(_AROUND))
    name = "date" if _DATE.fullmatch(text) and is_date(text) else "rating" if _STATED_SCORE.fullmatch(text) else ""
    return (name, text) if name and not context.is_title(text) else ("", "")


class _Layout:
    """Which lines of a list are headings, and which are notes."""

    def __init__(self, items: list[TypedLine], context: ImportContext, answers: Answers) -> None:
        self._first, self._context, self._is_title = items[:1], context, context.is_title
        self._indented = answers.indented
        self.is_bulleted = 2 * sum(item.is_marked for item in items) >= sum(not item.heading_level for item in items)
        self._months = sum(is_month(item.text.strip(_AROUND)) for item in items if not item.is_marked)
        # "4/5 Heat" starts with a score only if all such lines do. Otherwise it starts with a date.
        fractions = [found for item in items if (found := _FRACTION.match(item.text))]
        scales = {found[2] if int(found[1]) <= int(found[2]) else "" for found in fractions}
        self.starts_with_scores = scales in ({"5"}, {"10"})
        # Indented lines that could be notes or films, each with the line above it.
        self._unclear: dict[int, str] = {}

    def question(self, path: PurePosixPath) -> AmbiguousFileError | None:
        if self._indented or not self._unclear:
            return None
        choices = {
            "notes": "They are notes on the film above them",
            "groups": "They are films, and the line above them names a group",
            "films": "They are films, and so is the line above them",
        }
        cause = f"The indented lines in {path} could be notes or films:"
        return AmbiguousFileError(cause, "indented", choices, details=[*self._unclear.values()])

    def _note_unclear(self, parent: TypedLine, child: TypedLine) -> None:
        self._unclear[child.line] = f"“{child.text[:30]}” under “{parent.text[:30]}”"

    def is_note(self, item: TypedLine, film: _Film, parent: TypedLine) -> bool:
        if item.heading_level or not (parent.heading_level or item.depth > parent.depth):
            return False
        if item.is_marked and (film.year or _BOX.match(item.text)):
            return False
        if item.depth > parent.depth and self._context.is_film(film.title, film.year):
            self._note_unclear(parent, item)
            return self._indented == "notes"
        return not (self._indented == "films" and item.is_marked)

    def _is_group(self, item: TypedLine, film: _Film, child: TypedLine) -> bool:
        """Whether a line with another indented under it is the name of a group of films."""
        is_a_film = bool(film.status) or self._is_title(film.title)
        has_year_or_box = _BRACKETED_YEAR.search(child.text) or _BOX.match(child.text)
        if item.text.endswith(":") or (has_year_or_box and child.is_marked):
            if not is_a_film:
                return True
        elif is_a_film and not self._context.is_film(child.text):
            return False
        self._note_unclear(item, child)
        return self._indented in ("groups", None)

    def _is_film_heading(self, item: TypedLine, film: _Film, following: TypedLine | None) -> bool:
        """Whether a heading such as "## Heat" is a film. "## Crime" over a list of films is not."""
        has_films = following and (
            following.is_marked
            or following.heading_level > item.heading_level
            or (
                not following.heading_level
                and (_BRACKETED_YEAR.search(following.text) or self._is_title(following.text))
            )
        )
        return not has_films and item not in self._first and self._context.is_film(film.title)

    def is_heading(self, item: TypedLine, film: _Film, following: TypedLine | None) -> bool:
        text, is_first = item.text.strip(_AROUND), item in self._first
        is_a_film = bool(film.rating or film.imdb or _BRACKETED_YEAR.search(text))
        if item.heading_level:
            return not (is_a_film or self._is_film_heading(item, film, following)) or bool(_ABOUT_FILMS.search(text))
        child = following if following and following.depth > item.depth and not following.heading_level else None
        if item.is_marked:
            is_label = is_period(text) or kind_from_name(text)
            return child is not None and not is_a_film and bool(is_label or self._is_group(item, film, child))
        if is_month(text):
            return self._months > 1 or " " in text or not self._is_title(text)
        if is_year(text):
            return is_first or not self._is_title(text) or plain_digits(text) > _LAST_YEAR_AS_A_TITLE
        if is_a_film or film.date or len(text.split()) > 8 or (self._is_title(text) and not item.text.endswith(":")):
            return False
        is_named = (
            kind_from_name(text) or kind_from_heading(text) == "watchlist" or medium_from_headings([text])
        ) and len(text.split()) <= 4
        is_above_bullets = self.is_bulleted and following is not None and following.is_marked
        if item.text.endswith(":") or is_named or is_above_bullets or (is_first and _ABOUT_FILMS.search(text)):
            return True
        return child is not None and not child.is_marked and self._is_group(item, film, child)


class _Splits:
    """Lines such as "Rocky - Creed", whose title could be the first part, the last part or the whole."""

    def __init__(self, context: ImportContext, answers: Answers) -> None:
        self._context, self._answer = context, answers.split
        self._lines: list[str] = []
        self._examples: dict[str, str] = {}

    def question(self, path: PurePosixPath) -> AmbiguousFileError | None:
        if self._answer or not self._lines:
            return None
        choices = {part: f"The {part} part, as in “{title[:40]}”" for part, title in sorted(self._examples.items())}
        choices["whole"] = f"All of it, as in “{self._lines[0][:50]}”"
        cause = f"Which part is the title in these lines of {path}?"
        return AmbiguousFileError(cause, "split", choices, details=self._lines)

    def apply(self, film: _Film) -> None:
        """Use the part that the user chose, or the other part on a line where only that one is a film."""
        if film.medium or film.imdb or not (parts := self._parts(film)):
            return
        self._lines.append(film.title)
        self._examples = {part: title for part, (title, _) in parts.items()} | self._examples
        if self._answer != "whole":
            film.title, rest = parts.get(self._answer or "") or next(iter(parts.values()))
            notes, film.notes = film.notes, []
            _add_remarks(film, rest)
            film.notes += notes

    def _parts(self, film: _Film) -> dict[str, tuple[str, str]]:
        """The parts that are titles of films, each with the rest of the text."""
        context, text = self._context, film.title
        if context.catalogue is None or (context.is_known(text) and (film.year or not _CLOSING_NUMBER.search(text))):
            return {}
        parts = {}
        for found in [] if film.year else islice(_AFTER_TITLE.finditer(text), _MAX_SPLITS):
            if context.is_title(text[: found.start()]):
                parts["first"] = text[: found.start()], text[found.start() :]
        for found in islice(_BEFORE_TITLE.finditer(text), _MAX_SPLITS):
            if not text[found.end() :].isdecimal() and context.is_film(text[found.end() :], film.year):
                parts.setdefault("last", (_unquoted(text[found.end() :]), text[: found.end()]))
        if parts and film.year and match(context.catalogue, Film(text, int(film.year))).row is not None:
            return {}
        return parts


def _level_of(heading: TypedLine) -> int:
    """For a heading with no markup. Years come inside named sections, and months inside years."""
    if kind_from_heading(heading.text) or is_specific(heading.text):
        return _BELOW_MARKDOWN + 3 * heading.depth
    return _BELOW_MARKDOWN + 3 * heading.depth + (1 if re.search(_YEAR, heading.text) else 2)


def _film(item: TypedLine, year_watched: str, context: ImportContext, *, starts_with_scores: bool) -> _Film:
    film, text = _Film(item.line, status=TICKED if item.is_struck_out else ""), item.text
    if box := _BOX.match(text):
        film.status, text = UNTICKED if box["open"] else TICKED, text[box.end() :]
    elif mark := _OWN_MARK.match(text):
        film.status, text = f"the mark {mark[1]}", text[mark.end() :]
    text, beyond = text[:_MAX_LINE_LENGTH], text[_MAX_LINE_LENGTH:]
    if imdb := re.search(r"imdb\.com/\S*?(tt\d{7,9})", f"{item.address} {text}"):
        film.imdb = imdb[1]
    text, ticks = _CLOSING_TICK.subn("", _ADDRESS.sub("", text))
    film.status = TICKED if ticks else film.status
    if (weekday := _WEEKDAY.match(text)) and _DATE.match(text[weekday.end() :]):
        text = text[weekday.end() :]
    if (day := _DATE.match(text)) and is_date(day[0]) and text[day.end() :].strip(_AROUND):
        film.date, text = day[0], text[day.end() :]
    elif (
        (day := _DAY_AND_MONTH.match(text))
        and not (starts_with_scores and _FRACTION.match(text))
        and is_month_name(day["one"] or day["other"] or "jan")
        and not context.is_title(_BRACKETED_YEAR.split(text)[0])
    ):
        joint = "/" if "/" in day[0] else "." if day[0][-1].isdigit() and not day["other"] else " "
        film.date, text = f"{day[0].rstrip('.')}{joint}{year_watched}".rstrip(joint), text[day.end() :]
    text = text.strip(_AROUND)
    if (score := _STATED_SCORE.match(text)) and text[score.end() :].strip(_AROUND) and not context.is_title(text):
        film.rating, text = score[0], text[score.end() :].strip(_AROUND)
    rest = _take_title(film, text, context)
    if TELEVISION.match(rest.strip(_AROUND + "()[]")) or (
        TELEVISION.search(film.title) and not context.is_title(film.title)
    ):
        film.medium = "series"
    _add_remarks(film, rest + beyond)
    return film


def _take_title(film: _Film, text: str, context: ImportContext) -> str:
    """Set the film's title and year, and return the text that follows them."""
    if dated := _BRACKETED_YEAR.search(text):
        film.title, film.year = _unquoted(text[: dated.start()]), dated["year"]
        return " - ".join(filter(None, (text[dated.end() :], dated["before"], dated["after"])))
    is_whole = context.is_title(text) or (_CLOSING_NUMBER.search(text) and context.is_known(text))
    end = len(text) if is_whole else min([before_pictures(text), *_ends_of_title(text)])
    if (score := _CLOSING_DECIMAL.search(text, 0, end)) and not is_whole and context.is_title(text[: score.start()]):
        end = score.start()
    title, rest = text[:end].strip(_AROUND), text[end:].strip(_AROUND)
    if is_year(rest[:4]) and not rest[4:5].strip(_AROUND) and not _DATE.match(rest):
        film.year, rest = rest[:4], rest[4:]
    elif re.search(rf". {_YEAR}$", title) and int(title[-4:]) <= date.today().year and not context.is_title(title):
        title, film.year, film.is_year_guessed = title[:-5], title[-4:], True
    film.title = _unquoted(title)
    return rest


def _ends_of_title(text: str) -> Iterator[int]:
    """Where something starts that is not part of a title."""
    for pattern in (_STATED_SCORE, _BRACKETED_SCORE, _TAG):
        if (found := pattern.search(text)) and found.start():
            yield found.start()
    if (day := _DATE.search(text)) and day.start() and is_date(day[0]):
        lead = _LEADS_TO_DATE.search(text[: day.start()])
        yield len(text[: lead.start() if lead else day.start()].rstrip(" (["))
    for separator in _SEPARATOR.finditer(text):
        value = _SEPARATOR.split(text[separator.end() :], 1)[0].strip()
        if is_year(value) or (len(value) < 5 and read_score(value)):
            yield separator.start()
            return


def _unquoted(title: str) -> str:
    title = title.strip(_AROUND)
    return title[1:-1] if len(title) > 2 and title[0] + title[-1] in ('""', "“”", "«»", "„“", "《》", "『』") else title


def _add_remarks(film: _Film, text: str) -> None:
    """Take a date, a score and tags from what follows a title. The rest is a note."""
    if not text.strip(_AROUND):
        return
    if not film.date and (day := _DATE.search(text)) and is_date(day[0]):
        film.date, text = day[0], _without(_LEADS_TO_DATE.sub("", text[: day.start()]), text[day.end() :])
    if not film.rating:
        text = text.lstrip(_AROUND)
        scores = (*_STATED_SCORE.finditer(text), *_BRACKETED_SCORE.finditer(text), _LEADING_SCORE.match(text))
        own = (
            each for each in scores if each and not _PUBLIC_SCORE.search(text[max(each.start() - 30, 0) : each.start()])
        )
        if found := next(own, None):
            before = re.sub(r"(?i)\b(rating|score|rated):*\s*$", "", text[: found.start()])
            film.rating, text = found[found.lastindex or 0], _without(before, text[found.end() :])
    film.tags += _TAG.findall(f" {text}")
    note = _TAG.sub("", f" {text}").strip(_AROUND)
    if (year := _STATED_YEAR.fullmatch(note)) and not film.year:
        film.year = year[1]
    elif (status := _STATED_STATUS.fullmatch(note)) and not film.status:
        film.status = status[1]
    elif note:
        film.notes.append(note)


def _without(before: str, after: str) -> str:
    """The text either side of something that was taken out, without the brackets that were around it."""
    if before.rstrip().endswith(("(", "[")) and after.lstrip().startswith((")", "]")):
        before, after = before.rstrip()[:-1], after.lstrip()[1:]
    return " - ".join(filter(None, (before.strip(_AROUND), after.strip(_AROUND + "."))))
