"""On today's diaries: do the first questions, and "Films you have probably seen", ask about films that people saw?

    MATINEE_HOME=HOME PYTHONPATH=. python tests/benchmarks/probably_seen.py diaries.csv.gz

Each person answers 15 questions from their diary, or says "haven't seen". "Probably seen" is given part of a diary,
and scored on the share of its first 20 films that are in the rest. Films newer than a diary count as misses.
The watchlist's worth is NDCG@10 on half of it, with and without the other half being known.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.recommend.recommender import PersonalRecommender
from tests.benchmarks.today_adapter import Recommender

QUESTIONS, SHOWN = 15, 20
DISCOUNT = 1 / np.log2(np.arange(2, 12))


def interview(model, seen):
    asked = []
    for _ in range(QUESTIONS):
        answered = seen[seen.imdb.isin(model.ids[asked])].assign(date=None)
        skipped = [row for row in asked if model.ids[row] not in set(answered.imdb)]
        asked.append(int(model.recommender(answered).questions(1, skipped)[0]))
    return asked


def watchlist_scores(model, seen, wanted):
    known, kept_back = wanted.iloc[::2], wanted.iloc[1::2]
    history = model.history(pd.concat([seen, known]))
    is_seen = np.arange(len(history)) < len(seen)
    listed = PersonalRecommender(model.methods, replace(history, seen=is_seen, wanted=~is_seen))
    others = listed.unseen & ~pd.Index(model.ids).isin(known.imdb)
    lists = {"with": listed.scorer.rank(others, 10), "without": model.recommender(seen).scorer.rank(others, 10)}
    return {
        f"watchlist, {way}": DISCOUNT @ np.isin(model.ids[rows], kept_back.imdb) / DISCOUNT.sum()
        for way, rows in lists.items()
    }


def main(path):
    model, rng, log = Recommender(), np.random.default_rng(0), defaultdict(dict)
    for name, person in pd.read_csv(path).dropna(subset="imdb").groupby("person"):
        seen, wanted = person[person.seen == 1].sample(frac=1, random_state=rng), person[person.seen == 0]
        asked = interview(model, seen)
        log[name]["questions seen, of 15"] = np.isin(model.ids[asked], seen.imdb).sum()
        log[name]["their median year"] = np.median(model.library.traits.year[asked])
        for size, given in {"10 films": seen[:10], "half": seen[: len(seen) // 2]}.items():
            shown = model.ids[model.recommender(given).questions(SHOWN)]
            log[name][f"probably seen, from {size}"] = np.isin(shown, seen.imdb).mean()
        if len(wanted) >= 40:
            log[name] |= watchlist_scores(model, seen, wanted)
    table = pd.DataFrame(log).T
    halves = {"odd": table[table.index % 2 == 1], "even": table[table.index % 2 == 0], "all": table}
    print(pd.DataFrame({half: rows.mean() for half, rows in halves.items()}).round(3).to_string())


if __name__ == "__main__":
    main(sys.argv[1])
