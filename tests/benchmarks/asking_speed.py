"""Times `ask` against `recommend`, and each key of a query: in the app against DataTable's cursor, and in the engine.

MATINEE_HOME=HOME python -m tests.benchmarks.asking_speed

The commands and the app use HOME's profile. The engine uses an unsaved one with 500 ratings.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from engine.query.parsing import parse_query
from engine.recommend.filters import Filters
from tests.benchmarks.app_speed import FLOOR, Turns
from tests.benchmarks.asking_adapter import Recommender
from tests.benchmarks.terminal import Terminal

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


MATINEE = Path(sys.executable).with_name("matinee")
COMMANDS = (
    "recommend",
    "ask slow-burn korean thriller",
    "ask cheer me up",
    "ask for a 7 year old",
    "ask somthing funy",
)


def commands():
    times = {command: [] for command in COMMANDS}
    for command in COMMANDS * 9:
        start = time.perf_counter()
        subprocess.run([MATINEE, *command.split()], check=True, capture_output=True)
        times[command].append(1000 * (time.perf_counter() - start))
    for command, each in times.items():
        print(f"{np.median(each):4.0f} ms, {np.median(each) / np.median(times['recommend']):.2f}x  {command}")


def keys_in_the_app():
    with Terminal([sys.executable, FLOOR, "table"], os.environ) as table:
        table.until("Painted")
        table.rest()
        with Terminal([MATINEE], os.environ) as app:
            app.until("▸")
            app.rest(1.5)
            turns = Turns(app, table)
            turns.typing("type a query", TEXTS)
    print(turns.ratios())


def keys_in_the_engine():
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
    commands()
    keys_in_the_app()
    keys_in_the_engine()
