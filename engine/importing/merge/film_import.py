"""The state of one film during an import, shared by the merges of its viewings, rating, marks and lists."""

from dataclasses import dataclass, field, replace
from sqlite3 import Connection

from engine.importing.batch import MATINEE, ImportEntry
from engine.importing.changes import Conflict, DiaryField, FieldChange, Value
from engine.importing.merge.differences import Differences
from engine.importing.merge.origins import Origins
from engine.importing.report import RowOutcome
from engine.profiles.ledger.entries import OWN_CSV, Claim
from engine.profiles.ledger.storage import Ledger
from engine.profiles.records import Record
from engine.profiles.viewing import ViewingField


@dataclass(slots=True, kw_only=True)
class FilmImport:
    db: Connection
    origins: Origins
    differences: Differences
    # Whether to bring back entries that were imported before and then deleted from the diary.
    restore: bool
    entries: list[ImportEntry]
    ledger: Ledger
    before: Record
    # The record with the merges so far applied.
    record: Record
    # False if one of the film's rows could not be read, since what looks withdrawn may be in that row.
    may_withdraw: bool
    outcomes: dict[ImportEntry, RowOutcome]
    # The rows that were left out because the user had deleted what they describe.
    deleted: set[ImportEntry] = field(default_factory=set)
    # Whether the file has corrected something that it said about the film before.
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
        """Whether the files would repeat the claim if it were still true."""
        return self.may_withdraw and bool(self.origins.expected_in(claim))

    def add_claim[AnyClaim: Claim](self, claim: AnyClaim, earlier: list[AnyClaim]) -> None:
        """`earlier` has the existing claims about the same mark or list. Each origin needs only one."""
        same_origin = [each for each in earlier if each.origin == claim.origin]
        if not same_origin:
            self.ledger.add(claim)
        for each in same_origin:
            if each.file not in ("", claim.file):
                # A second file agrees, so importing the first again with other options must not withdraw the claim.
                self.ledger.remove(each)
                self.ledger.add(replace(each, file=""))

    def has_lost_all_sources[AnyClaim: Claim](self, claims: list[AnyClaim], withdrawn: list[AnyClaim]) -> bool:
        """Whether all sources have withdrawn their claims. If not, this also forgets the withdrawn ones."""
        if all(claim in withdrawn and not claim.by_hand for claim in independent_claims(claims)):
            return bool(withdrawn)
        self.forget([claim for claim in withdrawn if not claim.by_hand and self.origins.replacing(claim)])
        return False

    def forget[AnyClaim: Claim](self, claims: list[AnyClaim]) -> None:
        for claim in claims:
            self.ledger.remove(claim)

    def restore_or_report(self, entry: ImportEntry) -> bool:
        """For a row about something that the user deleted: True to restore it, or else it is reported as left out."""
        if not self.restore:
            self.deleted.add(entry)
        return self.restore


def independent_claims[AnyClaim: Claim](claims: list[AnyClaim]) -> list[AnyClaim]:
    """Matinee's own exports only repeat the diary, so they do not count as a separate source."""
    return [claim for claim in claims if claim.origin not in (MATINEE, OWN_CSV)]
