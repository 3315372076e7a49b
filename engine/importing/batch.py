"""The entries that a reader makes from a file, before they are merged into a profile."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from engine.errors import MatineeError
from engine.importing.answers import Answers
from engine.importing.mapping import ColumnMapping
from engine.profiles.ledger.rows import LedgerRow
from engine.profiles.records import Record
from engine.profiles.store.draft_rows import Draft
from engine.profiles.store.stable_ids import StableId

SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xlsx", ".markdown", ".md", ".org", ".yml", ".yaml")
MATINEE, SPREADSHEET = "Matinee", "spreadsheet"


@dataclass(frozen=True, slots=True)
class RowLocation:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class ExportedId(NamedTuple):
    stable_id: StableId
    # Checksums of the viewing's earlier states, which this one replaces.
    follows: tuple[str, ...]


class OnList(NamedTuple):
    name: str
    note: str
    position: int


@dataclass(frozen=True)
class ExportedDraft:
    draft: Draft
    begun_from: int | None
    # The position of the viewing that it edits, if any. `film` is the label of a film that has no record.
    viewing: int | None
    film: str


@dataclass(frozen=True, eq=False, slots=True)
class ImportEntry:
    """One row of a file. `record` holds only what the row says about its film."""

    location: RowLocation
    source: str
    record: Record
    # The service's own id for the viewing, which links a review to its diary entry.
    viewing_id: str | None = None
    lists: tuple[OnList, ...] = ()
    # The rest come only from Matinee's JSON, which refers to a viewing by its position in `record.viewings`.
    ledger_rows: tuple[LedgerRow, ...] = ()
    drafts: tuple[ExportedDraft, ...] = ()
    stable_id: StableId | None = None
    viewing_ids: tuple[ExportedId, ...] = ()


class SkipKind(StrEnum):
    TELEVISION = "television"
    GAME = "game"
    PODCAST = "podcast"
    OTHER_MEDIUM = "not a film"
    TRAILER = "trailer"
    OTHER_VIEWER = "another person's profile"
    SAMPLED = "barely watched"
    SAME_VIEWING = "part of another viewing"
    UNCLEAR = "may not be a film"
    STATUS = "left out by status"
    DELETED = "deleted on Letterboxd"
    BAD_VALUE = "invalid value"


class SkipRowError(MatineeError):
    """The row is valid, but does not belong in a film diary."""

    def __init__(self, kind: SkipKind, reason: str = "") -> None:
        super().__init__(reason or kind.value)
        self.kind = kind


@dataclass(frozen=True)
class Skipped:
    location: RowLocation
    title: str
    kind: SkipKind
    reason: str


@dataclass(frozen=True)
class SheetInfo:
    """What is known about a table that is not from a service."""

    is_matinee_csv: bool
    # A fingerprint of the file's bytes, followed by the table's name within the file.
    content: str


@dataclass(frozen=True)
class OddCell:
    """A cell that could not be parsed, and was added to the row's note instead."""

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
    # Fingerprints of the services' files that could be imported again with other options, by file name.
    file_fingerprints: dict[str, str] = field(default_factory=dict)
    tables: list[MappedTable] = field(default_factory=list)
    odd_cells: list[OddCell] = field(default_factory=list)
    # The answers to save for the next table of each layout.
    answers_to_save: dict[str, Answers] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    # Notes for the user on how the files were read, and on any that were not imported.
    remarks: list[str] = field(default_factory=list)

    def add_source(self, source: str) -> None:
        if source not in self.sources:
            self.sources.append(source)

    def skip(self, location: RowLocation, title: str, error: MatineeError) -> None:
        kind = error.kind if isinstance(error, SkipRowError) else SkipKind.BAD_VALUE
        self.skipped.append(Skipped(location, title[:80], kind, str(error).rstrip(".")))
