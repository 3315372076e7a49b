"""Train the taste method on a community, once, while a library is compiled."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from engine.catalogue.traits import Array, Traits
from engine.library.ratings import Ratings
from engine.progress import Progress, silent
from engine.recommend.ranking import best
from engine.recommend.taste.combiner_training import train_combiner
from engine.recommend.taste.lessons import lessons
from engine.recommend.taste.stars_training import train_stars
from engine.recommend.taste.tables import Tables
from engine.recommend.taste.tables_training import Diaries, train_tables

# A larger community is sampled: beyond this, more ratings cost time and hardly improve the lists.
MOST_RATINGS = 8_000_000
SMALLEST_CORE, LARGEST_CORE, CORE_RATINGS = 1300, 3000, 15
# Teachers are the people whose diaries become the combiner's lessons. With too few, there is no combiner.
TEACHER_RATINGS, FEWEST_TEACHERS, FEWEST_LESSONS = 15, 60, 300
LESSONS, LESSONS_EACH, FOLDS = 8000, 16, 8
# From this many people on, the teachers can be left out of the tables for good.
LARGE_FROM = 40_000
# A large community's order links are so sharp that the combiner needs fewer lessons in them, or it trusts little else.
IN_ORDER_SMALL, IN_ORDER_LARGE = 0.33, 0.2
LINKING, COMBINING = "Learning which films go together", "Learning what makes a good list"


def train_community(ratings: Ratings, films: Traits, progress: Progress) -> dict[str, Array]:
    """Every array that `Taste` needs."""
    # Lists and stars share nothing, and each leaves a core idle for much of its time.
    with threadpool_limits(1), ThreadPoolExecutor(1) as worker:
        stars = worker.submit(train_stars, ratings, films, silent)
        return train_lists(ratings, films, progress) | stars.result()


def train_lists(ratings: Ratings, films: Traits, progress: Progress) -> dict[str, Array]:
    progress(LINKING, 0)
    sizes = np.diff(ratings.starts)
    people = np.random.default_rng(0).permutation(np.flatnonzero(sizes))
    teachers = people[sizes[people] >= TEACHER_RATINGS][:LESSONS]
    # Teachers must be strangers to the tables. A large community can spare them; in a small one they take turns.
    spared = len(people) >= LARGE_FROM
    if spared:
        people = people[~np.isin(people, teachers)]
    people = people[: np.searchsorted(sizes[people].cumsum(), MOST_RATINGS) + 1]
    diaries = Diaries.of(ratings, people)
    progress(LINKING, 0.08)
    core = _choose_core(diaries, len(films))
    tables = train_tables(diaries, films, core)
    del diaries
    if len(teachers) < FEWEST_TEACHERS:
        return tables

    shortlists: list[Array] = []
    outcomes: list[Array] = []
    turns = [teachers] if spared else _turns(teachers, len(people))
    in_order = IN_ORDER_LARGE if spared else IN_ORDER_SMALL
    for turn in turns:
        known = tables if spared else train_tables(Diaries.of(ratings, people[~np.isin(people, turn)]), films, core)
        tries = min(LESSONS // len(turns), LESSONS_EACH * len(turn))
        for shortlist, outcome in lessons(Tables(known), Diaries.of(ratings, turn), films, tries, in_order):
            if len(outcomes) % 200 == 0:
                progress(COMBINING, 0.5 + 0.45 * len(outcomes) / LESSONS)
            shortlists.append(shortlist)
            outcomes.append(outcome)
    if len(outcomes) >= FEWEST_LESSONS:
        tables |= train_combiner(shortlists, np.array(outcomes))
    return tables


def _turns(teachers: Array, people: int) -> list[Array]:
    """Groups to leave out in turn, each at most an eighth of the people. Many teachers need few turns."""
    count = min(FOLDS, LESSONS // len(teachers))
    return np.array_split(teachers[: count * math.ceil(people / FOLDS)], count)


def _choose_core(diaries: Diaries, film_count: int) -> Array:
    """The most-rated films. The latest ratings count three times, or newer films would hardly get in."""
    counts = np.bincount(diaries.rows, minlength=film_count)
    lately = diaries.times > np.quantile(diaries.times[:: len(diaries.times) // 100_000 + 1], 0.85)
    size = np.clip(np.count_nonzero(counts >= CORE_RATINGS), SMALLEST_CORE, LARGEST_CORE)
    fame = counts + 2 * np.bincount(diaries.rows[lately], minlength=film_count)
    return best(fame, int(min(size, np.count_nonzero(counts))))
