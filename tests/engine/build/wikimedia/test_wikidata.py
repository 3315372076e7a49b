"""Certificates, crew and other titles from Wikidata, and asking only for what a film lacks."""

import re
from dataclasses import replace

import pytest

from engine.build.wikimedia import wikidata
from engine.build.wikimedia.consent import Consent, set_consent
from engine.build.wikimedia.languages import languages_of
from engine.build.wikimedia.on_demand import OnDemandFetcher
from engine.library.certificates import minimum_age
from engine.library.fact_store import Asked, FactStore
from engine.library.facts import Facts, FilmKind
from tests.engine.build.wikimedia_server import API, SPARQL, made_up
from tests.support import FILMS

pytestmark = pytest.mark.usefixtures("clock")
GET = ("data", "get", "facts")
HEAT, NO_ENTRY = 113277, FILMS[-1][3]


def languages_in(request):
    return set(re.findall(r'LANG\(\?v\) = "([\w-]+)"', request.fields["query"]))


def test_the_further_facts_arrive(wikimedia, small, run):
    film = Facts(
        NO_ENTRY,
        "Bright Water",
        kind=FilmKind.FILM,
        directors=("Ann Lee", "Bo Ma"),
        women_directors=("Ann Lee",),
        cinematographers=("Cy Do",),
        composers=("Ed Oz",),
        studios=("Small Pictures",),
        awards=("Palme d'Or",),
        movements=("Dogme 95",),
        certificate="PG-13",
    )
    wikimedia.add(film)
    run(*GET)
    assert FactStore(small.facts).get(NO_ENTRY) == replace(film, directors=("Bo Ma", "Ann Lee"))


@pytest.mark.parametrize(
    ("given", "chosen"),
    [(["FSK 6", "BBFC 15", "PG"], "PG"), (["PG", "R"], "R"), (["FSK 6", "BBFC 12A"], "BBFC 12A"), (["FSK 6"], "FSK 6")],
)
def test_the_american_certificate_is_preferred_and_then_the_strictest(wikimedia, small, run, given, chosen):
    wikimedia.add(*(replace(made_up(HEAT), certificate=each) for each in given))
    run(*GET)
    assert FactStore(small.facts).get(HEAT).certificate == chosen


def test_each_certificate_has_an_age_and_each_board_starts_with_its_strictest():
    for names in wikidata._CERTIFICATES.values():
        ages = [minimum_age(name) for name in names.values()]
        assert ages == sorted(ages, reverse=True)


def test_films_fetched_by_an_earlier_version_keep_their_facts_and_gain_the_new_ones(wikimedia, small, run):
    store, before = FactStore(small.facts), Facts(HEAT, cast=("Z", "A"), wikipedia="Moved", synopsis="A heist.")
    store.merge([before], Asked("Wikidata", (HEAT,)))
    wikimedia.add(replace(made_up(HEAT), composers=("Ed Oz",), certificate="R"))
    run(*GET)
    run(*GET)
    heat = store.get(HEAT)
    assert (heat.composers, heat.certificate) == (("Ed Oz",), "R")
    assert before.known().items() <= heat.known().items()
    assert len(wikimedia.asked(SPARQL)) == 1


def test_languages_are_remembered_and_a_new_one_fetches_only_its_titles(wikimedia, small, run):
    wikimedia.add_titles(HEAT, "tr", "Büyük Hesaplaşma", f"Film {HEAT}")
    wikimedia.add_titles(HEAT, "pt", "Cidade Sob Pressão", "Heat - Cidade Sob Pressão")
    wikimedia.add_titles(HEAT, "pt-br", "Fogo Contra Fogo")
    store = FactStore(small.facts)
    run(*GET, "--languages", "tr")
    before = store.get(HEAT)
    assert before.other_titles == ("Büyük Hesaplaşma",)
    run(*GET, "--languages", "TR, pt")
    run(*GET)
    titles = ("Büyük Hesaplaşma", "Cidade Sob Pressão", "Fogo Contra Fogo", "Heat - Cidade Sob Pressão")
    assert store.get(HEAT) == replace(before, other_titles=titles)
    first, second = wikimedia.asked(SPARQL)
    assert (languages_in(first), languages_in(second)) == ({"tr"}, {"pt", "pt-br"})
    assert ("P161" in second.fields["query"], len(wikimedia.asked(API))) == (False, 1)
    assert run("data", "consent", "--json")["languages"] == ["tr", "pt"]
    run(*GET, "--languages", "")
    assert (languages_of(small), store.get(HEAT).other_titles) == ((), titles)


def test_facts_from_a_file_gain_titles_and_nothing_else(wikimedia, small, run):
    wikimedia.add_titles(HEAT, "tr", "Büyük Hesaplaşma")
    FactStore(small.facts).merge([Facts(HEAT, cast=("Al Pacino",), other_titles=("ヒート",))])
    run(*GET, "--languages", "tr")
    assert FactStore(small.facts).get(HEAT) == Facts(
        HEAT, cast=("Al Pacino",), other_titles=("ヒート", "Büyük Hesaplaşma")
    )


def test_the_film_under_the_cursor_gets_its_titles(wikimedia, small, run):
    run(*GET, "--languages", "fr", "--films", 0)
    set_consent(small, "default", Consent.OWN_FILMS)
    assert OnDemandFetcher(small, "default").facts(HEAT).other_titles == ("Un autre titre",)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("turkish", "not a language code"),
        ("tr, JP", "Its language is ja"),
        ('tr") }', "not a language code"),
        (",".join(f"a{c}" for c in "abcdefghijk"), "up to 10"),
    ],
)
def test_bad_languages_are_refused_before_anything_is_sent(wikimedia, small, refused, typed, words):
    assert words in refused(*GET, "--languages", typed)
    assert (wikimedia.requests, languages_of(small)) == ([], ())
