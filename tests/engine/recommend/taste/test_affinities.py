import numpy as np
import pytest

from engine.recommend.taste.affinities import Affinities, AffinityTable
from engine.recommend.taste.training.affinities import train_affinities
from engine.recommend.taste.training.settings import AffinitySettings
from tests.engine.recommend.taste.test_training import FILMS, plain_films, ratings_of, two_camps


def affinities_of(table, rows):
    return Affinities(table, plain_films(FILMS + 5).take(rows), np.ones(len(rows), np.float32), None)


def test_affinity_is_highest_for_films_with_the_same_audience():
    table = AffinityTable(train_affinities(two_camps(300)))
    affinities = affinities_of(table, [2, 44, 86, 128, 162])
    best_rows = table.rows[np.argsort(-affinities.by_place)[:30]]
    assert not (best_rows % 2).any()


def test_only_the_latest_members_and_their_most_rated_films_count():
    # Early members pair film 0 with film 1. Later ones pair it with film 2, and a few of them also saw film 3.
    half_stars = np.array([[9, 9, 0, 0]] * 60 + [[9, 0, 9, 0]] * 10 + [[9, 0, 9, 9]] * 10)
    times = np.repeat([1e9, 1.5e9], [60, 20])[:, None].repeat(4, 1)
    arrays = train_affinities(ratings_of(half_stars, times), AffinitySettings(most_ratings=50, most_films=2))
    assert sorted(AffinityTable(arrays).rows) == [0, 2]


def test_contributions_add_up_and_uncovered_films_have_none():
    table, films = AffinityTable(train_affinities(two_camps(300))), plain_films(FILMS + 5)
    affinities = affinities_of(table, [2, FILMS + 3, 44, 86])
    contributions = affinities.contributions(films.take([6]))
    assert contributions.sum() == pytest.approx(affinities.by_place[table.places(np.array([6]))[0]])
    assert contributions[1] == 0
    assert not affinities.contributions(films.take([FILMS + 1])).any()
