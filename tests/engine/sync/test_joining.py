"""A join shows what it would do, never deletes, and never merges two people's diaries without asking."""

import gzip
from contextlib import closing
from datetime import datetime, timedelta

import pytest

from engine.errors import MatineeError
from engine.profiles.editing import edits
from engine.profiles.manage.profile_manager import ProfileManager
from engine.sync.join_plan import DiaryChoice
from tests.engine.sync.feeds import EXPORT
from tests.engine.sync.machines import ALIEN, FARGO, HEAT, copy_files, entries, join, settle
from tests.support import bring, moves_an_open_file


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def rename(machine, name):
    ProfileManager(machine.home).rename(machine.profile.name, name)
    machine.reopen()


@pytest.fixture
def stranger(machine):
    stranger = machine()
    stranger.log(HEAT, "2024-01-01", "Their secret", stars=1)
    stranger.join()
    return stranger


def test_a_script_is_shown_the_other_diary_and_nothing_is_written(run, refused, stranger):
    run("log", "fargo", "--note", "My secret")
    run("rate", "heat", 5)
    before = contents(stranger.folder)
    message = refused("sync", stranger.folder)
    for expected in ("“default” on", "1 viewing, 1 rating", "2024-01-01 Heat (1995) ★", "★★★★★ (was ★)", "--yes"):
        assert expected in message
    assert "secret" not in message
    assert (contents(stranger.folder), run("sync", "--status", "--json")["folder"]) == (before, None)
    run("sync", stranger.folder, "--yes")
    stranger.sync()
    assert stranger.titles() == ["Fargo", "Heat"]


def test_two_people_called_default_keep_separate_diaries_in_one_folder(run, refused, stranger, machine):
    run("log", "fargo", "--note", "My secret")
    run("sync", stranger.folder, "--separate")
    assert (stranger.sync().received, stranger.sync().problems, run("sync", "--json")["brought"]) == ((), (), [])
    run("sync", stranger.folder, "--separate")
    second = machine()
    assert [each.name for each in second.plan().diaries] == ["default", "default (2)"]
    second.join(diary="default (2)")
    assert second.titles() == ["Fargo"]
    run("profile", "add", "Other")
    assert "--diary 'default (2)'" in refused("sync", stranger.folder, "--profile", "Other", "--yes")
    assert "does not name exactly one diary" in refused("sync", stranger.folder, "--profile", "Other", "--diary", "x")


@moves_an_open_file
def test_a_renamed_profile_is_found_under_its_new_name(stranger, machine):
    rename(stranger, "Home")
    stranger.sync()
    second, third = machine(), machine()
    rename(second, "home")
    second.join()
    assert second.titles() == ["Heat"]
    assert isinstance(third.syncing.plan_join(third.folder), DiaryChoice)
    assert third.plan().must_ask
    assert not third.plan(diary="Home").must_ask


def test_only_an_empty_side_or_the_same_entries_need_no_question(machine, tmp_path):
    first, same, empty, more = (machine() for _ in range(4))
    for each in (first, same, more):
        bring(each, tmp_path / "diary.csv", EXPORT)
        each.log("Jaws (1975)", "2024-05-05", "Shark")
    more.log(ALIEN, "2024-06-06")
    first.join()
    assert [each.plan().must_ask for each in (same, empty, more)] == [False, False, True]


@pytest.mark.parametrize("way", ["merge", "separate"])
def test_diaries_that_were_started_apart_do_not_merge_when_they_meet(machine, way):
    one, other = machine(folder=None), machine(folder=None)
    one.log(HEAT, "2024-01-01", "One's")
    other.log(FARGO, "2024-02-02", "Other's")
    one.join()
    other.join()
    copy_files(one, other)
    copy_files(other, one)
    for each in (one, other):
        assert "belongs to another diary" in each.sync().problems[0]
        assert len(each.titles()) == 1
    assert other.plan().must_ask
    if way == "merge":
        other.join()
        settle(one, other)
        assert (one.titles(), one.sync().problems, other.sync().problems) == (["Fargo", "Heat"], (), ())
    else:
        other.join(separate=True)
        assert (other.sync().problems, other.titles()) == ((), ["Fargo"])
        assert {path.parents[1].name for path in other.own_files()} == {"diary-default (2)"}


def test_an_empty_machine_that_joined_too_early_gets_the_diary_when_it_arrives(machine):
    one, other = machine(folder=None), machine(folder=None)
    one.log(HEAT, "2024-01-01")
    one.join()
    other.join()
    settle(one, other)
    assert (other.titles(), one.sync().problems) == (["Heat"], ())


def test_a_diary_that_has_only_partly_arrived_is_not_taken_for_empty(stranger, machine):
    other = machine()
    other.log(FARGO, "2024-02-02")
    first, *rest = stranger.own_files()
    for path in rest:
        path.unlink()
    assert other.plan().must_ask
    first.rename(first.with_name(f".{first.name}.icloud"))
    with pytest.raises(MatineeError, match="not here yet"):
        other.plan()


@pytest.mark.parametrize("emptied", ["before joining", "after joining first", "after leaving"])
def test_emptying_one_machine_and_joining_deletes_nothing(machine, tmp_path, emptied):
    full, other = machine(), machine()
    for each in (full, other):
        bring(each, tmp_path / "diary.csv", EXPORT)
    before = full.diary()
    if emptied == "after joining first":
        other.join()
    elif emptied == "after leaving":
        join(full, other)
        other.syncing.leave()
    for title in (HEAT, ALIEN, FARGO):
        other.edits.forget(other.film(title))
    other.syncing.try_now()
    join(full, other)
    assert other.diary() == before
    other.profile.undo()
    assert entries(other) == [("2024-03-01", "Snow")]


@pytest.mark.parametrize("joined_first", [True, False])
def test_one_film_on_one_day_with_different_stars_keeps_both(machine, joined_first):
    one, other = machine(), machine()
    if joined_first:
        join(one, other)
    one.log(HEAT, "2024-01-01", stars=2)
    other.log(HEAT, "2024-01-01", stars=5)
    join(one, other)
    assert sorted(each.stars for each in one.record(HEAT).viewings) == [2, 5]


def test_imported_stars_that_a_join_replaces_are_shown(machine, tmp_path):
    one, other = machine(), machine()
    bring(one, tmp_path / "diary.csv", EXPORT)
    bring(other, tmp_path / "diary.csv", EXPORT.replace(",4,", ",2,"))
    one.join()
    plan = other.plan()
    assert plan.must_ask and any("viewing of 2024-01-01 changed (★★" in line for line in plan.preview)


def test_a_restored_profile_says_that_it_no_longer_syncs(run, tmp_path):
    run("rate", "heat", 4)
    run("sync", tmp_path / "shared")
    run("profile", "delete", "default")
    assert f"no longer syncs. `matinee sync {tmp_path / 'shared'}`" in run("profile", "restore", "default")
    run("sync", tmp_path / "shared")
    assert len(list((tmp_path / "shared").glob("*/*"))) == 1


@pytest.mark.parametrize("action", ["rate", "log"])
def test_a_later_action_wins_over_a_fast_clock(machine, monkeypatch, action):
    fast, other = join(machine(), machine())
    ahead = datetime.now() + timedelta(3)
    with monkeypatch.context() as patch:
        patch.setattr(edits, "_now", lambda: ahead.isoformat()[:19])
        if action == "rate":
            fast.edits.rate(fast.film(HEAT), 1)
        else:
            fast.log(HEAT, ahead.date().isoformat(), stars=1)
    settle(fast, other)
    other.log(HEAT, datetime.now().date().isoformat(), stars=5)
    settle(fast, other)
    assert fast.record(HEAT).stars == 5


def test_a_file_that_icloud_has_evicted_is_reported_and_read_once_it_is_back(stranger, machine):
    with closing(machine()) as other:
        other.join()
        before = contents(stranger.folder)
        stranger.edits.rate(stranger.film(HEAT), 3)
        stranger.sync()
        (path,) = (each for each in stranger.own_files() if each.read_bytes() != before[each])
        content, placeholder = path.read_bytes(), path.with_name(f".{path.name}.icloud")
        path.rename(placeholder).write_bytes(b"bplist00")
        for _ in range(2):
            assert "is not here yet" in other.sync().problems[0]
        placeholder.rename(path).write_bytes(content)
        assert (other.sync().problems, other.record(HEAT).stars) == ((), 3)


def test_a_header_with_odd_fields_counts_as_damage(stranger, machine):
    other = machine()
    other.join()
    path = stranger.own_files()[0]
    path.write_bytes(gzip.compress(b'{"matinee": 2, "machine": "a", "name": "b", "diary": 7}\n'))
    assert "damaged" in other.sync().problems[0]


def test_a_sync_that_also_meets_an_empty_diary_still_names_the_sender(machine):
    one, other = join(machine(folder=None), machine(folder=None))
    early = machine(folder=None)
    early.join()
    other.log(FARGO, "2024-02-02")
    other.sync()
    copy_files(other, one)
    copy_files(early, one)
    result = one.sync()
    assert (result.problems, result.news.startswith("Synced with")) == ((), True)
