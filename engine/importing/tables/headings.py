"""What the headings above a list's films say about them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from engine.dates import is_month_name
from engine.importing.mapping import Meaning, TableKind
from engine.importing.tables.column_types import is_month, is_year, meaning_of, medium_of
from engine.importing.tables.table import kind_from_name
from engine.text import LONGEST_NAME

_FILM_WORDS = re.compile(r"films?|movies?|filme|pel[ií]culas|cinema")
# Words that any list of films could have in its heading.
_FILLER = re.compile(
    rf"{_FILM_WORDS.pattern}|\d+(s|st|nd|rd|th)?|my|our|the|of|in|i|ve|have|all|time|top|best|favou?rites?|list|log"
    r"|diary|journal|reviews?|ratings?|week|sheet\d*|watched|seen|read|played|to|watch|watchlist"
)


def is_period(heading: str) -> bool:
    text = heading.strip(" :")
    return is_year(text) or is_month(text)


def is_specific(heading: str) -> bool:
    """False for a heading such as "My films" or "March 2024", which any list could have."""
    return bool(_specific_words(heading))


def are_list_headings(cells: list[str]) -> bool:
    """True for "Watched, To watch" or "2023, 2024" over lists side by side, but not "Film watched, Watched with"."""
    headings = [cell.strip() for cell in cells if cell.strip()]
    kinds = [kind_from_name(text) for text in headings if not (is_year(text) or is_month(text))]
    return len(headings) > 1 and len(kinds) == len(set(kinds) & {"watched", "watchlist"})


@lru_cache(maxsize=100)
def kind_from_heading(heading: str) -> TableKind | None:
    """Whether the heading says that its films were seen, or are still to be seen."""
    if (named := kind_from_name(heading)) in ("watched", "watchlist"):
        return named
    meaning = meaning_of(heading.strip(" :").lower()) if is_specific(heading) else None
    return "watchlist" if meaning is Meaning.WATCHLIST else "watched" if meaning else None


def medium_from_headings(headings: Sequence[str]) -> str:
    """The medium named by the nearest heading, such as "TV shows" or "Books 2024". Empty for films."""
    for heading in reversed(headings):
        if any(map(_FILM_WORDS.fullmatch, _words(heading))):
            break
        if medium_of(name := "".join(_specific_words(heading))):
            return name
    return ""


def status_from_headings(headings: Sequence[str], given: TableKind | None, *, has_date: bool, is_bare: bool) -> str:
    """A film's status, by the nearest heading that says whether it was seen. `given` is the user's --kind.

    If the headings leave that unclear, their own text becomes the status, so that the user is asked what it means.
    """
    has_user_said = given in ("watched", "watchlist")
    index = max((index for index, heading in enumerate(headings) if kind_from_heading(heading)), default=-1)
    kind, inner = kind_from_heading(headings[index]) if index >= 0 else None, headings[index + 1 :]
    if kind == "watchlist" and (has_date or any(map(is_period, inner))):
        # Some people call their diary a "watch list".
        return str(given) if has_user_said else f"{headings[index].strip(' :')} (with dates)"
    unclear = [heading.strip(" :") for heading in inner if is_specific(heading)]
    may_be_other_medium = any(medium_of(word) for heading in unclear for word in _words(heading))
    if unclear and is_bare and not given and (kind != "watched" or may_be_other_medium):
        return " / ".join(unclear)
    return kind or ""


def _words(heading: str) -> list[str]:
    return re.findall(r"\w+", heading[:LONGEST_NAME].lower())


@lru_cache(maxsize=100)
def _specific_words(heading: str) -> tuple[str, ...]:
    return tuple(word for word in _words(heading) if not (_FILLER.fullmatch(word) or is_month_name(word)))
