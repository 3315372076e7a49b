"""Films for several people at once, which none of them will hate."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.query.model import Query
from engine.query.terms import ON_WATCHLIST, from_diary
from engine.recommend.filters import EVERYTHING, Filters
from engine.recommend.picks import METHODS
from engine.recommend.recommender import Methods
from engine.state.session_state import SessionState
from engine.state.values import Method

MOST_PEOPLE = 200
_CANDIDATES_EACH = 100
# The bonus, in stars, for a film at the top of everyone's own list.
_APPEAL = 1.0
# The bonus is larger when the lists are ranked by how well films match a query.
_APPEAL_OF_FITTING = 5.0
# A film is a risk for someone this far below their usual stars, and suits them from their usual stars up.
_RISK = 0.5


@dataclass(frozen=True, slots=True)
class Seat:
    name: str
    stars: float
    real: bool  # a rating, not a prediction
    usual: float


@dataclass(frozen=True, slots=True)
class GroupPick:
    film: Film
    seats: tuple[Seat, ...]

    @property
    def stars(self) -> float:
        return sum(seat.stars for seat in self.seats) / len(self.seats)

    @property
    def suits(self) -> list[str]:
        return [seat.name for seat in sorted(self.seats, key=lambda seat: -seat.stars) if seat.stars >= seat.usual]

    @property
    def verdict(self) -> str:
        suits, wary = self.suits, [seat.name for seat in self.seats if seat.stars < min(seat.usual - _RISK, 3)]
        keenest = max(self.seats, key=lambda seat: seat.stars - seat.usual).name
        if not suits:
            keen = "Suits nobody much" if wary else "Fine for everyone"
        elif len(suits) == len(self.seats):
            keen = f"Suits everyone, and {keenest} most of all"
        else:
            keen = f"Suits {', '.join(suits)}"
        return f"{keen}; a risk for {', '.join(wary)}" if wary else keen


class GroupRecommender:
    """The people share one library. On a survey sheet, the sheet's own films are the choice, seen or not."""

    def __init__(self, people: Sequence[SessionState], method: str = METHODS[0], *, sheet: bool = False) -> None:
        self.people, self.sheet = list(people), sheet
        self._method = Method(method)

    def films(self, n: int, filters: Filters = EVERYTHING) -> list[Film]:
        """The best films for the group. The least happy person counts as much as everybody's mean."""
        recommenders = [state.recommender(self._method) for state in self.people]
        unseen = np.logical_and.reduce([recommender.offerable(filters) | self.sheet for recommender in recommenders])
        host = recommenders[0]
        # A diary's tags, lists and dates are the first person's.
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
        stars = self._grid(rows)[0]
        worth = _APPEAL_OF_FITTING if host.is_described(filters) else 0 if self.sheet else _APPEAL
        scores = (stars.min(0) + stars.mean(0)) / 2 + worth * appeal[rows]
        hated = (stars < np.minimum(np.array(self._usual()) - _RISK, 3)[:, None]).any(0)
        return [self.people[0].library.catalogue.film(row) for row in rows[np.lexsort((-scores, hated))][:n]]

    def picks(self, films: Sequence[Film]) -> list[GroupPick]:
        """The films must be the catalogue's."""
        stars, real = (grid.T.tolist() for grid in self._grid(np.array([film.row for film in films], int)))
        names, usual = [state.profile.name for state in self.people], self._usual()
        return [GroupPick(film, tuple(map(Seat, names, stars[at], real[at], usual))) for at, film in enumerate(films)]

    def _grid(self, rows: Array) -> tuple[Array, Array]:
        """Two matrices of people by films: the stars, and whether each is a rating rather than a prediction."""
        stars = np.zeros((len(self.people), len(rows)))
        real = np.zeros(stars.shape, bool)
        for at, state in enumerate(self.people if len(rows) else ()):
            given = np.full(len(state.library) + 1, np.nan, np.float32)  # own films, at row -1, go in the extra slot
            given[state.history.films.row] = state.history.stars
            predicted = state.recommender(self._method).scorer.estimate(state.library.traits.take(rows)).stars
            real[at] = ~np.isnan(given[rows])
            stars[at] = np.where(real[at], given[rows], predicted)
        return stars, real

    def _usual(self) -> list[float]:
        """Each person's mean, pulled toward the community's while they have few ratings."""
        given = [state.history.stars for state in self.people]
        overall = self.people[0].library.overall_mean
        return [float((np.nansum(stars) + 5 * overall) / ((~np.isnan(stars)).sum() + 5)) for stars in given]


class SheetGroupRecommender(GroupRecommender):
    """Everyone on a survey sheet, with blanks filled by the baseline estimate."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        from engine.build.compiler.compile import compile_library
        from engine.build.datasets.detect import is_edition

        if is_edition(path):
            raise MatineeError(f"{path.name} is not a survey sheet: choose a CSV or xlsx file.")
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        library = compile_library(path, Path(self._scratch.name), preview=True, encoding=encoding)
        if len(library.members) > MOST_PEOPLE:
            raise MatineeError(f"{path.name} has more than {MOST_PEOPLE} people, the most that a movie night seats.")
        methods = Methods(library)
        super().__init__([SessionState.of_member(methods, name) for name in library.members], "baseline", sheet=True)
