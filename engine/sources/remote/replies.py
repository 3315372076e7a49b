"""Reading what servers send, where any value may be missing or of the wrong type."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.titles import FIRST_YEAR, LAST_YEAR, split_closing_year
from engine.errors import MatineeError
from engine.importing.tables.cell_values import text_at
from engine.progress import Progress
from engine.sources.adapter import Item, Listing
from engine.sources.remote.site import Site
from engine.text import LONGEST_NAME, counted, one_line

PAGE_SIZE = 500
MOST_FILMS, MOST_PAGES = 100_000, 1000
type Fields = dict[str, Any]
# Kodi puts the address of an archive or a disc image inside another address, encoding it again at each level.
_INNER_PASSWORD = re.compile(r"(%(?:25)*3a(?:%(?:25)*2f){2})[^/]*%(?:25)*40", re.IGNORECASE)


class Page(NamedTuple):
    rows: list[Fields]
    total: int | None  # of all the pages, if the server says


def value_at(reply: Any, *keys: str) -> Any:
    for key in keys:
        reply = reply.get(key) if isinstance(reply, dict) else None
    return reply


def number_at(reply: Any, *keys: str) -> int | None:
    """A whole number that is not negative."""
    found = re.fullmatch(r"(\d{1,18})(\.\d*)?", text_at(reply, *keys).strip(), re.ASCII)
    return int(found[1]) if found else None


def objects_at(reply: Any, *keys: str) -> list[Fields]:
    """The objects in a list that may be missing."""
    found = value_at(reply, *keys)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def checked_rows(site: Site, rows: Any, id_field: str) -> list[Fields]:
    """A list that must be there, of objects that each have an id."""
    if not isinstance(rows, list) or not all(text_at(row, id_field) for row in rows):
        raise site.bad_reply()
    return rows


def read_pages(
    site: Site, page_from: Callable[[int], Page], item_of: Callable[[Fields], Item], progress: Progress
) -> Listing:
    """`page_from` is given the number of rows read so far."""
    items: list[Item] = []
    earlier_keys: list[str] = []
    for _ in range(MOST_PAGES):
        rows, total = page_from(len(items))
        check_size(site.name, max(total or 0, len(items) + len(rows)))
        new = list(map(item_of, rows))
        keys = [item.key for item in new]
        if total and not rows and len(items) < total:
            raise MatineeError(
                f"{site.name} sent only {len(items):,} of its {counted(total, 'film')}. Try again later."
            )
        if keys and keys == earlier_keys:
            raise MatineeError(f"{site.name} sent the same page of films twice. Try again later.")
        items += new
        earlier_keys = keys
        if len(rows) < PAGE_SIZE if total is None else len(items) >= total:
            return listing_of(items)
        progress(f"Reading {site.name}'s films", len(items) / (total or MOST_FILMS))
    raise MatineeError(f"{site.name}'s list has more than {MOST_PAGES:,} pages, the most that Matinee reads.")


def check_size(name: str, films: int) -> None:
    if films > MOST_FILMS:
        raise MatineeError(f"{name} lists more than {MOST_FILMS:,} films, the most that Matinee reads.")


def listing_of(items: Iterable[Item]) -> Listing:
    items = list(items)
    titled = [item for item in items if item.film.title]
    untitled = len(items) - len(titled)
    return Listing(titled, [f"Passed over {counted(untitled, 'item')} with no title."] if untitled else [])


def film_from(
    title: str, *, year: int | None, ids: str = "", tmdb: str = "", original_title: str = "", seconds: int | None = None
) -> Film:
    """`ids` is searched for an IMDb id, because servers file those under several names."""
    imdb = re.search(r"\btt(\d{1,9})\b", ids, re.ASCII)
    title, original_title = short_text(title), short_text(original_title)
    year = year if FIRST_YEAR <= (year or 0) <= LAST_YEAR else None
    # A film that the server has not identified keeps the name of its file, such as "Heat (1995)".
    bare_title, closing_year = split_closing_year(title)
    if closing_year and year in (None, closing_year):
        title, year = bare_title, closing_year
    return Film(
        title,
        year,
        imdb=int(imdb[1]) or None if imdb else None,
        tmdb=int(tmdb) or None if re.fullmatch(r"[0-9]{1,9}", tmdb) else None,
        other_titles=(original_title,) if original_title not in ("", title) else (),
        runtime=round(seconds / 60) or None if seconds and seconds < 100 * 3600 else None,
    )


def shown_paths(*paths: str) -> tuple[str, ...]:
    """A server's paths without what may be secret: the name and password in an address, and its query."""
    return tuple(_without_secrets(path) if "://" in path else path for path in paths if path)


def _without_secrets(address: str) -> str:
    scheme, _, rest = address.partition("://")
    # Kodi adds headers after a bar.
    rest = re.sub(r"^[^/]*@", "", re.split(r"[?|]", rest)[0])
    return f"{scheme}://{_INNER_PASSWORD.sub(r'\1', rest)}"


def short_text(text: str) -> str:
    return one_line(" ".join(text.split())[:LONGEST_NAME])


def iso_time(text: str, *, is_utc: bool) -> str | None:
    """`is_utc` says what a time with no zone is. Otherwise it is local, and stays without one."""
    with suppress(ValueError):
        time = datetime.fromisoformat(text)
        return (time.replace(tzinfo=time.tzinfo or UTC) if is_utc else time).isoformat(timespec="seconds")
    return None
