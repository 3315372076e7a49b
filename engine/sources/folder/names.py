"""Reading a film's ids, title and year from the name of its file or folder."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date

from engine.catalogue.film import Film
from engine.text import storable

_IMDB = re.compile(r"(?<![a-z0-9])tt(\d{7,9})(?!\d)", re.IGNORECASE)
_TMDB = re.compile(r"[\[({]tmdb(?:id)?[-= ](\d{1,9})[\])}]", re.IGNORECASE)
# Ids and editions, as Plex and Jellyfin write them.
_TAG = re.compile(r"[\[({](?:imdb|tmdb|tvdb|edition-|tt\d{7})[^\])}]*[\])}]|\btt\d{7,9}\b", re.IGNORECASE)
_SITE = re.compile(r"^\W*www\.[\w.]+\W*[-\]] *", re.IGNORECASE)
_GROUP = re.compile(r"^(?:\[[^\]]*\] *)+(?=[^\s\[(])")
# Not the 1920 of 1920x1080.
_YEAR = re.compile(r"(?<![0-9A-Za-z])(?:18[89]|19\d|20\d)\d(?![0-9A-Za-z])")
_BRACKETED_YEAR = re.compile(r"[(\[](\d{4})[)\]]")
_LEADING_YEAR = re.compile(r"(?:[(\[](\d{4})[)\]][ .-]*|(\d{4})(?: ?- ?|\. ))(?=\S)")
_LEADING_NUMBER = re.compile(r"^(?:0\d[ .-]+|\d{1,3}(?:\. | ?- |\) ))(?=\S)")
_ASIDE = re.compile(r" *[(\[][^()\[\]]*(?:[)\]]|$)")
# A title in another script, followed by one in Latin letters.
_TWO_SCRIPTS = re.compile(r"(.*[\u0370-\u1dff\u2e80-\ud7ff]\S*) +([A-Za-z0-9].*[A-Za-z].*|[A-Za-z]{2})")
_EDGES = " .,-–_[({"


def ids_in(name: str) -> tuple[int | None, int | None]:
    """The IMDb and TMDB ids."""
    imdb, tmdb = _IMDB.search(name), _TMDB.search(name)
    return int(imdb[1]) if imdb else None, int(tmdb[1]) if tmdb else None


def has_year(name: str) -> bool:
    return bool(_YEAR.search(name))


def bracketed_year(name: str) -> int | None:
    """The year in "Heat (1995)", which is certainly not a part of the title."""
    return next((int(year) for year in _BRACKETED_YEAR.findall(name) if _YEAR.match(year)), None)


def readings(name: str, *, parse: bool = True) -> list[Film]:
    """The titles and years that a name may mean, the likeliest first.

    The parser knows the words that releases add, but also finds them in titles such as Charlotte's Web. So all the
    text before the year comes first. Without `parse`, the parser is not used, which is many times faster.
    """
    text = _cleaned(name)
    found = list(_dated(text))
    if not found or (not bracketed_year(text) and _YEAR.fullmatch(text[-4:])):
        found.append((text, None))  # the number in Wonder Woman 1984 is not a year
    if parse:
        found += _parsed(text, found[0][1])
    films = (Film(each, year) for title, year in found for each in _variations(title, is_dated=bool(year)) if each)
    return list(dict.fromkeys(films))


def _cleaned(name: str) -> str:
    # macOS stores an accent apart from its letter.
    text = unicodedata.normalize("NFC", storable(name, "file's name"))
    text = _SITE.sub("", _TAG.sub("", text)).replace("_", " ")
    return " ".join(text.split())


def _dated(text: str) -> Iterator[tuple[str, int | None]]:
    """A title for each number that may be the year."""
    latest, bracketed = date.today().year + 1, bracketed_year(text)
    years = [found for found in _YEAR.finditer(text) if int(found[0]) <= latest]
    for found in reversed(years):
        if bracketed in (None, int(found[0])) and (title := text[: found.start()].rstrip(_EDGES)).strip(_EDGES):
            yield title, int(found[0])
    if (leading := _LEADING_YEAR.match(text)) and len(years) == 1:
        yield text[leading.end() :], int(leading[1] or leading[2])


def _parsed(text: str, year: int | None) -> list[tuple[str, int | None]]:
    import PTN

    parts = PTN.parse(_GROUP.sub("", _LEADING_YEAR.sub("", text, 1) if year else text), standardise=False)
    return [(parts["title"], year)] if parts.get("title") else []


def _variations(title: str, *, is_dated: bool) -> Iterator[str]:
    """The title, and then the title without what people put around it."""
    title = " ".join(re.sub(r"\.(?=\S)", " ", title).split())
    title = _GROUP.sub("", title).strip(_EDGES)
    yield title
    title = _ASIDE.sub("", title).strip(_EDGES)
    yield title
    if is_dated or title.startswith("0"):
        yield (title := _LEADING_NUMBER.sub("", title))
    if both := _TWO_SCRIPTS.fullmatch(title):
        yield from (both[2], both[1])
