"""Which film of the open library each of a profile's records is."""

import json
from contextlib import suppress

from engine.catalogue.matching import RULES, Match, match
from engine.library.library import Library
from engine.profiles import writes
from engine.profiles.database import NotSavedError
from engine.profiles.profile import Profile
from engine.profiles.records import KEEP_OWN, Record, told_apart
from engine.text import counted


class Links:
    """With `stored` false nothing is written: the library is open for this call only."""

    def __init__(self, library: Library, profile: Profile, *, stored: bool) -> None:
        self._catalogue, self._profile, self._stored = library.catalogue, profile, stored
        self._library = f"{library.catalogue_id}/{RULES}"
        self._matches: dict[int, tuple[Record, Match]] = {}
        self.row_of: dict[int, int] = {}
        self.record_at: dict[int, int] = {}
        # The candidates of each record that waits for review.
        self.doubts: dict[int, tuple[int, ...]] = {}
        self.joined = 0

    def update(self) -> None:
        """Follow the profile's records as they now stand."""
        records, known = self._profile.records, self._matches
        stale = [record for number, record in records.items() if number not in known or known[number][0] is not record]
        self._find(stale)
        self.row_of, self.record_at, self.doubts = {}, {}, {}
        for number in sorted(records):
            found = known[number][1]
            if found.row is None:
                if found.candidates:
                    self.doubts[number] = found.candidates
            elif self.record_at.setdefault(found.row, number) == number:
                self.row_of[number] = found.row
            else:
                self._contest(number, found.row)

    def settle_in(self) -> None:
        """On first meeting a library, join the records that it shows to be one film, if they agree."""
        profile = self._profile
        if not self._stored or not profile.records or profile.meta("library") == self._library:
            return
        with suppress(NotSavedError):
            # A round joins one pair for each film, so three records of one film take two.
            while pairs := self._agreeing_pairs():
                profile.back_up("join")
                with profile.change(f"Joined {counted(len(pairs), 'film')} recorded twice", bulk=True):
                    self.update()
                    for kept, other in self._agreeing_pairs().items():
                        writes.join(profile.db, profile.records[kept], other)
                self.joined += len(pairs)
                self.update()
            with profile.writing():
                profile.db.execute("DELETE FROM links WHERE library != ?", (self._library,))
                profile.db.execute("REPLACE INTO meta VALUES ('library', ?)", (self._library,))

    def store(self, matches: dict[int, Match]) -> None:
        """Call inside a transaction."""
        if self._stored:
            self._profile.db.executemany(
                "REPLACE INTO links SELECT id, ?, ?, ? FROM films WHERE id = ?",
                [(self._library, each.row, json.dumps(each.candidates), number) for number, each in matches.items()],
            )

    def _contest(self, number: int, row: int) -> None:
        """Two records match one row. The earlier keeps it, unless only the later has the row's own year."""
        records, holder, year = self._profile.records, self.record_at[row], self._catalogue.traits.year[row]
        if records[number].meant.year == year != records[holder].meant.year and not records[holder].meant.imdb:
            self.record_at[row], self.row_of[number] = number, self.row_of.pop(holder)
            number = holder
        self.doubts[number] = (row,)

    def _agreeing_pairs(self) -> dict[int, Record]:
        records, pairs = self._profile.records, {}
        for number in self.doubts:
            if (row := self._matches[number][1].row) is not None:
                kept, other = records[self.record_at[row]], records[number]
                if _agree(kept, other):
                    pairs[kept.id] = other
        return pairs

    def _find(self, records: list[Record]) -> None:
        if not records:
            return
        profile, found = self._profile, {}
        query = "SELECT film, row, candidates FROM links WHERE library = ? AND film IN (SELECT value FROM json_each(?))"
        with profile.reading():
            for number, row, text in profile.db.execute(query, (self._library, str([each.id for each in records]))):
                found[number] = Match(row, () if text == "[]" else tuple(json.loads(text)))
        new = {record.id: self._match(record) for record in records if record.id not in found}
        self._matches |= {record.id: (record, found.get(record.id) or new[record.id]) for record in records}
        if new and self._stored:
            # Links can be found again, so a profile that cannot be written to can still be read.
            with suppress(NotSavedError), profile.writing():
                if profile.meta("revision") == profile.revision:
                    self.store(new)

    def _match(self, record: Record) -> Match:
        return Match() if record.correction == KEEP_OWN else match(self._catalogue, record.correction or record.film)


def _agree(one: Record, other: Record) -> bool:
    same_stars = one.stars == other.stars or None in (one.stars, other.stars)
    # Services differ by a year, but two records that have only titles and years to go on may be two films.
    same_year = one.meant.year == other.meant.year or bool(one.meant.imdb or other.meant.imdb)
    return same_stars and same_year and not told_apart(one.meant, other.meant)
