"""Downloading today's films: when it is offered, and that each part is used as soon as it arrives."""

from datetime import UTC, datetime, timedelta

import pytest

from engine.build.fetching import prompts
from engine.build.fetching.fetch import fetch
from engine.build.installed.active_library import ActiveLibrary
from engine.progress import silent


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


def test_this_years_titles_come_first_and_a_stopped_fetch_resumes(site, run, home):
    run("rate", "Conclave (2024)", 4, "--new")
    stages = fetch(ActiveLibrary(home), "all", silent)
    first = next(stages)
    stages.close()
    assert [path for path, _ in site.requests] == ["/title.ratings.tsv.gz", "/title.basics.tsv.gz"]
    assert (first.name, first.diaries[0].in_catalogue, first.diaries[0].own) == ("starter", 1, 0)
    assert run("search", "anatomy of a fall", "--json")[0]["directors"] == []
    assert "left unfinished" in run("data", "list")

    site.requests.clear()
    assert [event.name for event in fetch(ActiveLibrary(home), "all", silent)] == ["ml-32m", "ml-32m"]
    assert [path for path, _ in site.requests if "md5" not in path] == [
        "/ml-32m.zip",
        "/title.crew.tsv.gz",
        "/name.basics.tsv.gz",
    ]
    assert run("search", "anatomy of a fall", "--json")[0]["directors"] == ["Justine Triet"]
    assert prompts.pending_offer(home) is None


def test_a_refresh_keeps_the_directors_while_it_waits_for_theirs(site, run, refused):
    run("data", "get", "imdb")
    site.statuses["title.crew.tsv.gz"] = 503
    assert "503" in refused("data", "get", "imdb")
    assert run("search", "conclave", "--json")[0]["directors"] == ["Edward Berger"]


def test_the_first_run_asks_once(empty_home):
    home = empty_home
    assert prompts.should_ask(home)
    assert "840 MB" in prompts.first_offer().line
    prompts.note_asked(home)
    assert not prompts.should_ask(home)


def test_old_titles_prompt_a_refresh(site, run, home):
    assert (prompts.titles_date(home), prompts.pending_offer(home)) == (None, None)
    run("data", "get", "imdb")
    assert (prompts.should_ask(home), prompts.pending_offer(home)) == (False, None)
    then = datetime.now(UTC) - timedelta(130)
    home.remember("library", {**home.setting("library"), "imdb": then.isoformat()})
    assert "4 months old, and can be refreshed (600 MB). `matinee data get imdb`" in run("data", "list")
    assert run("data", "list", "--json")[0]["imdb_date"] == then.astimezone().date().isoformat()
