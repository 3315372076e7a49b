from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.compiler.compile import compile_library
from engine.catalogue.film import Film
from engine.catalogue.genres import genre_bits
from engine.catalogue.traits import Traits
from engine.recommend.interface import History
from engine.recommend.taste.method import Taste
from engine.recommend.taste.settings import LIST
from tests.support import ROOT, examples

ASSETS = ROOT / "assets"
NOW, DAY = 1.8e9, 86_400
HORROR = (
    "Halloween (1978)",
    "Scream (1996)",
    "A Nightmare on Elm Street (1984)",
    "The Exorcist (1973)",
    "Carrie (1976)",
)
CARTOONS = ("Toy Story (1995)", "Aladdin (1992)", "The Lion King (1994)", "Finding Nemo (2003)", "Shrek (2001)")


def history_of(films, stars=np.nan, *, seen=True, liked=False, hidden=False, wanted=False, times=np.nan):
    def column(value, kind):
        return np.broadcast_to(np.asarray(value, kind), len(films)).copy()

    return History(
        films=Traits.of(films),
        stars=column(stars, np.float32),
        seen=column(seen, bool),
        liked=column(liked, bool),
        hidden=column(hidden, bool),
        wanted=column(wanted, bool),
        times=column(times, float),
        title=lambda at: films[at].title,
    )


class Bench:
    def __init__(self, library):
        self.library, self.taste = library, Taste(library)
        self.films = [library.catalogue.film(row) for row in range(len(library))]
        self.by_label = {film.label: film for film in self.films}
        self.everything = np.ones(len(library), bool)

    def named(self, *labels):
        return [self.by_label[label] for label in labels]

    def unseen(self, history):
        return ~np.isin(self.library.traits.row, history.films.row)

    def top(self, history, n=10, obscurity=0, among=True):
        return self.taste.scorer(history).rank(self.unseen(history) & among, n, obscurity)

    def having(self, genre):
        return self.library.traits.genres & genre_bits([genre]) > 0

    def count(self, genre, history):
        return self.having(genre)[self.top(history, 20)].sum()

    def member(self, name):
        rows, stars, times = self.library.member_ratings(name)
        return history_of([self.films[row] for row in rows], stars, times=times)


@pytest.fixture(scope="module")
def bench(starter):
    return Bench(starter.library)


def test_somebody_with_no_history_gets_well_loved_films(bench):
    nobody = history_of([])
    top = bench.top(nobody)
    assert bench.library.means[top].min() > 3.7
    assert bench.library.counts[top].min() > 50
    (reason,) = bench.taste.scorer(nobody).reasons(bench.library.traits.take(top[:1]))
    assert f"by {bench.library.counts[top[0]]} people" in reason.text


@pytest.mark.parametrize("marks", [{"stars": 5}, {}, {"liked": True, "seen": False}], ids=["rated", "seen", "liked"])
def test_every_positive_signal_moves_the_list_towards_the_film(bench, marks):
    assert bench.count("Horror", history_of(bench.named(*HORROR), **marks)) >= 5
    assert bench.count("Animation", history_of(bench.named(*CARTOONS), **marks)) >= 4
    assert bench.count("Horror", history_of(bench.named(*CARTOONS), **marks)) <= 1


def test_low_stars_count_against(bench):
    films = bench.named(*HORROR, *CARTOONS)
    scared, soothed = history_of(films, [5] * 5 + [1] * 5), history_of(films, [1] * 5 + [5] * 5)
    assert bench.count("Horror", scared) >= 5 > 1 >= bench.count("Horror", soothed)
    assert bench.count("Animation", soothed) >= 4 > 1 >= bench.count("Animation", scared)


@pytest.mark.parametrize("marks", [{"stars": 0.5}, {"hidden": True, "seen": False}], ids=["panned", "hidden"])
def test_a_disliked_film_pushes_its_sequel_down(bench, marks):
    first, sequel = bench.named("Kill Bill: Vol. 1 (2003)", "Kill Bill: Vol. 2 (2004)")

    def place(history):
        return bench.top(history, len(bench.films)).tolist().index(sequel.row)

    assert place(history_of([first], 5)) < place(history_of([])) < place(history_of([first], **marks))


def test_the_watchlist_is_evidence_but_does_not_crowd_out_discoveries(bench):
    films, rated = bench.named(*CARTOONS, *HORROR), np.arange(10) < 5
    listed = history_of(films, np.where(rated, 5, np.nan), seen=rated, wanted=~rated, times=NOW)
    horror = bench.library.traits.take(bench.top(history_of(films[5:], 5), among=bench.having("Horror")))
    gains = bench.taste.scorer(listed).scores(horror) - bench.taste.scorer(listed.take(np.arange(5))).scores(horror)
    assert gains.mean() > 0.3

    favourites = [bench.films[row] for row in bench.top(history_of([]), 40)]
    scorer = bench.taste.scorer(history_of(favourites, seen=False, wanted=True))
    wanted = np.isin(bench.library.traits.row, [film.row for film in favourites])
    assert wanted[scorer.rank(bench.everything, 30)].reshape(3, 10).sum(1).tolist() == [3, 3, 3]
    assert len(scorer.rank(wanted, 50)) == 40


def test_a_long_watchlist_gets_its_places_and_the_start_of_the_list_is_the_same_at_any_length(bench):
    favourites = bench.top(history_of([]), 1000)
    scorer = bench.taste.scorer(history_of([bench.films[row] for row in favourites], seen=False, wanted=True))
    rows = scorer.rank(bench.everything, 500)
    assert len(set(rows.tolist())) == 500
    assert np.isin(rows[:100], favourites).reshape(10, 10).sum(1).tolist() == [3] * 10
    assert np.array_equal(scorer.rank(bench.everything, 20), rows[:20])


def test_outside_the_pool_the_highest_prior_scores_come_first_and_no_film_is_lost(bench, monkeypatch):
    monkeypatch.setattr("engine.recommend.taste.scoring.LIST", LIST._replace(widest=500))
    content, allowed = bench.taste.content, bench.everything.copy()
    allowed[content.pool[10:]] = False
    first = np.isin(bench.library.traits.row, bench.taste.pool(allowed))
    assert first[content.pool[:10]].all()
    assert 500 <= first.sum() < allowed.sum() / 2
    assert content.prior_score[allowed & ~first].max() < np.sort(content.prior_score[first])[-500]
    rows = bench.taste.scorer(history_of(bench.named(*CARTOONS), 5)).rank(allowed, len(allowed))
    assert sorted(rows) == np.flatnonzero(allowed).tolist()


def test_a_namesake_is_named_with_its_year_and_is_not_called_a_sequel(bench):
    def reason(given, fact_index):
        return bench.taste.scorer(history_of(bench.named(given), 5)).reasons(Traits.of(bench.named(fact_index)))[0].text

    assert reason("Toy Story (1995)", "Toy Story 2 (1999)") == "You rated Toy Story 5★, in the same series"
    of_a_namesake = reason("Cape Fear (1991)", "Cape Fear (1962)")
    assert of_a_namesake.startswith("You rated Cape Fear (1991) 5★")
    assert "series" not in of_a_namesake


def test_a_pick_that_nothing_personal_raised_has_its_reputation_as_the_reason(bench):
    scorer = bench.taste.scorer(history_of(bench.named(*CARTOONS), 5))
    (reason,) = scorer.reasons(Traits.of(bench.named("Raging Bull (1980)")))
    assert reason.text.startswith("Rated 4.")


@pytest.mark.parametrize(
    ("film", "known_traits"),
    [
        (Film("Own", 2024, imdb_score=7.9, imdb_votes=1200), "Rated 7.9 on IMDb, from 1,200 votes"),
        (Film("Own", None, ("Drama",)), "A guess from its genres"),
        (Film("Bare"), "A guess, since only its title is known"),
    ],
)
def test_the_reason_for_an_unrated_film_names_only_what_is_known(bench, film, known_traits):
    reasons = bench.taste.scorer(history_of([])).reasons(Traits.of([film]))
    assert [reason.text for reason in reasons] == [known_traits]


def test_films_that_were_skipped_turn_the_questions_to_other_years(bench):
    years, scorer = bench.library.traits.year, bench.taste.scorer(history_of([]))

    def asked_after(skipped):
        return years[scorer.questions(~np.isin(bench.library.traits.row, skipped), 10, skipped)].mean()

    usual = scorer.questions(bench.everything, 100)
    answered = bench.taste.scorer(history_of([bench.films[row] for row in usual[:5]], 4))
    others = bench.unseen(answered.history)
    assert answered.questions(others, 10, usual[:5]).tolist() == answered.questions(others, 10).tolist()
    assert asked_after(usual[years[usual] < 1998][:8]) > asked_after(usual[years[usual] > 2002][:8]) + 3


def test_recent_films_count_for_more(bench):
    films, days = bench.named(*HORROR, *CARTOONS), np.arange(10) * 30 * DAY
    lately_cartoons, lately_horror = history_of(films, 5, times=NOW + days), history_of(films, 5, times=NOW - days)
    horror = bench.library.traits.take(bench.top(history_of(films[:5], 5), among=bench.having("Horror")))
    cartoons = bench.library.traits.take(bench.top(history_of(films[5:], 5), among=bench.having("Animation")))

    def preference(history):
        scorer = bench.taste.scorer(history)
        return scorer.scores(horror).mean() - scorer.scores(cartoons).mean()

    assert preference(lately_horror) > preference(lately_cartoons) + 0.1


@pytest.mark.parametrize("times", [np.nan, NOW], ids=["undated", "one day"])
def test_the_order_of_a_bulk_import_means_nothing(bench, times):
    films = bench.named(*HORROR, *CARTOONS)
    forward, backward = history_of(films, 4, times=times), history_of(films[::-1], 4, times=times)
    assert bench.top(forward).tolist() == bench.top(backward).tolist()


def test_own_films_steer_by_genre_and_year(bench):
    def own(genres, year):
        return history_of([Film(f"Own {number}", year, genres) for number in range(6)], 5)

    assert bench.count("Animation", own(("Animation", "Children"), 2024)) >= 6
    assert bench.count("Horror", own(("Horror",), 2024)) >= 4
    old, new = (np.median(bench.library.traits.year[bench.top(own(("Drama",), year))]) for year in (1950, 2024))
    assert old < 1985 < new


def test_somebody_who_gives_everything_five_stars_still_gets_good_films(bench):
    member = bench.member("15")
    top = bench.top(replace(member, stars=np.full(len(member), 5, np.float32)))
    assert bench.library.means[top].mean() > bench.library.overall_mean + 0.15


def test_twenty_thousand_films_are_handled(bench):
    films = bench.films[::2] + [Film("Own", 2020, ("Drama",))] * (20_000 - len(bench.films[::2]))
    stars = [np.round(2 * bench.library.means[film.row]) / 2 if film.row else 3 for film in films]
    top = bench.top(history_of(films, np.maximum(stars, 0.5), times=NOW - DAY * np.arange(20_000)))
    assert bench.library.means[top].mean() > 3.7


@pytest.mark.parametrize("name", ["2", "15", "100", "300"])
def test_removing_the_first_reason_lowers_the_score(bench, name):
    history = bench.member(name)
    scorer, named = bench.taste.scorer(history), 0
    for row in bench.top(history):
        film = bench.library.traits.take([row])
        reasons = scorer.reasons(film)
        assert 1 <= len(reasons) <= 3
        assert len({reason.text.rpartition("★, ")[2] for reason in reasons}) == len(reasons)
        if (position := reasons[0].position) is not None:
            named += 1
            assert reasons[0].text.startswith(f"You rated {history.title(position)} {history.stars[position]:g}★")
            assert history.stars[position] >= 3
            without = bench.taste.scorer(history.without([position]))
            assert without.scores(film) < scorer.scores(film)
    assert named >= 8


@pytest.mark.parametrize(
    ("marks", "text"),
    [
        ({"stars": 4.5}, "You rated Alien 4.5★"),
        ({"liked": True}, "You liked Alien"),
        ({}, "You saw Alien"),
        ({"seen": False, "wanted": True}, "You want to see Alien"),
    ],
)
def test_a_reason_says_what_the_person_did(bench, marks, text):
    scorer = bench.taste.scorer(history_of(bench.named("Shrek (2001)", "Alien (1979)"), **marks))
    assert scorer.reasons(Traits.of(bench.named("Aliens (1986)")))[0].text.startswith(text)
    assert text not in [reason.text for reason in scorer.reasons(Traits.of(bench.named("Alien (1979)")))]


def test_each_step_of_the_dial_is_more_obscure(bench):
    history = bench.member("100")
    fame = [np.median(bench.library.counts[bench.top(history, 20, obscurity)]) for obscurity in range(5)]
    assert np.all(np.diff(fame) < 0)
    assert fame[0] > 8 * fame[-1] > 0


def test_one_series_does_not_crowd_the_top_ten(bench):
    treks = [film for film in bench.films if film.title.startswith("Star Trek")]
    history, series = history_of(treks[:3], 5), bench.library.catalogue.series
    assert max(Counter(series[bench.top(history)]).values()) == 2
    only_treks = np.isin(bench.library.traits.row, [film.row for film in treks])
    assert len(bench.top(history, 50, among=only_treks)) == len(treks) - 3


def test_a_narrow_filter_is_filled_from_films_that_hardly_anybody_rated(bench):
    assert len(bench.top(bench.member("2"), 25, among=bench.library.counts == 0)) == 25


@examples(40)
@given(st.integers(0, 2**32), st.integers(0, 40), st.sampled_from([0, 0.001, 0.05, 1]), st.integers(0, 4))
def test_any_history_gets_a_full_list_whose_start_does_not_depend_on_its_length(bench, seed, size, share, obscurity):
    rng = np.random.default_rng(seed)
    films = [bench.films[row] if row % 5 else Film("Own") for row in rng.choice(len(bench.films), size, replace=False)]
    stars = np.where(rng.random(size) < 0.7, rng.integers(1, 11, size) / 2, np.nan)
    seen, liked, hidden = rng.random((3, size)) < [[0.5], [0.2], [0.2]]
    times = np.where(rng.random(size) < 0.3, np.nan, rng.uniform(-1e9, 2e9, size))
    history = history_of(films, stars, seen=seen | np.isfinite(stars), liked=liked, hidden=hidden, times=times)
    allowed, scorer = rng.random(len(bench.films)) < share, bench.taste.scorer(history)
    long = scorer.rank(allowed, 200, obscurity)
    assert len(set(long)) == len(long) == min(200, allowed.sum())
    assert allowed[long].all()
    assert scorer.rank(allowed, 10, obscurity).tolist() == long[:10].tolist()
    for row in long[:2]:
        assert np.isfinite(scorer.scores(bench.library.traits.take([row])))
        assert scorer.reasons(bench.library.traits.take([row]))
    asked = bench.taste.scorer(history).questions(allowed, 15)
    assert len(set(asked)) == min(15, allowed.sum())
    assert allowed[asked].all()


def test_similar_films_share_an_audience_as_well_as_genres(bench):
    (film,) = bench.named("Spirited Away (2001)")
    similar = bench.taste.scorer(history_of([])).similar(Traits.of([film]), bench.everything, 10)
    assert film.row not in similar
    assert {"Princess Mononoke", "Howl's Moving Castle"} <= {bench.films[row].title for row in similar}


def test_own_and_unrated_films_have_similar_films_too(bench):
    unrated = np.flatnonzero((bench.library.counts == 0) & bench.having("Drama"))[0]
    for film, genre in ((Film("Own", 2024, ("Western",)), "Western"), (bench.films[unrated], "Drama")):
        assert bench.having(genre)[
            bench.taste.scorer(history_of([])).similar(Traits.of([film]), bench.everything, 10)
        ].all()


def test_questions_are_well_known_films_and_follow_the_answers(bench):
    def asked(history):
        return bench.taste.scorer(history).questions(bench.unseen(history), 15)

    first = asked(history_of([]))
    assert np.median(bench.library.counts[first]) > 100
    assert np.count_nonzero(bench.library.traits.year[first] >= 2000) >= 6
    assert max(Counter(bench.library.catalogue.series[first]).values()) <= 2
    modern = history_of(bench.named("Inception (2010)", "Interstellar (2014)", "The Dark Knight (2008)"), 5)
    classic = history_of(bench.named("Casablanca (1942)", "Vertigo (1958)", "Citizen Kane (1941)"), 5)
    assert bench.library.traits.year[asked(classic)].mean() < bench.library.traits.year[asked(modern)].mean() - 5


def test_a_survey_sheet_is_enough_even_with_films_added_after_training(tmp_path):
    added = Film("Added", 2025, ("Drama",))
    sheet = Bench(compile_library(ASSETS / "survey.csv", tmp_path, enrich=lambda films: [*films, added]))
    history = history_of([sheet.films[0], sheet.films[-1]], 5)
    top = sheet.top(history)
    assert sorted(top) == [1, 2, 3, 4, 5]
    assert top[0] == sheet.library.means.argmax()
    for obscurity in range(5):
        assert len(sheet.top(history_of([]), 10, obscurity)) == 7
    assert sheet.taste.scorer(history).reasons(sheet.library.traits.take(top[:1]))
    assert len(sheet.taste.scorer(history).similar(Traits.of(sheet.films[-1:]), sheet.everything, 10)) == 6
    assert len(sheet.taste.scorer(history).questions(sheet.everything, 10)) == 7
