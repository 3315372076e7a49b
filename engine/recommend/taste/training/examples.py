"""Training examples for the reranker: part of a real diary, its shortlist, and how the person rated those films."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.interface import History
from engine.recommend.ranking import best
from engine.recommend.taste.settings import ROUGH_SCORE, WEIGHTING
from engine.recommend.taste.signals import CollaborativeSignals
from engine.recommend.taste.tables import Tables
from engine.recommend.taste.training.diaries import Diaries
from engine.recommend.taste.training.settings import EXAMPLES


@dataclass(frozen=True)
class TrainingExample:
    features: Array  # a row per shortlisted film, with the columns RERANKER_INPUTS
    stars: Array  # what the person gave each, and zero where unrated


def examples(
    tables: Tables, diaries: Diaries, films: Traits, *, tries: int, in_order: float
) -> Iterator[TrainingExample]:
    """Generate examples from people who were left out of `tables`.

    `in_order` is the share of examples that withhold the end of a diary, instead of a random sample of it.
    """
    rng = np.random.default_rng(0)
    core, starts = films.take(tables.core), diaries.starts
    for attempt in range(tries):
        person = attempt % len(diaries.sizes)
        shown, withheld = _split(np.arange(starts[person], starts[person + 1]), in_order, rng)
        signals = CollaborativeSignals(tables, _history(diaries, shown, films, rng))
        pool = _narrow_pool(films, rng) if rng.random() < EXAMPLES.filtered else core
        stars = np.zeros(len(films), np.float32)
        stars[diaries.rows[shown]], stars[diaries.rows[withheld]] = -1, diaries.stars[withheld]
        rough = np.where(stars[pool.row] < 0, -np.inf, signals.rough(pool))
        shortlist = pool.take(best(rough, ROUGH_SCORE.shortlist))
        outcome = stars[shortlist.row]
        if len(outcome) == ROUGH_SCORE.shortlist and outcome.min() >= 0 and outcome.max() >= WEIGHTING.liked_from:
            yield TrainingExample(features=signals.features(shortlist), stars=outcome)


def _split(diary: Array, in_order: float, rng: np.random.Generator) -> tuple[Array, Array]:
    draw = rng.random()
    if draw < 1 - in_order:
        diary = rng.permutation(diary)
    if draw < EXAMPLES.newcomers:
        cut = min(int(rng.integers(20)), len(diary) // 2)
    else:
        cut = int(len(diary) * rng.uniform(EXAMPLES.least_shown, 0.9))
    return diary[:cut], diary[cut:]


def _history(diaries: Diaries, shown: Array, films: Traits, rng: np.random.Generator) -> History:
    """Sometimes hide dates or treat films as own films, to imitate real profiles."""
    known, times = films.take(diaries.rows[shown]), diaries.times[shown].astype(float)
    if rng.random() < EXAMPLES.own_films:
        known = replace(known, row=np.where(rng.random(len(shown)) < 0.8, -1, known.row))
    if rng.random() < EXAMPLES.undated:
        times[:] = np.nan if rng.random() < 0.5 else times.max(initial=0)
    return History.of_ratings(known, diaries.stars[shown], times=times)


def _narrow_pool(films: Traits, rng: np.random.Generator) -> Traits:
    """A thin slice of the catalogue, whose shortlist reaches down to obscure films."""
    stride = max(1, min(int(rng.choice([10, 30, 100])), len(films) // (2 * ROUGH_SCORE.shortlist)))
    return films.take(np.arange(rng.integers(stride), len(films), stride))
