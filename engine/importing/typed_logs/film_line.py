"""Reading one typed line: a film's title, and the year, date, score, tags and note around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from engine.dates import is_month_name
from engine.importing.tables.column_types import TELEVISION, is_date, is_year
from engine.importing.tables.table import ImportContext
from engine.importing.typed_logs.lines import CHECKBOX, MAX_LINE_LENGTH, YEAR, TypedLine, start_of_emoji
from engine.stars import read_score

HEADER = ("Title", "Year", "Rating", "Date", "Status", "Note", "Tags", "IMDb id", "Type")
TICKED, UNTICKED = "ticked", "unticked"
PUNCTUATION = " \t-–—|,;:"
# A mark such as [-] or ? means something only to the person who wrote it.
_CUSTOM_MARK = re.compile(r"(\[[^\w\s]\]|[?!~]+) +")
_TICK = re.compile(r"\s*[☑✓✔✅]\ufe0f?")
_URL = re.compile(r"<?https?://[^\s>]+>?")
BRACKETED_YEAR = re.compile(
    rf"(?<=\S)\s*[(\[（](?:(?P<before>[^()\[\]]{{1,60}}), )?(?P<year>{YEAR})"
    r"(?:[,;] ?(?P<after>[^()\[\]]{1,60}))?[)\]）]"
)
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    rf"(?<![\w/])(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\1(?:\d{{4}}|\d\d)|\d{{4}}年\d\d?月\d\d?日"
    rf"|{_DAY} (?:de |of )?[^\W\d]{{3,12}}\.?,? (?:de )?\d{{4}}|[^\W\d]{{3,9}}\.? {_DAY},? \d{{4}})(?![\w/])"
)
_DAY_AND_MONTH = re.compile(
    rf"({_DAY} (?P<month_last>[^\W\d]{{3,12}})|(?P<month_first>[^\W\d]{{3,9}})\.? {_DAY}|\d\d?[/.]\d\d?\.?)"
    r"(?=:| [-–—|] |\t|(?:(?<=/\d)|(?<=/\d\d)|(?<=\.)) )"
)
# After a title, 3/5 and 4.5 are scores, so a day and month need a month's name or a second dot.
_DAY_AND_MONTH_IN_REMARKS = re.compile(
    r"(?i)(?:^|(?<=[-–—|,;] )|(?<=[(\t]))\s*(?:(?:watched|seen) )?(?:on )?"
    rf"(?P<date>{_DAY} (?P<month_last>[^\W\d]{{3,12}})|(?P<month_first>[^\W\d]{{3,9}})\.? {_DAY}|\d\d?\.\d\d\.)"
    r"(?=\.?$|[,;:)\t]| [-–—|★⭐]| \d\S*/\d)"
)
_DAY_AND_MONTH_IN_A_SENTENCE = re.compile(
    rf"\b(?:{_DAY} (?P<month_last>[A-Z][^\W\d]+)|(?P<month_first>[A-Z][^\W\d]+) {_DAY}\b)"
)
_BEFORE_ANOTHER_DATE = re.compile(r"(?i)(?:[\s,;&+]|and|again|rewatch(?:ed)?|on)+")
FRACTION = re.compile(r"(\d\d?)/(\d\d?)(?=[\s:])")
_NUMBER = r"\d{1,3}(?:[.,]\d\d?)?½?"
_STATED_SCORE = re.compile(
    rf"(?<![\w/.])(?:{_NUMBER} ?(?:/ ?|out of )(?:100|10|20|5|4)(?![\d/])"
    rf"|{_NUMBER} ?(?:stars?\b|[★⭐]\ufe0f?(?![★⭐])))"
    r"|(?:[★⭐]\ufe0f?)+½?☆*|(?<!\S)(?:\*{2,5}½?|\*½)(?!\S)"
)
_BRACKETED_SCORE = re.compile(rf"[(\[](?:(?i:rating|score):+ ?)?({_NUMBER}%?)[)\]]")
_ENDS_A_FIELD = re.compile(r"(?i)(^|\s[-–—|]|\t|\b(rating|score|rated):*)\s*$")
_MORE_WORDS = re.compile(r"\s+(?!stars?\b)[^\W\d]")
_LEADING_SCORE = re.compile(rf"(?i:(?:rating|score|rated):? ?)?({_NUMBER}%?)(?=$|\s*[-–—|;:]\s|,\s|\t)")
_SEPARATOR = re.compile(r"\s[-–—|]+\s|\t+|[,;:]\s")
TRAILING_NUMBER = re.compile(r"( [-–—|]|[,:]) \d\d?$")
_PUBLIC_SCORE = re.compile(r"(?i)\b(imdb|tmdb|rt|tomatoes|metacritic|letterboxd)\b\W*((rating|score)\W*)?$")
_STATED_YEAR = re.compile(rf"(?i)(?:year|released): ({YEAR})")
_STATED_STATUS = re.compile(
    r"(?i)[(\[]?((un|not (yet )?)?(seen|watched)( yet)?|not yet|(want )?to (watch|see)|watchlist)[)\]]?"
)
_TAG = re.compile(r"(?<=\s)#([^\W\d][\w/-]*)")
_WEEKDAY = re.compile(r"(?i)^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\.?,? ")
_TRAILING_DECIMAL = re.compile(r" \d[.,]\d$")
_WORDS_BEFORE_DATE = re.compile(r"(?i)\b(watched|seen|saw it|on)( on)?:?\s*$")


@dataclass
class TypedFilm:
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
    # The year in the heading above, for dates that have none.
    year_watched: str = ""
    # The dates of further viewings.
    other_dates: list[str] = field(default_factory=list)

    @property
    def has_film_details(self) -> bool:
        """Whether the line has a year, a rating or an IMDb link, which show that it is a film."""
        return bool(self.year or self.rating or self.imdb)

    @property
    def rows(self) -> list[list[str]]:
        """A row for each viewing. The rating, notes and tags go with the first."""
        others = (replace(self, date=day, rating="", notes=[], tags=[]) for day in self.other_dates)
        return [each.cells for each in (self, *others)]

    @property
    def has_date_in_notes(self) -> bool:
        text = "\n".join(self.notes)
        has_full_date = any(is_date(day[0]) for day in _DATE.finditer(text))
        return has_full_date or any(map(_has_real_month, _DAY_AND_MONTH_IN_A_SENTENCE.finditer(text)))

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


def lone_value(item: TypedLine, context: ImportContext) -> tuple[str, str]:
    """("date", text) or ("rating", text) for a line that holds nothing else. Empty strings for any other line."""
    text = _WEEKDAY.sub("", item.text.strip(PUNCTUATION))
    name = "date" if _DATE.fullmatch(text) and is_date(text) else "rating" if _STATED_SCORE.fullmatch(text) else ""
    return (name, text) if name and not context.is_title(text) else ("", "")


def parse_film_line(
    item: TypedLine, year_watched: str, context: ImportContext, *, starts_with_scores: bool
) -> TypedFilm:
    film, text = TypedFilm(item.line, status=TICKED if item.is_struck_out else "", year_watched=year_watched), item.text
    if box := CHECKBOX.match(text):
        film.status, text = UNTICKED if box["open"] else TICKED, text[box.end() :]
    elif mark := _CUSTOM_MARK.match(text):
        film.status, text = f"the mark {mark[1]}", text[mark.end() :]
    text, overflow = text[:MAX_LINE_LENGTH], text[MAX_LINE_LENGTH:]
    if imdb := re.search(r"imdb\.com/\S*?(tt\d{7,9})", f"{item.imdb_url} {text}"):
        film.imdb = imdb[1]
    text, ticks = _TICK.subn("", _URL.sub("", text))
    film.status = TICKED if ticks else film.status
    film.date, text = _leading_date(text, year_watched, context, starts_with_scores=starts_with_scores)
    text = text.strip(PUNCTUATION)
    if (score := _STATED_SCORE.match(text)) and text[score.end() :].strip(PUNCTUATION) and not context.is_title(text):
        film.rating, text = score[0], text[score.end() :].strip(PUNCTUATION)
    rest = _take_title(film, text, context)
    if TELEVISION.match(rest.strip(PUNCTUATION + "()[]")) or (
        TELEVISION.search(film.title) and not context.is_title(film.title)
    ):
        film.medium = "series"
    add_remarks(film, rest + overflow)
    return film


def _leading_date(text: str, year_watched: str, context: ImportContext, *, starts_with_scores: bool) -> tuple[str, str]:
    """The date at the start of a line, if any, and the rest of the line. A date with no year gets `year_watched`."""
    if (weekday := _WEEKDAY.match(text)) and _DATE.match(text[weekday.end() :]):
        text = text[weekday.end() :]
    if (day := _DATE.match(text)) and is_date(day[0]) and text[day.end() :].strip(PUNCTUATION):
        return day[0], text[day.end() :]
    day = _DAY_AND_MONTH.match(text)
    if not day or (starts_with_scores and FRACTION.match(text)):
        return "", text
    if not _has_real_month(day) or context.is_title(BRACKETED_YEAR.split(text)[0]):
        return "", text
    return _with_year(day[0], year_watched), text[day.end() :]


def _has_real_month(day: re.Match[str]) -> bool:
    month = day["month_last"] or day["month_first"]
    return not month or is_month_name(month)


def _with_year(day_and_month: str, year: str) -> str:
    separator = next(each for each in " /." if each in day_and_month)
    return f"{day_and_month.rstrip('.')}{separator}{year}".rstrip(separator)


def _take_title(film: TypedFilm, text: str, context: ImportContext) -> str:
    """Set the film's title and year, and return the text that follows them."""
    if dated := BRACKETED_YEAR.search(text):
        film.title, film.year = unquoted(text[: dated.start()]), dated["year"]
        return " - ".join(filter(None, (text[dated.end() :], dated["before"], dated["after"])))
    is_all_title = context.is_title(text) or (TRAILING_NUMBER.search(text) and context.is_known(text))
    end = len(text) if is_all_title else min([start_of_emoji(text), *_ends_of_title(text)])
    if (
        (score := _TRAILING_DECIMAL.search(text, 0, end))
        and not is_all_title
        and context.is_title(text[: score.start()])
    ):
        end = score.start()
    title, rest = text[:end].strip(PUNCTUATION), text[end:].strip(PUNCTUATION)
    if is_year(rest[:4]) and not rest[4:5].strip(PUNCTUATION) and not _DATE.match(rest):
        film.year, rest = rest[:4], rest[4:]
    elif re.search(rf". {YEAR}$", title) and int(title[-4:]) <= date.today().year and not context.is_title(title):
        title, film.year, film.is_year_guessed = title[:-5], title[-4:], True
    film.title = unquoted(title)
    return rest


def _ends_of_title(text: str) -> Iterator[int]:
    """The positions where a score, a tag, a date or a year may end the title."""
    for pattern in (_STATED_SCORE, _BRACKETED_SCORE, _TAG):
        if (found := pattern.search(text)) and found.start():
            yield found.start()
    if (day := _DATE.search(text)) and day.start() and is_date(day[0]):
        lead = _WORDS_BEFORE_DATE.search(text[: day.start()])
        yield len(text[: lead.start() if lead else day.start()].rstrip(" (["))
    for separator in _SEPARATOR.finditer(text):
        value = _SEPARATOR.split(text[separator.end() :], 1)[0].strip()
        if is_year(value) or (len(value) < 5 and read_score(value)):
            yield separator.start()
            return


def unquoted(title: str) -> str:
    title = title.strip(PUNCTUATION)
    return title[1:-1] if len(title) > 2 and title[0] + title[-1] in ('""', "“”", "«»", "„“", "《》", "『』") else title


def add_remarks(film: TypedFilm, text: str) -> None:
    """Take a date, a score and tags from what follows a title. The rest is a note."""
    if not text.strip(PUNCTUATION):
        return
    if not film.date:
        text = _take_dates(film, text)
    if not film.rating:
        text = text.lstrip(PUNCTUATION)
        if found := next((score for score in own_scores(text) if not _is_inside_a_sentence(score)), None):
            before = re.sub(r"(?i)\b(rating|score|rated):*\s*$", "", text[: found.start()])
            film.rating, text = found[found.lastindex or 0], _without(before, text[found.end() :])
    film.tags += _TAG.findall(f" {text}")
    note = _TAG.sub("", f" {text}").strip(PUNCTUATION)
    if (year := _STATED_YEAR.fullmatch(note)) and not film.year:
        film.year = year[1]
    elif (status := _STATED_STATUS.fullmatch(note)) and not film.status:
        film.status = status[1]
    elif note:
        film.notes.append(note)


def _take_dates(film: TypedFilm, text: str) -> str:
    """Set the film's date, and those of further viewings that directly follow it. Returns the rest of the text."""
    if (day := _DATE.search(text)) and is_date(day[0]):
        film.date, end = day[0], day.end()
        while (gap := _BEFORE_ANOTHER_DATE.match(text, end)) and (other := _DATE.match(text, gap.end())):
            film.other_dates.append(other[0])
            end = other.end()
        return _without(_WORDS_BEFORE_DATE.sub("", text[: day.start()]), text[end:])
    if day := next(filter(_has_real_month, _DAY_AND_MONTH_IN_REMARKS.finditer(text)), None):
        film.date = _with_year(day["date"], film.year_watched)
        return _without(text[: day.start()], text[day.end() :])
    return text


def own_scores(text: str) -> Iterator[re.Match[str]]:
    """The scores in a remark, apart from those that it quotes from a site such as IMDb."""
    for score in (*_STATED_SCORE.finditer(text), *_BRACKETED_SCORE.finditer(text), _LEADING_SCORE.match(text)):
        if score and not _PUBLIC_SCORE.search(_text_before(score)):
            yield score


def _text_before(score: re.Match[str]) -> str:
    return score.string[max(score.start() - 30, 0) : score.start()]


def _is_inside_a_sentence(score: re.Match[str]) -> bool:
    """As in "slow, but a 10/10 cat", where the score may be for something other than the film."""
    has_words_after = _MORE_WORDS.match(score.string, score.end())
    return bool(score[0][0].isdigit() and has_words_after and not _ENDS_A_FIELD.search(_text_before(score)))


def _without(before: str, after: str) -> str:
    """Join the text on both sides of a value that was taken out, dropping any brackets around the value."""
    if before.rstrip().endswith(("(", "[")) and after.lstrip().startswith((")", "]")):
        before, after = before.rstrip()[:-1], after.lstrip()[1:]
    return " - ".join(filter(None, (before.strip(PUNCTUATION), after.strip(PUNCTUATION + "."))))
