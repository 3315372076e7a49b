"""Which record an imported row belongs to."""

import pytest

from tests.engine.importing.support import DIARY, IMDB, WATCHED
from tests.support import bring, exported


@pytest.mark.parametrize("order", [1, -1])
def test_one_film_from_several_services_becomes_one_record(me, tmp_path, order):
    files = {
        "diary.csv": DIARY + "2024-12-02,Conclave,2024,https://boxd.it/e1,3,,cinema,2024-12-01\n",
        "imdb.csv": IMDB + "tt20215234,9,2025-03-05,Conclave,Movie,2024\n",
        "mine.csv": "Film,Year,Watched on,Notes\nconclave,2024,1 Dec 2024,Smoke\n",
    }
    for name in list(files)[::order]:
        bring(me, tmp_path / name, files[name])
    ((film,), (viewing,)) = exported(me)["films"], exported(me)["films"][0]["viewings"]
    assert (film["stars"], film["imdb"], viewing["note"], viewing["tags"]) == (4.5, "tt20215234", "Smoke", ["cinema"])


def test_films_with_one_title_and_different_urls_stay_separate(me, tmp_path):
    bring(
        me,
        tmp_path / "watched.csv",
        WATCHED + "2025-01-01,Dracula,2025,https://boxd.it/a\n2025-01-01,Dracula,2025,https://boxd.it/A\n",
    )
    assert len(exported(me)["films"]) == 2


def test_the_row_with_the_exact_year_is_linked_and_the_other_waits_for_review(me, tmp_path):
    report = bring(me, tmp_path / "mine.csv", "Title,Year,Rating\nSherlock Holmes,2010,1\nSherlock Holmes,2009,4")
    assert {film["year"]: (film["stars"], bool(film["movielens"])) for film in exported(me)["films"]} == {
        2009: (4, True),
        2010: (1, False),
    }
    assert [film.year for film in report.doubtful] == [2010]


def test_services_that_differ_by_a_year_still_give_one_record(me, tmp_path):
    bring(me, tmp_path / "watched.csv", WATCHED + "2024-01-01,Sing Sing,2023,https://boxd.it/s")
    bring(me, tmp_path / "imdb.csv", IMDB + "tt28479262,8,2025-01-01,Sing Sing,Movie,2024")
    assert [(film["stars"], film["imdb"]) for film in exported(me)["films"]] == [(4, "tt28479262")]


def test_films_without_years_wait_for_review_and_can_be_accepted_together(run, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Rating\nPulp Fiction,5\nThe Matrix,4\nHamlet,3\n")
    assert len(run("import", tmp_path / "mine.csv", "--json")["to_review"]) == 3
    assert "Pulp Fiction" not in run("recommend", "--method", "baseline", "-n", 50)
    assert "your own film" in run("rate", "the matrix", 3)
    assert [film["title"] for film in run("review", "--accept-clear", "--json")] == ["Hamlet"]
    assert [(film["year"], film["stars"]) for film in run("export", "--json")["films"]] == [
        (1994, 5),
        (1999, 3),
        (None, 3),
    ]


@pytest.mark.parametrize(("both_in_the_second", "count"), [(False, 1), (True, 2)])
def test_a_film_whose_imdb_id_was_replaced_stays_one(me, tmp_path, both_in_the_second, count):
    header = IMDB.strip() + ",Runtime (mins),Directors\n"
    old, new = (
        f"{film},movie,2021,120,A Director\n"
        for film in ("tt90001,9,2022-09-22,Turisti", "tt90002,9,2022-09-22,Turist")
    )
    bring(me, tmp_path / "old.csv", header + old)
    bring(me, tmp_path / "new.csv", header + new + (old if both_in_the_second else ""))
    bring(me, tmp_path / "old.csv")
    assert [film["imdb"] for film in exported(me)["films"]] == ["tt0090001", "tt0090002"][-count:]
