"""A viewing's fields as text: what a form shows, and what typed text means."""

from datetime import date
from typing import Any

from engine.errors import MatineeError
from engine.markup.reviews import editable_note, note_to_store
from engine.profiles.store.draft_rows import Draft
from engine.profiles.viewing import FIELDS, FieldType, Viewing
from engine.stars import read_stars
from engine.text import printable, typed_tags
lazy from engine.dates import typed_date


class BadFieldError(MatineeError):
    """`field` is the name of the field that cannot be read."""

    def __init__(self, field: str, cause: MatineeError) -> None:
        super().__init__(str(cause))
        self.field = field


def as_typed(viewing: Viewing) -> Draft:
    texts = {name: printable(each.as_text(getattr(viewing, name))) for name, each in FIELDS.items()}
    return texts | {"note": printable(editable_note(viewing))}


def read_fields(typed: Draft, start: Viewing) -> dict[str, Any]:
    """The values of the fields in `typed`, for a viewing that was `start`."""
    values = {}
    for name, text in typed.items():
        try:
            values[name] = note_to_store(start, text) if name == "note" else _value(name, text, start)
        except MatineeError as error:
            raise BadFieldError(name, error) from error
    return values


def _value(name: str, text: str, start: Viewing) -> object:
    match FIELDS[name].type:
        case FieldType.DATE:
            earlier = getattr(start, name)
            return typed_date(text, near=date.fromisoformat(earlier) if earlier else None) if text.strip() else None
        case FieldType.STARS:
            return None if text.strip().lower() in ("", "none") else read_stars(text)
        case FieldType.TAGS:
            return typed_tags(text)
        case FieldType.FLAG:
            return bool(text)
    return text.strip()
