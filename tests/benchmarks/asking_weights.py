"""Fit the weights of engine/recommend/asking/weights.py on the even-numbered questions.

    MATINEE_HOME=HOME python -m tests.benchmarks.asking_weights questions.jsonl.gz

The shortlists and the feedback films depend on the weights, so run it again after putting them in.
"""

import gzip
import json
import sys
from functools import partial

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.query.parsing import parse_query
from engine.recommend.asking.ranking import WORD_FEATURES, ExampleSimilarity, Ranker, word_weight
from engine.recommend.asking.weights import PLOT_WEIGHTS, REQUEST_WEIGHTS, SHORTLIST, Features
from engine.recommend.recommender import Methods

FOCUS = 0.7
FEATURES = Features._fields
# Few of the questions name a person, a country or a genre, so these are fixed at values that suit everyday requests.
MINIMUM = {"name": 3, "place": 3.5, "genre": 1.2, "theme": 1, "year": 1.5, "coverage": 2.5, "plot": 0.8, "title": 0.3}
# Shortlists already favour famous films, so fitting would miss that a half-remembered film is usually well known.
MINIMUM_FOR_PLOTS = {"fame": 3, "name": 1}


def training_example(methods, question):
    library = methods.library
    intent = methods.searcher.intent(parse_query(question["text"]))
    if intent.moods:
        return None  # a mood's weight is not fitted
    tables = methods.taste.tables
    ranker = Ranker(library, tables, intent, partial(ExampleSimilarity.to, library, tables))
    rows = ranker.shortlist(methods.is_canonical, SHORTLIST)
    right = np.isin(library.catalogue.imdb[rows], [int(film[2:]) for film in question["films"]])
    if not right.any():
        return None
    features = ranker.features(rows)
    features[:WORD_FEATURES] *= word_weight(intent)
    return np.vstack([(1 - intent.plot_score) * features, intent.plot_score * features]), right


def loss(weights, examples):
    total, slope = 0.02 * weights @ weights, 0.04 * weights
    for features, right in examples:
        scores = weights @ features
        # Some suggestions have little to do with the request, so those that fit count for more.
        answers = FOCUS * scores[right]
        total += logsumexp(scores) - logsumexp(answers) / FOCUS
        slope += features @ softmax(scores) - features[:, right] @ softmax(answers)
    return total, slope


def ndcg(weights, found, question):
    if found is None:
        return 0
    gains = 1 / np.log2(np.arange(2, 12))
    top = found[1][np.argsort(-weights @ found[0])[:10]]
    return top @ gains[: len(top)] / gains[: len(question["films"])].sum()


def main(path):
    methods = Methods(ActiveLibrary(Home()).open())
    with gzip.open(path, "rt", encoding="utf-8") as file:
        questions = [json.loads(line) for line in file]
    tasks = {task: [each for each in questions if each["task"] == task] for task in ("wishes", "memories")}
    found = {task: [training_example(methods, each) for each in asked] for task, asked in tasks.items()}
    examples = [each for examples in found.values() for each in examples[::2] if each]
    bounds = [(MINIMUM.get(name, 0), None) for name in FEATURES] + [
        (MINIMUM_FOR_PLOTS.get(name, 0), None) for name in FEATURES
    ]
    start = np.array([*REQUEST_WEIGHTS, *PLOT_WEIGHTS], float)
    weights = minimize(loss, start, (examples,), "L-BFGS-B", jac=True, bounds=bounds).x.round(1)
    for name, part in zip(("REQUEST_WEIGHTS", "PLOT_WEIGHTS"), np.split(weights, 2), strict=True):
        print(f"{name} = {Features(*part.tolist())}")
    for task, asked in tasks.items():
        scores = [ndcg(weights, *pair) for pair in zip(found[task], asked, strict=True)]
        reached = np.mean([each is not None for each in found[task][::2]])
        print(
            f"# {task}: {np.mean(scores[::2]):.4f} on the fitted half, whose shortlists have an answer in {reached:.0%}"
        )


if __name__ == "__main__":
    main(sys.argv[1])
