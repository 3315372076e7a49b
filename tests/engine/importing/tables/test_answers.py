"""Asking how a table is read, changing that, and remembering it."""

import pytest

from engine.errors import AmbiguousFileError, MatineeError
from tests.engine.importing.support import DIARY, WATCHED, summaries
from tests.support import exported, films

COUPLE = "Film,Year,Anna,Ben\nHeat,1995,8,6\n"
HEAT = WATCHED + "2020-01-11,Heat,1995,https://boxd.it/f1\n"


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        (COUPLE, ["rating=Anna", "rating=Ben", "rating="]),
        ("Title,Year,Rating,Fun\nHeat,1995,4,7\n", ["rating=Rating", "rating=Fun", "rating="]),
        ("Title,Year,Punkte\nHeat,1995,7\n", ["rating=Punkte", "rating="]),
        ("Title,Year,Started,Ended\nHeat,1995,2024-01-05,2024-01-06\n", ["date=Started", "date=Ended", "date="]),
        ("Title,Year,Created\nHeat,1995,2024-01-05\n", ["date=Created", "date="]),
        ("Title,Year,Owned\nHeat,1995,yes\n", ["status=Owned", "status="]),
        ("Was,Wer,Wann\nNirgends,Niemand,2024-01-05\n", ["title=Was", "title=Wer"]),
    ],
)
def test_an_unclear_column_is_a_question_and_every_choice_answers_it(take, text, choices):
    with pytest.raises(AmbiguousFileError) as doubt:
        take("mine.csv", text)
    assert list(doubt.value.choices) == choices
    for choice in choices:
        assert take("mine.csv", column=[choice], afresh=True, earlier="replace", unknown="add").rows == 1


def test_a_column_choice_is_saved_for_its_layout_until_afresh(me, take):
    take("mine.csv", COUPLE, column=["rating=Anna"])
    take("mine.csv", column=["rating=Ben"], earlier="replace")
    report = take("next.csv", "Ben,Anna,Year,Film\n10,2,1979,Alien\n")
    assert (summaries(me), report.tables[0].mapping.is_remembered) == ({"Heat": "3*", "Alien": "5*"}, True)
    with pytest.raises(AmbiguousFileError):
        take("next.csv", afresh=True)


def test_a_remembered_scale_or_order_gives_way_to_a_file_that_contradicts_it(me, take):
    header = "Title,Year,Rating,Date\n"
    take("a.csv", header + "Heat,1995,4,01/02/2024", scale="10", dates="month-first")
    take("b.csv", header + "Alien,1979,4,03/04/2024")
    take("c.csv", header + "Jaws,1975,80,25/04/2024")
    assert summaries(me) == {"Heat": "2*, 2024-01-02", "Alien": "2*, 2024-03-04", "Jaws": "4*, 2024-04-25"}
    with pytest.raises(AmbiguousFileError, match="--scale 5"):
        take("d.csv", header + "Fargo,1996,4,\n" * 8)


def test_a_kind_is_remembered_for_its_file_alone(me, take):
    take("a.csv", "Title,Year\nHeat,1995", kind="watchlist")
    take("a.csv")
    take("b.csv", "Title,Year\nAlien,1979")
    assert summaries(me) == {"Heat": "watchlist", "Alien": "seen"}


def test_the_meaning_of_a_services_status_can_be_changed_and_changed_back(me, take, files):
    for meaning, alien in (("watchlist", "watchlist"), ("watched", "2024-03-26"), ("watchlist", "watchlist")):
        take(files / "logs/simkl.csv", status=[f"PlanToWatch={meaning}"], earlier="replace")
        assert summaries(me)["Alien"] == alien


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"column": ["rating=Nobody"]}, "No column is called “Nobody”. The columns are: Title, Year"),
        ({"column": ["colour=Year"]}, "is not ROLE=HEADER"),
        ({"column": ["other.csv:year=Year"]}, "No table is called other.csv"),
        ({"status": ["owned=skip"]}, "No row has the status “owned”"),
        ({"status": ["blank=maybe"]}, "is not VALUE=MEANING"),
    ],
)
def test_a_mistyped_choice_is_refused(take, answers, cause):
    with pytest.raises(MatineeError, match=cause):
        take("mine.csv", "Title,Year\nHeat,1995", **answers)


def test_a_column_can_be_chosen_for_one_table_of_several(me, take, tmp_path):
    (tmp_path / "all").mkdir()
    (tmp_path / "all/watched.csv").write_text(HEAT)
    (tmp_path / "all/diary.csv").write_text(DIARY + "2021-01-02,Alien,1979,https://boxd.it/e1,,,,2021-01-01")
    take("all", column=["watched.csv:date=Date"])
    assert summaries(me) == {"Heat": "2020-01-11", "Alien": "2021-01-01"}


def test_a_corrected_kind_lists_its_changes_and_drops_the_list_it_made(me, take):
    take("export.csv", HEAT, kind="list")
    report = take("export.csv", kind="watchlist", earlier="replace")
    assert list(map(str, report.changes)) == ["Heat (1995): list “export” → none", "Heat (1995): watchlist no → yes"]
    assert (report.updated, exported(me)["lists"]) == (1, [])
    me.profile.undo()
    assert films(me)["Heat"]["lists"]


@pytest.mark.parametrize("other_first", [True, False])
def test_a_corrected_kind_leaves_what_another_file_said_too(me, take, other_first):
    imports = [lambda: take("export.csv", HEAT, kind="watched"), lambda: take("watched.csv", HEAT)]
    for each in reversed(imports) if other_first else imports:
        each()
    take("export.csv", kind="likes", earlier="replace")
    assert summaries(me) == {"Heat": "seen, liked"}


def test_the_command_prints_the_column_mapping_and_has_an_option_for_each_part(run, refused, tmp_path):
    (path := tmp_path / "mine.csv").write_text("Film,Year,Anna R,Ben,On,Status\nHeat,1995,4,6,01/02/2024,Owned\n")
    assert "--column 'rating=Anna R'" in refused("import", path)
    options = ("--column", "rating=anna r", "--scale", 10, "--dates", "month-first", "--status", "owned=liked")
    printed = run("import", path, *options, "--dry-run")
    for part in (
        "Anna R → rating",
        "Not read: Ben",
        "out of 10",
        "month first",
        "“owned” → liked",
        "★★ · 2024-01-02, liked",
    ):
        assert part in printed
    assert "--column" in refused("import", path)
    run("import", path, *options)
    (reading,) = run("import", path, "--json")["readings"]
    assert reading["columns"][2] == {"header": "Anna R", "role": "rating"}
    assert (reading["scale"], reading["statuses"], reading["remembered"]) == (10, {"owned": "liked"}, True)
