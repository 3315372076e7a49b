import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import HealthCheck, settings

from engine.build.fetching import prompts
from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.recommend.recommender import Methods
from tests.support import ROOT, Diarist, write_movielens
from tui.cli.root import matinee

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The real data sets and exports, which may not be redistributed with the project."""
    folder = Path(os.environ.get("MATINEE_TEST_DATA", ROOT.parent / "shared")).absolute()
    if not (folder / "exports").is_dir():
        pytest.skip("needs the real data sets and exports: set MATINEE_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def compiled(tmp_path_factory, worker_id):
    """A home with the starter library in it, compiled once for all the workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "compiled"
    with FileLock(f"{folder}.lock"):
        ActiveLibrary(Home(folder)).open()
        prompts.note_asked(Home(folder))
    return folder


@pytest.fixture(scope="session")
def starter(compiled):
    return Methods(ActiveLibrary(Home(compiled)).open())


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    """No test may touch the real data folder, or a real server."""
    monkeypatch.setenv("MATINEE_HOME", str(tmp_path / "home"))
    for source in ("MOVIELENS", "IMDB", "WIKIDATA", "WIKIPEDIA", "IMAGES", "LETTERBOXD"):
        monkeypatch.setenv(f"MATINEE_{source}_URL", "unset://")
    return Home()


@pytest.fixture
def home(empty_home, compiled):
    shutil.copytree(compiled, empty_home.folder, dirs_exist_ok=True)
    return empty_home


@pytest.fixture
def diarist(home, starter):
    opened = Diarist(starter.library, ProfileManager(home).open())
    yield opened
    opened.close()


@pytest.fixture
def small_edition(tmp_path):
    return write_movielens(tmp_path / "small")


@pytest.fixture
def run(home):
    """Run a command that must succeed. With --json, its output comes back parsed."""

    def invoke(*words):
        result = CliRunner().invoke(matinee, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in words else result.stdout

    return invoke


@pytest.fixture
def refused(home):
    """Run a command that must fail, and return its message."""

    def invoke(*words):
        result = CliRunner().invoke(matinee, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code != 0, result.output
        return result.stderr

    return invoke
