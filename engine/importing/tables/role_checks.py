"""Checks that turn a doubtful column role into a question. Each raises AmbiguousFileError or does nothing."""

import re

from engine.importing.mapping import Role
from engine.importing.tables.cell_values import YES
from engine.importing.tables.headers import TOP_OF_SCALE, is_watch_date_header, stated_scale
from engine.importing.tables.questions import UnknownTitlesError
from engine.importing.tables.role_assignment import ROWS_LOOKED_UP, RoleAssignment, TableColumn
from engine.importing.tables.table import Table
from engine.stars import number
from engine.tables import BLANKS

_PERSONAL = re.compile("my|your|personal|our|own")
# Headers that show a table was copied from a film site, along with that site's scores.
_FROM_A_SITE = re.compile("votes|votecount|popularity|overview|plot|synopsis")
_NOT_FILMS = re.compile(r"authors?|isbn\d*|pages|artist|album|console")
_GERMAN = re.compile("(film|original)?titel|(erscheinungs)?jahr|datum|gesehen|kommentar|bemerkung|notiz|regie")
_MAX_STATUSES, _WORST_GRADE = 4, 6


def check_other_media(found: RoleAssignment) -> None:
    """A list of books or games has titles, years and ratings too."""
    title = found.inferred_column(Role.TITLE)
    signs = [column for column in found.columns if _NOT_FILMS.fullmatch(column.key)]
    if title is None or not signs or found.has_any(Role.TYPE, Role.IMDB, Role.DIRECTORS):
        return
    if not re.search("film|movie", title.key):
        cause = f"{found.table.path} has the column “{signs[0].label}”, so it may not be about films."
        raise UnknownTitlesError(cause, "column", {f"title={title.label}": "They are films"})


def check_original_titles(found: RoleAssignment) -> None:
    """Next to translated titles there may be a column of original ones, which the library knows better."""
    title = found.inferred_column(Role.TITLE)
    others = [column for column in found.unnamed() if column.words and not column.prose]
    if title is None or not others or found.has_any(Role.IMDB):
        return
    count = found.count_films(title)
    if better := [column for column in others if found.holds_films(column) and found.count_films(column) > count]:
        raise found.question(Role.TITLE, [*better, title])


def check_release_dates(found: RoleAssignment) -> None:
    """If most dates fall in their film's own year, they may be release dates."""
    table, date, title = found.table, found.inferred_column(Role.DATE), found.column(Role.TITLE)
    if date is None or title is None or not table.has_header or is_watch_date_header(date.key):
        return
    in_release_year = [
        table.context.is_film(cells[title.index], year[0])
        for _, cells in table.rows[:ROWS_LOOKED_UP]
        if len(cells) > max(title.index, date.index) and (year := re.search(r"\b\d{4}\b", cells[date.index]))
    ]
    if 2 * sum(in_release_year) > len(in_release_year):
        raise found.question(Role.DATE, [date], "It may also be the release date.")


def check_public_scores(found: RoleAssignment) -> None:
    keys, rating = found.table.keys, found.inferred_column(Role.RATING)
    if rating is None or _PERSONAL.match(rating.key) or "my" in rating.label.lower().split():
        return
    is_from_a_site = any(map(_FROM_A_SITE.search, keys)) and not any("imdbrating" in key for key in keys)
    if rating.averages or (is_from_a_site and rating.values):
        raise found.question(Role.RATING, [rating], "It may also be the public's average.")


def check_scale(found: RoleAssignment) -> None:
    """School grades from 1 to 6 run from best to worst, and fit none of Matinee's scales."""
    rating = found.inferred_column(Role.RATING)
    if rating is None or stated_scale(rating.label):
        return
    if TOP_OF_SCALE.search(rating.label):
        caveat = "Matinee does not know its scale, and would read it out of 5 or 10."
        raise found.question(Role.RATING, [rating], caveat)
    is_german_grade = rating.key == "note" and any(map(_GERMAN.match, found.table.keys))
    if is_german_grade and all((number(text) or 0) <= _WORST_GRADE for text in rating.values):
        caveat = "It may also be a school grade, where 1 is the best. Matinee would read 1 as the worst."
        raise found.question(Role.RATING, [rating], caveat)


def check_unnamed_status(found: RoleAssignment) -> None:
    """A column with an unknown header may say which films were seen."""
    if not found.needs(Role.STATUS):
        return
    dates_and_ratings = [column for column, role in found.roles.items() if role in (Role.DATE, Role.RATING)]
    if not dates_and_ratings:
        candidates = [column for column in found.unnamed() if column.ticks]
    elif found.has_any(Role.WATCHLIST):
        return
    else:
        candidates = [
            column
            for column in found.unnamed()
            if (column.words or column.ticks) and _marks_bare_rows(found.table, column, dates_and_ratings)
        ]
    if candidates:
        raise found.question(Role.STATUS, candidates)


def _marks_bare_rows(table: Table, column: TableColumn, dates_and_ratings: list[TableColumn]) -> bool:
    """Whether the column has one value on all rows with a date or a rating, and other values on the rest."""
    on_bare_rows, on_others = set[str](), set[str]()
    for _, cells in table.rows:
        if any(map(str.strip, cells)):
            is_bare = all(table.cell(cells, each.key).lower() in BLANKS for each in dates_and_ratings)
            (on_bare_rows if is_bare else on_others).add(table.cell(cells, column.key).lower())
        if len(on_others) > 1 or len(on_bare_rows) > _MAX_STATUSES:
            return False
    if on_others <= BLANKS:
        return False
    only_on_bare_rows = on_bare_rows - on_others
    return bool(only_on_bare_rows if on_others <= YES else only_on_bare_rows - BLANKS)
