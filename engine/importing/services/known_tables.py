"""The services whose tables Matinee knows: the headers that identify each, and what its columns hold."""

import html
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from engine.catalogue.film import Film
from engine.catalogue.titles import read_movielens_title
from engine.errors import MatineeError
from engine.importing.batch import ImportEntry, SkipKind, SkipRowError
from engine.importing.mapping import BLANK, Meaning, Role
from engine.importing.services import imdb, letterboxd, netflix
from engine.importing.tables.cell_values import known_date, text_at
from engine.importing.tables.column_types import medium_of
from engine.importing.tables.infer_mapping import scale_question
from engine.importing.tables.saved_answers import saved_answers_for
from engine.importing.tables.table import Service, Table, TableRow
from engine.stars import number
from engine.tables import NumberedRow, column_key

_FILM = {"title": Role.TITLE, "year": Role.YEAR, "imdbid": Role.IMDB, "tmdbid": Role.TMDB}
# With this many scores and none above 10, the person is scoring out of 10 rather than hating every film.
_SCORES_TO_TRUST_SCALE = 20


def _films_only(row: TableRow) -> None:
    """For services that give every row a type. They count anime as series unless it is marked as a film."""
    medium = column_key(row.values.get(Role.TYPE, ""))
    if medium not in ("movie", "animemovie", ""):
        other = SkipKind.TELEVISION if medium == "anime" else SkipKind.OTHER_MEDIUM
        raise SkipRowError(medium_of(medium) or other)


def _tmdb(table: Table) -> Service:
    # The column called Rating is the public's average.
    columns = _FILM | {
        "name": Role.TITLE,
        "releasedate": Role.YEAR,
        "type": Role.TYPE,
        "yourrating": Role.RATING,
        "daterated": Role.RATED,
    }
    return Service(source="TMDB", columns=columns, scale=10, kind=table.kind or "watchlist", check=_films_only)


def _movielens(table: Table) -> Service:
    if table.has("tag"):
        raise MatineeError(f"{table.path.name} holds MovieLens tags, which Matinee does not read.")

    def film(film: Film, row: TableRow, day: str | None) -> Film:
        title, year, others = read_movielens_title(film.title)
        return replace(film, title=title, year=year, other_titles=others)

    # The site's own id is left out, because it does not match any edition of the data set.
    service = Service(source="MovieLens", columns=_FILM | {"rating": Role.RATING}, scale=5, film=film)
    if table.has("rating"):
        return replace(service, statuses={BLANK: Meaning.SKIP})
    return replace(service, kind=table.answers.kind or "watchlist")


def _criticker(table: Table) -> Service:
    def check(row: TableRow) -> None:
        if "/tv/" in row.cell("url"):
            raise SkipRowError(SkipKind.TELEVISION)

    columns = _FILM | {
        "filmname": Role.TITLE,
        "score": Role.RATING,
        "daterated": Role.RATED,
        "minireview": Role.NOTE,
        "url": Role.DETAIL,
    }
    scale = _criticker_scale(table)
    return Service(source="Criticker", columns=columns, scale=scale, cleaners={Role.TITLE: html.unescape}, check=check)


def _criticker_scale(table: Table) -> int | None:
    if table.answers.scale or saved_answers_for(table).scale:
        return None
    texts = table.column(table.position["score"])
    scores = [score for text in texts if (score := number(text)) is not None and score <= 100]
    if not any(scores) or max(scores) > 10:
        return 100
    if len(scores) < _SCORES_TO_TRUST_SCALE:
        raise scale_question(table, scores)
    return 10


_SIMKL = Service(
    source="Simkl",
    columns=_FILM
    | {
        "type": Role.TYPE,
        "watchlist": Role.STATUS,
        "watcheddate": Role.DATE,
        "rating": Role.RATING,
        "memo": Role.NOTE,
        "tmdb": Role.TMDB,
        "imdb": Role.IMDB,
    },
    scale=10,
    dates="month-first",
    statuses={
        **dict.fromkeys(("plantowatch", "watching", "hold", "on hold"), Meaning.WATCHLIST),
        **dict.fromkeys(("dropped", "notinteresting"), Meaning.SKIP),
    },
    cleaners={Role.DATE: known_date},
    check=_films_only,
)


def describe_simkl(table: Table) -> Service:
    return _SIMKL


def simkl_rows(backup: object) -> list[NumberedRow]:
    """SimklBackup.json as the rows of Simkl's CSV, or nothing for any other JSON."""
    sections = {"movies": "movie", "shows": "show", "anime": "anime"}
    rows = [["SIMKL_ID", "Title", "Type", "Year", "Watchlist", "WatchedDate", "Rating", "Memo", "TMDB", "IMDB"]]
    for section, medium in sections.items():
        items: Any = backup.get(section) if isinstance(backup, dict) else None
        for item in items if isinstance(items, list) else ():
            if isinstance(item, dict) and (details := item.get("movie") or item.get("show")):
                rows.append(
                    [
                        text_at(details, "ids", "simkl"),
                        text_at(details, "title"),
                        "movie" if text_at(item, "anime_type") == "movie" else medium,
                        text_at(details, "year"),
                        *(text_at(item, key) for key in ("status", "last_watched_at", "user_rating")),
                        text_at(item, "memo", "text") or text_at(item, "memo"),
                        *(text_at(details, "ids", key) for key in ("tmdb", "imdb")),
                    ]
                )
    return list(enumerate(rows)) if len(rows) > 1 else []


_YAMTRACK = Service(
    source="Yamtrack",
    columns={
        "mediaid": Role.TMDB,
        "source": Role.DETAIL,
        "mediatype": Role.TYPE,
        "title": Role.TITLE,
        "score": Role.RATING,
        "status": Role.STATUS,
        "enddate": Role.DATE,
        "notes": Role.NOTE,
    },
    scale=10,
    statuses={
        **dict.fromkeys(("in progress", "paused"), Meaning.WATCHLIST),
        "repeating": Meaning.WATCHED,
        "dropped": Meaning.SKIP,
    },
    check=_films_only,
    film=lambda film, row, day: film if row.cell("source") == "tmdb" else replace(film, tmdb=None),
)


def _movary(table: Table) -> Service:
    columns = _FILM | {"watchedat": Role.DATE, "comment": Role.NOTE, "userrating": Role.RATING, "addedat": Role.ADDED}
    return Service(
        source="Movary",
        columns=columns | {"location": Role.TAGS},
        scale=10,
        kind=(table.answers.kind or "watchlist") if table.has("addedat") else None,
        statuses={BLANK: Meaning.SKIP},
        every_row_is_a_viewing=table.has("watchedat"),
    )


def _checked_or_marked(entry: ImportEntry, row: TableRow) -> ImportEntry:
    """An export of one of the site's lists has every film on it."""
    record = entry.record
    if not (record.watched or record.wanted or record.liked or record.hidden):
        raise SkipRowError(SkipKind.STATUS, "it is not checked, liked or on the watchlist")
    return entry


_ICHECKMOVIES = Service(
    source="iCheckMovies",
    columns=_FILM
    | {
        "imdburl": Role.IMDB,
        "checked": Role.STATUS,
        "favorite": Role.LIKED,
        "disliked": Role.HIDDEN,
        "watchlist": Role.WATCHLIST,
    },
    # A mark's cell can hold the time at which it was set, instead of "yes".
    cleaners=dict.fromkeys(
        (Role.LIKED, Role.HIDDEN, Role.WATCHLIST), lambda text: "yes" if text[0].isdigit() else text
    ),
    entry=_checked_or_marked,
)


class _KnownService(NamedTuple):
    # Each string is a set of header keys, and any one set identifies the service.
    headers: tuple[str, ...]
    describe: Callable[[Table], Service]


_KNOWN = (
    _KnownService(("name letterboxduri", "position name year url"), letterboxd.describe),
    _KnownService(("const title", "const yourrating", "const yourated"), imdb.describe),
    _KnownService(("tmdbid name yourrating",), _tmdb),
    _KnownService(("movieid imdbid title",), _movielens),
    _KnownService(tuple(f"score filmname {key}" for key in ("minireview", "imdbid", "url")), _criticker),
    _KnownService(("simklid title type",), describe_simkl),
    _KnownService(("mediaid source mediatype title",), lambda table: _YAMTRACK),
    _KnownService(tuple(f"title year tmdbid imdbid {key}" for key in ("watchedat", "userrating", "addedat")), _movary),
    _KnownService(("title imdburl checked favorite",), lambda table: _ICHECKMOVIES),
    _KnownService(("profilename starttime title",), netflix.describe_activity),
    _KnownService(
        ("profilename titlename thumbsvalue", "profilename titlename utctitleadddate"), netflix.describe_marks
    ),
)


def find_service(keys: set[str]) -> Callable[[Table], Service] | None:
    """The function that describes tables with this header, if the header belongs to a service."""
    return next((known.describe for known in _KNOWN if any(set(each.split()) <= keys for each in known.headers)), None)
