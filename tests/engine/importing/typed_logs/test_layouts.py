"""Logs that are laid out in other ways than a film to a row, with one date in one cell."""

import pytest

from engine.errors import AmbiguousFileError
from tests.engine.importing.support import viewing_dates
from tests.support import films

BOTH = {"Heat": (4, ["2024-03-15"]), "Fargo": (3, ["2024-03-16"])}


def stars_and_dates(me):
    return {
        title: "watchlist" if film["watchlist"] else (film["stars"], viewing_dates(film))
        for title, film in films(me).items()
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Day,Month,Year,Film,Rating\n15,March,2024,Heat (1995),4\n16,3,2024,Fargo (1996),3"),
        ("2024.csv", "Film,Year,Month,Day,Rating\nHeat,1995,3,15,4\nFargo,1996,3,16,3"),
        ("a.csv", "Seen in 2024,,,\nDate,Film,Year,Rating\n3/15,Heat,1995,4\n3/16,Fargo,1996,3"),
        ("films 2024.csv", "Date,Film,Year,Rating\nMar 15,Heat,1995,4\n16-Mar,Fargo,1996,3"),
        ("a.csv", "Date,Film,Year,Rating\n1710504000,Heat,1995,4\n1710590400000,Fargo,1996,3"),
        ("a.txt", "Friday 15 March 2024\nHeat (1995) 4/5\n\nSat, 16 March 2024\nFargo (1996) 3/5"),
        ("a.md", "## 2024-03-15\n- Heat (1995) 4/5\n## 2024-03-16\n- Fargo (1996) 3/5"),
        ("a.txt", "4 stars\nHeat (1995) 2024-03-15\n\n★★★\nFargo (1996) 2024-03-16"),
        ("a.txt", "Heat (1995)\n15 March 2024\n4/5\nthe diner scene\n\nFargo (1996)\n16 March 2024\n3/5"),
        (
            "a.txt",
            "Title: Heat\nYear: 1995\nDate: 2024-03-15\nRating: 4\n\nTitle: Fargo (1996)\nRating: 3\nDate: 2024-03-16",
        ),
        ("a.txt", "🎬 Heat (1995) 4/5 2024-03-15\n🍿 Fargo (1996) 3/5 2024-03-16"),
        (
            "a.md",
            "- [[Heat (1995)]] [rating:: 4] [on:: 2024-03-15]\n- [x] Fargo (1996) ★★★ \u2795 2023-01-01 ✅ 2024-03-16",
        ),
    ],
)
def test_one_diary_in_many_layouts(me, take, zone, name, text):
    zone("UTC")
    assert not take(name, text).odd_cells
    assert stars_and_dates(me) == BOTH


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Watched,To watch\nHeat (1995),Fargo (1996)\nJaws (1975),"),
        ("a.txt", "** DONE Heat (1995)\n** TODO Fargo (1996)\n** DONE Jaws (1975)"),
    ],
)
def test_seen_and_unseen_in_other_layouts(me, take, name, text):
    take(name, text)
    assert stars_and_dates(me) == {"Heat": (None, []), "Jaws": (None, []), "Fargo": "watchlist"}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log 2025-01-03.csv", "Date,Film,Year\n3/15,Heat,1995"),
        ("a.txt", "15 March 2024\nHeat (1995)\nFargo (1996)\nJaws (1975)\nAlien (1979)"),
    ],
)
def test_the_date_a_file_was_written_is_not_used_for_its_viewings(me, take, name, text):
    take(name, text)
    assert not any(viewing_dates(films(me)["Heat"]))


@pytest.mark.parametrize(("yes", "no"), [("Sí", "No"), ("просмотрено", "буду смотреть")])
def test_a_column_that_sets_the_unrated_apart_is_a_question(me, take, yes, no):
    text = f"Title,Year,Rating,Estado\nHeat,1995,4,{yes}\nFargo,1996,,{no}\nJaws,1975,,{yes}"
    with pytest.raises(AmbiguousFileError, match="status=Estado"):
        take("a.csv", text)
    take("a.csv", column=["status=Estado"], status=[f"{yes}=watched", f"{no}=watchlist"])
    assert stars_and_dates(me) == {"Heat": (4, []), "Jaws": (None, []), "Fargo": "watchlist"}


def test_original_titles_beside_translated_ones_are_a_question(take):
    with pytest.raises(AmbiguousFileError, match="title=Originaltitel"):
        take("a.csv", "Titel;Originaltitel;Jahr\nDer weiße Hai;Jaws;1975\nHeat;Heat;1995")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Films:\nHeat (1995)\nWatched:\nFargo (1996)"),
        ("a.csv", "Film watched,Watched with\nHeat (1995),Bo\nFargo (1996),Ann"),
        ("a.csv", "title,year,tmdbId,imdbId,userRating\nHeat,1995,949,tt0113277,8\nFargo,1996,,,6\nTotal,,,,14"),
    ],
)
def test_ordinary_logs_are_not_mistaken_for_special_layouts(me, take, name, text):
    take(name, text, status="blank=watched")
    assert list(films(me)) == ["Heat", "Fargo"]


def test_remarks_in_a_script_with_no_capitals_are_notes(me, take):
    take("a.csv", "Title,Year,感想\nHeat,1995,最高でした\nFargo,1996,很冷。")
    assert [film["viewings"][0]["note"] for film in films(me).values()] == ["最高でした", "很冷。"]
