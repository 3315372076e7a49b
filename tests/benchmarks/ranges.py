"""How often the 80% range holds a held-out rating, by the size of the profile.

    python tests/benchmarks/ranges.py DATASET [--seed N] [--folds K]

In each fold a fifth of the people (2,000 at most) are left out of training. The model is then given a
few of each one's ratings, and scored on the rest. "By rating" pools all hidden ratings, so heavy raters count
most; "by person" gives everybody one vote.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.build.datasets.detect import read_dataset
from engine.catalogue.traits import Traits
from engine.progress import silent
from engine.recommend.interface import History
from engine.recommend.taste.stars import StarsModel
from engine.recommend.taste.training.stars import train_stars

SIZES = (0, 1, 3, 10, 30, 100, 300)
FOLDS, MOST_NEWCOMERS, FEWEST_HIDDEN = 5, 2000, 5


def only(ratings, kept):
    """The ratings where `kept` is true."""
    starts = np.append(0, kept.cumsum())[ratings.starts]
    return replace(
        ratings, starts=starts, rows=ratings.rows[kept], half_stars=ratings.half_stars[kept], times=ratings.times[kept]
    )


def hold_out(ratings, rng, folds):
    """For each fold, the community and each newcomer's film rows and stars, shuffled."""
    people, sizes = rng.permutation(ratings.people), np.diff(ratings.starts)
    for fold in range(folds):
        newcomers = people[fold::FOLDS][:MOST_NEWCOMERS]
        theirs = [ratings.starts[person] + rng.permutation(sizes[person]) for person in newcomers]
        community = only(ratings, np.repeat(~np.isin(np.arange(ratings.people), newcomers), sizes))
        yield community, [(ratings.rows[at], ratings.half_stars[at] / np.float32(2)) for at in theirs]


def measure(source, seed, folds):
    dataset = read_dataset(source, silent)
    films = Traits.of(dataset.films)
    films.row[:] = np.arange(len(films))
    records = []
    for community, newcomers in hold_out(dataset.ratings, np.random.default_rng(seed), folds):
        arrays = train_stars(community, films, silent)
        model = StarsModel(arrays)
        for rows, stars in newcomers:
            for size in (size for size in SIZES if size + FEWEST_HIDDEN <= len(rows)):
                found = model.fit(History.of_ratings(films.take(rows[:size]), stars[:size])).estimate(
                    films.take(rows[size:])
                )
                held, width = (found.low <= stars[size:]) & (stars[size:] <= found.high), found.high - found.low
                unrated = arrays["stars_counts"][rows[size:]] == 0
                records.append(
                    {
                        "profile": size,
                        "hidden": len(held),
                        "held": held.sum(),
                        "width": width.sum(),
                        "squares": np.square(found.stars - stars[size:]).sum(),
                        "unrated": unrated.sum(),
                        "unrated_held": held[unrated].sum(),
                        "unrated_width": width[unrated].sum(),
                    }
                )
    each = pd.DataFrame(records).set_index("profile")
    total = each.groupby("profile").sum()
    return pd.DataFrame(
        {
            "people": each.groupby("profile").size(),
            "held, by rating": total.held / total.hidden,
            "held, by person": (each.held / each.hidden).groupby("profile").mean(),
            "width": total.width / total.hidden,
            "rmse": np.sqrt(total.squares / total.hidden),
            "unrated films: held": total.unrated_held / total.unrated,
            "unrated films: width": total.unrated_width / total.unrated,
        }
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folds", type=int, default=FOLDS, choices=range(1, FOLDS + 1))
    arguments = parser.parse_args()
    print(measure(arguments.dataset, arguments.seed, arguments.folds).round(3).to_string())
