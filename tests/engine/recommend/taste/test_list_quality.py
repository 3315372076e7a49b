"""Recommendations must beat a plain EASE, for members of the starter that neither method was trained on."""

import csv
from dataclasses import dataclass

import numpy as np
import pytest

from engine.build.compiler.compile import compile_library
from engine.recommend.interface import History
from engine.recommend.taste.columns import RERANKER_INPUTS
from engine.recommend.taste.method import Taste

TOP, LIKED_FROM, DUD_UP_TO = 10, 4, 2.5
DISCOUNT = 1 / np.log2(np.arange(2, TOP + 2))
# The best for these people's mean NDCG, of penalties from 100 to 1,600 and weights from 0 to 1.
EASE_PENALTY, EASE_UNLIKED = 400, 0.5
# The working model scores 1.15 times EASE. With any of the faults below, it scores 1.08 or less.
LEAST_GAIN = 1.11


@dataclass
class Case:
    given: History
    held_out: dict  # stars by row


class Ease:
    """Steck's EASE (2019) on the 3,000 most-rated films."""

    def __init__(self, members, film_count, penalty=EASE_PENALTY, unliked=EASE_UNLIKED):
        self.film_count, self.unliked = film_count, unliked
        watched = np.array([self.vector(member) for member in members])
        self.films = np.argsort(-np.count_nonzero(watched, 0), kind="stable")[:3000]
        watched = watched[:, self.films]
        # The inverse of the penalised Gram matrix, up to a constant factor, computed from the smaller matrix of people.
        people = watched @ watched.T + penalty * np.eye(len(watched), dtype=np.float32)
        inverse = np.eye(len(self.films), dtype=np.float32) - watched.T @ np.linalg.solve(people, watched)
        self.weights = inverse / -inverse.diagonal()
        np.fill_diagonal(self.weights, 0)

    def vector(self, history):
        vector = np.zeros(self.film_count, np.float32)
        vector[history.films.row] = np.where(history.stars >= LIKED_FROM, 1, self.unliked)
        return vector

    def top(self, history, allowed):
        vector = self.vector(history)[self.films]
        scores = vector[vector > 0] @ self.weights[vector > 0]
        ranked = self.films[np.argsort(-scores, kind="stable")]
        return ranked[allowed[ranked]][:TOP]


class Trial:
    """Every third member is held out, and tested three times: with ten ratings, a random 80% and the earliest 80%."""

    def __init__(self, whole, folder):
        strangers = set(whole.members[::3])
        self.members = [self.history(whole, name) for name in whole.members if name not in strangers]
        self.write_community(whole, folder / "community")
        self.library = compile_library(folder / "community", folder / "library")
        assert np.array_equal(self.library.catalogue.movielens, whole.catalogue.movielens)

        rng, self.cases = np.random.default_rng(0), []
        for name in sorted(strangers):
            history = self.history(whole, name)
            shuffled, most = rng.permutation(len(history)), int(0.8 * len(history))
            in_order = shuffled[np.argsort(history.times[shuffled], kind="stable")]
            for given in (shuffled[:10], shuffled[:most], in_order[:most]):
                rest = history.without(given)
                if (rest.stars >= LIKED_FROM).any():
                    held_out = dict(zip(rest.films.row.tolist(), rest.stars.tolist(), strict=True))
                    self.cases.append(Case(history.take(given), held_out))

    @staticmethod
    def history(library, name):
        rows, stars, times = library.member_ratings(name)
        return History.of_ratings(library.traits.take(rows), stars, times=times.astype(float))

    def write_community(self, whole, folder):
        ids = whole.catalogue.movielens
        films = map(whole.catalogue.film, range(len(whole)))
        movies = [(ids[film.row], film.label, "|".join(film.genres)) for film in films]
        ratings = [
            (person, *rating)
            for person, member in enumerate(self.members, 1)
            for rating in zip(ids[member.films.row], member.stars, member.times.astype(int), strict=True)
        ]
        tables = {
            "movies.csv": [("movieId", "title", "genres"), *movies],
            "ratings.csv": [("userId", "movieId", "rating", "timestamp"), *ratings],
        }
        folder.mkdir()
        for name, rows in tables.items():
            with (folder / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)

    def scores(self, top):
        """`top` makes a list from a history and the films allowed."""
        ndcgs, picked = [], []
        for case in self.cases:
            allowed = np.ones(len(self.library), bool)
            allowed[case.given.films.row] = False
            stars = np.array([case.held_out.get(row, np.nan) for row in top(case.given, allowed).tolist()])
            liked_count = sum(each >= LIKED_FROM for each in case.held_out.values())
            ndcgs.append(DISCOUNT @ (stars >= LIKED_FROM) / DISCOUNT[:liked_count].sum())
            picked += stars[np.isfinite(stars)].tolist()
        return Scores(ndcg=np.mean(ndcgs), dud_share=np.mean(np.array(picked) <= DUD_UP_TO))

    def taste_scores(self, taste):
        return self.scores(lambda history, allowed: taste.scorer(history).rank(allowed, TOP))


@dataclass
class Scores:
    ndcg: float
    dud_share: float


@pytest.fixture(scope="module")
def trial(starter, tmp_path_factory):
    return Trial(starter.library, tmp_path_factory.mktemp("trial"))


@pytest.fixture(scope="module")
def ease(trial):
    return trial.scores(Ease(trial.members, len(trial.library)).top)


def test_lists_beat_a_plain_ease(trial, ease):
    taste = trial.taste_scores(Taste(trial.library))
    assert taste.ndcg > LEAST_GAIN * ease.ndcg > 0.25
    assert taste.dud_share < ease.dud_share


def reorder_twenty_inputs(taste):
    network, order = taste.reranker.network, np.arange(len(RERANKER_INPUTS))
    links = slice(RERANKER_INPUTS.span("together").start, RERANKER_INPUTS.span("before").stop)
    order[links] = order[links][::-1]
    taste.reranker.network = network._replace(hidden=network.hidden[order])


def lose_the_network(taste):
    taste.reranker.network = None


def lose_the_links(taste):
    taste.tables.links = np.zeros_like(taste.tables.links)


@pytest.mark.parametrize("fault", [reorder_twenty_inputs, lose_the_network, lose_the_links])
def test_a_broken_model_fails_that_test(trial, ease, fault):
    taste = Taste(trial.library)
    fault(taste)
    assert trial.taste_scores(taste).ndcg < LEAST_GAIN * ease.ndcg
