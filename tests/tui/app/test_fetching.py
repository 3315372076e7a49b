"""Getting today's films, facts and posters behind the app, each only after a yes."""

import hashlib
import threading
from datetime import date, timedelta

from engine.build.wikimedia.consent import Consent, consent_of, set_consent
from engine.library.fact_store import FactStore
from engine.profiles.manage.profile_manager import ProfileManager
from tests.engine.build.conftest import site, small, wikimedia  # noqa: F401
from tests.engine.build.wikimedia_server import IMAGE, SPARQL, Answer
from tests.engine.conftest import small_starter, small_starter_home  # noqa: F401
from tests.tui.driver import running

# ruff: noqa: F811


def never_asked(home):
    next(home.folder.glob("settings/asked-for-*")).unlink()


async def test_the_first_run_asks_once_and_enter_brings_this_years_titles_first(home, run, site):
    never_asked(home)
    run("rate", "Conclave (2024)", 4, "--new")
    async with running(home) as app:
        assert "840 MB" in app.text
        assert not site.requests
        await app.type("enter", "escape")
        await app.until(lambda: app.session.library.has_runtimes)
        assert app.stored["Conclave"]["imdb"]
        await app.until(lambda: app.app.background.jobs.library.job is None)
    asked = [path for path, _ in site.requests if path.endswith((".gz", ".zip"))]
    assert set(asked[:2]) == {"/title.basics.tsv.gz", "/title.ratings.tsv.gz"}


async def test_the_first_run_leads_through_every_question_once(small_starter_home, site, wikimedia):
    never_asked(home := small_starter_home)
    async with running(home) as app:
        await app.type("n")
        assert "tells Wikimedia" in app.dialog and not wikimedia.requests
        await app.type("m", "me@example.org", "enter", "pt", "enter")
        assert app.app.dialogs.current is None
        await app.until(lambda: app.app.background.jobs.facts.job is None)
        await app.type("ctrl+g")
        assert all(shown in app.dialog for shown in ("Films off", "Facts ready", "titles in pt", "Posters ready"))
        assert not site.requests
        await app.type("enter", "enter")
        assert app.app.dialogs.current is None and app.app.background.jobs.is_downloading


async def test_a_facts_file_is_taken_from_an_address_with_its_checksum(small, site):
    site.files["facts.jsonl"] = data = b'{"imdb": "tt0113277", "cast": ["Al Pacino"]}'
    async with running(small) as app:
        await app.type("ctrl+g", "a", f"{site.address}/facts.jsonl", "enter", "abc", "enter")
        assert "not a SHA-256" in app.dialog and not site.requests
        await app.type("ctrl+u", hashlib.sha256(data).hexdigest(), "enter")
        await app.until(lambda: "Added facts about 1 film" in app.status)
    assert FactStore(small.facts).get(113277).cast == ("Al Pacino",)


async def test_not_now_is_remembered_and_fetches_nothing(home, site):
    never_asked(home)
    async with running(home) as app:
        await app.type("escape")
        assert "Which kinds of film" in app.text
    async with running(home) as app:
        assert app.app.dialogs.current is None
    assert not site.requests


async def test_old_titles_get_one_line_that_offers_a_refresh(diary, run, site, monkeypatch):
    run("data", "get", "imdb")
    monkeypatch.setattr("engine.build.fetching.prompts.titles_date", lambda home: date.today() - timedelta(200))
    async with running(diary) as app:
        assert "6 months old" in app.status
        await app.type("ctrl+g")
        assert "can be refreshed" in app.dialog


async def test_facts_arrive_after_a_yes_and_the_well_known_choice_tells_nothing_of_the_cursor(small, run, wikimedia):
    run("rate", "heat", 4)
    async with running(small, (160, 45)) as app:
        assert "Ctrl+G gets synopses" in app.pane
        await app.type("ctrl+g", "f")
        assert "tells Wikimedia which films those are" in app.dialog
        await app.type("w", "not a contact", "enter")
        assert "cannot be a contact" in app.dialog
        assert (wikimedia.requests, consent_of(small, "default")) == ([], Consent.UNASKED)
        await app.type("ctrl+u", "me@example.org", "enter", "enter")
        await app.until(lambda: app.app.background.jobs.facts.job is None)
        await app.type("/alien", "enter")
        await app.until(lambda: "starring Star 78748" in app.pane)
        await app.type("f1", "f", "star 78748")
        assert app.listed == ["Alien"]
    assert (len(wikimedia.asked(SPARQL)), wikimedia.asked(IMAGE)) == (1, [])


async def test_a_contact_is_asked_for_when_wikimedia_needs_one(small, run, wikimedia):
    run("data", "consent", "well-known")
    wikimedia.scripts[SPARQL] = [Answer(403, b"")]
    async with running(small) as app:
        await app.until(lambda: "give a contact" in app.status)
        await app.type("ctrl+g", "enter", "me@example.org", "enter")
        await app.until(lambda: len(FactStore(small.facts)) == 11)
    assert "me@example.org" in wikimedia.requests[-1].agent


async def test_a_long_pause_is_announced_and_the_fetch_can_be_stopped(small, run, wikimedia):
    run("data", "consent", "well-known")
    wikimedia.scripts[SPARQL] = [Answer(429, b"", {"Retry-After": 36_170})]
    async with running(small) as app:
        await app.until(lambda: "pause of 10.0 h" in app.status)
        await app.until(lambda: "Waiting" in app.app.background.jobs.facts.progress)
        assert "facts paused" in app.text
        await app.type("ctrl+g")
        assert "Waiting 10.0 h for Wikidata" in app.dialog
        await app.type("s")
        assert app.app.background.jobs.facts.job is None
    assert consent_of(small, "default") is Consent.WELL_KNOWN


async def test_languages_are_chosen_in_the_app(small, wikimedia):
    wikimedia.add_titles(113277, "tr", "Büyük Hesaplaşma")
    async with running(small) as app:
        await app.type("ctrl+g", "l", "Turkish", "enter")
        assert "not a language code" in app.dialog
        await app.type("ctrl+u", "tr", "enter")
        assert not wikimedia.requests
        await app.type("w", "me@example.org", "enter")
        await app.until(lambda: len(FactStore(small.facts)) == 11)
    assert FactStore(small.facts).get(113277).other_titles == ("Büyük Hesaplaşma",)


async def test_the_film_under_the_cursor_gets_its_facts_and_its_poster(small, run, wikimedia, monkeypatch):
    monkeypatch.setattr("tui.background.Background.resume_facts", lambda self: None)
    run("data", "consent", "own-films", "--contact", "me@example.org")
    async with running(small, (160, 45)) as app:
        await app.type("/alien", "enter")
        poster = app.app.window.pane.query_one("Poster")
        await app.until(lambda: poster.display and poster.region.height)
        assert "is a film starring" in app.pane
        title_at = next(line for line in app.lines if "Alien (1979)" in line).index("Alien (1979)")
        assert title_at > poster.region.right - 1
        await app.type("/zzzzzz")
        assert not poster.display


async def test_quitting_waits_for_no_request(small, run, wikimedia, monkeypatch):
    monkeypatch.setattr("tui.background.Background.resume_facts", lambda self: None)
    set_consent(small, "default", Consent.OWN_FILMS)
    arrived, answered, has_quit = [], [], threading.Event()
    wikimedia.on_request = lambda: (arrived.append(1), has_quit.wait(60), answered.append(1))
    async with running(small) as app:
        await app.type("/alien", "enter")
        await app.until(lambda: arrived)
        await app.type("4", "q")
    assert not answered
    has_quit.set()


def test_a_new_profile_inherits_nobodys_consent(home, run):
    for name in ("one", "two"):
        run("profile", "add", name)
        set_consent(home, name, Consent.OWN_FILMS)
    ProfileManager(home).rename("one", "three")
    ProfileManager(home).delete("two")
    assert [consent_of(home, name).allows_fetching for name in ("one", "two", "three")] == [False, False, True]
