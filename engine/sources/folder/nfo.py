"""Reading the .nfo file that a media manager or a release leaves beside a film."""

import re
from pathlib import Path
from xml.etree import ElementTree

from engine.catalogue.film import Film
from engine.text import LONGEST_NAME

_MOST_BYTES = 1 << 20
_IMDB = re.compile(r"(?:imdb\.[a-z.]+/(?:\w+/)?title/|>\s*)tt(\d{7,9})(?!\d)", re.IGNORECASE)
_TMDB = re.compile(r"themoviedb\.org/movie/(\d{1,9})(?!\d)", re.IGNORECASE)
_NOT_FILMS = ("episodedetails", "musicvideo")
_END = b"</movie>"


def read_nfo(path: Path) -> Film | None:
    """What the file says about its film, which may be nothing. None if it is about an episode or a music video."""
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES)
    # Kodi allows an address after the XML.
    xml, end, _ = data.lstrip().partition(_END)
    # Addresses are ASCII in every encoding, apart from the zero bytes of UTF-16.
    text = data.replace(b"\0", b"").decode("latin-1")
    try:
        root = ElementTree.fromstring(xml + end)
    except ElementTree.ParseError, ValueError, LookupError:
        return Film("", imdb=_only_id(_IMDB, text), tmdb=_only_id(_TMDB, text))
    if root.tag in _NOT_FILMS:
        return None
    # Only the root's own children, since actors and collections have ids too.
    fields = {(each.get("type") or each.tag).lower(): (each.text or "").strip() for each in root}
    ids = (fields.get(name, "") for name in ("imdb", "imdbid", "imdb_id", "id", "uniqueid", "unknown"))
    imdb = next((_number(each[2:]) for each in ids if each.startswith("tt")), None)
    original = fields.get("originaltitle", "")[:LONGEST_NAME]
    return Film(
        title=fields.get("title", "")[:LONGEST_NAME],
        year=_number(fields.get("year", "")[:4]) or _number(fields.get("premiered", "")[:4]),
        imdb=imdb or _only_id(_IMDB, text[len(xml) :]),
        tmdb=_number(fields.get("tmdb") or fields.get("tmdbid", "")) or _only_id(_TMDB, text[len(xml) :]),
        other_titles=(original,) if original else (),
        runtime=_number(fields.get("runtime", "")),
    )


def _number(text: str) -> int | None:
    return (int(text) or None) if text.isdecimal() and len(text) < 10 else None


def _only_id(pattern: re.Pattern[str], text: str) -> int | None:
    """Text that names several films does not say which one this is."""
    found = set(map(int, pattern.findall(text)))
    return found.pop() if len(found) == 1 else None
