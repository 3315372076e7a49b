"""What became of each item in a source's list: which film it is, or why that is not known."""

import os
from collections import defaultdict
from enum import Enum

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.sources.availability import Availability
from engine.sources.store import NOT_A_FILM, Source, SourceStore, StoredEntry
from engine.text import counted


class Outcome(Enum):
    MATCHED = "matched"
    DOUBTFUL = "doubtful"
    UNKNOWN = "no match"
    NOT_A_FILM = "not a film"


class SourceContents:
    def __init__(self, store: SourceStore, source: Source, linked: LinkedProfile, availability: Availability) -> None:
        self._linked = linked
        with store.reading() as tables:
            self.source = source = next((each for each in tables.sources() if each.id == source.id), source)
            self._entries, self.corrections = tables.entries(source), tables.corrections(source)
        if not availability.has_current_rows(source):
            # Until the list is matched again, its rows are another library's.
            for entry in self._entries:
                entry.row, entry.candidates = linked.library.catalogue.row_of("imdb", entry.imdb), ()
        self._own_films = {
            copy.item.key: film
            for film in map(linked.film, linked.own_records())
            for copy in availability.copies(film)
            if copy.source.id == source.id
        }
        self.by_outcome: dict[Outcome, list[StoredEntry]] = {outcome: [] for outcome in Outcome}
        for entry in self._entries:
            self.by_outcome[self.outcome(entry)].append(entry)

    def __str__(self) -> str:
        doubtful, unknown = len(self.by_outcome[Outcome.DOUBTFUL]), len(self.by_outcome[Outcome.UNKNOWN])
        counts = [counted(self.film_count, "film")]
        counts += [f"{doubtful:,} doubtful"] * bool(doubtful) + [f"{unknown:,} with no match"] * bool(unknown)
        return ", ".join(counts)

    @property
    def film_count(self) -> int:
        matched = self.by_outcome[Outcome.MATCHED]
        return len({self._own_films[each.key] if each.row is None else each.row for each in matched})

    @property
    def unmatched(self) -> list[StoredEntry]:
        """The items that are not counted as available until the person says what they are."""
        return self.by_outcome[Outcome.DOUBTFUL] + self.by_outcome[Outcome.UNKNOWN]

    def outcome(self, entry: StoredEntry) -> Outcome:
        if entry.row is not None or entry.key in self._own_films:
            return Outcome.MATCHED
        if entry.key in self.corrections and self.corrections[entry.key] == NOT_A_FILM:
            return Outcome.NOT_A_FILM
        return Outcome.DOUBTFUL if entry.candidates else Outcome.UNKNOWN

    def film(self, entry: StoredEntry) -> Film | None:
        return self._own_films.get(entry.key) if entry.row is None else self._linked.film_at(entry.row)

    def candidates(self, entry: StoredEntry) -> list[Film]:
        return list(map(self._linked.film_at, entry.candidates))

    def films(self) -> list[tuple[Film, list[StoredEntry]]]:
        """Each film with its copies, by title."""
        copies: dict[Film, list[StoredEntry]] = defaultdict(list)
        for entry in self._entries:
            if film := self.film(entry):
                copies[film].append(entry)
        return sorted(copies.items(), key=lambda each: (each[0].title.casefold(), each[0].year or 0))

    def entry_at(self, typed: str) -> StoredEntry:
        """The item with this path, or else the only one whose path or title contains the text."""
        paths = {typed, os.path.abspath(typed)}  # noqa: PTH100
        found = [each for each in self._entries if each.key == typed or paths & {each.item.label, *each.item.paths}]
        found = found or [each for each in self._entries if typed.casefold() in each.item.label.casefold()]
        if not found:
            raise MatineeError(f"“{self.source.name}” has no file called “{typed}”.")
        if len(found) > 1:
            listed = "".join(f"\n  {each.item.label}" for each in found[:8])
            raise MatineeError(f"“{typed}” could be {counted(len(found), 'file')}, so give its whole path:{listed}")
        return found[0]
