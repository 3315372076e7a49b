"""Parsing the ranges of years, lengths, stars and dates in a query, and labelling them."""

import re
from collections.abc import Sequence
from datetime import date
from functools import reduce
from operator import or_

from engine.catalogue.titles import FIRST_YEAR, LAST_YEAR
from engine.errors import MatineeError
from engine.query.model import Bounds, ParsedRange
lazy from engine.catalogue.traits import Array

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
LAST_DAY = 99_999_999
MAX_MINUTES = 100_000
YEAR_PATTERN = r"(?:19|20)[0-9]{2}"
_DECADE = r"([0-9]{2})?([0-9]0)['’]?s"
_NUMBER = r"[0-9]{1,6}(?:\.[0-9]+)?"
_DAY = r"[0-9]{4}(?:-[0-9]{1,2}(?![0-9])){0,2}"
_NAMED_MONTH = r"([a-z]{3,})\.?,?[ -]*([0-9]{4})"


def within(values: Array, bounds: Sequence[Bounds]) -> Array:
    """Which values are within any of the bounds."""
    found: Array = reduce(or_, [(values >= low) & (values <= high) for low, high in bounds])
    return found


def read_years(text: str) -> tuple[int, int]:
    """Years as typed: 1990-1999, 1994, 1990s, 90s, 2010- or -1960."""
    text = text.strip().lower()
    if decade := re.fullmatch(_DECADE, text):
        first = int((decade[1] or ("20" if decade[2] < "30" else "19")) + decade[2])
        return first, first + 9
    if ends := _ends("[0-9]{4}", text):
        first, last = int(ends[0] or FIRST_YEAR), int(ends[1] or LAST_YEAR)
        if first <= last:
            return first, last
    raise MatineeError(f"“{text}” is not a range of years. Write 1990-1999, 1994, 1990s or 2010-.")


def written_years(first: int, last: int) -> str:
    """The text that `read_years` would read as these years."""
    if first == last:
        return str(first)
    if (first, last) == (FIRST_YEAR, LAST_YEAR):
        return f"{first}-"
    return f"{first if first != FIRST_YEAR else ''}-{last if last != LAST_YEAR else ''}"


def years_between(first: int, last: int) -> ParsedRange:
    return ParsedRange(Bounds(first, last), _range_label(first, last, Bounds(FIRST_YEAR, LAST_YEAR)))


def minutes_between(shortest: float, longest: float) -> ParsedRange:
    return ParsedRange(Bounds(shortest, longest), f"{_range_label(shortest, longest, Bounds(1, MAX_MINUTES))} min")


def parse_year_range(text: str) -> ParsedRange:
    return years_between(*read_years(text))


def parse_minutes_range(text: str) -> ParsedRange:
    """A single number is an upper limit."""
    bounds = _parse_numbers(f"-{text}" if text.isdecimal() else text, Bounds(1, MAX_MINUTES))
    if bounds is None:
        raise MatineeError(f"“{text}” is not a number of minutes. Write -100, 90-120 or 150-.")
    return minutes_between(*bounds)


def parse_stars_range(text: str) -> ParsedRange:
    scale = Bounds(0.5, 5)
    bounds = _parse_numbers(text.replace(",", ".").replace("½", ".5").replace("+", "-"), scale)
    if bounds is None or any(end * 2 % 1 for end in bounds):
        raise MatineeError(f"“{text}” is not a rating from 0.5 to 5 in half stars. Write 4, 4-5 or -2.5.")
    return ParsedRange(bounds, f"{_range_label(*bounds, scale)}★")


def parse_age(text: str) -> ParsedRange:
    if not re.fullmatch("[0-9]{1,2}", text):
        raise MatineeError(f"“{text}” is not an age. Write the age of the youngest viewer, such as age:7.")
    return ParsedRange(Bounds(int(text), int(text)), str(int(text)))


def parse_date_range(text: str) -> ParsedRange:
    plain = text.strip().lower()
    if (named := re.fullmatch(_NAMED_MONTH, plain)) and (month := _month_number(named[1])):
        plain = f"{named[2]}-{month:02}"
    if ends := _ends(_DAY, plain):
        first, last = ends
        bounds = Bounds(
            _day_bounds(first, text).low if first else 1, _day_bounds(last, text).high if last else LAST_DAY
        )
        if bounds.low <= bounds.high:
            label = first if first == last else f"{first} to {last}"
            return ParsedRange(bounds, label if first and last else f"from {first}" if first else f"up to {last}")
    raise _not_a_date(text)


def _ends(value: str, text: str) -> tuple[str, str] | None:
    """The ends of a range of values that match a pattern. An open end is empty, and a single value is both ends."""
    if re.fullmatch(value, text):
        return text, text
    found = re.fullmatch(rf"({value})?\s*(?:-|–|\.\.|to)\s*({value})?", text)
    return (found[1] or "", found[2] or "") if found and (found[1] or found[2]) else None


def _month_number(name: str) -> int | None:
    return next((number for number, month in enumerate(MONTHS, 1) if month.startswith(name)), None)


def _day_bounds(part: str, typed: str) -> Bounds:
    """The first and last day of a year, a month or a day."""
    year, *rest = map(int, part.split("-"))
    month, day = [*rest, 1, 1][:2]
    try:
        date(year, month, day)
    except ValueError:
        raise _not_a_date(typed) from None
    last_month, last_day = [*rest, 99, 99][:2]
    return Bounds(year * 10_000 + month * 100 + day, year * 10_000 + last_month * 100 + last_day)


def _not_a_date(text: str) -> MatineeError:
    return MatineeError(f"“{text}” is not a date. Write 2022, 2022-03, 2022-03-14 or 2021-06..2022.")


def _parse_numbers(text: str, scale: Bounds) -> Bounds | None:
    if not (ends := _ends(_NUMBER, text.strip())):
        return None
    low, high = float(ends[0] or scale.low), float(ends[1] or scale.high)
    return Bounds(max(low, scale.low), high) if max(low, scale.low) <= high <= scale.high else None


def _range_label(low: float, high: float, scale: Bounds) -> str:
    if low == high:
        return f"{low:g}"
    if low == scale.low:
        return f"up to {high:g}"
    return f"from {low:g}" if high == scale.high else f"{low:g}-{high:g}"
