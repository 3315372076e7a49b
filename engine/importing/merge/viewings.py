"""Merging the imported viewings of one film: adding new ones, updating changed ones and removing withdrawn ones."""

from collections.abc import Callable
from dataclasses import replace

from engine.dates import neighbouring_days
from engine.importing.batch import ExportedId, ImportEntry
from engine.importing.changes import DiaryField, viewing_differences
from engine.importing.merge import viewing_history
from engine.importing.merge.film_import import FilmImport, independent_claims
from engine.importing.merge.viewing_fields import DATE_FIELD, merge_fields
from engine.importing.merge.viewing_pairing import ImportedViewing, ViewingPairing, imported_viewings
from engine.importing.report import RowOutcome
from engine.importing.services import media_servers, netflix, trakt
from engine.profiles.ledger.entries import ViewingClaim
from engine.profiles.store import stable_ids, writes
from engine.profiles.store.schema import VIEWING
from engine.profiles.viewing import Viewing


def merge_viewings(film: FilmImport, marks_rewatches: Callable[[ImportEntry], bool]) -> list[int]:
    """Returns the ids of the viewings that were added."""
    if not film.record.viewings and not any(entry.record.viewings for entry in film.entries):
        return []
    viewings = _ViewingMerger(film, marks_rewatches)
    viewings.merge()
    return viewings.added


class _ViewingMerger:
    def __init__(self, film: FilmImport, marks_rewatches: Callable[[ImportEntry], bool]) -> None:
        self._film, self._marks_rewatches = film, marks_rewatches
        self._current = {viewing.id: viewing for viewing in film.record.viewings}
        self._earlier_claims = film.ledger.of(ViewingClaim)
        self._imported = imported_viewings(film)
        self._pairing = ViewingPairing(film, self._current, self._earlier_claims, self._imported)
        self.added: list[int] = []

    def merge(self) -> None:
        imported = self._imported
        if self._earlier_claims:
            self._pairing.find_earlier_claims(imported, self._earlier_claims)
        for each in imported:
            self._check_pairing(each)
            self._merge_one(each)
        if self._earlier_claims:
            for target, claims in self._pairing.claims.items():
                self._withdraw(target, claims)
        self._mark_rewatches(imported)
        if (viewings := tuple(self._current.values())) != self._film.record.viewings:
            self._film.record = replace(self._film.record, viewings=viewings)

    def _check_pairing(self, each: ImportedViewing) -> None:
        """Unpair a row that is to be added as a new viewing after all, and undo a change of date that is not real."""
        film, earlier = self._film, each.earlier
        if earlier is None:
            return
        if earlier.date != each.claim.date and self._is_time_zone_shift(earlier, each.claim.date):
            each.set_date(earlier.date)
        if earlier.target not in self._current and film.restore:
            film.ledger.remove(earlier)
            each.earlier = None
        elif not each.claim.key and not self._may_move(earlier, each):
            if each.claim.date:
                each.earlier = None
            else:
                # A row that has only lost its date is not a second viewing.
                each.set_date(earlier.date)

    def _merge_one(self, each: ImportedViewing) -> None:
        film, earlier = self._film, each.earlier
        target = earlier.target if earlier else self._pairing.find_viewing(each)
        day, values = each.claim.date, each.claim.values
        if target is None and not earlier:
            target = self._add(each)
        elif (ours := self._current.get(target or 0)) is None:
            film.deleted.add(each.entries[0])
        elif each.exported:
            self._merge_exported(ours, each, each.exported)
        elif not earlier or (earlier.date, earlier.values) != (day, values):
            viewing, day, values = merge_fields(film, ours, each, self._pairing.claims.get(ours.id, []))
            self._update(each, viewing)
        self._pairing.paired[each.claim.origin].add(target)
        if not earlier or (earlier.key, earlier.date, earlier.values) != (each.claim.key, day, values):
            self._store_claim(each, target, day, values)

    def _store_claim(
        self, each: ImportedViewing, target: int | None, day: str | None, values: dict[str, str] | None
    ) -> None:
        ledger, claims = self._film.ledger, self._pairing.claims[target]
        if each.earlier:
            by_hand = each.earlier.by_hand
            ledger.remove(each.earlier)
            claims.remove(each.earlier)
        else:
            by_hand = target not in self.added[-1:] and not independent_claims(claims)
        claim = replace(each.claim, target=target, date=day, values=values, by_hand=by_hand)
        ledger.add(claim)
        claims.append(claim)

    def _is_time_zone_shift(self, earlier: ViewingClaim, day: str | None) -> bool:
        """These sources give UTC times, so the same viewing has different dates in another time zone."""
        if day is None or earlier.origin not in (trakt.SOURCE, netflix.SOURCE, *media_servers.SOURCES):
            return False
        return earlier.date in neighbouring_days(day) and bool(earlier.key or self._film.origins.rereads(earlier))

    def _may_move(self, earlier: ViewingClaim, each: ImportedViewing) -> bool:
        """A row with no id and a new date is either a correction or one more viewing, so the user decides."""
        ours, day = self._current.get(earlier.target or 0), each.claim.date
        if ours is None or not earlier.date or earlier.date == day or ours.date != earlier.date:
            return True
        return self._film.may_change(self._film.change(DATE_FIELD, ours.date, day, ours.date))

    def _add(self, each: ImportedViewing) -> int:
        film = self._film
        number = writes.add_viewing(film.db, film.record.id, each.viewing)
        self._current[number] = replace(each.viewing, id=number)
        self._pairing.add(number, each.viewing.date)
        self.added.append(number)
        for entry in each.entries:
            film.count(entry, RowOutcome.ADDED)
        if each.exported:
            stable_ids.adopt(film.db, VIEWING, number, each.exported.stable_id, film.record.id)
            viewing_history.record_states(film.ledger, each.exported, each.viewing)
        return number

    def _merge_exported(self, ours: Viewing, each: ImportedViewing, exported: ExportedId) -> None:
        film = self._film
        here = stable_ids.get(film.db, VIEWING, ours.id)
        if (result := viewing_history.merge_exported(film.ledger, ours, here, each.viewing, exported)) is None:
            return
        losses = [change for change in viewing_differences(film.record.intended_film, ours, result) if change.is_loss]
        # A list, so that every change is put to the user even after one is refused.
        answers = [film.may_change(change) for change in losses]
        if all(answers):
            viewing_history.record_states(film.ledger, exported, each.viewing)
            self._update(each, result)

    def _withdraw(self, target: int | None, claims: list[ViewingClaim]) -> None:
        """Remove a viewing only if all its sources have withdrawn it, and the user did not log or edit it."""
        film, ours = self._film, self._current.get(target or 0)
        unpaired = [claim for claim in claims if target not in self._pairing.paired[claim.origin]]
        withdrawn = [claim for claim in unpaired if film.should_be_repeated(claim)]
        if ours is None or not film.has_lost_all_sources(claims, withdrawn):
            return
        if ours.edited and not film.origins.has_own_csv:
            film.conflict(DiaryField.VIEWING, True, False, ours.date)
        elif film.may_remove(film.change(DiaryField.VIEWING, True, False, ours.date), withdrawn[0]):
            film.db.execute("DELETE FROM viewings WHERE id = ?", (ours.id,))
            del self._current[ours.id]
            film.forget(claims)
            self._unmark_first_viewing()

    def _unmark_first_viewing(self) -> None:
        """If it was marked as a rewatch only because of the viewing that was removed, it no longer is one."""
        first = min(self._current.values(), key=lambda viewing: viewing.date or "", default=None)
        if first is None or not first.rewatch or first.edited:
            return
        claims = self._pairing.claims.get(first.id, [])
        if claims and not any(each.by_hand or each.values is None or "rewatch" in each.values for each in claims):
            self._current[first.id] = replace(first, rewatch=False)
            writes.set_viewing(self._film.db, self._current[first.id])

    def _mark_rewatches(self, imported: list[ImportedViewing]) -> None:
        """If the file does not mark rewatches itself, any viewing after the first is one."""
        if len(self._current) < 2 or not self.added or any(self._marks_rewatches(each.entries[0]) for each in imported):
            return
        first, *later = sorted((self._current[number] for number in self.added), key=lambda viewing: viewing.date or "")
        kept = tuple(viewing for viewing in self._film.record.viewings if viewing.id in self._current)
        is_first_a_rewatch = replace(self._film.record, viewings=kept).is_rewatch_on(first.date)
        for viewing in [first, *later] if is_first_a_rewatch else later:
            self._current[viewing.id] = replace(viewing, rewatch=True)
            writes.set_viewing(self._film.db, self._current[viewing.id])

    def _update(self, each: ImportedViewing, viewing: Viewing) -> None:
        if viewing != self._current[viewing.id]:
            writes.set_viewing(self._film.db, viewing)
            self._current[viewing.id] = viewing
            self._film.count(each.entries[0], RowOutcome.ADDED if viewing.id in self.added else RowOutcome.UPDATED)
