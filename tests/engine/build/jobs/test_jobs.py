import asyncio
import shutil
import subprocess
import sys

import pytest
from filelock import FileLock

from engine.build.events import FactsArrived, FactsIndexed, Finished, LibraryInUse, ProfileCoverage, SourceFailed
from engine.build.installed.active_library import ActiveLibrary
from engine.build.jobs.runner import Get, GetFacts, Prepare, run_job
from engine.build.wikimedia.consent import Consent, set_consent, set_contact
from engine.library.credits import IMDB_CREDIT, MOVIELENS_CREDIT
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.progress import ProgressUpdate
from tests.engine.build.server import FORMAT_1
from tests.support import FILMS, ROOT


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


async def events_of(home, job):
    return [event async for event in run_job(home, job)]


def outcomes(events):
    return [event for event in events if not isinstance(event, ProgressUpdate)]


async def test_a_job_reports_each_library_and_imports_nothing_from_the_current_folder(
    site, run, home, tmp_path, monkeypatch
):
    run("rate", "Heat (1995)", 4)
    run("rate", "toy story", 4)
    (tmp_path / "numpy.py").write_text("raise SystemExit(3)")
    monkeypatch.chdir(tmp_path)
    active = ActiveLibrary(home)
    before = active.ready()
    assert active.newly_in_use(before) is None

    events = await events_of(home, Get("all"))

    titles, ratings, with_imdb, finished = outcomes(events)
    assert (titles.name, titles.films) == ("starter", len(before) + 3)
    assert (ratings.name, ratings.films) == ("ml-32m", len(FILMS) + 3)
    assert with_imdb.diaries == (ProfileCoverage("default", in_catalogue=1, own=1, to_review=0),)
    assert with_imdb.credits == (MOVIELENS_CREDIT, IMDB_CREDIT)
    assert finished == events[-1] == Finished(succeeded=True)
    shares = [round(event.done, 6) for event in events if isinstance(event, ProgressUpdate)]
    assert shares == sorted(shares)
    assert shares[-1] == 1
    after = active.newly_in_use(before)
    assert len(after) == with_imdb.films
    assert active.newly_in_use(after) is None


async def test_a_source_that_fails_is_an_event_and_the_next_is_still_fetched(site, home):
    del site.files["ml-32m.zip"]
    _, failed, in_use, finished = outcomes(await events_of(home, Get("all")))
    assert (type(failed), failed.name, "404" in failed.message) == (SourceFailed, "ml-32m", True)
    assert (type(in_use), in_use.name, IMDB_CREDIT in in_use.credits) == (LibraryInUse, "starter", True)
    assert finished == Finished(succeeded=False)


async def test_preparing_a_home_of_format_1_shows_the_starter_first_and_then_its_own_library(empty_home):
    shutil.unpack_archive(FORMAT_1, empty_home.folder)
    active = ActiveLibrary(empty_home)
    assert (active.ready(), active.needs_preparing) == (None, True)
    *libraries, finished = outcomes(await events_of(empty_home, Prepare()))
    assert [(each.name, each.preview) for each in libraries] == [
        ("starter", True),
        ("starter", False),
        ("ml-32m", False),
    ]
    assert finished.succeeded
    assert active.newly_in_use(None).name == "ml-32m"
    assert (active.notice, active.needs_preparing) == ("", False)


async def test_cancelling_kills_the_job(site, home):
    site.cuts, site.stall = [500], 20
    task = asyncio.create_task(events_of(home, Get("ml-32m")))
    while not site.requests:
        assert not task.done()
        await asyncio.sleep(0.02)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    with FileLock(home.libraries / ".lock", timeout=0):
        assert ActiveLibrary(home).ready().name == "starter"


def test_a_job_dies_with_the_program_that_started_it_which_never_loads_numpy(site, home):
    site.cuts, site.stall = [500], 60
    script = """
import asyncio, sys
from engine.build.jobs.runner import Get
from engine.build.jobs.runner import run_job
from engine.home import Home
async def main():
    async for event in run_job(Home(), Get("ml-32m")):
        print("numpy" in sys.modules, flush=True)
asyncio.run(main())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, cwd=ROOT) as app:
        assert app.stdout.readline().strip() == b"False"
        app.kill()
    with FileLock(home.libraries / ".lock", timeout=120):
        assert len(site.requests) == 1


async def test_facts_are_fetched_while_a_download_holds_the_lock(wikimedia, small):
    set_consent(small, "default", Consent.WELL_KNOWN)
    set_contact(small, "me@example.test")
    with FileLock(small.libraries / ".lock"):
        entries, leads, *rest = outcomes(await events_of(small, GetFacts("default")))
    assert type(entries) is type(leads) is FactsArrived
    assert set(entries.films) == set(leads.films) == {film[3] for film in FILMS[:-1]}
    assert rest == [FactsIndexed(), Finished(succeeded=True)]


async def test_preparing_indexes_new_facts(home):
    active = ActiveLibrary(home)
    active.ready()
    FactStore(home.facts).merge([Facts(113277, cast=("Al Pacino",))])
    assert active.needs_preparing
    assert outcomes(await events_of(home, Prepare())) == [FactsIndexed(), Finished(succeeded=True)]
    assert not active.needs_preparing
