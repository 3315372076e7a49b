import numpy as np
import pytest

from engine.build.compiler.compile import compile_library
from engine.discover.clusters import within
from engine.profiles.store.profile import Profile
from engine.query.parsing import shorthand
from engine.query.ranges import read_years, written_years
from engine.recommend.filters import Filters
from engine.recommend.picks import METHODS
from engine.recommend.recommender import Methods
from engine.session.session import Session
from engine.state.session_state import SessionState
from engine.state.values import Method
from tests.support import ROOT


def unsaved(methods):
    return Session(SessionState(methods, Profile.unsaved("someone")))


@pytest.mark.parametrize(
    ("sheet", "person", "film", "overall", "estimate", "verdict"),
    [
        ("survey.csv", 5, "Wicked", "3.724138", 3.775862, "recommended"),
        ("survey-conclave.csv", 2, "Conclave", "3.531250", 1.802083, "not recommended"),
        ("survey-conclave.csv", 5, "Conclave", "3.531250", 2.135417, "not recommended"),
    ],
)
def test_the_baseline_estimates_on_the_survey_sheets(run, sheet, person, film, overall, estimate, verdict):
    words = ("predict", film, "--method", "baseline", "--data", ROOT / "assets" / sheet, "--user", person)
    assert run(*words, "--json")["stars"] == pytest.approx(estimate, abs=1e-6)
    assert f"{overall}  overall mean" in run(*words)
    assert f"{estimate}  stars: {verdict}" in run(*words)


def test_the_clusters_of_ml_100k_and_the_dramas_of_user_6(run, shared):
    data = ("--data", shared / "data/ml-100k", "--user", 6, "--json")
    found = run("clusters", *data)
    assert found["sse"] == pytest.approx(1785.5, abs=0.05)
    assert sorted((each["size"], round(each["mean"], 4)) for each in found["clusters"]) == [
        (725, 3.7308),
        (957, 3.5421),
    ]
    seen = {(film["title"], film["year"]) for film in run("export", *data)["films"]}
    picks = run("recommend", "--method", "clusters", *data)
    assert ("Babe", 1995) in seen
    assert len(picks) == 15
    assert all("Drama" in film["genres"] and (film["title"], film["year"]) not in seen for film in picks)


def test_a_duplicate_row_of_a_seen_film_counts_as_seen(shared, tmp_path):
    library = compile_library(shared / "data/ml-100k", tmp_path / "library", preview=True)
    session = unsaved(Methods(library))
    twins = [film for film in library.catalogue if film.title == "Chasing Amy"]
    assert len(twins) == 2
    for twin in twins:
        session.edits.rate(twin, 4)
        assert "Chasing Amy" not in [film.title for film in session.recommendations.picks(2000)]
        session.apply_undo(session.next_undo())


def test_errors_fall_at_every_level_and_match_the_labels(starter):
    clusters = starter.clusters
    assert len(clusters.errors) == 39
    assert np.all(np.diff(clusters.errors) < 0)
    genres = starter.library.traits.genres[:, None] >> np.arange(20) & 1
    labels = clusters.labels(16)
    by_hand = sum(((genres[labels == k] - genres[labels == k].mean(0)) ** 2).sum() for k in range(16))
    assert clusters.sse(16) == pytest.approx(by_hand)
    assert len({each.name for each in unsaved(starter).clusters.at_level(40)}) == 40


def test_the_same_data_gives_the_same_clusters(starter, tmp_path):
    again = Methods(compile_library(ROOT / "assets/starter", tmp_path / "library", preview=True))
    assert np.array_equal(again.clusters.labels(23), starter.clusters.labels(23))


def test_the_threshold_and_the_count_choose_the_level(run, refused):
    assert len(run("clusters", "--json")["clusters"]) == 2
    assert len(run("clusters", "--threshold", 0.05, "--json")["clusters"]) > 2
    assert sum(each["size"] for each in run("clusters", "--count", 40, "--json")["clusters"]) == 9125
    assert "2 to 40" in refused("clusters", "--count", 41)
    assert "no genres" in refused("clusters", "--data", ROOT / "assets/survey.csv")


def test_with_no_cluster_at_three_stars_the_picks_are_drawn_at_random_and_say_so(run):
    run("rate", "heat", 1)
    assert "drawn at random" in run("recommend", "--method", "clusters")


def test_at_fine_levels_one_rating_cannot_decide(starter):
    session = unsaved(starter)
    for title, stars in (("hoop dreams", 5), ("heat", 1), ("alien", 1), ("toy story", 1)):
        session.edits.rate(session.film_named(title), stars)
    for film in session.recommendations.picks(
        12, Filters(shorthand(genres=("Drama", "Romance"), without=("Comedy",))), Method("baseline")
    ):
        session.edits.rate(film, 4.5)
    assert "Romance" in session.recommendations.picks(1, method=Method("clusters", 16))[0].genres


def test_the_baseline_orders_by_a_shrunk_mean(starter):
    rows = [film.row for film in unsaved(starter).recommendations.picks(10, method=Method("baseline"))]
    assert starter.library.counts[rows].min() > 30


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    def test_never_offers_what_is_rated_seen_or_hidden_and_stays_full(self, starter, method):
        session, gone = unsaved(starter), set()
        session.edits.rate(session.film_named("heat"), 4)
        for mark in ("seen", "hidden", "rated") * 3:
            picks = session.recommendations.picks(15, method=Method(method))
            assert len(set(picks) - gone) == 15
            session.edits.rate(picks[0], 4) if mark == "rated" else session.edits.mark(picks[0], mark, True)
            gone.add(picks[0])

    def test_a_narrow_filter_still_fills_the_list(self, starter, method):
        session = unsaved(starter)
        session.edits.rate(session.film_named("heat"), 5)
        picks = session.recommendations.picks(
            15,
            Filters(shorthand(genres=("Western",), without=("Comedy", "Action"), years=(1940, 1969))),
            Method(method),
        )
        assert len(picks) == 15
        assert all(
            "Western" in each.genres and not {"Comedy", "Action"} & set(each.genres) and 1940 <= each.year <= 1969
            for each in picks
        )

    def test_no_candidates_is_an_empty_list(self, starter, method):
        assert not unsaved(starter).recommendations.picks(5, Filters(shorthand(years=(1871, 1872))), Method(method))

    def test_an_own_film_gets_stars_and_a_reason(self, run, method):
        run("watchlist", "add", "Conclave (2024)", "--new")
        for found in (
            run("predict", "conclave", "--method", method, "--json"),
            *run("recommend", "--watchlist", "--method", method, "--json"),
        ):
            assert (found["title"], found["movielens"]) == ("Conclave", None)
            assert 0.5 <= found["stars"] <= 5
            assert found["because"]

    def test_the_dial_reaches_less_known_films(self, starter, method):
        session = unsaved(starter)
        session.edits.rate(session.film_named("heat"), 5)
        familiar, obscure = (
            [film.row for film in session.recommendations.picks(15, Filters(obscurity=each), Method(method))]
            for each in (0, 4)
        )
        assert starter.library.counts[obscure].mean() < starter.library.counts[familiar].mean() / 2


@pytest.mark.parametrize(
    ("typed", "years"),
    [("1990-1999", (1990, 1999)), ("90s", (1990, 1999)), ("1994", (1994, 1994)), ("2010-", (2010, 2100))],
)
def test_years_as_typed(typed, years):
    assert read_years(typed) == years == read_years(written_years(*years))


@pytest.mark.parametrize("level", range(2, 41))
def test_a_name_is_true_of_most_of_the_best_known_films(starter, level):
    session = unsaved(starter)
    for cluster in session.clusters.at_level(level):
        films = session.recommendations.best_known(20, within(cluster))
        named = cluster.name.split(", some ")[0].removeprefix("Mixed: ").replace(",", "").split()
        has_enough = any if cluster.name.startswith("Mixed: ") else all
        assert sum(has_enough(genre in film.genres for genre in named) for film in films) > len(films) / 2, cluster.name
