"""What facts add to lists: the starter data, with made-up new films and made-up facts about them."""

import shutil
from dataclasses import replace

import numpy as np
import pytest

from engine.build.compiler.compile import recompile_catalogue
from engine.build.installed.indexing import index_facts
from engine.catalogue.film import Film
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.facts import Facts, FilmKind
from engine.library.library import Library
from engine.query.parsing import parse_query
from engine.recommend.filters import Filters
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender

FIRST_ID = 90_000_000
SPY_TITLES = ("Amber", "Basalt", "Cobalt", "Dolomite", "Emerald")
SAME = {"year": 2024, "genres": ("Drama",), "imdb_score": 7.3, "imdb_votes": 200_000}
NEW = {
    "Heir": {"directors": ("Loved",)},
    "Stranger": {"directors": ("Other",)},
    "Bare": {},
    "Described": {},
    "Seoul": {},
    "Busan": {},
    "Daegu": {},
    "Serial": {"imdb_votes": 1_500_000},
    "Vouched": {"directors": ("Loved",), "imdb_score": 8.8},
    "Brigaded": {"directors": ("Unheard Of",), "imdb_score": 8.8},
    **{title: {"imdb_votes": 1_500_000, "genres": ("Action",)} for title in SPY_TITLES},
}
IDS = {title: FIRST_ID + number for number, title in enumerate(NEW)}
FACTS = [
    Facts(IDS["Described"], cast=("Nobody Else",), countries=("Nowhere",), kind=FilmKind.FILM),
    *(Facts(IDS[title], cast=("Lead Actor",), languages=("Korean",)) for title in ("Seoul", "Busan", "Daegu")),
    Facts(IDS["Serial"], kind=FilmKind.MINISERIES),
    *(Facts(IDS[title], series=("Spy",)) for title in SPY_TITLES),
]
LOVED = ("Fargo", "The Big Lebowski", "Barton Fink", "Raising Arizona")


@pytest.fixture(scope="module")
def unindexed(starter, tmp_path_factory):
    def enrich(films):
        for film, count in zip(films, starter.library.counts.tolist(), strict=True):
            yield replace(
                film, imdb_votes=5000 * count, directors=("Loved" if film.title in LOVED else f"No. {count}",)
            )
        yield from (Film(title, imdb=IDS[title], **SAME | known) for title, known in NEW.items())

    folder = tmp_path_factory.mktemp("unindexed")
    return Methods(recompile_catalogue(starter.library, folder, lambda films: list(enrich(films))))


def indexed_copy(library, home):
    folder = shutil.copytree(library.folder, home.folder / "library")
    FactStore(home.prepare(home.libraries) / home.facts.name).merge(FACTS + famous_facts(library))
    return Library(folder)


def famous_facts(library):
    """Facts come for famous films first."""
    famous = library.catalogue.imdb[np.argsort(-library.counts)[:300]].tolist()
    return [Facts(imdb, countries=("Nowhere",), languages=("English",), kind=FilmKind.FILM) for imdb in famous if imdb]


@pytest.fixture(scope="module")
def methods(unindexed, tmp_path_factory):
    home = Home(tmp_path_factory.mktemp("facts"))
    library = indexed_copy(unindexed.library, home)
    index_facts(home, library)
    return Methods(Library(library.folder))


def films(methods, *titles):
    catalogue = methods.library.catalogue
    by_title = {film.title: film for film in catalogue}
    return [by_title[title] for title in titles]


def fan_of(methods, *titles):
    traits = methods.library.traits.take(np.array([film.row for film in films(methods, *titles)], int))
    return PersonalRecommender(
        methods, History.of_ratings(traits, np.full(len(titles), 5, np.float32), title=titles.__getitem__)
    )


def scores(recommender, *titles):
    return recommender.scorer.scores(
        recommender.library.traits.take([film.row for film in films(recommender.methods, *titles)])
    )


def listed(recommender, n, query=""):
    return [recommender.library.catalogue.film(row).title for row in recommender.rows(n, Filters(parse_query(query)))]


def test_a_new_film_is_recommended_for_its_director_and_the_reason_says_so(unindexed):
    fan = fan_of(unindexed, *LOVED)
    heir, stranger = scores(fan, "Heir", "Stranger")
    assert heir > stranger + 0.5
    assert fan.because(*films(unindexed, "Heir"))[0].endswith("5★, by the same director")


def test_a_film_that_nobody_rated_is_evidence_through_its_facts(methods, unindexed):
    fan = fan_of(methods, "Seoul", "Busan")
    assert np.subtract(*scores(fan, "Daegu", "Bare")) > 0.3
    assert np.subtract(*scores(fan_of(unindexed, "Seoul", "Busan"), "Daegu", "Bare")) == pytest.approx(0, abs=0.01)
    assert fan.because(*films(methods, "Daegu"))[0].endswith("5★, also with Lead Actor")
    assert set(fan.similar(*films(methods, "Daegu"), 2).tolist()) == set(fan.history.films.row.tolist())


def test_merely_having_facts_does_not_raise_a_films_score(methods):
    for recommender in (fan_of(methods), fan_of(methods, *LOVED)):
        assert np.subtract(*scores(recommender, "Described", "Bare")) == pytest.approx(0, abs=0.15)


def test_a_high_imdb_score_counts_only_with_a_track_record(unindexed):
    vouched, heir, brigaded, stranger = scores(fan_of(unindexed), "Vouched", "Heir", "Brigaded", "Stranger")
    assert vouched > heir + 0.5
    assert brigaded < stranger


def test_television_comes_only_when_asked_for(methods, unindexed):
    assert "Serial" in listed(fan_of(unindexed), 20, "year:2024")
    nobody = fan_of(methods)
    assert "Serial" not in listed(nobody, 20, "year:2024")
    assert "Serial" in listed(nobody, 20, "year:2024 miniseries")
    (serial,) = films(methods, "Serial")
    assert serial.row not in nobody.similar(*films(methods, "Bare"), 50)
    assert serial.row not in nobody.questions(50, filters=Filters(parse_query("year:2024")))


def test_facts_identify_a_series_whose_titles_differ(methods, unindexed):
    def spies(methods):
        return len(set(SPY_TITLES) & set(listed(fan_of(methods), 8, "year:2024")))

    assert (spies(unindexed), spies(methods)) == (5, 2)


def test_the_model_follows_an_index_that_arrives_while_it_is_open(unindexed, empty_home):
    methods = Methods(indexed_copy(unindexed.library, empty_home))
    assert "Serial" in listed(fan_of(methods), 20, "year:2024")
    index_facts(empty_home, methods.library)
    methods.library.follow_index()
    assert "Serial" not in listed(fan_of(methods), 20, "year:2024")
