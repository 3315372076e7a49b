"""Undo is for this machine's changes. Reversing a sync is an action of its own."""

import pytest

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.viewing import Viewing
from tests.engine.sync.machines import ALIEN, FARGO, HEAT, edit, entries, join, settle


@pytest.fixture
def pair(machine):
    one, other = join(machine(), machine())
    one.log(HEAT, "2024-01-01", "Bank job", stars=4, tags=("cinema",))
    settle(one, other)
    return one, other


def test_undo_skips_a_sync(run, machine):
    other = machine()
    run("log", "heat", "--note", "Bank job")
    run("sync", other.folder)
    other.join()
    run("diary", "delete", 1)
    other.log(FARGO, "2024-03-01", "Snow")
    other.sync()
    run("diary", "list")
    assert run("undo").startswith("Undid: Deleted")
    assert {each["note"] for each in run("diary", "list", "--json")} == {"Bank job", "Snow"}
    assert run("undo").startswith("Undid: Logged Heat")
    run("rate", "casino", 3)
    other.sync()
    assert (other.titles(), entries(other)) == (["Casino", "Fargo"], [("2024-03-01", "Snow")])


def test_undo_reverses_only_this_machines_fields_and_redo_survives_a_sync(pair):
    one, other = pair
    edit(one, note="Mine", tags=("cinema", "mine"), date="2024-01-02")
    edit(other, note="Theirs", tags=("cinema", "theirs"), rewatch=True)
    settle(one, other)
    one.profile.undo()
    other.edits.mark(other.film(HEAT), "liked", True)
    settle(one, other)
    (viewing,) = other.record(HEAT).viewings
    assert (viewing.date, viewing.tags, viewing.rewatch) == ("2024-01-01", ("cinema", "theirs"), True)
    assert viewing.note == "Theirs"
    one.profile.undo(redo=True)
    (viewing,) = one.record(HEAT).viewings
    assert (viewing.date, viewing.note, one.record(HEAT).liked) == ("2024-01-02", "Mine\n\nTheirs", True)


def test_a_rating_that_another_machine_has_replaced_stays(pair):
    one, other = pair
    one.edits.rate(one.film(HEAT), 2)
    settle(one, other)
    other.edits.rate(other.film(HEAT), 5)
    settle(one, other)
    one.profile.undo()
    assert (one.record(HEAT).stars, one.profile.was_reversed_in_part) == (5, True)


def test_undoing_a_films_first_entry_keeps_what_others_have_added_to_it(pair):
    one, other = pair
    other.log(HEAT, "2024-02-02", "Again")
    other.edits.add_to_list(other.film(HEAT), "Best")
    settle(one, other)
    one.profile.undo()
    settle(one, other)
    assert (entries(other, HEAT), other.record(HEAT).stars) == ([("2024-02-02", "Again")], None)
    assert other.lists() == {"Best": ["Heat"]}


def test_undoing_a_new_list_keeps_the_films_that_others_put_on_it(pair):
    one, other = pair
    one.edits.add_to_list(one.film(HEAT), "Best")
    settle(one, other)
    other.edits.add_to_list(other.film(ALIEN), "Best")
    settle(one, other)
    one.profile.undo()
    settle(one, other)
    assert other.lists() == {"Best": ["Alien"]}


def test_undoing_a_deletion_that_a_sync_has_already_reversed_doubles_nothing(pair):
    one, other = pair
    one.edits.delete_viewing(one.film(HEAT), one.record(HEAT).viewings[0])
    edit(other, date="2024-01-09")
    settle(one, other)
    one.profile.undo()
    assert entries(one, HEAT) == [("2024-01-09", "Bank job")]


@pytest.mark.parametrize("was_sent", [True, False])
def test_redo_finds_a_film_that_a_sync_has_brought_meanwhile(pair, was_sent):
    one, other = pair
    one.edits.rate(one.film(ALIEN), 2)
    if was_sent:
        settle(one, other)
    one.profile.undo()
    settle(one, other)
    other.log(ALIEN, "2024-02-02")
    settle(one, other)
    one.profile.undo(redo=True)
    assert (one.titles(), one.record(ALIEN).stars, len(entries(one, ALIEN))) == (["Alien", "Heat"], 2, 1)


def test_a_sync_that_removes_much_says_so_and_can_be_reversed_later(run, refused, machine):
    other = machine()
    run("sync", other.folder)
    other.join()
    films = [Film(f"Zzyx {letter}", 2001) for letter in "abcdef"]
    for film in films:
        other.edits.log(film, Viewing("2024-01-01", note="Kept"))
    other.sync()
    run("sync")
    for film in films:
        other.edits.forget(film)
    other.sync()
    message = refused("diary", "delete", 999)
    assert "removed 6 viewings" in message and "matinee sync --undo" in message
    run("rate", "heat", 4)
    message = refused("sync", "--undo")
    assert "Zzyx f (2001): added, viewing of 2024-01-01 added" in message and "--yes" in message
    assert run("diary", "list", "--json") == []
    run("sync", "--undo", "--yes")
    other.sync()
    assert (len(other.titles()), entries(other, "Zzyx a (2001)")) == (7, [("2024-01-01", "Kept")])
    assert run("undo", "--yes").startswith("Undid: Reversed")


def test_reversing_a_deletion_finds_the_film_that_was_recorded_again_since(pair):
    one, other = pair
    one.profile.undo()
    settle(one, other)
    other.edits.rate(other.film(HEAT), 2)
    other.reverse_sync()
    settle(one, other)
    assert (one.titles(), entries(one, HEAT), one.record(HEAT).stars) == (["Heat"], [("2024-01-01", "Bank job")], 2)


def test_reversing_again_goes_further_back(pair):
    one, other = pair
    one.log(FARGO, "2024-03-01")
    settle(one, other)
    for title in ("Fargo", "Heat"):
        assert other.syncing.next_reversal().changes[0].startswith(title)
        other.reverse_sync()
    with pytest.raises(MatineeError, match="no sync to reverse"):
        other.reverse_sync()


def test_reversing_a_join_leaves_the_folder_and_the_others_keep_everything(pair, machine):
    one, _ = pair
    newcomer = machine()
    newcomer.log(FARGO, "2024-03-01")
    newcomer.join()
    newcomer.reverse_sync()
    one.sync()
    assert (newcomer.titles(), newcomer.syncing.status().folder) == (["Fargo"], None)
    assert entries(one, HEAT) == [("2024-01-01", "Bank job")]


def test_a_join_that_cannot_be_reversed_goes_on_syncing(pair, machine):
    newcomer = machine()
    newcomer.join()
    reversal = newcomer.syncing.next_reversal()
    newcomer.profile.db.execute("PRAGMA query_only = ON")
    with pytest.raises(MatineeError, match="Nothing was saved"):
        newcomer.syncing.reverse(reversal)
    assert newcomer.syncing.status().folder == newcomer.folder
