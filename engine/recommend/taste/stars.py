"""Predicted stars for one person, with a likely range and reasons: a Bayesian regression on film features."""

from collections.abc import Mapping

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.interface import Estimates, History
from engine.recommend.picks import Reason
from engine.recommend.taste.stars_features import CONSTANT, QUALITY, SCORE_WORTH, FilmDescriber, find

# What a person has watched is averaged with this many ordinary films.
WATCHED_PRIOR = 5
# A person's own scatter is averaged with this many ratings' worth of the community's.
SCATTER_PRIOR = 8
# The variance, in stars squared, of a person's liking for a director.
DIRECTOR_VARIANCE = 0.08
# Half the width of the 80% range, in standard deviations.
REACH = 1.24
# It is wider for a stranger, whose scatter is itself unsure, and for each star that a film falls short of usual.
STRANGER_REACH, REACH_PER_STAR = 0.04, 0.12
MOST_NAMED, LEAST_EFFECT = 3, 0.002


def _alike(films: Traits, film: Traits) -> Array:
    """Which of `films` share the director of `film`, or over half of the genres that the two have."""
    by_genre = 2 * np.bitwise_count(films.genres & film.genres) > np.bitwise_count(films.genres | film.genres)
    return np.asarray(by_genre | (films.director == film.director) & (film.director > 0))


class StarsModel:
    """What is known before meeting the person."""

    def __init__(self, community: Mapping[str, Array], catalogue_arrays: Mapping[str, Array] | None = None) -> None:
        self.describer = FilmDescriber(community, catalogue_arrays)
        self.centre, self.spread, self.habits = (
            np.array(community[f"stars_{name}"]) for name in ("centre", "spread", "habits")
        )
        self.lowest, self.mean, self.highest = map(float, community["stars_scale"])
        self.noise = float(community["stars_noise"][0])

    def fit(self, history: History) -> "PersonalStars":
        return PersonalStars(self, history)


class PersonalStars:
    def __init__(self, model: StarsModel, history: History) -> None:
        self._model, self._history = model, history
        seen = np.flatnonzero(history.seen)
        described = model.describer.describe(history.films.take(seen))
        features = described.features - model.centre
        # Habits were learned from films that the community rated, so only those speak for them.
        known = (described.counts > 0).astype(np.float32)
        self._watched_count = known.sum() + WATCHED_PRIOR
        self._watched = known @ features / self._watched_count
        self._watched[CONSTANT] = 1
        prior = self._watched @ model.habits
        prior[QUALITY] += 1

        rated = np.isfinite(history.stars[seen])
        self._rated, self._features, self._known = seen[rated], features[rated], known[rated]
        self._trust = 1 / (model.noise + described.doubt[rated])
        surprise = history.stars[self._rated] - model.mean - self._features @ prior
        scaled = self._features * np.sqrt(self._trust)[:, None]
        self._covariance = np.linalg.inv(scaled.T @ scaled + np.diag(model.spread**-2))
        learned = self._covariance @ ((self._trust * surprise) @ self._features)
        self._weights = prior + learned
        self._residuals = surprise - self._features @ learned
        self._scatter = (SCATTER_PRIOR + (self._trust * surprise) @ self._residuals) / (SCATTER_PRIOR + len(surprise))

        # Each director gets a shrunk mean of what the regression leaves over.
        directors = history.films.director[self._rated]
        self._directors, group = np.unique(directors, return_inverse=True)
        trust = self._trust * (directors > 0)
        self._director_shares = trust / (np.bincount(group, trust)[group] + 1 / DIRECTOR_VARIANCE)
        self._director_likings = np.bincount(group, self._director_shares * self._residuals)

    def estimate(self, films: Traits) -> Estimates:
        model = self._model
        described = model.describer.describe(films)
        features = described.features - model.centre
        stars = model.mean + features @ self._weights
        directors, directed = find(self._directors, films.director)
        stars[directed] += self._director_likings[directors]
        stars = stars.clip(model.lowest, model.highest)
        variance = model.noise + described.doubt + np.einsum("fk,fk->f", features @ self._covariance, features)
        deviations = REACH + STRANGER_REACH / (1 + len(self._rated) / 3) + REACH_PER_STAR * (model.mean - stars)
        reach = deviations * np.sqrt(self._scatter * variance)
        # Ratings come in halves, so rounding the ends inward loses none of them.
        low = np.minimum(np.ceil(2 * (stars - reach)), np.floor(2 * stars)) / 2
        high = np.maximum(np.floor(2 * (stars + reach)), np.ceil(2 * stars)) / 2
        return Estimates(stars, np.maximum(low, model.lowest), np.minimum(high, model.highest))

    def reasons(self, film: Traits) -> list[Reason]:
        """What the estimate starts from, and the person's own well-rated films that raised it most."""
        described = self._model.describer.describe(film)
        count = int(described.counts[0])
        effects = self._effects(described.features[0] - self._model.centre, int(film.director[0]))
        raised = np.flatnonzero(effects > LEAST_EFFECT)
        # A reader can follow a reason only if the two films have something in common.
        alike = raised[_alike(self._history.films.take(self._rated[raised]), film)]
        raised = alike if len(alike) else raised
        named = [self._rating(at) for at in self._rated[raised[np.argsort(-effects[raised])[:MOST_NAMED]]].tolist()]
        if not count:
            return [Reason(f"No community ratings yet: {self._grounds(film)}"), *named]
        basis = f"Based on {count:,} community rating{'s' * (count > 1)}"
        if film.imdb_score[0] and count < 4 * SCORE_WORTH:
            basis += f" and its IMDb score of {film.imdb_score[0]:.1f}"
        return [*named, Reason(basis)]

    def _effects(self, features: Array, director: int) -> Array:
        """How far the stars for a film would fall without each rated film. Zero for those it would be odd to cite."""
        stars = self._history.stars[self._rated]
        by_director = self._director_shares * (self._history.films.director[self._rated] == director)
        reach = self._features @ self._covariance
        # The estimate is linear in the ratings, and these are its coefficients.
        influence = by_director + self._trust * (reach @ (features - by_director @ self._features))
        leverage = self._trust * np.einsum("fk,fk->f", reach, self._features)
        # Having watched a film also moves the prior, in so far as the ratings have not overruled it.
        pull = self._model.habits @ (features - influence @ self._features)
        pull[CONSTANT] = 0
        through_prior = self._known * ((self._features - self._watched) @ pull) / (self._watched_count - 1)
        effects = influence * self._residuals / (1 - leverage) + through_prior
        well_rated = stars >= max(3, min(4, stars.sum() / max(1, len(stars))))
        return np.where(well_rated & (influence > 0), effects, 0)

    def _rating(self, position: int) -> Reason:
        return Reason(f"You rated {self._history.title(position)} {self._history.stars[position]:g}★", position)

    def _grounds(self, film: Traits) -> str:
        director = film.director[0] in self._directors or self._model.describer.knows_director(film)
        known = {
            f"IMDb score of {film.imdb_score[0]:.1f}": film.imdb_score[0],
            "genres": film.genres[0],
            "year": film.year[0],
            "director": film.director[0] and director,
        }
        grounds = [name for name, value in known.items() if value]
        if not grounds:
            return "this is a guess from how you rate" if len(self._rated) else "this is a guess from how others rate"
        return "judged by its " + " and ".join(filter(None, [", ".join(grounds[:-1]), grounds[-1]]))
