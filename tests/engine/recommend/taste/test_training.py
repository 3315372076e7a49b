import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.film import Film
from engine.catalogue.traits import Traits
from engine.library.ratings import Ratings
from engine.progress import silent
from engine.recommend.interface import History
from engine.recommend.ranking import best
from engine.recommend.taste.columns import AFTER, BEFORE, LIKE, ROUGH, TOGETHER
from engine.recommend.taste.reranker import Reranker
from engine.recommend.taste.settings import ROUGH_SCORE
from engine.recommend.taste.signals import CollaborativeSignals
from engine.recommend.taste.tables import Tables
from engine.recommend.taste.training.lists import train_lists
from engine.recommend.taste.training.settings import CommunitySettings
from engine.recommend.taste.training.stars import train_stars
from tests.support import examples

FILMS = 240


def plain_films(count):
    return Traits.of([Film("Film", row=row) for row in range(count)])


def ratings_of(half_stars, times):
    people, rows = np.nonzero(half_stars)
    starts = np.append(0, np.count_nonzero(half_stars, 1).cumsum())
    columns = half_stars[people, rows].astype(np.uint8), times[people, rows].astype(np.uint32)
    return Ratings(starts, rows.astype(np.int32), *columns, half_stars.shape[1])


def two_camps(people):
    """Even people watch even films and odd people odd ones, in the order of their rows. All hate every fifth film."""
    rng, rows = np.random.default_rng(0), np.arange(FILMS)
    watched = rng.random((people, FILMS)) < np.where((np.arange(people)[:, None] + rows) % 2, 0.01, 0.3)
    return ratings_of(watched * np.where(rows % 5, 9, 2), np.tile(1e9 + 600 * rows, (people, 1)))


def evidence_of(arrays, films):
    return CollaborativeSignals(Tables(arrays), History.of_ratings(films, np.full(len(films), 4.5, np.float32)))


@pytest.mark.parametrize("people", [150, 3000], ids=["small, held out in folds", "large, held out once"])
def test_the_model_finds_what_was_planted(people):
    films = plain_films(FILMS)
    arrays = train_lists(
        two_camps(people), films, silent, CommunitySettings(examples=450, large_from=2000, most_ratings=30_000)
    )
    assert Reranker(arrays).network
    given_rows = [2, 44, 86, 128, 162]
    features = evidence_of(arrays, films.take(given_rows)).features(films)
    scores = ROUGH_SCORE.share_in_reranker * features[:, ROUGH] + Reranker(arrays).corrections(features)[:, LIKE]
    scores[given_rows] = -np.inf
    top = best(scores, 20)
    assert not (top % 2).any()
    assert (top % 5).all()


def test_links_know_what_goes_together_and_what_comes_next():
    tables = Tables(train_lists(two_camps(50), plain_films(FILMS), silent))
    places = tables.places[:FILMS]
    links = tables.links_between(places, places)
    assert links[TOGETHER, ::2, ::2].mean() > 5 * abs(links[TOGETHER, ::2, 1::2].mean())
    assert np.triu(links[AFTER]).any()
    assert not np.tril(links[AFTER]).any()
    assert np.allclose(links[BEFORE], links[AFTER].T, atol=0.01)


def test_a_film_outside_the_core_joins_the_audience_that_rated_it():
    tables = Tables(train_lists(two_camps(59), plain_films(FILMS), silent, CommunitySettings(largest_core=150)))
    outside = np.flatnonzero(tables.places[:FILMS] < 0)
    even, odd = (tables.audiences[tables.core[tables.core % 2 == side]].mean(0) for side in (0, 1))
    assert len(outside) == FILMS - 150
    assert np.array_equal(tables.audiences[outside] @ (odd - even) > 0, outside % 2 == 1)


def test_training_twice_gives_the_same_arrays_and_progress_only_rises():
    ratings, films, steps = two_camps(60), plain_films(FILMS), []

    def train(progress):
        lists = train_lists(ratings, films, progress, CommunitySettings(examples=300))
        return lists | train_stars(ratings, films, silent)

    first, second = train(lambda step, done: steps.append(done)), train(silent)
    assert Reranker(first).network
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert steps == sorted(steps)
    assert 0 == steps[0] < steps[-1] <= 1


@examples(40)
@given(st.integers(0, 2**32), st.integers(1, 8), st.integers(1, 8), st.booleans())
def test_any_tiny_community_gives_finite_scores(seed, people, film_count, dated):
    rng = np.random.default_rng(seed)
    half_stars = rng.integers(1, 11, (people, film_count)) * (rng.random((people, film_count)) < 0.6)
    half_stars[0, 0] = 8
    films = plain_films(film_count)
    arrays = train_lists(ratings_of(half_stars, dated * rng.integers(2**32, size=half_stars.shape)), films, silent)
    assert all(np.isfinite(array).all() for array in arrays.values())
    assert np.isfinite(evidence_of(arrays, films.take([0])).features(films)).all()


@given(st.lists(st.integers(0, 5), max_size=30), st.integers(0, 35))
def test_best_is_the_start_of_a_stable_sort(scores, n):
    assert best(np.array(scores), n).tolist() == sorted(range(len(scores)), key=lambda at: -scores[at])[:n]
