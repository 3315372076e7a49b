"""A draft that is opened after its entry or film was changed elsewhere."""

import json
import sys
import zlib
from contextlib import closing
from dataclasses import replace

import pytest

from engine.diary.entry_form import EntryForm
from engine.diary.note_file import NoteFile
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import draft_rows
from engine.profiles.store.draft_rows import complete
from engine.profiles.viewing import Viewing
from engine.state.session_state import SessionState
from tests.support import moves_an_open_file


class Entry:
    def __init__(self, state, film):
        self.state, self.film = state, film

    @property
    def stored(self):
        return self.state.linked.stored(self.film).viewings[0]

    def form(self, *, is_new=False):
        return EntryForm(self.state, self.film, None if is_new else self.stored)

    def draft(self, *, is_new=False, **fields):
        form = self.form(is_new=is_new)
        form.keep(form.opening | fields)

    def change(self, **fields):
        self.state.edits.log(self.film, replace(self.stored, **fields))

    def save(self):
        form = self.form()
        form.save(form.opening)
        return self.stored


@pytest.fixture
def entry(diarist, starter):
    state, heat = SessionState(starter, diarist.profile), diarist.finder.exactly("heat")
    state.edits.log(heat, Viewing("2020-01-01", 4, "first", ("old", "kept")))
    return Entry(state, heat)


def test_fields_that_were_not_typed_in_take_their_current_values(entry):
    entry.draft(note="drafted")
    entry.change(date="2020-02-02", stars=2, tags=("new",), rewatch=True)
    saved = entry.save()
    assert (saved.date, saved.stars, saved.tags, saved.rewatch) == ("2020-02-02", 2, ("new",), True)
    assert saved.note == "drafted"


def test_fields_that_were_typed_win_and_tags_get_both_changes(entry):
    entry.draft(date="2020-03-03", tags="kept, mine")
    entry.change(date="2020-02-02", note="rewritten", tags=("old", "kept", "theirs"))
    saved = entry.save()
    assert (saved.date, saved.note, saved.tags) == ("2020-03-03", "rewritten", ("kept", "mine", "theirs"))


def test_typing_the_old_value_again_is_a_change(entry):
    entry.draft(note="drafted")
    entry.change(date="2020-02-02")
    entry.draft(date="2020-01-01")
    assert entry.save().date == "2020-01-01"


def test_the_draft_of_a_new_entry_takes_the_films_present_rating(entry):
    entry.draft(is_new=True, note="drafted")
    entry.state.edits.rate(entry.film, 1)
    assert entry.form(is_new=True).opening == complete(
        {
            "date": "today",
            "stars": "1",
            "tags": "",
            "rewatch": "yes",
            "note": "drafted",
        }
    )


def test_a_draft_from_the_first_release_opens(entry):
    fields = ["2020-01-05", "3", "old", False, "drafted"]
    row = (f"draft of viewing {entry.stored.id}", json.dumps([*fields, zlib.crc32(b"first")]))
    entry.state.profile.db.execute("INSERT INTO meta VALUES (?, ?)", row)
    assert entry.form().opening == complete(
        {"date": "2020-01-05", "stars": "3", "tags": "old", "rewatch": "", "note": "drafted"}
    )


def test_a_draft_from_the_second_release_still_knows_which_fields_it_touched(entry):
    first = zlib.crc32(b"first")
    fields = ["2020-01-01", "1", "old, kept", False, "first", first, ["2020-01-01", "4", "old, kept", False, first]]
    entry.state.profile.db.execute(
        "INSERT INTO meta VALUES (?, ?)", (f"draft of viewing {entry.stored.id}", json.dumps(fields))
    )
    entry.change(date="2020-02-02", note="second", rewatch=True)
    assert replace(entry.save(), id=0) == Viewing("2020-02-02", 1, "second", ("old", "kept"), True, edited=True)


def test_an_option_that_says_rewatch_is_kept_through_the_editor(entry, monkeypatch):
    monkeypatch.setenv("VISUAL", f'{sys.executable} -c \'import sys; open(sys.argv[1], "w").write("again")\'')
    entry.form(is_new=True).save_through_editor({"date": "2010-01-01", "rewatch": "yes"})
    logged = entry.state.linked.stored(entry.film).viewings[1]
    assert (logged.date, logged.stars, logged.note, logged.rewatch) == ("2010-01-01", None, "again", True)


@moves_an_open_file
def test_a_note_that_an_editor_left_follows_its_profile_through_renames(diarist, starter, home):
    heat = diarist.finder.exactly("heat")
    folder = NoteFile(home, "default", draft_rows.of_film(heat)).folder
    folder.mkdir(parents=True)
    (folder / "note.md").write_text("saved after the crash")
    profiles = ProfileManager(home)
    profiles.rename("default", "Ann")
    profiles.add("default")
    profiles.rename("Ann", "Anna")
    for name, expected in (("default", ""), ("Anna", "saved after the crash")):
        with closing(profiles.open(name)) as profile:
            assert EntryForm(SessionState(starter, profile), heat, None).opening["note"] == expected
