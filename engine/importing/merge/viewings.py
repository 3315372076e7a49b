"""Merging the imported viewings of one film with those that it has."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from engine.importing.batch import SPREADSHEET, ExportedId, ImportEntry
from engine.importing.changes import DiaryField, shown_value, viewing_differences
from engine.importing.merge import viewing_history
from engine.importing.merge.film_import import FilmImport, independent_claims
from engine.importing.merge.notes import replace_note_part
from engine.importing.report import RowOutcome
from engine.importing.services import netflix, trakt
from engine.importing.services.letterboxd import FEED
from engine.profiles.ledger.entries import ViewingClaim, fingerprint
from engine.profiles.store import stable_ids, writes
from engine.profiles.store.schema import VIEWING
from engine.profiles.viewing import FIELDS, FieldType, Viewing, merged, with_source_of
from engine.text import both

_DATE = FIELDS["date"]
_COMPARED = [name for name in FIELDS if name != "date"]


def fingerprints(viewing: Viewing) -> dict[str, str]:
    """For each field that is not blank, apart from the date."""
    filled = (name for name in _COMPARED if getattr(viewing, name))
    return {name: checksum for name in filled if (checksum := fingerprint(shown_value(viewing, name)))}


@dataclass(eq=False, slots=True)
class _Imported:
    """One viewing of the file."""

    entries: list[ImportEntry]
    viewing: Viewing
    exported: ExportedId | None
    claim: ViewingClaim
    # What the same origin said about it before.
    earlier: ViewingClaim | None = None


def merge_viewings(film: FilmImport, says_rewatch: Callable[[ImportEntry], bool]) -> list[int]:
    """Returns the ids of the viewings that were added."""
    if not film.record.viewings and not any(entry.record.viewings for entry in film.entries):
        return []
    viewings = _Viewings(film, says_rewatch)
    viewings.merge()
    return viewings.added


class _Viewings:
    def __init__(self, film: FilmImport, says_rewatch: Callable[[ImportEntry], bool]) -> None:
        self._film, self._says_rewatch = film, says_rewatch
        self._live = {viewing.id: viewing for viewing in film.record.viewings}
        self._claims: dict[int | None, list[ViewingClaim]] = defaultdict(list)
        # With the viewings that were deleted here, so that another source does not bring them back.
        self._by_day: dict[str | None, dict[int, None]] = defaultdict(dict)
        # The viewings that each origin has spoken of in this import.
        self._taken: dict[str, set[int | None]] = defaultdict(set)
        self.added: list[int] = []

    def merge(self) -> None:
        imported, claims = self._imported(), self._film.ledger.of(ViewingClaim)
        for viewing in self._live.values():
            self._by_day[viewing.date][viewing.id] = None
        for claim in claims:
            self._claims[claim.target].append(claim)
            self._by_day[claim.date][claim.target or 0] = None
        if claims:
            self._pair(imported, claims)
        for each in imported:
            self._merge_one(each)
        for target, about in self._claims.items() if claims else ():
            self._withdraw(target, about)
        self._mark_rewatches(imported)
        if (viewings := tuple(self._live.values())) != self._film.record.viewings:
            self._film.record = replace(self._film.record, viewings=viewings)

    def _imported(self) -> list[_Imported]:
        """A service can describe one viewing in two files, as Letterboxd's diary and reviews do."""
        found: dict[Hashable, _Imported] = {}
        turns: dict[tuple[str, str | None], int] = defaultdict(int)
        for entry in self._film.entries:
            origin, file = self._film.origins.of(entry), self._film.origins.file_of(entry)
            for index, viewing in enumerate(entry.record.viewings):
                exported = (
                    entry.viewing_ids[index] if entry.viewing_ids and entry.viewing_ids[index].stable_id.uid else None
                )
                key = (exported.stable_id.uid if exported else entry.viewing_id) or ""
                turns[entry.location.file, viewing.date] += 1
                name = origin, key or (viewing.date, turns[entry.location.file, viewing.date])
                if same := found.get(name):
                    same.entries.append(entry)
                    same.viewing = merged(same.viewing, viewing)
                    same.claim = replace(same.claim, values=fingerprints(same.viewing))
                else:
                    values = fingerprints(viewing)
                    claim = ViewingClaim(origin=origin, file=file, key=key, date=viewing.date, values=values)
                    found[name] = _Imported([entry], viewing, exported, claim)
        return list(found.values())

    def _pair(self, imported: list[_Imported], claims: list[ViewingClaim]) -> None:
        """Find what was said before about each viewing. Most rows have no id, so the surest likeness goes first."""
        if len(imported) == len(claims) == 1 and _is_repeated(claims[0], imported[0].claim):
            imported[0].earlier = claims[0]
            return
        self._pair_by(lambda claim: claim.key or None, imported, claims)
        # The feed's ids never change, so another id there is another viewing.
        imported = [each for each in imported if each.earlier is None and each.claim.origin != FEED]
        self._pair_by(lambda claim: (claim.date, _values(claim)), imported, claims)
        self._pair_by(lambda claim: (claim.date,), imported, claims)
        # What is left may have had its date corrected or filled in, unless the diary has a viewing on the new date.
        imported = [each for each in imported if each.earlier is None and self._free_that_day(each) is None]
        claims = [claim for claim in claims if self._film.origins.replacing(claim)] if imported else []
        self._pair_by(_values, imported, claims)
        undated = [claim for claim in claims if not claim.date]
        self._pair_by(lambda claim: (claim.values or {}).get("note", ""), imported, undated)
        imported = [each for each in imported if not each.claim.date]
        self._pair_by(lambda claim: (claim.values or {}).get("note"), imported, claims)

    def _pair_by(
        self, key: Callable[[ViewingClaim], Hashable], imported: list[_Imported], claims: list[ViewingClaim]
    ) -> None:
        if not imported:
            return
        waiting = defaultdict(list)
        for claim in reversed(claims):
            waiting[claim.origin, key(claim)].append(claim)
        for each in imported:
            taken, wanted = self._taken[each.claim.origin], key(each.claim)
            alike = waiting.get((each.claim.origin, wanted), []) if wanted is not None else []
            while alike and each.earlier is None:
                if (claim := alike.pop()).target not in taken:
                    each.earlier = claim
                    taken.add(claim.target)

    def _free_that_day(self, each: _Imported) -> int | None:
        """Across sources, one film on one day is one viewing. Two rows of one source are two."""
        origin = each.claim.origin
        for target in self._by_day.get(each.claim.date, ()):
            is_another = origin == FEED and any(claim.origin == FEED for claim in self._claims.get(target, ()))
            is_gone = target not in self._live and self._film.restore
            if target not in self._taken[origin] and not is_another and not is_gone:
                return target
        return None

    def _merge_one(self, each: _Imported) -> None:
        film, earlier = self._film, each.earlier
        if earlier and earlier.date != each.claim.date and self._is_time_zone_shift(earlier, each.claim.date):
            self._keep_date(each, earlier.date)
        if earlier and earlier.target not in self._live and film.restore:
            film.ledger.remove(earlier)
            earlier = None
        if earlier and not each.claim.key and not self._may_move(earlier, each):
            if each.claim.date:
                earlier = None
            else:
                # A row that has only lost its date is no second viewing.
                self._keep_date(each, earlier.date)
        if earlier:
            target = earlier.target
        else:
            target = self._by_stable_id(each) or self._free_that_day(each) or self._with_same_note(each)
        values: dict[str, str] | None = each.claim.values
        day = each.claim.date
        if target is None and not earlier:
            target = self._add(each)
        elif (ours := self._live.get(target or 0)) is None:
            film.deleted.add(each.entries[0])
        elif each.exported:
            self._follow_exported(ours, each, each.exported)
        elif not earlier or (earlier.date, earlier.values) != (day, values):
            day, values = self._follow(ours, each, earlier)
        self._taken[each.claim.origin].add(target)
        if earlier and (earlier.key, earlier.date, earlier.values) == (each.claim.key, day, values):
            return
        others = self._claims.get(target, [])
        by_hand = earlier.by_hand if earlier else target not in self.added[-1:] and not independent_claims(others)
        claim = replace(each.claim, target=target, date=day, values=values, by_hand=by_hand)
        if earlier:
            film.ledger.remove(earlier)
            others.remove(earlier)
        film.ledger.add(claim)
        self._claims[target].append(claim)

    def _keep_date(self, each: _Imported, day: str | None) -> None:
        each.claim, each.viewing = replace(each.claim, date=day), replace(each.viewing, date=day)

    def _with_same_note(self, each: _Imported) -> int | None:
        """An undated row is the viewing that has its note."""
        if each.claim.date or not (note := (each.claim.values or {}).get("note")):
            return None
        free = (viewing for viewing in self._live.values() if viewing.id not in self._taken[each.claim.origin])
        return next((viewing.id for viewing in free if fingerprints(viewing).get("note") == note), None)

    def _is_time_zone_shift(self, earlier: ViewingClaim, day: str | None) -> bool:
        """Trakt and Netflix give UTC times, so the same file has other dates when it is read in another time zone."""
        if day is None or earlier.origin not in (trakt.SOURCE, netflix.SOURCE):
            return False
        neighbours = {str(date.fromisoformat(day) + timedelta(gap)) for gap in (-1, 1)}
        return earlier.date in neighbours and bool(earlier.key or self._film.origins.rereads(earlier))

    def _may_move(self, earlier: ViewingClaim, each: _Imported) -> bool:
        """A row with no id and another date is a correction, or else one more viewing."""
        ours, day = self._live.get(earlier.target or 0), each.claim.date
        if ours is None or not earlier.date or earlier.date == day or ours.date != earlier.date:
            return True
        return self._film.may_change(self._film.change(_DATE, ours.date, day, ours.date))

    def _by_stable_id(self, each: _Imported) -> int | None:
        film = self._film
        return stable_ids.row_of(film.db, VIEWING, each.claim.key, film.record.id) if each.exported else None

    def _add(self, each: _Imported) -> int:
        film = self._film
        number = writes.add_viewing(film.db, film.record.id, each.viewing)
        self._live[number] = replace(each.viewing, id=number)
        self._by_day[each.viewing.date][number] = None
        self.added.append(number)
        for entry in each.entries:
            film.count(entry, RowOutcome.ADDED)
        if each.exported:
            stable_ids.adopt(film.db, VIEWING, number, each.exported.stable_id, film.record.id)
            viewing_history.record_states(film.ledger, each.exported, each.viewing)
        return number

    def _follow_exported(self, ours: Viewing, each: _Imported, exported: ExportedId) -> None:
        film = self._film
        here = stable_ids.get(film.db, VIEWING, ours.id)
        if (followed := viewing_history.followed(film.ledger, ours, here, each.viewing, exported)) is None:
            return
        losses = [change for change in viewing_differences(film.record.intended_film, ours, followed) if change.is_loss]
        answers = [film.may_change(change) for change in losses]
        if all(answers):
            viewing_history.record_states(film.ledger, exported, each.viewing)
            self._set(each, followed)

    def _follow(
        self, ours: Viewing, each: _Imported, earlier: ViewingClaim | None
    ) -> tuple[str | None, dict[str, str] | None]:
        """Take each field that the file has changed, unless it was changed here too. Returns what to remember."""
        film, theirs = self._film, each.viewing
        here, now = fingerprints(ours), dict(each.claim.values or {})
        before = self._said_before(ours, each, earlier)
        # A service's blank says nothing: Letterboxd's diary has no reviews.
        may_blank = earlier is not None and theirs.source == SPREADSHEET
        followed, day = ours, theirs.date
        for name in _COMPARED:
            old, new = before.get(name, ""), now.get(name, "")
            if new in (old, here.get(name, "")):
                continue
            if (new or may_blank) and (changed := self._with_field(followed, theirs, name, old, here.get(name, ""))):
                followed = changed
            else:
                now[name] = old
        if earlier and earlier.date != day and ours.date != day:
            if ours.date != earlier.date:
                film.conflict(_DATE, ours.date, day, ours.date)
            elif not (ours.date and each.claim.key) or film.may_change(film.change(_DATE, ours.date, day, ours.date)):
                followed = replace(followed, date=day)
            else:
                day = earlier.date
        if followed.stars != ours.stars:
            followed = replace(followed, raw_score=theirs.raw_score)
        if followed != ours:
            film.is_revised |= earlier is not None
            # An edit to an export of the diary is the person's own.
            self._set(
                each, replace(followed, edited=True) if film.origins.has_own_csv else with_source_of(followed, theirs)
            )
        elif earlier and earlier.values is None:
            return day, None
        return day, {name: checksum for name, checksum in now.items() if checksum}

    def _said_before(self, ours: Viewing, each: _Imported, earlier: ViewingClaim | None) -> dict[str, str]:
        if earlier and earlier.values is not None:
            return earlier.values
        is_untouched = not ours.edited and ours.source == each.viewing.source
        if is_untouched and (earlier or ours.source != SPREADSHEET):
            # It is still as its service gave it, whether in an export or in the feed.
            return fingerprints(ours)
        said, others = each.claim.values or {}, self._claims.get(ours.id, [])
        if earlier or (ours.edited and any(claim.values is None for claim in others)):
            # What was imported is not known, so it cannot be told from what was changed here.
            return said
        # What another source gave, and was then deleted here, does not come back.
        return {name: value for name, value in said.items() if any((c.values or {}).get(name) == value for c in others)}

    def _with_field(self, ours: Viewing, theirs: Viewing, name: str, old: str, here: str) -> Viewing | None:
        """`old` and `here` are the fingerprints of what the file said before and of what the diary has.

        Returns None if the person has not allowed the change.
        """
        ours_value, theirs_value = getattr(ours, name), getattr(theirs, name)
        value: Any
        if here == old:
            value = theirs_value
        elif FIELDS[name].type is FieldType.TAGS:
            gone = set(old.split()) - set(fingerprint(theirs_value).split())
            added = [tag for tag in theirs_value if fingerprint(tag) not in old.split()]
            value = tuple(dict.fromkeys([*(tag for tag in ours_value if fingerprint(tag) not in gone), *added]))
        elif FIELDS[name].type is FieldType.TEXT:
            value = replace_note_part(ours_value, old, theirs_value) if old else both(ours_value, theirs_value)
        else:
            value = None if old else ours_value
        if here != old and value is None:
            self._film.conflict(FIELDS[name], shown_value(ours, name), shown_value(theirs, name), ours.date)
            return ours
        changed = replace(ours, **{name: value})
        film = self._film
        losses = [each for each in viewing_differences(film.record.intended_film, ours, changed) if each.is_loss]
        # With nothing said before, this only joins a second source's text to the first.
        return changed if all(map(film.may_change if old else film.differences.may_follow_rule, losses)) else None

    def _withdraw(self, target: int | None, claims: list[ViewingClaim]) -> None:
        """A viewing goes only if all who spoke of it have withdrawn it, and it was not edited or logged here."""
        film, ours = self._film, self._live.get(target or 0)
        withdrawn = [
            claim for claim in claims if target not in self._taken[claim.origin] and film.should_be_repeated(claim)
        ]
        if ours is None or not film.has_lost_all_sources(claims, withdrawn):
            return
        if ours.edited and not film.origins.has_own_csv:
            film.conflict(DiaryField.VIEWING, True, False, ours.date)
        elif film.may_remove(film.change(DiaryField.VIEWING, True, False, ours.date), withdrawn[0]):
            film.db.execute("DELETE FROM viewings WHERE id = ?", (ours.id,))
            del self._live[ours.id]
            film.forget(claims)
            self._unmark_first_viewing()

    def _unmark_first_viewing(self) -> None:
        """If it was a rewatch only because of the viewing that has gone, it is not one now."""
        first = min(self._live.values(), key=lambda viewing: viewing.date or "", default=None)
        if first is None or not first.rewatch or first.edited:
            return
        claims = self._claims.get(first.id, [])
        if claims and not any(each.by_hand or each.values is None or "rewatch" in each.values for each in claims):
            self._live[first.id] = replace(first, rewatch=False)
            writes.set_viewing(self._film.db, self._live[first.id])

    def _mark_rewatches(self, imported: list[_Imported]) -> None:
        """Where the file does not say, a viewing after another is a rewatch."""
        if len(self._live) < 2 or not self.added or any(self._says_rewatch(each.entries[0]) for each in imported):
            return
        first, *later = sorted((self._live[number] for number in self.added), key=lambda viewing: viewing.date or "")
        kept = tuple(viewing for viewing in self._film.record.viewings if viewing.id in self._live)
        is_first_too = replace(self._film.record, viewings=kept).is_rewatch_on(first.date)
        for viewing in [first, *later] if is_first_too else later:
            self._live[viewing.id] = replace(viewing, rewatch=True)
            writes.set_viewing(self._film.db, self._live[viewing.id])

    def _set(self, each: _Imported, viewing: Viewing) -> None:
        if viewing != self._live[viewing.id]:
            writes.set_viewing(self._film.db, viewing)
            self._live[viewing.id] = viewing
            self._film.count(each.entries[0], RowOutcome.ADDED if viewing.id in self.added else RowOutcome.UPDATED)


def _is_repeated(earlier: ViewingClaim, claim: ViewingClaim) -> bool:
    return (earlier.origin, earlier.key, earlier.date) == (claim.origin, claim.key, claim.date)


def _values(claim: ViewingClaim) -> Hashable:
    return frozenset((claim.values or {}).items())
