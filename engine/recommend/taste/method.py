"""The taste method: lists, reasons, similar films and questions for a newcomer."""

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.library.library import Library
from engine.recommend.interface import Estimates, History, Opinion
from engine.recommend.picks import Reason
from engine.recommend.taste.stars import StarsModel


def best(scores: Array, allowed: Array, n: int) -> Array:
    rows = np.flatnonzero(allowed)
    return rows[np.argsort(-scores[rows], kind="stable")[:n]]


class Taste:
    def __init__(self, library: Library) -> None:
        self.library = library
        self.core, self.links = library.community["core"], library.community["links"]
        self.places = np.full(len(library) + 1, -1)
        self.places[self.core] = np.arange(len(self.core))
        self.fame = 1e-4 * np.log1p(library.counts)
        self.stars = StarsModel(library.community, library.catalogue_arrays)

    def opinion(self, history: History) -> Opinion:
        return TasteOpinion(self, history)

    def similar(self, film: Traits, allowed: Array, n: int) -> Array:
        scores = self.fame + 0.003 * np.bitwise_count(self.library.traits.genres & film.genres[0])
        if (place := self.places[film.row[0]]) >= 0:
            scores[self.core] += self.links[place]
        return best(scores, allowed & (self.library.traits.row != film.row[0]), n)

    def questions(self, history: History, allowed: Array, n: int) -> Array:
        return self.opinion(history).rank(allowed, n)


class TasteOpinion:
    def __init__(self, taste: Taste, history: History) -> None:
        self.taste, self.history = taste, history
        self.stars = taste.stars.fit(history)
        self.places = taste.places[history.films.row]
        self.weights = np.where((history.stars >= 4) | history.liked, 1, 0.35 * history.seen) * (self.places >= 0)

    def rank(self, allowed: Array, n: int, obscurity: int = 0) -> Array:
        scores = self.taste.fame.copy()
        scores[self.taste.core] += self.weights.astype(np.float32) @ self.taste.links[self.places]
        return best(scores / (1 + self.taste.library.counts) ** (obscurity / 4), allowed, n)

    def estimate(self, films: Traits) -> Estimates:
        return self.stars.estimate(films)

    def reasons(self, film: Traits) -> list[Reason]:
        place = self.taste.places[film.row[0]]
        shares = self.weights * self.taste.links[self.places, place] * (place >= 0)
        named = best(shares, shares > 0, 3)
        return [Reason(f"You saw {self.history.title(at)}", at) for at in named.tolist()] or self.stars.reasons(film)
