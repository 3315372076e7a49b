import ast
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from engine.recommend.interface import History
from engine.recommend.taste import columns
from engine.recommend.taste.columns import ONE, RERANKER_INPUTS, Columns, signature
from engine.recommend.taste.signals import CollaborativeSignals
from tests.support import ROOT

ALL_SETS = [name for name, each in vars(columns).items() if isinstance(each, Columns)]

# Trains on a small made-up community, and prints what one person gets, column by column.
TRAIN_AND_REPORT = """
import json
import numpy as np
from engine.catalogue.film import Film
from engine.catalogue.traits import Traits
from engine.library.ratings import Ratings
from engine.progress import silent
from engine.recommend.interface import History
from engine.recommend.taste.columns import RERANKER_INPUTS, signature
from engine.recommend.taste.signals import CollaborativeSignals
from engine.recommend.taste.stars import StarsModel
from engine.recommend.taste.tables import Tables
from engine.recommend.taste.training.stars import train_stars
from engine.recommend.taste.training.lists import train_lists

rng = np.random.default_rng(0)
films = Traits.of([
    Film("Film", 1950 + row, (["Drama", "Horror", "War"][row % 3],), directors=(str(row % 7),), row=row,
         imdb_score=(5 + row % 4) if row % 2 else None)
    for row in range(70)
])
people, rows = np.nonzero(rng.random((50, 60)) < 0.4)
ratings = Ratings(
    starts=np.searchsorted(people, np.arange(51)),
    rows=rows.astype(np.int32),
    half_stars=rng.integers(1, 11, len(rows), np.uint8),
    times=rng.integers(10**9, 2 * 10**9, len(rows), np.uint32),
    film_count=70,
)
arrays = train_lists(ratings, films, silent) | train_stars(ratings, films, silent)
stars, times = np.linspace(1, 5, 14, dtype=np.float32), 1.5e9 + 2000 * rng.integers(9, size=14)
history = History.of_ratings(films.take(np.arange(0, 70, 5)), stars, times=times)
features = CollaborativeSignals(Tables(arrays), history).features(films)
model = StarsModel(arrays)
values = dict(zip(RERANKER_INPUTS.names, features.T.tolist(), strict=True))
print(json.dumps({"signature": signature(), "values": values | {"stars": model.fit(history).estimate(films).stars.tolist()}}))
"""


def report_from(folder):
    done = subprocess.run([sys.executable, "-c", TRAIN_AND_REPORT], cwd=folder, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


def test_reversing_every_set_of_columns_changes_the_signature_and_no_columns_values(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine")
    path = tmp_path / "engine/recommend/taste/columns.py"
    source = ast.parse(path.read_text("utf-8"))
    for node in ast.walk(source):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "Columns":
            node.keywords.reverse()
    path.write_text(ast.unparse(source), "utf-8")

    usual, reordered = report_from(ROOT), report_from(tmp_path)
    assert signature() == usual["signature"] != reordered["signature"]
    assert list(usual["values"]) != list(reordered["values"])
    for name, values in usual["values"].items():
        assert reordered["values"][name] == pytest.approx(values, abs=2e-3), name


@pytest.mark.parametrize("name", ALL_SETS)
def test_the_signature_follows_each_sets_order(name, monkeypatch):
    before, names = signature(), getattr(columns, name).names
    assert len(set(names)) == len(names)
    monkeypatch.setattr(getattr(columns, name), "names", [names[1], names[0], *names[2:]])
    assert signature() != before


def test_values_are_placed_by_name_and_none_may_be_missing_or_unknown():
    pair = Columns(first=ONE, second=("a", "b"))
    assert pair.names == ["first", "second:a", "second:b"]
    assert pair.ordered(second=2, first=1) == [1, 2]
    with pytest.raises(ValueError, match="second, third"):
        pair.ordered(first=1, third=3)


def test_the_rerankers_inputs_match_their_names(starter):
    library = starter.library
    films = library.traits.take(np.argsort(-library.counts)[:200])
    history = History.of_ratings(films.take([0, 1, 2]), np.full(3, 5, np.float32))
    features = CollaborativeSignals(starter.taste.tables, history).features(films)
    named = dict(zip(RERANKER_INPUTS.names, features.T, strict=True))
    assert named["habit:films_seen"] == pytest.approx(np.log(4))
    assert np.corrcoef(named["stat:fame"], np.log(library.counts[films.row]))[0, 1] > 0.99
    assert np.corrcoef(named["stat:quality"], library.means[films.row])[0, 1] > 0.9
    assert (named["genre:Drama"] > 0).tolist() == ["Drama" in library.catalogue.film(row).genres for row in films.row]


def test_the_signature_needs_no_numpy():
    check = "import sys, engine.recommend.taste.columns as c; c.signature(); assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=ROOT)
