"""Lessons for the combiner: part of a real diary, the shortlist it gives, and what the person made of those films."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.interface import History
from engine.recommend.ranking import best
from engine.recommend.taste.evidence import SHORTLIST, Evidence
from engine.recommend.taste.tables import LIKED_FROM, Tables
from engine.recommend.taste.tables_training import Diaries

# The share of lessons that show a newcomer's few films. The others show most of a diary.
NEWCOMERS = 0.22
# The shares that are drawn from a narrow filter, made mostly of own films, and without a useful date.
FILTERED, OWN_FILMS, UNDATED = 0.12, 0.04, 0.06
LEAST_SHOWN = 0.6


def lessons(
    tables: Tables, diaries: Diaries, films: Traits, tries: int, in_order: float
) -> Iterator[tuple[Array, Array]]:
    """Each shortlist's features and stars, zero where unrated. The tables must not have been made from these people.

    `in_order` is the share of lessons that keep back the end of a diary, and not films from all through it.
    """
    rng = np.random.default_rng(0)
    core, starts = films.take(tables.core), diaries.starts
    for attempt in range(tries):
        person = attempt % len(diaries.sizes)
        shown, kept_back = _split(np.arange(starts[person], starts[person + 1]), in_order, rng)
        evidence = Evidence(tables, _history(diaries, shown, films, rng))
        pool = _narrow_pool(films, rng) if rng.random() < FILTERED else core
        stars = np.zeros(len(films), np.float32)
        stars[diaries.rows[shown]], stars[diaries.rows[kept_back]] = -1, diaries.stars[kept_back]
        shortlist = pool.take(best(np.where(stars[pool.row] < 0, -np.inf, evidence.rough(pool)), SHORTLIST))
        outcome = stars[shortlist.row]
        if len(outcome) == SHORTLIST and outcome.min() >= 0 and outcome.max() >= LIKED_FROM:
            yield evidence.features(shortlist), outcome


def _split(diary: Array, in_order: float, rng: np.random.Generator) -> tuple[Array, Array]:
    kind = rng.random()
    if kind < 1 - in_order:
        diary = rng.permutation(diary)
    cut = (
        min(rng.integers(20), len(diary) // 2) if kind < NEWCOMERS else int(len(diary) * rng.uniform(LEAST_SHOWN, 0.9))
    )
    return diary[:cut], diary[cut:]


def _history(diaries: Diaries, shown: Array, films: Traits, rng: np.random.Generator) -> History:
    """Now and then less is known than the community recorded, as it is of real profiles."""
    known, times = films.take(diaries.rows[shown]), diaries.times[shown].astype(float)
    if rng.random() < OWN_FILMS:
        known = replace(known, row=np.where(rng.random(len(shown)) < 0.8, -1, known.row))
    if rng.random() < UNDATED:
        times[:] = np.nan if rng.random() < 0.5 else times.max(initial=0)
    no = np.zeros(len(shown), bool)
    return History(known, diaries.stars[shown], ~no, no, no, no, times, str)


def _narrow_pool(films: Traits, rng: np.random.Generator) -> Traits:
    """A thin slice of the catalogue, whose shortlist reaches down to obscure films."""
    stride = max(1, min(rng.choice([10, 30, 100]), len(films) // (2 * SHORTLIST)))
    return films.take(np.arange(rng.integers(stride), len(films), stride))
