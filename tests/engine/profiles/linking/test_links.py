"""Records and the library: links, pending matches, and changing to another library."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.compiler.compile import compile_library
from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.linking.links import Links
from engine.profiles.linking.pending_matches import clear_matches
from engine.profiles.store import writes
from engine.profiles.store.profile import Profile
from engine.profiles.viewing import Viewing
from tests.engine.profiles.strategies import apply_edit, edits
from tests.support import FILMS, Diarist, bring, examples, exported, unsaved, write_movielens

LATER_FILMS = (
    (13, "Obi-Wan Kenobi: A Jedi's Return (2022)", "Documentary", 21860836),
    (14, "Point Break (1991)", "Action", 102685),
    (15, "Point Break (2015)", "Action", 2058673),
    (16, "Color Purple, The (1985)", "Drama", 88939),
    (17, "Color Purple, The (2023)", "Drama", 1200263),
    (18, "Pulp Fiction (1994)", "Crime", 110912),
    (19, "Conclave (Konklave) (2024)", "Drama", 20215234),
)
# Several of these are one film, in one library or in both.
RECORDED = (
    Film("Heat", 1995),
    Film("Heat", 1996),
    Film("Heat"),
    Film("Heat", 1995, imdb=113277),
    Film("Parasite", 2019),
    Film("Gisaengchung", 2019),
    Film("Konklave", 2024),
    Film("Alien", 1983),
    Film("Aliens: The Making of", 1986),
)


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """A small library that knows of films which the starter does not."""
    folder = tmp_path_factory.mktemp("later")
    return compile_library(write_movielens(folder / "films", FILMS + LATER_FILMS), folder / "library", preview=True)


def add(diarist, *films):
    """Record films as an import would, without looking for them first."""
    with diarist.profile.change("Added"):
        for film in films:
            writes.add_film(diarist.profile.db, film)


def step(diarist, action):
    with suppress(MatineeError):
        if action == "undo":
            diarist.profile.undo()
        elif isinstance(action, Film):
            add(diarist, action)
        else:
            apply_edit(diarist, action)


actions = st.lists(edits | st.sampled_from(RECORDED) | st.just("undo"), max_size=20)


def clear_labels(diarist):
    return [each.film.label for each in clear_matches(diarist.linked)]


def test_short_titles_are_matched_and_not_recommended(run, tmp_path):
    rows = "Dr. Strangelove,1964,5\nA Clockwork Orange,1971,5\nSalò,1975,3\n"
    (tmp_path / "mine.csv").write_text("Title,Year,Rating\n" + rows, "utf-8")
    run("import", tmp_path / "mine.csv")
    assert all(film["movielens"] for film in run("export", "--json")["films"])
    assert 750 not in [pick["movielens"] for pick in run("recommend", "-n", 50, "--json")]


def test_rate_does_not_take_an_imitation_for_the_famous_film(run, refused, tmp_path):
    films = [(1, "Terminator 2: Judgment Day (1991)", "Action", 103064), *FILMS[1:]]
    edition = write_movielens(tmp_path / "edition", films)
    with (edition / "movies.csv").open("a") as listed:
        listed.write("99,Shocking Dark (a.k.a. Terminator 2) (1990),Action\n")
    for typed in ("Terminator 2 (1991)", "Terminator 2"):
        assert "Judgment Day (1991)" in refused("rate", typed, 4, "--data", edition)


def test_what_rate_calls_doubtful_is_not_accepted_in_bulk(run, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Rating\nThe Batman,4\nDune,5\nPulp Fiction,5\n")
    run("import", tmp_path / "mine.csv")
    assert [film["title"] for film in run("review", "--accept-clear", "--json")] == ["The Batman", "Dune"]


@pytest.mark.parametrize("title", ["Dune", "The Batman", "Hamlet", "Parasite"])
def test_a_title_without_a_year_is_not_clear_if_it_was_reused_or_is_not_exact(starter, title):
    diarist = unsaved(starter)
    add(diarist, Film(title))
    assert (len(diarist.linked.links.pending), clear_labels(diarist)) == (1, [])


def test_likely_remakes_stay_pending_if_the_library_is_outdated(starter):
    diarist = unsaved(starter)
    add(diarist, Film("Pulp Fiction"), Film("The Lion King"), Film("Twister"))
    assert clear_labels(diarist) == ["Pulp Fiction (1994)", "The Lion King (1994)", "Twister (1996)"]
    add(diarist, Film("Oppenheimer"))
    assert clear_labels(diarist) == ["Pulp Fiction (1994)"]


def test_a_bulk_match_is_asked_again_by_a_library_that_knows_a_remake_but_a_chosen_one_is_not(starter, later):
    diarist = unsaved(starter)
    add(diarist, Film("The Color Purple"), Film("Pulp Fiction"), Film("Point Break"))
    purple, pulp, point_break = clear_matches(diarist.linked)
    for each in (purple, pulp):
        diarist.edits.correct(diarist.linked.film(each.record), each.correction)
    diarist.edits.correct(diarist.linked.film(point_break.record), point_break.film)
    assert not diarist.linked.links.pending
    links = Diarist(later, diarist.profile).linked.links
    assert [later.catalogue.film(row).year for row in links.pending[purple.record.id]] == [2023, 1985]
    assert [later.catalogue.film(row).year for row in links.row_of.values()] == [1994, 1991]


@pytest.mark.parametrize("stars", [5, 2])
def test_two_records_of_one_film_stay_two_and_wait_for_review(diarist, later, stars):
    diarist.edits.log(diarist.finder.exactly("Parasite (2019)", new=True), Viewing("2020-01-01", 5, "one"))
    diarist.edits.log(diarist.finder.exactly("Gisaengchung (2019)", new=True), Viewing("2020-01-01", stars, "two"))
    before = dict(diarist.profile.records)
    links = Diarist(later, diarist.profile).linked.links
    row = later.catalogue.row_of("imdb", 6751668)
    assert (links.row_of, links.pending) == ({1: row}, {2: (row,)})
    assert diarist.profile.records == before


def test_a_series_and_its_documentary_stay_two_films_in_any_library(diarist, later, starter, tmp_path):
    watchlist = "Date,Name,Year,Letterboxd URI\n2024-05-16,Obi-Wan Kenobi,2022,https://boxd.it/a1\n"
    bring(diarist, tmp_path / "watchlist.csv", watchlist)
    ratings = "Const,Your Rating,Date Rated,Title,Title Type,Year\n"
    bring(
        diarist, tmp_path / "imdb.csv", ratings + "tt21860836,8,2025-06-28,Obi-Wan Kenobi: A Jedi's Return,Movie,2022"
    )
    before = exported(diarist)
    links = Diarist(later, diarist.profile).linked.links
    assert (list(links.pending), list(links.row_of)) == ([1], [2])
    assert exported(Diarist(starter.library, diarist.profile)) == before


@examples(40)
@given(actions)
def test_going_to_another_library_and_back_changes_nothing(starter, later, actions):
    diarist = unsaved(starter)
    for action in actions:
        step(diarist, action)
    records, export = dict(diarist.profile.records), exported(diarist)
    assert Diarist(later, diarist.profile).profile.records == records
    assert exported(Diarist(starter.library, diarist.profile)) == export


@examples(60)
@given(actions)
def test_updating_the_changed_records_equals_a_full_update(later, actions):
    diarist = Diarist(later, Profile.unsaved("someone"))
    profile = diarist.profile
    stepwise = Links(later, profile, stored=False)
    for action in actions:
        step(diarist, action)
        stepwise.update()
        whole = Links(later, profile, stored=False)
        whole.update()
        assert (stepwise.row_of, stepwise.record_at) == (whole.row_of, whole.record_at)
        assert (list(stepwise.pending.items()), stepwise.maybe_seen) == (list(whole.pending.items()), whole.maybe_seen)


def test_films_that_may_have_been_seen_are_read_back_from_the_stored_links(diarist, starter):
    add(diarist, Film("Kung fu", 2004))
    maybe_seen = diarist.linked.links.maybe_seen
    assert [starter.library.catalogue.film(row).title for row in maybe_seen[1]] == ["Kung Fu Hustle"]
    assert Diarist(starter.library, diarist.profile).linked.links.maybe_seen == maybe_seen
