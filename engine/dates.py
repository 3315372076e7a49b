"""Parsing dates, both as people type them and as files store them."""

import re
import warnings
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum

lazy from dateutil import parser

from engine.errors import AmbiguousFileError, MatineeError
from engine.tables import BLANKS
from engine.text import plain_digits

_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.\- ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
_WITHOUT_YEAR = re.compile(r"(\d{1,2})([/.\-])(\d{1,2})\.?")
_MONTH_NAME_WITHOUT_YEAR = re.compile(
    r"\d{1,2}(st|nd|rd|th|\.)?( of |[ -])?[a-z]+\.?|[a-z]+\.?[ -]?\d{1,2}(st|nd|rd|th)?"
)
# A rating typed where a date belongs: 4, 4.5, 4½, 3/5, 8/10, ★★★. For a date, 04.05 and 4.5. still work.
_RATING = re.compile(r"(10|\d)([.,]\d|½)?( ?stars?)?|[1-5]([.,]5|½)?/5|(10|[1-9])([.,]5)?/10|[★*]+½?")
_AGO = re.compile(r"(\d{1,4}|an?) (day|week)s? ago")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_AND_NAMED_MONTH = re.compile(
    r"(?P<day>\d\d?)(\.|er)? (de )?(?P<month>[^\W\d]+)\.? (de )?(?P<year>\d{4})( ?[гr]\.)?"
)
_ENGLISH_MONTHS = "january february march april may june july august september october november december"
# In German, French, Spanish, Italian, Portuguese, Dutch, Polish and Russian.
_MONTH_NAMES = (
    "januar janvier janv enero ene gennaio janeiro januari stycznia января",
    "februar février févr febrero febbraio fevereiro februari lutego февраля",
    "märz mars marzo março maart marca марта",
    "avril avr abril abr aprile kwietnia апреля",
    "mai mayo maggio maio mei maja мая",
    "juni juin junio giugno junho czerwca июня",
    "juli juillet juil julio luglio julho lipca июля",
    "août agosto ago augustus sierpnia августа",
    "septembre septiembre settembre setembro września сентября",
    "oktober okt octobre octubre ottobre outubro października октября",
    "novembre noviembre novembro listopada ноября",
    "dezember dez décembre déc diciembre dic dicembre dezembro grudnia декабря",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_DAYS_BACK = {"today": 0, "tonight": 0, "now": 0, "yesterday": 1, "last night": 1, "last week": 7, "tomorrow": -1}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_FIRST_SCREENING = 1888


class DateOrder(StrEnum):
    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    YEAR_FIRST = "year-first"


ORDER_NAMES = {
    DateOrder.DAY_FIRST: "Day first (31/12/2024)",
    DateOrder.MONTH_FIRST: "Month first (12/31/2024)",
    DateOrder.YEAR_FIRST: "Year first (24/12/31)",
}


def typed_date(text: str, today: date | None = None, *, near: date | None = None) -> str | None:
    """The day that a person means by "yesterday", "last friday", "25 dec" or a date. None for no date.

    `near` is the date that is being corrected: a day and month alone are then in its year.
    """
    today, plain = today or date.today(), " ".join(plain_digits(text).lower().split())
    if plain in BLANKS or plain in ("no date", "undated"):
        return None
    if _RATING.fullmatch(plain):
        raise MatineeError(f"“{text.strip()}” looks like a rating, not a date. Write a date as 4 May or {today}.")
    weekday = plain.removeprefix("last ").removeprefix("on ")
    weekdays = [number for number, name in enumerate(_WEEKDAYS) if len(weekday) > 2 and name.startswith(weekday)]
    if plain in _DAYS_BACK:
        day = today - timedelta(_DAYS_BACK[plain])
    elif ago := _AGO.fullmatch(plain):
        day = today - timedelta((int(ago[1]) if ago[1].isdigit() else 1) * (7 if ago[2] == "week" else 1))
    elif weekdays:
        days_back = (today.weekday() - weekdays[0]) % 7
        day = today - timedelta(7 if days_back == 0 and plain.startswith("last") else days_back)
    else:
        day = _written_date(plain_digits(text).strip(), today, (near or today).year)
    if day > today:
        raise MatineeError(f"{day} is in the future.")
    return day.isoformat()


def neighbouring_days(day: str) -> list[str]:
    """The day before and the day after."""
    return [str(date.fromisoformat(day) + timedelta(gap)) for gap in (-1, 1)]


def _written_date(text: str, today: date, year: int) -> date:
    try:
        if found := _WITHOUT_YEAR.fullmatch(text):
            start = f"{found[1]}{found[2]}{found[3]}{found[2]}"
        elif _MONTH_NAME_WITHOUT_YEAR.fullmatch(text.lower()):
            start = f"{text} "
        else:
            return _typed_day(text)
        day = _typed_day(f"{start}{year}")
        return day if day <= today else _typed_day(f"{start}{year - 1}")
    except AmbiguousFileError as question:
        raise MatineeError(
            f"“{text}” could have {_list_orders(question.choices)} first. Write it as YYYY-MM-DD."
        ) from None
    except MatineeError:
        raise MatineeError(f"“{text}” is not a date. Try yesterday, last friday, 25 dec or {today}.") from None


def _typed_day(text: str) -> date:
    # People who type a two-digit year first use dashes.
    return date.fromisoformat(parse_datetime(text, date_order([text], year_first="-" in text))[:10])


def _list_orders(orders: Iterable[str]) -> str:
    parts = {DateOrder.DAY_FIRST: "the day", DateOrder.MONTH_FIRST: "the month", DateOrder.YEAR_FIRST: "the year"}
    return " or ".join(parts[DateOrder(order)] for order in orders)


def _numeric_dates(texts: Iterable[str]) -> list[re.Match[str]]:
    return [found for text in texts if (found := _NUMERIC_DATE.match(plain_digits(text).strip()))]


def _in_order(found: re.Match[str], order: DateOrder) -> date | None:
    """The date when read in that order, or None if that is impossible."""
    first, second, third = int(found[1]), int(found[3]), int(found[4])
    try:
        if order is DateOrder.YEAR_FIRST:
            return date(_full_year(first), second, third) if len(found[1]) == len(found[4]) == 2 else None
        day, month = (first, second) if order is DateOrder.DAY_FIRST else (second, first)
        return date(_full_year(third), month, day)
    except ValueError:
        return None


def _full_year(year: int) -> int:
    if year > 99:
        return year
    return 2000 + year if 2000 + year <= date.today().year else 1900 + year


def needs_order(texts: Iterable[str]) -> bool:
    """Whether any of the texts is a numeric date like 01/02/24, whose order matters."""
    return any(_NUMERIC_DATE.match(plain_digits(text).strip()) for text in texts)


def date_order(needed: Iterable[str], others: Iterable[str] = (), *, year_first: bool = True) -> DateOrder:
    """The order in which a file writes dates such as 01/02/24. `others` are more dates that may show it.

    Raises AmbiguousFileError if more than one order fits and they give different days.
    """
    numeric = _numeric_dates(needed)
    if not numeric:
        return DateOrder.DAY_FIRST
    candidates = [{order: _in_order(found, order) for order in DateOrder} for found in numeric + _numeric_dates(others)]
    # A value that is not a date in any order says nothing about the order.
    candidates = [each for each in candidates if any(each.values())]
    orders = [order for order in DateOrder if all(each[order] for each in candidates)]
    # A diary is unlikely to go back to 1931, so 31/12/24 has its year last.
    if not year_first or any((day := each[DateOrder.YEAR_FIRST]) and day.year < 2000 for each in candidates):
        orders = [order for order in orders if order is not DateOrder.YEAR_FIRST]
    # No country that writes dots puts the month first.
    if DateOrder.DAY_FIRST in orders and all(found[2] == "." for found in numeric):
        orders = [order for order in orders if order is not DateOrder.MONTH_FIRST]
    orders = orders or [DateOrder.DAY_FIRST, DateOrder.MONTH_FIRST]
    for found in numeric:
        if len({_in_order(found, order) for order in orders} - {None}) > 1:
            cause = f"The date {found[0]} could have {_list_orders(orders)} first."
            raise AmbiguousFileError(cause, "dates", {order.value: ORDER_NAMES[order] for order in orders})
    return orders[0]


def parse_datetime(text: str, order: DateOrder = DateOrder.DAY_FIRST) -> str:
    """A date, or a date and local time, in ISO form. A time with a zone is moved to this machine's."""
    try:
        moment = _parse(plain_digits(text).strip(), order)
        if moment.tzinfo:
            moment = _local_time(moment)
        if not _FIRST_SCREENING <= moment.year <= date.today().year + 50:
            raise ValueError
    except ValueError, ArithmeticError, OSError:
        raise MatineeError(f"“{text[:40]}” is not a date") from None
    return moment.isoformat(timespec="seconds").removesuffix("T00:00:00")


def _local_time(moment: datetime) -> datetime:
    # Windows has no local time before 1970, so use the offset of the same day in 1972, a leap year.
    supported = moment if moment.year > 1970 else moment.replace(year=1972)
    return moment.astimezone(supported.astimezone().tzinfo).replace(tzinfo=None)


def month_number(word: str) -> int | None:
    word = word.lower().rstrip(".")
    english = (
        index for index, name in enumerate(_ENGLISH_MONTHS.split(), 1) if len(word) > 2 and name.startswith(word)
    )
    return _MONTHS.get(word) or next(english, None)


def is_month_name(word: str) -> bool:
    return month_number(word) is not None


def _normalised(text: str) -> str:
    """Rewrite a date with a foreign month name, or in a Chinese, Japanese or Korean form, as year-month-day."""
    # Notion appends the name of the time zone, which needs no conversion.
    text = re.sub(r" ?\([A-Z]{2,5}([+-][\d:]+)?\)$", "", text)
    text = re.sub(r"^(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?)[日일.]?", r"\1-\2-\3", text)
    found = _DAY_AND_NAMED_MONTH.match(text)
    if found and (month := _MONTHS.get(found["month"].lower())):
        return f"{found['year']}-{month:02}-{int(found['day']):02}{text[found.end() :]}"
    return text


def _parse(text: str, order: DateOrder) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(int(text[:5]))
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        # Seconds or milliseconds since 1970, as media servers write them.
        return datetime.fromtimestamp(int(text[:10]), UTC)
    if re.match(r"\d{4}-\d\d-\d\d(T|$)", text):
        return datetime.fromisoformat(text)
    text = _normalised(text)
    if found := _NUMERIC_DATE.match(text):
        day = (
            _in_order(found, order) or _in_order(found, DateOrder.DAY_FIRST) or _in_order(found, DateOrder.MONTH_FIRST)
        )
        if day is None:
            raise ValueError
        text = f"{day}{text[found.end() :]}"
    if len(re.findall(r"(?<![+\d])(?<!:\d\d-)(?<!:\d\d -)\d{4}", text)) > 1:
        raise ValueError  # several dates, the second of which the parser would take for a time zone
    if re.fullmatch(r"\D*(19|20)\d\d\D*", text):
        raise MatineeError(f"“{text[:40]}” has no day")
    # What is missing from the text is taken from the default, so two different defaults reveal it.
    with warnings.catch_warnings(action="ignore"):
        one, other = (parser.parse(text[:80], default=datetime(2000 + 4 * n, 1 + 2 * n, 1 + n)) for n in (0, 1))
    if one != other:
        raise MatineeError(f"“{text[:40]}” is only part of a date")
    return one
