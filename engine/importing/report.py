"""What an import did, as values that a screen can show."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from typing import Any

from engine.catalogue.film import Film
from engine.importing.batch import MappedTable, OddCell, SkipKind, Skipped
from engine.markup.reviews import readable_note
from engine.profiles.records import Record
from engine.profiles.viewing import FIELDS, Viewing, ViewingField
from engine.stars import drawn
from engine.text import counted

# Stars are a float, a mark is a bool, tags are a tuple, and the rest is text. None means no value.
Value = float | bool | str | tuple[str, ...] | None
_MAX_SHOWN_LENGTH = 60


class RowOutcome(IntEnum):
    """What importing a row did. A row with several outcomes counts as the highest."""

    ALREADY_THERE = 0
    UPDATED = 1
    ADDED = 2


class DiaryField(StrEnum):
    TITLE = "title"
    RATING = "rating"
    RATED_ON = "date rated"
    SEEN = "seen"
    LIKED = "liked"
    HIDDEN = "hidden"
    WATCHLIST = "watchlist"
    WATCHLIST_NOTE = "watchlist note"
    WATCHLIST_DATE = "watchlist date"
    LIST = "list"
    LIST_NOTE = "list note"
    # Whether a viewing is there at all.
    VIEWING = "viewing"


@dataclass(frozen=True)
class FieldChange:
    """One value in the profile that the import changes."""

    film: Film
    field: DiaryField | ViewingField
    before: Value
    after: Value
    viewed_on: str | None = None

    @property
    def is_loss(self) -> bool:
        """Whether something is overwritten or removed. Filling a blank or adding a tag is not a loss."""
        if isinstance(self.before, tuple) and isinstance(self.after, tuple):
            return not set(self.before) <= set(self.after)
        return bool(self.before)

    @property
    def label(self) -> str:
        """Which film and field it is about."""
        film = f"{self.film.label}, {self.viewed_on}" if self.viewed_on else self.film.label
        return f"{film}: {self.field}"

    def __str__(self) -> str:
        if self.field is DiaryField.VIEWING:
            return f"{self.label} {'added' if self.after else 'removed'}"
        return f"{self.label} {shown(self.before)} → {shown(self.after)}"

    def as_json(self) -> dict[str, Any]:
        about = {"title": self.film.title, "year": self.film.year, "viewed_on": self.viewed_on}
        return about | {"field": self.field.name.lower(), "before": self.before, "after": self.after}


@dataclass(frozen=True)
class Conflict:
    """A value that was kept as the diary has it, although the file differs."""

    film: Film
    field: DiaryField | ViewingField
    kept: Value
    in_file: Value
    viewed_on: str | None = None

    def __str__(self) -> str:
        film = f"{self.film.label}, {self.viewed_on}" if self.viewed_on else self.film.label
        if self.field is DiaryField.VIEWING:
            return f"Kept {film}: you edited this viewing, but the file no longer has it"
        return f"Kept {film}: {self.field} {shown(self.kept)}; the file says {shown(self.in_file)}"

    def as_json(self) -> dict[str, Any]:
        about = {"title": self.film.title, "year": self.film.year, "viewed_on": self.viewed_on}
        return about | {"field": self.field.name.lower(), "kept": self.kept, "in_file": self.in_file}


def shown(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return drawn(value)
    if not value:
        return "none"
    text = value if isinstance(value, str) else ", ".join(value)
    return f"“{text}”" if len(text) <= _MAX_SHOWN_LENGTH else f"“{text[:_MAX_SHOWN_LENGTH]}…”"


def _record_values(record: Record) -> dict[DiaryField, Value]:
    return {
        DiaryField.TITLE: record.film.label,
        DiaryField.RATING: record.stars,
        DiaryField.SEEN: record.watched,
        DiaryField.LIKED: record.liked,
        DiaryField.HIDDEN: record.hidden,
        DiaryField.WATCHLIST: record.wanted,
        DiaryField.WATCHLIST_NOTE: record.wanted_note or None,
    }


def shown_value(viewing: Viewing, name: str) -> Value:
    value: Value = getattr(viewing, name)
    return (readable_note(viewing) or None) if name == "note" else value


def viewing_differences(film: Film, before: Viewing, after: Viewing) -> Iterator[FieldChange]:
    for name, field in FIELDS.items():
        old, new = shown_value(before, name), shown_value(after, name)
        if old != new:
            yield FieldChange(film, field, old, new, viewed_on=after.date or before.date)


def differences(before: Record, after: Record) -> Iterator[FieldChange]:
    film, now = after.intended_film, _record_values(after)
    for field, value in _record_values(before).items():
        if value != now[field]:
            yield FieldChange(film, field, value, now[field])
    if before.wanted and after.wanted and before.wanted_on != after.wanted_on:
        yield FieldChange(film, DiaryField.WATCHLIST_DATE, before.wanted_on, after.wanted_on)
    if before.stars == after.stars and before.rated_at != after.rated_at:
        yield FieldChange(film, DiaryField.RATED_ON, before.rated_at, after.rated_at)
    viewings = {viewing.id: viewing for viewing in after.viewings}
    for old in before.viewings:
        new = viewings.pop(old.id, None)
        if new is None:
            yield FieldChange(film, DiaryField.VIEWING, True, False, viewed_on=old.date)
        elif new != old:
            yield from viewing_differences(film, old, new)
    for new in viewings.values():
        yield FieldChange(film, DiaryField.VIEWING, False, True, viewed_on=new.date)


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

    def as_json(self) -> dict[str, Any]:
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
            "unmatched": [film.as_json() for film in self.unmatched],
            "to_review": [film.as_json() for film in self.doubtful],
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
