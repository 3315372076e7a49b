"""Migrating version 1 of the ledger, in which an entry was a list: its kind, and then its values by position."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from engine.profiles.ledger.entries import (
    OWN_CSV,
    SHEET_PREFIX,
    FilmName,
    ImportedList,
    ImportedSheet,
    LedgerEntry,
    ListClaim,
    MarkClaim,
    NoteClaim,
    RatingClaim,
    RestoredDraft,
    SeenState,
    ViewingClaim,
    fingerprint,
)

_SPREADSHEET = SHEET_PREFIX.strip()


class OldEntry(NamedTuple):
    parts: list[Any]
    source: str
    target: int | None


def migrated(old: list[OldEntry]) -> Iterator[LedgerEntry]:
    """`old` is all the entries about one record, since some add detail to others."""
    details = _Details(old)
    for entry in old:
        for new in _converted(entry, details):
            if new.origin != _SPREADSHEET or not isinstance(new, RatingClaim | MarkClaim | ListClaim | NoteClaim):
                yield new
            elif not details.has_rows:
                # Before sheets had rows, only a viewing said which sheet it was from.
                yield replace(new, origin=details.sheet)


class _Details:
    def __init__(self, old: list[OldEntry]) -> None:
        self.has_rows = False
        self.sheet = _SPREADSHEET
        # The marks and lists that had a second origin, which was not named.
        self.shared: set[str] = set()
        # The file that gave each mark, list or viewing, and each sheet's fingerprint.
        self.files: dict[str | int | None, str] = {}
        self.contents: dict[str, str] = {}
        for entry in old:
            match entry.parts:
                case ["row", *_]:
                    self.has_rows = True
                case ["viewing", str(origin), *_] if origin.startswith(SHEET_PREFIX):
                    self.sheet = origin
                case ["also", *_, str(what)]:
                    self.shared.add(what)
                case ["file gave", str(file), str(what), str(name)]:
                    self.files[entry.target or name or what] = file
                case ["sheet file", str(sheet), str(content)]:
                    self.contents[sheet] = content

    def file_of(self, what: str | int | None) -> str:
        return self.files.get(what, "")


def _converted(entry: OldEntry, details: _Details) -> Iterator[LedgerEntry]:
    source, target = entry.source, entry.target
    match entry.parts:
        case ["film", str(key), int() | None as year, int() | None as imdb, int() | None as tmdb, str() | None as uri]:
            yield FilmName(origin=source, title_key=key, year=year, imdb=imdb, tmdb=tmdb, letterboxd=uri)
        case ["viewing", str(origin), str(name), str() | None as day, _]:
            # A viewing with no id was named by its date and a number.
            key = "" if name.startswith(f"{day}#") else name
            yield ViewingClaim(origin=origin, target=target, key=key, date=day, file=details.file_of(target))
        case ["rating", str(origin), float() | int() | None as stars, str() | None as rated_at]:
            yield RatingClaim(origin=origin, stars=stars, rated_at=rated_at)
        case ["seen" | "liked" | "hidden" | "wanted" as mark]:
            yield MarkClaim(origin=source, mark=mark, file=details.file_of(mark), by_hand=mark in details.shared)
        case ["on list", str(name)]:
            yield ListClaim(origin=source, name=name, file=details.file_of(name), by_hand=name in details.shared)
        case ["note", int(checksum)]:
            yield NoteClaim(origin=source, note=f"{checksum:x}", file=details.file_of("wanted"))
        case ["row", str(sheet), _, _, _, str(gave), _, *cells]:
            yield from _row_claims(_sheet_origin(sheet), target, "made" not in gave.split(), cells, details)
        case ["sheet", str(sheet), str(name), _, _]:
            yield ImportedSheet(origin=_sheet_origin(sheet), name=name, content=details.contents.get(sheet, ""))
        case ["list", str(name)]:
            yield ImportedList(origin=source, name=name, target=target)
        case ["had", str(viewing), str(state)]:
            yield SeenState(origin=source, viewing=viewing, state=state)
        case ["draft", int(checksum)]:
            yield RestoredDraft(origin=source, checksum=checksum)


def _sheet_origin(sheet: str) -> str:
    return OWN_CSV if sheet.startswith("export ") else SHEET_PREFIX + sheet.removeprefix(SHEET_PREFIX)


def _row_claims(
    origin: str, target: int | None, joined: bool, cells: list[Any], details: _Details
) -> Iterator[LedgerEntry]:
    """One entry held all that a sheet's row said. `joined` means that its viewing was there before the row."""
    match cells:
        case [
            bool(viewed),
            str() | None as day,
            float() | int() | None as stars,
            str(note),
            str(tags),
            bool(rewatch),
            float() | int() | None as rating,
            str() | None as rated_at,
            str(marks),
            str(lists),
        ]:
            note = note.rpartition(":")[2]
            if viewed:
                said = {"stars": stars, "tags": tuple(filter(None, tags.split(","))), "rewatch": rewatch}
                values = {name: fingerprint(value) for name, value in said.items()} | {"note": note}
                values = {name: value for name, value in values.items() if value}
                yield ViewingClaim(origin=origin, target=target, date=day, values=values, by_hand=joined)
            elif note:
                list_name = "" if "wanted" in marks.split() else lists.partition("\n")[0]
                yield NoteClaim(origin=origin, list_name=list_name, note=note)
            if rating:
                yield RatingClaim(origin=origin, stars=rating, rated_at=rated_at)
            for mark in marks.split():
                since = day if mark == "wanted" and not viewed else None
                yield MarkClaim(origin=origin, mark=mark, since=since, by_hand=mark in details.shared)
            for name in lists.splitlines():
                yield ListClaim(origin=origin, name=name, by_hand=name in details.shared)
