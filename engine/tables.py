"""The one reader of tables that people have saved: CSV in any dialect, or a workbook."""

import csv
import io
from pathlib import Path

from charset_normalizer import from_bytes

from engine.errors import MatineeError

# A row's line number in its file, and its cells.
Row = tuple[int, list[str]]


def decode(data: bytes, name: str) -> str:
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise MatineeError(f"{name} is not a text file.")
    return str(best)


def split_rows(text: str, name: str) -> list[Row]:
    """The rows that are not empty."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=max(",;\t", key=text[:2000].count))
    return [(reader.line_num, cells) for cells in reader if any(cells)]


def read_rows(path: Path) -> list[Row]:
    return split_rows(decode(path.read_bytes(), path.name), path.name)
