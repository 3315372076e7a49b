import gzip
import json
import os
import re
import shutil
import zlib

import pytest

from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.exporting.exporter import export
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import writes
from engine.profiles.viewing import Viewing
from engine.sync import files
from tests.engine.sync.machines import ALIEN, FARGO, HEAT, copy_of, edit, settle, undo_join
from tests.support import bring, needs_lazy_imports, process

DIARY = """Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date
2020-01-02,Heat,1995,https://boxd.it/a,4,,cinema,2020-01-01
2020-02-02,Zzyx,2001,https://boxd.it/b,2,,,2020-02-01
"""


@pytest.fixture
def pair(machine):
    one, other = machine(), machine()
    one.log(HEAT, "2024-01-01", "Bank job", tags=("cinema", "70mm"))
    for title in (HEAT, ALIEN, FARGO):
        one.edits.add_to_list(one.film(title), "Best")
    one.join()
    other.join()
    settle(one, other)
    return one, other


def best(machine):
    return machine.edits.find_list("Best")


def test_changes_to_different_fields_both_survive_and_two_notes_keep_both_texts(pair):
    one, other = pair
    edit(one, note="A fine bank job", date="2024-01-05", tags=("70mm",))
    edit(other, note="Too long", stars=3, tags=("cinema", "70mm", "dad"))
    one.edits.mark(one.film(HEAT), "liked", True)
    settle(one, other)
    (viewing,) = one.record(HEAT).viewings
    assert (viewing.date, viewing.stars, viewing.tags) == ("2024-01-05", 3, ("70mm", "dad"))
    assert sorted(viewing.note.split("\n\n")) == ["A fine bank job", "Too long"]
    assert (one.record(HEAT).stars, one.record(HEAT).liked) == (3, True)
    edit(other, note="Settled")
    settle(one, other)
    assert one.record(HEAT).viewings[0].note == "Settled"


def test_a_deletion_is_synced_but_loses_to_an_edit_that_it_did_not_see(pair):
    one, other = pair
    one.edits.forget(one.film(HEAT))
    one.edits.delete_list(best(one))
    edit(other, stars=5)
    other.edits.add_to_list(other.film("Jaws (1975)"), "Best")
    settle(one, other)
    assert [(each.date, each.note) for each in one.record(HEAT).viewings] == [("2024-01-01", "Bank job")]
    assert one.lists() == {"Best": ["Heat", "Alien", "Fargo", "Jaws"]}
    one.edits.forget(one.film(HEAT))
    one.edits.delete_list(best(one))
    settle(one, other)
    assert (other.record(HEAT).viewings, other.lists()) == ((), {})
    one.profile.undo()
    settle(one, other)
    assert other.lists() == {"Best": ["Heat", "Alien", "Fargo", "Jaws"]}


def test_a_list_comes_back_for_an_edit_whose_file_arrived_late(pair):
    one, other = pair
    earlier = {path: path.read_bytes() for path in one.own_files()}
    one.edits.note_in_list(one.film(HEAT), best(one), "Why")
    one.sync()
    (late,) = (path for path in earlier if path.read_bytes() != earlier[path] and path.stem != "00")
    content = late.read_bytes()
    late.write_bytes(earlier[late])
    other.sync()
    other.edits.delete_list(best(other))
    other.sync()
    late.write_bytes(content)
    settle(one, other)
    assert [*best(other).items.values()] == ["Why", "", ""]


def test_a_list_that_one_rearranges_and_another_adds_to_keeps_both(pair):
    one, other = pair
    one.edits.move_in_list(one.film(FARGO), best(one), 1)
    other.edits.add_to_list(other.film("Jaws (1975)"), "Best")
    other.edits.remove_from_list(other.film(ALIEN), best(other))
    settle(one, other)
    assert other.lists() == {"Best": ["Fargo", "Heat", "Jaws"]}


def test_a_write_made_outside_any_edit_is_synced(pair):
    one, other = pair
    with one.profile.change("By hand"):
        one.profile.db.execute("UPDATE lists SET ranked = 1, description = 'Mine'")
        one.profile.db.execute("UPDATE list_items SET note = 'Why', position = -position")
    settle(one, other)
    assert other.profile.db.execute("SELECT ranked, description FROM lists").fetchall() == [(1, "Mine")]
    assert (other.lists()["Best"], set(best(other).items.values())) == (["Fargo", "Alien", "Heat"], {"Why"})


def test_one_export_imported_on_both_is_one_diary_and_imports_no_more(machine, tmp_path):
    one, other = machine(), machine()
    for each in (one, other):
        bring(each, tmp_path / "diary.csv", DIARY)
    edit(one, date="2020-01-09")
    one.join()
    one.edits.forget(one.finder.exactly("Zzyx (2001)"))
    one.sync()
    other.join()
    settle(one, other)
    assert [[each.date for each in record.viewings] for record in other.profile.records.values()] == [
        ["2020-01-09"],
        ["2020-02-01"],
    ]
    third = machine()
    third.join()
    assert bring(third, tmp_path / "diary.csv").already_there == 2


def test_one_film_recorded_in_two_ways_with_two_libraries_becomes_one(machine, run, home, small_edition, tmp_path):

    one, other = machine(), machine(ActiveLibrary(home).open_dataset(small_edition))
    bring(one, tmp_path / "diary.csv", DIARY)
    other.log(HEAT, "2020-01-01", "On the desktop")
    other.edits.rate(other.film("Barbie (2023)"), 3)
    with one.profile.change("Another title"):
        writes.add_film(one.profile.db, Film("Le fabuleux destin d'Amélie Poulain", 2001), liked=True)
    other.edits.rate(other.film("Amelie (2001)"), 5)
    one.join()
    other.join()
    settle(one, other)
    assert len(one.titles()) == 4
    assert [(each.note, each.tags) for each in one.record(HEAT).viewings] == [("On the desktop", ("cinema",))]
    assert (one.record("Amelie (2001)").stars, one.record("Amelie (2001)").liked) == (5, True)


def test_a_real_export_arrives_whole(machine, shared):
    one, other = machine(), machine()
    bring(one, shared / "exports/letterboxd-a.zip")
    before = one.diary()
    one.join()
    other.join()
    settle(one, other)
    assert other.diary() == before
    assert "sync" in {each.reason for each in ProfileManager(other.home).backups("default")}


def test_a_missing_or_emptied_folder_deletes_nothing(pair):
    one, other = pair
    before = one.diary()
    shutil.move(one.folder, away := one.folder.with_name("away"))
    one.folder.mkdir()
    assert "is missing" in one.syncing.try_now().problems[0]
    assert not any(one.folder.iterdir())
    (one.folder / next(away.iterdir()).name).mkdir()
    settle(one, other)
    assert one.diary() == before
    assert one.own_files()


def _reworded(change):
    return lambda data: gzip.compress(change(gzip.decompress(data)))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data[:-9], "half copied"),
        (lambda data: b"", "half copied"),
        (_reworded(lambda text: text.replace(b'"stars":2.0', b'"stars":77')), "damaged"),
        (_reworded(lambda text: text.replace(b'\\"title\\"', b'\\"x\\"')), "damaged"),
        (
            _reworded(lambda text: text.replace(f'"matinee": {files.FORMAT}'.encode(), b'"matinee": 99')),
            "newer Matinee",
        ),
    ],
)
def test_an_unreadable_file_is_reported_and_read_once_it_is_fixed(pair, spoil, message):
    one, other = pair
    before, unchanged = other.diary(), {path: path.read_bytes() for path in one.own_files()}
    one.edits.rate(one.film(HEAT), 2)
    one.sync()
    (path,) = (path for path in one.own_files() if path.read_bytes() != unchanged[path])
    path.write_bytes(spoil(whole := path.read_bytes()))
    for _ in range(2):
        assert message in other.sync().problems[0]
    assert other.diary() == before
    path.write_bytes(whole)
    assert (other.sync().problems, other.record(HEAT).stars) == ((), 2)


@pytest.mark.parametrize("is_disk_image", [False, True])
def test_a_copied_data_folder_is_reported_and_loses_nothing(pair, tmp_path, is_disk_image):
    one, other = pair
    copy = copy_of(one, tmp_path / "copy")
    if is_disk_image:
        place, machine, _, *rest = copy.home.personal("sync")["default"]
        copy.home.remember_personal("sync", {"default": [place, machine, copy.home.folder.stat().st_ino, *rest]})
    edit(one, note="Original")
    edit(copy, note="Copy")
    one.sync()
    assert "same machine id" in copy.sync().notices[0]
    settle(one, other, copy)
    assert sorted(other.record(HEAT).viewings[0].note.split()) == ["Copy", "Original"]
    assert copy.own_files() != one.own_files()
    copy.close()


@pytest.mark.parametrize(("keep", "stars"), [("all", 2), ("this", None)])
def test_a_restore_pauses_syncing_until_the_person_chooses(pair, keep, stars):
    one, other = pair
    one.profile.back_up("import")
    one.edits.rate(one.film(HEAT), 2)
    settle(one, other)
    profile_manager = ProfileManager(one.home)
    profile_manager.restore("default", [each.reason for each in profile_manager.backups("default")].index("import") + 1)
    assert "backup was restored" in one.syncing.try_now().problems[0]
    assert (other.sync().received, other.record(HEAT).stars) == ((), 2)
    assert not one.sync(keep=keep).notices
    settle(one, other)
    assert other.record(HEAT).stars == stars


@pytest.mark.parametrize("way_on", ["all", "this", "join again"])
def test_undoing_a_join_does_not_empty_the_others_unasked(pair, way_on):
    one, other = pair
    before = one.diary()
    undo_join(other.profile)
    other.edits.add_list("Later")
    with pytest.raises(MatineeError, match="was undone"):
        other.sync()
    if way_on == "join again":
        other.syncing.leave()
        other.join()
    else:
        other.sync(keep=way_on)
    settle(one, other)
    assert one.diary()["films"] == ([] if way_on == "this" else before["films"])
    assert "Later" in one.lists()


def test_what_a_sync_received_can_be_seen_and_reversed(pair):
    one, other = pair
    one.edits.rate(one.film(HEAT), 2)
    edit(one, note="Secret")
    one.sync()
    assert other.sync().received == ("Heat (1995): rated ★★, viewing of 2024-01-01 changed (note)",)
    status = other.syncing.status()
    assert len(status.machines) == 1
    other.reverse_sync()
    settle(one, other)
    assert (one.record(HEAT).stars, one.record(HEAT).viewings[0].note) == (None, "Bank job")


def test_erasing_reaches_the_profile_at_once_and_the_folder_once_each_has_synced(pair):
    one, other = pair
    with one.profile.change("Notes"):
        one.profile.db.execute("UPDATE list_items SET note = 'Bank list'")
        one.profile.db.execute("UPDATE films SET wanted_note = 'Bank wish'")
    settle(one, other)
    one.edits.forget(one.film(HEAT))
    one.edits.delete_list(best(one))
    ProfileManager(one.home).erase()

    stored = b"".join(zlib.decompress(pages) for (pages,) in one.profile.db.execute("SELECT pages FROM replica"))
    assert b"Heat" in stored
    assert b"Bank" not in stored + one.profile.path.read_bytes()
    settle(one, other)
    assert not any(b"Bank" in gzip.decompress(path.read_bytes()) for path in one.folder.rglob("*.matinee"))


def test_the_commands_sync_by_themselves_and_undo_means_the_persons_own_change(run, refused, home, machine, tmp_path):
    other = machine()
    assert "not synced" in refused("sync")
    assert "separate from" in refused("sync", home.folder / "inside")
    assert "no folder" in refused("sync", tmp_path / "not" / "mounted")
    run("sync", other.folder)
    other.join()
    run("rate", "heat", 4)
    assert other.sync().received == ("Heat (1995): rated ★★★★",)
    other.edits.rate(other.film(ALIEN), 3)
    other.sync()
    assert run("undo").startswith("Undid: Rated Heat")
    assert [film["title"] for film in run("export", "--json")["films"]] == ["Alien"]
    status = run("sync", "--status", "--json")
    assert (len(status["machines"]), status["last"]["brought"]) == (1, ["Alien (1979): rated ★★★"])
    assert {path.suffix for path in other.folder.rglob("*") if path.is_file()} == {".matinee"}
    shutil.rmtree(other.folder)
    assert "is missing" in refused("sync")
    run("rate", "fargo", 5)
    assert "no longer syncs" in run("sync", "--leave")


@needs_lazy_imports
def test_a_command_on_an_unsynced_profile_imports_no_sync_code(run):
    run("rate", "alien", 3)
    loaded = process("rate", "heat", 4, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "engine.profiles.store.journal" in loaded
    assert not re.search(r"replica|engine\.sync\.|session\.syncing|feedparser", loaded)


def test_a_data_folder_that_looks_synced_gets_a_warning(home, refused):
    (home.folder.parent / ".stfolder").mkdir()
    assert "Move the data folder out" in refused("sync")


def as_json(machine):
    return export(machine.linked, "json")["matinee.json"]


def test_an_import_and_an_undo_keep_ids_and_times(machine, tmp_path):
    one, other = machine(), machine()
    one.log(HEAT, "2024-01-01", "First")
    one.edits.add_to_list(one.film(HEAT), "Best")
    one.profile.db.execute("UPDATE lasting SET changed = changed - 5000")
    before = as_json(one)
    swap(one, other, tmp_path)
    assert as_json(other) == before
    edit(one, note="Second")
    after = as_json(one)
    assert json.loads(after)["films"][0]["changed"] > json.loads(before)["films"][0]["changed"]
    one.profile.undo()
    assert as_json(one) == before
    one.profile.undo(redo=True)
    assert as_json(one) == after


def swap(source, target, tmp_path):
    return bring(target, tmp_path / "swap.json", as_json(source), earlier="replace")


def test_swapping_exports_doubles_nothing(machine, tmp_path):
    one, other = machine(), machine()
    one.log(HEAT, "2024-01-01", "Bnak job")
    one.edits.log(Film("Zzyx", 2001), Viewing("2024-02-01"))
    one.edits.add_to_list(one.film(HEAT), "Best")
    swap(one, other, tmp_path)
    stale = as_json(one)
    edit(other, date="2024-01-05", note="Bank job")
    other.edits.retitle(other.film("Zzyx (2001)"), Film("Zyzzyx", 2002))
    other.edits.edit_list(best(other), name="Better")
    for source, target in [(other, one), (one, other)] * 2:
        swap(source, target, tmp_path)
    bring(one, tmp_path / "stale.json", stale)
    for each in (one, other):
        assert [(viewing.date, viewing.note) for viewing in each.record(HEAT).viewings] == [("2024-01-05", "Bank job")]
        assert (len(each.titles()), len(each.lists())) == (2, 1)


@pytest.mark.parametrize("earlier_first", [True, False])
def test_swapping_exports_keeps_two_edits_of_one_note(machine, tmp_path, earlier_first):
    one, other = machine(), machine()
    one.log(HEAT, "2024-01-01", "First")
    swap(one, other, tmp_path)
    edit(one, note="Mine")
    one.profile.db.execute("UPDATE lasting SET changed = changed - 1")  # the two may fall in one millisecond
    edit(other, note="Theirs")
    for source, target in [(one, other), (other, one), (one, other), (other, one)][not earlier_first :]:
        swap(source, target, tmp_path)
    for each in (one, other):
        assert [sorted(viewing.note.split()) for viewing in each.record(HEAT).viewings] == [["Mine", "Theirs"]]
