"""The film under the cursor, its poster, and `data check`."""

import json
import os
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner

from engine.build.wikimedia import posters
from engine.build.wikimedia.consent import Consent, set_consent, set_contact
from engine.build.wikimedia.on_demand import OnDemandFetcher
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from tests.engine.build.wikimedia_server import API, IMAGE, SPARQL, Answer, made_up, picture, serving_wikimedia
from tui.cli.root import matinee

pytestmark = pytest.mark.usefixtures("clock")
HEAT, ALIEN = 113277, 78748


@pytest.fixture
def fetcher(empty_home):
    set_consent(empty_home, "default", Consent.OWN_FILMS)
    return OnDemandFetcher(empty_home, "default")


@pytest.fixture
def film(wikimedia):
    return Facts(HEAT, poster=f"{wikimedia.address}{IMAGE}heat.jpg")


def test_a_film_and_its_poster_are_fetched_once(wikimedia, fetcher, empty_home):
    for _ in range(2):
        assert fetcher.poster(fetcher.facts(HEAT)).size == (330, 490)
        assert fetcher.facts(5) is None
    assert [request.path[:7] for request in wikimedia.requests] == [SPARQL, API[:7], IMAGE[:7], SPARQL]
    set_consent(empty_home, "default", Consent.NO)
    assert fetcher.poster(fetcher.facts(HEAT)).size == (330, 490)


@pytest.mark.parametrize("consent", [Consent.UNASKED, Consent.NO, Consent.WELL_KNOWN])
def test_nothing_is_sent_without_consent_to_own_films(wikimedia, fetcher, empty_home, film, consent):
    set_consent(empty_home, "default", consent)
    assert fetcher.facts(HEAT) is fetcher.poster(film) is None
    assert not wikimedia.requests


def test_a_film_that_the_cursor_has_left_is_not_asked_about(wikimedia, fetcher):
    assert fetcher.facts(HEAT, lambda: not wikimedia.requests).synopsis == ""
    assert len(wikimedia.requests) == 1
    assert fetcher.facts(HEAT).synopsis


def test_facts_from_a_file_gain_a_poster_and_lose_nothing(wikimedia, fetcher, empty_home):
    FactStore(empty_home.facts).merge([Facts(HEAT, cast=("Al Pacino",), synopsis="A heist.")])
    heat = fetcher.facts(HEAT)
    assert (heat.cast, heat.synopsis, heat.languages, bool(heat.poster)) == (
        ("Al Pacino",),
        "A heist.",
        ("Korean",),
        True,
    )


def test_after_a_failure_requests_pause_and_the_cause_is_kept(wikimedia, fetcher):
    wikimedia.scripts[SPARQL] = [Answer(502, b"")]
    assert fetcher.facts(HEAT) is fetcher.facts(78748) is None
    assert (len(wikimedia.requests), "502" in fetcher.trouble) == (1, True)


def test_no_address_leads_to_another_host(wikimedia, fetcher, film):
    with serving_wikimedia() as other:
        ours, theirs = (site.address.removeprefix("http://") for site in (wikimedia, other))
        for address in (
            f"{other.address}/a.jpg",
            f"http://{ours}@{theirs}/a.jpg",
            f"//{theirs}/a",
            "file:///a",
            "http://[",
        ):
            assert fetcher.poster(replace(film, poster=address)) is None
        wikimedia.scripts[IMAGE] = [Answer(302, b"", {"Location": f"//{theirs}/a.jpg"})]
        assert fetcher.poster(film) is None
        assert (len(wikimedia.requests), other.requests) == (1, [])
    assert fetcher.poster(replace(film, poster=f"{wikimedia.address}/moved{IMAGE}a.jpg"))


@pytest.mark.parametrize(
    "answer",
    [
        Answer(404, b""),
        Answer(200, b"<svg/>"),
        Answer(200, picture()[:900]),
        Answer(200, picture(kind="TIFF")),
        Answer(200, picture((4000, 4000), "PNG", "1")),
        Answer(200, picture() + bytes(5 << 20)),
    ],
)
def test_a_broken_or_oversized_image_is_skipped_and_not_requested_again(wikimedia, fetcher, film, answer):
    wikimedia.scripts[IMAGE] = [answer]
    assert fetcher.poster(film) is fetcher.poster(film) is None
    assert len(wikimedia.requests) == 1


def sizes_asked(wikimedia):
    return [re.search(r"(\d+)px-|$", request.path)[1] for request in wikimedia.asked(IMAGE)]


@pytest.mark.parametrize(("width", "sizes"), [(260, ["250"]), (220, ["120"]), (100, [])])
@pytest.mark.parametrize("stored_original", [False, True])
def test_a_poster_is_the_largest_thumbnail_and_never_the_original(
    wikimedia, fetcher, empty_home, width, sizes, stored_original
):
    wikimedia.poster_width = width
    heat = fetcher.facts(HEAT)
    if stored_original:
        heat = replace(heat, poster=wikimedia.poster("Heat", 330))
    assert bool(fetcher.poster(heat)) == bool(sizes)
    requests = len(wikimedia.requests)
    assert bool(fetcher.poster(heat)) == bool(sizes)
    assert (sizes_asked(wikimedia), len(wikimedia.requests)) == (sizes, requests)


REFUSAL = Answer(429, b"", {"Retry-After": 600})


@pytest.mark.parametrize("refusal", [REFUSAL, Answer(403, b""), Answer(500, b"")])
def test_a_refused_poster_does_not_stop_the_others(wikimedia, fetcher, empty_home, clock, refusal):
    set_contact(empty_home, "me@example.test")
    wikimedia.scripts[IMAGE] = [refusal] * 2
    assert fetcher.poster(fetcher.facts(HEAT)) is None
    assert fetcher.poster(fetcher.facts(ALIEN))
    clock.sleep(600)
    assert fetcher.poster(fetcher.facts(HEAT))
    assert sizes_asked(wikimedia) == ["250", "120", "250", "250"]


def test_a_refused_image_waits_for_its_pause_and_three_refusals_pause_them_all(wikimedia, fetcher, film, clock):
    wikimedia.scripts[IMAGE] = [REFUSAL] * 3
    for name in "aabcde":
        assert fetcher.poster(replace(film, poster=film.poster + name)) is None
    assert [request.path[-1] for request in wikimedia.requests] == ["a", "b", "c"]
    clock.sleep(600)
    assert fetcher.poster(film)


def test_the_cache_drops_the_least_recently_used_poster(empty_home, monkeypatch):
    cache, image = posters.PosterCache(empty_home), posters.read_image(picture((20, 30), "PNG", "RGBA"))
    monkeypatch.setattr(posters, "CACHE_BYTES", 2 * 4096)
    cache.keep("a", image)
    cache.keep("b", image)
    for path in empty_home.posters.iterdir():
        os.utime(path, (1, 1))
    cache.get("a")
    cache.keep("c", image)
    assert [address for address in "abc" if cache.get(address)] == ["a", "c"]


def check():
    result = CliRunner().invoke(matinee, ["data", "check", "--json"], catch_exceptions=False)
    return result.exit_code, {each["source"]: each["trouble"] for each in json.loads(result.stdout)}


def test_check_makes_one_request_to_each_source_and_keeps_nothing(site, wikimedia, empty_home):
    wikimedia.add(replace(made_up(133093), wikipedia="The_Matrix"))
    assert check() == (0, dict.fromkeys(["GroupLens", "IMDb", "Wikidata", "Wikipedia", "Images"]))
    assert [wanted for _, wanted in site.requests] == ["bytes=0-1023"] * 2
    assert (len(wikimedia.requests), empty_home.facts.exists()) == (3, False)


def test_check_gives_each_cause(site, wikimedia):
    site.statuses["ml-32m.zip"], site.files["title.ratings.tsv.gz"] = 503, b"<html>"
    wikimedia.scripts = {SPARQL: [Answer(429, b"", {"Retry-After": 33})], API: [Answer(403, b"")]}
    status, troubles = check()
    assert (status, len(wikimedia.requests)) == (1, 2)
    for trouble, words in zip(troubles.values(), ("503", "sign-in page", "33 s", "contact", "Not tried"), strict=True):
        assert words in trouble


def test_removing_facts_deletes_the_posters_too(home, run):
    (home.prepare(home.posters) / "113277.jpg").write_bytes(b"a poster")
    run("data", "remove", "facts")
    assert not home.posters.exists()
