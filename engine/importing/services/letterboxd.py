"""Letterboxd's export."""

from dataclasses import replace
from functools import partial

from engine.errors import AmbiguousFileError
from engine.importing.batch import ImportEntry, SkipKind, SkipRowError
from engine.importing.mapping import KINDS, Role
from engine.importing.tables.cell_values import parse_title
from engine.importing.tables.saved_answers import saved_kind
from engine.importing.tables.table import Service, Table, TableRow
from engine.markup.reviews import LETTERBOXD, as_text
from engine.profiles.records import Record
from engine.tables import column_key
from engine.text import storable

SOURCE, FEED = LETTERBOXD, "Letterboxd feed"
# The source of a rating taken from a diary entry. The one in ratings.csv overrides it.
FROM_DIARY = "Letterboxd diary"
_NAMED = {"name": Role.TITLE, "year": Role.YEAR}
_FILM = _NAMED | {"letterboxduri": Role.LETTERBOXD, "url": Role.LETTERBOXD}
# In the diary the URL identifies the entry, not the film.
_DIARY = _NAMED | {
    "letterboxduri": Role.DETAIL,
    "watcheddate": Role.DATE,
    "rating": Role.RATING,
    "rewatch": Role.REWATCH,
    "review": Role.NOTE,
    "tags": Role.TAGS,
}


def describe(table: Table) -> Service:
    service = partial(Service, source=SOURCE, scale=5)
    if "deleted" in [part.lower() for part in table.path.parts[-3:-1]]:
        return service(columns=_NAMED, check=_skip_deleted)
    if table.has("position"):
        columns = _FILM | {"description": Role.NOTE}
        return service(columns=columns, list_name=_list_name(table), cleaners={Role.NOTE: as_text})
    if table.has("watcheddate"):
        has_ratings = "ratings.csv" in table.context.names and table.path.parent.name != "orphaned"
        return service(
            columns=_DIARY, every_row_is_a_viewing=True, entry=partial(_diary_entry, has_ratings=has_ratings)
        )
    if table.has("rating"):
        return service(columns=_FILM | {"rating": Role.RATING, "date": Role.RATED})
    kind = saved_kind(table, SOURCE) or table.kind or table.context.batch.answers.kind
    if kind is None:
        cause = f"{table.path.name} could hold films you watched, want to watch or like. Its name does not say which."
        raise AmbiguousFileError(cause, "kind", KINDS)
    # Date is when the row was created, which is not when the film was watched.
    return service(columns=_FILM | {"date": Role.ADDED if kind == "watchlist" else Role.NONE}, kind=kind)


def _skip_deleted(row: TableRow) -> None:
    raise SkipRowError(SkipKind.DELETED)


def _diary_entry(entry: ImportEntry, row: TableRow, *, has_ratings: bool) -> ImportEntry:
    record = entry.record
    if has_ratings:
        record = Record(0, record.film, viewings=record.viewings)
    elif record.stars:
        record = replace(record, rating_source=FROM_DIARY)
    return ImportEntry(entry.location, SOURCE, record, storable(row.cell("letterboxduri"), "address") or None)


def _list_name(table: Table) -> str:
    """The file has two tables: one row with the list's details, and then its films."""
    details: dict[str, str] = {}
    if len(table.above) > 1:
        details = dict(zip(map(column_key, table.above[-2][1]), table.above[-1][1], strict=False))
    name, lists = parse_title(details.get("name", "").strip() or table.path.stem), table.context.batch.lists
    while name in lists:
        name += " (another)"
    lists[name] = as_text(details.get("description", ""))
    return name
