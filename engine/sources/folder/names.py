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
_YEAR = re.compile(r"(?<![0-9A-Z])(?<!\dx)(?:18[89]|19\d|20\d)\d(?![0-9A-Za-z])")
_BRACKETED_YEAR = re.compile(r"[(\[](\d{4})[)\]]")
_LEADING_YEAR = re.compile(r"(?:[(\[](\d{4})[)\]][ .-]*|(\d{4})(?: ?- ?|\. ))(?=\S)")
_LEADING_NUMBER = re.compile(r"^(?:0\d[ .-]+|\d{1,3}(?:\. | ?- |\) ))(?=\S)")
_ASIDE = re.compile(r" *[(\[][^()\[\]]*(?:[)\]]|$)")
# A title in another script, followed by one in Latin letters.
_TWO_SCRIPTS = re.compile(r"(.*[\u0370-\u1dff\u2e80-\ud7ff]\S*) +([A-Za-z0-9].*[A-Za-z].*|[A-Za-z]{2})")
# Endings that the parser does not know: editions, disc labels, and what rippers, recorders and file managers add.
_ENDING = re.compile(
    r"[ -]+(?:(?:the )?(?:special|ultimate|collector'?s|\d+th anniversary|theatrical|final) (?:edition|cut|version)"
    r"|ws|fs|d\d|t\d\d|\d{8}(?: \d{4,6})?|copy)$",
    re.IGNORECASE,
)
_TECHNICAL_PARTS = ("resolution", "quality", "codec")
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
    if found and parse:
        title, year = found[0]
        found += [(each, year) for each in _parsed(title)]
    if not found:
        found += [(title, None) for title in (text, *(_parsed(text) if parse else ()))]
    elif not bracketed_year(text):
        # The number in Wonder Woman 1984 is not a year.
        found.append((text[: text.rindex(str(found[0][1])) + 4], None))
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
    if leading := _LEADING_YEAR.match(text):
        yield text[leading.end() :], int(leading[1] or leading[2])


def _parsed(text: str) -> Iterator[str]:
    """The text without the words that releases add."""
    import PTN

    parts = PTN.parse(text := _GROUP.sub("", text), standardise=False)
    starts = [text.find(parts[name]) for name in _TECHNICAL_PARTS if isinstance(parts.get(name), str)]
    yield from (text[:start] for start in sorted(starts, reverse=True) if start > 0)
    # Words left over mean that the parser cut the title short, as it does at the "English" of The English Patient.
    if starts or parts.keys().isdisjoint(("excess", "encoder")):
        yield parts.get("title", "")


def _variations(title: str, *, is_dated: bool) -> Iterator[str]:
    """The title, and then the title without what people put around it."""
    title = " ".join(re.sub(r"\.(?=\S)", " ", title).split())
    title = _GROUP.sub("", title).strip(_EDGES)
    yield title
    title = _ENDING.sub("", _ASIDE.sub("", title).strip(_EDGES))
    yield title
    if is_dated or title.startswith("0"):
        yield (title := _LEADING_NUMBER.sub("", title))
    if is_dated:
        yield title.rpartition(" - ")[2]  # after a director, a series or a translation
    if both := _TWO_SCRIPTS.fullmatch(title):
        yield from (both[2], both[1])
