"""Everything a person can change by hand. Each edit is one undoable change, and returns a description of itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from sqlite3 import Connection

from engine.catalogue.film import Film
from engine.catalogue.match import Match
from engine.errors import MatineeError
from engine.profiles.editing.list_edits import ListEdits
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import KEEP_OWN, Record, details_json
from engine.profiles.store import joins, writes
from engine.profiles.store.journal import Change
from engine.profiles.viewing import Viewing, with_edit
from engine.stars import drawn
from engine.text import counted
lazy from engine.catalogue.matching import match
lazy from engine.profiles.linking.pending_matches import clear_matches

_MARKED = {"seen": "Marked {} as seen", "liked": "Liked {}", "hidden": "Hid {}", "wanted": "Put {} on the watchlist"}
_UNMARKED = {
    "seen": "Took the seen mark off {}",
    "liked": "Took the like off {}",
    "hidden": "Brought back {}",
    "wanted": "Took {} off the watchlist",
}


class Edits(ListEdits):
    def __init__(self, linked: LinkedProfile) -> None:
        self._linked, self._profile = linked, linked.profile

    @property
    def _db(self) -> Connection:
        return self._profile.db

    def add(self, film: Film) -> str:
        with self._changing(film, label := f"Added {film.label}"):
            return label

    def rate(
        self, film: Film, stars: float | None, viewing: Viewing | None = None, *, part_of: Change | None = None
    ) -> str:
        """With `viewing`, that viewing gets the stars too. `part_of` is the change that has just logged it."""
        label = f"Rated {film.label} {drawn(stars)}" if stars else f"Cleared the rating of {film.label}"
        with self._changing(film, label, part_of) as record:
            if record.stars != stars:
                self._rate(record, stars, _now())
            for each in record.viewings:
                if viewing and each.id == viewing.id and each.stars != stars:
                    writes.set_viewing(self._db, replace(each, stars=stars, edited=True))
        return label

    def mark(self, film: Film, mark: str, on: bool) -> str:
        """Set or clear "seen", "liked", "hidden" or "wanted"."""
        label = (_MARKED if on else _UNMARKED)[mark].format(film.label)
        with self._changing(film, label) as record:
            writes.mark(self._db, [record.id], mark, on)
        return label

    def log(self, film: Film, viewing: Viewing, was: Viewing | None = None) -> str:
        """Add a viewing, or change the one with the same id. Only what differs from `was` is then written.

        A viewing that was deleted meanwhile is logged again as a new one.
        """
        self._profile.refresh()
        verb = "Edited" if viewing.id and _viewing_of(self._linked.stored(film), viewing.id) else "Logged"
        when = f" on {viewing.date}" if viewing.date else " without a date"
        stars = f" {drawn(viewing.stars)}" if viewing.stars else ""
        label = f"{verb} {film.label}{stars}{when}"
        with self._changing(film, label) as record:
            before = _viewing_of(record, viewing.id)
            if before and was:
                viewing = with_edit(before, was=was, typed=viewing)
            if before:
                writes.set_viewing(self._db, replace(viewing, edited=before.edited or viewing != before))
            else:
                writes.add_viewing(self._db, record.id, replace(viewing, edited=viewing.edited or viewing.id != 0))
                writes.set_film(self._db, record.id, wanted=False, wanted_on=None)
            has_new_stars = viewing.stars not in (None, record.stars, before.stars if before else None)
            if has_new_stars and _is_latest(viewing, record, before):
                first_and_past = record.rated_at is None and viewing.date != date.today().isoformat()
                self._rate(record, viewing.stars, viewing.date if first_and_past else _now())
        return label + self._kept_rating_note(film, unless=viewing.stars) if viewing.stars else label

    def delete_viewing(self, film: Film, viewing: Viewing) -> str:
        label = f"Deleted the viewing of {film.label}{f' on {viewing.date}' if viewing.date else ''}"
        with self._profile.change(label):
            if not _viewing_of(self._linked.stored(film), viewing.id):
                raise MatineeError(f"That viewing of {film.label} is no longer in your diary.")
            writes.delete_viewings(self._db, [viewing.id])
        return label + self._kept_rating_note(film)

    def forget(self, film: Film) -> str:
        """Delete a film's rating, like and viewings. An own film is deleted too, unless it is still in use."""
        if self._linked.stored(film) is None:
            raise MatineeError(f"{film.label} is not in your diary.")
        with self._changing(film, label := f"Deleted {film.label} from the diary") as record:
            writes.forget(self._db, [record.id], own=[record.id] if film.row is None else [])
        return label

    def correct(self, film: Film, intended: Film | None) -> str:
        """Say which film a record really is. None means that it is not in the catalogue."""
        found = self._linked.record(film)
        recorded = found.film.label if found else film.label
        label = f"Matched {recorded} to {intended.label}" if intended else f"Kept {recorded} as your own film"
        with self._changing(film, label) as record:
            self._correct(record, intended)
        return label

    def accept_clear_matches(self) -> str:
        """Accept, as one change, every pending match that is missing only a year and has one obvious candidate."""
        label = f"Accepted {counted(len(clear_matches(self._linked)), 'clear candidate')}"
        with self._profile.change(label, bulk=True):
            for clear in clear_matches(self._linked):
                self._correct(clear.record, clear.correction)
        return label

    def _correct(self, record: Record, intended: Film | None) -> None:
        existing = self._linked.record(intended) if intended else None
        if existing and existing.id != record.id:
            joins.join_records(self._db, existing, record)
        else:
            writes.set_film(self._db, record.id, correction=details_json(intended or KEEP_OWN))

    def retitle(self, film: Film, typed: Film) -> str:
        """Correct the title or year of an own film."""
        with self._changing(film, label := f"Renamed {film.label} to {typed.label}") as record:
            writes.set_film(
                self._db,
                record.id,
                facts=details_json(replace(record.intended_film, title=typed.title, year=typed.year)),
                correction=None,
            )
        return label

    @contextmanager
    def _changing(self, film: Film, label: str, part_of: Change | None = None) -> Iterator[Record]:
        with self._profile.change(label, part_of=part_of):
            yield self._record(film)

    def _record(self, film: Film) -> Record:
        if record := self._linked.stored(film):
            return record
        is_own_by_choice = film.row is None and self._has_near_miss(film)
        number = writes.add_film(self._db, film, correction=details_json(KEEP_OWN) if is_own_by_choice else None)
        if film.row is not None:
            self._linked.links.store({number: Match(film.row)})
        return Record(id=number, film=film)

    def _has_near_miss(self, film: Film) -> bool:
        """If the catalogue has a similar film, the person was shown it and chose to add their own instead."""
        return match(self._linked.library.catalogue, film).row is not None

    def _kept_rating_note(self, film: Film, unless: float | None = None) -> str:
        record = self._linked.stored(film)
        if record and record.stars and record.stars != unless:
            return f". Its rating stays {drawn(record.stars)}"
        return ""

    def _rate(self, record: Record, stars: float | None, when: str | None) -> None:
        writes.set_film(self._db, record.id, stars=stars, rated_at=when, rating_source=None, raw_score=None)


def _now() -> str:
    return datetime.now().isoformat(timespec="seconds")


def _viewing_of(record: Record | None, number: int) -> Viewing | None:
    return next((each for each in record.viewings if each.id == number), None) if record else None


def _is_latest(viewing: Viewing, record: Record, before: Viewing | None) -> bool:
    """Whether a viewing's stars should become the film's rating. An old viewing must not replace a newer rating."""
    if record.stars is None:
        return True
    # A date in the future comes from another machine's fast clock, and counts as today.
    day, today = viewing.date or "", date.today().isoformat()
    if any(min(each.date or "", today) > day and each.stars for each in record.viewings if each is not before):
        return False
    return bool(before and before.stars == record.stars) or day >= min((record.rated_at or "")[:10], today)
