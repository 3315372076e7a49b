"""Logging a viewing, or editing one."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext

from textual.widget import Widget
from textual.widgets import TextArea

from engine.diary.note_file import editor_command
from engine.diary.typed_fields import BadFieldError
from engine.errors import MatineeError
from engine.profiles.store.draft_rows import Draft
from engine.profiles.viewing import FIELDS, YES, FieldType, ViewingField
from engine.text import one_line
from tui.dialogs.dialog import Closed, KeyHandler
from tui.dialogs.form import Form, TextField, TickBox, labelled
from tui.dialogs.tags_field import TagsField
from tui.model.requests import EditEntry
from tui.model.styled_text import dim, key
from tui.widgets.paragraphs import Paragraphs

_AROUND_THE_NOTE = 2 + len(FIELDS)  # lines: the frame, and the other fields
_FOR_A_COMPLAINT, _LEAST_LINES = 2, 7
_MOST_OFFERED = 6


class EntryDialog(Form[EditEntry]):
    """Closing it in any way but saving keeps what was typed, for the next time this film or entry is opened."""

    def __init__(self) -> None:
        super().__init__()
        self._inputs = {name: _input_for(field) for name, field in FIELDS.items() if name != "note"}
        self._tags = next(each for each in self._inputs.values() if isinstance(each, TagsField))
        self._offered = Paragraphs()
        self._offered.add_class("offered")
        self._note = TextArea(compact=True, highlight_cursor_line=False, placeholder=FIELDS["note"].hint)
        self._note.cursor_blink = False
        self._draft_has_failed = False
        self._framed, self._note_height = ("", ""), 0

    def body(self) -> Iterable[Widget]:
        for name, widget in self._inputs.items():
            yield labelled(name.capitalize(), widget)
            if widget is self._tags:
                yield self._offered
        yield labelled("Note", self._note)

    def fields(self) -> Sequence[Widget]:
        return [*self._inputs.values(), self._note]

    def fill(self) -> None:
        form = self.request.form
        self._tags.starting, self._draft_has_failed = form.tags_starting, False
        for name, widget in self._inputs.items():
            if isinstance(widget, TickBox):
                widget.value = bool(form.opening[name])
            else:
                widget.fill(form.opening[name])
        self._load_note()

    def fill_for_rehearsal(self) -> None:
        self.fit_window()

    def fit_window(self) -> None:
        """The note is as tall as its text, up to the window. An automatic height would cost each key a layout."""
        room = self.app.size.height - _AROUND_THE_NOTE - _FOR_A_COMPLAINT * self._complaint.display
        height = max(min(max(self._note.wrapped_document.height + 1, _LEAST_LINES), room), 1)
        if height != self._note_height:
            self._note_height = self._note.styles.height = height

    def focus_on(self, field: Widget) -> None:
        super().focus_on(field)
        self._say_keys()

    def on_descendant_focus(self) -> None:
        if self.display:
            self._say_keys()

    def on_resize(self) -> None:
        self.fit_window()
        self._note.scroll_cursor_visible()

    def complain(self, error: MatineeError) -> None:
        super().complain(error)
        self.fit_window()

    def typed(self) -> None:
        self.fit_window()
        self._say_keys()

    def keys(self) -> Mapping[str, KeyHandler]:
        handlers: dict[str, KeyHandler] = {"escape": self._leave, "ctrl+o": self._write_in_editor}
        if self.screen.focused is self._tags and self._tags.cursor_at_end:
            handlers["right"] = self._complete_tag
        return {**super().keys(), **handlers}

    def save(self) -> Closed:
        try:
            return Closed(self.request.saved(self.request.form.save(self._typed())))
        except BadFieldError as error:
            self.focus_on(self._inputs[error.field])
            raise

    def save_draft(self) -> None:
        self.request.form.keep(self._typed())

    def unsaved_text(self) -> str:
        return self._note.text

    def _say_keys(self) -> None:
        form, focused = self.request.form, self.screen.focused
        title = f"{'Log' if form.is_new else 'Edit'} {form.film.label}{' · your draft' if form.has_draft else ''}"
        saving = "Ctrl+S save · Enter new line" if focused is self._note else "Enter save · Tab next field"
        keys = f"{saving} · Ctrl+O editor · Esc keep as a draft"
        if (title, keys) != self._framed:
            self._framed = title, keys
            self.frame(title, keys)
        offered = self._tags.offered(self._tags.value)[:_MOST_OFFERED] if focused is self._tags else []
        others = "".join(f" · {name}" for name in offered[1:])
        self._offered.show([[dim("→ "), key(one_line(offered[0])), dim(one_line(others))]] if offered else [])

    def _complete_tag(self) -> None:
        self._tags.complete()
        self._say_keys()

    def _load_note(self) -> None:
        # Loading also clears the field's own undo, which must not bring back another entry's words.
        self._note.load_text(self.request.form.opening["note"])
        self._note.move_cursor(self._note.document.end)
        self.fit_window()

    def _write_in_editor(self) -> None:
        editor_command()  # without one, the screen need not be given up
        self._complaint.display, trouble = False, None
        with self.app.suspend() if not self.app.is_headless else nullcontext():
            # Textual does not take the terminal back after an exception.
            try:
                self.request.form.write_in_editor(self._typed())
            except MatineeError as error:
                trouble = error
        self._load_note()
        self.focus_on(self._note)
        if trouble:
            raise trouble

    def _leave(self) -> Closed:
        # If the draft could not be kept, a second Esc leaves anyway.
        if not self._draft_has_failed:
            self._draft_has_failed = True
            self.save_draft()
        return Closed()

    def _typed(self) -> Draft:
        typed = {"note": self._note.text}
        for name, widget in self._inputs.items():
            typed[name] = (YES if widget.value else "") if isinstance(widget, TickBox) else widget.value
        return typed


def _input_for(field: ViewingField) -> TextField | TickBox:
    if field.type is FieldType.FLAG:
        return TickBox(f"{field.hint} (Space)")
    return TagsField(field.hint) if field.type is FieldType.TAGS else TextField(field.hint)
