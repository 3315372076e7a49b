"""The taste method: one person's list and its reasons, similar films, and films that they have probably seen."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.interface import Estimates, History
from engine.recommend.picks import MOST_OBSCURE, Reason
from engine.recommend.ranking import best, best_of
from engine.recommend.taste.scoring import Scoring, TasteModel
from engine.recommend.taste.settings import LIST, ROUGH_SCORE
lazy from engine.recommend.taste.questions import choose_questions
lazy from engine.recommend.taste.reasons import reasons_for
lazy from engine.recommend.taste.similar import most_similar


class Taste(TasteModel):
    """The taste method for one library."""

    def scorer(self, history: History, previous: TasteScorer | None = None) -> TasteScorer:
        """Given the scorer of a similar history, this computes only the difference, with the same results."""
        return TasteScorer(self, history, previous)

    @cached_property
    def obscure_count(self) -> int:
        """The number of ratings that marks a film as obscure in this community."""
        counts = np.sort(self.library.counts)
        return int(counts[np.searchsorted(counts.cumsum(), LIST.obscure_share * counts.sum())])

    @cached_property
    def log_popularity(self) -> Array:
        return np.asarray(np.log1p(self.content.popularity))

    @cached_property
    def is_in_pool(self) -> Array:
        return np.isin(self.library.traits.row, self.content.pool)


class TasteScorer(Scoring):
    """Ranks films for one person. Code that the first list does not need is imported on first use."""

    model: Taste

    def estimate(self, films: Traits) -> Estimates:
        return self.stars.estimate(films)

    def reasons(self, film: Traits) -> list[Reason]:
        return reasons_for(self, film)

    def similar(self, film: Traits, allowed: Array, n: int) -> Array:
        return most_similar(self, film, allowed, n)

    def questions(self, allowed: Array, n: int, skipped: Sequence[int] = ()) -> Array:
        """The rows to ask about, best first. `skipped` films count as not seen, unless they are in the diary."""
        return choose_questions(self, allowed, n, np.asarray(skipped, np.intp))

    def rank(self, allowed: Array, n: int, obscurity: int = 0) -> Array:
        limited = np.zeros(len(allowed), bool)
        wanted = self.history.films.row[self.history.wanted]
        limited[wanted[wanted >= 0]] = True
        # Do not limit watchlist films if only they are allowed.
        limited &= (allowed & ~limited).any()
        rows = _diversified(self._in_order(allowed, obscurity, limited), self.model.content.series, limited)
        return np.fromiter(islice(rows, n), np.intp)

    def _in_order(self, allowed: Array, obscurity: int, limited: Array) -> Iterator[int]:
        """Every allowed row, a shortlist at a time, so that the start of a list does not depend on its length."""
        model, traits, size = self.model, self.model.library.traits, ROUGH_SCORE.shortlist
        left = allowed.copy()
        while left.any():
            rows = np.flatnonzero(left) if obscurity else model.pool(left)
            # Scoring the whole catalogue is faster than selecting most of it first.
            is_most = len(rows) > len(traits) // 2
            rough = self._rough_of_all[rows] if is_most else self.rough(traits.take(rows), self.blend)
            if obscurity:
                rough -= self._fame_penalty(rows, rough, obscurity)
            candidates = _candidates(rough, limited[rows])
            films = traits.take(rows[candidates])
            refinement = rough[candidates] + self.refinement(films, self.stars.expected(films), self.blend, obscurity)
            for shortlist in np.split(best(refinement, len(refinement)), range(size, len(refinement), size)):
                scores = refinement[shortlist] + self.final_adjustment(films.take(shortlist))
                yield from films.row[shortlist[best(scores, size)]].tolist()
            left[films.row] = False

    @cached_property
    def _rough_of_all(self) -> Array:
        return self.rough(self.model.library.traits, self.blend)

    def _fame_penalty(self, rows: Array, rough: Array, obscurity: int) -> Array:
        """Penalise films above a fame ceiling, which `obscurity` lowers from the usual picks to obscure films."""
        fame, in_pool = self.model.log_popularity[rows], self.model.is_in_pool[rows]
        familiar = np.quantile(fame[best(np.where(in_pool, rough, rough - 100), 2 * LIST.block_size)], 0.8)
        obscure = min(np.log1p(self.model.obscure_count), familiar * 0.75)
        ceiling = familiar + (obscure - familiar) * obscurity / MOST_OBSCURE
        # Films far below the ceiling are penalised too, or every setting would show the same unknown films.
        excess, shortfall = np.maximum(fame - ceiling, 0), np.maximum(ceiling - 0.7 - fame, 0)
        return np.asarray(LIST.per_excess_fame * excess + shortfall)


def _candidates(rough: Array, is_limited: Array) -> Array:
    """The positions that go on to the next stage. Watchlist films are capped at their share of the final list."""
    limited = np.flatnonzero(is_limited)
    most = LIST.candidates * LIST.most_wanted // LIST.block_size
    if len(limited) <= most:
        return best(rough, LIST.candidates)
    kept = ~is_limited
    kept[best_of(rough, limited, most)] = True
    return best_of(rough, np.flatnonzero(kept), LIST.candidates)


def _diversified(rows: Iterable[int], series: Array, wanted: Array) -> Iterator[int]:
    """Reorder rows so that a film whose series, or the watchlist, has filled its quota waits for the next block.

    `series` and `wanted` are indexed by row.
    """
    rows = iter(rows)
    waiting: list[int] = []
    while True:
        shown: list[int] = []  # the series of each film in this block
        wanted_shown = 0
        earlier, waiting = iter(waiting), []
        for row in chain(earlier, rows):
            is_one_too_many = wanted_shown == LIST.most_wanted and wanted.item(row)
            if is_one_too_many or shown.count(series.item(row)) == LIST.most_of_a_series:
                waiting.append(row)
                continue
            yield row
            shown.append(series.item(row))
            wanted_shown += wanted.item(row)
            if len(shown) == LIST.block_size:
                waiting += earlier
                break
        else:
            yield from waiting
            return
