"""What the sections of the front page are chosen from: groups of a library's films, and one person's favourites."""

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.interface import History
from engine.recommend.ranking import best, best_of
from engine.recommend.recommender import Methods, PersonalRecommender
from engine.recommend.taste.settings import WEIGHTING

# This many films count as well known, or this share of a small library.
_WELL_KNOWN, _WELL_KNOWN_SHARE = 1000, 0.05
# How many of the most similar films count as being like a favourite.
_ALIKE = 60
# With this many films seen, a person is halfway between a newcomer and someone who has seen everything.
_HALF_EXPERIENCED = 100


class FilmGroups:
    """Groups of films that are the same for every person."""

    def __init__(self, methods: Methods) -> None:
        self.taste, self._library = methods.taste, methods.library
        library = methods.library
        self.pool = self.taste.content.pool
        self.well_known_count = min(_WELL_KNOWN, round(_WELL_KNOWN_SHARE * len(library)))
        votes = library.traits.imdb_votes if self.taste.content.has_votes else library.counts
        self.is_well_known = np.zeros(len(library), bool)
        self.is_well_known[best(votes, self.well_known_count)] = True
        self.new_from = library.catalogue.newest_year - 1
        self.new_releases = self.pool[library.traits.year[self.pool] >= self.new_from]
        # Without IMDb's files, the newest films of a library are years old.
        self.has_new_releases = self.taste.content.has_votes
        self._new_user = self.taste.scorer(History.of_ratings(Traits.of([]), np.zeros(0, np.float32)))
        self._alike: dict[int, Array] = {}

    def like(self, row: int) -> Array:
        """The films most similar to one film."""
        if row not in self._alike:
            film, allowed = self._library.traits.take([row]), self.taste.is_in_pool
            self._alike[row] = self._new_user.similar(film, allowed, _ALIKE)
        return self._alike[row]


class Viewer:
    """The person whom a page is for."""

    def __init__(self, recommender: PersonalRecommender, films: FilmGroups) -> None:
        self.recommender, self.films = recommender, films
        self.history, self.library = recommender.history, recommender.library
        self._weighting = recommender.taste.signals.weighting
        # From 0 for a newcomer, towards 1 for someone who has seen thousands of films.
        self.experience = self._weighting.count / (self._weighting.count + _HALF_EXPERIENCED)

    def recent_favourites(self, n: int) -> list[int]:
        """Positions in the history."""
        weighting = self._weighting
        loved = np.flatnonzero((weighting.stars >= WEIGHTING.liked_from) & (self.history.films.row >= 0))
        return list(best_of(weighting.stars - np.log1p(weighting.since) / 3, loved, n).tolist())

    def favourite_directors(self) -> Array:
        """Their numbers in the fact index."""
        weighting, rows = self._weighting, self.history.films.row
        rated, directors = np.flatnonzero(weighting.rated & (rows >= 0)), self.library.fact_index.directors.by_film
        numbers, owners = np.unique(directors.ids[directors.positions(rows[rated])], return_inverse=True)
        stars = weighting.stars[rated].repeat(directors.lengths(rows[rated]))
        return np.asarray(numbers[np.bincount(owners, stars - 3.6, len(numbers)) >= 0.8])
