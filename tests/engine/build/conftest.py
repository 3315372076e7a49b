import gzip
import math
import shutil
from pathlib import Path

import pytest

from engine.build.wikimedia import bulk_fetch, rate_limit
from tests.engine.build.server import IMDB, serving
from tests.engine.build.wikimedia_server import Clock, made_up, serving_wikimedia
from tests.support import FILMS


@pytest.fixture
def site(monkeypatch, small_edition, tmp_path):
    with serving(monkeypatch) as site:
        site.publish(
            "ml-32m.zip", Path(shutil.make_archive(tmp_path / "packed", "zip", tmp_path, "small")).read_bytes()
        )
        site.files |= {f"{name}.tsv.gz": gzip.compress(data) for name, data in IMDB.items()}
        yield site


@pytest.fixture
def wikimedia(monkeypatch):
    """A local Wikimedia that knows all but the last film of the small edition."""
    with serving_wikimedia(monkeypatch) as site:
        site.add(*(made_up(film[3]) for film in FILMS[:-1]))
        yield site


@pytest.fixture
def clock(monkeypatch):
    """Rate limits take no real time, and nothing in a fetch depends on how slow the machine is."""
    monkeypatch.setattr(bulk_fetch, "_READ_DIARY_EVERY", math.inf)
    monkeypatch.setattr(bulk_fetch, "_SECONDS_TO_FINISH", 120)
    monkeypatch.setattr(rate_limit, "time", Clock())
    return rate_limit.time


@pytest.fixture
def small(run, small_edition, home):
    """A home that uses the small edition."""
    run("data", "use", small_edition)
    return home
