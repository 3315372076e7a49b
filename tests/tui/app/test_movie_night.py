import json
import sqlite3
from collections import defaultdict
from contextlib import closing, contextmanager

import pytest
from click.testing import CliRunner

from engine.build.wikimedia.consent import Consent, consent_of, set_consent
from engine.profiles.store import database
from engine.state.posters import RecentPosters
from tests.tui.driver import running
from tui.cli.root import matinee

EVERYBODY = ("default", "club", "Sam")
WITH = ("--with", "club", "--with", "sam")


@pytest.fixture
def company(diary, run):
    run("profile", "add", "club")
    run("guest", "add", "Sam")
    return diary


def dates(run, title, names=EVERYBODY):
    found = (
        [film for film in run("export", "--json", "--profile", name)["films"] if film["title"] == title]
        for name in names
    )
    return [[each["date"] for film in films for each in film["viewings"]] for films in found]


def test_a_guest_lasts_rates_and_becomes_a_profile(company, run, refused):
    set_consent(company, "default", Consent.OWN_FILMS)
    run("rate", "pulp fiction", 5, "--profile", "sam")
    assert (run("guest", "list", "--json"), run("profile", "list")) == ([{"name": "Sam"}], "  club\n* default\n")
    picks = run("recommend", "--with", "sam", "-n", 50, "--json")
    assert list(picks[0]["people"]) == ["default", "Sam"]
    assert "Pulp Fiction" not in [film["title"] for film in picks]
    assert "already a profile" in refused("guest", "promote", "sam", "Club")
    before = run("export", "--json", "--profile", "sam")
    assert run("guest", "promote", "sam", "--json") == {"name": "Sam"}
    assert (run("guest", "list", "--json"), run("profile", "list")) == ([], "  club\n* default\n  Sam\n")
    assert run("export", "--json", "--profile", "sam") == before
    assert consent_of(company, "Sam") is Consent.UNASKED
    assert "Pulp Fiction" in run("undo", "--profile", "sam")


@pytest.mark.parametrize(
    "words",
    [
        ("guest", "add", "CLUB"),
        ("guest", "add", "sam"),
        ("profile", "add", "SAM"),
        ("profile", "rename", "club", "sam"),
    ],
)
def test_a_guest_and_a_profile_never_share_a_name(company, refused, words):
    assert "guest" in refused(*words)


def test_forgetting_a_guest_asks_first_and_leaves_nothing(company, run, refused):
    run("log", "heat", "--note", "SECRET", "--profile", "sam")
    assert "--yes" in refused("guest", "forget", "sam")
    assert dates(run, "Heat", ["Sam"]) != [[]]
    run("guest", "forget", "sam", "--yes")
    assert [path for path in company.folder.rglob("*") if path.is_file() and b"SECRET" in path.read_bytes()] == []
    run("guest", "add", "Sam")
    assert dates(run, "Heat", ["Sam"]) == [[]]


def test_a_damaged_guest_is_restored(company, run, refused):
    run("rate", "heat", 2, "--profile", "sam")
    (company.guests / "profiles/diary-Sam.sqlite").write_bytes(b"garbled" * 1000)
    assert "damaged" in refused("recommend", "--with", "sam")
    assert "The guests are: Sam" in refused("recommend", "--with", "sma")
    run("guest", "restore", "sam")
    assert run("show", "heat", "--json", "--profile", "sam")["stars"] == 2


def test_the_groups_list_takes_a_query(company, run, refused):
    films = run("night", "films", *WITH, "genre:comedy", "-genre:romance", "year:80s", "--json")
    assert len(films) == 15
    assert all("Comedy" in film["genres"] and "Romance" not in film["genres"] for film in films)
    assert {film["year"] // 10 for film in films} == {198}
    assert "^^^" in refused("night", "films", *WITH, "year:soon")


def test_an_own_film_is_nobody_elses_record_of_that_number(company, run):
    run("profile", "add", "ann")
    run("rate", "Home Movie Night (2020)", 3, "--new", "--profile", "ann")
    run("rate", "heat", 3, "--profile", "club")
    run("night", "log", "Home Movie Night (2020)", *WITH, "--date", "2024-05-01", "--profile", "ann")
    assert dates(run, "Home Movie Night", ("ann", "club", "Sam")) == [["2024-05-01"]] * 3
    assert dates(run, "Heat", ["club"]) == [[]]


@contextmanager
def locked(path, monkeypatch):
    """As by another program that is in the middle of a write."""
    monkeypatch.setattr(database, "_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


def test_a_diary_that_refuses_is_named_and_trying_again_doubles_nothing(company, run, monkeypatch):
    words = ["night", "log", "heat", *WITH, "--date", "2024-05-01", "--json"]
    with locked(company.profiles / "diary-club.sqlite", monkeypatch):
        result = CliRunner().invoke(matinee, words)
    people = json.loads(result.stdout)["people"]
    assert (result.exit_code, [each["outcome"] for each in people]) == (1, ["logged", "refused", "logged"])
    assert "locked" in people[1]["why"]
    assert [each["outcome"] for each in run(*words)["people"]] == ["already", "logged", "already"]
    assert dates(run, "Heat") == [["2024-03-01", "2024-05-01"], ["2024-05-01"], ["2024-05-01"]]
    rewatches = [run("show", "heat", "--json", "--profile", name)["viewings"][-1]["rewatch"] for name in EVERYBODY]
    assert rewatches == [True, False, False]


async def test_one_key_logs_for_everybody_and_one_undoes_it(company, run):
    async with running(company) as app:
        await app.type("f7", "p", "enter", "p", "j", "enter")
        film = app.film
        await app.type("L", "ctrl+u", "2024-05-01", "enter")
        assert "for default, club, Sam" in app.status
        assert (dates(run, film.title), app.film.key) == ([["2024-05-01"]] * 3, film.key)
        await app.type("right", "right", "4")
        assert app.status.startswith(f"Sam: Rated {film.label}")
        await app.type("+")
        assert run("show", film.imdb_id, "--json", "--profile", "Sam")["viewings"][0]["stars"] == 4.5
        await app.type("uu", "p", "enter", "u")
        assert dates(run, film.title) == [[], [], []]
        await app.type("U")
        assert dates(run, film.title) == [["2024-05-01"]] * 3
        run("rate", "vertigo", 4, "--profile", "club")
        await app.type("u")
        assert "It failed for club" in app.dialog
        assert dates(run, film.title) == [[], ["2024-05-01"], []]
        assert run("show", "vertigo", "--json", "--profile", "club")["stars"] == 4


async def test_guests_in_the_app(diary, run):
    async with running(diary) as app:
        await app.type("f7", "n", "Sam", "enter", "/heat", "enter", "2", "n", "Kim", "enter")
    async with running(diary) as app:
        await app.type("f7", "n", "sam", "enter", "/heat", "enter")
        assert "★2.0" in app.cursor_line
        await app.type("p", "jjj", "enter", "j", "enter", "enter")
        assert app.app.context.movie_night.names == app.app.context.profile_names() == ["default", "Sam"]
        await app.type("p", "jjjj", "enter", "enter", "enter")
        assert run("guest", "list") == "Kim\n"
        await app.type("p", "jjjj", "enter", "enter", "y")
        assert run("guest", "list", "--json") == []
    assert run("show", "heat", "--json", "--profile", "Sam")["stars"] == 2


async def test_the_hosts_consent_does_not_speak_for_a_guest(company, monkeypatch):
    for name in ("default", "club"):
        set_consent(company, name, Consent.OWN_FILMS)
    asked_as = defaultdict(set)
    monkeypatch.setattr(
        RecentPosters, "look_up", lambda self, name, imdb, wanted: asked_as[imdb].add(self.consent(name))
    )
    async with running(company) as app:
        await app.type("f7", "p", "enter")
        await app.until(lambda: asked_as.get(app.film.imdb))
        assert asked_as[app.film.imdb] == {Consent.OWN_FILMS}
        await app.type("p", "j", "enter", "j")
        # A film that was shown before the guest came may still be on its way.
        while app.film.imdb in asked_as:
            await app.type("j")
        await app.until(lambda: asked_as.get(app.film.imdb))
        assert app.lines[0].endswith(" default ")
        assert asked_as[app.film.imdb] == {Consent.UNASKED}
