"""What a query means in the diary, and what a bulk change shows and refuses."""

import pytest

from tests.tui.driver import running

LOG = """Title,Year,Rating,Date,Note,Tags
Heat,1995,5,2019-03-01,昨天和朋友在电影院看IMAX版,
Alien,1979,,2024-03-09,Cramped,映画館デート
Fargo,1996,4,2023-12-25,,home
我们的夏天旅行,2021,3,2024-03-22,ดูหนังที่โรงภาพยนตร์,
"""
SUMMER = "我们的夏天旅行"
MEANINGS = {
    "Fargo Jaws": ("no note", "No notes", "without a review", "films with no note", "entries without notes", "-has:note", "note missing", "not with a note"),
    f"Alien Heat {SUMMER}": ("with a note", "has notes", "has:notes", "viewings that have a note"),
    "Alien Jaws": ("no rating", "not rated", "without stars", "unrated", "not yet rated", "no star rating", "missing a score"),
    "Jaws": ("no date", "undated", "no note or rating", "no note and no rating", "without tags, no stars", "neither notes nor stars"),
    f"Heat Jaws {SUMMER}": ("no tags", "untagged", "not tagged"),
    "Heat": ("watched before 2020", "before december 2023", "not tagged watched in 2019", "电影院", "朋友 imax", "院看IMAX", "和", "heat 1995"),
    "Alien": ("映画", "デート", "ﾃﾞｰﾄ", "with tags, not rated", "since march 2024 has tags", "after dec 2023 no  stars"),
    SUMMER: ("夏天", "title:夏天", "ภาพยนตร์", "released after 2020"),
    "": ("电影员", "天夏"),
}  # fmt: skip


@pytest.fixture
def log(run, home, tmp_path):
    (tmp_path / "log.csv").write_text(LOG, "utf-8")
    run("import", tmp_path / "log.csv")
    run("log", "jaws", "--date", "none")
    return home


def titles(entries):
    return " ".join(sorted(each["title"] for each in entries))


def test_a_search_and_a_bulk_change_read_a_query_alike(run, log):
    for expected, queries in MEANINGS.items():
        for query in queries:
            assert titles(run("diary", "list", query, "--json")) == expected, query
            assert titles(run("diary", "delete", "--query", query, "--dry-run", "--json")["entries"]) == expected, query


def test_unspaced_text_can_be_ruled_out(run, log):
    assert titles(run("diary", "list", "-电影院", "-夏天", "--json")) == "Alien Fargo Jaws"


def test_a_film_has_a_note_if_any_viewing_or_list_has(run, log):
    run("log", "heat")
    run("list", "new", "Snow")
    run("list", "add", "Snow", "fargo", "--note", "The wood chipper")
    assert titles(run("diary", "films", "no note", "--json")) == "Jaws"


def test_a_query_in_doubt_changes_nothing(run, refused, log):
    before = run("export", "--json")["films"]
    causes = {
        "before 2020": "watched:-2019 for when you watched it, or year:-2019",
        "no note since 2020": "watched:2020- for",
        "2019-2021": "watched:2019-2021",
        "in 2019": "watched:2019",
        "not in 2024": "-watched:2024 for when you watched it, or -year:2024",
        "except 2024": "-watched:2024",
        "yesterday": "Write watched:YYYY-MM-DD",
        "no poster": "“no poster” was not understood",
        "is:seen without friends": "“without friends” was not understood",
        "horror or crime": "“or” was not understood",
        "no note or no rating": "“or” was not understood",
        "crime not seen": "“not” was not understood",
        "all": "“all” was not understood",
        "2": "“2” was not understood",
        "rating:5": "“rating:5” was not understood",
        "is:seen !heat": "“!heat” was not understood",
        "stars > 4": "“>” was not understood",
        "is:seen - heat": "“-” was not understood",
        "-tag:hoem": "rules nothing out",
        "is:seen -rating:5": "rules nothing out",
        "5 stars": "Write stars:",
        "is:seen -note": "Write has:note or -has:note",
        "last year": "Write year:",
        "short": "no running times",
        "no horror " * 20: "too long",
    }
    for query, cause in causes.items():
        assert cause in refused("diary", "delete", "--yes", "--query", query), query
    for command in (
        ("tag", "add", "x"),
        ("tag", "remove", "home"),
        ("diary", "collect", "L"),
        ("mark", "liked", "--query"),
    ):
        assert "ambiguous" in refused(*command, "before 2020")
    assert run("export", "--json")["films"] == before


def test_a_bulk_change_shows_its_reading_and_its_entries(run, refused, log):
    shown = ["Read as: released 1990-1999 · no note", "  2023-12-25  Fargo (1996)  ★★★★  #home"]
    assert run("tag", "add", "x", "90s, no note", "--dry-run").splitlines()[1:] == shown
    assert refused("diary", "delete", "--query", "90s, no note").splitlines()[:2] == shown
    assert run("mark", "--query", "no date", "liked").splitlines() == [
        "Liked 1 film",
        "Read as: no date",
        "  Jaws (1975)",
    ]
    deleted = run("diary", "delete", "--query", "90s, no note", "--yes", "--json")
    assert (deleted["read_as"], titles(deleted["entries"])) == ("released 1990-1999 · no note", "Fargo")


async def test_the_app_shows_the_same_and_refuses_the_same(log):
    async with running(log) as app:
        await app.type("f4", "f", "before 2020", "enter", "A")
        assert "ambiguous" in app.status
        assert "selected" not in app.text
        await app.type("escape", "f", "no note", "enter", "A", "d")
        assert "Read as: no note 2023-12-25 Fargo (1996) ★★★★ #home no date Jaws (1975)" in app.dialog
