"""Reading tens of millions of ratings, a block at a time and on two cores."""

import io
import re
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import IO, NamedTuple

import numpy as np
import pandas as pd

from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.library.ratings import Ratings
from engine.progress import Progress
from engine.tables import column_key, sniff_separator

_BLOCK_BYTES, _WORKERS = 4 << 20, 2
_IN_MILLISECONDS = 10**11
_COLUMNS = ("userid", "movieid", "rating", "timestamp")
_TYPES = {"userid": np.int64, "movieid": np.int64, "rating": np.float64, "timestamp": np.int64}
_HEADER = re.compile(rb"[^\r\n]*user[^\r\n]?id[^\r\n]*", re.IGNORECASE)
_EMPTY_ROW = re.compile(rb'^[,; \t"]+\r?$', re.MULTILINE)


class _Block(NamedTuple):
    people: Array
    rows: Array  # the films' positions
    half_stars: Array
    times: Array


@dataclass(frozen=True)
class _RatingsLayout:
    name: str
    separator: bytes
    columns: tuple[str, ...]


def read_ratings(
    file: IO[bytes], name: str, *, size: int, film_ids: Array, progress: Progress
) -> tuple[Ratings, list[str]]:
    """The ratings, and the ids of the people who gave them. Films not in the sorted `film_ids` are left out."""
    head = file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES)
    layout, start = _find_layout(head, name)
    row_of = pd.Index(film_ids)
    row_of.get_indexer(film_ids[:1])  # builds its hash table before the threads share it
    # Each column grows in place. Joining its pieces at the end would need twice the memory.
    columns = [bytearray() for _ in _Block._fields]
    for block in _parsed(_texts(head[start:], file), head.count(b"\n", 0, start) + 1, layout, row_of):
        for column, piece in zip(columns, block, strict=True):
            column += piece.data
        progress("Reading ratings", min(file.tell() / size, 1))
    if not columns[0]:
        raise MatineeError(f"{name} has no ratings of the data set's films.")
    whole = _Block._make(np.frombuffer(column, piece.dtype) for column, piece in zip(columns, block, strict=True))
    return _by_person(whole, len(film_ids))


def _parsed(texts: Iterator[bytes], line: int, layout: _RatingsLayout, row_of: pd.Index) -> Iterator[_Block]:
    """The blocks in order, parsed a few ahead. `line` is the number of the first text's first line."""
    waiting: deque[Future[_Block]] = deque()
    with ThreadPoolExecutor(_WORKERS) as pool:
        for text in texts:
            waiting.append(pool.submit(_parse, text, line, layout, row_of))
            line += int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord("\n")))
            if len(waiting) > _WORKERS:
                yield waiting.popleft().result()
        yield from (block.result() for block in waiting)


def _texts(text: bytes, file: IO[bytes]) -> Iterator[bytes]:
    while text:
        yield text
        text = file.read(_BLOCK_BYTES) + file.readline(_BLOCK_BYTES)


def _find_layout(head: bytes, name: str) -> tuple[_RatingsLayout, int]:
    """How the file is laid out, and where its first rating starts."""
    if not name.lower().endswith(".csv"):
        return _RatingsLayout(name, b"::" if name.lower().endswith(".dat") else b"\t", _COLUMNS), 0
    if found := _HEADER.search(head[:4096]):
        header = found[0].decode(errors="replace")
        separator = sniff_separator([header])
        columns = tuple(map(column_key, header.split(separator)))
        if set(_COLUMNS[:3]) <= set(columns):
            return _RatingsLayout(name, separator.encode(), columns), found.end()
    raise MatineeError(f"{name} needs the header userId,movieId,rating,timestamp, and to be saved as UTF-8.")


def _parse(text: bytes, first_line: int, layout: _RatingsLayout, row_of: pd.Index) -> _Block:
    if layout.separator != b",":
        text = text.replace(b",", b".").replace(layout.separator, b",")
    try:
        table = _table(text, layout)
    except ValueError, OverflowError:
        table = _table_with_gaps(text, first_line, layout)
    people, films, stars = (table[name].to_numpy() for name in _COLUMNS[:3])
    half_stars = stars * 2
    wrong = ~((half_stars >= 1) & (half_stars <= 10) & (half_stars == np.rint(half_stars)))
    wrong |= (people < 0) | (people >= 1 << 31)
    if wrong.any():
        at = wrong.argmax()
        raise MatineeError(
            f"{layout.name}: user {people[at]} gives film {films[at]} a rating of {stars[at]:g}. "
            "Ratings run from 0.5 to 5 in halves, and user ids from 0 to 2,147,483,647."
        )
    times = table["timestamp"].to_numpy() if "timestamp" in table else np.zeros(len(table))
    if times.max(initial=0) > _IN_MILLISECONDS:
        times = times // 1000
    rows = row_of.get_indexer(films)
    known = rows >= 0
    return _Block(
        people=people.astype(np.int32)[known],
        rows=rows.astype(np.int32)[known],
        half_stars=half_stars.astype(np.uint8)[known],
        times=times.clip(0, (1 << 32) - 1).astype(np.uint32)[known],
    )


@np.errstate(invalid="ignore")
def _table(text: bytes, layout: _RatingsLayout) -> pd.DataFrame:
    wanted = {layout.columns.index(name): name for name in _COLUMNS if name in layout.columns}
    return pd.read_csv(
        io.BytesIO(text),
        header=None,
        names=[wanted.get(place, f"unused {place}") for place in range(len(layout.columns))],
        usecols=list(wanted.values()),
        dtype={name: _TYPES[name] for name in wanted.values()},
        na_filter=False,
    )


def _table_with_gaps(text: bytes, first_line: int, layout: _RatingsLayout) -> pd.DataFrame:
    """Parse a block again without its empty rows. If it still fails, find the bad line by bisection."""
    lines = _EMPTY_ROW.sub(b"", text).split(b"\n")
    good, bad, count = 0, len(lines) + 1, len(lines)
    while bad - good > 1:
        try:
            table = _table(b"\n".join(lines[:count]), layout)
            good = count
        except ValueError, OverflowError:
            bad = count
        count = (good + bad) // 2
    if good == len(lines):
        return table
    shown = lines[good][:60].decode(errors="replace").strip()
    raise MatineeError(f"{layout.name}, line {first_line + good}: “{shown}” is not a user, film, rating and time.")


def _by_person(given: _Block, film_count: int) -> tuple[Ratings, list[str]]:
    people, rows = given.people, given.rows
    if not ((people[1:] > people[:-1]) | ((people[1:] == people[:-1]) & (rows[1:] > rows[:-1]))).all():
        pairs = people.astype(np.int64) << 32 | rows
        order = pairs.argsort(kind="stable")
        # If someone rated a film twice, keep the later line.
        order = order[np.append(np.diff(pairs[order]) != 0, True)]
        given = _Block._make(column[order] for column in given)
        people = given.people
    starts = np.concatenate([[0], np.flatnonzero(people[1:] != people[:-1]) + 1, [len(people)]])
    ratings = Ratings(starts, rows=given.rows, half_stars=given.half_stars, times=given.times, film_count=film_count)
    return ratings, list(map(str, people[starts[:-1]].tolist()))
