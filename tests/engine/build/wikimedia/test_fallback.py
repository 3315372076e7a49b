"""Wikidata's second address, which takes over when the first is throttled or fails."""

import socket
from dataclasses import replace

import pytest
from click.testing import CliRunner

from engine.build.wikimedia import bulk_fetch, rate_limit
from engine.build.wikimedia.consent import Consent, set_consent
from engine.build.wikimedia.on_demand import OnDemandFetcher
from engine.build.wikimedia.services import WIKIDATA
from tests.engine.build.wikimedia_server import SPARQL, Answer, made_up, serving_wikimedia
from tui.cli.root import matinee

pytestmark = pytest.mark.usefixtures("clock")
GET = ("data", "get", "facts", "--contact", "me@example.test", "--json")
THROTTLED = Answer(429, b"Aggressively rate-limiting to 1 req / min", {"Retry-After": 1000})


@pytest.fixture
def fallback(wikimedia, monkeypatch):
    monkeypatch.setattr(bulk_fetch, "FILMS_PER_QUERY", 4)
    monkeypatch.setattr(rate_limit, "_POLL_SECONDS_IN_A_PAUSE", 10)
    with serving_wikimedia() as site:
        site.graph = wikimedia.graph
        monkeypatch.setenv(WIKIDATA.setting, f"{wikimedia.address}{SPARQL} {site.address}{SPARQL}")
        yield site


def test_the_successor_is_first_and_the_setting_replaces_both(monkeypatch):
    assert WIKIDATA.addresses == ["unset://"]
    monkeypatch.delenv(WIKIDATA.setting)
    assert WIKIDATA.addresses == ["https://query-next.wikidata.org/sparql", "https://query.wikidata.org/sparql"]


def test_the_fallback_is_left_alone_while_the_first_address_works(fallback, small, run):
    assert (run(*GET)["films"], fallback.requests) == (11, [])


@pytest.mark.parametrize(
    "answer",
    [
        THROTTLED,
        Answer(403, b""),
        Answer(404, b""),
        Answer(502, b""),
        Answer(200, b"<html>"),
        Answer(429, b"timed out"),
    ],
)
def test_the_fallback_takes_over_at_once(wikimedia, fallback, small, run, answer):
    wikimedia.scripts[SPARQL] = [answer] * 20
    assert run(*GET)["films"] == 11
    (refused,) = wikimedia.asked(SPARQL)
    assert fallback.requests[0].at - refused.at < 1


def test_the_fallback_takes_over_from_an_address_that_cannot_be_reached(wikimedia, small, run, monkeypatch):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv(WIKIDATA.setting, f"http://127.0.0.1:{unused.getsockname()[1]} {wikimedia.address}{SPARQL}")
        assert run(*GET)["films"] == 11


@pytest.mark.parametrize("answer", [THROTTLED._replace(headers={"Retry-After": 5000}), Answer(410, b"")])
def test_a_pause_is_waited_out_when_the_fallback_is_no_better(wikimedia, fallback, small, run, answer):
    wikimedia.scripts[SPARQL], fallback.scripts[SPARQL] = [THROTTLED], [answer] * 20
    assert run(*GET)["films"] == 11
    first, second, *_ = wikimedia.asked(SPARQL)
    assert 1000 <= second.at - first.at < 1020
    assert len(fallback.requests) < 10


def test_the_fetch_fails_when_both_do(wikimedia, fallback, small, refused):
    wikimedia.scripts[SPARQL], fallback.scripts[SPARQL] = [Answer(404, b"")], [Answer(410, b"")]
    assert "410" in refused(*GET)
    assert len(wikimedia.requests) == len(fallback.requests) == 1


def test_the_film_under_the_cursor_falls_back_and_its_pause_is_shared(wikimedia, fallback, small, run):
    set_consent(small, "default", Consent.OWN_FILMS)
    wikimedia.scripts[SPARQL] = [THROTTLED]
    assert OnDemandFetcher(small, "default").facts(113277).synopsis
    assert run(*GET)["films"] == 11
    assert len(wikimedia.asked(SPARQL)) == 1


def test_check_tries_each_address_and_one_is_enough(site, wikimedia, fallback):
    wikimedia.add(replace(made_up(133093), wikipedia="The_Matrix"))
    wikimedia.scripts[SPARQL] = [THROTTLED]
    result = CliRunner().invoke(matinee, ["data", "check"])
    assert result.exit_code == 0
    assert f"Try again in 17 min. ({wikimedia.address}{SPARQL})" in result.stdout
    assert f"Wikidata works: {fallback.address}" in result.stdout
