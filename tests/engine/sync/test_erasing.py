"""Erased text is in none of a machine's bytes, and no other machine brings it back."""

from contextlib import closing

import pytest

from engine.diary.note_file import NoteFile
from engine.diary.typed_fields import as_typed
from engine.exporting.exporter import export
from engine.profiles.editing.drafts import Drafts
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import draft_rows
from engine.profiles.store.journal import ERASED_TEXT_NOTICE
from engine.session.erasing import Erasure
from tests.engine.sync.machines import FARGO, HEAT, decompressed, edit, entries, join, settle


def copies_of_secret(machine, *, folder=True):
    paths = [*machine.home.folder.rglob("*"), *(machine.folder.rglob("*") if folder else machine.own_files())]
    found = [path for path in paths if path.is_file() and b"SECRET" in decompressed(path)]
    machine.profile.refresh()
    return found + ["export"] * ("SECRET" in export(machine.linked, "json")["matinee.json"])


def erase(machine):
    return Erasure(machine.home, machine.profile.name).carry_out()


def drafts(machine):
    record = machine.record(HEAT)
    (viewing,) = record.viewings
    untouched = as_typed(viewing) | {"stars": ""}
    return Drafts(machine.profile, machine.film(HEAT), record, viewing, untouched), untouched


@pytest.fixture
def pair(machine):
    one, other = machine(), machine()
    one.log(HEAT, "2024-01-01", "A SECRET note.", stars=4, tags=("SECRET tag", "cinema"))
    return join(one, other)


OFFLINE_CHANGES = {
    "tag": lambda machine: edit(machine, tags=("SECRET tag", "kino")),
    "date": lambda machine: edit(machine, date="2024-01-05"),
    "rating": lambda machine: machine.edits.rate(machine.film(HEAT), 2),
}


@pytest.mark.parametrize("change", OFFLINE_CHANGES)
@pytest.mark.parametrize("removal", ["viewing", "film", "text"])
def test_a_machine_that_was_offline_does_not_bring_erased_text_back(pair, removal, change):
    one, other = pair
    export(one.linked, "csv")
    remove_secret(one, removal)
    assert copies_of_secret(one, folder=False)
    erase(one)
    assert copies_of_secret(one, folder=False) == []
    OFFLINE_CHANGES[change](other)
    other.sync(receive=False)
    settle(one, other)
    assert copies_of_secret(one) == []
    assert [note for _, note in entries(other, HEAT)] == ["Public"] * (removal == "text")


def remove_secret(machine, removal):
    if removal == "viewing":
        machine.edits.delete_viewing(machine.film(HEAT), machine.record(HEAT).viewings[0])
    elif removal == "film":
        machine.edits.forget(machine.film(HEAT))
    else:
        edit(machine, note="Public", tags=("cinema",))


@pytest.mark.parametrize("was_synced_before_erasing", [True, False])
@pytest.mark.parametrize("removal", ["viewing", "film", "text"])
def test_reversing_a_sync_does_not_bring_erased_text_back(pair, removal, was_synced_before_erasing):
    one, other = pair
    one.edits.rate(one.film(FARGO), 3)
    remove_secret(one, removal)
    if was_synced_before_erasing:
        settle(one, other)
    erase(one)
    settle(one, other)
    assert ERASED_TEXT_NOTICE in other.syncing.next_reversal().preview
    other.reverse_sync()
    settle(one, other)
    assert (entries(one, HEAT), copies_of_secret(one)) == ([("2024-01-01", "Public" * (removal == "text"))], [])


@pytest.mark.parametrize("removal", ["viewing", "film", "text"])
def test_another_machines_undo_and_redo_do_not_bring_erased_text_back(pair, removal):
    one, other = pair
    remove_secret(other, removal)
    settle(one, other)
    erase(one)
    settle(one, other)
    for redo in (False, True, False):
        other.profile.undo(redo=redo)
        settle(one, other)
        assert copies_of_secret(one) == []
    assert len(entries(one, HEAT)) == 1


def test_undo_does_not_bring_back_the_texts_of_an_erased_list(machine):
    one, other = join(machine(), machine())
    other.edits.add_to_list(other.film(HEAT), "Best")
    other.edits.edit_list(other.edits.find_list("Best"), description="SECRET")
    other.edits.note_in_list(other.film(HEAT), other.edits.find_list("Best"), "SECRET")
    settle(one, other)
    other.edits.delete_list(other.edits.find_list("Best"))
    settle(one, other)
    erase(one)
    settle(one, other)
    other.profile.undo()
    settle(one, other)
    assert (one.lists(), copies_of_secret(one)) == ({"Best": ["Heat"]}, [])


@pytest.mark.parametrize("who_left", ["the one that erases", "the other"])
@pytest.mark.parametrize("removal", ["viewing", "film", "text"])
def test_joining_again_does_not_bring_erased_text_back(pair, removal, who_left):
    one, other = pair
    leaver = other if who_left == "the other" else one
    leaver.syncing.leave()
    other.log(FARGO, "2024-02-02", "Snow")
    other.syncing.try_now()
    remove_secret(one, removal)
    erase(one)
    plan = leaver.plan()
    assert plan.must_ask and "except notes and tags that one side has erased" in plan.preview[-1]
    leaver.syncing.join(plan)
    settle(one, other)
    assert (entries(one, HEAT), copies_of_secret(one)) == ([("2024-01-01", "Public" * (removal == "text"))], [])
    assert entries(one) == [("2024-02-02", "Snow")]


def test_joining_again_keeps_a_note_that_was_written_after_leaving(pair):
    one, other = pair
    other.syncing.leave()
    edit(other, note="New words")
    remove_secret(one, "viewing")
    erase(one)
    other.join()
    settle(one, other)
    assert (entries(one, HEAT), copies_of_secret(one)) == ([("2024-01-01", "New words")], [])


def test_a_note_that_the_offline_machine_wrote_itself_is_kept(pair):
    one, other = pair
    one.edits.forget(one.film(HEAT))
    erase(one)
    edit(other, note="New words")
    settle(one, other)
    assert (entries(one, HEAT), copies_of_secret(one)) == ([("2024-01-01", "New words")], [])


def test_an_erased_list_comes_back_without_its_texts(machine):
    one, other = machine(), machine()
    one.edits.add_to_list(one.film(HEAT), "Best")
    one.edits.edit_list(one.edits.find_list("Best"), description="SECRET")
    one.edits.note_in_list(one.film(HEAT), one.edits.find_list("Best"), "SECRET")
    join(one, other)
    one.edits.delete_list(one.edits.find_list("Best"))
    erase(one)
    other.edits.add_to_list(other.film("Jaws (1975)"), "Best")
    settle(one, other)
    assert (one.lists(), copies_of_secret(one)) == ({"Best": ["Jaws"]}, [])


@pytest.mark.parametrize(
    ("typed", "left", "is_announced"),
    [
        ("A SECRET note. And more.", "Public\n\nAnd more.", False),
        ("A very SECRET note.", "Public", True),
        ("Something else", "Public\n\nSomething else", False),
    ],
)
def test_erasing_reaches_a_draft_of_a_rewritten_note(machine, typed, left, is_announced):
    one = machine()
    one.log(HEAT, "2024-01-01", "A SECRET note.", tags=("SECRET tag", "cinema"))
    form, untouched = drafts(one)
    form.save(untouched | {"note": typed, "tags": "SECRET tag, cinema, new"})
    edit(one, note="Public", tags=("cinema",))
    assert bool(Erasure(one.home, None).also_removed()) == is_announced
    erase(one)
    kept = drafts(one)[0].load()
    assert (copies_of_secret(one), kept["note"], kept["tags"]) == ([], left, "cinema, new")


def test_erasing_removes_an_editors_files_but_not_another_profiles(machine):
    one = machine()
    ProfileManager(one.home).add("Other")
    with closing(ProfileManager(one.home).open("Other")) as other, other.writing():
        draft_rows.add(other.db, draft_rows.DraftRow("film Heat (1995)", draft_rows.complete({"note": "x"})))
    ours = NoteFile(one.home, "default", "viewing 7").folder
    theirs = NoteFile(one.home, "Other", "film Heat (1995)").folder
    for path, text in ((ours / "note.md", "SECRET"), (ours / ".note.md.swp", "SECRET"), (theirs / "note.md", "Theirs")):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    assert str(ours) in Erasure(one.home, None).also_removed()[0]
    erase(one)
    assert (copies_of_secret(one), (theirs / "note.md").read_text()) == ([], "Theirs")


@pytest.mark.parametrize("fate", ["left", "deleted"])
def test_erasing_removes_the_files_of_a_profile_that_no_longer_syncs(run, tmp_path, fate):
    run("log", "heat", "--note", "SECRET")
    run("sync", tmp_path / "shared")
    run(*(("sync", "--leave") if fate == "left" else ("profile", "delete", "default")))
    run("profile", "erase", "default", "--yes")
    assert list((tmp_path / "shared").rglob("*.matinee")) == []
