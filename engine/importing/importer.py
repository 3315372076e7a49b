"""Importing a batch into a profile, as one transaction and one undoable change."""

from collections import Counter

from engine.catalogue.matching import Match, match
from engine.importing.batch import MATINEE, ImportBatch
from engine.importing.changes import FieldChange
from engine.importing.merge import exported_drafts
from engine.importing.merge.merger import RecordMerger
from engine.importing.merge.record_matcher import MatchedRecord, RecordMatcher
from engine.importing.report import Report, RowOutcome
from engine.importing.services import matinee_json
from engine.importing.tables.saved_answers import save_answers
from engine.profiles.ledger.rows import insert_rows, read_rows
from engine.profiles.ledger.storage import Ledger
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import KEEP_OWN
from engine.profiles.store import stable_ids
from engine.profiles.store.schema import FILM
from engine.profiles.store.stable_ids import StableId
from engine.progress import Progress, silent
from engine.text import storable

_PROGRESS_EVERY = 500


def import_batch(
    linked: LinkedProfile, batch: ImportBatch, progress: Progress = silent, *, preview: bool = False
) -> Report:
    """With `preview`, only report what would happen. Raises AmbiguousFileError if the user must decide something."""
    profile = linked.profile
    if not preview:
        profile.back_up("import")
    label = f"Imported {storable(batch.name, 'file name')}"
    with profile.dry_run() if preview else profile.change(label, bulk=True):
        return _import(linked, batch, progress)


def _import(linked: LinkedProfile, batch: ImportBatch, progress: Progress) -> Report:
    """A separate function, so that its working data is freed before the profile loads the new records."""
    profile = linked.profile
    if MATINEE in batch.sources:
        stable_ids.assign_ids(profile.db)
    rows = read_rows(profile.db)
    ledger = Ledger(rows.get(None, []))
    matcher = RecordMatcher(linked, rows, batch.entries)
    for done, entry in enumerate(batch.entries):
        matcher.assign(entry)
        if not done % _PROGRESS_EVERY:
            progress("Matching films", 0.5 * done / len(batch.entries))
    matcher.close()
    had_lists = bool(profile.lists)
    merger = RecordMerger(linked, batch, matcher, ledger)
    matched_records = [*matcher.matched_records, *merger.origins.dropped_records()]
    outcomes: Counter[RowOutcome] = Counter()
    changes: list[FieldChange] = []
    deleted_here = 0
    matches: dict[MatchedRecord, Match] = {}
    new_links: dict[int, Match] = {}
    new_ids: dict[int, StableId] = {}
    for done, matched in enumerate(matched_records):
        merged = merger.merge(matched)
        outcomes.update(merged.outcomes)
        changes += merged.changes
        deleted_here += merged.deleted_here
        if matched.entries:
            matches[matched] = _match(linked, matched)
        if not matched.record.id:
            new_links[merged.record_id] = matches[matched]
            if exported := matched.entries[0].stable_id:
                new_ids[merged.record_id] = exported
        if not done % _PROGRESS_EVERY:
            progress("Saving", 0.5 + 0.5 * done / len(matched_records))
    merger.differences.ask_if_needed()
    merger.lists.save()
    for number, exported in new_ids.items():
        stable_ids.adopt(profile.db, FILM, number, exported)
    save_answers(profile.db, batch.answers_to_save)
    exported_drafts.restore_film_drafts(profile.db, batch.drafts, ledger)
    ledger.save(profile.db, None)
    if not had_lists:
        # The table's unique constraint does not cover rows with no film, so duplicates are filtered here.
        known = {row.text for row in rows.get(None, [])}
        exported_rows = matinee_json.by_id(batch.ledger_rows, list(merger.lists.ids.values()))
        insert_rows(profile.db, None, [row for row in exported_rows if row.text not in known])
    linked.links.store(new_links)
    # If two records match the same catalogue film, one of them becomes a pending match.
    owner_of_row = {found.row: matched for matched, found in matches.items()}
    unlinked = {
        each: found for each, found in matches.items() if found.row is None or owner_of_row[found.row] is not each
    }
    return Report(
        name=batch.name,
        sources=tuple(batch.sources),
        added=outcomes[RowOutcome.ADDED],
        updated=outcomes[RowOutcome.UPDATED],
        already_there=outcomes[RowOutcome.ALREADY_THERE],
        skipped=tuple(batch.skipped),
        changes=tuple(changes),
        absent=tuple(merger.differences.absent),
        deleted_here=deleted_here,
        films=len(matches),
        unmatched=tuple(each.film for each, found in unlinked.items() if found.row is None and not found.candidates),
        doubtful=tuple(each.film for each, found in unlinked.items() if found.row is not None or found.candidates),
        tables=tuple(batch.tables),
        odd_cells=tuple(batch.odd_cells),
        conflicts=tuple(merger.differences.kept),
        remarks=tuple(dict.fromkeys(batch.remarks)),
    )


def _match(linked: LinkedProfile, matched: MatchedRecord) -> Match:
    record = matched.record
    if record.correction == KEEP_OWN:
        return Match()
    if record.id and matched.film == record.film:
        return Match(linked.links.row_of.get(record.id), linked.links.pending.get(record.id, ()))
    return matched.match or match(linked.library.catalogue, record.correction or matched.film)
