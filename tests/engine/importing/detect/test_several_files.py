"""An answer applies to the file that was asked about, and undo forgets it."""

import json

import pytest

from engine.errors import AmbiguousFileError, MatineeError
from tests.engine.importing.support import WATCHED, summaries

COUPLE = "Film,Year,Anna,Ben\nHeat,1995,8,6\n"


@pytest.fixture
def folder(tmp_path):
    def write(**files):
        (tmp_path / "all").mkdir(exist_ok=True)
        for name, text in files.items():
            (tmp_path / f"all/{name}.csv").write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / "all"

    return write


def first_choice(take, path, **answers):
    with pytest.raises(AmbiguousFileError) as question:
        take(path, **answers)
    return next(iter(question.value.choices))


@pytest.mark.parametrize("answer", ["watched", "watched2.csv:watched"])
def test_an_answer_about_a_stray_file_leaves_the_watchlist_alone(me, take, folder, answer):
    export = folder(
        watched2=WATCHED + "2020-01-11,Heat,1995,https://boxd.it/f1\n",
        watchlist=WATCHED + "2020-01-11,Alien,1979,https://boxd.it/f2\n",
    )
    assert first_choice(take, export) == "watched2.csv:watched"
    take(export, kind=answer)
    assert summaries(me) == {"Heat": "seen", "Alien": "watchlist"}
    assert not take(export).added
    me.profile.undo()
    assert first_choice(take, export) == "watched2.csv:watched"


def test_a_date_order_and_a_scale_are_answered_for_each_file(me, take, folder):
    path = folder(
        a="Title,Year,Rating,Date\nHeat,1995,16,01/02/2024\n", b="Film,Year,Rating,Date\nAlien,1979,4,03/04/2024\n"
    )
    assert first_choice(take, path) == "a.csv:day-first"
    assert first_choice(take, path, dates="a.csv:day-first", scale="a.csv:20") == "b.csv:day-first"
    take(path, dates=["a.csv:day-first", "b.csv:month-first"], scale="a.csv:20")
    assert summaries(me) == {"Heat": "4*, 2024-02-01", "Alien": "4*, 2024-03-04"}


def test_a_remembered_answer_stays_with_its_file(me, take, folder):
    path = folder(a="Title,Year,Rating\nHeat,1995,4\n", b="Title,Year,Rating\nAlien,1979,4\n")
    take(path, scale="b.csv:10")
    assert take(path).already_there == 2
    assert summaries(me) == {"Heat": "4*", "Alien": "2*"}


def test_an_encoding_is_answered_for_each_file(me, take, folder):
    path = folder(a="Title,Year\nAmélie,2001\n".encode("cp1252"), b="Film,Year\nБрат,1997\n".encode("cp1251"))
    assert first_choice(take, path, encoding="a.csv:cp1252") == "b.csv:cp1252"
    take(path, encoding=["a.csv:cp1252", "b.csv:cp1251"])
    assert list(summaries(me)) == ["Amelie", "Brother"]


def test_an_answer_for_a_file_that_is_not_there_is_refused(take, folder):
    with pytest.raises(MatineeError, match=r"No table is called c\.csv"):
        take(folder(a="Title,Year\nHeat,1995\n", b="Title,Year\nAlien,1979\n"), kind="c.csv:watchlist")


def test_undo_brings_back_the_earlier_answer_and_redo_the_later_one(me, take):
    take("a.csv", COUPLE, column=["rating=Anna"])
    take("b.csv", "Film,Year,Anna,Ben\nAlien,1979,8,6\n", column=["rating=Ben"])
    me.profile.undo()
    me.profile.undo(redo=True)
    take("c.csv", "Film,Year,Anna,Ben\nJaws,1975,8,6\n")
    assert summaries(me)["Jaws"] == "3*"
    me.profile.undo()
    me.profile.undo()
    take("c.csv")
    assert summaries(me) == {"Heat": "4*", "Jaws": "4*"}


def test_answers_that_an_earlier_version_stored_are_used_and_can_be_forgotten(me, take):
    stored = {"anna|ben|film|year": {"scale": "10", "columns": [["rating", "Ben", ""]]}}
    with me.profile.writing():
        me.profile.db.execute("INSERT INTO meta VALUES ('readings', ?)", (json.dumps(stored),))
    take("a.csv", COUPLE)
    assert summaries(me) == {"Heat": "3*"}
    take("b.csv", "Film,Year,Anna,Ben\nAlien,1979,,\n", afresh=True)
    assert first_choice(take, "a.csv") == "rating=Anna"
