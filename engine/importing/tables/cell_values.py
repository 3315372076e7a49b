"""Parsing the kinds of cell that all services have."""

import re
from functools import lru_cache
from typing import NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.titles import FIRST_YEAR, LAST_YEAR
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.stars import nearest_stars, number
from engine.text import plain_digits, storable

YES = frozenset(
    ("yes", "y", "true", "1", "x", "ja", "oui", "si", "sí", "sì", "sim", "да", "tak", *"✓✔✅☑❤♥", "✔️", "☑️", "❤️")
)


def whole_number(text: str) -> int | None:
    """A count or an id, with or without the separators and the ".0" that spreadsheets add."""
    digits = re.sub(r"[.,]0{1,2}$|[.,'\s]", "", plain_digits(text))
    return int(digits) or None if digits.isdecimal() and len(digits) < 10 else None


def parse_year(text: str) -> int | None:
    year = whole_number(text.strip("()"))
    if text and not FIRST_YEAR <= (year or 0) <= LAST_YEAR:
        raise MatineeError(f"“{text[:40]}” is not a year")
    return year


def parse_imdb_id(text: str) -> int | None:
    """The number in "tt0113277" or in a URL. MovieLens leaves out the "tt", and spreadsheets drop the zeros."""
    found = re.search(r"\btt(\d{1,9})\b", text, re.IGNORECASE)
    return whole_number(found[1] if found else text)


def parse_title(text: str, imdb: int | None = None) -> str:
    if not text and not imdb:
        raise MatineeError("it has no title")
    return storable(" ".join(text.split()) or f"tt{imdb:07}", "title")


class ParsedRating(NamedTuple):
    stars: float
    # As the file gave it, such as "8/10".
    raw_score: str


@lru_cache(maxsize=1000)
def parse_rating(score: str, scale: int) -> ParsedRating:
    stars, plain = nearest_stars(score, scale), number(score)
    return ParsedRating(stars, storable(score, "rating") if plain is None else f"{plain:g}/{scale}")


def rated_record(film: Film, source: str, score: str, scale: int, when: str | None) -> Record:
    if not score:
        return Record(0, film)
    stars, raw_score = parse_rating(score, scale)
    return Record(0, film, stars=stars, rated_at=when, rating_source=source, raw_score=raw_score)


def text_at(item: object, *keys: str) -> str:
    """The value at a path of keys in some JSON, as text. Empty if there is no such value."""
    for key in keys:
        item = item.get(key) if isinstance(item, dict) else None
    return str(item) if isinstance(item, str | int | float) else ""


def known_date(text: str) -> str:
    """Services write the start of 1970 for a date that they do not know."""
    return "" if text.startswith(("1970-01-01", "01-01-1970")) else text
