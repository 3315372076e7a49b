"""Wikimedia's rate limits, and recovery from its failures."""

import socket
import time
from contextlib import ExitStack, closing
from email.utils import formatdate
from itertools import pairwise

import pytest
from click.testing import CliRunner

from engine.build.installed.active_library import ActiveLibrary
from engine.build.wikimedia import rate_limit
from engine.build.wikimedia.bulk_fetch import fetch_facts
from engine.build.wikimedia.consent import contact_of, set_contact
from engine.build.wikimedia.rate_limit import PausedError, RateLimiter
from engine.build.wikimedia.services import IMAGES, WIKIDATA, WIKIPEDIA
from engine.library.fact_store import FactStore
from tests.engine.build.wikimedia_server import API, SPARQL, Answer, serving_wikimedia
from tui.cli.root import matinee

pytestmark = pytest.mark.usefixtures("clock")
GET = ("data", "get", "facts")
HEAT = 113277


class GaveUpError(Exception):
    pass


def take_turn(home, service, *, urgent):
    """Each turn has its own rate limiter, as another program would."""
    with RateLimiter(home, urgent=urgent, longest_wait=100).turn(service, ["address"], lambda pause: None):
        pass


@pytest.mark.parametrize(("contact", "allowed"), [("", 10), ("me@example.test", 200)])
def test_all_programs_together_keep_to_the_limit(empty_home, clock, contact, allowed):
    set_contact(empty_home, contact)
    times = []
    for turn in range(allowed + 10):
        take_turn(empty_home, (WIKIDATA, WIKIPEDIA)[turn % 2], urgent=turn % 4 != 0)
        times.append(clock.now)
    assert 60 < min(late - early for early, late in zip(times, times[allowed:], strict=False)) < 110
    assert min(late - early for early, late in zip(times, times[4:], strict=False)) >= 1


def test_a_long_fetch_leaves_room_for_the_cursor(empty_home, clock):
    for _ in range(12):
        take_turn(empty_home, WIKIPEDIA, urgent=False)
    before = clock.now
    take_turn(empty_home, WIKIDATA, urgent=True)
    take_turn(empty_home, WIKIPEDIA, urgent=True)
    assert clock.now == before


@pytest.mark.parametrize(("service", "at_once"), [(WIKIDATA, 1), (WIKIPEDIA, 1), (IMAGES, 2)])
def test_how_many_requests_run_at_once(empty_home, clock, service, at_once):
    deadline, running = clock.now + 5, 0

    def waiting(pause):
        if clock.now > deadline:
            raise GaveUpError

    with pytest.raises(GaveUpError), ExitStack() as turns:
        for _ in range(3):
            turns.enter_context(
                RateLimiter(empty_home, urgent=True, longest_wait=100).turn(service, ["address"], waiting)
            )
            running += 1
    assert running == at_once


def test_a_clock_set_back_neither_lengthens_a_pause_nor_ends_it(empty_home, clock):
    RateLimiter(empty_home, urgent=True, longest_wait=0).pause(WIKIDATA, "address", 600)
    clock.now -= 86_400
    with pytest.raises(PausedError, match="10 min"):
        take_turn(empty_home, WIKIDATA, urgent=True)


def test_the_contact_is_checked_remembered_and_sent(wikimedia, small, run, refused):
    for bad in ("me", "me@example.test\r\nX: y", "é@example.test"):
        assert "cannot be a contact" in refused(*GET, "--contact", bad)
    assert not wikimedia.requests
    run(*GET, "--films", 1)
    run("data", "consent", "--contact", "me@example.test")
    run(*GET)
    first, last = wikimedia.requests[0].agent.split(), wikimedia.requests[-1].agent.split()
    assert [part.partition("/")[0] for part in first] == ["Matinee", "httpx"]
    assert last == [first[0], "(me@example.test)", first[1]]


@pytest.mark.parametrize(
    ("path", "answer", "pause"),
    [
        (SPARQL, Answer(429, b"<html>", {"Retry-After": 90}), 90),
        (SPARQL, Answer(429, b"Too many"), 60),
        (SPARQL, Answer(429, b"Too many", {"Retry-After": 30}, cut=2), 30),
        (SPARQL, Answer(429, b"", {"Retry-After": "soon"}), 60),
        (API, Answer(503, b"", {"Retry-After": 40}), 40),
        (API, Answer(200, b'{"error":{"code":"maxlag","info":"Lagged."}}', {"Retry-After": 20}), 20),
        (API, Answer(cut=50), 5),
        (API, Answer(200, b"<html>Sign in</html>"), 5),
    ],
)
def test_a_pause_is_waited_out_and_the_request_made_again(wikimedia, small, run, path, answer, pause):
    wikimedia.scripts[path] = [answer]
    run(*GET, "--contact", "me@example.test")
    first, second, *_ = wikimedia.asked(path)
    assert pause <= second.at - first.at < pause + 2
    assert FactStore(small.facts).get(HEAT).synopsis


def test_long_pauses_are_announced_and_waited_out_however_many(wikimedia, small, monkeypatch):
    monkeypatch.setattr(rate_limit, "_POLL_SECONDS_IN_A_PAUSE", 100)
    wikimedia.scripts[SPARQL] = [Answer(429, b"", {"Retry-After": 1000})] * 7
    result = CliRunner().invoke(matinee, GET)
    assert (result.exit_code, len(FactStore(small.facts))) == (0, 11)
    assert result.stderr.count("Wikidata asked for a pause of 17 min") == 7
    assert all(late.at - early.at >= 1000 for early, late in pairwise(wikimedia.asked(SPARQL)))


def test_a_fetch_can_be_stopped_in_a_pause_which_then_applies_to_the_next(wikimedia, small, run, clock, monkeypatch):
    wikimedia.scripts[SPARQL] = [Answer(429, b"", {"Retry-After": formatdate(time.time() + 7200, usegmt=True)})]
    monkeypatch.setattr(clock, "sleep", lambda seconds: time.sleep(0.001))
    for _ in range(2):
        run("data", "consent", "well-known")
        updates = []
        with closing(fetch_facts(ActiveLibrary(small), "default", updates.append)) as events:
            assert "pause of 2.0 h" in str(next(events))
        assert updates[-1].step == "Waiting 2.0 h for Wikidata"
        run("data", "remove", "facts")
    assert len(wikimedia.requests) == 1
    clock.now += 7200
    monkeypatch.delattr(clock, "sleep")
    assert run(*GET, "--json")["films"] == 11


def test_a_slow_reply_from_wikipedia_is_followed_by_a_pause(wikimedia, small, run):
    wikimedia.leads_a_reply, wikimedia.scripts[API] = 4, [Answer(seconds=2)]
    run(*GET, "--contact", "me@example.test")
    slow, quick = (late.at - early.at for early, late in pairwise(wikimedia.asked(API)))
    assert quick < 1 < 7 <= slow


TIMEOUTS = [
    Answer(500, b"java.util.concurrent.TimeoutException"),
    Answer(200, b'{"results": {"bindings": [{"v": {"value": "SPARQL-QUERY\njava.util.concurrent.TimeoutException'),
    Answer(429, b'{"exception":"Operation timed out."}'),
]


@pytest.mark.parametrize("answer", TIMEOUTS)
def test_a_query_that_times_out_is_halved_and_no_film_is_marked_missing(wikimedia, small, run, answer):
    wikimedia.scripts[SPARQL] = [answer]
    assert run(*GET, "--json")["films"] == 11
    assert [request.fields["query"].count('"tt') // 4 for request in wikimedia.asked(SPARQL)] == [12, 6, 6]


def test_a_fetch_recovers_from_recorded_failures(shared, wikimedia, small, run):
    def recorded(status, name):
        return Answer(status, (shared / "services/wikimedia/errors" / name).read_bytes())

    wikimedia.scripts[SPARQL] = [
        recorded(429, "wdqs_429.html"),
        recorded(500, "wdqs_timeout_500.txt"),
        recorded(200, "wdqs_timeout_200_tail.txt"),
        recorded(429, "qlever_timeout_429.json"),
        recorded(200, "../sparql/qlever_shape_not_a_film.json"),
    ]
    wikimedia.scripts[API] = [recorded(429, "gateway_429.txt"), recorded(200, "maxlag_200.json")]
    run(*GET, "--contact", "me@example.test")
    assert [bool(facts.synopsis) for facts in FactStore(small.facts).all()] == [True] * 11


@pytest.mark.parametrize(
    ("answer", "requests", "words"),
    [
        (Answer(403, b""), 1, "--contact"),
        (Answer(502, b""), 6, "502"),
        (Answer(429, b"", {"Retry-After": 1}), 6, "429"),
    ],
)
def test_a_fetch_gives_up_with_the_cause_and_keeps_its_results(wikimedia, small, run, refused, answer, requests, words):
    wikimedia.scripts[API] = [answer] * requests
    assert words in refused(*GET)
    assert len(wikimedia.asked(API)) == requests
    assert FactStore(small.facts).get(HEAT).cast
    run(*GET)
    assert FactStore(small.facts).get(HEAT).synopsis
    assert len(wikimedia.asked(SPARQL)) == 1


def test_a_terminal_is_asked_for_a_contact_when_wikimedia_needs_one(wikimedia, small, monkeypatch):
    monkeypatch.setattr("tui.cli.commands.data_facts.can_ask", lambda: True)
    wikimedia.scripts[SPARQL] = [Answer(403, b"")]
    result = CliRunner().invoke(matinee, [*GET, "--well-known"], input="me\nme@example.test\n")
    assert (result.exit_code, contact_of(small)) == (0, "me@example.test")
    assert "cannot be a contact" in result.stderr
    refused, accepted = wikimedia.asked(SPARQL)
    assert "me@example.test" in accepted.agent
    assert accepted.at - refused.at < 1
    assert FactStore(small.facts).get(HEAT).synopsis


def test_redirects_are_followed_within_the_site_alone(wikimedia, small, run, refused, monkeypatch):
    with serving_wikimedia() as other:
        wikimedia.scripts[SPARQL] = [Answer(307, b"", {"Location": other.address + SPARQL})]
        assert f"{other.address}, which is not in MATINEE_WIKIDATA_URL" in refused(*GET)
        assert not other.requests
    monkeypatch.setenv("MATINEE_WIKIDATA_URL", f"{wikimedia.address}/moved{SPARQL}")
    monkeypatch.setenv("MATINEE_WIKIPEDIA_URL", f"{wikimedia.address}/moved{API}")
    run(*GET)
    assert FactStore(small.facts).get(HEAT).synopsis


def test_no_network_fails_at_once(home, refused, monkeypatch, clock):
    assert "Check MATINEE_WIKIDATA_URL" in refused(*GET)
    before = clock.now
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MATINEE_WIKIDATA_URL", f"http://127.0.0.1:{unused.getsockname()[1]}")
        assert "Could not reach" in refused(*GET)
    assert clock.now == before
