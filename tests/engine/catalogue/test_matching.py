import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.datasets.imdb import ImdbFilms
from engine.catalogue.film import Film
from engine.catalogue.matching import match
from tests.benchmarks import matching as benchmark

FAMOUS, KNOWN, OBSCURE = 20_000, 300, 2


def made_up(*films):
    """A catalogue of these films, each given with its number of ratings."""
    listed = [(Film("Forrest Gump", 1994), 80_000), *films]
    return benchmark.catalogue_of([film for film, _ in listed], np.array([count for _, count in listed]))


def labels(catalogue, rows):
    return [catalogue.film(row).label for row in rows]


def matched(catalogue, title, year):
    row = match(catalogue, Film(title, year)).row
    return None if row is None else catalogue.film(row).label


@pytest.mark.parametrize(
    ("title", "year", "found"),
    [
        ("Men in Black", 1997, "Men in Black (1997)"),
        ("Braindead", 1992, "Dead Alive (1992)"),
        ("Se7en", 1995, "Seven (1995)"),
        ("The Wrong Trousers", 1993, "Wallace & Gromit: The Wrong Trousers (1993)"),
        ("Die Hard with a Vengeance", 1995, "Die Hard: With a Vengeance (1995)"),
        ("Army of Darkness", 1992, "Army of Darkness (1993)"),
        ("The School of Rock", 2003, "School of Rock (2003)"),
        ("The Godfather Part 2", 1974, "The Godfather: Part II (1974)"),
        ("Star Wars", 1977, "Star Wars: Episode IV - A New Hope (1977)"),
        ("Dr. Strangelove", 1964, "Dr. Strangelove or: How I Learned to Stop Worrying and Love the Bomb (1964)"),
        ("Salò", 1975, "Salo, or The 120 Days of Sodom (1976)"),
        ("Ice Age: The Meltdown", 2006, "Ice Age 2: The Meltdown (2006)"),
        ("Batman: The Movie", 1966, "Batman (1966)"),
        ("Man with a Movie Camera", 1929, "The Man with the Movie Camera (1929)"),
        ("Paranormal Activity", 2007, "Paranormal Activity (2009)"),
        ("Friday Night Lights", 2006, None),
        ("Inception: The Cobol Job", 2010, None),
        ("Transmorphers", 2007, None),
        ("Snakes on a Train", 2006, None),
        ("Nine", 2009, None),
        ("Life of Brian", 1979, "Monty Python's Life of Brian (1979)"),
        ("Parasite", 2019, None),
        ("Fargo", 2014, None),
        ("Toy Story 4", 1999, None),
        ("Titanic: The Making of a Film", 1997, None),
        ("Heat", None, None),
    ],
)
def test_title_and_year_find_the_film_or_none(starter, title, year, found):
    assert matched(starter.library.catalogue, title, year) == found


@pytest.mark.parametrize(
    ("recorded", "listed", "same"),
    [
        ("Broken Blossoms", "Broken Blossoms or The Yellow Man and the Girl", True),
        ("Dead", "Dead or Alive", False),
        ("The Lorax", "Dr. Seuss' The Lorax", True),
        ("Soy Cuba", "Soy Cuba/Ya Kuba", True),
        ("Yôjinbô", "Yojimbo", True),
        ("The Hoist", "The Host", False),
        ("Decalogue II", "The Decalogue", False),
        ("Dune: Part One", "Dune", True),
        ("Dune: Part Two", "Dune", False),
    ],
)
def test_titles_of_one_year_that_are_written_differently(recorded, listed, same):
    assert (matched(made_up((Film(listed, 2000), KNOWN)), recorded, 2000) is not None) == same


def test_doubtful_films_get_candidates(starter):
    catalogue = starter.library.catalogue
    for film in (Film("Heat"), Film("Heat", 1995, imdb=1)):
        assert catalogue.film(match(catalogue, film).candidates[0]).label == "Heat (1995)"


def test_a_movielens_id_counts_only_with_its_edition(starter):
    catalogue = starter.library.catalogue
    found = match(catalogue, Film("GoldenEye", 1995, movielens=2, edition="another"))
    assert catalogue.film(found.row).title == "GoldenEye"


def test_a_famous_film_wins_over_its_namesakes_when_imdb_gives_it_their_year():
    catalogue = made_up(
        (Film("Split", 2016, ("Comedy",), imdb=1), OBSCURE),
        (Film("Split", 2016, ("Drama",), imdb=2), OBSCURE),
        (Film("Split", 2017, imdb=3, imdb_year=2016), FAMOUS),
    )
    found = match(catalogue, Film("Split", 2016))
    assert (found.row, set(found.maybe)) == (3, {1, 2})


@pytest.mark.parametrize("imdb_year", [None, 2014])
def test_a_famous_film_one_year_off_is_never_linked_in_place_of_an_exact_match(imdb_year):
    catalogue = made_up((Film("Whiplash", 2013), OBSCURE), (Film("Whiplash", 2014, imdb_year=imdb_year), FAMOUS))
    found = match(catalogue, Film("Whiplash", 2013))
    assert (found.row, labels(catalogue, found.candidates)) == (None, ["Whiplash (2014)", "Whiplash (2013)"])
    assert matched(catalogue, "Whiplash", 2014) == "Whiplash (2014)"


def test_a_film_released_years_after_its_premiere_is_reviewed_or_found_by_imdbs_year():
    assert match(made_up((Film("Andrei Rublev", 1969), KNOWN)), Film("Andrei Rublev", 1966)).candidates == (1,)
    assert match(made_up((Film("Andrei Rublev", 1969, imdb_year=1966), KNOWN)), Film("Andrei Rublev", 1966)).row == 1


def test_a_little_known_film_is_reviewed_too_when_its_premiere_was_years_earlier():
    assert match(made_up((Film("Andrei Rublev", 1969), OBSCURE)), Film("Andrei Rublev", 1966)).candidates == (1,)


def test_a_famous_films_short_title_beats_an_imitation_that_went_by_it():
    imitation = Film("Shocking Dark", 1990, other_titles=("Terminator 2",))
    catalogue = made_up((imitation, OBSCURE), (Film("Terminator 2: Judgment Day", 1991), FAMOUS))
    assert matched(catalogue, "Terminator 2", 1991) == "Terminator 2: Judgment Day (1991)"


def test_a_series_is_not_the_film_of_the_next_year_when_its_title_is_much_used():
    catalogue = made_up(
        *((Film("Little Women", year), KNOWN) for year in (1933, 1994)), (Film("Little Women", 2018), 200)
    )
    found = match(catalogue, Film("Little Women", 2017))
    assert labels(catalogue, found.candidates) == ["Little Women (2018)"]


@pytest.mark.parametrize("title", ["Obi-Wan Kenobi: A Jedi's Return", "Creating Obi-Wan Kenobi"])
@pytest.mark.parametrize("ratings", [OBSCURE, 150])
def test_a_series_is_not_the_documentary_about_it(title, ratings):
    assert matched(made_up((Film(title, 2022, ("Documentary",)), ratings)), "Obi-Wan Kenobi", 2022) is None


def test_an_undated_film_is_taken_only_for_a_year_near_when_it_was_listed():
    neighbours = [(Film(f"Film {number}", 2016), OBSCURE) for number in range(20)]
    catalogue = made_up((Film("Moonlight"), KNOWN), *neighbours)
    assert match(catalogue, Film("Moonlight", 2016)).row == 1
    assert match(catalogue, Film("Moonlight", 1982)).candidates == (1,)


def test_every_namesake_is_a_candidate_and_the_exact_title_comes_first():
    catalogue = made_up(*((Film("Batman", 1940 + 5 * at), FAMOUS) for at in range(8)), (Film("The Batman", 2022), 9))
    candidates = match(catalogue, Film("The Batman")).candidates
    assert (labels(catalogue, candidates)[0], len(candidates)) == ("The Batman (2022)", 9)


def test_a_film_of_a_similar_title_is_kept_out_of_the_picks_without_a_question():
    found = match(made_up((Film("Kung Fu Hustle", 2004), FAMOUS)), Film("Kung fu", 2004))
    assert (found.row, found.candidates, found.maybe) == (None, (), (1,))


@given(
    st.text(max_size=80)
    | st.lists(st.sampled_from(["The", "Heat", ":", "or", "/", "2", "A B's", "-", ","])).map(" ".join),
    st.none() | st.integers(1870, 2100),
)
def test_any_title_gives_a_row_or_candidates_and_no_film_twice(starter, title, year):
    found = match(starter.library.catalogue, Film(title, year))
    assert found.row is None or not found.candidates
    rows = [found.row, *found.candidates, *found.maybe]
    assert len(set(rows)) == len(rows)


def test_imdb_data_saved_by_the_first_release_still_loads(tmp_path):
    saved = '["2025-01-01",[[4972582,[true,"Split","",2016,1024,117,["M. Night Shyamalan"],7.3,580000]]]]'
    (tmp_path / "imdb.json").write_text(saved)
    imdb = ImdbFilms.load(tmp_path / "imdb.json")
    (film,) = imdb.enrich([Film("Split", 2017, imdb=4972582, movielens=1)])
    assert (film.year, film.imdb_year, film.directors, film.runtime) == (2017, 2016, ("M. Night Shyamalan",), 117)
    imdb.save(tmp_path / "again.json")
    assert ImdbFilms.load(tmp_path / "again.json") == imdb


def test_real_exports_are_found_without_their_ids(shared):
    result = benchmark.score(benchmark.small_edition(shared / "data/ml-latest-small"), benchmark.exported_films(shared))
    assert result.found >= 0.98
    assert result.wrong_share <= 0.003


def test_the_full_catalogue_with_imdbs_files_finds_real_histories_and_no_series(shared):
    films, counts = benchmark.full_edition(shared)
    catalogue = benchmark.catalogue_of(benchmark.with_imdb(shared, films), counts)
    exports = benchmark.score(catalogue, benchmark.exported_films(shared))
    assert exports.found >= 0.97
    assert exports.wrong_share <= 0.003
    diaries = benchmark.score(catalogue, benchmark.diary_films(shared))
    assert diaries.offerable + diaries.wrong + diaries.wrong_unlisted <= diaries.right / 2000
    assert matched(catalogue, "Split", 2016) == "Split (2017)"
    assert matched(catalogue, "Andrei Rublev", 1966) == "Andrei Rublev (1969)"
    series = {"Little Women": 2017, "Great Expectations": 2011, "Obi-Wan Kenobi": 2022, "The Watcher": 2022}
    for title, year in series.items():
        assert matched(catalogue, title, year) is None


def test_a_renamed_film_keeps_its_matches_when_another_film_takes_its_title(tmp_path):
    saved = '["2025-01-01",[[1,[true,"Red Notice","",2021,0,90,[],6,5000]],[2,[true,"Rise","",2021,0,90,[],6,5000]]]]'
    (tmp_path / "imdb.json").write_text(saved)
    listed = [Film("Warrant", 2021, imdb=1, movielens=1), Film("Red Notice", 2021, imdb=2, movielens=2)]
    catalogue = benchmark.catalogue_of(ImdbFilms.load(tmp_path / "imdb.json").enrich(listed), [10, 10])
    assert [film.title for film in catalogue] == ["Red Notice", "Rise"]
    assert [match(catalogue, Film(film.title, 2021)).row for film in listed] == [0, 1]
