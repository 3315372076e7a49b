"""Do 15 of the taste method's questions give better lists than asking about the 15 most-rated films?

    python tests/benchmarks/questions.py DATASET [--seed N] [--folds K]

Held-out people answer with their real stars, or "haven't seen" where they have none. Each way of asking then
gives a taste list, scored by NDCG@10 on the person's other ratings of 4 or more.

Asking about a favourite uses it up, which would punish asking about famous films. So the films asked about by
either way are taken out of both lists and out of the answer key: both get exactly the same test.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from adapter import Recommender
from judge import DISCOUNT, FOLDS, LIKED, MOST_NEWCOMERS, TOP, read_dataset

from engine.recommend.interface import History
from engine.recommend.ranking import best
from engine.recommend.recommender import PersonalRecommender

QUESTIONS = 15
WAYS = {
    "taste": lambda recommender, asked: recommender.questions(1, asked)[0],
    "most rated": lambda recommender, asked: best(recommender.library.counts, QUESTIONS)[len(asked)],
}


def interview(methods, stars_by_row, choose, questions=QUESTIONS):
    """The recommender after the last answer, and the rows asked about."""
    asked = []
    while True:
        seen = np.array([row for row in asked if row in stars_by_row], np.int32)
        stars = np.array([stars_by_row[row] for row in seen], np.float32)
        recommender = PersonalRecommender(methods, History.of_ratings(methods.library.traits.take(seen), stars))
        if len(asked) == questions:
            return recommender, asked
        asked.append(int(choose(recommender, asked)))


def compare(methods, stars_by_row, log):
    interviews = {name: interview(methods, stars_by_row, choose) for name, choose in WAYS.items()}
    interviews["no questions"] = interview(methods, stars_by_row, None, 0)
    allowed = methods.is_canonical.copy()
    allowed[[row for _, asked in interviews.values() for row in asked]] = False
    liked = [row for row, stars in stars_by_row.items() if stars >= LIKED and allowed[row]]
    for name, (recommender, _) in interviews.items():
        if liked:
            hits = np.isin(recommender.scorer.rank(allowed, TOP), liked)
            log[name].append((DISCOUNT @ hits / DISCOUNT[: len(liked)].sum(), len(recommender.history)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--folds", type=int, default=FOLDS, choices=range(1, FOLDS + 1))
    args = parser.parse_args()
    movies, ratings = read_dataset(args.dataset)
    counts = ratings.userId.value_counts().sort_index()
    people = np.random.default_rng(args.seed).permutation(counts.index[counts >= 20])
    log = defaultdict(list)
    for fold in range(args.folds):
        new = ratings.userId.isin(people[fold::FOLDS][:MOST_NEWCOMERS])
        with tempfile.TemporaryDirectory() as scratch:
            movies.to_csv(Path(scratch) / "movies.csv", index=False)
            ratings[~new].to_csv(Path(scratch) / "ratings.csv", index=False)
            model = Recommender(Path(scratch))
        for _, person in ratings[new].groupby("userId"):
            rows = model.rows(person.movieId.to_numpy()).tolist()
            compare(
                model.methods, {row: stars for row, stars in zip(rows, person.rating, strict=True) if row >= 0}, log
            )

    for name, results in log.items():
        ndcg, seen = np.mean(results, 0)
        print(f"{name:<13} ndcg@10 {ndcg:.4f}   had seen {seen:.1f} of the films asked about")
    gains = np.subtract(log["taste"], log["most rated"])[:, 0]
    print(f"gain {gains.mean():+.4f}, standard error {gains.std(ddof=1) / len(gains) ** 0.5:.4f}, {len(gains)} people")


if __name__ == "__main__":
    main()
