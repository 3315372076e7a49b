"""Which earlier imports a batch is a new version of.

Nothing is decided here about the diary. This only says what the files are compared with, and so what to ask about.
"""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from engine.catalogue.titles import split_closing_year, title_key, with_article_first
from engine.importing.batch import ENDINGS, SPREADSHEET, Batch, Entry, SkipKind
from engine.importing.merge.identities import Identities, Subject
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


class _Row(NamedTuple):
    subject: Subject
    date: str | None


class Origins:
    def __init__(self, batch: Batch, identities: Identities, ledger: Ledger) -> None:
        self._batch, self._identities = batch, identities
        self._sheet_origins: dict[str, str] = {}
        if batch.sheets:
            self._name_sheets(ledger)
        # The files that this batch has a new version or a new reading of, by their origin or their fingerprint.
        self._replaced = {name: file for file, name in (self._sheet_origins | batch.rereadable).items()}
        paths = [PurePosixPath(table.file) for table in batch.tables if table.source == letterboxd.SOURCE]
        self._letterboxd_files = {
            path.name.lower() for path in paths if path.parent.name.lower() not in ("deleted", "orphaned", "lists")
        }
        self._unreadable = {
            title_key(with_article_first(split_closing_year(each.title)[0]))
            for each in batch.skipped
            if each.kind is SkipKind.BAD_VALUE
        }

    @property
    def has_own_csv(self) -> bool:
        return OWN_CSV in self._replaced

    def of(self, entry: Entry) -> str:
        return self._sheet_origins.get(entry.place.file, entry.source)

    def file_of(self, entry: Entry) -> str:
        """The fingerprint that the entry's claims are stored with."""
        return self._batch.rereadable.get(entry.place.file, "")

    def rereads(self, claim: Claim) -> bool:
        return claim.file in self._replaced

    def replacing(self, claim: Claim) -> str | None:
        """The file that is a new version, or a new reading, of the one that made the claim."""
        return self._replaced.get(claim.origin) or self._replaced.get(claim.file)

    def expected_in(self, claim: Claim) -> str | None:
        """The file that would repeat the claim if it still held. A Letterboxd export has all of an account."""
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

    def is_unreadable(self, subject: Subject) -> bool:
        """A row that is skipped for a bad value is still in the file."""
        return bool(self._unreadable) and title_key(subject.film.title[:80]) in self._unreadable

    def dropped_subjects(self) -> list[Subject]:
        """The records that the files no longer mention."""
        if not self._replaced and not self._letterboxd_files:
            return []
        return [
            subject
            for subject in self._identities.recorded.values()
            if not subject.entries and (self.has_own_csv or any(map(self.expected_in, subject.ledger.of(Claim))))
        ]

    @cached_property
    def _latest_date(self) -> str:
        """Feed entries after this may be newer than the export."""
        records = [entry.record for entry in self._batch.entries]
        days = (day for each in records for day in (each.last_viewed, each.rated_at, each.wanted_on) if day)
        return max(days, default="")

    def _name_sheets(self, ledger: Ledger) -> None:
        """Give each sheet the origin of the earlier sheet that it is most like, or else a new one."""
        rows, earlier = self._rows_by_file(), self._rows_by_origin()
        known = {sheet.origin: sheet for sheet in ledger.of(ImportedSheet)}
        likely = []
        for origin, earlier_rows in earlier.items():
            sheet = known.get(origin) or ImportedSheet(origin=origin, name=_name(origin.removeprefix(SHEET_PREFIX)))
            for file, layout in self._batch.sheets.items():
                same_bytes, same_name = sheet.content == layout.content, sheet.name == _name(file)
                shared = len(earlier_rows & rows[file])
                if same_bytes or 2 * shared > len(earlier_rows) or (same_name and _overlap(earlier_rows, rows[file])):
                    likely.append((same_bytes, same_name, shared, origin, file))
        for *_, origin, file in sorted(likely, reverse=True):
            if origin not in self._sheet_origins.values():
                self._sheet_origins.setdefault(file, origin)
        for file, layout in self._batch.sheets.items():
            if file not in self._sheet_origins:
                self._sheet_origins[file] = self._new_origin(file, rows[file], {*known, *earlier})
            if (origin := self._sheet_origins[file]) != OWN_CSV:
                if origin in known:
                    ledger.remove(known[origin])
                ledger.add(ImportedSheet(origin=origin, name=_name(file), content=layout.content))

    def _new_origin(self, file: str, rows: set[_Row], earlier: set[str]) -> str:
        recorded = sum(bool(row.subject.record.id) for row in rows)
        is_alone = len(self._batch.tables) == 1
        if self._batch.sheets[file].is_matinees and is_alone and 2 * recorded > len(rows):
            return OWN_CSV
        origin = SHEET_PREFIX + _name(file)
        while origin in earlier or origin in self._sheet_origins.values():
            origin += "+"
        return origin

    def _rows_by_file(self) -> dict[str, set[_Row]]:
        rows = defaultdict(set)
        for subject in self._identities.subjects:
            for entry in subject.entries:
                if entry.source == SPREADSHEET:
                    rows[entry.place.file].add(_Row(subject, entry.record.last_viewed))
        return rows

    def _rows_by_origin(self) -> dict[str, set[_Row]]:
        rows: dict[str, set[_Row]] = defaultdict(set)
        for subject in self._identities.recorded.values():
            claims = [claim for claim in subject.ledger.of(Claim) if claim.origin.startswith(SHEET_PREFIX)]
            for origin in {claim.origin for claim in claims}:
                days = [each.date for each in claims if isinstance(each, ViewingClaim) and each.origin == origin]
                rows[origin].update(_Row(subject, day) for day in days or [None])
        return rows


def _overlap(earlier: set[_Row], rows: set[_Row]) -> bool:
    """Whether two sheets have a film or a date in common."""
    films, days = {row.subject for row in earlier}, {row.date for row in earlier if row.date}
    return any(row.subject in films or row.date in days for row in rows)


def _name(file: str) -> str:
    """The same for a sheet in another folder, in another format or as a second copy."""
    name = PurePosixPath(file).name.casefold()
    for ending in ENDINGS:
        name = name.replace(ending, "")
    return _COPY.sub("", name)
