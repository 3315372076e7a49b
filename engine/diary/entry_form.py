"""The form for logging or editing a viewing: its starting values, its draft, and saving it."""

from contextlib import suppress
from dataclasses import replace

from engine.catalogue.film import Film
from engine.diary.note_file import NoteFile
from engine.diary.tags import Tags
from engine.diary.typed_fields import as_typed, read_fields
from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.editing.drafts import Drafts
from engine.profiles.store import draft_rows
from engine.profiles.store.draft_rows import Draft
from engine.profiles.viewing import Viewing
from engine.state.session_state import SessionState
from engine.text import joined_texts


class EntryForm:
    """It looks the profile up at every step, so what is typed survives a rename or a restore in another window."""

    def __init__(self, state: SessionState, film: Film, viewing: Viewing | None) -> None:
        self._state, self._viewing = state, viewing
        self.film, self.is_new = film, viewing is None
        record = state.linked.stored(film)
        self._start = viewing or Viewing(stars=record.stars if record else None, rewatch=state.is_rewatch(film, None))
        self._unedited = as_typed(self._start) | ({"date": "today"} if self.is_new else {})
        self._is_rewatch_given = False
        kept = self._drafts().load()
        self.has_draft, self.opening = kept is not None, kept or self._unedited
        self.tags_starting = Tags(state).starting
        if note_file := self._note_file():
            note_file.recover(lambda text: self._store_note(self.opening, text, is_whole=False))

    def keep(self, typed: Draft) -> None:
        """Keep what is typed for the next time that this film or entry is opened."""
        self._drafts().save(None if typed == self._unedited else typed)

    def write_in_editor(self, typed: Draft) -> None:
        """Wait for the person's editor. Whatever happens, both `opening` and the draft then have the note."""
        if (note_file := self._note_file()) is None:
            raise MatineeError("A guest has no diary on disk, so an editor cannot be used.")
        self.opening = typed
        self.keep(typed)
        note_file.recover(lambda text: self._store_note(typed, text, is_whole=False))
        before_editing = self.opening
        note_file.edit(
            before_editing["note"], lambda text, is_whole: self._store_note(before_editing, text, is_whole=is_whole)
        )

    def amend(self, given: Draft) -> str:
        """Save with only the given fields changed. Any existing draft is kept."""
        return self._log(self._unedited | given)

    def save_through_editor(self, given: Draft) -> str:
        """Apply the given fields to any draft, wait for the person's editor, and save."""
        typed = self.opening | given
        if self.is_new:
            # The form offers the film's rating as a start, but a command has no chance to accept it.
            typed["stars"] = given.get("stars", self.opening["stars"] if self.has_draft else "")
            typed["note"] = joined_texts(self.opening["note"], given.get("note", ""))
        self._is_rewatch_given = "rewatch" in given
        read_fields(given, self._start)  # A mistake is better found before the writing than after it.
        self.write_in_editor(typed)
        return self.save(self.opening)

    def save(self, typed: Draft) -> str:
        self.opening = typed
        if note_file := self._note_file():
            # An editor that did not wait may have saved the note since.
            note_file.recover(lambda text: self._store_note(typed, text, is_whole=False))
        drafts = self._drafts()
        label = self._log(self.opening)
        # The entry is already saved, so a failure to remove the draft must not look like a failure to save.
        with suppress(MatineeError):
            drafts.save(None)
        return label

    def _log(self, typed: Draft) -> str:
        return self._state.log(self.film, self._viewing_from(typed), self._viewing)

    def _store_note(self, typed: Draft, text: str, *, is_whole: bool) -> None:
        """After a crash the file may be cut short, so the earlier note is kept too unless one contains the other."""
        self.opening = typed | {"note": text if is_whole else joined_texts(typed["note"].rstrip(), text)}
        self.has_draft = self.opening != self._unedited
        self.keep(self.opening)

    def _note_file(self) -> NoteFile | None:
        profile = self._state.profile
        subject = draft_rows.of_viewing(self._viewing.id) if self._viewing else draft_rows.of_film(self.film)
        return None if profile.is_unsaved else NoteFile(Home(profile.path.parents[1]), profile.name, subject)

    def _viewing_from(self, typed: Draft) -> Viewing:
        """A field that was left alone keeps exactly what it had, even where it could not be shown exactly."""
        changed = {name: text.rstrip() for name, text in typed.items() if text != self._unedited[name]}
        if self.is_new:
            changed["date"] = typed["date"]
        viewing = replace(self._start, **read_fields(changed, self._start))
        if self.is_new and "rewatch" not in changed and not self._is_rewatch_given:
            return replace(viewing, rewatch=self._state.is_rewatch(self.film, viewing.date))
        return viewing

    def _drafts(self) -> Drafts:
        record = self._state.linked.stored(self.film)
        return Drafts(self._state.profile, self.film, record, self._viewing, self._unedited)
