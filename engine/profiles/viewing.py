"""A viewing, and the one declaration of its fields.

Storing, merging, drafts, the log form, the commands' options and the JSON and CSV formats all follow `FIELDS`.
docs/internals/extending.md says how to add a field.
"""

from dataclasses import KW_ONLY, dataclass, field, fields, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from engine.text import joined_texts

# A flag that is set, as text.
YES = "yes"


class FieldType(Enum):
    """The type decides how a field is typed in and stored, and how two values of it are merged."""

    DATE = auto()  # YYYY-MM-DD. The first value is kept.
    STARS = auto()  # The first value is kept.
    FLAG = auto()  # It is set if either value is.
    TAGS = auto()  # Both sets of tags are kept.
    TEXT = auto()  # Both texts are kept.


class ViewingField(NamedTuple):
    name: str
    type: FieldType
    # For the form's placeholder and the option's help.
    hint: str
    # Its header in Matinee's CSV.
    column: str

    def __str__(self) -> str:
        return self.name

    def as_text(self, value: Any) -> str:
        """As a person would type it."""
        if not value:
            return ""
        if self.type is FieldType.TAGS:
            return ", ".join(value)
        return YES if self.type is FieldType.FLAG else f"{value:g}" if self.type is FieldType.STARS else value


def _declared[Value](blank: Value, of_type: FieldType, hint: str, column: str) -> Value:
    return field(default=blank, metadata={"type": of_type, "hint": hint, "column": column})


@dataclass(frozen=True, slots=True)
class Viewing:
    date: str | None = _declared(None, FieldType.DATE, "such as yesterday, last friday or 2024-03-15", "Date")
    stars: float | None = _declared(None, FieldType.STARS, "0.5 to 5, or none", "Viewing stars")
    note: str = _declared("", FieldType.TEXT, "what you thought; *emphasis* and **bold** show", "Note")
    tags: tuple[str, ...] = _declared((), FieldType.TAGS, "separated by commas", "Tags")
    rewatch: bool = _declared(False, FieldType.FLAG, "seen before", "Rewatch")

    # The rest is Matinee's own bookkeeping, which nobody types.
    _: KW_ONLY
    source: str | None = None  # the service that it was imported from
    raw_score: str | None = None  # the stars as that service gave them
    edited: bool = False  # whether it was changed here after it was imported
    id: int = 0

    @property
    def text(self) -> str:
        """All that the person wrote, in any text field."""
        return "\n".join(filter(None, (getattr(self, name) for name in TEXT_FIELDS)))

    @property
    def short_texts(self) -> list[str]:
        """The text fields that are shown on one line, which is all of them but the note."""
        return [text for name in TEXT_FIELDS if name != "note" and (text := getattr(self, name))]


FIELDS = {each.name: ViewingField(each.name, **each.metadata) for each in fields(Viewing) if each.metadata}
TEXT_FIELDS = tuple(name for name, each in FIELDS.items() if each.type is FieldType.TEXT)
TAG_FIELDS = tuple(name for name, each in FIELDS.items() if each.type is FieldType.TAGS)


def merged(viewing: Viewing, other: Viewing) -> Viewing:
    """Two records of one viewing as one, losing no text or tag."""
    values = {name: _merged(each.type, getattr(viewing, name), getattr(other, name)) for name, each in FIELDS.items()}
    result = replace(viewing, **values, raw_score=(viewing if viewing.stars else other).raw_score)
    return result if result == viewing else with_both_sources(result, other)


def with_both_sources(viewing: Viewing, other: Viewing) -> Viewing:
    """Once a second source has added to a viewing, neither one's next export may simply replace it."""
    ours, theirs = viewing.source or "Matinee", other.source or "Matinee"
    return viewing if theirs in ours.split(" and ") else replace(viewing, source=f"{ours} and {theirs}")


def with_edit(stored: Viewing, *, was: Viewing, typed: Viewing) -> Viewing:
    """`stored` with what a form changed from `was` to `typed`. Another window may have changed it meanwhile."""
    values = {
        name: edited_value(each.type, getattr(stored, name), was=getattr(was, name), typed=getattr(typed, name))
        for name, each in FIELDS.items()
    }
    return replace(stored, **values)


def edited_value(of_type: FieldType, stored: Any, *, was: Any, typed: Any) -> Any:
    """If both sides have changed a value, the typed one wins, but no text or tag is lost."""
    if typed == was:
        return stored
    if stored != was and of_type is FieldType.TEXT:
        return joined_texts(stored, typed)
    if of_type is FieldType.TAGS:
        not_removed_elsewhere = [tag for tag in typed if tag in stored or tag not in was]
        added_elsewhere = [tag for tag in stored if tag not in was and tag not in typed]
        return (*not_removed_elsewhere, *added_elsewhere)
    return typed


def _merged(of_type: FieldType, first: Any, second: Any) -> Any:
    if of_type is FieldType.TEXT:
        return joined_texts(first, second)
    if of_type is FieldType.TAGS:
        return tuple(dict.fromkeys(first + second))
    return first or second
