from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.compiler.compile import recompile_catalogue
from engine.catalogue.film import Film
from engine.catalogue.genres import genre_bits
from engine.query.parsing import shorthand
from engine.recommend.filters import Filters
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender
from tests.support import examples

GENRES = ("Horror", "Comedy", "Drama", "Action")
LATELY = Filters(shorthand(years=(2024, 2027)))


def made_up_releases():
    rng = np.random.default_rng(0)
    films = [
        Film(
            "".join(rng.choice(list("bcdfghkmnp"), 9)).title(),
            int(rng.integers(2018, 2028)),
            (GENRES[number % len(GENRES)],),
            imdb_score=round(rng.uniform(4, 8.4), 1),
            imdb_votes=int(10 ** rng.uniform(3, 6)),
        )
        for number in range(2000)
    ]
    saga = [Film(f"Saga {part}", 2025, ("Action",), imdb_score=7.6, imdb_votes=1_000_000) for part in range(2, 9)]
    return [*films, *saga, Film("Unreleased", 2027, ("Drama",))]


@pytest.fixture(scope="module")
def plain(starter, tmp_path_factory):
    """The starter data, with new films of which only titles, years and genres are known."""
    bare = [replace(film, imdb_score=None, imdb_votes=None) for film in made_up_releases()]
    return Methods(
        recompile_catalogue(starter.library, tmp_path_factory.mktemp("plain"), lambda films: [*films, *bare])
    )


@pytest.fixture(scope="module")
def scored(plain, tmp_path_factory):
    def enrich(films):
        voted = (replace(film, imdb_votes=5000 * int(plain.library.counts[row])) for row, film in enumerate(films))
        return [*voted, *made_up_releases()]

    return Methods(recompile_catalogue(plain.library, tmp_path_factory.mktemp("scored"), enrich))


def linked(methods, old, new, genre=None):
    """Someone who gave 4.5 stars to `old` famous films and to `new` recent ones."""
    library = methods.library
    years, genres = library.traits.year, library.traits.genres
    recent = (years >= 2018) & (years <= 2023) & (genres & genre_bits([genre] if genre else GENRES) > 0)
    rows = np.r_[np.argsort(-library.counts)[:old], np.flatnonzero(recent)[:new]]
    return PersonalRecommender(
        methods, History.of_ratings(methods.library.traits.take(rows), np.full(len(rows), 4.5, np.float32))
    )


def films_for(recommender, n, filters=LATELY):
    return [recommender.library.catalogue.film(row) for row in recommender.rows(n, filters)]


def test_the_more_new_films_a_person_watches_the_more_they_are_offered(scored):
    lists = [films_for(linked(scored, 100 - new, new), 40, Filters()) for new in (0, 30, 90)]
    fresh = [[film for film in films if film.year >= 2016] for films in lists]
    assert len(fresh[0]) <= 4 < len(fresh[1]) < len(fresh[2])
    assert np.mean([film.imdb_score for film in fresh[2]]) > 7


def test_without_imdbs_figures_unrated_films_come_only_when_asked_for(plain):
    recommender = linked(plain, 10, 60, "Horror")
    assert plain.library.counts[recommender.rows(20)].all()
    assert len(films_for(recommender, 20)) == 20


@pytest.mark.parametrize("old", [0, 40])
def test_anyone_gets_a_full_and_watchable_list_of_recent_years(scored, old):
    recommender = linked(scored, old, 0)
    films = films_for(recommender, 20)
    assert len(films) == 20
    assert all(film.year >= 2024 and film.imdb_score > 6.5 and film.imdb_votes > 50_000 for film in films)
    assert recommender.because(films[0])[0].startswith(("You rated", f"Rated {films[0].imdb_score:.1f} on IMDb"))


def test_a_filter_of_mostly_new_years_is_not_filled_with_the_few_rated_films(scored):
    films = films_for(linked(scored, 40, 0), 20, Filters(shorthand(years=(2015, 2027))))
    assert sum(film.year >= 2018 for film in films) >= 15


def test_the_list_of_recent_years_is_personal(scored):
    def horror_films(genre):
        return sum(film.genres == ("Horror",) for film in films_for(linked(scored, 10, 30, genre), 20))

    assert horror_films("Horror") >= horror_films("Comedy") + 6


def test_each_step_of_obscurity_brings_lesser_known_films(scored):
    recommender = linked(scored, 20, 20)
    votes = [
        np.median([film.imdb_votes for film in films_for(recommender, 15, replace(LATELY, obscurity=level))])
        for level in range(5)
    ]
    assert np.all(np.diff(np.log(votes)) < -0.5)


def test_one_series_does_not_crowd_the_list(scored):
    assert Counter(film.title.split()[0] for film in films_for(linked(scored, 20, 20, "Action"), 10))["Saga"] == 2


@examples(30)
@given(st.integers(0, 30), st.integers(1, 30), st.integers(1990, 2027), st.integers(1, 40), st.integers(0, 4))
def test_a_list_obeys_its_filter_is_full_and_is_the_start_of_any_longer_one(scored, old, new, since, n, obscurity):
    recommender, filters = linked(scored, old, new), Filters(shorthand(years=(since, 2027)), obscurity=obscurity)
    allowed, longer = recommender.allowed(filters), recommender.rows(700, filters)
    assert len(set(longer.tolist())) == len(longer) == min(700, allowed.sum())
    assert allowed[longer].all()
    assert recommender.rows(n, filters).tolist() == longer[:n].tolist()


@pytest.mark.parametrize(("old", "new"), [(3, 0), (8, 2), (100, 30)])
def test_with_votes_too_removing_the_first_reason_lowers_the_score(scored, old, new):
    recommender, named = linked(scored, old, new), 0
    for row in recommender.rows(30):
        film = scored.library.traits.take([row])
        if (position := recommender.scorer.reasons(film)[0].position) is not None:
            named += 1
            without = scored.taste.scorer(recommender.history.without([position]))
            assert without.scores(film) < recommender.scorer.scores(film)
    assert named >= 10
