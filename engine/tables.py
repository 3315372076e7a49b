"""The one reader of tables that people have saved: CSV in any dialect, or a workbook."""

import csv
import io
import unicodedata
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from engine.errors import MatineeError, reading

# Counted after unzipping. The largest real export seen is under 1 MB and 5,000 rows.
MOST_BYTES, MOST_ROWS = 64 << 20, 500_000
# What a cell holds when its owner meant "nothing".
BLANKS = frozenset(("", "-", "–", "—", "?", "na", "n/a", "n.a.", "#n/a", "nan", "none", "null", "unknown"))
# In order of preference: commas also turn up inside values, so they separate only when they do so best.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 50

# A row's line number in its file, and its cells.
Row = tuple[int, list[str]]

csv.field_size_limit(MOST_BYTES)


def read_file(path: Path) -> bytes:
    with reading(path), path.open("rb") as file:
        check_size(path.stat().st_size, path.name)
        data = file.read(MOST_BYTES + 1)
    check_size(len(data), path.name)
    return data


def check_size(size: int, name: str) -> None:
    if size > MOST_BYTES:
        raise MatineeError(f"{name} holds more than {MOST_BYTES >> 20} MB, the most that Matinee reads.")


def check_rows(count: int, name: str) -> None:
    if count > MOST_ROWS:
        raise MatineeError(f"{name} has more than {MOST_ROWS:,} rows, the most that Matinee reads.")


@contextmanager
def unzipping(name: str) -> Iterator[None]:
    try:
        yield
    # The zipfile module reports a password as RuntimeError, and a broken index as ValueError.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise MatineeError(f"{name} is a damaged zip file ({error}). Download it again.") from error


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK") and b"xl/workbook" in data


def read_sheets(data: bytes, name: str) -> dict[str, list[Row]]:
    """The rows that are not empty, by sheet. A text file is one sheet with no name."""
    return _workbook_sheets(data, name) if is_workbook(data) else {"": split_rows(decode(data, name), name)}


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Notes full of emoji or ticks look like noise to it, so nothing is ruled out for that, and UTF-8 goes first.
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0)
    text = min(readings, key=lambda each: each.encoding != "utf_8", default=None)
    if text is None or "\0" in str(text):
        raise MatineeError(f"{name} is not a text file or an xlsx workbook.")
    return str(text)


def split_rows(text: str, name: str) -> list[Row]:
    # Notes span lines, so there may be several lines to a row.
    check_rows(max(text.count("\n"), text.count("\r")) // 4, name)
    lines = io.StringIO(text, newline="").readlines()
    separator = max(_SEPARATORS, key=lambda each: _how_well(each, lines))
    rows = list(islice(_rows(lines, separator, name), MOST_ROWS + 1))
    check_rows(len(rows), name)
    return rows


def column_key(text: str) -> str:
    """A header cell without its case, spacing or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _how_well(separator: str, lines: list[str]) -> tuple[int, int]:
    """How many of the first rows it splits at all, and how many of those alike."""
    sample = [line[:2000] for line in islice(filter(str.strip, lines), _SAMPLE_ROWS)]
    reader = csv.reader(sample, delimiter=separator, skipinitialspace=True)
    widths = Counter(len(cells) for cells in reader if len(cells) > 1)
    # A wrong separator breaks quoted notes into extra rows, so those that it leaves whole count against it.
    unsplit = sum(len(cells) == 1 for cells in csv.reader(sample, delimiter=separator, skipinitialspace=True))
    return (-unsplit if widths else -_SAMPLE_ROWS), max(widths.values(), default=0)


def _rows(lines: list[str], separator: str, name: str) -> Iterator[Row]:
    start, read_twice = 0, 0
    while start < len(lines):
        rest = (lines[at] for at in range(start, len(lines)))
        reader, first = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True), start
        try:
            for cells in reader:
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


def _workbook_sheets(data: bytes, name: str) -> dict[str, list[Row]]:
    from openpyxl import load_workbook

    with unzipping(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), name)
    sheets: dict[str, list[Row]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = sheets[sheet.title] = []
                for line, values in enumerate(sheet.iter_rows(), 1):
                    check_rows(len(rows), name)
                    if any(map(str.strip, cells := [_cell_text(value) for value in values])):
                        rows.append((line, cells))
    except MatineeError:
        raise
    except Exception as error:  # openpyxl lets through whatever its XML parser and its own checks raise
        raise MatineeError(f"{name} is a damaged workbook ({error}).") from error
    return sheets


def _cell_text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and "%" in cell.number_format:
        return f"{100 * value:g}%"
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
