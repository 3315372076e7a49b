"""The sections of For you: what goes in them, and how the page moves on."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.compiler.compile import recompile_catalogue
from engine.discover.front_page.layout import lay_out
from engine.discover.front_page.viewer import FilmGroups, Viewer
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender
from engine.state.shown_films import ShownFilms
from tests.engine.recommend.taste.test_new_films import linked, plain, scored  # noqa: F401
from tests.support import examples

TODAY = date(2030, 3, 1)


@pytest.fixture(scope="module")
def groups(starter):
    return FilmGroups(starter)


def rater(methods, rows, stars=5):
    films = methods.library.traits.take(np.array(rows, int))
    return PersonalRecommender(methods, History.of_ratings(films, np.full(len(rows), stars, np.float32)))


def rows_of(page):
    return [row for each in page for row in each.rows]


def titles(session, n=60):
    return {each.section.title: [film.title for film in each.films] for each in session.front_page.sections(n)}


@examples(25)
@given(st.dictionaries(st.integers(0, 1500), st.sampled_from([1, 3, 4, 5, "wanted", "hidden"]), max_size=80))
def test_any_diary_gets_a_full_page_with_no_film_twice_and_none_ruled_out(starter, groups, marks):
    rows, given = np.argsort(-starter.library.counts)[list(marks)], list(marks.values())
    stars = np.array([np.nan if isinstance(each, str) else each for each in given], np.float32)
    wanted, hidden = (np.array([each == mark for each in given], bool) for mark in ("wanted", "hidden"))
    seen, times = np.isfinite(stars), np.full(len(rows), np.nan)
    history = History(starter.library.traits.take(rows), stars, seen, seen & False, hidden, wanted, times, str)
    page = lay_out(Viewer(PersonalRecommender(starter, history), groups))
    shown = rows_of(page)
    assert len(set(shown)) == len(shown) >= 60
    assert not set(shown) & set(rows[~wanted].tolist())
    assert page[0].section.title == "Top picks"
    assert len({each.section.title for each in page}) == len(page)
    for each in page:
        assert each.section.fewest <= len(each.rows) <= each.section.size
        assert set(each.rows) <= set(each.section.rows.tolist())
        assert {row in rows[wanted] for row in each.rows} == {each.section.title == "On your watchlist"}


def test_a_newcomer_gets_well_known_films_and_an_explorer_gets_few(starter, groups):
    def well_known_share(rows):
        return groups.is_well_known[rows_of(lay_out(Viewer(rater(starter, rows), groups)))[:20]].mean()

    by_fame = np.argsort(-starter.library.counts)
    assert well_known_share([]) >= 0.7
    assert well_known_share(by_fame[:150]) >= 0.7
    assert well_known_share(by_fame[700:2000:4]) <= 0.3


def test_well_known_films_that_top_picks_has_no_room_for_get_their_own_section(starter, groups):
    page = {each.section.title: each for each in lay_out(Viewer(rater(starter, []), groups))}
    assert groups.is_well_known[page["Well known"].rows].all()
    assert list(page).index("Well known") < list(page).index("Lesser known")


def test_a_harsh_critics_sections_are_not_padded_with_poor_films(starter, groups):
    recommender = rater(starter, np.argsort(-starter.library.counts)[:200], [1.5, 2, 2, 2.5, 5] * 40)
    _, *between, _ = lay_out(Viewer(recommender, groups))
    assert recommender.scorer.estimate(starter.library.traits.take(rows_of(between))).stars.min(initial=5) >= 3


def test_one_director_does_not_fill_the_page(plain, tmp_path):  # noqa: F811
    def enrich(films):
        return [replace(film, directors=("Ann Other",) if "Animation" in film.genres else ()) for film in films]

    methods = Methods(recompile_catalogue(plain.library, tmp_path / "library", enrich))
    hers = methods.library.traits.director > 0
    liked = np.argsort(-methods.library.counts * hers)[:10]
    assert hers[rows_of(lay_out(Viewer(rater(methods, liked), FilmGroups(methods))))].sum() == 4


def test_new_releases_need_imdbs_figures(plain, scored):  # noqa: F811
    def new_releases(methods):
        page = lay_out(Viewer(linked(methods, 20, 0), FilmGroups(methods)))
        return [row for each in page if each.section.title == "New releases" for row in each.rows]

    assert not new_releases(plain)
    assert scored.library.traits.year[new_releases(scored)].min() >= 2026


def test_a_film_that_was_just_loved_gets_a_section_and_one_that_was_not_does_not(session):
    session.edits.rate(session.film_named("Alien"), 5)
    session.edits.rate(session.film_named("Toy Story"), 3)
    assert [title for title in titles(session) if "loved" in title] == ["Because you loved Alien"]
    section = session.front_page.section_named("because you")
    assert "Aliens" in [film.title for film in session.front_page.full_list(section, 10)]


def test_the_page_is_as_long_as_is_asked_for(session):
    long = [title for each in titles(session, 300).values() for title in each]
    assert len(long) == 300
    assert [title for each in titles(session, 11).values() for title in each] == long[:11]


def test_resting_films_give_way_to_others(starter, groups):
    recommender = rater(starter, np.argsort(-starter.library.counts)[:30])
    first = rows_of(lay_out(Viewer(recommender, groups)))[:8]
    assert not set(first) & set(rows_of(lay_out(Viewer(recommender, groups, first))))


def test_a_film_rests_after_three_days_on_screen_and_returns_four_weeks_after_the_first(home, starter):
    def resting_on(day):
        return ShownFilms(home, "me", starter.library).resting(TODAY + timedelta(day))

    for day, rows in ((0, [1, 2]), (0, [1, 2]), (1, [1, 2]), (4, [1])):
        shown = ShownFilms(home, "me", starter.library)
        shown.add(rows, TODAY + timedelta(day))
        shown.save(TODAY + timedelta(day))
    assert [resting_on(day) for day in (4, 5, 28, 29)] == [[], [1], [1], []]
    assert ShownFilms(home, "you", starter.library).resting(TODAY + timedelta(5)) == []


@pytest.mark.parametrize("days", [None, [1], {"2030-02-27": 5}, {"2030-02-27": ["x"]}])
def test_a_damaged_record_of_shown_films_counts_as_none(home, starter, days):
    home.remember_personal("shown", {"me": {starter.library.catalogue_id: days}})
    assert ShownFilms(home, "me", starter.library).resting(TODAY) == []
