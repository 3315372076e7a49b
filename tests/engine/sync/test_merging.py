"""Merging what two machines did separately, before or after joining."""

import re
from contextlib import closing
from datetime import date, timedelta

import pytest

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.exporting.exporter import export
from engine.importing.importer import import_batch
from engine.importing.services import letterboxd_feed
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.viewing import Viewing
from tests.engine.sync.feeds import EXPORT, HEADER, REVIEW, feed, item
from tests.engine.sync.machines import ALIEN, FARGO, HEAT, copy_files, copy_of, edit, entries, join, settle, undo_join
from tests.support import bring, process


def follow(machine, *items):
    return import_batch(machine.linked, letterboxd_feed.read(feed(*items), "ann"))


@pytest.mark.parametrize("deleter_first", [True, False])
@pytest.mark.parametrize("missed", ["rating", "viewing"])
def test_a_deleted_film_comes_back_whole_for_an_edit_that_it_missed(machine, missed, deleter_first):
    one, other = machine(), machine()
    one.log(FARGO, "2024-03-01", "Snow", stars=3)
    one.edits.mark(one.film(FARGO), "liked", True)
    join(one, other)
    one.edits.forget(one.film(FARGO))
    if missed == "rating":
        other.edits.rate(other.film(FARGO), 5)
    else:
        other.log(FARGO, "2024-04-01", "Again")
    settle(*((one, other) if deleter_first else (other, one)))
    assert entries(one) == [("2024-03-01", "Snow"), *[("2024-04-01", "Again")] * (missed == "viewing")]
    assert (one.record(FARGO).stars, one.record(FARGO).liked) == (5 if missed == "rating" else 3, True)
    one.edits.forget(one.film(FARGO))
    other.edits.mark(other.film(FARGO), "wanted", True)
    settle(one, other)
    assert (other.record(FARGO).watched, other.record(FARGO).wanted) == (False, True)


def test_a_late_machine_does_not_bring_back_what_was_deleted_since(machine):
    one, other, late = (machine(folder=None) for _ in range(3))
    one.log(FARGO, "2024-03-01", "Snow", stars=3)
    join(one, other, late)
    other.edits.rate(other.film(FARGO), 5)
    other.sync()
    copy_files(other, late)
    late.sync()
    one.edits.forget(one.film(FARGO))
    settle(one, other)
    one.edits.delete_viewing(one.film(FARGO), one.record(FARGO).viewings[0])
    settle(one, other, late)
    assert (entries(one), one.record(FARGO).stars) == ([], 5)


def test_a_new_rating_does_not_bring_back_one_deleted_viewing(machine):
    one, other = machine(), machine()
    one.log(FARGO, "2024-03-01", "Snow", stars=3)
    join(one, other)
    one.edits.delete_viewing(one.film(FARGO), one.record(FARGO).viewings[0])
    other.edits.rate(other.film(FARGO), 5)
    settle(one, other)
    assert (entries(one), one.record(FARGO).stars) == ([], 5)


@pytest.mark.parametrize("origin", ["logged", "export", "sheet"])
def test_a_date_corrected_before_joining_is_shown_and_easy_to_fix(machine, tmp_path, origin):
    one = machine()
    if origin == "logged":
        one.log(FARGO, "2024-03-01", "Snow")
    else:
        sheet = "Title,Year,Date,Note\nFargo,1996,2024-03-01,Snow\n"
        bring(one, tmp_path / "diary.csv", EXPORT if origin == "export" else sheet)
    with closing(copy_of(one, tmp_path / "copy")) as copy:
        edit(copy, FARGO, date="2024-04-01")
        one.join()
        plan = copy.plan()
        assert plan.must_ask and all(day in "".join(plan.preview) for day in ("2024-03-01", "2024-04-01"))
        notices = "".join(copy.syncing.join(plan).notices)
        if len(entries(copy)) == 2:
            assert "may be the same one" in "".join(plan.preview)
            (old,) = (each for each in copy.record(FARGO).viewings if each.date == "2024-03-01")
            assert re.search(rf"2024-03-01[ ★]* \(id {old.id}\)", notices)
            copy.edits.delete_viewing(copy.film(FARGO), old)
        settle(one, copy)
    assert entries(one) == [("2024-04-01", "Snow")]


def test_an_entry_that_the_feed_gave_another_date_is_one_viewing(machine):
    one, other = machine(), machine()
    follow(one, item(1, "Fargo", 1996, "2024-03-01"))
    one.join()
    for each in (one, other):
        follow(each, item(1, "Fargo", 1996, "2024-04-01"))
    join(one, other)
    assert entries(one) == [("2024-04-01", "")]
    for each in (one, other):
        follow(each, item(1, "Fargo", 1996, "2024-05-01"))
    settle(one, other)
    assert entries(one) == [("2024-05-01", "")]


@pytest.mark.parametrize("joined_first", [True, False])
def test_a_note_joins_the_viewing_of_its_own_day(machine, joined_first):
    one, other = machine(), machine()
    if joined_first:
        join(one, other)
    one.log(FARGO, "2024-03-01")
    one.syncing.try_now(receive=False)
    edit(one, FARGO, date="2024-04-01")
    one.log(FARGO, "2024-03-01")
    other.log(FARGO, "2024-03-01", "Snow")
    join(one, other)
    assert entries(one) == [("2024-03-01", "Snow"), ("2024-04-01", "")]


def test_a_film_seen_twice_on_one_day_stays_twice(machine):
    one, other, third = join(machine(), machine(), machine())
    for note in ("Morning", "Evening"):
        one.log(FARGO, "2024-03-01", note)
    other.log(FARGO, "2024-03-01", "Evening")
    settle(one, other, third)
    assert entries(third) == [("2024-03-01", "Evening"), ("2024-03-01", "Morning")]
    third.log(FARGO, "2024-03-01", "Evening")
    settle(one, other, third)
    assert len(entries(one)) == 3


@pytest.mark.parametrize("day", ["", "2024-01-01"])
@pytest.mark.parametrize("tmdb", ["", "<tmdb:movieId xmlns:tmdb='https://themoviedb.org'>949</tmdb:movieId>"])
def test_a_feed_and_an_export_give_one_viewing_with_one_note(machine, tmp_path, day, tmdb):
    one, other = machine(), machine()
    follow(one, item(1, "Heat", 1995, day, review=REVIEW).replace("<guid", tmdb + "<guid"))
    row = f'2024-01-02,Heat,1995,https://boxd.it/a,4,,"It\'s <i>good</i>.\n\nLong.",,{day}\n'
    bring(other, tmp_path / "reviews.csv", HEADER + row)
    join(one, other)
    assert [note.count("good") for _, note in entries(one, HEAT)] == [1]


@pytest.mark.parametrize("corrector_first", [True, False])
def test_a_join_keeps_what_only_one_side_has(machine, tmp_path, corrector_first):
    one, other = machine(), machine()
    for each in (one, other):
        bring(each, tmp_path / "diary.csv", EXPORT)
        each.edits.add_to_list(each.film(HEAT), "Best")
    edit(other, note="Too long", tags=())
    other.edits.delete_viewing(other.film(ALIEN), other.record(ALIEN).viewings[0])
    other.edits.forget(other.film(FARGO))
    other.edits.remove_from_list(other.film(HEAT), other.edits.find_list("Best"))
    join(*((other, one) if corrector_first else (one, other)))
    ((_, note),) = entries(one, HEAT)
    assert (sorted(note.split("\n\n")), one.record(HEAT).tags) == (["Bank job", "Too long"], ("cinema",))
    assert (entries(one, ALIEN), entries(one)) == ([("2024-02-01", "Cat")], [("2024-03-01", "Snow")])
    assert (one.record(FARGO).stars, one.lists()) == (5, {"Best": ["Heat"]})


def test_what_was_logged_before_joining_is_new_on_every_machine(machine):
    one, other = machine(), machine()
    one.log(FARGO, "2019-05-05")
    other.edits.rate(other.film(FARGO), 5)
    for each in join(one, other):
        assert "2019-05-05" in export(each.linked, "letterboxd", str(date.today() - timedelta(1)))["diary.csv"]


def test_adding_a_film_to_a_list_does_not_conflict_with_reordering_it(machine):
    one, other = machine(), machine()
    for title in (HEAT, ALIEN, FARGO):
        one.edits.add_to_list(one.film(title), "Top")
    join(one, other)
    one.edits.move_in_list(one.film(HEAT), one.edits.find_list("Top"), 3)
    other.edits.add_to_list(other.film("Jaws (1975)"), "Top", position=3)
    settle(one, other)
    assert one.lists() == {"Top": ["Alien", "Jaws", "Fargo", "Heat"]}


def test_a_description_with_and_without_html_is_not_repeated(machine):
    one, other = machine(), machine()
    for each, text in ((one, '<b>Cops</b> &amp; <a href="https://x.example">robbers</a>'), (other, None)):
        each.edits.add_list("Top")
        each.edits.edit_list(each.edits.find_list("Top"), description=text or "Cops & robbers (https://x.example)")
    join(one, other)
    assert one.edits.find_list("Top").description == "Cops & robbers (https://x.example)"


def test_a_joined_profile_moves_only_to_a_folder_that_has_its_diary(machine, tmp_path):
    (one,) = join(machine())
    with pytest.raises(MatineeError, match="--leave"):
        one.join(tmp_path / "mistyped")
    assert (one.syncing.status().folder, (tmp_path / "mistyped").exists()) == (one.folder, False)
    moved = one.folder.rename(tmp_path / "moved")
    assert "no longer syncs through" in one.join(moved).notices[0]


def test_machines_with_the_same_name_are_distinguished_and_a_deletion_is_reported_once(machine):
    one, other, third = machine(), machine(), machine()
    one.edits.log(Film("Zzyx", 2001), Viewing("2024-01-01"))
    join(one, other, third)
    assert len({str(each).partition(":")[0] for each in other.syncing.status().machines}) == 2
    one.edits.forget(one.film("Zzyx (2001)"))
    one.sync()
    synced = other.sync()
    assert synced.received == ("Zzyx (2001): deleted",)
    assert one.syncing.status().machine in synced.label


@pytest.mark.parametrize("cause", ["restore", "undo"])
def test_what_keeping_this_machine_removes_from_the_others_is_shown_first(machine, cause):
    one, other = machine(), machine()
    one.log(FARGO, "2024-03-01")
    if cause == "restore":
        join(one, other)
        other.profile.back_up("import")
        one.log(FARGO, "2024-04-01")
        settle(one, other)
        profile_manager = ProfileManager(other.home)
        profile_manager.restore(
            "default", [each.reason for each in profile_manager.backups("default")].index("import") + 1
        )
    else:
        join(one, other)
        undo_join(other.profile)
    losses = other.syncing.losses()
    assert losses == [f"Fargo (1996): {'viewing of 2024-04-01 deleted' if cause == 'restore' else 'deleted'}"]
    other.sync(keep="this")
    assert list(one.sync().received) == losses


def test_the_command_says_what_the_others_lose(run, home, machine):
    other = machine()
    other.log(FARGO, "2024-03-01")
    other.join()
    run("sync", other.folder)
    with closing(ProfileManager(home).open()) as profile:
        undo_join(profile)
    assert "Fargo (1996): deleted" in process("sync", "--keep", "this").stderr
