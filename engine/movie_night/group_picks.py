"""Recommending films for a group, avoiding any that one of them would hate."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.discover.tonight import CANDIDATES_FOR_A_REQUEST, TONIGHT_CANDIDATES, choose_for_tonight
from engine.errors import MatineeError
from engine.profiles.manage.profile_manager import DEFAULT
from engine.query.model import Query
from engine.query.terms import LIST, ON_WATCHLIST, from_diary
from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.picks import METHODS
from engine.recommend.recommender import Methods
from engine.state.diary_filter import is_everyday
from engine.state.session_state import SessionState
from engine.state.values import Method
lazy from engine.build.compiler.compile import compile_library
lazy from engine.build.datasets.detect import is_edition

MAX_PEOPLE = 200
_CANDIDATES_EACH = 100
# The bonus, in stars, for a film at the top of everyone's own list.
_RANK_BONUS = 1.0
# The bonus is larger when the lists are ranked by how well films match a query.
_QUERY_RANK_BONUS = 5.0
# A film is a risk for someone if it is this far below their usual stars, and also below 3 stars.
_RISK = 0.5


@dataclass(frozen=True, slots=True)
class PersonStars:
    name: str
    stars: float
    is_rating: bool  # False for a prediction
    usual: float


@dataclass(frozen=True, slots=True)
class GroupPick:
    film: Film
    people: tuple[PersonStars, ...]

    @property
    def stars(self) -> float:
        return sum(person.stars for person in self.people) / len(self.people)

    @property
    def suits(self) -> list[str]:
        return [
            person.name
            for person in sorted(self.people, key=lambda person: -person.stars)
            if person.stars >= person.usual
        ]

    @property
    def verdict(self) -> str:
        suits, at_risk = (
            self.suits,
            [person.name for person in self.people if person.stars < min(person.usual - _RISK, 3)],
        )
        happiest = max(self.people, key=lambda person: person.stars - person.usual).name
        if not suits:
            verdict = "Not a good fit for anyone" if at_risk else "Fine for everyone"
        elif len(suits) == len(self.people):
            verdict = f"Suits everyone, and {self._listed([happiest])} most of all"
        else:
            verdict = f"Suits {self._listed(suits)}"
        return f"{verdict}; a risk for {self._listed(at_risk)}" if at_risk else verdict

    def _listed(self, names: Sequence[str]) -> str:
        """A host who never named their profile is "you" in a sentence."""
        return ", ".join("you" if name == self.people[0].name == DEFAULT else name for name in names)


class GroupRecommender:
    """Everyone must use the same library. With `sheet`, films that they have seen are recommended too."""

    def __init__(self, people: Sequence[SessionState], method: str = METHODS[0], *, sheet: bool = False) -> None:
        self.people, self.sheet = list(people), sheet
        self._method = Method(method)

    def films(self, n: int, filters: Filters = EVERYTHING) -> list[Film]:
        """The best films for the group. The least happy person's stars count as much as the group's mean."""
        recommenders = [state.recommender(self._method) for state in self.people]
        unseen = np.logical_and.reduce([recommender.offerable(filters) | self.sheet for recommender in recommenders])
        host = recommenders[0]
        # Terms about a diary, such as tags, lists and dates, refer to the first person's.
        personal = [term for term in filters.query.terms if term.kind.select is from_diary]
        of_host = [term for term in personal if term.kind is not ON_WATCHLIST]
        unseen = host.allowed(Filters(Query(terms=tuple(of_host))), unseen)
        shared = tuple(term for term in filters.query.terms if term not in of_host)
        filters = replace(filters, query=replace(filters.query, terms=shared))
        allowed = [recommender.allowed(filters, unseen) for recommender in recommenders]
        # The group's watchlist has every film that is on anybody's.
        among = np.logical_or.reduce(allowed) if filters.only_watchlist else np.logical_and.reduce(allowed)
        appeal = np.zeros(len(among))
        for recommender in recommenders:
            ranked = recommender.ranked(among, max(n, _CANDIDATES_EACH), filters)
            appeal[ranked] += np.linspace(1, 0.3, len(ranked)) / len(recommenders)
        rows = np.flatnonzero(appeal)
        stars = self._stars_matrix(rows)[0]
        bonus = _QUERY_RANK_BONUS if host.is_described(filters) else 0 if self.sheet else _RANK_BONUS
        scores = (stars.min(0) + stars.mean(0)) / 2 + bonus * appeal[rows]
        hated = (stars < np.minimum(np.array(self._usual_stars()) - _RISK, 3)[:, None]).any(0)
        return [self.people[0].library.catalogue.film(row) for row in rows[np.lexsort((-scores, hated))][:n]]

    def tonight(self, filters: Filters, but: Film | None = None) -> Film:
        """One of the best films on anybody's watchlist, or in the list that the query names, that nobody has seen."""
        lists = [f"“{term.value}”" for term in filters.query.terms_of(LIST)]
        count = CANDIDATES_FOR_A_REQUEST if is_everyday(self.people[0], filters.query) else TONIGHT_CANDIDATES
        best = self.films(count, filters if lists else replace(filters, watchlist=True))
        released = [film for film in best if (film.year or 0) <= date.today().year and film.row != (but and but.row)]
        if (chosen := choose_for_tonight(released or best)) is None:
            where, fits = lists[0] if lists else "anybody's watchlist", " fits that and" if filters.narrows else ""
            raise MatineeError(f"No film on {where}{fits} is new to all of you.")
        return chosen

    def picks(self, films: Sequence[Film]) -> list[GroupPick]:
        """Everyone's stars for each film. The films must be in the catalogue."""
        stars, is_rating = (grid.T.tolist() for grid in self._stars_matrix(np.array([film.row for film in films], int)))
        names, usual = [state.profile.name for state in self.people], self._usual_stars()
        return [
            GroupPick(film, tuple(map(PersonStars, names, stars[at], is_rating[at], usual)))
            for at, film in enumerate(films)
        ]

    def _stars_matrix(self, rows: Array) -> tuple[Array, Array]:
        """Two matrices of people by films: the stars, and whether each is a rating rather than a prediction."""
        stars = np.zeros((len(self.people), len(rows)))
        is_rating = np.zeros(stars.shape, bool)
        for at, state in enumerate(self.people if len(rows) else ()):
            given = np.full(len(state.library) + 1, np.nan, np.float32)  # own films, at row -1, go in the extra slot
            given[state.history.films.row] = state.history.stars
            predicted = state.recommender(self._method).scorer.estimate(state.library.traits.take(rows)).stars
            is_rating[at] = ~np.isnan(given[rows])
            stars[at] = np.where(is_rating[at], given[rows], predicted)
        return stars, is_rating

    def _usual_stars(self) -> list[float]:
        """Each person's mean, pulled toward the community's while they have few ratings."""
        given = [state.history.stars for state in self.people]
        overall = self.people[0].library.overall_mean
        return [float((np.nansum(stars) + 5 * overall) / ((~np.isnan(stars)).sum() + 5)) for stars in given]


class SheetGroupRecommender(GroupRecommender):
    """Everyone on a survey sheet, with blanks filled by the baseline estimate."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        if is_edition(path):
            raise MatineeError(f"{path.name} is not a survey sheet: choose a CSV or xlsx file.")
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        library = compile_library(path, Path(self._scratch.name), preview=True, encoding=encoding)
        if len(library.members) > MAX_PEOPLE:
            raise MatineeError(f"{path.name} has more than {MAX_PEOPLE} people, which is the limit for a movie night.")
        methods = Methods(library)
        super().__init__([SessionState.for_member(methods, name) for name in library.members], "baseline", sheet=True)
