"""Connects Matinee to asking.py. It answers as `matinee ask` does for somebody with an empty diary.

MATINEE_HOME=HOME PYTHONPATH=. python tests/benchmarks/asking.py tests/benchmarks/asking_adapter.py
MATINEE_HOME=HOME python -m tests.benchmarks.asking_adapter questions.jsonl.gz    # scores each half separately
"""

import gzip
import json
import sys

import numpy as np

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.profiles.store.profile import Profile
from engine.query.model import QueryError
from engine.query.parsing import parse_query
from engine.recommend.filters import Filters
from engine.recommend.recommender import Methods
from engine.session.session import Session
from engine.state.session_state import SessionState


class Recommender:
    def __init__(self):
        self.session = Session(SessionState(Methods(ActiveLibrary(Home()).open()), Profile.unsaved("somebody")))

    def ask(self, text, n):
        try:
            return [film.imdb_id for film in self.session.recommendations.picks(n, Filters(parse_query(text)))]
        except QueryError:
            return []


def main(path):
    recommender, gains = Recommender(), 1 / np.log2(np.arange(2, 12))
    with gzip.open(path, "rt", encoding="utf-8") as file:
        questions = [json.loads(line) for line in file]
    for task in ("wishes", "memories"):
        scores = []
        for question in (each for each in questions if each["task"] == task):
            right = [film in question["films"] for film in recommender.ask(question["text"], 10)]
            scores.append(gains[: len(right)] @ right / gains[: len(set(question["films"]))].sum())
        print(
            f"{task}: fitted half {np.mean(scores[::2]):.4f}, other half {np.mean(scores[1::2]):.4f}, all {np.mean(scores):.4f}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
