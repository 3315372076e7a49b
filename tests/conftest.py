import gc
import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from filelock import FileLock
from hypothesis import HealthCheck, settings
from threadpoolctl import threadpool_limits

from engine.build.fetching import prompts
from engine.build.installed.active_library import ActiveLibrary
from engine.home import Home
from engine.profiles.manage.profile_manager import ProfileManager
from engine.recommend.recommender import Methods
from tests.engine.sources.remote.servers import SECRETS, SERVERS
from tests.support import EFFORT, ROOT, Diarist, copy_home, write_movielens
from tui.cli.root import matinee

settings.register_profile(
    "seeded",
    max_examples=100 * EFFORT,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=HealthCheck,
)
settings.load_profile("seeded")

MEMORY_DISK = Path("/dev/shm")
MEMORY_DISK_ROOM = 4 << 30
STARTER_CACHE = ROOT / ".starter_cache"
STARTER_SOURCES = (
    "assets/**/*",
    "engine/*.py",
    *(f"engine/{package}/**/*.py" for package in ("build", "catalogue", "library", "query", "recommend")),
)


def pytest_configure():
    # The same settings as the `matinee` command's. Test workers and subprocesses inherit the variable.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threadpool_limits(1, user_api="blas")
    # Container images often set this, and then every subprocess compiles all of Matinee's source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Matinee flushes every change to the disk, which takes no time on a disk in memory.
    if "TMPDIR" not in os.environ and has_memory_disk():
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(MEMORY_DISK))


def has_memory_disk():
    return (
        os.name == "posix"
        and os.access(MEMORY_DISK, os.W_OK)
        and not os.statvfs(MEMORY_DISK).f_flag & os.ST_NOEXEC
        and shutil.disk_usage(MEMORY_DISK).free > MEMORY_DISK_ROOM
    )


@pytest.fixture(scope="session")
def shared():
    """The real data sets and exports, which may not be redistributed with the project."""
    folder = Path(os.environ.get("MATINEE_TEST_DATA", ROOT.parent / "shared")).absolute()
    if not (folder / "exports").is_dir():
        pytest.skip("needs the real data sets and exports: set MATINEE_TEST_DATA to their folder")
    return folder


@pytest.fixture(scope="session")
def build_once(tmp_path_factory, worker_id):
    """Return the folder called `name`, which `build(folder)` fills once for all the workers."""
    base = tmp_path_factory.getbasetemp()

    def built(name, build):
        folder = (base if worker_id == "master" else base.parent) / name
        finished = folder.with_suffix(".finished")
        with FileLock(folder.with_suffix(".lock")):
            if not finished.exists():
                build(folder)
                finished.touch()
        return folder

    return built


@pytest.fixture(scope="session")
def compiled(build_once):
    """The folder of a home that has the starter library in it.

    Compiling takes ten seconds, so the result is kept between runs until the code or data behind it changes.
    """

    def build(folder):
        kept = STARTER_CACHE / hash_of_starter_sources()
        with FileLock(STARTER_CACHE / "lock"):
            if kept.exists():
                shutil.copytree(kept, folder)
            else:
                ActiveLibrary(Home(folder)).open()
                for outdated in STARTER_CACHE.glob("*/"):
                    shutil.rmtree(outdated)
                shutil.copytree(folder, STARTER_CACHE / "unfinished").rename(kept)
        prompts.note_asked(Home(folder))

    return build_once("compiled", build)


def hash_of_starter_sources():
    digest = hashlib.sha256()
    for path in sorted(path for pattern in STARTER_SOURCES for path in ROOT.glob(pattern) if path.is_file()):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@pytest.fixture(scope="session")
def starter(compiled):
    return Methods(ActiveLibrary(Home(compiled)).open())


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    """No test may touch the real data folder, or a real server."""
    monkeypatch.setenv("MATINEE_HOME", str(tmp_path / "home"))
    for source in ("MOVIELENS", "IMDB", "WIKIDATA", "WIKIPEDIA", "IMAGES", "LETTERBOXD", "PLEX", "WATCHMODE"):
        monkeypatch.setenv(f"MATINEE_{source}_URL", "unset://")
    monkeypatch.setenv("MATINEE_PLAYER", "no-player-is-set")
    return Home()


@pytest.fixture
def home(empty_home, compiled):
    """A home with the starter library and no profiles."""

    def write_times():
        return {path: path.stat().st_mtime_ns for path in compiled.glob("libraries/*/*.bin")}

    before = write_times()
    copy_home(compiled, empty_home.folder)
    yield empty_home
    assert write_times() == before, "This test wrote to library files that all tests share. Replace them instead."


@pytest.fixture
def diarist(home, starter):
    opened = Diarist(starter.library, ProfileManager(home).open())
    yield opened
    opened.close()


@pytest.fixture
def small_edition(tmp_path):
    return write_movielens(tmp_path / "small")


def release_files():
    """Windows cannot delete a mapped file. A real command lets go of its files by ending, and here we collect them."""
    if sys.platform == "win32":
        gc.collect()


@pytest.fixture
def run(home):
    """Run a command that must succeed. With --json, its output comes back parsed."""

    def invoke(*words, input=None):
        release_files()
        result = CliRunner().invoke(matinee, list(map(str, words)), input, catch_exceptions=False)
        release_files()
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in words else result.stdout

    return invoke


@pytest.fixture
def serve(monkeypatch):
    """Start a stand-in for a media server, plex.tv or Watchmode, by its name in SERVERS."""
    started = []

    def start(kind):
        started.append(server := SERVERS[kind]())
        if variable := {"plex.tv": "MATINEE_PLEX_URL", "streaming": "MATINEE_WATCHMODE_URL"}.get(kind):
            monkeypatch.setenv(variable, server.address)
        return server

    yield start
    for server in started:
        server.stop()


@pytest.fixture
def add_server(serve, run):
    """Start a stand-in, and add it as a source called "den"."""

    def add(kind, server=None, name="den"):
        server = server or serve(kind)
        where = ["netflix", "--country", "GB"] if kind == "streaming" else [server.address]
        run("source", "add", kind, *where, "--name", name, input=SECRETS[kind])
        return server

    return add


@pytest.fixture
def refused(home):
    """Run a command that must fail, and return its message."""

    def invoke(*words, input=None):
        result = CliRunner().invoke(matinee, list(map(str, words)), input, catch_exceptions=False)
        assert result.exit_code != 0, result.output
        return result.stderr

    return invoke
