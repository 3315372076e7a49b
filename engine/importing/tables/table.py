"""A table found in a file, and how a service describes its own tables."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.catalogue.catalogue import HEARD_OF, Catalogue
from engine.catalogue.film import Film
from engine.importing.answers import Answers
from engine.importing.batch import SPREADSHEET, ImportBatch, ImportEntry, RowLocation
from engine.importing.mapping import DateOrderName, Meaning, Role, TableKind
from engine.tables import BLANKS, NumberedRow, column_key

_KIND_WORDS: dict[TableKind, str] = {
    "watchlist": r"watch.?list|wish.?list|(\b|films?|movies?)to.?(watch|see)|\bwant|unwatched|unseen"
    r"|not.(yet.)?(seen|watched)|backlog|up next|\b[àa] voir\b|\b(por|para) ver\b|\bda vedere\b|merkliste|pendientes",
    "likes": r"\blike[sd]\b|favou?rite",
    "watched": r"(?<!not.)(?<!yet.)\b(watched|seen)\b|check.?ins?\b",
}
_TAB = re.compile(r"\.[A-Za-z]\w* (.*)")


def kind_from_name(name: str) -> TableKind | None:
    """What the name of a file, a tab or a heading says that its films are."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()
    named = [kind for kind, pattern in _KIND_WORDS.items() if re.search(pattern, words)]
    return named[0] if len(named) == 1 else None


@dataclass(kw_only=True)
class ImportContext:
    """What the files of one import share."""

    batch: ImportBatch
    # The names of the files, in lower case.
    names: frozenset[str]
    is_one_file: bool
    # Also true for one file with several tables, such as a workbook with tabs.
    has_several_tables: bool
    catalogue: Catalogue | None
    # What was chosen for earlier tables, by layout.
    saved: Mapping[str, Answers]
    # The keys of titles that some file has shown to be series.
    series: set[str] = field(default_factory=set)
    # The titles that somebody on a Netflix account played. An episode has a longer title than its series.
    played: set[str] = field(default_factory=set)
    # The profile of a Netflix account that its first file was read for.
    viewer: str | None = None

    def is_title(self, text: str) -> bool:
        return bool(self.catalogue and self.catalogue.index.films_called(text))

    def is_known(self, text: str) -> bool:
        """Looser than `is_title`: the article or subtitle may be missing, and numbers spelled differently."""
        return bool(self.catalogue and (self.is_title(text) or self.catalogue.index.films_named(text)))

    def is_film(self, text: str, year: str = "") -> bool:
        """Almost any word is the title of some film, so this needs a film of that year, or else a well-known one."""
        if self.catalogue is None:
            return False
        rows = self.catalogue.index.films_called(text)
        if year.isdecimal() and len(year) == 4:
            return any(self.catalogue.years_off(row, int(year)) <= 1 for row in rows)
        return any(self.catalogue.fame[row] >= HEARD_OF for row in rows)


@dataclass(kw_only=True)
class Table:
    path: PurePosixPath
    # As written, but never empty and never twice the same.
    labels: list[str]
    rows: list[NumberedRow]
    context: ImportContext
    above: list[NumberedRow] = field(default_factory=list)
    # False where Matinee made the labels up: for a list, or a table that starts with its first film.
    has_header: bool = True
    # The lines of a list whose year is only a number at the end of the title, as in "Summer 2023".
    guessed_years: frozenset[int] = frozenset()

    @cached_property
    def keys(self) -> list[str]:
        return [header_key(label) for label in self.labels]

    @cached_property
    def position(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.keys)}

    def has(self, *keys: str) -> bool:
        return all(key in self.position for key in keys)

    def column(self, index: int) -> Iterator[str]:
        """The cells that hold anything."""
        texts = (cells[index].strip() for _, cells in self.rows if index < len(cells))
        return (text for text in texts if text.lower() not in BLANKS)

    def cell(self, cells: list[str], key: str) -> str:
        index = self.position.get(key, len(cells))
        return cells[index].strip() if index < len(cells) else ""

    @cached_property
    def answers(self) -> Answers:
        """The user's answers that apply to this table."""
        batch = self.context.batch
        is_in_export = any(source != SPREADSHEET for source in batch.sources)
        # Among several tables, a --kind that names none of them is only for those that could be anything.
        is_exempt = self.context.has_several_tables and (self.named_kind or is_in_export)
        return (replace(batch.answers, kind=None) if is_exempt else batch.answers).for_file(str(self.path))

    @property
    def tab(self) -> str:
        """The tab, heading or key that names this table, if it is one of several in its file."""
        found = None if self.path.name.lower() in self.context.names else _TAB.search(self.path.name)
        return found[1] if found else ""

    @property
    def named_kind(self) -> TableKind | None:
        name = f"{self.path.parent.name} {self.path.stem}" if self.path.stem.lower() == "films" else self.path.name
        return kind_from_name(name)

    @property
    def kind(self) -> TableKind | None:
        """What a plain list of films is, according to the user or else the file's name."""
        return self.answers.kind or self.named_kind


def header_key(label: str) -> str:
    """A header that is all signs, such as # or ★, is its own key."""
    return column_key(label) or label.strip()


def unique_labels(header: list[str]) -> list[str]:
    labels: dict[str, str] = {}
    for number, cell in enumerate(header, 1):
        label = " ".join(cell.split()) or f"Column {number}"
        while header_key(label) in labels:
            label = f"{label} (column {number})"
        labels[header_key(label)] = label
    return list(labels.values())


@dataclass(frozen=True, slots=True)
class TableRow:
    """One row, for a service's own rules. Calling it gives the cell under a header's key."""

    table: Table
    location: RowLocation
    cells: list[str]
    # The text under each role.
    values: dict[Role, str]

    def __call__(self, key: str) -> str:
        return self.table.cell(self.cells, key)


class DoubtfulRowRule(NamedTuple):
    """How to spot a row that may not be a film, and the reason to give the user."""

    applies: Callable[[Film, TableRow], bool]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Service:
    """What is known about a table before its values are read. `applying` does the rest, in one way for all."""

    source: str
    # By key. None leaves the columns to be judged by their names and values.
    columns: Mapping[str, Role] | None = None
    scale: int | None = None
    # The order of dates that could be in either.
    dates: DateOrderName | None = None
    statuses: Mapping[str, Meaning] = field(default_factory=dict)
    # What the films are, where one header serves for several kinds of list.
    kind: TableKind | None = None
    # Set if the table is a named list, whatever the user says.
    list_name: str | None = None
    viewer: str | None = None
    viewers: tuple[str, ...] = ()
    every_row_is_a_viewing: bool = False
    keeps_rated_films_on_watchlist: bool = False
    # Each turns a cell of the service's into a plain one.
    cleaners: Mapping[Role, Callable[[str], str]] = field(default_factory=dict)
    # `check` raises SkipRowError for a row that is not a film. `film` and `entry` adjust what a row became.
    check: Callable[[TableRow], None] | None = None
    film: Callable[[Film, TableRow, str | None], Film] | None = None
    entry: Callable[[ImportEntry, TableRow], ImportEntry] | None = None
    doubt: DoubtfulRowRule | None = None


def table_fingerprint(table: Table) -> str:
    digest = hashlib.sha256(ascii(table.path.name.casefold()).encode())
    for _, cells in table.rows:
        digest.update(ascii(cells).encode())
    return digest.hexdigest()[:12]
