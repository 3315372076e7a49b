"""Finding a table by its header row."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.errors import MatineeError
from engine.importing.services import known_tables, netflix, spreadsheet
from engine.importing.tables.headers import is_film_header
from engine.importing.tables.table import ImportContext, Service, Table, header_key, unique_labels
from engine.tables import NumberedRow

MAX_COLUMNS = 500
# The header must be among this many first rows.
HEADER_WITHIN = 30
CSV_SUFFIXES = (".csv", ".tsv")


class FoundTable(NamedTuple):
    table: Table
    describe: Callable[[Table], Service] = spreadsheet.describe
    # Whether only its values suggest that it is a table of films.
    is_guess: bool = False
    # The number and text of each line around a typed list that is not part of it.
    stray_lines: tuple[tuple[int, str], ...] = ()


def under_known_header(
    rows: list[NumberedRow], path: PurePosixPath, context: ImportContext, *, within: int = HEADER_WITHIN
) -> FoundTable | None:
    """The table under the first row that is a service's header, or else a header about films."""
    headers = [{header_key(cell) for cell in cells} - {""} for _, cells in rows[:within]]
    # A title such as "Films" above the table is not its header, unless the table has a single column.
    candidates = [index for index, header in enumerate(headers) if len(header) > 1]
    for index in candidates:
        if describe := known_tables.find_service(headers[index]):
            return FoundTable(table_with_header(rows, index, path, context), describe)
    if len(candidates) <= len(headers) / 2 and path.suffix.lower() != ".txt":
        candidates += [index for index, header in enumerate(headers) if len(header) == 1]
    for index in candidates:
        if is_film_header(headers[index]):
            table = table_with_header(rows, index, path, context)
            return FoundTable(table, netflix.describe_history if netflix.is_history(table) else spreadsheet.describe)
    return None


def table_with_header(rows: list[NumberedRow], index: int, path: PurePosixPath, context: ImportContext) -> Table:
    _, header = rows[index]
    below = [row for row in rows[index + 1 :] if row[1] != header]
    # A spreadsheet can write thousands of empty columns after its last.
    width = _filled_width(header)
    if width < len(header):
        width = min(max(_filled_width(cells) for _, cells in rows[index:]), len(header))
    if width > MAX_COLUMNS:
        raise MatineeError(f"{path} has more than {MAX_COLUMNS} columns, the most that Matinee reads.")
    return Table(path=path, labels=unique_labels(header[:width]), rows=below, above=rows[:index], context=context)


def _filled_width(cells: list[str]) -> int:
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)
