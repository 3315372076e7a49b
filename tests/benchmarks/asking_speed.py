"""The engine's time for each key of a query, for somebody with 500 ratings: parsing, ranking, rows and explanation.

MATINEE_HOME=HOME python -m tests.benchmarks.asking_speed
"""

import time

import numpy as np

from engine.query.parsing import parse_query
from engine.recommend.filters import Filters
from tests.benchmarks.asking_adapter import Recommender

TEXTS = (
    "slow-burn korean thriller",
    "like Heat but funny",
    "90s, under 100 minutes, no horror",
    "toni collette",
    "something cosy for my 7 year old, nothing sad",
    "underrated south american thriller, music by santaolalla",
    "mood:tense with:collette studio:a24",
    "the one where a man relives the same day",
    'by:"wong kar-wai" genre:romance like:amelie',
)


def main():
    session, random = Recommender().session, np.random.default_rng(0)
    for film in session.recommendations.best_known(2000)[::4]:
        session.edits.rate(film, int(random.integers(2, 11)) / 2)
    session.recommendations.picks(50, Filters(parse_query("warm up")))
    for text in TEXTS:
        times = []
        for end in range(1, len(text) + 1):
            start = time.process_time()
            query = parse_query(text[:end], typing=True)
            session.recommendations.cards(session.recommendations.picks(50, Filters(query)))
            session.query_explainer.interpret(query)
            session.query_explainer.completions(query.text)
            times.append(1000 * (time.process_time() - start))
        print(f"median {np.median(times):5.1f} ms, slowest {max(times):5.1f} ms  {text}")


if __name__ == "__main__":
    main()
