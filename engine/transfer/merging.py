"""Merging the imported rows about one film into its record."""

import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from enum import IntEnum
from sqlite3 import Connection
from typing import Any

from engine.profiles import writes
from engine.profiles.records import MARKS, RATING, Record, Viewing, packed
from engine.transfer import letterboxd
from engine.transfer.batch import SPREADSHEET, Entry
from engine.transfer.identities import Subject


class Outcome(IntEnum):
    """What a row did. A row that says several things counts as the greatest."""

    ALREADY_THERE = 0
    UPDATED = 1
    ADDED = 2


class Merge:
    def __init__(self, db: Connection, subject: Subject) -> None:
        self._db, self._subject, self._ledger = db, subject, subject.ledger
        self._entries, self._record = subject.entries, subject.record
        self._columns: dict[str, Any] = {}
        self.outcomes = [Outcome.ALREADY_THERE] * len(self._entries)

    def run(self) -> int:
        """Write everything but lists, and return the record's id."""
        record, number = self._record, self._record.id
        self._merge_rating()
        self._merge_marks()
        if not number:
            self.count(0, Outcome.ADDED)
            correction = record.correction and packed(record.correction)
            number = writes.add_film(self._db, self._subject.film, correction=correction, **self._columns)
        elif self._columns or self._subject.film != record.film:
            writes.set_film(self._db, number, facts=packed(self._subject.film), **self._columns)
        added = self._merge_viewings(number)
        if added and self._watched_at_last():
            writes.set_film(self._db, number, wanted=False, wanted_on=None)
        if not record.id:
            for fact, source, at in self._entries[0].memories:
                self._ledger.restore((fact, source, position_to_id(at, added)))
        return number

    def count(self, at: int, outcome: Outcome) -> None:
        self.outcomes[at] = max(self.outcomes[at], outcome)

    def _watched_at_last(self) -> bool:
        """Whether a film that an earlier export had on the watchlist has since been seen, and left it."""
        record, listed_still = self._record, any(entry.record.wanted for entry in self._entries)
        since = record.wanted_on if record.wanted and not listed_still and self._ledger.knows("wanted") else None
        return any(since and (entry.record.last_viewed or "") >= since for entry in self._entries)

    def _merge_rating(self) -> None:
        said = [(at, each) for at, each in enumerate(self._entries) if each.record.stars or each.record.rated_at]
        if not said:
            return
        at, entry = max(said, key=lambda each: (_is_stated(each[1].record), each[1].record.rated_at or "", each[0]))
        ours, theirs = self._record, entry.record
        is_news = self._ledger.learn(entry.source, "rating", entry.source, theirs.stars, theirs.rated_at)
        if _replaces(theirs, ours, is_news):
            self._columns |= {name: getattr(theirs, name) for name in RATING}
            if theirs.stars != ours.stars:
                self.count(at, Outcome.UPDATED if ours.stars else Outcome.ADDED)

    def _merge_marks(self) -> None:
        for at, entry in enumerate(self._entries):
            for mark in MARKS:
                news = getattr(entry.record, mark) and self._ledger.learn(entry.source, mark)
                if news and not getattr(self._record, mark):
                    self._columns[mark] = True
                    if mark != "seen" or not self._record.watched:
                        self.count(at, Outcome.ADDED)
                    if mark == "wanted":
                        self._columns["wanted_on"] = entry.record.wanted_on
            note = entry.record.wanted_note
            if note and self._ledger.learn(entry.source, "note", zlib.crc32(note.encode())):
                self._columns["wanted_note"] = writes.both(
                    self._columns.get("wanted_note", self._record.wanted_note), note
                )

    def _merge_viewings(self, number: int) -> list[int]:
        """Returns the ids of the viewings that were added."""
        said = _named_viewings(self._entries)
        if not said:
            return []
        live = {viewing.id: viewing for viewing in self._record.viewings}
        by_name: dict[tuple[str, str], int] = {}
        on_day: dict[str | None, list[int]] = defaultdict(list)
        for (source, name, day, _), target in self._ledger.of_kind("viewing", 4):
            by_name[source, name] = target or 0
            on_day[day].append(target or 0)
        for viewing in live.values():
            on_day[viewing.date].append(viewing.id)
        # One service's two entries are two viewings, even on one day. Another service's that day is no third.
        taken = {(_voice(entry), by_name.get((_voice(entry), name))) for _, entry, name, _ in said}
        added = []
        for at, entry, name, viewing in said:
            source, content = _voice(entry), ascii((viewing.stars, viewing.note, viewing.tags, viewing.rewatch))
            fact = ("viewing", source, name, viewing.date, zlib.crc32(content.encode()))
            if self._ledger.knows(*fact):
                continue
            target = by_name.get((source, name))
            if target is None:
                target = next((each for each in on_day[viewing.date] if (source, each) not in taken), None)
            if target is None:
                added.append(target := writes.add_viewing(self._db, number, viewing))
                live[target] = replace(viewing, id=target)
                on_day[viewing.date].append(target)
                self.count(at, Outcome.ADDED)
            elif (ours := live.get(target)) and not ours.edited:
                revised = (source, name) in by_name and ours.source == entry.source and target not in added
                live[target] = _revised(ours, viewing) if revised else writes.merged(ours, viewing)
                if live[target] != ours:
                    writes.set_viewing(self._db, live[target])
                    self.count(at, Outcome.ADDED if target in added else Outcome.UPDATED)
            by_name[source, name] = target
            taken.add((source, target))
            self._ledger.learn(entry.source, *fact, target=target)
        return added


def position_to_id(position: int | None, ids: list[int]) -> int | None:
    """The reverse of what the JSON export does to a memory's target. A negative one stays: it was deleted."""
    if position is None or position < 0:
        return position
    return ids[position] if position < len(ids) else None


def _named_viewings(entries: list[Entry]) -> list[tuple[int, Entry, str, Viewing]]:
    """Each viewing with a name that the next export will give it too: the service's, or its turn on that day."""
    turns: Counter[tuple[str, str | None]] = Counter()
    named = []
    for at, entry in enumerate(entries):
        for viewing in entry.record.viewings:
            turns[entry.place.file, viewing.date] += 1
            named.append(
                (at, entry, entry.viewing_id or f"{viewing.date}#{turns[entry.place.file, viewing.date]}", viewing)
            )
    return named


def _revised(ours: Viewing, theirs: Viewing) -> Viewing:
    """A viewing as its own source now has it. What that leaves blank is kept: a diary row has no review."""
    # A sheet's rows have no ids, so another note may as well be another year's sheet as a correction.
    note = writes.both(ours.note, theirs.note) if theirs.source == SPREADSHEET else theirs.note or ours.note
    scored = theirs if theirs.stars else ours
    return replace(
        theirs, stars=scored.stars, raw_score=scored.raw_score, note=note, tags=theirs.tags or ours.tags, id=ours.id
    )


def _voice(entry: Entry) -> str:
    """Who says so. Each of a person's spreadsheets speaks for itself."""
    return f"{SPREADSHEET} {entry.place.file}" if entry.source == SPREADSHEET else entry.source


def _is_stated(record: Record) -> bool:
    return record.rating_source != letterboxd.FROM_DIARY


def _replaces(theirs: Record, ours: Record, is_news: bool) -> bool:
    """Whether an imported rating takes the place of the present one. The newest dated rating wins."""
    if ours.stars is None and ours.rated_at is None:
        return is_news
    same_service = ours.rating_source is not None and ours.rating_source == theirs.rating_source
    if same_service and theirs.rated_at is None and ours.rated_at is None:
        return theirs.stars != ours.stars
    if not is_news or theirs.stars is None:
        return False
    if theirs.rating_source == letterboxd.SOURCE and not _is_stated(ours):
        return True
    new, old = theirs.rated_at or "", ours.rated_at or ""
    return new > old or (same_service and new == old)
