"""Reading the columns and cells of a person's own spreadsheet."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.mapping import Meaning
from tests.engine.importing.support import SAMPLES, SHEET, WATCHED, viewing_dates, workbook
from tests.support import bring, exported, films, unsaved


@pytest.mark.parametrize(
    "saved",
    [
        SHEET.replace(",", ";").replace("4.5", "4,5"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace("\n", "\r\n").encode("utf-8-sig"),
        SHEET.replace("4.5", "４．５").replace("2001", "２００１").replace("2024-01-31", "２０２４／０１／３１"),
        SHEET.replace("Title,Year,Rating", " TITLE , year,My  Rating"),
        f"Films,,,,\n,,,,\n{SHEET}\n,,,,\n",
        SHEET.replace("2024-01-31", "31/01/2024").replace("2024-02-03", "3/2/24"),
        SHEET.replace("2024-01-31", "1/31/2024").replace("2024-02-03", "2/3/2024"),
        SHEET.replace("2024-01-31", '"Jan 31, 2024"').replace("2024-02-03", "45325"),
        workbook(),
    ],
    ids=range(10),
)
def test_a_sheet_gives_the_same_result_however_it_was_saved(me, starter, tmp_path, saved):
    clean = unsaved(starter)
    bring(clean, tmp_path / "mine.csv", SHEET)
    bring(me, tmp_path / "mine.csv", saved)
    ours, theirs = exported(me), exported(clean)
    for each in (ours, theirs):
        # The fingerprint of the file's bytes.
        each["imported"] = [memory for memory in each["imported"] if "content" not in memory[0]]
    assert ours == theirs


@pytest.mark.parametrize(
    ("name", "text", "answer", "outcome"),
    [
        (
            "mine.csv",
            "Title,Year,Date\nHeat,1995,01/02/2024\n",
            {"dates": "month-first"},
            lambda film: viewing_dates(film) == ["2024-01-02"],
        ),
        (
            "mine.csv",
            "Title,Year,Rating\nHeat,1995,3\nAlien,1979,4\nFargo,1996,7\n",
            {"scale": "10"},
            lambda film: film["stars"] == 1.5,
        ),
        (
            "export.csv",
            WATCHED + "2020-01-11,Heat,1995,u\n",
            {"kind": "watchlist"},
            lambda film: film["watchlist"] and not film["seen"],
        ),
        (
            "criticker.csv",
            SAMPLES["criticker.csv"].replace("85,", "8,"),
            {"scale": "100"},
            lambda film: film["stars"] == 0.5,
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(me, tmp_path, name, text, answer, outcome):
    with pytest.raises(AmbiguousFileError, match=f"--{next(iter(answer))} "):
        bring(me, tmp_path / name, text)
    assert not films(me)
    bring(me, tmp_path / name, **answer)
    assert outcome(films(me)["Heat"])


@pytest.mark.parametrize(
    ("header", "score"),
    [("Rating", "8"), ("Rating", "80"), ("Rating", "8/10"), ("Rating", "★★★★"), ("Score (out of 5)", "4")],
)
def test_a_clear_scale_needs_no_question(me, tmp_path, header, score):
    bring(me, tmp_path / "mine.csv", f"Title,Year,{header}\nHeat,1995,{score}\n")
    assert films(me)["Heat"]["stars"] == 4


def test_only_a_row_with_no_title_is_skipped_and_odd_cells_go_into_the_note(me, tmp_path):
    text = 'Title,Year,Rating,Date\nHeat,1995,great,\n"Alien,1979,4,\nFargo,1996,3,someday\n,1990,3,\nCasino,1995,4,,5\nJaws,1975,5,\n'
    report = bring(me, tmp_path / "mine.csv", text)
    assert [(each.location.line, each.reason) for each in report.skipped] == [(5, "it has no title")]
    assert [each.location.line for each in report.odd_cells] == [2, 4, 6]
    assert {title: [each["note"] for each in film["viewings"]] for title, film in films(me).items()} == {
        "Heat": ["Rating: great"],
        "Alien": [],
        "Fargo": ["Seen: someday"],
        "Casino": ["Also: 5"],
        "Jaws": [],
    }


@given(st.text(st.characters(exclude_categories=["Cc", "Cs"]), min_size=1, max_size=30))
def test_any_note_is_read_as_written(starter, tmp_path, note):
    text, me = io.StringIO(), unsaved(starter)
    csv.writer(text).writerows([["Title", "Year", "Note"], ["Heat", 1995, f"x{note}"]])
    bring(me, tmp_path / "mine.csv", text.getvalue().encode("utf-8-sig"))
    assert films(me)["Heat"]["viewings"][0]["note"] == f"x{note}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Title,Year,Rating,My Rating\nHeat,1995,8.3,2", {"stars": 2}),
        ("Title,Year,Rating,Score\nHeat,1995,R,4", {"stars": 4}),
        ("Titre;Année;Note\nHeat;1995;8", {"stars": 4, "viewings": []}),
        ("Title,Yr,Rating (out of 4)\nHeat,1995,3", {"stars": 4, "movielens": 6}),
        ("Title,Year,Watched\nAlien,1979,✓\nHeat,1995,", {"seen": False, "watchlist": True}),
        ("Title,Year,Rating,Watched\nHeat,1995,0,no\nAlien,1979,8,yes", {"stars": None, "watchlist": True}),
        ("Title,Year,Status,Rating (1-4)\nHeat,1995,Owned,4", {"stars": 5, "watchlist": False}),
        ("Title,Date\nHeat,1995", {"movielens": 6, "viewings": []}),
        ("Title,Year,Status\nHeat,1995,to watch", {"seen": False, "watchlist": True}),
        ("Heat (1995)\nParis, Texas (1984)", {"seen": True, "movielens": 6}),
    ],
)
def test_columns_mean_what_their_owner_meant(me, tmp_path, text, expected):
    assert not bring(me, tmp_path / "mine.csv", text).skipped
    assert films(me)["Heat"].items() >= expected.items()


@pytest.mark.parametrize(
    ("text", "day", "note"),
    [
        ("Title,Year,Date,Watched Date,Comments,Review\nHeat,1995,1995-12-15,2020-01-05,a,b", "2020-01-05", "a\n\nb"),
        ("Title,Year,Date\nHeat,1995,summer 2019", None, "Seen: summer 2019"),
        ("Title,Year,Note\nHeat,1995,✓\nAlien,1979,✓", None, "✓"),
    ],
)
def test_no_date_or_note_is_dropped(me, tmp_path, text, day, note):
    bring(me, tmp_path / "favourites.csv", text)
    assert [(each["date"], each["note"]) for each in films(me)["Heat"]["viewings"]] == [(day, note)]


@pytest.mark.parametrize("when", ["2020-01-05; 2021-03-04", "2020-01-05 - 2020-01-07", "2060-01-01"])
def test_no_date_is_invented(me, tmp_path, when):
    bring(me, tmp_path / "mine.csv", f"Title,Year,Date,Note\nHeat,1995,{when},x")
    assert [(each["date"], each["note"]) for each in films(me)["Heat"]["viewings"]] == [(None, f"x\n\nSeen: {when}")]


def test_a_dated_row_is_a_viewing_unless_its_status_says_no(me, files, tmp_path):
    bring(me, files / "status.csv")
    assert [len(film["viewings"]) for film in films(me).values()] == [1] * 5
    rows = "Casino,1995,2024-01-01,Cinema\nSpeed,1994,,Seen twice\nBabe,1995,2024-01-01,Not watched\nRocky,1976,,To rewatch"
    bring(me, tmp_path / "more.csv", "Title,Year,Date,Status\n" + rows, statuses=(("*", Meaning.BY_DATE),))
    assert [title for title, film in films(me).items() if not film["seen"]] == ["Babe", "Rocky"]


def test_short_years_that_may_come_first_are_a_question(run, refused, files):
    assert "--dates year-first" in refused("import", files / "year-first.csv")
    run("import", files / "year-first.csv", "--dates", "year-first")
    assert [viewing_dates(film) for film in run("export", "--json")["films"]] == [["2024-03-15"], ["2023-11-05"]]


def test_a_row_of_averages_is_skipped_and_a_nul_byte_is_reported(me, tmp_path):
    assert len(bring(me, tmp_path / "mine.csv", SHEET + "Average,,3.75,,\n").skipped) == 1
    with pytest.raises(MatineeError, match="line 3 has a NUL"):
        bring(me, tmp_path / "mine.csv", SHEET.replace("Heat", "Heat\0"))


@pytest.mark.parametrize(
    ("status", "is_seen"),
    [
        *((each, None) for each in ("Not a rewatch", "Want to rewatch", "Not great", "Hard to watch", "Dropped")),
        ("Watched on a plane", True),
        *((each, False) for each in ("Not yet", "Haven't seen it", "To do", "On my list")),
    ],
)
def test_a_status_that_is_not_plainly_yes_or_no_is_a_question(me, take, status, is_seen):
    text = f"Title,Year,Date,Note,Status\nHeat,1995,2024-03-15,hm,{status}\nJaws,1975,2070-01-01,,Out soon\n"
    if is_seen is None:
        with pytest.raises(AmbiguousFileError, match=status.lower()):
            take("log.csv", text, status="out soon=by-date")
    take("log.csv", text, status="*=by-date")
    heat = films(me)["Heat"]
    assert (viewing_dates(heat), heat["watchlist"]) == (([], True) if is_seen is False else (["2024-03-15"], False))
    assert films(me)["Jaws"]["watchlist"]
