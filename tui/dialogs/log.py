"""Logging a viewing, or editing one."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import NamedTuple

from textual.widget import Widget
from textual.widgets import TextArea

from engine.catalogue.film import Film
from engine.dates import typed_date
from engine.profiles.records import Record, Viewing
from engine.stars import read_stars
from engine.text import printable, split_tags
from tui.dialogs.forms import Form, Tick, field, labelled


class Draft(NamedTuple):
    date: str
    stars: str
    tags: str
    rewatch: bool
    note: str


class LogForm(Form):
    """Esc keeps what was typed in `drafts`, for the next time this film or entry is opened."""

    keys = "Enter or Ctrl+S save · Tab next field · Esc keep as a draft"

    def __init__(
        self,
        film: Film,
        record: Record | None,
        viewing: Viewing | None,
        drafts: dict[Hashable, Draft],
        saved: Callable[[Viewing], object],
    ) -> None:
        super().__init__(f"{'Edit' if viewing else 'Log'} {film.label}")
        self._viewing = viewing or Viewing(
            stars=record.stars if record else None, rewatch=bool(record and record.viewings)
        )
        self._drafts, self._saved, self._key = drafts, saved, (film.label, self._viewing.id)
        was = self._viewing
        day = (was.date or "") if viewing else "today"
        self._untouched = Draft(
            day, f"{was.stars:g}" if was.stars else "", ", ".join(was.tags), was.rewatch, printable(was.note)
        )
        draft = drafts.get(self._key, self._untouched)
        self._date = field(draft.date, "no date")
        self._stars = field(draft.stars, "0.5 to 5, or none")
        self._tags = field(draft.tags, "separated by commas")
        self._rewatch = Tick("seen before (Space)", draft.rewatch)
        self._note = TextArea(
            draft.note, compact=True, highlight_cursor_line=False, placeholder="Enter starts a new line; Ctrl+S saves"
        )

    def body(self) -> Iterable[Widget]:
        fields = (self._date, self._stars, self._tags, self._rewatch, self._note)
        return map(labelled, ("Date", "Stars", "Tags", "Rewatch", "Note"), fields)

    def _draft(self) -> Draft:
        return Draft(self._date.value, self._stars.value, self._tags.value, self._rewatch.value, self._note.text)

    def handle(self, key: str) -> bool:
        if key == "escape" and self._draft() != self._untouched:
            self._drafts[self._key] = self._draft()
        elif key == "escape":
            self._drafts.pop(self._key, None)
        return super().handle(key)

    def save(self) -> None:
        was, typed, untouched = self._viewing, self._draft(), self._untouched
        # A field that was left alone keeps exactly what it had, even where it could not be shown exactly.
        self._saved(
            replace(
                was,
                date=was.date if was.id and typed.date == untouched.date else self.read(self._date, typed_date),
                stars=None if typed.stars.strip().lower() == "none" else self.read(self._stars, read_stars),
                tags=was.tags if typed.tags == untouched.tags else split_tags(typed.tags),
                rewatch=typed.rewatch,
                note=was.note if typed.note == untouched.note else typed.note.rstrip(),
            )
        )
        self._drafts.pop(self._key, None)
