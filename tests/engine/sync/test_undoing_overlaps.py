"""Undo leaves what another machine recorded independently, whichever of the two machines undoes."""

import pytest

from engine.catalogue.film import Film
from engine.profiles.viewing import Viewing
from tests.engine.sync.feeds import EXPORT
from tests.engine.sync.machines import ALIEN, FARGO, HEAT, copy_files, edit, entries, join, settle
from tests.support import bring

LOG = "Title,Year,Date,Rating,Notes\nHeat,1995,2024-03-15,4.5,the diner\nFargo,1996,2024-03-22,4,snow\n"
LOG += "Alien,1979,2024-04-02,5,scary\n"


@pytest.fixture(params=["first to join", "second to join", "first to sync", "second to sync"])
def apart(request, machine):
    """The machine that will undo, the other one, and a function that brings their changes together."""
    pair = machine(), machine()
    is_joined = request.param.endswith("sync")
    if is_joined:
        join(*pair)
    this, other = pair if request.param.startswith("first") else reversed(pair)
    return this, other, lambda: (settle if is_joined else join)(*pair)


def undo(this, other, *, redo=False):
    this.profile.undo(redo=redo)
    settle(this, other)


def test_the_same_import_on_both(apart, tmp_path):
    this, other, meet = apart
    for each in (this, other):
        bring(each, tmp_path / "diary.csv", EXPORT)
    meet()
    before = other.diary()
    undo(this, other)
    assert (other.diary(), this.profile.was_reversed_in_part) == (before, True)
    undo(this, other, redo=True)
    assert other.diary() == before


def test_an_import_of_viewings_that_the_other_machine_logged(apart, tmp_path):
    this, other, meet = apart
    other.log(HEAT, "2024-03-15", "the diner", stars=4.5)
    other.log(ALIEN, "2024-04-02", "mine", stars=5)
    bring(this, tmp_path / "log.csv", LOG)
    meet()
    undo(this, other)
    assert other.titles() == ["Alien", "Heat"]
    for title, stars, note in ((HEAT, 4.5, "the diner"), (ALIEN, 5, "mine")):
        (viewing,) = other.record(title).viewings
        assert (other.record(title).stars, viewing.stars) == (stars, stars)
        assert note in viewing.note.split("\n\n")


@pytest.mark.parametrize("stars", [2, 5])
@pytest.mark.parametrize("is_later", [True, False])
def test_a_rating_falls_back_to_the_other_machines(apart, stars, is_later):
    this, other, meet = apart
    for each, rating in [(other, 5), (this, stars)][:: 1 if is_later else -1]:
        each.edits.rate(each.film(HEAT), rating)
    meet()
    undo(this, other)
    assert other.record(HEAT).stars == 5


@pytest.mark.parametrize("viewing_kept", ["this", "other"])
def test_the_same_viewing_on_both(apart, viewing_kept, monkeypatch):
    this, other, meet = apart
    ids = iter(["1" * 15, "2" * 15][:: 1 if viewing_kept == "this" else -1])
    monkeypatch.setattr("engine.profiles.replica.capture._random_id", lambda: next(ids))
    for each in (this, other):
        each.log(HEAT, "2024-01-01", "Bank job", stars=4, tags=("cinema",))
    meet()
    undo(this, other)
    (viewing,) = other.record(HEAT).viewings
    assert (other.record(HEAT).stars, viewing.stars, viewing.note, viewing.tags) == (4, 4, "Bank job", ("cinema",))
    assert this.profile.was_reversed_in_part


def test_the_same_mark_and_list_on_both(apart):
    this, other, meet = apart
    for each in (this, other):
        each.edits.mark(each.film(HEAT), "wanted", True)
        each.edits.add_to_list(each.film(HEAT), "Best")
    this.edits.add_to_list(this.film(FARGO), "Best")
    meet()
    while this.profile.next_change():
        undo(this, other)
    assert (other.titles(), other.record(HEAT).wanted, other.lists()) == (["Heat"], True, {"Best": ["Heat"]})


@pytest.mark.parametrize("has_id", ["this", "other"])
def test_two_records_of_one_film(apart, has_id):
    this, other, meet = apart
    for each, name in ((this, "this"), (other, "other")):
        each.edits.log(Film("Zzyx", 2001, tmdb=7 if name == has_id else None), Viewing("2024-01-01", 4, "Odd"))
    meet()
    undo(this, other)
    (record,) = other.profile.records.values()
    assert (record.stars, [(each.stars, each.note) for each in record.viewings]) == (4, [(4, "Odd")])


@pytest.mark.parametrize("had_the_film", [True, False])
def test_undo_before_the_other_machines_join_has_arrived(machine, tmp_path, had_the_film):
    this, other = machine(folder=None), machine(folder=None)
    for each in (this, other):
        if had_the_film:
            each.edits.mark(each.film(HEAT), "liked", True)
        bring(each, tmp_path / "diary.csv", EXPORT)
    this.join()
    copy_files(this, other)
    other.join()
    before = other.diary()
    undo(this, other)
    assert other.diary() == before


def test_undo_after_a_redo_of_what_the_other_machine_has_recorded_meanwhile(machine, tmp_path):
    this, other = join(machine(), machine())
    bring(this, tmp_path / "diary.csv", EXPORT)
    settle(this, other)
    undo(this, other)
    bring(other, tmp_path / "diary.csv", EXPORT)
    settle(this, other)
    before = other.diary()
    undo(this, other, redo=True)
    undo(this, other)
    assert other.diary() == before


def test_changes_to_different_fields_are_still_undone_one_by_one(machine):
    this, other = join(machine(), machine())
    this.log(HEAT, "2024-01-01", "Bank job", stars=4)
    settle(this, other)
    for stars in (3, 2):
        this.edits.rate(this.film(HEAT), stars)
    other.edits.mark(other.film(HEAT), "liked", True)
    edit(other, tags=("cinema",))
    settle(this, other)
    for stars in (3, 4):
        undo(this, other)
        assert (other.record(HEAT).stars, other.record(HEAT).liked) == (stars, True)
    assert entries(other, HEAT) == [("2024-01-01", "Bank job")]
