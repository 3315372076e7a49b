"""`data get facts`: what it asks, in what order, and how it reads the replies."""

import re
import threading
import time
from dataclasses import replace

import pytest
from click.testing import CliRunner
from filelock import FileLock

from engine.build.events import FactsArrived, FactsIndexed
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import is_indexed
from engine.build.wikimedia import bulk_fetch, lookups
from engine.build.wikimedia.bulk_fetch import fetch_facts
from engine.build.wikimedia.consent import Consent, consent_of, set_consent, set_contact
from engine.build.wikimedia.on_demand import OnDemandFetcher
from engine.build.wikimedia.priority import PICKS, well_known
from engine.build.wikimedia.wikipedia import Pages, by_first_mention
from engine.errors import MatineeError
from engine.library.fact_store import FactStore
from engine.library.facts import Facts, FilmKind
from engine.library.facts_file import read_facts
from tests.engine.build.wikimedia_server import API, SPARQL, made_up
from tests.support import FILMS
from tui.cli.root import matinee

pytestmark = pytest.mark.usefixtures("clock")
HEAT, ALIEN, NO_ENTRY, OBSCURE = 113277, 78748, FILMS[-1][3], 84472
GET = ("data", "get", "facts")


def ignore(update):
    pass


def ids_in(request):
    return {int(number) for number in re.findall(r'"tt(\d+)"', request.fields["query"])}


def test_facts_arrive_cleaned_and_indexed_and_are_not_asked_for_twice(wikimedia, small, run, monkeypatch):
    assert run(*GET, "--json") == {"name": "facts", "added": 11, "films": 11}
    heat = FactStore(small.facts).get(HEAT)
    assert heat == replace(made_up(HEAT), genres=("Psychological Thriller",), kind=FilmKind.FILM, poster=heat.poster)
    assert heat.poster.startswith(wikimedia.address)
    assert is_indexed(small, ActiveLibrary(small).ready())
    assert [request.path for request in wikimedia.requests] == [SPARQL, API]
    assert wikimedia.requests[1].fields["maxlag"] == "5"

    run(*GET)
    assert len(wikimedia.requests) == 2
    later = time.time() + lookups.ASK_AGAIN_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    run(*GET)
    assert [ids_in(request) for request in wikimedia.requests[2:]] == [{NO_ENTRY}]


def test_kinds_duplicate_items_redirects_and_continued_replies(wikimedia, small, run):
    one, two, three, four = (film[3] for film in FILMS[:4])
    wikimedia.add(Facts(one, "A Duplicate"), item="Q1000000")
    wikimedia.add(Facts(NO_ENTRY, "\x1b[2JA Show", kind=FilmKind.MINISERIES, countries=("United States of America",)))
    title = {imdb: made_up(imdb).wikipedia.replace("_", " ") for imdb in (two, three, four)}
    wikimedia.leads |= {
        "Moved": "Moved is a 1979 horror film by somebody.",
        "Maker": "Maker is a French film director.",
    }
    wikimedia.redirects = {
        title[two]: {"to": "Moved"},
        title[three]: {"to": "Maker"},
        title[four]: {"to": "Moved", "tofragment": "Remake"},
    }
    wikimedia.leads_a_reply = 4
    run(*GET)
    found = {facts.imdb: facts for facts in FactStore(small.facts).all()}
    assert found[one].title == f"Film {one}"
    assert found[NO_ENTRY] == Facts(NO_ENTRY, "\ufffd[2JA Show", kind=FilmKind.MINISERIES, countries=("United States",))
    assert (found[two].wikipedia, found[two].synopsis) == ("Moved", wikimedia.leads["Moved"])
    assert {imdb for imdb, facts in found.items() if not facts.synopsis} == {three, four, NO_ENTRY}


def test_a_director_who_also_acts_is_not_taken_for_the_star():
    lead = "It is a film by Ann Lee. It stars Bo Ma and Cy Do."
    assert by_first_mention(("Ed Oz", "Ann Lee", "Cy Do", "Bo Ma"), lead) == ("Bo Ma", "Cy Do", "Ann Lee", "Ed Oz")


def test_with_consent_to_well_known_films_only_the_requests_reveal_nothing_of_the_diary(wikimedia, home, run):
    wikimedia.add(*map(made_up, [OBSCURE, *well_known(ActiveLibrary(home).ready(), 30)]))
    run(*GET, "--films", 150)
    empty = [request.fields for request in wikimedia.requests]
    run("data", "remove", "facts")
    wikimedia.requests.clear()
    run("rate", "tt0084472", 5)
    run("rate", "Heat (1995)", 5)
    run(*GET, "--films", 150)
    assert [request.fields for request in wikimedia.requests] == empty
    assert not any(OBSCURE in ids_in(request) for request in wikimedia.asked(SPARQL))
    assert consent_of(home, "default") is Consent.WELL_KNOWN


def test_the_picks_go_first_then_the_diary_and_only_for_the_profile_that_agreed(wikimedia, home, run, monkeypatch):
    monkeypatch.setattr(bulk_fetch, "FILMS_PER_QUERY", 1)
    run("rate", "tt0084472", 5)
    run("profile", "add", "Guest")
    run("rate", "tt0000417", 4, "--profile", "Guest")
    picks = {int(pick["imdb"][2:]) for pick in run("recommend", "-n", PICKS, "--profile", "default", "--json")}
    run(*GET, "--own-films", "--films", 30, "--profile", "default", "--contact", "me@example.test")
    order = [imdb for request in wikimedia.asked(SPARQL) for imdb in ids_in(request)]
    others = [imdb for imdb in well_known(ActiveLibrary(home).ready(), 30) if imdb not in picks]
    assert order == [*sorted(picks, reverse=True), OBSCURE, *others]
    assert consent_of(home, "Guest") is Consent.UNASKED


def test_films_added_to_the_diary_during_a_fetch_are_looked_up_too(wikimedia, small, run, monkeypatch):
    monkeypatch.setattr(bulk_fetch, "_READ_DIARY_EVERY", 0)
    run("data", "consent", "own-films")
    rated = threading.Event()
    wikimedia.on_request = lambda: len(wikimedia.requests) > 1 and rated.wait(120)
    events = fetch_facts(ActiveLibrary(small), "default", lambda update: update.step.endswith("of 1") or rated.set(), 1)
    next(events)
    run("rate", f"tt{FILMS[7][3]:07}", 5)
    list(events)
    assert FactStore(small.facts).get(FILMS[7][3]).synopsis


def test_wikipedia_is_asked_while_wikidata_is_still_answering(wikimedia, home, run):
    both = threading.Barrier(2, timeout=120)
    wikimedia.on_request = lambda: len(wikimedia.requests) > 1 and both.wait()
    run(*GET, "--films", 201, "--contact", "me@example.test")
    assert (len(wikimedia.requests), both.broken) == (3, False)


def test_consent_follows_a_renamed_profile_and_is_not_inherited_by_a_new_one(empty_home):
    set_consent(empty_home, "default", Consent.OWN_FILMS)
    empty_home.move_personal("default", "Mine")
    assert [consent_of(empty_home, name) for name in ("default", "Mine")] == [Consent.UNASKED, Consent.OWN_FILMS]
    empty_home.move_personal("Mine", None)
    assert consent_of(empty_home, "Mine") is Consent.UNASKED


def test_a_new_film_goes_before_an_old_one_that_is_as_well_known(run, home, site):
    run("data", "get", "imdb")
    library = ActiveLibrary(home).ready()
    order = {imdb: place for place, imdb in enumerate(well_known(library, 10_000))}
    fame = library.catalogue.fame[library.catalogue.row_of("imdb", 20215234)]
    assert order[20215234] < (library.catalogue.fame > fame).sum()


@pytest.mark.parametrize(("typed", "consent"), [("y\n", Consent.OWN_FILMS), ("\n", Consent.WELL_KNOWN)])
def test_a_terminal_is_asked_in_plain_words(wikimedia, home, monkeypatch, typed, consent):
    monkeypatch.setattr("tui.cli.commands.data_facts.can_ask", lambda: True)
    result = CliRunner().invoke(matinee, [*GET, "--films", "1"], input=typed)
    assert "tells Wikimedia which films those are" in result.stderr
    assert consent_of(home, "default") is consent


@pytest.mark.parametrize("consent", [Consent.UNASKED, Consent.NO])
def test_nothing_is_sent_without_a_yes(wikimedia, home, consent):
    set_consent(home, "default", consent)
    with pytest.raises(MatineeError, match="until you say yes"):
        list(fetch_facts(ActiveLibrary(home), "default", ignore))
    assert not wikimedia.requests


@pytest.mark.parametrize("now", [Consent.NO, Consent.WELL_KNOWN])
def test_consent_withdrawn_during_a_fetch_holds_for_the_very_next_request(wikimedia, home, run, now):
    wikimedia.add(made_up(OBSCURE))
    run("rate", "tt0084472", 5)
    set_consent(home, "default", Consent.OWN_FILMS)
    wikimedia.on_request = lambda: set_consent(home, "default", now)
    list(fetch_facts(ActiveLibrary(home), "default", ignore, 0))
    assert [request.path for request in wikimedia.requests] == [SPARQL]


def test_a_stopped_fetch_resumes_and_asks_for_nothing_twice(wikimedia, home):
    active = ActiveLibrary(home)
    films = well_known(active.ready(), 300)
    wikimedia.add(*map(made_up, films))
    set_consent(home, "default", Consent.WELL_KNOWN)
    set_contact(home, "me@example.test")
    is_stopping = threading.Event()
    wikimedia.on_request = lambda: len(wikimedia.requests) > 1 and is_stopping.wait(120)
    stopped = fetch_facts(active, "default", ignore, 300)
    assert len(next(stopped).films) == 200
    is_stopping.set()
    stopped.close()
    assert active.needs_preparing
    assert not FactStore(home.facts).get(films[199]).synopsis

    updates = []
    assert FactsIndexed() in list(fetch_facts(active, "default", updates.append, 300))
    assert len(wikimedia.asked(SPARQL)) == 2
    assert sum(len(request.fields["titles"].split("|")) for request in wikimedia.asked(API)) == 300
    assert all(facts.synopsis for facts in FactStore(home.facts).all())
    assert not active.needs_preparing
    assert (updates[0].seconds_left, updates[-1].done) == (None, 1)
    assert any(update.seconds_left for update in updates)


def test_a_fetch_follows_a_change_of_library(wikimedia, home, run, small_edition):
    set_consent(home, "default", Consent.WELL_KNOWN)
    wikimedia.add(*map(made_up, well_known(ActiveLibrary(home).ready(), 1)))
    changed = threading.Event()
    wikimedia.on_request = lambda: len(wikimedia.requests) > 1 and changed.wait(120)
    events = fetch_facts(ActiveLibrary(home), "default", lambda update: "of 12" in update.step and changed.set(), 20)
    next(events)
    run("data", "use", small_edition)
    assert any(FILMS[3][3] in event.films for event in list(events) if isinstance(event, FactsArrived))
    assert is_indexed(home, ActiveLibrary(home).ready())


def test_facts_fetched_before_ctrl_c_are_searchable(wikimedia, small, refused, monkeypatch):
    def interrupted(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr(lookups, "ask_wikipedia", interrupted)
    assert "Stopped" in refused(*GET)
    assert len(FactStore(small.facts)) == 11
    assert is_indexed(small, ActiveLibrary(small).ready())


def test_a_film_that_a_file_describes_is_not_fetched_and_one_that_it_only_mentions_is(wikimedia, small, run):
    store = FactStore(small.facts)
    store.merge([Facts(HEAT, cast=("Al Pacino",), synopsis="A heist."), Facts(ALIEN, certificate="R")])
    run(*GET)
    assert HEAT not in ids_in(wikimedia.requests[0])
    assert (store.get(ALIEN).synopsis, store.get(ALIEN).certificate) == (made_up(ALIEN).synopsis, "R")


def test_two_fetches_do_not_run_at_once(wikimedia, home, refused):
    with FileLock(home.libraries / ".facts-lock"):
        assert "already fetching" in refused(*GET)


def test_the_sample_facts_come_through_both_services_unchanged(shared, wikimedia, home, run):
    wanted = set(well_known(ActiveLibrary(home).ready(), 300)) - {film[3] for film in FILMS}
    films = [facts for facts in read_facts(shared / "data/today/facts.jsonl.gz") if facts.imdb in wanted]
    more = {facts.imdb: facts for facts in read_facts(shared / "data/today/facts-more.jsonl.gz")}
    films = [replace(facts, **more[facts.imdb].known()) if facts.imdb in more else facts for facts in films]
    wikimedia.add(*films)
    run(*GET, "--films", 300, "--contact", "me@example.test")
    assert len(films) > 250
    for facts in films:
        got = FactStore(home.facts).get(facts.imdb)
        assert (got.title, got.year, got.wikipedia) == (facts.title, facts.year, facts.wikipedia)
        assert (set(got.cast), set(got.languages)) == (set(facts.cast), set(facts.languages))
        assert (got.certificate, set(got.awards)) == (facts.certificate, set(facts.awards))
        assert got.synopsis.split() == (facts.synopsis.split() if facts.wikipedia else [])


def test_recorded_replies_of_wikipedia_are_read(shared):
    pages = Pages()
    more = {
        path.stem: pages.read(path.read_bytes()) for path in (shared / "services/wikimedia/action").glob("[ep][xa]*")
    }
    assert more["excontinue_trimmed_trwiki"] == {"excontinue": "20", "continue": "||pageprops|pageimages"}
    assert pages.lead("The_Matrix").text.startswith("The Matrix is a 1999 American")
    zola = pages.lead("Émile_Zola")
    assert (zola.poster.startswith("https://thumb.wikimedia.org/"), "novelist" in zola.text) == (True, True)
    assert pages.lead("asdfasgas") is pages.lead("Nothing") is None


def test_a_saved_file_does_not_reveal_own_films_unless_asked_to(wikimedia, home, run, tmp_path):
    def saved(*options):
        run("data", "save", tmp_path / "facts.jsonl", "--force", *options)
        return {facts.imdb for facts in read_facts(tmp_path / "facts.jsonl")}

    famous = well_known(ActiveLibrary(home).ready(), 5)
    wikimedia.add(*map(made_up, [OBSCURE, *famous]))
    for imdb in (OBSCURE, famous[2]):
        run("rate", f"tt{imdb:07}", 5)
    run(*GET, "--own-films", "--films", 5)
    opened = 417
    wikimedia.add(made_up(opened))
    assert OnDemandFetcher(home, "default").facts(opened)

    assert saved() == set(famous)
    assert saved("--own-films") >= {*famous, OBSCURE, opened}
