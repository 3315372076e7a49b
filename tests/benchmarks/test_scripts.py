"""The benchmarks are too slow to run with the tests, so these check that a change has not broken them."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.support import ROOT

FOLDER = Path(__file__).parent
NEED_OTHER_PACKAGES = {"flickpick_build.py", "mood_sentence_model.py"}
SCRIPTS = sorted({path.name for path in FOLDER.glob("*.py")} - NEED_OTHER_PACKAGES - {Path(__file__).name})


@pytest.mark.skipif(sys.platform == "win32", reason="the timing scripts need a POSIX terminal")
@pytest.mark.parametrize("script", SCRIPTS)
def test_the_script_imports(script, monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    assert runpy.run_path(str(FOLDER / script))["__doc__"]


@pytest.fixture
def judge(home, starter, tmp_path):
    """Run a judge and its adapter on a tiny made-up data folder, and return the scores."""
    today, library = tmp_path / "data/today", starter.library
    (today / "imdb").mkdir(parents=True)
    famous = [library.catalogue.film(row) for row in library.counts.argsort()[-60:]]
    films = pd.DataFrame({"imdb": film.imdb_id, "title": film.title, "year": film.year} for film in famous)
    films.assign(person="somebody", stars=5).to_csv(today / "members.csv.gz", index=False)
    for name in ("basics", "ratings"):
        table = films.assign(startYear=films.year, numVotes=1000)
        table.to_csv(today / f"imdb/title.{name}.tsv.gz", sep="\t", index=False)
    question = {"task": "wishes", "text": "jurassic park", "films": ["tt0107290"]}
    pd.DataFrame([question]).to_json(today / "questions.jsonl.gz", orient="records", lines=True)

    def run(script, adapter, *options):
        command = [sys.executable, FOLDER / script, FOLDER / adapter, "--json", *options]
        environment = os.environ | {"MATINEE_TEST_DATA": str(tmp_path), "PYTHONPATH": str(ROOT)}
        return json.loads(
            subprocess.run(command, cwd=today, env=environment, check=True, stdout=subprocess.PIPE).stdout
        )

    return run


def test_todays_judge_scores_matinee(judge):
    scores = judge("today.py", "today_adapter.py", "--people", "members.csv.gz")["members.csv.gz"]
    assert scores["first10"]["ndcg"] > 0.3
    assert scores["random80"]["rmse_old"] < 1


def test_the_judge_of_the_front_page_scores_matinee(judge):
    scores = judge("discovery.py", "today_adapter.py:FrontPage", "--people", "members.csv.gz")["members.csv.gz"]
    assert scores["hits"] > 2


def test_the_judge_of_asking_scores_matinee(judge):
    assert judge("asking.py", "asking_adapter.py")["wishes"]["hit"] == 1
