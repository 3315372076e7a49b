"""What an import did, as values that a screen can show."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from engine.catalogue.film import Film
from engine.importing.batch import MappedTable, OddCell, SkipKind, Skipped
from engine.importing.changes import Conflict, FieldChange
from engine.text import counted

_IF_TRANSLATED = (
    "If their titles are translated, get titles in your language with Ctrl+G or "
    "`matinee data get facts --languages CODE`, and import the file again."
)


class RowOutcome(IntEnum):
    """What importing a row did. A row with several outcomes counts as the highest."""

    ALREADY_THERE = 0
    UPDATED = 1
    ADDED = 2


@dataclass(frozen=True)
class MissingFromFile:
    """Entries from an earlier import that are no longer in the file, and were kept."""

    file: str
    rows: int
    removals: tuple[FieldChange, ...]


@dataclass(frozen=True, kw_only=True)
class Report:
    name: str
    sources: tuple[str, ...]
    added: int
    updated: int
    already_there: int
    skipped: tuple[Skipped, ...]
    changes: tuple[FieldChange, ...]
    conflicts: tuple[Conflict, ...]
    absent: tuple[MissingFromFile, ...]
    # How many rows were imported before and have since been deleted from the diary.
    deleted_here: int
    films: int
    # Of those films, the ones that are not in the catalogue, and the ones with a pending match.
    unmatched: tuple[Film, ...]
    doubtful: tuple[Film, ...]
    tables: tuple[MappedTable, ...]
    odd_cells: tuple[OddCell, ...]
    remarks: tuple[str, ...]

    @property
    def rows(self) -> int:
        return self.added + self.updated + self.already_there + len(self.skipped)

    def absent_lines(self) -> list[str]:
        return [
            f"Kept, though no longer in {each.file}: {change.label}" for each in self.absent for change in each.removals
        ]

    def summary(self) -> list[str]:
        own, doubtful = len(self.unmatched), len(self.doubtful)
        kinds = Counter(each.kind for each in self.skipped)
        why = ", ".join(f"{kind}: {count:,}" for kind, count in kinds.most_common(3))
        lines = [
            f"{counted(self.rows, 'row')} from {' and '.join(self.sources)}: {self.added:,} added, "
            f"{self.updated:,} updated, {self.already_there:,} already there, {len(self.skipped):,} skipped"
            + (f" ({why})." if why else "."),
            f"{counted(self.films, 'film')}: {self.films - own - doubtful:,} in the catalogue, "
            f"{own:,} kept as your own, {doubtful:,} to review.",
        ]
        if unclear := kinds[SkipKind.UNCLEAR]:
            lines.append(f"Not added: {counted(unclear, 'row')} that may not be films.")
            if "Netflix" in self.sources:
                lines.append(_IF_TRANSLATED)
        if self.odd_cells:
            lines.append(f"Moved {counted(len(self.odd_cells), 'unreadable cell')} into the notes.")
        if self.changes:
            lines.append(f"{counted(len(self.changes), 'change')} to what was already in your diary.")
        if self.conflicts:
            lines.append(f"Kept {counted(len(self.conflicts), 'value')} from your diary where the file differs.")
        for each in self.absent:
            lines.append(f"Kept {counted(each.rows, 'item')} that {each.file} no longer has.")
        if self.deleted_here:
            lines.append(f"Left out {counted(self.deleted_here, 'row')} that you imported before and then deleted.")
        return lines

    def as_json(self, film_json: Callable[[Film], object]) -> dict[str, Any]:
        return {
            "sources": self.sources,
            "rows": self.rows,
            "added": self.added,
            "updated": self.updated,
            "already_there": self.already_there,
            "skipped": [
                {
                    "file": each.location.file,
                    "line": each.location.line,
                    "title": each.title,
                    "kind": each.kind.name.lower(),
                    "reason": each.reason,
                }
                for each in self.skipped
            ],
            "changes": [change.as_json() for change in self.changes],
            "conflicts": [conflict.as_json() for conflict in self.conflicts],
            "absent": [{"file": each.file, "rows": each.rows} for each in self.absent],
            "deleted_here": self.deleted_here,
            "films": self.films,
            "unmatched": list(map(film_json, self.unmatched)),
            "to_review": list(map(film_json, self.doubtful)),
            "readings": [{"file": each.file, "source": each.source} | each.mapping.as_json() for each in self.tables],
            "odd_cells": [
                {
                    "file": each.location.file,
                    "line": each.location.line,
                    "title": each.title,
                    "header": each.header,
                    "value": each.value,
                }
                for each in self.odd_cells
            ],
            "remarks": self.remarks,
        }
