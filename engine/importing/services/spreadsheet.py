"""A person's own table, or a CSV that Matinee exported. Their columns are inferred rather than fixed."""

import re
from dataclasses import replace
from functools import partial

from engine.catalogue.film import Film
from engine.catalogue.titles import split_closing_year, with_article_first
from engine.importing.batch import SPREADSHEET, ImportEntry, SkipKind, SkipRowError
from engine.importing.mapping import BLANK, Meaning, Role, TableKind
from engine.importing.tables.column_types import TELEVISION, is_month, medium_of
from engine.importing.tables.headers import is_watch_date_header
from engine.importing.tables.headings import medium_from_headings
from engine.importing.tables.table import DoubtfulRowRule, Service, Table, TableRow, kind_from_name
from engine.markup.reviews import as_text
from engine.tables import column_key

_LETTERBOXD_LIST = re.compile(r"(^|-)list-\d+(-|$)")


def is_matinee_csv(table: Table) -> bool:
    return table.has("viewingstars", "daterated", "seen", "watchlist")


def describe(table: Table) -> Service:
    given = table.answers.kind
    kind: TableKind = (given if is_matinee_csv(table) else table.kind or _titled_watchlist(table)) or "watched"
    cleaners = dict.fromkeys((Role.TITLE, Role.NOTE, Role.TAGS, Role.LISTS), _unescape_formula) | {
        Role.IMDB: _only_imdb_id
    }
    service = Service(source=SPREADSHEET, kind=kind, cleaners=cleaners, film=_film)
    is_for_letterboxd = table.has("imdbid", "tmdbid", "letterboxduri", "title")
    if not (is_matinee_csv(table) or is_for_letterboxd):
        doubt = (
            DoubtfulRowRule(_is_unknown, "with no year and no match in the library")
            if table.context.catalogue
            else None
        )
        service = replace(service, check=partial(_skip_non_films, medium_from_headings([table.tab])), doubt=doubt)
    if kind == "watchlist" and not given and any(map(is_watch_date_header, table.keys)):
        # A watchlist on which films are crossed off by filling in the date watched.
        service = replace(service, kind="watched", statuses={BLANK: Meaning.WATCHLIST})
    if not is_for_letterboxd:
        return service
    # Files made for Letterboxd's importer have HTML notes, and a film's last row has its current rating.
    if not table.has("rating") and _LETTERBOXD_LIST.search(table.path.stem):
        kind = given or "list"
    last_day: dict[Film, str | None] = {}

    def with_rating_date(entry: ImportEntry, row: TableRow) -> ImportEntry:
        record = entry.record
        day = last_day[record.film] = record.rated_at or record.last_viewed or last_day.get(record.film)
        return replace(entry, record=replace(record, rated_at=day)) if record.stars else entry

    return replace(
        service,
        kind=kind,
        entry=with_rating_date,
        cleaners={Role.NOTE: as_text, Role.IMDB: _only_imdb_id},
        statuses={BLANK: Meaning.WATCHED, **service.statuses},
    )


def _titled_watchlist(table: Table) -> TableKind | None:
    """A title above the header, or a header such as "Film to watch", can show that the table is a watchlist."""
    titles = [" ".join(cells) for _, cells in table.above]
    titles += [label for label in table.labels[:1] if re.search("(?i)film|movie", label)]
    return "watchlist" if "watchlist" in map(kind_from_name, titles) else None


def _is_unknown(film: Film, row: TableRow) -> bool:
    has_year = film.year and row.location.line not in row.table.guessed_years
    return not (has_year or film.imdb or film.tmdb or film.letterboxd or row.table.context.is_known(film.title))


def _skip_non_films(usual_medium: str, row: TableRow) -> None:
    values = row.values
    if (name := values.get(Role.TYPE, usual_medium)) and (medium := medium_of(column_key(name))):
        raise SkipRowError(medium)
    title = values.get(Role.TITLE, "")
    if TELEVISION.search(title) and not row.table.context.is_title(split_closing_year(title)[0]):
        raise SkipRowError(SkipKind.TELEVISION)
    is_alone = len(values) == 1 and len(row.cells) > 2 and sum(map(bool, row.cells)) == 1
    if is_alone and is_month(values.get(Role.TITLE, "")):
        raise SkipRowError(SkipKind.UNCLEAR, "it is the heading of a month, not a film")


def _film(film: Film, row: TableRow, day: str | None) -> Film:
    title, year = split_closing_year(film.title)
    title = with_article_first(title)
    return film if title == film.title else replace(film, title=title, year=film.year or year)


def _only_imdb_id(text: str) -> str:
    """A column called "IMDb" may hold the public's score instead of an id."""
    return text if "tt" in text.lower() else ""


def _unescape_formula(text: str) -> str:
    """Take off the apostrophe that keeps a spreadsheet from running a cell as a formula."""
    return text[1:] if text.startswith("'") and re.match(r"'+\s*[=+\-@]", text) else text
