"""Logging a viewing, or editing one."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from textual.widget import Widget
from textual.widgets import TextArea

from engine.catalogue.film import Film
from engine.dates import typed_date
from engine.errors import MatineeError
from engine.profiles.drafts import Draft, Drafts
from engine.profiles.records import Record, Viewing
from engine.stars import read_stars
from engine.text import printable, split_tags
from tui.dialogs.forms import Form, Tick, field, labelled


class LogForm(Form):
    """Closing it in any way but saving keeps what was typed, for the next time this film or entry is opened."""

    keys = "Enter or Ctrl+S save · Tab next field · Esc keep as a draft"

    def __init__(
        self,
        film: Film,
        record: Record | None,
        viewing: Viewing | None,
        drafts: Drafts,
        saved: Callable[[Viewing], object],
    ) -> None:
        super().__init__(f"{'Edit' if viewing else 'Log'} {film.label}" + " · your draft" * bool(drafts.kept()))
        self._viewing = viewing or Viewing(
            stars=record.stars if record else None, rewatch=bool(record and record.viewings)
        )
        self._drafts, self._saved, self._earlier = drafts, saved, record.viewings if record else ()
        self._is_done = False
        was = self._viewing
        day = (was.date or "") if viewing else "today"
        self._untouched = Draft(
            day, f"{was.stars:g}" if was.stars else "", ", ".join(was.tags), was.rewatch, printable(was.note)
        )
        draft = drafts.kept() or self._untouched
        self._date = field(draft.date, "no date")
        self._stars = field(draft.stars, "0.5 to 5, or none")
        self._tags = field(draft.tags, "separated by commas")
        self._rewatch = Tick("seen before (Space)", draft.rewatch)
        self._note = TextArea(
            draft.note, compact=True, highlight_cursor_line=False, placeholder="Enter starts a new line; Ctrl+S saves"
        )

    def on_mount(self) -> None:
        self._note.move_cursor(self._note.document.end)
        # A terminal can be closed without warning.
        self.set_interval(1, self._keep_draft_quietly)

    def on_unmount(self) -> None:
        self._keep_draft_quietly()

    def body(self) -> Iterable[Widget]:
        fields = (self._date, self._stars, self._tags, self._rewatch, self._note)
        return map(labelled, ("Date", "Stars", "Tags", "Rewatch", "Note"), fields)

    def _draft(self) -> Draft:
        return Draft(self._date.value, self._stars.value, self._tags.value, self._rewatch.value, self._note.text)

    def _keep_draft(self) -> None:
        if not self._is_done:
            self._drafts.keep(self._draft() if self._draft() != self._untouched else None)

    def _keep_draft_quietly(self) -> None:
        with suppress(MatineeError):
            self._keep_draft()

    def handle(self, key: str) -> bool:
        if key == "escape":
            self.attempt(self._keep_draft)
            # If the draft could not be kept, a second Esc leaves all the same.
            self._is_done = True
            return True
        return super().handle(key)

    def save(self) -> None:
        was, typed, untouched = self._viewing, self._draft(), self._untouched
        # A field that was left alone keeps exactly what it had, even where it could not be shown exactly.
        day = was.date if was.id and typed.date == untouched.date else self.read(self._date, typed_date)
        # The box starts ticked for a film with viewings, which is wrong for one from before them all.
        is_first = (
            not was.id and bool(self._earlier) and all((each.date or "") > (day or "9") for each in self._earlier)
        )
        self._saved(
            replace(
                was,
                date=day,
                stars=None if typed.stars.strip().lower() == "none" else self.read(self._stars, read_stars),
                tags=was.tags if typed.tags == untouched.tags else split_tags(typed.tags),
                rewatch=typed.rewatch and not is_first,
                note=was.note if typed.note == untouched.note else typed.note.rstrip(),
            )
        )
        self._is_done = True
        # The entry is saved by now, which a draft that cannot be removed must not put in doubt.
        with suppress(MatineeError):
            self._drafts.keep(None)
