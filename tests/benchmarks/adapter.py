"""Connects Matinee to judge.py. It compiles a library as the app does, and recommends with the default method.

python tests/benchmarks/judge.py tests/benchmarks/adapter.py DATASET
"""

import tempfile
from pathlib import Path

import numpy as np

from engine.build.compiler.compile import compile_library
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender


class Recommender:
    def __init__(self, folder):
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.library = compile_library(folder, Path(self.scratch.name) / "library")
        self.methods = Methods(self.library)
        self.ids = self.library.catalogue.movielens
        self.row_of = np.full(self.ids.max() + 2, -1, np.int32)
        self.row_of[self.ids] = np.arange(len(self.ids))

    def rows(self, movie_ids):
        return self.row_of.take(movie_ids, mode="clip")

    def recommender(self, given):
        rows = self.rows(given["movieId"].to_numpy())
        stars, times = given["rating"].to_numpy(np.float32), given["timestamp"].to_numpy()
        known, times = rows >= 0, np.where(times > 0, times, np.nan)
        films = self.library.traits.take(rows[known])
        return PersonalRecommender(self.methods, History.of_ratings(films, stars[known], times=times[known]))

    def recommend(self, given, n):
        return self.ids[self.recommender(given).rows(n)].tolist()

    def predict(self, given, movie_ids):
        rows = self.rows(movie_ids)
        stars = self.recommender(given).scorer.estimate(self.library.traits.take(rows)).stars
        return np.where(rows >= 0, stars, given["rating"].mean())
