"""Importing a CSV that was exported from this diary. It is compared with the diary as it is now."""

from collections.abc import Iterator

from engine.importing.merge.record_matcher import MatchedRecord
from engine.importing.merge.viewing_pairing import fingerprints
from engine.profiles.ledger.entries import OWN_CSV, Claim, ListClaim, MarkClaim, RatingClaim, ViewingClaim
from engine.profiles.ledger.storage import Ledger
from engine.profiles.records import MARKS, Record


def ledger_for_own_csv(matched: MatchedRecord, on_lists: list[str]) -> Ledger:
    """A temporary ledger, as if the record had just been exported and imported. Deleted viewings stay deleted."""
    ledger, current = Ledger([]), {viewing.id for viewing in matched.record.viewings}
    deleted = [claim for claim in matched.ledger.of(ViewingClaim) if claim.target not in current]
    for claim in (*_exported_claims(matched.record, on_lists), *deleted):
        ledger.add(claim)
    return ledger


def keep_new_claims(matched: MatchedRecord, temporary: Ledger, added: list[int]) -> None:
    """Keep the claims of added viewings, so that one typed into the export and later deleted does not come back."""
    for claim in temporary.of(ViewingClaim):
        if claim.target in added:
            matched.ledger.add(claim)


def _exported_claims(record: Record, on_lists: list[str]) -> Iterator[Claim]:
    for viewing in record.viewings:
        # A row with none of these is read as "seen".
        if viewing.date or viewing.text.strip() or viewing.tags:
            yield ViewingClaim(origin=OWN_CSV, target=viewing.id, date=viewing.date, values=fingerprints(viewing))
    if record.stars:
        yield RatingClaim(origin=OWN_CSV, stars=record.stars, rated_at=record.rated_at)
    for mark in MARKS:
        if record.watched if mark == "seen" else getattr(record, mark):
            yield MarkClaim(origin=OWN_CSV, mark=mark)
    for name in on_lists:
        yield ListClaim(origin=OWN_CSV, name=name)
