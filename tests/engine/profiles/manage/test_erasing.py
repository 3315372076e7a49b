"""Erasing deleted notes from a profile and its backups."""

import os
from dataclasses import replace

import pytest

from engine.profiles.manage.profile_manager import ProfileManager
from tests.engine.profiles.windows import form, log, notes, typed
from tests.support import bring


def files_containing(home, text):
    files = (path for folder in (home.profiles, home.backups) for path in folder.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes()]


def test_erasing_leaves_no_byte_of_a_deleted_note_and_keeps_the_rest(diarist, run, home, tmp_path):
    diarist.profile.db.execute("PRAGMA secure_delete = OFF")
    heat, viewing = log(diarist, "heat", "SECRET " * 3000, tags=("SECRET",))
    form(diarist, "heat", 0).save(typed("SECRET draft"))
    bring(diarist, tmp_path / "mine.csv", "Title,Year,Date,Notes\nAlien,1979,2020-01-01,SECRET import\n")
    fargo, edited = log(diarist, "fargo", "SECRET at first")
    diarist.edits.add_to_list(fargo, "SECRET list")
    diarist.profile.back_up_changes()
    diarist.edits.delete_list(diarist.edits.find_list("SECRET list"))
    diarist.edits.delete_viewing(heat, viewing)
    diarist.edits.forget(diarist.finder.exactly("alien"))
    diarist.edits.log(fargo, replace(edited, note="public"), edited)
    form(diarist, "fargo", 0).save(typed("still writing"))
    folder = home.backups / "diary-default"
    for leftover in (
        "20260101T000000.000000Z-restore.damaged",
        "20260101T000000.000000Z-restore.damaged-journal",
        ".ab.draft",
    ):
        (folder / leftover).write_text("SECRET")
    (home.profiles / ".cd.draft").write_text("SECRET")
    (folder / "mine.txt").write_text("not Matinee's")
    before = run("export", "--json")["films"]

    erased = ProfileManager(home).erase()

    assert files_containing(home, "SECRET") == []
    assert (erased.unknown_files, [each.path for each in ProfileManager(home).backups("default")]) == (
        (folder / "mine.txt",),
        [erased.backup],
    )
    assert run("export", "--json")["films"] == before
    assert (form(diarist, "fargo", 0).load()["note"], diarist.profile.next_change()) == ("still writing", None)
    log(diarist, "casino", "after")
    run("profile", "restore")
    assert notes(diarist) == {"Fargo": ["public"]}


def test_erasing_a_deleted_profile_takes_every_note_and_leaves_it_restorable(run, home):
    run("log", "heat", "--note", "mine")
    run("profile", "add", "Guest")
    run("log", "alien", "--note", "SECRET", "--stars", 4, "--profile", "Guest")
    run("profile", "delete", "Guest")
    run("profile", "erase", "guest", "--yes")
    assert files_containing(home, "SECRET") == [] and len(files_containing(home, "mine")) == 3
    assert "Deleted, and can be restored: Guest" in run("profile", "list")
    run("profile", "restore", "Guest")
    assert run("export", "--json", "--profile", "Guest")["films"][0]["stars"] == 4


@pytest.mark.parametrize("fate", [os.unlink, lambda path: path.write_bytes(b"x" * 5000)])
def test_erasing_keeps_the_backups_of_a_lost_or_damaged_profile(run, refused, home, fate):
    run("rate", "heat", 4)
    before = ProfileManager(home).backups("default")
    fate(home.profiles / "diary-default.sqlite")
    assert "matinee profile restore" in refused("profile", "erase", "--yes")
    assert ProfileManager(home).backups("default") == before


def test_erasing_needs_a_yes(run, refused, diarist):
    run("rate", "heat", 4)
    assert "--yes" in refused("profile", "erase")
    assert diarist.profile.next_change().label.startswith("Rated Heat")
