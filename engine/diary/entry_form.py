"""Logging a viewing or editing one, from typed text: what the form starts with, its draft, and saving it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any, TypeVar

from engine.catalogue.film import Film
from engine.dates import typed_date
from engine.diary.note_file import NoteFile
from engine.diary.tags import Tags
from engine.errors import MatineeError
from engine.home import Home
from engine.markup.reviews import editable_note, note_to_store
from engine.profiles.editing.drafts import Draft, Drafts
from engine.profiles.records import Viewing
from engine.profiles.store import draft_rows
from engine.profiles.store.writes import both
from engine.stars import read_stars
from engine.state.session_state import SessionState
from engine.text import printable, typed_tags

_Value = TypeVar("_Value")


class BadFieldError(MatineeError):
    """`field` names the field of a Draft that cannot be read."""

    def __init__(self, field: str, cause: MatineeError) -> None:
        super().__init__(str(cause))
        self.field = field


class EntryForm:
    """It looks the profile up at every step, so what is typed survives a rename or a restore in another window."""

    def __init__(self, state: SessionState, film: Film, viewing: Viewing | None) -> None:
        self._state, self._viewing = state, viewing
        self.film, self.is_new = film, viewing is None
        record = state.edits.stored(film)
        self._start = viewing or Viewing(stars=record.stars if record else None, rewatch=state.is_rewatch(film, None))
        self._untouched = Draft(
            date=(viewing.date or "") if viewing else "today",
            stars=f"{self._start.stars:g}" if self._start.stars else "",
            tags=", ".join(self._start.tags),
            rewatch=self._start.rewatch,
            note=printable(editable_note(self._start)),
        )
        kept = self._drafts().kept()
        self.has_draft, self.opening = kept is not None, kept or self._untouched
        self.tags_starting = Tags(state).starting
        if note_file := self._note_file():
            note_file.recover(lambda text: self._take_note(self.opening, text, is_whole=False))

    def keep(self, typed: Draft) -> None:
        """Keep what is typed for the next time that this film or entry is opened."""
        self._drafts().keep(None if typed == self._untouched else typed)

    def write_in_editor(self, typed: Draft) -> None:
        """Wait for the person's editor. Whatever happens, both `opening` and the draft then have the note."""
        if (note_file := self._note_file()) is None:
            raise MatineeError("A guest has no diary on disk, so an editor cannot be used.")
        self.opening = typed
        self.keep(typed)
        note_file.recover(lambda text: self._take_note(typed, text, is_whole=False))
        begun = self.opening
        note_file.edit(begun.note, lambda text, is_whole: self._take_note(begun, text, is_whole=is_whole))

    def amend(self, **fields: Any) -> str:
        """Save with only those fields of a Draft changed. A draft that was kept stays one."""
        return self._log(self._untouched._replace(**fields))

    def save(self, typed: Draft) -> str:
        self.opening = typed
        if note_file := self._note_file():
            # An editor that did not wait may have saved the note since.
            note_file.recover(lambda text: self._take_note(typed, text, is_whole=False))
        drafts = self._drafts()
        label = self._log(self.opening)
        # The entry is already saved, so a failure to remove the draft must not look like a failure to save.
        with suppress(MatineeError):
            drafts.keep(None)
        return label

    def _log(self, typed: Draft) -> str:
        return self._state.log(self.film, self._viewing_from(typed), self._viewing)

    def _take_note(self, typed: Draft, text: str, *, is_whole: bool) -> None:
        """After a crash the file may be cut short, so the earlier note is kept too unless one contains the other."""
        self.opening = typed._replace(note=text if is_whole else both(typed.note.rstrip(), text))
        self.has_draft = self.opening != self._untouched
        self.keep(self.opening)

    def _note_file(self) -> NoteFile | None:
        profile = self._state.profile
        subject = draft_rows.of_viewing(self._viewing.id) if self._viewing else draft_rows.of_film(self.film)
        return None if profile.is_unsaved else NoteFile(Home(profile.path.parents[1]), f"{profile.name}\n{subject}")

    def _viewing_from(self, typed: Draft) -> Viewing:
        """A field that was left alone keeps exactly what it had, even where it could not be shown exactly."""
        start, untouched = self._start, self._untouched
        day = start.date
        if self.is_new or typed.date != untouched.date:
            near = date.fromisoformat(start.date) if start.date else None
            day = _read("date", typed.date, partial(typed_date, near=near))
        is_rewatch_undecided = self.is_new and typed.rewatch == untouched.rewatch
        return replace(
            start,
            date=day,
            stars=None if typed.stars.strip().lower() == "none" else _read("stars", typed.stars, read_stars),
            tags=start.tags if typed.tags == untouched.tags else typed_tags(typed.tags),
            rewatch=self._state.is_rewatch(self.film, day) if is_rewatch_undecided else typed.rewatch,
            note=start.note if typed.note == untouched.note else note_to_store(start, typed.note.rstrip()),
        )

    def _drafts(self) -> Drafts:
        record = self._state.edits.stored(self.film)
        return Drafts(self._state.profile, self.film, record, self._viewing, self._untouched)


def _read(field: str, text: str, reader: Callable[[str], _Value]) -> _Value | None:
    try:
        return reader(text) if text.strip() else None
    except MatineeError as error:
        raise BadFieldError(field, error) from error
