from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.compiler.compile import compile_library
from engine.errors import MatineeError
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.records import MARKS
from engine.profiles.viewing import Viewing
from engine.recommend.recommender import Methods
from engine.state.session_state import SessionState
from engine.stats.figures import statistics
from tests.engine.profiles.strategies import apply_edit, edits
from tests.support import Diarist, bring, examples, exported, films, unsaved


@pytest.fixture
def other(small_edition, tmp_path):
    return Methods(compile_library(small_edition, tmp_path / "other", preview=True))


def test_rating_is_not_viewing_and_logging_takes_a_film_off_the_watchlist(diarist):
    heat = diarist.finder.exactly("heat")
    diarist.edits.mark(heat, "wanted", True)
    diarist.edits.rate(heat, 4)
    assert (films(diarist)["Heat"]["viewings"], films(diarist)["Heat"]["watchlist"]) == ([], True)
    diarist.edits.log(heat, Viewing("2020-01-01"))
    assert (films(diarist)["Heat"]["stars"], films(diarist)["Heat"]["watchlist"]) == (4, False)


def test_logging_an_old_viewing_leaves_the_present_rating(diarist):
    heat = diarist.finder.exactly("heat")
    diarist.edits.log(heat, Viewing("2020-01-01", 3))
    diarist.edits.log(heat, Viewing("2024-01-01", 5))
    diarist.edits.log(heat, Viewing("2010-01-01", 1))
    assert films(diarist)["Heat"]["stars"] == 5


@examples(60)
@given(st.lists(edits, max_size=25))
def test_undo_retraces_every_state_and_redo_returns(starter, steps):
    diarist = unsaved(starter)
    states = [exported(diarist)]
    for step in steps:
        before = diarist.profile.revision
        with suppress(MatineeError):
            apply_edit(diarist, step)
        if diarist.profile.revision != before:
            states.append(exported(diarist))
    for state in reversed(states[:-1]):
        diarist.profile.undo()
        assert exported(diarist) == state
    assert diarist.profile.next_change() is None
    for state in states[1:]:
        diarist.profile.undo(redo=True)
        assert exported(diarist) == state


def test_two_programs_on_one_profile_lose_nothing_and_double_nothing(diarist, home, starter):
    second = Diarist(starter.library, ProfileManager(home).open())
    heat = diarist.finder.exactly("heat")
    for each, mark in zip((diarist, second) * 2, MARKS, strict=True):
        each.edits.mark(heat, mark, True)
    (film,) = exported(diarist)["films"]
    assert film["seen"] and film["liked"] and film["hidden"] and film["watchlist"]


def test_a_change_of_library_loses_nothing_and_links_own_films(diarist, other, starter):
    for title in ("Jumanji", "Heat", "Barbie (2023)"):
        diarist.edits.log(diarist.finder.exactly(title, new="(" in title), Viewing("2024-01-01", 4, title))
    before = exported(diarist)
    moved = films(Diarist(other.library, diarist.profile))
    assert {title: film["movielens"] for title, film in moved.items()} == {"Jumanji": None, "Heat": 1, "Barbie": 4}
    assert all(film["stars"] == 4 and film["viewings"][0]["note"].startswith(title) for title, film in moved.items())
    assert exported(Diarist(starter.library, diarist.profile)) == before


def test_a_film_with_no_year_waits_for_review(diarist, other):
    diarist.edits.rate(diarist.finder.exactly("Barbie", new=True), 4)
    moved = Diarist(other.library, diarist.profile)
    (row,) = moved.linked.links.pending[1]
    moved.edits.correct(moved.linked.film(moved.profile.records[1]), moved.linked.film_at(row))
    assert (films(moved)["Barbie"]["year"], films(moved)["Barbie"]["recorded"]) == (2023, {"title": "Barbie"})


def test_a_library_opened_for_one_call_stores_no_links(run, diarist, small_edition):
    run("rate", "heat", 4)
    before = diarist.profile.db.execute("SELECT * FROM links").fetchall()
    assert run("export", "--data", small_edition, "--json")["films"][0]["movielens"] == 1
    assert diarist.profile.db.execute("SELECT * FROM links").fetchall() == before


def test_statistics_count_undated_films_in_no_year(diarist, starter, tmp_path):
    rows = "Heat,1995,5,2024-03-01\nHeat,1995,5,2024-03-01\nAlien,1979,1,2023-07-04\nFargo,1996,3,\n"
    bring(diarist, tmp_path / "mine.csv", "Title,Year,Rating,Date\n" + rows, scale="5")
    found = statistics(SessionState(starter, diarist.profile))
    assert (found.seen, found.undated, found.by_year, found.mean) == (3, 1, {2023: 1, 2024: 2}, 3)
    assert (found.year.films, found.year.by_day, found.year.by_month[2]) == (1, {"2024-03-01": 2}, 2)
    assert [(each.name, each.films, each.mean) for each in found.decades] == [("1970s", 1, 1), ("1990s", 2, 4)]
    assert (found.above_others[0].film.title, found.below_others[0].film.title) == ("Heat", "Alien")


def test_two_windows_editing_one_entry_keep_both_changes(diarist, home, starter):
    heat = diarist.finder.exactly("heat")
    diarist.edits.log(heat, Viewing("2020-01-01", None, "one"))
    second = Diarist(starter.library, ProfileManager(home).open())
    (was,) = second.linked.record(heat).viewings
    diarist.edits.log(heat, replace(was, stars=3), was)
    second.edits.log(heat, replace(was, note="two"), was)
    assert [(each["stars"], each["note"]) for each in films(diarist)["Heat"]["viewings"]] == [(3, "two")]
