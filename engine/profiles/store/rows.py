"""Reading records and lists from a profile's tables."""

import json
from collections.abc import Callable, Container, Iterable, Iterator, KeysView, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self

from engine.profiles.records import DETAILS, FilmList, Record, film_from_details
from engine.profiles.store.database import DamagedProfileError
from engine.profiles.viewing import FIELDS, FieldType, Viewing

# Rows are kept as plain tuples, because converting them to named tuples would double the time to read a profile.
type _Row = tuple[Any, ...]
_FILM_COLUMNS = (
    "id", "facts", "correction", "stars", "rated_at", "rating_source", "raw_score",
    "seen", "liked", "hidden", "wanted", "wanted_on", "wanted_note",
)  # fmt: skip
_VIEWING_COLUMNS = ("film", "id", *FIELDS, "source", "raw_score", "edited")
_DETAILS, _CORRECTION = _FILM_COLUMNS.index("facts"), _FILM_COLUMNS.index("correction")


@lru_cache(4096)
def _tags(text: str) -> tuple[str, ...]:
    return tuple(json.loads(text))


_READERS: dict[FieldType, Callable[[Any], Any]] = {FieldType.TAGS: _tags, FieldType.FLAG: bool}
# For the fields of a viewing whose type SQLite does not have.
FIELD_READERS = {name: _READERS[field.type] for name, field in FIELDS.items() if field.type in _READERS}


class Records(Mapping[int, Record]):
    """An immutable snapshot of a profile's records, in order of id.

    It keeps the stored rows, and builds each Record on first use. To read many records quickly, use the column methods.
    """

    def __init__(
        self, path: Path, films: dict[int, _Row], viewings: dict[int, list[_Row]], built: dict[int, Record]
    ) -> None:
        self._path, self._films, self._viewings, self._built = path, films, viewings, built

    @classmethod
    def empty(cls, path: Path) -> Self:
        return cls(path, {}, {}, {})

    @classmethod
    def read(cls, db: Connection, path: Path, only: list[int] | None = None) -> Self:
        """All the records, or those with the ids in `only`."""
        selected = "NOTNULL" if only is None else "IN (SELECT value FROM json_each(:only))"
        values = {"only": json.dumps(only)}
        viewings: dict[int, list[_Row]] = {}
        for row in db.execute(
            f"SELECT {', '.join(_VIEWING_COLUMNS)} FROM viewings WHERE film {selected} ORDER BY id", values
        ):
            viewings.setdefault(row[0], []).append(row)
        films = db.execute(f"SELECT {', '.join(_FILM_COLUMNS)} FROM films WHERE id {selected} ORDER BY id", values)
        return cls(path, {row[0]: row for row in films}, viewings, {})

    def __getitem__(self, number: int) -> Record:
        record = self._built.get(number)
        if record is None:
            row = self._films[number]
            try:
                record = self._built[number] = _record(row, self._viewings.get(number, ()))
            except (ValueError, TypeError) as error:
                raise self._damaged_error() from error
        return record

    def __contains__(self, number: object) -> bool:
        return number in self._films

    def __iter__(self) -> Iterator[int]:
        return iter(self._films)

    def __len__(self) -> int:
        return len(self._films)

    def keys(self) -> KeysView[int]:
        return self._films.keys()

    def film_columns(self, numbers: Iterable[int], *names: str) -> list[list[Any]]:
        """The named columns of the table `films`, for those records."""
        return _columns([self._films[number] for number in numbers], map(_FILM_COLUMNS.index, names))

    def viewing_columns(self, numbers: Iterable[int], *names: str) -> list[list[Any]]:
        """The named columns of the table `viewings`, for every viewing of those records."""
        viewed = filter(None, map(self._viewings.get, numbers))
        return _columns([row for rows in viewed for row in rows], map(_VIEWING_COLUMNS.index, names))

    def intended_details(self, numbers: Iterable[int]) -> list[dict[str, Any]]:
        """The details of each record's `intended_film`. Unknown details are left out."""
        rows = [self._films[number] for number in numbers]
        with self._parsing():
            details = _parsed(row[_DETAILS] for row in rows)
            for at, row in enumerate(rows):
                if row[_CORRECTION] and (correction := json.loads(row[_CORRECTION])).get("title"):
                    details[at] = correction
        return details

    def ids_with_detail(self, name: str, numbers: Iterable[int]) -> list[int]:
        """The records that may have this detail. This is much quicker than parsing, and can include extra ones."""
        key, films = f'"{name}"', self._films
        return [number for number in numbers if key in films[number][_DETAILS] or films[number][_CORRECTION]]

    def check(self) -> None:
        """Raise DamagedProfileError now if building any record would raise it later."""
        films, corrections = _columns(list(self._films.values()), (_DETAILS, _CORRECTION))
        (tags,) = self.viewing_columns(self._viewings, "tags")
        with self._parsing():
            _parsed(set(tags))
            for names in set(map(tuple, _parsed([*films, *filter(None, corrections)]))):
                if "title" not in names or not set(names) <= set(DETAILS):
                    raise self._damaged_error()

    def differing_from(self, other: Self) -> list[int]:
        """The ids of the records that only one of the two has, or that are not the same in both."""
        if not other:
            return list(self)
        changed = {number for number, row in self._films.items() if row != other._films.get(number)}
        changed |= {number for number, rows in self._viewings.items() if rows != other._viewings.get(number)}
        return sorted(changed | (other.keys() - self.keys()) | (other._viewings.keys() - self._viewings.keys()))

    def updated(self, numbers: Iterable[int], newer: Self) -> Self:
        """A copy in which the given records are taken from `newer`, or removed if `newer` does not have them."""
        films, viewings, built = self._films.copy(), self._viewings.copy(), self._built.copy()
        in_order = True
        for number in sorted(numbers):
            viewings.pop(number, None)
            built.pop(number, None)
            if number not in newer._films:
                films.pop(number, None)
                continue
            if number not in films and number < next(reversed(films), 0):
                in_order = False
            films[number] = newer._films[number]
            if number in newer._viewings:
                viewings[number] = newer._viewings[number]
        if not in_order:
            films = {number: films[number] for number in sorted(films)}
        return type(self)(newer._path, films, viewings, built)

    @contextmanager
    def _parsing(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            raise self._damaged_error() from error

    def _damaged_error(self) -> DamagedProfileError:
        return DamagedProfileError(self._path, "an entry cannot be read")


def checked_records(db: Connection, path: Path, only: list[int] | None = None) -> Records:
    records = Records.read(db, path, only)
    records.check()
    return records


def read_lists(db: Connection, records: Container[int]) -> dict[int, FilmList]:
    lists = {
        number: FilmList(id=number, name=name, description=description, items={}, ranked=bool(ranked))
        for number, name, description, ranked in db.execute(
            "SELECT id, name, description, ranked FROM lists ORDER BY id"
        )
    }
    for number, film, note in db.execute("SELECT list, film, note FROM list_items ORDER BY position, id"):
        if film in records:
            lists[number].items[film] = note
    return lists


def _columns(rows: list[_Row], indexes: Iterable[int]) -> list[list[Any]]:
    return [[row[index] for row in rows] for index in indexes]


def _parsed(texts: Iterable[str]) -> list[Any]:
    """Parsing them in one call is several times faster than parsing each."""
    values: list[Any] = json.loads(f"[{','.join(texts)}]")
    return values


def _record(row: _Row, viewings: Iterable[_Row]) -> Record:
    number, details, correction, stars, rated_at, source, raw_score, seen, liked, hidden, wanted, since, note = row
    return Record(
        id=number,
        film=film_from_details(json.loads(details)),
        correction=film_from_details(json.loads(correction)) if correction else None,
        stars=stars,
        rated_at=rated_at,
        rating_source=source,
        raw_score=raw_score,
        seen=bool(seen),
        liked=bool(liked),
        hidden=bool(hidden),
        wanted=bool(wanted),
        wanted_on=since,
        wanted_note=note,
        viewings=tuple(map(_viewing, viewings)),
    )


def _viewing(row: _Row) -> Viewing:
    values = dict(zip(_VIEWING_COLUMNS[1:], row[1:], strict=True))
    for name, read in FIELD_READERS.items():
        values[name] = read(values[name])
    values["edited"] = bool(values["edited"])
    return Viewing(**values)
