"""Reading the tables that people save: CSV in any dialect, or an Excel workbook."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

lazy from openpyxl import load_workbook

from engine.decoding import decode
from engine.errors import MatineeError, reading

# Counted after unzipping. The largest real export seen is under 1 MB and 5,000 rows.
MAX_BYTES, MAX_ROWS = 64 << 20, 500_000
# What people put in a cell to mean "nothing".
BLANKS = frozenset(("", "-", "–", "—", "?", "na", "n/a", "n.a.", "#n/a", "nan", "none", "null", "unknown"))
# In order of preference. Commas also appear inside values, so they lose a tie.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 50
# A workbook's empty cells count too: one value far to the right or far below adds millions of them.
MAX_CELLS, _LAST_ROW = 10_000_000, 1 << 20
_NUMBER_OR_DATE = re.compile(r"\s*\d[\d./-]*\s*")

# A row's line number in its file, and its cells.
type NumberedRow = tuple[int, list[str]]

csv.field_size_limit(MAX_BYTES)


def read_file(path: Path, limit: int = MAX_BYTES) -> bytes:
    with reading(path), path.open("rb") as file:
        size = path.stat().st_size
        check_size(size, path.name, limit)
        # A pipe has no size.
        data = file.read(max(size, MAX_BYTES) + 1)
    check_size(len(data), path.name, limit)
    return data


def check_size(size: int, name: str, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise MatineeError(f"{name} holds more than {limit >> 20:,} MB, the most that Matinee reads.")


def check_rows(count: int, name: str, limit: int = MAX_ROWS) -> None:
    if count > limit:
        raise MatineeError(f"{name} has more than {limit:,} rows, the most that Matinee reads.")


@contextmanager
def unzipping(name: str) -> Iterator[None]:
    try:
        yield
    # The zipfile module reports a password as RuntimeError, and a broken index as ValueError.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise MatineeError(f"{name} is a damaged zip file ({error}). Download it again.") from error


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK") and b"xl/workbook" in data


def read_sheets(data: bytes, name: str, encoding: str | None = None) -> dict[str, list[NumberedRow]]:
    """The non-empty rows of each sheet. A text file is one sheet with no name."""
    if is_workbook(data):
        return _workbook_sheets(data, name)
    return {"": split_rows(decode(data, name, encoding), name)}


def split_rows(text: str, name: str, max_rows: int = MAX_ROWS) -> list[NumberedRow]:
    # A quick check before parsing. It allows several lines for each row, since notes can span lines.
    check_rows(max(text.count("\n"), text.count("\r")) // 4, name, max_rows)
    lines = io.StringIO(text, newline="").readlines()
    rows = list(islice(_rows(lines, sniff_separator(lines), name), max_rows + 1))
    check_rows(len(rows), name, max_rows)
    return rows


def sniff_separator(lines: Iterable[str]) -> str:
    """The separator of a table that starts with these lines."""
    sample = [line[:2000] for line in islice(filter(str.strip, lines), _SAMPLE_ROWS)]
    return max(_SEPARATORS, key=lambda each: _separator_score(each, sample))


def column_key(text: str) -> str:
    """A header cell without its case, spacing or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _separator_score(separator: str, sample: list[str]) -> tuple[int, int]:
    """Score a separator by how many of the first rows it splits, and how many get the same width."""
    widths = Counter(map(len, csv.reader(sample, delimiter=separator, skipinitialspace=True)))
    # A wrong separator breaks quoted notes into extra rows, so every row that it does not split counts against it.
    unsplit = widths.pop(1, 0)
    return (-unsplit if widths else -_SAMPLE_ROWS), max(widths.values(), default=0)


def _rows(lines: list[str], separator: str, name: str) -> Iterator[NumberedRow]:
    start, read_twice = 0, 0
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader, first = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True), start
        try:
            for cells in reader:
                if first + reader.line_num > start + 1:
                    _check_no_row_inside(cells, lines[start], separator, f"Line {start + 1} of {name}")
                if any(map(str.strip, cells)) and not (len(cells) == 1 and cells[0].startswith("```")):
                    yield start + 1, cells
                start = first + reader.line_num
        except csv.Error:
            # A stray quote must not swallow the rows below it, so its line is read on its own.
            read_twice += first + reader.line_num - start
            if read_twice > 10 * len(lines):
                raise MatineeError(f"{name} is not a table: its quotes do not pair up from line {start + 1}.") from None
            quoting: Any = csv.QUOTE_NONE if lines[start].count('"') % 2 else csv.QUOTE_MINIMAL
            yield (
                start + 1,
                next(csv.reader([lines[start]], delimiter=separator, skipinitialspace=True, quoting=quoting)),
            )
            start += 1


def _check_no_row_inside(cells: list[str], first_line: str, separator: str, where: str) -> None:
    """Two stray quotes can pair up, which would turn the rows between them into one long note."""
    numeric = [index for index, cell in enumerate(first_line.split(separator)) if _NUMBER_OR_DATE.fullmatch(cell)]
    for column, cell in enumerate(cells):
        inner = cell.splitlines()[1:]
        if inner:
            inner[-1] = separator.join([inner[-1], *cells[column + 1 :]])
        for line in inner:
            values = line.split(separator)
            filled = [values[index] for index in numeric if index < len(values) and values[index].strip()]
            if len(values) >= len(cells) and filled and all(map(_NUMBER_OR_DATE.fullmatch, filled)):
                raise MatineeError(
                    f"{where} opens a quote that it does not close, so the row “{line[:40]}” would become "
                    "part of its text. Close the quote or take it out."
                )


def _workbook_sheets(data: bytes, name: str) -> dict[str, list[NumberedRow]]:
    with unzipping(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), name)
    sheets: dict[str, list[NumberedRow]] = {}
    cell_count = 0
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = sheets[sheet.title] = []
                for line, values in enumerate(sheet.iter_rows(), 1):
                    cell_count += len(values) or 1
                    if cell_count > MAX_CELLS or line > _LAST_ROW:
                        raise MatineeError(
                            f"{name} spans more than {MAX_CELLS:,} cells or {_LAST_ROW:,} rows, the most that "
                            "Matinee reads. Delete any stray cells far to the right of the table or below it."
                        )
                    if values and (cells := _row_texts(values)):
                        rows.append((line, cells))
                        check_rows(len(rows), name)
    except MatineeError:
        raise
    except Exception as error:  # openpyxl raises many types, including those of its XML parser
        raise MatineeError(f"{name} is a damaged workbook ({error}).") from error
    return sheets


def _row_texts(values: Iterable[Any]) -> list[str]:
    """An empty list for an empty row."""
    cells = ["" if cell.value is None else _cell_text(cell) for cell in values]
    return cells if "".join(cells).strip() else []


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and "%" in cell.number_format:
        return f"{100 * value:g}%"
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return f"{value:.12g}" if isinstance(value, float) else str(value)
