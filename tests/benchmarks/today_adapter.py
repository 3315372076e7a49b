"""Connects Matinee to today.py and discovery.py, with the default method and the library in MATINEE_HOME.

MATINEE_HOME=HOME PYTHONPATH=. python tests/benchmarks/today.py tests/benchmarks/today_adapter.py

Like a spreadsheet import, it uses stars and dates but not likes. A film that is not in the catalogue is an own film.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.build.installed.active_library import ActiveLibrary
from engine.discover.front_page.layout import lay_out
from engine.discover.front_page.viewer import FilmGroups, Viewer
from engine.home import Home
from engine.query.parsing import parse_query
from engine.recommend.filters import Filters
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender


class Recommender:
    def __init__(self):
        self.library = ActiveLibrary(Home()).open()
        self.methods = Methods(self.library)
        self.ids = np.array([f"tt{number:07}" if number else "" for number in self.library.catalogue.imdb.tolist()])
        self.row_of = dict(zip(self.ids.tolist(), self.library.catalogue.canonical.tolist(), strict=True)) | {"": -1}
        self._given = self._recommender = None

    def traits(self, films):
        rows = np.array([self.row_of.get(film, -1) for film in films.imdb], np.int32)
        listed = self.library.traits.take(rows)
        known = type(listed)(*(column * (rows >= 0) for column in vars(listed).values()))
        return replace(known, row=rows, year=np.where(rows >= 0, listed.year, films.year).astype(np.int16))

    def history(self, given):
        dates = pd.to_datetime(given.date).to_numpy("datetime64[s]")
        times, titles = np.where(np.isnat(dates), np.nan, dates.astype(float)), given.title.tolist()
        stars = given.stars.to_numpy(np.float32)
        return History.of_ratings(self.traits(given), stars, times=times, title=titles.__getitem__)

    def recommender(self, given):
        if given is not self._given:
            self._given, self._recommender = given, PersonalRecommender(self.methods, self.history(given))
        return self._recommender

    def recommend(self, given, n, since=None):
        rows = self.recommender(given).rows(n, Filters(parse_query(f"year:{since}-" if since else "")))
        had = set(given.imdb)
        return [film for film in dict.fromkeys(self.ids[rows].tolist()) if film not in had]

    def predict(self, given, films):
        return self.recommender(given).scorer.estimate(self.traits(films)).stars


class FrontPage(Recommender):
    """For discovery.py. `Recommender` gives it the single ranked list instead."""

    def __init__(self):
        super().__init__()
        self.groups = FilmGroups(self.methods)

    def front_page(self, given, n):
        page = lay_out(Viewer(self.recommender(given), self.groups))
        had = set(given.imdb)
        return [film for section in page for film in self.ids[section.rows].tolist() if film not in had][:n]
