"""The rows of the table `imported`, before they are decoded."""

from collections import defaultdict
from sqlite3 import Connection
from typing import NamedTuple


class LedgerRow(NamedTuple):
    """An entry as it is stored, exported and synced."""

    text: str
    source: str
    target: int | None


def read_rows(db: Connection) -> dict[int | None, list[LedgerRow]]:
    """By the id of the record that they are about. Those about lists and whole sheets are under None."""
    rows = defaultdict(list)
    for film, text, source, target in db.execute("SELECT film, fact, source, target FROM imported ORDER BY id"):
        rows[film].append(LedgerRow(text, source, target))
    return rows


def insert_rows(db: Connection, film: int | None, rows: list[LedgerRow]) -> None:
    query = "INSERT OR IGNORE INTO imported (film, fact, source, target) VALUES (?, ?, ?, ?)"
    if rows:
        db.executemany(query, [(film, *row) for row in rows])
