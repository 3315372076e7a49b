"""The differences between a diary and an imported file, as values that can be listed for the user."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from engine.catalogue.film import Film
from engine.markup.reviews import readable_note
from engine.profiles.records import Record
from engine.profiles.viewing import FIELDS, Viewing, ViewingField
from engine.stars import drawn

# Stars are a float, a mark is a bool, tags are a tuple, and the rest is text. None means no value.
Value = float | bool | str | tuple[str, ...] | None
_MAX_SHOWN_LENGTH = 60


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
        return f"{self.label} {_describe(self.before)} → {_describe(self.after)}"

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
        return f"Kept {film}: {self.field} {_describe(self.kept)}; the file says {_describe(self.in_file)}"

    def as_json(self) -> dict[str, Any]:
        about = {"title": self.film.title, "year": self.film.year, "viewed_on": self.viewed_on}
        return about | {"field": self.field.name.lower(), "kept": self.kept, "in_file": self.in_file}


def _describe(value: Value) -> str:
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


def record_differences(before: Record, after: Record) -> Iterator[FieldChange]:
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
