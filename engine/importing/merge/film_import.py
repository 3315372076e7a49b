"""One film while it is being imported: what the merges of its viewings, rating, marks and lists share."""

from dataclasses import dataclass, field, replace
from sqlite3 import Connection
from typing import TypeVar

from engine.importing.batch import MATINEE, ImportEntry
from engine.importing.changes import Conflict, DiaryField, FieldChange
from engine.importing.merge.differences import Differences
from engine.importing.merge.origins import Origins
from engine.importing.report import RowOutcome
from engine.importing.tables.rows_to_entries import Value
from engine.profiles.ledger.entries import OWN_CSV, Claim
from engine.profiles.ledger.storage import Ledger
from engine.profiles.records import Record
from engine.profiles.viewing import ViewingField

AnyClaim = TypeVar("AnyClaim", bound=Claim)


@dataclass(slots=True, kw_only=True)
class FilmImport:
    db: Connection
    origins: Origins
    differences: Differences
    # Whether entries that were imported before, and then deleted here, are to come back.
    restore: bool
    entries: list[ImportEntry]
    ledger: Ledger
    before: Record
    # The record as the merges have left it so far.
    record: Record
    may_withdraw: bool
    outcomes: dict[ImportEntry, RowOutcome]
    # The rows that say something which was deleted here.
    deleted: set[ImportEntry] = field(default_factory=set)
    # Whether the file says something else about the film than it did before.
    is_revised: bool = False

    def count(self, entry: ImportEntry, outcome: RowOutcome) -> None:
        self.outcomes[entry] = max(self.outcomes[entry], outcome)

    def change(
        self, what: DiaryField | ViewingField, before: Value, after: Value, viewed_on: str | None = None
    ) -> FieldChange:
        return FieldChange(self.record.intended_film, what, before, after, viewed_on)

    def may_change(self, change: FieldChange) -> bool:
        allowed = self.differences.may_change(change)
        self.is_revised |= allowed
        return allowed

    def may_remove(self, change: FieldChange, claim: Claim) -> bool:
        file = self.origins.expected_in(claim) or ""
        allowed = self.differences.may_remove(change, file, ask=bool(self.origins.replacing(claim)))
        self.is_revised |= allowed
        return allowed

    def conflict(
        self, what: DiaryField | ViewingField, kept: Value, in_file: Value, viewed_on: str | None = None
    ) -> None:
        self.differences.conflicts.append(Conflict(self.record.intended_film, what, kept, in_file, viewed_on))

    def should_be_repeated(self, claim: Claim) -> bool:
        """Whether the claim is withdrawn if the files do not repeat it."""
        return self.may_withdraw and bool(self.origins.expected_in(claim))

    def add_claim(self, claim: AnyClaim, earlier: list[AnyClaim]) -> None:
        """`earlier` has the claims to the same mark or list. Each origin makes one."""
        same_origin = [each for each in earlier if each.origin == claim.origin]
        if not same_origin:
            self.ledger.add(claim)
        for each in same_origin:
            if each.file not in ("", claim.file):
                # A second file says so too, so reading the first another way must not withdraw it.
                self.ledger.remove(each)
                self.ledger.add(replace(each, file=""))

    def has_lost_all_sources(self, claims: list[AnyClaim], withdrawn: list[AnyClaim]) -> bool:
        """Whether an entry has lost every source. If another remains, the withdrawn claims are just forgotten."""
        if all(claim in withdrawn and not claim.by_hand for claim in independent_claims(claims)):
            return bool(withdrawn)
        self.forget([claim for claim in withdrawn if not claim.by_hand and self.origins.replacing(claim)])
        return False

    def forget(self, claims: list[AnyClaim]) -> None:
        for claim in claims:
            self.ledger.remove(claim)

    def restore_or_report(self, entry: ImportEntry) -> bool:
        """Call for a row that says something which was deleted here."""
        if not self.restore:
            self.deleted.add(entry)
        return self.restore


def independent_claims(claims: list[AnyClaim]) -> list[AnyClaim]:
    """Matinee's own exports only repeat the diary, so they are no second source for anything."""
    return [claim for claim in claims if claim.origin not in (MATINEE, OWN_CSV)]
