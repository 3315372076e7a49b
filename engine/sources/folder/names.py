"""Reading a film's ids, title and year from the name of its file or folder."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date

lazy import PTN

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
# At the start, or after a director or a series.
_YEAR_BEFORE_TITLE = re.compile(r"(?:^| - )(?:[(\[](\d{4})[)\]][ .-]*|(\d{4})(?: ?- ?|\. ))(?=\S)")
_YEAR_OR_FIRST_WORD = re.compile(r"(\d{4})[ .](?=\S)")
_LEADING_NUMBER = re.compile(r"^(?:(?:0\d|\d{3}|#\d{1,3})[ .-]+|\d{1,3}(?:\. | ?- |\) ))(?=\S)")
# When it was recorded from television, which is not the film's year.
_CLOSING_DATE = re.compile(r"(?<=[^\s(\[])[ .-]+(?:20\d\d-\d\d-\d\d|20\d{6})(?:[ .T-]+\d\d[\d.: -]*)?$")
_ALSO_KNOWN_AS = re.compile(r" (?:aka|a k a) ", re.IGNORECASE)
_ASIDE = re.compile(r" *[(\[][^()\[\]]*[)\]]")
# What is left of "(Mann, 1995)" once the year is cut off.
_UNCLOSED = re.compile(r"(?<=.)[(\[][^()\[\]]*$")
# A title in another script, followed by one in Latin letters.
_TWO_SCRIPTS = re.compile(r"(.*[\u0370-\u1dff\u2e80-\ud7ff]\S*) +([A-Za-z0-9].*[A-Za-z].*|[A-Za-z]{2})")
_EDITION = re.compile(
    r"(?<!^the)[ -]+(?:the )?(?:criterion(?: collection)?"
    r"|(?:director|collector)['’]?s (?:edition|cut)"
    r"|(?:special|ultimate|extended|\d+th anniversary|theatrical|final) (?:edition|cut|version))$",
    re.IGNORECASE,
)
# What editions, disc labels, rippers and file managers add. The parser does not know these.
_ENDING = re.compile(r"[ -]+(?:ws|fs|d\d|t\d\d|copy|redux)$", re.IGNORECASE)
_NAMELESS = re.compile(r"(?:movie|film|video|main|feature|title|vts|[a-z]\d_t)?[ _t\d-]*", re.IGNORECASE)
_TECHNICAL_PARTS = ("resolution", "quality", "codec")
_EDGES = " .,-–_[({"


def ids_in(name: str) -> tuple[int | None, int | None]:
    """The IMDb and TMDB ids."""
    imdb, tmdb = _IMDB.search(name), _TMDB.search(name)
    return int(imdb[1]) if imdb else None, int(tmdb[1]) if tmdb else None


def is_nameless(name: str) -> bool:
    """Whether it is what rippers call a file when they do not know the film, such as title_t00."""
    return bool(_NAMELESS.fullmatch(name)) and not name.isdigit()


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

    def with_year(title: str, year: int | None, *, parse: bool = parse) -> list[Film]:
        titles = (title, *(_parsed(title) if parse else ()))
        return [Film(each, year) for title in titles for each in _variations(title, is_dated=bool(year)) if each]

    dated = list(_dated(text))
    found = [film for each in dated for film in with_year(*each, parse=parse and each == dated[0])]
    first_word = _YEAR_OR_FIRST_WORD.match(text) if _YEAR.match(text) else None
    if not (dated or first_word):
        found = with_year(text, None)
    elif not bracketed_year(text):
        # The number may belong to the title, as in Wonder Woman 1984 and 2001 A Space Odyssey. If it does not, it
        # must count as the year, or a remake would be taken for the original.
        number = str(dated[0][1]) if dated else text[:4]
        at = text.rindex(number)
        whole = text[: at + 4] if at else text
        found += [film for film in with_year(whole, None, parse=parse and not dated) if number in film.title]
        if first_word:
            found += with_year(text[first_word.end() :], int(first_word[1]))
    return list(dict.fromkeys(found))


def _cleaned(name: str) -> str:
    # macOS stores an accent apart from its letter.
    text = unicodedata.normalize("NFC", storable(name, "file's name"))
    text = _SITE.sub("", _TAG.sub("", text)).replace("_", " ").replace("%20", " ")
    return _CLOSING_DATE.sub("", " ".join(text.split()))


def _dated(text: str) -> Iterator[tuple[str, int | None]]:
    """A title for each number that may be the year."""
    latest, bracketed = date.today().year + 1, bracketed_year(text)
    years = [found for found in _YEAR.finditer(text) if int(found[0]) <= latest]
    for found in reversed(years):
        if bracketed in (None, int(found[0])) and (title := text[: found.start()].rstrip(_EDGES)).strip(_EDGES):
            yield title, int(found[0])
    if before := _YEAR_BEFORE_TITLE.search(text):
        yield text[before.end() :], int(before[1] or before[2])


def _parsed(text: str) -> Iterator[str]:
    """The text without the words that releases add."""
    parts = PTN.parse(text := _GROUP.sub("", text), standardise=False)
    starts = [text.find(parts[name]) for name in _TECHNICAL_PARTS if isinstance(parts.get(name), str)]
    yield from (text[:start] for start in sorted(starts, reverse=True) if start > 0)
    # Words left over mean that the parser cut the title short, as it does at the "English" of The English Patient.
    if starts or parts.keys().isdisjoint(("excess", "encoder")):
        yield parts.get("title", "")


def _variations(title: str, *, is_dated: bool) -> Iterator[str]:
    """The title, and then the title without what people put around it."""
    title = " ".join(re.sub(r"\.(?=\S)", " ", title).split())
    # These go before anything is tried, or Heat - Director's Cut is taken for a film called Director's Cut.
    title = _EDITION.sub("", _UNCLOSED.sub("", _GROUP.sub("", title)).strip(_EDGES))
    yield title
    title = _ENDING.sub("", _EDITION.sub("", _ASIDE.sub("", title).strip(_EDGES)))
    yield title
    if is_dated or title.startswith("0"):
        yield (title := _LEADING_NUMBER.sub("", title))
    yield from _ALSO_KNOWN_AS.split(title)
    if is_dated:
        yield title.rpartition(" - ")[2]  # after a director, a series or a translation
    if both := _TWO_SCRIPTS.fullmatch(title):
        yield from (both[2], both[1])
