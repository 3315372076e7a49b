"""What has been added to a diary since a date, leaving out what came from Letterboxd."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time

from engine.importing.services.letterboxd import FEED, FROM_DIARY, SOURCE
from engine.profiles.ledger.entries import ListClaim, MarkClaim
from engine.profiles.ledger.rows import read_rows
from engine.profiles.ledger.storage import Ledger
from engine.profiles.records import FilmList, Record
from engine.profiles.store import stable_ids
from engine.profiles.store.profile import Profile
from engine.profiles.store.schema import FILM, LIST, VIEWING
from engine.profiles.store.stable_ids import StableId


class ChangesSince:
    """Rows from before Matinee recorded times of change are judged by their own date."""

    def __init__(self, profile: Profile, since: str) -> None:
        self._profile, self._since = profile, since
        self._start = (datetime.combine(max(date.fromisoformat(since), date(1971, 1, 1)), time())).timestamp() * 1000
        with profile.reading():
            profile.refresh()
            self._times = {kind: stable_ids.get_all(profile.db, kind) for kind in (FILM, VIEWING, LIST)}
            self._ledger_rows = read_rows(profile.db)

    def records(self) -> Iterator[Record]:
        """Every record, cut down to what is new in it."""
        for record in self._profile.records.values():
            viewings = tuple(
                each
                for each in record.viewings
                if (each.edited or each.source != SOURCE) and self._is_new(VIEWING, each.id, each.date)
            )
            is_changed, is_imported = self._is_new(FILM, record.id), record.rating_source is not None
            has_new_rating = record.rating_source not in (SOURCE, FROM_DIARY) and (
                (record.rated_at or "") >= self._since or (is_imported and is_changed)
            )
            is_only_seen = record.seen and not record.stars and not record.viewings
            is_wanted_since = record.wanted_on >= self._since if record.wanted_on else is_changed
            yield replace(
                record,
                viewings=viewings,
                # On Letterboxd a diary entry's stars also set the rating, so the current rating must be sent too.
                stars=record.stars if has_new_rating or viewings else None,
                seen=is_only_seen and is_changed and not self._is_marked_on_letterboxd(record.id, "seen"),
                wanted=record.wanted and is_wanted_since and not self._is_marked_on_letterboxd(record.id, "wanted"),
            )

    def items(self, film_list: FilmList) -> dict[int, str]:
        return {
            number: note
            for number, note in film_list.items.items()
            if self._is_new(LIST, film_list.id)
            and self._is_new(FILM, number)
            and not self._is_listed_on_letterboxd(number, film_list.name)
        }

    def _is_new(self, kind: str, row: int, day: str | None = None) -> bool:
        changed = self._times[kind].get(row, StableId()).changed
        return changed >= self._start if changed else (day or "") >= self._since

    def _is_marked_on_letterboxd(self, film: int, mark: str) -> bool:
        claims = Ledger(self._ledger_rows.get(film, [])).of(MarkClaim)
        return any(claim.mark == mark and claim.origin in (SOURCE, FEED) for claim in claims)

    def _is_listed_on_letterboxd(self, film: int, name: str) -> bool:
        claims = Ledger(self._ledger_rows.get(film, [])).of(ListClaim)
        return any(claim.name == name and claim.origin == SOURCE for claim in claims)
