"""An import: one transaction, one undo, and every row accounted for."""

from collections import Counter

from engine.catalogue.matching import Match, match
from engine.importing.batch import MATINEE, Batch
from engine.importing.merge import carried_drafts
from engine.importing.merge.identities import Identities, Subject
from engine.importing.merge.merger import Merger
from engine.importing.report import Correction, Outcome
from engine.importing.report import Report as Report
from engine.importing.services import matinee_json
from engine.importing.tables.saved_answers import remember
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


def import_batch(linked: LinkedProfile, batch: Batch, progress: Progress = silent, *, preview: bool = False) -> Report:
    """With `preview`, report what would happen and change nothing. It may raise AmbiguousFileError, as reading may."""
    profile = linked.profile
    if not preview:
        profile.back_up("import")
    label = f"Imported {storable(batch.name, 'file name')}"
    with profile.dry_run() if preview else profile.change(label, bulk=True):
        return _import(linked, batch, progress)


def _import(linked: LinkedProfile, batch: Batch, progress: Progress) -> Report:
    """Its working is let go before the profile reads the new records back."""
    profile = linked.profile
    if MATINEE in batch.sources:
        stable_ids.give_ids(profile.db)
    rows = read_rows(profile.db)
    ledger = Ledger(rows.get(None, []))
    identities = Identities(linked, rows, batch.entries)
    for done, entry in enumerate(batch.entries):
        identities.place(entry)
        if not done % _PROGRESS_EVERY:
            progress("Matching films", 0.5 * done / len(batch.entries))
    identities.close()
    had_lists = bool(profile.lists)
    merger = Merger(linked, batch, identities, ledger)
    subjects = [*identities.subjects, *merger.origins.dropped_subjects()]
    outcomes: Counter[Outcome] = Counter()
    changes: list[Correction] = []
    deleted_here = 0
    matches: dict[Subject, Match] = {}
    new_links: dict[int, Match] = {}
    new_ids: dict[int, StableId] = {}
    for done, subject in enumerate(subjects):
        merged = merger.merge(subject)
        outcomes.update(merged.outcomes)
        changes += merged.changes
        deleted_here += merged.deleted_here
        if subject.entries:
            matches[subject] = _match(linked, subject)
        if not subject.record.id:
            new_links[merged.record_id] = matches[subject]
            if carried := subject.entries[0].stable_id:
                new_ids[merged.record_id] = carried
        if not done % _PROGRESS_EVERY:
            progress("Saving", 0.5 + 0.5 * done / len(subjects))
    merger.differences.ask_if_needed()
    merger.lists.save()
    for number, carried in new_ids.items():
        stable_ids.adopt(profile.db, FILM, number, carried)
    remember(profile.db, batch.choices)
    carried_drafts.restore_of_films(profile.db, batch.drafts, ledger)
    ledger.save(profile.db, None)
    if not had_lists:
        # SQLite does not hold rows with no film to be unique.
        known = {row.text for row in rows.get(None, [])}
        carried_rows = matinee_json.by_id(batch.ledger_rows, list(merger.lists.ids.values()))
        insert_rows(profile.db, None, [row for row in carried_rows if row.text not in known])
    linked.links.store(new_links)
    # Where two films match one row, one of them waits for review.
    holders = {found.row: subject for subject, found in matches.items()}
    own = {each: found for each, found in matches.items() if found.row is None or holders[found.row] is not each}
    return Report(
        name=batch.name,
        sources=tuple(batch.sources),
        added=outcomes[Outcome.ADDED],
        updated=outcomes[Outcome.UPDATED],
        already_there=outcomes[Outcome.ALREADY_THERE],
        skipped=tuple(batch.skipped),
        changes=tuple(changes),
        absent=tuple(merger.differences.absent),
        deleted_here=deleted_here,
        films=len(matches),
        unmatched=tuple(each.film for each, found in own.items() if found.row is None and not found.candidates),
        doubtful=tuple(each.film for each, found in own.items() if found.row is not None or found.candidates),
        tables=tuple(batch.tables),
        odd_cells=tuple(batch.odd_cells),
        conflicts=tuple(merger.differences.kept),
        remarks=tuple(dict.fromkeys(batch.remarks)),
    )


def _match(linked: LinkedProfile, subject: Subject) -> Match:
    record = subject.record
    if record.correction == KEEP_OWN:
        return Match()
    if record.id and subject.film == record.film:
        return Match(linked.links.row_of.get(record.id), linked.links.pending.get(record.id, ()))
    return subject.match or match(linked.library.catalogue, record.correction or subject.film)
