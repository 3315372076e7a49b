"""Trains the list model (the tables and the reranker) while a library is compiled."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.library.ratings import Ratings
from engine.progress import Progress, between
from engine.recommend.ranking import best
from engine.recommend.taste.training.diaries import Diaries
from engine.recommend.taste.training.reranker import Fold, train_on_folds
from engine.recommend.taste.training.settings import COMMUNITY, CommunitySettings
from engine.recommend.taste.training.tables import train_tables
from engine.run_in_subprocess import run_in_subprocess

LINKING = "Learning which films go together"


def train_lists(
    ratings: Ratings, films: Traits, progress: Progress, settings: CommunitySettings = COMMUNITY
) -> dict[str, Array]:
    progress(LINKING, 0)
    sizes = np.diff(ratings.starts)
    people = np.random.default_rng(0).permutation(np.flatnonzero(sizes))
    # The reranker's examples must come from people who are not in the tables. A large community can leave them out
    # altogether. A small one holds out a fold at a time.
    is_large = len(people) >= settings.large_from
    if is_large:
        settings = replace(
            settings, examples=min(settings.examples, settings.examples_large), epochs=settings.epochs_large
        )
    held_out = people[sizes[people] >= settings.held_out_ratings][: settings.examples]
    if is_large:
        people = people[~np.isin(people, held_out)]
    people = people[: np.searchsorted(sizes[people].cumsum(), settings.most_ratings) + 1]
    diaries = Diaries.of(ratings, people)
    progress(LINKING, 0.08)
    core = _choose_core(diaries, len(films), settings)
    tables = train_tables(diaries, films, core)
    del diaries
    if len(held_out) < settings.fewest_held_out:
        return tables

    reranker_progress = between(progress, 0.5, 0.95)
    if is_large:
        fold = Fold(
            Diaries.of(ratings, held_out), tables, min(settings.examples, settings.examples_per_member * len(held_out))
        )
        # Making examples takes many small steps, which run at half speed when sharing the GIL with other threads.
        work = partial(train_on_folds, [fold], films, in_order=settings.in_order_large, settings=settings)
        return tables | run_in_subprocess(work, reranker_progress)

    def folds() -> Iterator[Fold]:
        groups = _held_out_groups(held_out, len(people), settings)
        for group in groups:
            known = train_tables(Diaries.of(ratings, people[~np.isin(people, group)]), films, core)
            tries = min(settings.examples // len(groups), settings.examples_per_member * len(group))
            yield Fold(Diaries.of(ratings, group), known, tries)

    return tables | train_on_folds(
        folds(), films, reranker_progress, in_order=settings.in_order_small, settings=settings
    )


def _held_out_groups(held_out: Array, people: int, settings: CommunitySettings) -> list[Array]:
    """Split the held-out members into folds, each a small part of the community. More members need fewer folds."""
    count = min(settings.most_folds, settings.examples // len(held_out))
    return np.array_split(held_out[: count * math.ceil(people / settings.most_folds)], count)


def _choose_core(diaries: Diaries, film_count: int, settings: CommunitySettings) -> Array:
    """The most-rated films. The latest ratings count three times, or newer films would hardly get in."""
    counts = np.bincount(diaries.rows, minlength=film_count)
    lately = diaries.times > np.quantile(diaries.times[:: len(diaries.times) // 100_000 + 1], 0.85)
    size = np.clip(np.count_nonzero(counts >= settings.core_ratings), settings.smallest_core, settings.largest_core)
    fame = counts + 2 * np.bincount(diaries.rows[lately], minlength=film_count)
    return best(fame, int(min(size, np.count_nonzero(counts))))
