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

_LINES_AROUND_NOTE = 2 + len(FIELDS)  # lines: the frame, and the other fields
_ERROR_LINES, _MIN_NOTE_LINES = 2, 7
_MAX_SUGGESTIONS = 6


class EntryDialog(Form[EditEntry]):
    """Closing it without saving keeps a draft, which comes back the next time this film or viewing is opened."""

    def __init__(self) -> None:
        super().__init__()
        self._inputs = {name: _input_for(field) for name, field in FIELDS.items() if name != "note"}
        self._tags = next(each for each in self._inputs.values() if isinstance(each, TagsField))
        self._suggestions = Paragraphs()
        self._suggestions.add_class("suggestions")
        self._note = TextArea(compact=True, highlight_cursor_line=False, placeholder=FIELDS["note"].hint)
        self._note.cursor_blink = False
        self._draft_has_failed = False
        self._border_text, self._note_height = ("", ""), 0

    def body(self) -> Iterable[Widget]:
        for name, widget in self._inputs.items():
            yield labelled(name.capitalize(), widget)
            if widget is self._tags:
                yield self._suggestions
        yield labelled("Note", self._note)

    def fields(self) -> Sequence[Widget]:
        return [*self._inputs.values(), self._note]

    def fill(self) -> None:
        form = self.request.form
        self._tags.find_tags, self._draft_has_failed = form.tags_starting, False
        for name, widget in self._inputs.items():
            if isinstance(widget, TickBox):
                widget.value = bool(form.opening[name])
            else:
                widget.fill(form.opening[name])
        self._load_note()

    def _fit_note(self) -> None:
        """Make the note as tall as its text, if it fits. An automatic height would redo the layout on every key."""
        room = self.app.size.height - _LINES_AROUND_NOTE - _ERROR_LINES * self._error.display
        height = max(min(max(self._note.wrapped_document.height + 1, _MIN_NOTE_LINES), room), 1)
        if height != self._note_height:
            self._note_height = self._note.styles.height = height

    def focus_on(self, field: Widget) -> None:
        super().focus_on(field)
        self._show_hints()

    def on_descendant_focus(self) -> None:
        if self.display:
            self._show_hints()

    def on_resize(self) -> None:
        self._fit_note()
        self._note.scroll_cursor_visible()

    def show_error(self, error: MatineeError) -> None:
        super().show_error(error)
        self._fit_note()

    def after_typing(self) -> None:
        self._fit_note()
        self._show_hints()

    def keys(self) -> Mapping[str, KeyHandler]:
        handlers: dict[str, KeyHandler] = {"escape": self._leave, "ctrl+o": self._write_in_editor}
        if self.screen.focused is self._tags and self._tags.cursor_at_end:
            handlers["right"] = self._complete_tag
        return {**super().keys(), **handlers}

    def save(self) -> Closed:
        try:
            return Closed(self.request.saved(self.request.form.save(self._draft())))
        except BadFieldError as error:
            self.focus_on(self._inputs[error.field])
            raise

    def save_draft(self) -> None:
        self.request.form.keep(self._draft())

    def unsaved_text(self) -> str:
        return self._note.text

    def _show_hints(self) -> None:
        form, focused = self.request.form, self.screen.focused
        title = f"{'Log' if form.is_new else 'Edit'} {form.film.label}{' · your draft' if form.has_draft else ''}"
        saving = "Ctrl+S save · Enter new line" if focused is self._note else "Enter save · Tab next field"
        keys = f"{saving} · Ctrl+O editor · Esc keep as a draft"
        if (title, keys) != self._border_text:
            self._border_text = title, keys
            self.set_border_text(title, keys)
        suggestions = self._tags.suggestions(self._tags.value)[:_MAX_SUGGESTIONS] if focused is self._tags else []
        others = "".join(f" · {name}" for name in suggestions[1:])
        self._suggestions.show(
            [[dim("→ "), key(one_line(suggestions[0])), dim(one_line(others))]] if suggestions else []
        )

    def _complete_tag(self) -> None:
        self._tags.complete()
        self._show_hints()

    def _load_note(self) -> None:
        # Loading also clears the field's undo history, which must not bring back another viewing's note.
        self._note.load_text(self.request.form.opening["note"])
        self._note.move_cursor(self._note.document.end)
        self._fit_note()

    def _write_in_editor(self) -> None:
        editor_command()  # raises if there is no editor, before the app is suspended
        self._error.display, failure = False, None
        with self.app.suspend() if not self.app.is_headless else nullcontext():
            # Textual does not take the terminal back after an exception.
            try:
                self.request.form.write_in_editor(self._draft())
            except MatineeError as error:
                failure = error
        self._load_note()
        self.focus_on(self._note)
        if failure:
            raise failure

    def _leave(self) -> Closed:
        # If the draft could not be saved, a second Esc leaves anyway.
        if not self._draft_has_failed:
            self._draft_has_failed = True
            self.save_draft()
        return Closed()

    def _draft(self) -> Draft:
        typed = {"note": self._note.text}
        for name, widget in self._inputs.items():
            typed[name] = (YES if widget.value else "") if isinstance(widget, TickBox) else widget.value
            # A field of one line cannot show every text exactly, so one that was left alone keeps what it had.
            if typed[name] == one_line(before := self.request.form.opening[name]):
                typed[name] = before
        return typed


def _input_for(field: ViewingField) -> TextField | TickBox:
    if field.type is FieldType.FLAG:
        return TickBox(f"{field.hint} (Space)")
    return TagsField(field.hint) if field.type is FieldType.TAGS else TextField(field.hint)
