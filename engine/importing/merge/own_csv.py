"""Importing a CSV that was exported from this diary. It is compared with the diary as it is now."""

from collections.abc import Iterator

from engine.importing.merge.viewings import fingerprints
from engine.profiles.ledger.entries import OWN_CSV, Claim, ListClaim, MarkClaim, RatingClaim, ViewingClaim
from engine.profiles.records import MARKS, Record


def exported_claims(record: Record, on_lists: list[str]) -> Iterator[Claim]:
    """What a record's rows would say if they were exported now and imported."""
    for viewing in record.viewings:
        # A row with none of these is read as "seen".
        if viewing.date or viewing.note.strip() or viewing.tags:
            yield ViewingClaim(origin=OWN_CSV, target=viewing.id, date=viewing.date, values=fingerprints(viewing))
    if record.stars:
        yield RatingClaim(origin=OWN_CSV, stars=record.stars, rated_at=record.rated_at)
    for mark in MARKS:
        if record.watched if mark == "seen" else getattr(record, mark):
            yield MarkClaim(origin=OWN_CSV, mark=mark)
    for name in on_lists:
        yield ListClaim(origin=OWN_CSV, name=name)
