"""Pairing each imported viewing of a film with the diary's viewing that it describes."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from engine.dates import neighbouring_days
from engine.importing.batch import ExportedId, ImportEntry
from engine.importing.changes import shown_value
from engine.importing.merge.film_import import FilmImport
from engine.importing.services import media_servers
from engine.importing.services.letterboxd import FEED
from engine.profiles.ledger.entries import ViewingClaim, fingerprint
from engine.profiles.store import stable_ids
from engine.profiles.store.schema import VIEWING
from engine.profiles.viewing import FIELDS, Viewing, merged

# A viewing's date is stored as it is, and these fields as fingerprints.
FINGERPRINTED = [name for name in FIELDS if name != "date"]


def fingerprints(viewing: Viewing) -> dict[str, str]:
    """The fingerprint of each field that is not blank."""
    filled = (name for name in FINGERPRINTED if getattr(viewing, name))
    return {name: checksum for name in filled if (checksum := fingerprint(shown_value(viewing, name)))}


@dataclass(eq=False, slots=True)
class ImportedViewing:
    entries: list[ImportEntry]
    viewing: Viewing
    exported: ExportedId | None
    claim: ViewingClaim
    # What the same origin said about this viewing in an earlier import.
    earlier: ViewingClaim | None = None

    def set_date(self, day: str | None) -> None:
        self.claim, self.viewing = replace(self.claim, date=day), replace(self.viewing, date=day)


def imported_viewings(film: FilmImport) -> list[ImportedViewing]:
    """Rows that describe the same viewing are joined, such as those in Letterboxd's diary and its reviews."""
    found: dict[Hashable, ImportedViewing] = {}
    count_on_day: dict[tuple[str, str | None], int] = defaultdict(int)
    for entry in film.entries:
        origin, file = film.origins.of(entry), film.origins.file_of(entry)
        for index, viewing in enumerate(entry.record.viewings):
            has_id = entry.viewing_ids and entry.viewing_ids[index].stable_id.uid
            exported = entry.viewing_ids[index] if has_id else None
            key = (exported.stable_id.uid if exported else entry.viewing_id) or ""
            count_on_day[entry.location.file, viewing.date] += 1
            identity = origin, key or (viewing.date, count_on_day[entry.location.file, viewing.date])
            if same := found.get(identity):
                same.entries.append(entry)
                same.viewing = merged(same.viewing, viewing)
                same.claim = replace(same.claim, values=fingerprints(same.viewing))
            else:
                claim = ViewingClaim(origin=origin, file=file, key=key, date=viewing.date, values=fingerprints(viewing))
                found[identity] = ImportedViewing([entry], viewing, exported, claim)
    return list(found.values())


class ViewingPairing:
    """Viewings are referred to by id. `current` has the diary's viewings, and the caller keeps it up to date."""

    def __init__(
        self, film: FilmImport, current: dict[int, Viewing], claims: list[ViewingClaim], imported: list[ImportedViewing]
    ) -> None:
        self._film, self._current = film, current
        self._imported_days = {each.claim.date for each in imported}
        self._has_server_claims = any(claim.origin in media_servers.SOURCES for claim in claims)
        self.claims: dict[int | None, list[ViewingClaim]] = defaultdict(list)
        # For each origin, the viewings that one of its rows has been paired with in this import.
        self.paired: dict[str, set[int | None]] = defaultdict(set)
        # This includes viewings that were deleted from the diary, so that another source does not bring them back.
        self._by_day: dict[str | None, dict[int, None]] = defaultdict(dict)
        for viewing in current.values():
            self.add(viewing.id, viewing.date)
        for claim in claims:
            self.claims[claim.target].append(claim)
            self.add(claim.target or 0, claim.date)

    def add(self, number: int, day: str | None) -> None:
        self._by_day[day][number] = None

    def find_earlier_claims(self, imported: list[ImportedViewing], claims: list[ViewingClaim]) -> None:
        """Set `earlier` where there is one. Most rows have no id, so the most certain matches are made first."""
        if len(imported) == len(claims) == 1 and _is_repeated(claims[0], imported[0].claim):
            imported[0].earlier = claims[0]
            return
        self._pair_by(lambda claim: claim.key or None, imported, claims)
        # The feed's ids never change, so a new id there is a new viewing.
        imported = [each for each in imported if each.earlier is None and each.claim.origin != FEED]
        self._pair_by(lambda claim: (claim.date, _values(claim)), imported, claims)
        self._pair_by(lambda claim: (claim.date,), imported, claims)
        # The rest may have had their date changed, added or removed, unless the diary has a viewing on the new date.
        imported = [each for each in imported if each.earlier is None and self._on_same_day(each) is None]
        if not imported:
            return
        claims = [claim for claim in claims if self._film.origins.replacing(claim)]
        self._pair_by(_values, imported, claims)
        self._pair_by(lambda claim: _note(claim) or "", imported, [claim for claim in claims if not claim.date])
        self._pair_by(_note, [each for each in imported if not each.claim.date], claims)

    def find_viewing(self, each: ImportedViewing) -> int | None:
        """The viewing for a row that has no earlier claim. It may be one that has been deleted."""
        film = self._film
        by_id = stable_ids.row_of(film.db, VIEWING, each.claim.key, film.record.id) if each.exported else None
        return by_id or self._on_same_day(each) or self._a_day_apart(each) or self._with_same_note(each)

    def _pair_by(
        self, key: Callable[[ViewingClaim], Hashable], imported: list[ImportedViewing], claims: list[ViewingClaim]
    ) -> None:
        """Pair rows and claims of one origin that have equal keys, in order. A key of None pairs with nothing."""
        if not imported:
            return
        by_key = defaultdict(list)
        for claim in reversed(claims):
            by_key[claim.origin, key(claim)].append(claim)
        for each in imported:
            paired, wanted = self.paired[each.claim.origin], key(each.claim)
            candidates = by_key.get((each.claim.origin, wanted), []) if wanted is not None else []
            while candidates and each.earlier is None:
                if (claim := candidates.pop()).target not in paired:
                    each.earlier = claim
                    paired.add(claim.target)

    def _on_same_day(self, each: ImportedViewing) -> int | None:
        """Across sources, one film on one day is one viewing. Two rows from one source are two viewings."""
        origin = each.claim.origin
        for target in self._by_day.get(each.claim.date, ()):
            has_other_id = origin == FEED and any(claim.origin == FEED for claim in self.claims.get(target, ()))
            needs_restoring = target not in self._current and self._film.restore
            if target not in self.paired[origin] and not has_other_id and not needs_restoring:
                return target
        return None

    def _a_day_apart(self, each: ImportedViewing) -> int | None:
        """A server goes by the clock. A person may give a late film the day before, or log it the next morning."""
        origin, day = each.claim.origin, each.claim.date
        is_from_server = origin in media_servers.SOURCES
        if day is None or not (is_from_server or self._has_server_claims):
            return None
        for other_day in neighbouring_days(day):
            for target in () if other_day in self._imported_days else self._by_day.get(other_day, ()):
                origins = {claim.origin for claim in self.claims.get(target, ())}
                is_taken = origin in origins or target in self.paired[origin]
                needs_restoring = target not in self._current and self._film.restore
                if not (is_taken or needs_restoring) and (is_from_server or origins & set(media_servers.SOURCES)):
                    return target
        return None

    def _with_same_note(self, each: ImportedViewing) -> int | None:
        """A row with no date belongs to the viewing that has the same note."""
        if each.claim.date or not (note := _note(each.claim)):
            return None
        unpaired = (viewing for viewing in self._current.values() if viewing.id not in self.paired[each.claim.origin])
        return next((viewing.id for viewing in unpaired if fingerprints(viewing).get("note") == note), None)


def _is_repeated(earlier: ViewingClaim, claim: ViewingClaim) -> bool:
    return (earlier.origin, earlier.key, earlier.date) == (claim.origin, claim.key, claim.date)


def _values(claim: ViewingClaim) -> Hashable:
    return frozenset((claim.values or {}).items())


def _note(claim: ViewingClaim) -> str | None:
    return (claim.values or {}).get("note")
