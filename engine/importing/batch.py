"""What a reader makes of a file, before any of it touches a profile."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, NamedTuple, Self, get_args

from engine.errors import MatineeError
from engine.importing.mapping import KINDS, MEANINGS, ROLES, ColumnMapping, DateOrderName, Meaning, Role, TableKind
from engine.profiles.ledger.rows import LedgerRow
from engine.profiles.records import Record
from engine.profiles.store.draft_rows import Draft
from engine.profiles.store.stable_ids import StableId

Scale = Literal["4", "5", "10", "20", "100"]
Unknown = Literal["add", "skip"]
Split = Literal["first", "last", "whole"]
Indented = Literal["notes", "groups", "films"]
Earlier = Literal["keep", "replace", "update"]

SCALES: tuple[Scale, ...] = get_args(Scale)
DATE_ORDERS: tuple[DateOrderName, ...] = get_args(DateOrderName)
EARLIER_CHOICES = {
    "keep": "Keep my diary as it is, and only add what is new",
    "replace": "Follow the file: make every change listed",
    "update": "Take the file's new values, but remove nothing",
}
SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".markdown", ".md", ".org", ".yml", ".yaml")
FORMATS = ("json", "csv", "letterboxd")
MATINEE, SPREADSHEET = "Matinee", "spreadsheet"
# The options that take one of a few values. FILE:VALUE gives the value for one table of several.
CHOICES: dict[str, tuple[str, ...]] = {
    "dates": DATE_ORDERS,
    "scale": SCALES,
    "kind": tuple(KINDS),
    "unknown": get_args(Unknown),
    "split": get_args(Split),
    "indented": get_args(Indented),
}
_COLUMN_CHOICE = re.compile(rf"(?:(?P<file>.+?):)?? *(?P<role>{'|'.join(ROLES)}) *=(?P<header>.*)", re.IGNORECASE)


class ColumnChoice(NamedTuple):
    """A column's role, as the user gives it. With no header, no column has the role. With no file, it is for all."""

    role: Role
    header: str
    file: str = ""


class FileAnswer(NamedTuple):
    """An answer that is about one file or table of several."""

    file: str
    option: str
    choice: str


@dataclass(frozen=True)
class Answers:
    """What the user has said about how a file is read. Each field is named as its option is."""

    dates: DateOrderName | None = None
    scale: Scale | None = None
    kind: TableKind | None = None
    encoding: str | None = None
    # What becomes of titles that may not be films.
    unknown: Unknown | None = None
    # Which part of a line such as "Rocky - Creed" is the title, and what a list's indented lines are.
    split: Split | None = None
    indented: Indented | None = None
    # Which of the tables in a JSON or YAML file to read, or "all".
    part: str | None = None
    # What to do where the file differs from what an earlier import brought.
    earlier: Earlier | None = None
    restore_deleted: bool = False
    # In the order given, so that a later one overrules.
    columns: tuple[ColumnChoice, ...] = ()
    statuses: tuple[tuple[str, Meaning], ...] = ()
    viewer: str | None = None
    # Whether to forget what was chosen for earlier tables of the same layout.
    afresh: bool = False
    by_file: tuple[FileAnswer, ...] = ()

    def with_answer(self, option: str, choice: str) -> Self:
        """These answers and one more, spelled as at the command line or as an AmbiguousFileError offers it."""
        if option == "column":
            found = _COLUMN_CHOICE.fullmatch(choice)
            if not found:
                raise MatineeError(f"“{choice}” is not ROLE=HEADER. The roles are {', '.join(ROLES)}.")
            picked = ColumnChoice(Role(found["role"].lower()), found["header"].strip(), found["file"] or "")
            return replace(self, columns=(*self.columns, picked))
        if option == "status":
            value, equals, meaning = choice.lower().rpartition("=")
            if not equals or (meaning := meaning.strip()) not in MEANINGS:
                raise MatineeError(f"“{choice}” is not VALUE=MEANING. The meanings are {', '.join(MEANINGS)}.")
            return replace(self, statuses=(*self.statuses, (value.strip(), Meaning(meaning))))
        if option in (*CHOICES, "encoding", "part"):
            file, _, choice = choice.rpartition(":")
            if option in CHOICES and choice not in CHOICES[option]:
                raise MatineeError(f"--{option} takes one of {', '.join(CHOICES[option])}, not “{choice}”.")
            if file:
                return replace(self, by_file=(*self.by_file, FileAnswer(file, option, choice)))
        answer: dict[str, Any] = {option: choice}
        return replace(self, **answer)

    def for_file(self, file: str) -> Self:
        """The answers that apply to one file or table: those for all files, overruled by those that name it."""
        prefix = f"{file.lower()}:"
        general = [(value, meaning) for value, meaning in self.statuses if not value.startswith(prefix)]
        own = [(value.removeprefix(prefix), meaning) for value, meaning in self.statuses if value.startswith(prefix)]
        values: dict[str, Any] = {each.option: each.choice for each in self.by_file if each.file == file}
        columns = tuple(picked for picked in self.columns if picked.file in ("", file))
        return replace(self, columns=columns, statuses=(*general, *own), **values)


@dataclass(frozen=True, slots=True)
class RowLocation:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class ExportedId(NamedTuple):
    stable_id: StableId
    # Checksums of the states of the viewing that this one has taken in.
    follows: tuple[str, ...]


class OnList(NamedTuple):
    name: str
    note: str
    position: int


@dataclass(frozen=True)
class ExportedDraft:
    draft: Draft
    begun_from: int | None
    # The position of the viewing that it edits, and the label of a film that has no record.
    viewing: int | None
    film: str


@dataclass(frozen=True, eq=False, slots=True)
class ImportEntry:
    """One row: what it says about one film, as a fragment of a record."""

    location: RowLocation
    source: str
    record: Record
    # The service's own name for the viewing, which ties a review to its diary entry.
    viewing_id: str | None = None
    lists: tuple[OnList, ...] = ()
    # Only in Matinee's own export, with a viewing given by its position in `record.viewings`.
    ledger_rows: tuple[LedgerRow, ...] = ()
    drafts: tuple[ExportedDraft, ...] = ()
    stable_id: StableId | None = None
    viewing_ids: tuple[ExportedId, ...] = ()


class SkipKind(StrEnum):
    TELEVISION = "television"
    GAME = "a game"
    PODCAST = "a podcast"
    OTHER_MEDIUM = "of another medium"
    TRAILER = "trailers"
    OTHER_VIEWER = "somebody else's"
    SAMPLED = "only sampled"
    SAME_VIEWING = "part of another viewing"
    UNCLEAR = "not clearly a film"
    STATUS = "left out by status"
    DELETED = "deleted on Letterboxd"
    BAD_VALUE = "with a bad value"


class SkipRowError(MatineeError):
    """A row that has nothing wrong with it, and does not belong in a film diary."""

    def __init__(self, kind: SkipKind, reason: str = "") -> None:
        super().__init__(reason or kind.value)
        self.kind = kind


@dataclass(frozen=True)
class Skipped:
    location: RowLocation
    title: str
    kind: SkipKind
    reason: str  # in words


@dataclass(frozen=True)
class SheetInfo:
    """Of a person's own spreadsheet."""

    is_matinee_csv: bool
    # A fingerprint of its file's bytes, and of which table of that file it is.
    content: str


@dataclass(frozen=True)
class OddCell:
    """A value that could not be read as what its column holds, and went into the note."""

    location: RowLocation
    title: str
    header: str
    value: str

    def __str__(self) -> str:
        return f"{self.location} {self.title}: “{self.value[:40]}” under {self.header} is kept in the note"


@dataclass(frozen=True)
class MappedTable:
    file: str
    source: str
    mapping: ColumnMapping
    first_rows: tuple[ImportEntry, ...]


@dataclass
class ImportBatch:
    name: str
    answers: Answers = field(default_factory=Answers)
    entries: list[ImportEntry] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    # The lists by name, with their descriptions.
    lists: dict[str, str] = field(default_factory=dict)
    ranked_lists: set[str] = field(default_factory=set)
    # What an earlier import of the same file may have called a list.
    former_list_names: dict[str, str] = field(default_factory=dict)
    list_ids: dict[str, StableId] = field(default_factory=dict)
    ledger_rows: list[LedgerRow] = field(default_factory=list)
    drafts: list[ExportedDraft] = field(default_factory=list)
    # The spreadsheets among the files, by `RowLocation.file`.
    sheets: dict[str, SheetInfo] = field(default_factory=dict)
    # The services' files that could be read another way, each with a fingerprint of its name and rows.
    file_fingerprints: dict[str, str] = field(default_factory=dict)
    tables: list[MappedTable] = field(default_factory=list)
    odd_cells: list[OddCell] = field(default_factory=list)
    # What to remember for the next table of each layout.
    choices: dict[str, Answers] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    # How the files were read, and which were passed over.
    remarks: list[str] = field(default_factory=list)

    def add_source(self, source: str) -> None:
        if source not in self.sources:
            self.sources.append(source)

    def skip(self, location: RowLocation, title: str, error: MatineeError) -> None:
        kind = error.kind if isinstance(error, SkipRowError) else SkipKind.BAD_VALUE
        self.skipped.append(Skipped(location, title[:80], kind, str(error).rstrip(".")))
