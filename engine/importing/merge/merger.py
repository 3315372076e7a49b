"""Merging the imported rows about one film into its record."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from engine.importing.batch import MATINEE, ImportBatch, ImportEntry
from engine.importing.changes import FieldChange, record_differences
from engine.importing.mapping import Meaning, Role
from engine.importing.merge import exported_drafts
from engine.importing.merge.differences import Differences
from engine.importing.merge.film_import import FilmImport, independent_claims
from engine.importing.merge.lists import ListMerger
from engine.importing.merge.marks import merge_marks
from engine.importing.merge.origins import Origins
from engine.importing.merge.own_csv import keep_new_claims, ledger_for_own_csv
from engine.importing.merge.ratings import merge_rating
from engine.importing.merge.record_matcher import MatchedRecord, RecordMatcher
from engine.importing.merge.viewings import merge_viewings
from engine.importing.report import RowOutcome
from engine.importing.services import matinee_json
from engine.importing.services.letterboxd import FEED
from engine.profiles.ledger.entries import Claim
from engine.profiles.ledger.rows import insert_rows
from engine.profiles.ledger.storage import Ledger
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import MARKS, RATING, details_json, list_names
from engine.profiles.store import draft_rows, writes

_COLUMNS = (*RATING, *MARKS, "wanted_on", "wanted_note")


class MergeResult(NamedTuple):
    record_id: int
    outcomes: Iterable[RowOutcome]
    changes: list[FieldChange]
    deleted_here: int


class RecordMerger:
    """Merges one batch, a film at a time."""

    def __init__(self, linked: LinkedProfile, batch: ImportBatch, matcher: RecordMatcher, ledger: Ledger) -> None:
        self._db, self._restore = linked.profile.db, batch.answers.restore_deleted
        self.origins, self.differences = Origins(batch, matcher, ledger), Differences(batch)
        self.lists = ListMerger(linked.profile, batch, ledger, is_own_csv=self.origins.has_own_csv)
        self._list_names = list_names(linked.profile.lists.values()) if self.origins.has_own_csv else {}
        self._files_with_rewatches = {
            table.file
            for table in batch.tables
            if table.mapping.positions(Role.REWATCH) or Meaning.REWATCHED in table.mapping.statuses.values()
        }

    def merge(self, matched: MatchedRecord) -> MergeResult:
        before, is_own_csv = matched.record, self.origins.has_own_csv and bool(matched.record.id)
        ledger = matched.ledger
        if is_own_csv:
            # Importing an unedited export must store nothing, not even the film names that matching has added.
            ledger.revert()
            ledger = ledger_for_own_csv(matched, self._list_names.get(before.id, []))
        self.differences.start_film(matched)
        film = FilmImport(
            db=self._db,
            origins=self.origins,
            differences=self.differences,
            restore=self._restore,
            entries=matched.entries,
            ledger=ledger,
            before=before,
            record=before if is_own_csv or matched.film is before.film else replace(before, film=matched.film),
            may_withdraw=not self.origins.has_invalid_row(matched),
            outcomes=dict.fromkeys(matched.entries, RowOutcome.ALREADY_THERE),
        )
        # The rating goes first, so that it is compared with the viewings as they were.
        merge_rating(film)
        if before.id:
            added = merge_viewings(film, self._marks_rewatches)
            merge_marks(film)
            self._update_record(film)
        else:
            # A new record must be stored before its viewings, and storing it with its marks saves a write.
            merge_marks(film)
            self._add_record(film)
            added = merge_viewings(film, self._marks_rewatches)
        number = film.record.id
        changes = self.lists.merge(film) + self._changes(film)
        self.differences.finish_film()
        for entry in matched.entries:
            if entry.drafts:
                exported_drafts.restore_record_drafts(
                    self._db, entry, film.record, matched.ledger, is_new=not before.id
                )
        if is_own_csv:
            keep_new_claims(matched, ledger, added)
        is_claimed = bool(matched.entries or independent_claims(matched.ledger.of(Claim)))
        matched.ledger.save(self._db, number)
        if not before.id:
            film.count(matched.entries[0], RowOutcome.ADDED)
            if exported := matched.entries[0].ledger_rows:
                insert_rows(self._db, number, matinee_json.by_id(exported, added))
        elif changes and not is_claimed:
            self._drop_if_empty(film)
        return MergeResult(number, film.outcomes.values(), changes, len(film.deleted))

    def _marks_rewatches(self, entry: ImportEntry) -> bool:
        return entry.source in (MATINEE, FEED) or entry.location.file in self._files_with_rewatches

    def _add_record(self, film: FilmImport) -> None:
        record = film.record
        correction = record.correction and details_json(record.correction)
        number = writes.add_film(self._db, record.film, correction=correction, **_changed_columns(film))
        film.record = replace(record, id=number)

    def _update_record(self, film: FilmImport) -> None:
        if film.record is not film.before:
            writes.set_film(self._db, film.record.id, facts=details_json(film.record.film), **_changed_columns(film))

    def _changes(self, film: FilmImport) -> list[FieldChange]:
        """Additions to a record are counted but not listed, unless they correct an earlier import."""
        if not film.before.id or film.record == film.before:
            return []
        if film.is_revised and len(film.entries) == 1:
            film.outcomes[film.entries[0]] = RowOutcome.UPDATED
        return [change for change in record_differences(film.before, film.record) if change.before or film.is_revised]

    def _drop_if_empty(self, film: FilmImport) -> None:
        """Delete a record that has nothing left, or a title that was mistyped in a sheet would stay as an own film."""
        record = film.record
        if record.watched or record.wanted or record.liked or record.hidden or record.wanted_note or record.correction:
            return
        if any(row.subject == draft_rows.of_record(record.id) for row in draft_rows.read(self._db).values()):
            return
        if not self._db.execute("SELECT 1 FROM list_items WHERE film = ?", (record.id,)).fetchone():
            self._db.execute("DELETE FROM imported WHERE film = ?", (record.id,))
            self._db.execute("DELETE FROM films WHERE id = ?", (record.id,))


def _changed_columns(film: FilmImport) -> dict[str, Any]:
    return {name: value for name in _COLUMNS if (value := getattr(film.record, name)) != getattr(film.before, name)}
