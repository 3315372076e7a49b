"""The Global Baseline Estimate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.library.library import Library
from engine.recommend.interface import Estimates, History
from engine.recommend.picks import MOST_OBSCURE, Reason
from engine.recommend.ranking import best_of
from engine.text import counted


@dataclass(frozen=True, slots=True)
class BaselineTerms:
    """The parts of a baseline estimate, and their total in `stars`."""

    overall: float
    film: float
    person: float
    stars: float

    def __str__(self) -> str:
        return f"{self.overall:.2f} overall {self.film:+.2f} film {self.person:+.2f} person"


def baseline_terms(
    overall: float, film_mean: float | None, person_mean: float | None, scale: Sequence[float]
) -> BaselineTerms:
    film = 0.0 if film_mean is None else film_mean - overall
    person = 0.0 if person_mean is None else person_mean - overall
    lowest, highest = scale
    return BaselineTerms(
        overall=overall, film=film, person=person, stars=min(max(overall + film + person, lowest), highest)
    )


class Baseline:
    def __init__(self, library: Library) -> None:
        self.library = library

    def scorer(self, history: History) -> BaselineScorer:
        return BaselineScorer(self, history)

    @cached_property
    def shrunk_means(self) -> Array:
        """Means shrunk toward the overall mean, so that a film with one five-star rating does not top the list."""
        library = self.library
        prior_ratings = 2 * np.sqrt(library.counts.max())
        return np.asarray(
            (library.counts * library.means + prior_ratings * library.overall_mean) / (library.counts + prior_ratings)
        )


class BaselineScorer:
    def __init__(self, baseline: Baseline, history: History) -> None:
        self._baseline, self._library = baseline, baseline.library
        rated = history.stars[~np.isnan(history.stars)]
        self._mean = float(rated.mean(dtype=np.float64)) if len(rated) else None

    def terms(self, row: int) -> BaselineTerms:
        library = self._library
        film_mean = float(library.means[row]) if row >= 0 and library.counts[row] else None
        return baseline_terms(library.overall_mean, film_mean, self._mean, library.scale)

    def rank(self, allowed: Array, n: int, obscurity: int = 0) -> Array:
        scores = self._baseline.shrunk_means
        if obscurity:
            known_up_to = 1 - 0.55 * obscurity / MOST_OBSCURE
            scores = scores - 5 * np.maximum(self._library.catalogue.fame - known_up_to, 0)
        return best_of(scores, np.flatnonzero(allowed), n)

    def estimate(self, films: Traits) -> Estimates:
        return Estimates(np.array([self.terms(row).stars for row in films.row.tolist()]))

    def reasons(self, film: Traits) -> Sequence[Reason]:
        row = int(film.row[0])
        count = int(self._library.counts[row]) if row >= 0 else 0
        others = "Nobody in the community has rated it"
        if count:
            others = f"Averages {self._library.means[row]:.1f} from {counted(count, 'rating')}"
        return [Reason(others), Reason(str(self.terms(row)))]
