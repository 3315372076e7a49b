"""The kinds of entry in the import ledger.

Entries are stored with their field names, so a field with a default can be added freely. Any other change needs a new
`VERSION` in storage.py, and a migration. Notes and tags appear only as fingerprints, so deleting one leaves no copy.
"""

import zlib
from dataclasses import dataclass, field
from typing import ClassVar

from engine.text import printable

# An origin is a service's name, or this prefix and a name for one of the person's own sheets.
SHEET_PREFIX = "spreadsheet "
# The origin of a CSV that Matinee exported from this diary.
OWN_CSV = "Matinee CSV"


def fingerprint(value: object) -> str:
    """A short checksum, which is empty for a blank. A tuple gives one for each of its items."""
    if isinstance(value, tuple):
        return " ".join(sorted(map(fingerprint, value)))
    if not value:
        return ""
    text = f"{value:g}" if isinstance(value, float) else printable(str(value)).strip()
    return f"{zlib.crc32(text.encode()):x}" if text else ""


@dataclass(frozen=True, slots=True, kw_only=True)
class LedgerEntry:
    KIND: ClassVar[str]
    origin: str
    # The id of the viewing or list that it became. It stays when that is deleted.
    target: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class FilmName(LedgerEntry):
    """How an import named the film, so that the next one finds it even after a correction."""

    KIND = "film"
    title_key: str
    year: int | None = None
    imdb: int | None = None
    tmdb: int | None = None
    letterboxd: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim(LedgerEntry):
    """Something that an import said about a film, and that a later version of the file can withdraw."""

    # The fingerprint of the service's file that said it, in case that file is read again with other options.
    file: str = ""
    # The person had recorded it already, so withdrawing the claim does not remove it.
    by_hand: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class ViewingClaim(Claim):
    KIND = "viewing"
    # The service's own id for the viewing.
    key: str = ""
    date: str | None = None
    # The fingerprint of each field that was not blank. Version 1 did not record them for services.
    values: dict[str, str] | None = field(default=None, hash=False)


@dataclass(frozen=True, slots=True, kw_only=True)
class RatingClaim(Claim):
    KIND = "rating"
    stars: float | int | None = None
    rated_at: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class MarkClaim(Claim):
    KIND = "mark"
    mark: str
    # The day on which the film went on the watchlist.
    since: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ListClaim(Claim):
    KIND = "on list"
    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class NoteClaim(Claim):
    """The note on a film's place on a list, or on the watchlist if there is no list name."""

    KIND = "note"
    list_name: str = ""
    note: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Declined(LedgerEntry):
    """The person chose to keep their diary as it was, when a file said this about the film."""

    KIND = "declined"
    rows: str


@dataclass(frozen=True, slots=True, kw_only=True)
class SeenState(LedgerEntry):
    """A state of a viewing that came in Matinee's JSON. It tells a later correction from a competing edit."""

    KIND = "state"
    viewing: str
    state: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RestoredDraft(LedgerEntry):
    KIND = "draft"
    checksum: int


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportedList(LedgerEntry):
    KIND = "list"
    name: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ImportedSheet(LedgerEntry):
    """The file that a sheet was last imported from."""

    KIND = "sheet"
    name: str
    # The fingerprint of its bytes.
    content: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedAnswers(LedgerEntry):
    """What the person answered about a layout of table."""

    KIND = "answers"
    layout: str
    # Each option's name and then its value, quoted as in a shell.
    options: str = ""


ENTRY_TYPES: tuple[type[LedgerEntry], ...] = (
    FilmName,
    ViewingClaim,
    RatingClaim,
    MarkClaim,
    ListClaim,
    NoteClaim,
    Declined,
    SeenState,
    RestoredDraft,
    ImportedList,
    ImportedSheet,
    SavedAnswers,
)
