"""Merging the imported marks of one film, and its watchlist note."""

from dataclasses import replace
from typing import Any

from engine.importing.batch import MATINEE, ImportEntry
from engine.importing.changes import DiaryField
from engine.importing.merge.film_import import FilmImport, independent_claims
from engine.importing.merge.notes import merged_note
from engine.importing.report import RowOutcome
from engine.profiles.ledger.entries import MarkClaim
from engine.profiles.records import MARKS, Record

_FIELDS = {
    "seen": DiaryField.SEEN,
    "liked": DiaryField.LIKED,
    "hidden": DiaryField.HIDDEN,
    "wanted": DiaryField.WATCHLIST,
}


def merge_marks(film: FilmImport) -> None:
    """For a record that is already in the diary, call this after merging its viewings and rating."""
    records = [film.record, *(entry.record for entry in film.entries)]
    if not any(each.seen or each.liked or each.hidden or each.wanted or each.wanted_note for each in records):
        return
    earlier = film.ledger.of(MarkClaim)
    # A newly watched film leaves the watchlist without a question, unless the file is only being read another way.
    is_watched = film.record.watched or any(entry.record.seen for entry in film.entries)
    is_newly_watched = is_watched and not film.before.watched and not any(map(film.origins.rereads, earlier))
    for mark in MARKS:
        claims = [claim for claim in earlier if claim.mark == mark]
        if entries := [entry for entry in film.entries if getattr(entry.record, mark)]:
            _add_mark(film, mark, entries, claims)
        elif claims and getattr(film.record, mark):
            _withdraw(film, mark, claims, ask=not (mark == "wanted" and is_newly_watched))
    _leave_watchlist(film, [claim for claim in earlier if claim.mark == "wanted"])
    notes = [(entry, entry.record.wanted_note) for entry in film.entries if entry.record.wanted_note]
    # A row that moves from the watchlist to watched keeps its watchlist note, as when logging the film.
    if notes or (film.record.wanted_note and not is_newly_watched):
        note = merged_note(film, film.record.wanted_note, notes)
        if note != film.record.wanted_note:
            film.record = replace(film.record, wanted_note=note)


def _with_mark(record: Record, mark: str, on: bool, since: str | None = None) -> Record:
    columns: dict[str, Any] = {mark: on, "wanted_on": since} if mark == "wanted" else {mark: on}
    return replace(record, **columns)


def _add_mark(film: FilmImport, mark: str, entries: list[ImportEntry], claims: list[MarkClaim]) -> None:
    record, entry = film.record, entries[0]
    is_set, since = getattr(record, mark), entry.record.wanted_on if mark == "wanted" else None
    # A row that goes back from watched to the watchlist puts the film there again.
    is_planned_again = mark == "wanted" and film.before.watched and not record.watched
    # If the film has been watched since, the user did not delete these marks: watching it cleared them.
    is_cleared_by_watching = record.watched and (mark == "seen" or (mark == "wanted" and not entry.record.watched))
    if not is_set and (
        not claims or is_planned_again or (not is_cleared_by_watching and film.restore_or_report(entry))
    ):
        film.record = _with_mark(record, mark, True, since)
        if mark != "seen" or not film.before.watched:
            film.count(entry, RowOutcome.ADDED)
    for claim in claims:
        if is_set and since and claim.since == record.wanted_on != since and film.origins.replacing(claim):
            if film.may_change(film.change(DiaryField.WATCHLIST_DATE, claim.since, since)):
                film.record = replace(record, wanted_on=since)
                film.ledger.remove(claim)
                film.ledger.add(replace(claim, since=since))
            break
    by_hand = is_set and not independent_claims(claims)
    for each in entries:
        origin, file = film.origins.of(each), film.origins.file_of(each)
        film.add_claim(MarkClaim(origin=origin, file=file, mark=mark, since=since, by_hand=by_hand), claims)


def _withdraw(film: FilmImport, mark: str, claims: list[MarkClaim], *, ask: bool) -> None:
    withdrawn = [claim for claim in claims if film.should_be_repeated(claim)]
    if not film.has_lost_all_sources(claims, withdrawn):
        return
    without = _with_mark(film.record, mark, False)
    if mark == "seen" and without.watched:
        return
    if not ask:
        film.record = without
    elif film.may_remove(film.change(_FIELDS[mark], True, False), withdrawn[0]):
        film.record = without
        film.forget(claims)


def _leave_watchlist(film: FilmImport, claims: list[MarkClaim]) -> None:
    """A new viewing takes a film off the watchlist, as logging one does, unless an import planned a rewatch."""
    record = film.record
    if not record.wanted or any(entry.record.wanted or entry.source == MATINEE for entry in film.entries):
        return
    earlier = {viewing.id for viewing in film.before.viewings}
    days = [viewing.date or "" for viewing in record.viewings if viewing.id not in earlier]
    is_imported = any(not claim.by_hand for claim in independent_claims(claims))
    if not days or (is_imported and max(days) < (record.wanted_on or "")):
        return
    if film.differences.may_follow_rule(film.change(DiaryField.WATCHLIST, True, False)):
        film.record = _with_mark(record, "wanted", False)
