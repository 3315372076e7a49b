"""Repairing a table before it is read: titles split by a comma, and dates that are split or have no year."""

import re
from dataclasses import replace

from engine.dates import month_number
from engine.importing.mapping import Role
from engine.importing.tables.column_types import ColumnSample, is_year
from engine.importing.tables.headers import header_rank, is_date_header
from engine.importing.tables.table import Table, unique_labels
from engine.stars import number

# A year that is not part of a full date, such as the day on which the file was saved.
_LONE_YEAR = re.compile(r"(?<!\d)(?<!\d[-_./ ])(20\d\d)(?![-_./ ]?\d)")
_IN_NUMBERS = re.compile(r"(\d\d?([/.-])\d\d?)\.?")
_NAMED = re.compile(r"\d\d?(?:st|nd|rd|th|\.)?[ -]([^\W\d]+)\.?|([^\W\d]+)\.? \d\d?(?:st|nd|rd|th)?")
_MAX_COMMAS = 5


def with_whole_dates(table: Table) -> Table:
    return _with_year_added(_with_columns_joined(table))


def _with_columns_joined(table: Table) -> Table:
    """Join Day and Month columns with the year watched, which must not be confused with the film's year."""
    if not table.has("day", "month") or any(map(is_date_header, table.keys)):
        return table
    day, month = table.position["day"], table.position["month"]
    title_year = _year_in_title(table)
    beside = [index for index in (min(day, month) - 1, max(day, month) + 1) if 0 <= index < len(table.keys)]
    year = next((index for index in beside if _has_years_watched(table, index, title_year)), None)
    if (year is None and not title_year) or not ColumnSample(table.column(day)).mostly(number):
        return table
    kept = [index for index in range(len(table.keys)) if index not in (day, month, year)]

    def joined(cells: list[str]) -> list[str]:
        cells = cells + [""] * (len(table.keys) - len(cells))
        parts = [cells[day].strip(), cells[month].strip(), cells[year].strip() if year is not None else ""]
        on_day, in_month, in_year = (
            number(part) or month_number(part) for part in (*parts[:2], parts[2] or title_year)
        )
        is_complete = on_day and in_month and in_year
        text = f"{in_year:g}-{in_month:02g}-{on_day:02g}" if is_complete else " ".join(filter(None, parts))
        return [text, *(cells[index] for index in kept), *cells[len(table.keys) :]]

    labels = unique_labels(["Date", *(table.labels[index] for index in kept)])
    return replace(table, labels=labels, rows=[(line, joined(cells)) for line, cells in table.rows])


def _has_years_watched(table: Table, index: int, title_year: str) -> bool:
    """Years watched are recent, come in order, and agree with any year in the table's title."""
    years = [text for text in table.column(index) if is_year(text)]
    if (
        not ColumnSample(table.column(index)).years
        or min(years) < "2000"
        or (title_year and not ColumnSample(years).mostly(title_year.__eq__))
    ):
        return False
    return years in (sorted(years), sorted(years, reverse=True))


def _year_in_title(table: Table) -> str:
    """The year in a title above the header, or else in the name of the tab or the file."""
    above = " | ".join(cell for _, cells in table.above for cell in cells)
    years = set(_LONE_YEAR.findall(above) or _LONE_YEAR.findall(table.path.name))
    return years.pop() if len(years) == 1 else ""


def _with_year_added(table: Table) -> Table:
    if not (year := _year_in_title(table)):
        return table
    for index, key in enumerate(table.keys):
        if is_date_header(key) and ColumnSample(table.column(index)).mostly(lambda text: _add_year(text, year) != text):
            rows = [
                (line, [_add_year(cell, year) if position == index else cell for position, cell in enumerate(cells)])
                for line, cells in table.rows
            ]
            table.context.batch.remarks.append(f"{table.path}: dates with no year were read as {year}.")
            table = replace(table, rows=rows)
    return table


def _add_year(text: str, year: str) -> str:
    if found := _IN_NUMBERS.fullmatch(text.strip()):
        return f"{found[1]}{found[2]}{year}"
    found = _NAMED.fullmatch(text.strip())
    return f"{found[0].replace('-', ' ')} {year}" if found and month_number(found[1] or found[2]) else text


def with_titles_rejoined(table: Table) -> Table:
    """Undo an unquoted comma in a title, which splits the title and pushes the year out of its column."""
    width = len(table.keys)
    title, year = (
        next((index for index, key in enumerate(table.keys) if header_rank(role, key) is not None), -1)
        for role in (Role.TITLE, Role.YEAR)
    )

    def rejoined(cells: list[str]) -> list[str]:
        extra = next((by for by in range(min(len(cells) - width, _MAX_COMMAS) + 1) if is_year(cells[year + by])), 0)
        end = title + extra + 1
        return [*cells[:title], ", ".join(cells[title:end]), *cells[end:]]

    if not 0 <= title < year or all(len(cells) <= width for _, cells in table.rows):
        return table
    return replace(table, rows=[(line, rejoined(cells) if len(cells) > width else cells) for line, cells in table.rows])
