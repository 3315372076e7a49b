"""Train the taste method on a community, once, while a library is compiled."""

from collections.abc import Iterator

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.library.ratings import Ratings
from engine.progress import Progress, between
from engine.recommend.taste.combiner_training import train_combiner
from engine.recommend.taste.lessons import lessons
from engine.recommend.taste.stars_training import train_stars
from engine.recommend.taste.tables import Tables, best
from engine.recommend.taste.tables_training import Diaries, train_tables

# A larger community is sampled: beyond this, more ratings cost time and hardly improve the lists.
MOST_RATINGS = 8_000_000
SMALLEST_CORE, LARGEST_CORE, CORE_RATINGS = 1300, 3000, 15
# The people who give the combiner its lessons need this many ratings, and there must be this many of them.
TEACHER_RATINGS, FEWEST_TEACHERS = 15, 60
LESSONS, LESSONS_EACH, FOLDS = 6000, 12, 6


def train_community(ratings: Ratings, films: Traits, progress: Progress) -> dict[str, Array]:
    """Every array that `Taste` needs."""
    return train_lists(ratings, films, between(progress, 0, 0.7)) | train_stars(
        ratings, films, between(progress, 0.7, 1)
    )


def train_lists(ratings: Ratings, films: Traits, progress: Progress) -> dict[str, Array]:
    progress("Learning which films go together", 0)
    sizes = np.diff(ratings.starts)
    everybody = np.random.default_rng(0).permutation(np.flatnonzero(sizes))
    people, spare = np.split(everybody, [np.searchsorted(sizes[everybody].cumsum(), MOST_RATINGS) + 1])
    diaries = Diaries.of(ratings, people)
    core = _choose_core(diaries, len(films))
    tables = train_tables(diaries, films, core)
    del diaries

    def classes() -> Iterator[tuple[Tables, Array, int]]:
        """Tables, teachers who are not in them, and how many lessons to ask for."""
        teachers = spare[sizes[spare] >= TEACHER_RATINGS]
        if len(teachers) >= LESSONS // 2:
            yield Tables(tables), teachers[:LESSONS], LESSONS
            return
        # With nobody to spare, people take turns to be left out. The more people, the fewer turns it takes.
        teachers = people[sizes[people] >= TEACHER_RATINGS][:LESSONS]
        if len(teachers) < FEWEST_TEACHERS:
            return
        turns = int(np.clip(LESSONS // len(teachers), 1, FOLDS))
        share = min(len(teachers), len(people) // FOLDS)
        for left_out in np.array_split(teachers[: turns * share], turns):
            others = Diaries.of(ratings, people[~np.isin(people, left_out)])
            yield (
                Tables(train_tables(others, films, core)),
                left_out,
                min(LESSONS // turns, LESSONS_EACH * len(left_out)),
            )

    features, stars = [], []
    for known, teachers, tries in classes():
        for shortlist, outcome in lessons(known, Diaries.of(ratings, teachers), films, tries):
            if len(stars) % 200 == 0:
                progress("Learning what makes a good list", 0.4 + 0.5 * len(stars) / LESSONS)
            features.append(shortlist)
            stars.append(outcome)
    # A handful of people, such as a survey sheet's, cannot teach a network anything. The rough score then stands.
    if len(stars) >= 5 * FEWEST_TEACHERS:
        tables |= train_combiner(features, np.array(stars))
    progress("Learning what makes a good list", 1)
    return tables


def _choose_core(diaries: Diaries, film_count: int) -> Array:
    """The most-rated films. The latest ratings count three times, or newer films would hardly get in."""
    counts = np.bincount(diaries.rows, minlength=film_count)
    lately = diaries.times > np.quantile(diaries.times[:: len(diaries.times) // 100_000 + 1], 0.85)
    size = np.clip(np.count_nonzero(counts >= CORE_RATINGS), SMALLEST_CORE, LARGEST_CORE)
    fame = counts + 2 * np.bincount(diaries.rows[lately], minlength=film_count)
    return best(fame, min(size, np.count_nonzero(counts)))
