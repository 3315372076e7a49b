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

_FILMS = "((films?|filmes?|pel[ií]culas|filmy|фильмы) ?)?"
_WORDS_FOR_SEEN = r"vus|vist[oa]s|visti|assistidos|gesehene?|gezien|obejrzane|просмотрен\w+|看[过過]"
_KIND_WORDS: dict[TableKind, str] = {
    "watchlist": r"watch.?list|wish.?list|(\b|films?|movies?)to.?(watch|see)|\bwant|unwatched|unseen"
    r"|not.(yet.)?(seen|watched)|backlog|up next|\b[àa] voir\b|\b(por|para) ver\b|\bda vedere\b|merkliste|pendientes"
    r"|\bnoch (an|zu )?(sehen|schauen)\b|\bte (zien|kijken)\b|\bpara assistir\b|do obejrzenia|посмотреть|想看",
    "likes": r"\blike[sd]\b|favou?rite",
    "watched": r"(?<!not.)(?<!yet.)\b(watched|seen)\b|check.?ins?\b"
    # In other languages, only as the whole name: "Vus" or "Gesehene Filme 2024", but not "Pas vus".
    rf"|^{_FILMS}({_WORDS_FOR_SEEN}) ?{_FILMS}[\W\d]*(\.\w+)?$",
}
_TAB = re.compile(r"\.[A-Za-z]\w* (.*)")


def kind_from_name(name: str) -> TableKind | None:
    """The kind of list that the name of a file, a tab or a heading suggests."""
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
    # The answers saved by earlier imports, by layout.
    saved: Mapping[str, Answers]
    # The title keys that one of the files has shown to be series.
    series: set[str] = field(default_factory=set)
    # The titles that somebody on a Netflix account played. An episode has a longer title than its series.
    played: set[str] = field(default_factory=set)
    # The Netflix profile that was chosen for the account's first file.
    viewer: str | None = None

    def is_title(self, text: str) -> bool:
        """Whether the catalogue has a film with exactly this title."""
        return bool(self.catalogue and (self.catalogue.index.films_called(text) or self.catalogue.translated_as(text)))

    def is_known(self, text: str) -> bool:
        """Looser than `is_title`: the article or subtitle may be missing, and numbers spelled differently."""
        return bool(self.catalogue and (self.is_title(text) or self.catalogue.index.films_named(text)))

    def is_film(self, text: str, year: str = "") -> bool:
        """Almost any word is some film's title, so the film must be from that year or, with no year, well known."""
        if self.catalogue is None:
            return False
        rows = self.catalogue.index.films_called(text) + self.catalogue.translated_as(text)
        if year.isdecimal() and len(year) == 4:
            return any(self.catalogue.years_off(row, int(year)) <= 1 for row in rows)
        return any(self.catalogue.fame[row] >= HEARD_OF for row in rows)


@dataclass(kw_only=True)
class Table:
    path: PurePosixPath
    # The headers as written, but never empty or repeated.
    labels: list[str]
    rows: list[NumberedRow]
    context: ImportContext
    above: list[NumberedRow] = field(default_factory=list)
    # False where Matinee made the labels up: for a list, or a table that starts with its first film.
    has_header: bool = True
    is_typed_list: bool = False
    # The lines of a list where a number at the end of the title was taken as the year, as in "Summer 2023".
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
        """The column's cells, without the blank ones."""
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
        # Among several tables, a --kind with no FILE: applies only to those whose kind is otherwise unknown.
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
        """What kind of list this is, according to the user or else the file's name."""
        return self.answers.kind or self.named_kind


def header_key(label: str) -> str:
    """A header without case, spaces or punctuation. One that is only symbols, such as # or ★, stays as it is."""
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
    """One row of a table, as a service's own rules see it."""

    table: Table
    location: RowLocation
    cells: list[str]
    # The text under each role.
    values: dict[Role, str]

    def cell(self, key: str) -> str:
        return self.table.cell(self.cells, key)


class DoubtfulRowRule(NamedTuple):
    """How to spot a row that may not be a film, and the reason to give the user."""

    applies: Callable[[Film, TableRow], bool]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Service:
    """What is known about a table before its values are read. `add_entries` reads every table from this."""

    source: str
    # The role of each header key. With None, the roles are worked out from the headers and values.
    columns: Mapping[str, Role] | None = None
    scale: int | None = None
    # The order to assume when the dates themselves do not show it.
    dates: DateOrderName | None = None
    statuses: Mapping[str, Meaning] = field(default_factory=dict)
    # For a header that serves for several kinds of list.
    kind: TableKind | None = None
    # Set if the table is a named list, whatever the user says.
    list_name: str | None = None
    viewer: str | None = None
    viewers: tuple[str, ...] = ()
    every_row_is_a_viewing: bool = False
    keeps_rated_films_on_watchlist: bool = False
    # Functions that clean up a cell before it is parsed.
    cleaners: Mapping[Role, Callable[[str], str]] = field(default_factory=dict)
    # `check` raises SkipRowError for a row that is not a film. `film` and `entry` adjust what a row became.
    check: Callable[[TableRow], None] | None = None
    film: Callable[[Film, TableRow, str | None], Film] | None = None
    entry: Callable[[ImportEntry, TableRow], ImportEntry] | None = None
    doubt: DoubtfulRowRule | None = None


def table_fingerprint(table: Table) -> str:
    """A checksum of the table's name and rows."""
    digest = hashlib.sha256(ascii(table.path.name.casefold()).encode())
    for _, cells in table.rows:
        digest.update(ascii(cells).encode())
    return digest.hexdigest()[:12]
