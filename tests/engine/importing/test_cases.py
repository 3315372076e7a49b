"""The faults that other trackers have had, one test each."""

import pytest

from engine.build.compiler.compile import compile_library
from engine.exporting.exporter import export
from engine.recommend.recommender import Methods
from tests.engine.importing.support import DIARY, IMDB, RATINGS, WATCHED, viewing_dates
from tests.support import bring, exported, films, unsaved


@pytest.fixture
def me(small_edition, tmp_path):
    return unsaved(Methods(compile_library(small_edition, tmp_path / "library", preview=True)))


@pytest.mark.parametrize("name", ["America/Los_Angeles", "Pacific/Auckland"])
def test_a_date_does_not_shift_with_the_time_zone(me, tmp_path, zone, name):
    zone(name)
    bring(me, tmp_path / "diary.csv", DIARY + "2026-07-21,Heat,1995,https://boxd.it/e1,4,,,2026-07-20")
    assert viewing_dates(films(me)["Heat"]) == ["2026-07-20"]


def test_a_utc_time_becomes_the_local_day_and_is_not_doubled_elsewhere(me, tmp_path, zone):
    play = '[{"id":1,"watched_at":"2026-08-01T03:37:00.000Z","type":"movie","movie":{"title":"Heat","year":1995}}]'
    zone("PST8")
    bring(me, tmp_path / "history.json", play)
    assert viewing_dates(films(me)["Heat"]) == ["2026-07-31"]
    zone("UTC0")
    bring(me, tmp_path / "history.json")
    assert len(viewing_dates(films(me)["Heat"])) == 1


def test_an_undated_film_gets_no_date(me, tmp_path):
    bring(me, tmp_path / "watched.csv", WATCHED + "2020-01-11,Heat,1995,https://boxd.it/f1")
    assert (films(me)["Heat"]["seen"], viewing_dates(films(me)["Heat"])) == (True, [])


@pytest.mark.parametrize("column", ["Date Rated", "Date Added"])
def test_a_renamed_date_column_is_read(me, tmp_path, column):
    bring(me, tmp_path / "x.csv", IMDB.replace("Date Rated", column) + "tt0113277,8,2016-03-05,Heat,movie,1995")
    assert (films(me)["Heat"]["rated_at"], films(me)["Heat"]["raw_score"], viewing_dates(films(me)["Heat"])) == (
        "2016-03-05",
        "8/10",
        [],
    )
    me.profile.undo()
    assert not films(me)


def test_a_viewing_with_an_unknown_date_is_kept(me, tmp_path):
    play = '{"id":1,"watched_at":"1970-01-01T00:00:00.000Z","type":"movie","movie":{"title":"Heat","year":1995,"ids":{"imdb":"tt0113277"}}}'
    bring(me, tmp_path / "x.json", f"[{play}]")
    assert viewing_dates(films(me)["Heat"]) == [None]


def test_half_a_star_and_rewatches_survive(me, tmp_path):
    (folder := tmp_path / "export").mkdir()
    (folder / "ratings.csv").write_text(RATINGS + "2022-01-02,Cats,2019,https://boxd.it/f2,0.5")
    (folder / "diary.csv").write_text(
        DIARY
        + "2022-01-02,Cats,2019,https://boxd.it/e2,3,,,2020-01-01\n2022-01-02,Cats,2019,https://boxd.it/e3,2,Yes,,2022-01-01"
    )
    bring(me, folder)
    assert (films(me)["Cats"]["stars"], viewing_dates(films(me)["Cats"])) == (0.5, ["2020-01-01", "2022-01-01"])


def test_overlapping_files_do_not_double_a_viewing(me, tmp_path):
    (folder := tmp_path / "export").mkdir()
    (folder / "watched.csv").write_text(
        WATCHED + "2020-01-11,Heat,1995,https://boxd.it/f1\n2020-01-11,Alien,1979,https://boxd.it/f3"
    )
    (folder / "diary.csv").write_text(DIARY + "2020-01-11,Heat,1995,https://boxd.it/e1,,,,2020-01-10")
    bring(me, folder)
    assert {title: (film["seen"], viewing_dates(film)) for title, film in films(me).items()} == {
        "Heat": (True, ["2020-01-10"]),
        "Alien": (True, []),
    }


def test_importing_again_adds_no_copies(me, tmp_path):
    bring(me, tmp_path / "x.csv", IMDB + "tt2332518,6,2013-01-28,Até que a Sorte nos Separe,movie,2012")
    revision = me.profile.revision
    assert [bring(me, tmp_path / "x.csv").already_there for _ in range(2)] == [1, 1]
    assert (me.profile.revision, list(films(me))) == (revision, ["Até que a Sorte nos Separe"])


@pytest.mark.parametrize("kind", ["json", "csv", "letterboxd"])
def test_a_note_survives_a_round_trip(me, tmp_path, kind):
    row = '2020-01-11,Heat,1995,https://boxd.it/e1,4,,"one\ntwo, ""three""",,2020-01-10'
    bring(me, tmp_path / "reviews.csv", DIARY.replace("Tags", "Review,Tags") + row)
    (name, text), again = next(iter(export(me.linked, kind).items())), unsaved(me)
    bring(again, tmp_path / name, text)
    assert [viewing["note"] for viewing in films(again)["Heat"]["viewings"]] == ['one\ntwo, "three"']


def test_a_series_is_not_taken_for_a_film(me, tmp_path):
    report = bring(me, tmp_path / "x.csv", IMDB + "tt2802850,9,2024-06-01,Fargo,TV Series,2014")
    assert [(each.reason, each.location.line) for each in report.skipped] == [("television", 2)]
    assert not films(me)


def test_a_near_title_is_not_taken_for_the_film_and_a_correction_survives(me, tmp_path):
    bring(me, tmp_path / "watched.csv", WATCHED + "2024-01-01,Columbus,2017,https://boxd.it/f4")
    assert films(me)["Columbus"]["movielens"] is None
    me.edits.correct(me.finder.exactly("Columbus"), me.finder.exactly("Colkatay Columbus"))
    bring(me, tmp_path / "ratings.csv", RATINGS + "2024-01-01,Columbus,2017,https://boxd.it/f4,4")
    assert [(film["title"], film["stars"]) for film in exported(me)["films"]] == [("Colkatay Columbus", 4)]


def test_an_obvious_match_needs_no_question(me, tmp_path):
    report = bring(me, tmp_path / "x.csv", "Title\nMen in Black (1997)\n")
    assert (films(me)["Men in Black"]["movielens"], report.doubtful) == (6, ())


def test_a_translated_file_imports(me, tmp_path):
    bring(me, tmp_path / "x.csv", IMDB + "tt0068646,10,2025-04-01,Der Pate,Film,1972")
    assert (films(me)["The Godfather"]["stars"], films(me)["The Godfather"]["recorded"]["title"]) == (5, "Der Pate")


@pytest.mark.parametrize(
    "header",
    [
        '"position","const","created","modified","description","Title","Title type","Directors","You rated","IMDb Rating","Runtime (mins)","Year","Genres","Num. Votes","Release Date (month/day/year)","URL"',
        "Const,Your Rating,Date Added,Title,Title Type,Directors,IMDb Rating,Runtime (mins),Year,Genres,Num Votes",
        "Const,Your Rating,Date Rated,Title,URL,Title Type,IMDb Rating,Runtime (mins),Year,Genres,Num Votes,Release Date,Directors",
        "Const,Your Rating,Date Rated,Title,Original Title,URL,Title Type,IMDb Rating,Runtime (mins),Year,Genres,Num Votes,Release Date,Directors",
    ],
)
def test_columns_are_read_by_name(me, tmp_path, header):
    values = {
        "const": "tt0113277",
        "you rated": "7",
        "your rating": "7",
        "imdb rating": "8.3",
        "title": "Heat",
        "year": "1995",
        "position": "1",
    }
    values |= {"created": "Sun Nov  1 00:00:00 2015", "date added": "2015-11-01", "date rated": "2015-11-01"}
    bring(
        me,
        tmp_path / "x.csv",
        header + "\n" + ",".join(values.get(name.strip('"').lower(), "") for name in header.split(",")),
    )
    heat = films(me)["Heat"]
    assert (heat["stars"], heat["rated_at"], heat["watchlist"]) == (3.5, "2015-11-01", False)


def test_an_older_file_is_not_utf_8(me, tmp_path):
    bring(me, tmp_path / "x.csv", (IMDB + "tt0211915,9,2018-05-01,Amélie,movie,2001").encode("cp1252"))
    (film,) = exported(me)["films"]
    assert (film["recorded"]["title"], film["stars"]) == ("Amélie", 4.5)


def test_one_bad_row_does_not_stop_the_rest(me, tmp_path):
    rows = "tt0113277,8,2016-03-05,Heat,movie,1995\ntt9999999,5,2016-03-05,Unheard Of,movie,2001\ntt0078748,9,2016-03-05,Alien,movie,1979"
    report = bring(me, tmp_path / "x.csv", IMDB + rows)
    assert (report.rows, report.added, [film.title for film in report.unmatched], len(films(me))) == (
        3,
        3,
        ["Unheard Of"],
        3,
    )
