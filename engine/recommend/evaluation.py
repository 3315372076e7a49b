"""Cross-validates each method on a person's own ratings."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from engine.errors import MatineeError
from engine.recommend.interface import History
from engine.recommend.picks import METHODS
from engine.recommend.ranking import best_of
from engine.recommend.recommender import Methods, PersonalRecommender

FEWEST_RATINGS, FOLDS, TOP = 10, 5, 10
LIKED, DISLIKED = 4.0, 2.5
MOST_LIKED = "most liked"
_DISCOUNT = 1 / np.log2(np.arange(2, TOP + 2))


@dataclass(frozen=True)
class MethodResult:
    method: str
    ndcg: float | None
    # How many of the method's picks were held-out films that the person liked, and disliked.
    liked: int
    duds: int
    picks: int
    rmse: float | None


@dataclass
class _Totals:
    """One method's results over the folds so far."""

    ndcgs: list[float] = field(default_factory=list)
    # The person's stars for each pick, or NaN where it was not a held-out film.
    picked: list[float] = field(default_factory=list)
    errors: list[float] = field(default_factory=list)

    def result(self, method: str) -> MethodResult:
        return MethodResult(
            method=method,
            ndcg=float(np.mean(self.ndcgs)) if self.ndcgs else None,
            liked=sum(stars >= LIKED for stars in self.picked),
            duds=sum(stars <= DISLIKED for stars in self.picked),
            picks=len(self.picked),
            rmse=float(np.sqrt(np.mean(np.square(self.errors)))) if self.errors else None,
        )


def evaluate(methods: Methods, history: History) -> list[MethodResult]:
    """Hide each fifth of the ratings in turn, and see which of those films each method picks and how it scores them."""
    library = methods.library
    rated = np.flatnonzero(~np.isnan(history.stars) & (history.films.row >= 0))
    if len(rated) < FEWEST_RATINGS:
        raise MatineeError(f"This needs {FEWEST_RATINGS} ratings of films in the catalogue, but you have {len(rated)}.")
    likes = library.community["spreads"][:, int(2 * LIKED) - 1 :].sum(1)
    likes = np.pad(likes, (0, len(library) - len(likes)))
    names = [name for name in METHODS if name != "clusters" or len(library.community["cluster_errors"])]
    totals: defaultdict[str, _Totals] = defaultdict(_Totals)
    for hidden in np.array_split(np.random.default_rng(0).permutation(rated), FOLDS):
        given = history.without(hidden)
        stars, films = history.stars[hidden], history.films.take(hidden)
        truth = dict(zip(library.catalogue.canonical[films.row].tolist(), stars.tolist(), strict=True))
        recommenders = {name: PersonalRecommender(methods, given, name) for name in names}
        lists = {name: recommender.rows(TOP) for name, recommender in recommenders.items()}
        lists[MOST_LIKED] = best_of(likes, np.flatnonzero(recommenders[names[0]].unseen), TOP)
        ideal = _DISCOUNT[: (stars >= LIKED).sum()].sum()
        for name, rows in lists.items():
            picked = np.array([truth.get(row, np.nan) for row in rows.tolist()])
            totals[name].picked += picked.tolist()
            if ideal:
                totals[name].ndcgs.append(_DISCOUNT[: len(picked)] @ (picked >= LIKED) / ideal)
            if name in recommenders:
                totals[name].errors += (recommenders[name].scorer.estimate(films).stars - stars).tolist()
    return [total.result(name) for name, total in totals.items()]
