"""Dates as people type them and as files spell them."""

import re
import warnings
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from engine.errors import AmbiguousFileError, MatineeError
from engine.tables import BLANKS

_IN_NUMBERS = re.compile(r"(\d{1,2})([/.\- ]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)")
_AGO = re.compile(r"(\d{1,4}|an?) (day|week)s? ago")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_BACK = {"today": 0, "tonight": 0, "now": 0, "yesterday": 1, "last night": 1, "last week": 7, "tomorrow": -1}
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_FIRST_SCREENING = 1888


class PartialDateError(MatineeError):
    """A date without its day or its year."""


def typed_date(text: str, today: date | None = None) -> str | None:
    """The day that a person means by "yesterday", "last friday", "25 dec" or a date. None for no date."""
    today, plain = today or date.today(), " ".join(text.lower().split())
    if plain in BLANKS or plain in ("no date", "undated"):
        return None
    weekday = plain.removeprefix("last ").removeprefix("on ")
    weekdays = [number for number, name in enumerate(_WEEKDAYS) if len(weekday) > 2 and name.startswith(weekday)]
    if plain in _DAYS_BACK:
        day = today - timedelta(_DAYS_BACK[plain])
    elif ago := _AGO.fullmatch(plain):
        day = today - timedelta((int(ago[1]) if ago[1].isdigit() else 1) * (7 if ago[2] == "week" else 1))
    elif weekdays:
        day = today - timedelta((today.weekday() - weekdays[0]) % 7 or 7 * plain.startswith("last"))
    else:
        day = _spelled(text.strip(), today)
    if day > today:
        raise MatineeError(f"{day} is in the future.")
    return day.isoformat()


def _spelled(text: str, today: date) -> date:
    try:
        if re.fullmatch(r"\d{1,2}(st|nd|rd|th)? [a-z]+|[a-z]+ \d{1,2}(st|nd|rd|th)?", text.lower()):
            day = date.fromisoformat(read_moment(f"{text} {today.year}", day_first=True)[:10])
            return day if day <= today else date.fromisoformat(read_moment(f"{text} {today.year - 1}", True)[:10])
        return date.fromisoformat(read_moment(text, is_day_first([text]))[:10])
    except AmbiguousFileError:
        raise MatineeError(f"“{text}” could have the day or the month first. Write it as YYYY-MM-DD.") from None
    except MatineeError:
        raise MatineeError(f"“{text}” is not a date. Try yesterday, last friday, 25 dec or {today}.") from None


def is_day_first(needed: Iterable[str], others: Iterable[str] = ()) -> bool:
    """Which way round a file writes dates such as 01/02/2024. Its `others` dates may settle it."""
    doubtful = [found for text in needed if (found := _IN_NUMBERS.match(text.strip()))]
    if not doubtful:
        return True
    known = doubtful + [found for text in others if (found := _IN_NUMBERS.match(text.strip()))]
    day_first = any(int(found[3]) <= 12 < int(found[1]) <= 31 for found in known)
    month_first = any(int(found[1]) <= 12 < int(found[3]) <= 31 for found in known)
    if day_first != month_first:
        return day_first
    unclear = [each for each in doubtful if int(each[1]) != int(each[3]) and max(int(each[1]), int(each[3])) <= 12]
    # Nowhere that writes dots puts the month first.
    if not unclear or (not month_first and all(found[2] == "." for found in unclear)):
        return True
    raise AmbiguousFileError(
        f"The date {unclear[0][0]} could have the day or the month first.",
        "dates",
        {"day-first": "Day first (31/12/2024)", "month-first": "Month first (12/31/2024)"},
    )


def read_moment(text: str, day_first: bool) -> str:
    """A date, or a date and local time, in ISO form. A time with a zone is moved to this machine's."""
    try:
        moment = _parsed(text.strip(), day_first)
        if moment.tzinfo:
            moment = moment.astimezone().replace(tzinfo=None)
        if not _FIRST_SCREENING <= moment.year <= date.today().year + 50:
            raise ValueError
    except (ValueError, ArithmeticError, OSError):
        raise MatineeError(f"“{text[:40]}” is not a date") from None
    return moment.isoformat(timespec="seconds").removesuffix("T00:00:00")


def _parsed(text: str, day_first: bool) -> datetime:
    if re.fullmatch(r"\d{5}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(int(text[:5]))
    if re.match(r"\d{4}-\d\d-\d\d(T|$)", text):
        return datetime.fromisoformat(text)
    if found := _IN_NUMBERS.match(text):
        day, month = int(found[1]), int(found[3])
        if (not day_first and day <= 12) or month > 12:
            day, month = month, day
        year, this_year = int(found[4]), date.today().year
        year += 0 if year > 99 else 2000 if 2000 + year <= this_year else 1900
        text = f"{year:04}-{month:02}-{day:02}{text[found.end() :]}"
    if len(re.findall(r"(?<![+\d])(?<!:\d\d-)(?<!:\d\d -)\d{4}", text)) > 1:
        raise ValueError  # several dates, the second of which the parser would take for a time zone
    if re.fullmatch(r"\D*(19|20)\d\d\D*", text):
        raise PartialDateError(f"“{text[:40]}” has no day")
    from dateutil import parser

    # What is missing from the text is taken from the default, so two defaults show it up.
    with warnings.catch_warnings(action="ignore"):
        one, other = (parser.parse(text[:80], default=datetime(2000 + 4 * n, 1 + 2 * n, 1 + n)) for n in (0, 1))
    if one != other:
        raise PartialDateError(f"“{text[:40]}” is only part of a date")
    return one
