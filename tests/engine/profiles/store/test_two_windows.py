from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.film import Film
from engine.profiles.editing.drafts import Drafts
from engine.profiles.store import joins, writes
from engine.profiles.viewing import Viewing
from tests.engine.profiles.windows import form, notes, typed, window
from tests.support import examples


@pytest.fixture
def second(diarist, home, starter):
    with closing(window(home, starter)) as opened:
        yield opened


@pytest.fixture
def heat(diarist):
    return diarist.finder.exactly("heat")


@pytest.fixture
def was(diarist, heat):
    diarist.edits.log(heat, Viewing(date="2020-01-01", stars=4, note="first", tags=("old", "kept")))
    return diarist.linked.record(heat).viewings[0]


def test_two_edits_of_one_note_keep_both_texts_and_both_sets_of_tags(diarist, second, heat, was):
    diarist.edits.log(heat, replace(was, note="from the left", tags=("kept", "left")), was)
    second.edits.log(heat, replace(was, note="from the right", tags=("old", "kept", "right")), was)
    (now,) = second.linked.record(heat).viewings
    assert (now.note, now.tags) == ("from the left\n\nfrom the right", ("kept", "right", "left"))


def test_clearing_a_note_does_not_clear_what_another_window_wrote(diarist, second, heat, was):
    diarist.edits.log(heat, replace(was, note="new"), was)
    second.edits.log(heat, replace(was, note=""), was)
    assert notes(diarist) == {"Heat": ["new"]}


def test_editing_an_entry_that_was_deleted_meanwhile_logs_it_anew(diarist, second, heat, was):
    second.edits.delete_viewing(heat, was)
    assert diarist.edits.log(heat, replace(was, note="edited"), was).startswith("Logged Heat")
    (now,) = diarist.linked.record(heat).viewings
    assert (now.date, now.stars, now.note, now.tags) == (was.date, was.stars, "edited", was.tags)


def test_the_draft_of_an_entry_that_was_deleted_meanwhile_opens_with_the_film(diarist, second, heat, was):
    drafts = form(diarist, "heat", 0)
    drafts.save(typed("half"))
    second.edits.delete_viewing(heat, was)
    drafts.save(typed("half"))
    assert form(second, "heat").load() == typed("half")


def test_a_draft_does_not_hide_a_note_that_was_saved_after_it(diarist, second, heat, was):
    form(diarist, "heat", 0).save(typed("drafted"))
    assert form(diarist, "heat", 0).load()["note"] == "drafted"
    second.edits.log(heat, replace(was, note="saved"), was)
    assert form(diarist, "heat", 0).load()["note"] == "saved\n\ndrafted"


def test_saving_one_form_leaves_the_other_windows_draft(diarist, second):
    left, right = form(diarist, "heat"), form(second, "heat")
    left.save(typed("left"))
    right.save(typed("right"))
    left.save(None)
    again = form(diarist, "heat")
    assert again.load() == typed("right")
    again.save(None)
    assert form(second, "heat").load() is None


@examples(25)
@given(st.lists(st.integers(0, 1), min_size=1, max_size=12))
def test_forms_typing_in_any_order_keep_each_ones_last_text_once(diarist, second, heat, turns):
    last = {}
    for moment, turn in enumerate(turns):
        last[turn] = f"<{turn} at {moment}>"
        Drafts((diarist, second)[turn].profile, heat, None, None).save(typed(last[turn]))
    drafts = Drafts(diarist.profile, heat, None, None)
    assert sorted(drafts.load()["note"].split("\n\n")) == sorted(last.values())
    drafts.save(None)


def test_a_draft_survives_undoing_its_films_first_rating(diarist, heat):
    diarist.edits.rate(heat, 4)
    form(diarist, "heat").save(typed("half"))
    diarist.profile.undo()
    diarist.edits.rate(heat, 3)
    assert form(diarist, "heat").load() == typed("half")


def test_joining_several_records_in_one_change_drops_no_note_or_draft(diarist):
    profile = diarist.profile
    with profile.change("Added three"):
        for name in "abc":
            number = writes.add_film(profile.db, Film("Ours"), wanted_note=f"wanted {name}")
            writes.add_viewing(profile.db, number, Viewing(date="2020-01-01", note=f"seen {name}", edited=name == "c"))
    kept, *others = profile.records.values()
    Drafts(profile, kept.film, others[0], None).save(typed("next time"))
    with profile.change("Joined them"):
        for other in others:
            joins.join_records(profile.db, kept, other)
    (record,) = profile.records.values()
    assert record.wanted_note == "wanted a\n\nwanted b\n\nwanted c"
    assert [(each.note, each.edited) for each in record.viewings] == [("seen a\n\nseen b\n\nseen c", True)]
    assert Drafts(profile, record.film, record, None).load() == typed("next time")


def test_a_film_put_on_a_list_twice_keeps_both_notes(diarist):
    profile = diarist.profile
    with profile.change("Listed it"):
        film, film_list = writes.add_film(profile.db, Film("Ours")), writes.add_list(profile.db, "Best")
        for note in ("one", "", "two"):
            writes.add_to_list(profile.db, film_list, film, note)
    assert profile.lists[film_list].items == {film: "one\n\ntwo"}
