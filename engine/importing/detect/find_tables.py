"""Finding the tables in a file: under a header, with none, in Markdown, Org, JSON or YAML, or as a typed list."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.errors import MatineeError
from engine.importing.batch import RowLocation, SkipKind, SkipRowError
from engine.importing.services import known_tables, netflix, spreadsheet
from engine.importing.tables.column_roles import NotAFilmLogError
from engine.importing.tables.headers import is_film_header
from engine.importing.tables.table import ImportContext, Service, Table, header_key, unique_labels
from engine.importing.typed_logs.lines import TypedLine
from engine.tables import NumberedRow

MAX_COLUMNS = 500
HEADER_WITHIN = 30
_MARKUP = re.compile(
    r"\s*(<\?xml|<!doctype|<[a-z][\w:-]*(\s[^<>]*)?>\s*<|<!--.*?-->\s*<|\{\\rtf|%PDF|BEGIN:V)", re.I | re.S
)


class FoundTable(NamedTuple):
    table: Table
    describe: Callable[[Table], Service] = spreadsheet.describe
    # Whether only its values suggest that it is a table of films.
    is_guess: bool = False
    # The lines around a list that are not part of it.
    others: tuple[TypedLine, ...] = ()

    def skip_others(self) -> None:
        for item in self.others:
            error = SkipRowError(SkipKind.UNCLEAR, "it is not part of the list")
            self.table.context.batch.skip(RowLocation(str(self.table.path), item.line), item.text, error)


def refuse_markup(data: bytes, path: PurePosixPath) -> None:
    """This looks at the bytes, so that nobody is asked for the encoding of a file that cannot be read anyway."""
    start = data[:5000].removeprefix(BOM_UTF8).lstrip(b"\xff\xfe").replace(b"\0", b"").decode("latin-1")
    if _MARKUP.match(start):
        raise NotAFilmLogError(
            f"{path} is HTML, XML or a similar document. A spreadsheet program can save a table in it as CSV."
        )


def under_known_header(
    first: list[NumberedRow], rows: list[NumberedRow], path: PurePosixPath, context: ImportContext
) -> FoundTable | None:
    headers = [{header_key(cell) for cell in cells} - {""} for _, cells in first]
    # A title such as "Films" above the header is not taken for one, unless the table has a single column.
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
