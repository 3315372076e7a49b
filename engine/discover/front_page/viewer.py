"""What the sections of the front page are chosen from: groups of a library's films, and one person's favourites."""

from collections.abc import Sequence

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.interface import History
from engine.recommend.picks import RECOMMENDED_FROM
from engine.recommend.ranking import best, best_of
from engine.recommend.recommender import Methods, PersonalRecommender
from engine.recommend.taste.in_common import InCommon
from engine.recommend.taste.settings import WEIGHTING
from engine.recommend.taste.similar import most_similar
from engine.sources.availability import Availability

# How many of a library's films count as well known, and as at least fairly well known. No more than these shares do.
_WELL_KNOWN, _FAIRLY_KNOWN = 1000, 3000
_WELL_KNOWN_SHARE, _FAIRLY_KNOWN_SHARE = 0.1, 0.25
# How many of the most similar films count as being like a favourite.
_ALIKE = 24
# A rating can bring a new favourite, so this search must be quick. It covers fewer films than `matinee similar` does.
_ALIKE_AMONG, _ALIKE_COMPARED = 12_000, 200
# A person's share of lesser-known films is worked out as if they had also seen this many well-known ones.
_PRIOR_FILMS = 20
# What a lesser-known film gains in score, for a person who sees nothing else. Without IMDb's votes, scores lie
# closer together.
_FULL_BONUS, _FULL_BONUS_WITHOUT_VOTES = 2.5, 0.7
_LOVED_FROM = 4.5
# Favourites are chosen by their stars, less this much each time the number of films seen since then doubles.
_STARS_PER_DOUBLING = 0.2
# A director is loved if their films' stars above the person's usual add up to this.
_STARS_FOR_A_DIRECTOR = 1.0


class FilmGroups:
    """Groups of films that are the same for every person."""

    def __init__(self, methods: Methods) -> None:
        self.taste, self._traits = methods.taste, methods.library.traits
        content, traits = self.taste.content, self._traits
        self.pool = pool = content.pool
        # Ratings alone would make any recent film look obscure. The prior score counts recent ratings most.
        fame = traits.imdb_votes if content.has_votes else self.taste.log_popularity + content.prior_score
        by_fame = best_of(fame, pool, min(_FAIRLY_KNOWN, round(_FAIRLY_KNOWN_SHARE * len(traits))))
        self.well_known_count = min(_WELL_KNOWN, round(_WELL_KNOWN_SHARE * len(traits)))
        self.is_well_known = np.zeros(len(traits), bool)
        self.is_well_known[by_fame[: self.well_known_count]] = True
        # In a very small library, such as a survey sheet, the number of ratings says nothing about fame.
        self.is_well_known |= len(traits) < _WELL_KNOWN
        self.well_known, self.lesser_known = pool[self.is_well_known[pool]], pool[~self.is_well_known[pool]]
        self.new_from = methods.library.catalogue.newest_year - 1
        # Without IMDb's files, even the newest films of a library are years old.
        is_new = (traits.year[pool] >= self.new_from) & content.has_votes
        self.new_releases = pool[is_new]
        # Even a blockbuster has few votes in its first year.
        self.little_known = pool[(fame[pool] < fame[by_fame].min(initial=fame.max())) & ~is_new]
        self._new_user = self.taste.scorer(History.of_ratings(Traits.of([]), np.zeros(0, np.float32)))
        least_prior = np.sort(content.prior_score)[-_ALIKE_AMONG:][0]
        self._may_be_alike = methods.is_canonical & methods.films_only & (content.prior_score >= least_prior)
        self._alike: dict[int, Array] = {}

    def like(self, row: int) -> Array:
        """The films most similar to one film. Where either has too few ratings, they must share something to name."""
        if row not in self._alike:
            rows = most_similar(self._new_user, self._traits.take([row]), self._may_be_alike, _ALIKE, _ALIKE_COMPARED)
            in_common = InCommon(self.taste, row)
            alike = [each for each in rows.tolist() if in_common.can_compare_fans(each) or in_common.with_film(each)]
            self._alike[row] = np.array(alike, int)
        return self._alike[row]


class Viewer:
    """The person whom a page is for. `resting` has the rows that should give way to others."""

    def __init__(
        self,
        recommender: PersonalRecommender,
        films: FilmGroups,
        resting: Sequence[int] = (),
        availability: Availability | None = None,
    ) -> None:
        self.availability = availability
        self.recommender, self.films, self.resting = recommender, films, np.array(resting, int)
        self.history, self.library = recommender.history, recommender.library
        self._weighting = weighting = recommender.taste.signals.weighting
        # An own film may be famous, and only too new for the library.
        rows = self.history.films.row
        interest, is_lesser_known = weighting.interest * weighting.seen * (rows >= 0), ~films.is_well_known[rows]
        # Of the films that they have seen and liked. It starts at 0, so a newcomer gets well-known films.
        self.lesser_known_share = float(interest[is_lesser_known].sum() / (interest.sum() + _PRIOR_FILMS))
        # The root flattens the bonus for people with a high share, whose taste already leads to such films.
        full_bonus = _FULL_BONUS if films.taste.content.has_votes else _FULL_BONUS_WITHOUT_VOTES
        self.lesser_known_bonus = full_bonus * self.lesser_known_share**0.5

    @property
    def usual_stars(self) -> float:
        """The person's average, as if they had also given three stars a few times."""
        stars = self._weighting.stars[self._weighting.rated]
        return float((stars.sum() + 3 * RECOMMENDED_FROM) / (len(stars) + 3))

    def recent_favourites(self, n: int) -> list[int]:
        """Positions in the history, with one film of any series."""
        stars, rows = self._weighting.stars, self.history.films.row
        # Four stars is love for someone who never gives more.
        least = np.clip(stars.max(initial=0), WEIGHTING.liked_from, _LOVED_FROM)
        loved = np.flatnonzero((stars >= least) & (rows >= 0))
        scores = stars[loved] - _STARS_PER_DOUBLING * np.log2(1 + self._weighting.since[loved])
        by_series: dict[int, int] = {}
        for position in loved[best(scores, 3 * n)].tolist():
            by_series.setdefault(self.films.taste.content.series.item(rows.item(position)), position)
        return list(by_series.values())[:n]

    def favourite_directors(self) -> Array:
        """Their numbers in the fact index."""
        rated = self._weighting.rated & (self.history.films.row >= 0)
        rows, stars = self.history.films.row[rated], self._weighting.stars[rated]
        usual = np.clip(self.usual_stars, 3.5, WEIGHTING.liked_from)
        directors = self.library.fact_index.directors.by_film
        totals = np.bincount(directors.ids[directors.positions(rows)], (stars - usual).repeat(directors.lengths(rows)))
        return np.flatnonzero(totals >= _STARS_FOR_A_DIRECTOR)
