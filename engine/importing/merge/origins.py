"""Working out which earlier imports the files in a batch are new versions of.

This changes nothing in the diary. It only decides what the files are compared with.
"""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.catalogue.titles import split_closing_year, title_key, with_article_first
from engine.importing.batch import SPREADSHEET, SUFFIXES, ImportBatch, ImportEntry, SkipKind
from engine.importing.merge.record_matcher import MatchedRecord, RecordMatcher
from engine.importing.services import letterboxd
from engine.profiles.ledger.entries import (
    OWN_CSV,
    SHEET_PREFIX,
    Claim,
    ImportedSheet,
    MarkClaim,
    RatingClaim,
    ViewingClaim,
)
from engine.profiles.ledger.storage import Ledger

# What a browser or a file manager adds to the name of a second copy.
_COPY = re.compile(r"( ?\(\d+\)| -? ?copy( \d+)?)$")


class _SheetRow(NamedTuple):
    matched: MatchedRecord
    date: str | None


class Origins:
    def __init__(self, batch: ImportBatch, matcher: RecordMatcher, ledger: Ledger) -> None:
        self._batch, self._matcher = batch, matcher
        self._sheet_origins: dict[str, str] = {}
        if batch.sheets:
            self._assign_sheet_origins(ledger)
        # The files in this batch, keyed by the origin or the file fingerprint whose claims they replace.
        self._replaced = {name: file for file, name in (self._sheet_origins | batch.file_fingerprints).items()}
        paths = [PurePosixPath(table.file) for table in batch.tables if table.source == letterboxd.SOURCE]
        self._letterboxd_files = {
            path.name.lower() for path in paths if path.parent.name.lower() not in ("deleted", "orphaned", "lists")
        }
        self._invalid_titles = {
            title_key(with_article_first(split_closing_year(each.title)[0]))
            for each in batch.skipped
            if each.kind is SkipKind.BAD_VALUE
        }

    @property
    def has_own_csv(self) -> bool:
        return OWN_CSV in self._replaced

    def of(self, entry: ImportEntry) -> str:
        return self._sheet_origins.get(entry.location.file, entry.source)

    def file_of(self, entry: ImportEntry) -> str:
        """The fingerprint that the entry's claims are stored with."""
        return self._batch.file_fingerprints.get(entry.location.file, "")

    def rereads(self, claim: Claim) -> bool:
        """Whether the very file that made the claim is being imported again."""
        return claim.file in self._replaced

    def replacing(self, claim: Claim) -> str | None:
        """The file that replaces the one that made the claim: a new version, or the same file with other options."""
        return self._replaced.get(claim.origin) or self._replaced.get(claim.file)

    def expected_in(self, claim: Claim) -> str | None:
        """The file that should repeat the claim, if any. A Letterboxd export covers a whole account."""
        if file := self.replacing(claim):
            return file
        if not self._letterboxd_files:
            return None
        match claim:
            case ViewingClaim(origin=letterboxd.SOURCE, date=str()):
                file = "diary.csv"
            case ViewingClaim(origin=letterboxd.FEED, date=str(day)) if day <= self._latest_date:
                file = "diary.csv"
            case RatingClaim(origin=letterboxd.SOURCE):
                file = "ratings.csv"
            case MarkClaim(origin=letterboxd.SOURCE, mark="wanted"):
                file = "watchlist.csv"
        return file if file in self._letterboxd_files else None

    def has_invalid_row(self, matched: MatchedRecord) -> bool:
        """Whether a row for this film was skipped as invalid, which means that it is still in the file."""
        return bool(self._invalid_titles) and title_key(matched.film.title[:80]) in self._invalid_titles

    def dropped_records(self) -> list[MatchedRecord]:
        """The records that the files no longer mention."""
        if not self._replaced and not self._letterboxd_files:
            return []
        return [
            matched
            for matched in self._matcher.by_record_id.values()
            if not matched.entries and (self.has_own_csv or any(map(self.expected_in, matched.ledger.of(Claim))))
        ]

    @cached_property
    def _latest_date(self) -> str:
        """Feed entries after this may be newer than the export."""
        records = [entry.record for entry in self._batch.entries]
        days = (day for each in records for day in (each.last_viewed, each.rated_at, each.wanted_on) if day)
        return max(days, default="")

    def _assign_sheet_origins(self, ledger: Ledger) -> None:
        """Give each sheet the origin of the earlier sheet that it is most like, or else a new one."""
        rows, earlier = self._rows_by_file(), self._rows_by_origin()
        known = {sheet.origin: sheet for sheet in ledger.of(ImportedSheet)}
        likely = []
        for origin, earlier_rows in earlier.items():
            sheet = known.get(origin) or ImportedSheet(
                origin=origin, name=_sheet_name(origin.removeprefix(SHEET_PREFIX))
            )
            for file, info in self._batch.sheets.items():
                same_bytes, same_name = sheet.content == info.content, sheet.name == _sheet_name(file)
                shared = len(earlier_rows & rows[file])
                # An export repeats the sheets that the diary came from, but is not a new version of them.
                is_a_copy = 2 * shared > len(earlier_rows) and not info.is_matinee_csv
                if same_bytes or is_a_copy or (same_name and _overlap(earlier_rows, rows[file])):
                    likely.append((same_bytes, same_name, shared, origin, file))
        for *_, origin, file in sorted(likely, reverse=True):
            if origin not in self._sheet_origins.values():
                self._sheet_origins.setdefault(file, origin)
        for file, info in self._batch.sheets.items():
            if file not in self._sheet_origins:
                self._sheet_origins[file] = self._new_origin(file, rows[file], {*known, *earlier})
            if (origin := self._sheet_origins[file]) != OWN_CSV:
                if origin in known:
                    ledger.remove(known[origin])
                ledger.add(ImportedSheet(origin=origin, name=_sheet_name(file), content=info.content))

    def _new_origin(self, file: str, rows: set[_SheetRow], earlier: set[str]) -> str:
        by_record_id = sum(bool(row.matched.record.id) for row in rows)
        is_only_table = len(self._batch.tables) == 1
        if self._batch.sheets[file].is_matinee_csv and is_only_table and 2 * by_record_id > len(rows):
            return OWN_CSV
        origin = SHEET_PREFIX + _sheet_name(file)
        while origin in earlier or origin in self._sheet_origins.values():
            origin += "+"
        return origin

    def _rows_by_file(self) -> dict[str, set[_SheetRow]]:
        rows = defaultdict(set)
        for matched in self._matcher.matched_records:
            for entry in matched.entries:
                if entry.source == SPREADSHEET:
                    rows[entry.location.file].add(_SheetRow(matched, entry.record.last_viewed))
        return rows

    def _rows_by_origin(self) -> dict[str, set[_SheetRow]]:
        rows: dict[str, set[_SheetRow]] = defaultdict(set)
        for matched in self._matcher.by_record_id.values():
            claims = [claim for claim in matched.ledger.of(Claim) if claim.origin.startswith(SHEET_PREFIX)]
            for origin in {claim.origin for claim in claims}:
                days = [each.date for each in claims if isinstance(each, ViewingClaim) and each.origin == origin]
                rows[origin].update(_SheetRow(matched, day) for day in days or [None])
        return rows


def _overlap(earlier: set[_SheetRow], rows: set[_SheetRow]) -> bool:
    """Whether two sheets have a film or a date in common."""
    films, days = {row.matched for row in earlier}, {row.date for row in earlier if row.date}
    return any(row.matched in films or row.date in days for row in rows)


def _sheet_name(file: str) -> str:
    """A name that stays the same if the sheet is moved, saved in another format or downloaded again."""
    name = PurePosixPath(file).name.casefold()
    for ending in SUFFIXES:
        name = name.replace(ending, "")
    return _COPY.sub("", name)
