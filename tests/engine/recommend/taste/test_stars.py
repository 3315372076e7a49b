import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.datasets.detect import read_dataset
from engine.catalogue.film import Film
from engine.catalogue.traits import Traits
from engine.library.ratings import Ratings
from engine.progress import silent
from engine.recommend.interface import History
from engine.recommend.taste.stars import StarsModel
from engine.recommend.taste.training.stars import train_stars
from tests.support import ROOT, examples, needs_lazy_imports

NEWCOMERS = 200


def catalogue_of(films):
    return Traits.of([replace(film, row=row) for row, film in enumerate(films)])


def history_of(films, stars):
    return History.of_ratings(films, np.asarray(stars, np.float32), title=lambda at: f"Film {at}")


def own(genres=("Drama",), year=2024, **facts):
    return Film("Own", year, genres, **facts)


def stars_for(person, *films):
    return person.estimate(Traits.of(films)).stars


def assert_sound(found, lowest=0.5):
    assert np.all((lowest <= found.low) & (found.low <= found.stars) & (found.stars <= found.high) & (found.high <= 5))


class Starter:
    """The starter data, trained without its last people, who are kept as newcomers."""

    def __init__(self):
        dataset = read_dataset(ROOT / "assets" / "starter", silent)
        everybody, rng = dataset.ratings, np.random.default_rng(0)
        starts = everybody.starts[:-NEWCOMERS]
        columns = (column[: starts[-1]] for column in (everybody.rows, everybody.half_stars, everybody.times))
        self.ratings, self.films = Ratings(starts, *columns, everybody.film_count), catalogue_of(dataset.films)
        self.arrays = train_stars(self.ratings, self.films, silent)
        self.model = StarsModel(self.arrays)
        theirs = np.split(np.arange(starts[-1], len(everybody.rows)), everybody.starts[-NEWCOMERS:-1] - starts[-1])
        self.newcomers = [
            history_of(self.films.take(everybody.rows[at]), everybody.half_stars[at] / 2)
            for at in map(rng.permutation, theirs)
        ]

    def held_out(self, size, model=None):
        """Each newcomer's first ratings, their other ratings, and the estimates for those."""
        for person in self.newcomers:
            if len(person) > size:
                known, hidden = person.take(np.arange(size)), person.take(np.arange(size, len(person)))
                yield known, hidden, (model or self.model).fit(known).estimate(hidden.films)

    def rmse(self, size, model=None):
        errors = [found.stars - hidden.stars for _, hidden, found in self.held_out(size, model)]
        return np.sqrt(np.mean(np.concatenate(errors) ** 2))


@pytest.fixture(scope="module")
def starter():
    return Starter()


def test_stars_beat_shrunk_film_and_person_offsets(starter):
    stars, rows = starter.ratings.half_stars / 2, starter.ratings.rows
    size = len(starter.films)
    usual = stars.mean() + np.bincount(rows, stars - stars.mean(), size) / (np.bincount(rows, minlength=size) + 5)
    errors = [
        usual[hidden.films.row] + (known.stars - usual[known.films.row]).sum() / 35 - hidden.stars
        for known, hidden, _ in starter.held_out(30)
    ]
    assert starter.rmse(30) < 0.975 * np.sqrt(np.mean(np.concatenate(errors) ** 2))


@pytest.mark.parametrize("size", [3, 10, 30, 100])
def test_the_range_holds_four_ratings_in_five(starter, size):
    held = [((found.low <= it.stars) & (it.stars <= found.high)).mean() for _, it, found in starter.held_out(size)]
    assert 0.77 <= np.mean(held) <= 0.83


def test_the_range_is_wider_for_unrated_films_and_for_new_users(starter):
    def width(history, films):
        found = starter.model.fit(history).estimate(films)
        return (found.high - found.low).mean()

    famous = starter.films.take(np.argsort(-starter.arrays["stars_counts"])[:200])
    unrated = replace(famous, row=np.full(200, -1))
    known = np.mean([width(person, famous) for person in starter.newcomers])
    assert np.mean([width(person, unrated) for person in starter.newcomers]) > known + 0.3
    assert width(history_of(Traits.of([]), []), famous) > known + 0.3


def test_someone_who_gives_everything_five_stars_gets_high_predictions(starter):
    films = starter.newcomers[0].films
    found = starter.model.fit(history_of(films, [5] * len(films))).estimate(starter.newcomers[1].films)
    assert found.stars.min() > 4.5
    assert_sound(found)


def test_own_films_inform_genre_year_and_director_weights(starter):
    def taught(one, other):
        """How much more a fan of the first film prefers it than a fan of the second does."""
        people = (starter.model.fit(history_of(Traits.of([one, other] * 6), it * 6)) for it in ([5, 2], [2, 5]))
        return np.subtract(*(np.subtract(*stars_for(person, one, other)) for person in people))

    assert taught(own(("Horror",)), own(("Romance",))) > 0.5
    assert taught(own(year=2015), own(year=1950)) > 0.5
    assert taught(own(directors=("A",)), own(directors=("B",))) > 0.5


def test_imdb_scores_count_without_imdbs_files_unless_few_voted(starter):
    person = starter.model.fit(starter.newcomers[0])
    figures = [(8.4, 400_000), (9.6, 400), (5.0, 400_000)]
    good, fans_only, bad = stars_for(person, *(own(imdb_score=score, imdb_votes=votes) for score, votes in figures))
    assert good > fans_only + 0.2 > bad + 0.4


any_film = st.builds(
    Film,
    st.just("Any"),
    st.none() | st.integers(1870, 2200),
    st.lists(st.sampled_from(["Drama", "Horror", "Western"]), unique=True).map(tuple),
    directors=st.sampled_from([(), ("A",), ("B",)]),
    imdb_score=st.none() | st.floats(1, 10),
    imdb_votes=st.none() | st.integers(0, 2**31 - 1),
    row=st.none() | st.integers(0, 12_000),
)
any_stars = st.integers(1, 10).map(lambda halves: halves / 2) | st.just(np.nan)


@examples(60)
@given(st.lists(st.tuples(any_film, any_stars), max_size=12), any_film)
def test_any_history_gives_valid_stars_whatever_its_order(starter, rated, film):
    history, film = history_of(Traits.of([it for it, _ in rated]), [stars for _, stars in rated]), Traits.of([film])
    person = starter.model.fit(history)
    assert_sound(person.estimate(film))
    backwards = starter.model.fit(history.take(np.arange(len(history))[::-1]))
    assert backwards.estimate(film).stars == pytest.approx(person.estimate(film).stars, abs=1e-3)


def test_twenty_thousand_ratings_are_handled(starter):
    films = starter.films.take(np.arange(20_000) % len(starter.films))
    stars = np.where(films.genres & 1, 4.5, 2)
    found = starter.model.fit(history_of(films, stars)).estimate(films)
    assert np.abs(found.stars - stars).mean() < 0.05
    assert_sound(found)


@examples(25)
@given(st.lists(st.lists(st.integers(0, 10), min_size=3, max_size=3), min_size=1, max_size=5).filter(np.any))
def test_the_tiniest_communities_train(sheet):
    sheet = np.array(sheet, np.uint8)
    people, rows = sheet.nonzero()
    starts = np.searchsorted(people, np.arange(len(sheet) + 1))
    ratings = Ratings(starts, rows.astype(np.int32), sheet[people, rows], np.zeros(len(rows), np.uint32), 3)
    films = catalogue_of([Film("Any")] * 3)
    arrays = train_stars(ratings, films, silent)
    model = StarsModel(arrays)
    assert_sound(model.fit(history_of(films.take([0]), [4])).estimate(films))


def test_a_survey_sheet_follows_its_means_and_the_person():
    dataset = read_dataset(ROOT / "assets" / "survey.csv", silent)
    ratings, films = dataset.ratings, catalogue_of(dataset.films)
    model = StarsModel(train_stars(ratings, films, silent))
    harsh, stranger, kind = (model.fit(history_of(films.take([0]), [it])).estimate(films) for it in (1, np.nan, 5))
    means = np.bincount(ratings.rows, ratings.half_stars) / np.bincount(ratings.rows)
    assert stranger.stars[means.argmax()] > stranger.stars[means.argmin()]
    assert np.all((harsh.stars < stranger.stars) & (stranger.stars < kind.stars))
    assert_sound(harsh, lowest=1)


def test_a_community_too_large_to_use_whole_is_sampled_the_same_way_every_time(starter):
    first, second = (train_stars(starter.ratings, starter.films, silent, most_ratings=40_000) for _ in range(2))
    assert all(np.array_equal(first[name], second[name]) for name in first)
    assert np.array_equal(first["stars_counts"], starter.arrays["stars_counts"])
    assert starter.rmse(30) < starter.rmse(30, StarsModel(first)) < 1.03 * starter.rmse(30)


@needs_lazy_imports
def test_everyday_use_loads_no_heavy_library():
    modules = ", ".join(f"engine.recommend.taste.{name}" for name in ("method", "reasons", "similar", "questions"))
    check = f"import sys, {modules}; assert not {{'scipy', 'pandas', 'sklearn'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True, cwd=ROOT)
