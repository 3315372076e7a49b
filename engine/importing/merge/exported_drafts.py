"""Restoring the drafts in Matinee's JSON."""

import zlib
from collections.abc import Iterable
from sqlite3 import Connection

from engine.catalogue.film import Film
from engine.importing.batch import MATINEE, ExportedDraft, ImportEntry
from engine.profiles.ledger.entries import RestoredDraft
from engine.profiles.ledger.storage import Ledger
from engine.profiles.records import Record
from engine.profiles.store import draft_rows
from engine.profiles.store.draft_rows import DraftRow

FILM_SUBJECT_PREFIX = draft_rows.of_film(Film(""))
_ORIGINAL_FIELDS = ("date", "stars", "tags", "rewatch", "note")


def restore_record_drafts(db: Connection, entry: ImportEntry, record: Record, ledger: Ledger, *, is_new: bool) -> None:
    """A draft of a viewing that the diary does not have becomes a draft of the film's next viewing."""
    for exported in entry.drafts:
        subject = draft_rows.of_record(record.id)
        if exported.viewing in range(len(entry.record.viewings)):
            index = exported.viewing or 0
            that_day = [each for each in record.viewings if each.date == entry.record.viewings[index].date]
            if matching := record.viewings[index : index + 1] if is_new else that_day:
                subject = draft_rows.of_viewing(matching[0].id)
        _restore(db, subject, exported, ledger)


def restore_film_drafts(db: Connection, drafts: Iterable[ExportedDraft], ledger: Ledger) -> None:
    """For drafts about films that have no record."""
    for exported in drafts:
        _restore(db, FILM_SUBJECT_PREFIX + exported.film, exported, ledger)


def _restore(db: Connection, subject: str, exported: ExportedDraft, ledger: Ledger) -> None:
    """A draft is restored only once, so importing again does not bring back one that was saved or discarded."""
    row = DraftRow(subject, exported.draft, exported.begun_from)
    restored = RestoredDraft(origin=MATINEE, checksum=_checksum(exported))
    if restored not in ledger and row not in draft_rows.read(db).values():
        draft_rows.add(db, row)
    ledger.add(restored)


def _checksum(exported: ExportedDraft) -> int:
    """Ledgers store this, so the text must not change. A field that was added later counts only when filled in."""
    values: dict[str, object] = {**exported.draft, "rewatch": bool(exported.draft["rewatch"])}
    names = [*_ORIGINAL_FIELDS, *(name for name, value in values.items() if value and name not in _ORIGINAL_FIELDS)]
    draft = ", ".join(f"{name}={values[name]!a}" for name in names)
    about = f"begun_from={exported.begun_from}, viewing={exported.viewing}, film={exported.film!a}"
    return zlib.crc32(f"CarriedDraft(draft=Draft({draft}), {about})".encode())
