"""Logging a viewing: its date, whether it is a rewatch, its note's editor, and where the cursor goes."""

import shlex
import sys
from pathlib import Path

import pytest

from tests.tui.driver import running


def viewings(run, title):
    return run("diary", "list", f"title:{title}", "--reverse", "--json")


@pytest.fixture
def opened_file(tmp_path, monkeypatch):
    """Sets an editor that returns at once, as one with its own window does. Gives the file that it was to open."""
    record = tmp_path / "opened"
    script = f"import sys; open({str(record)!r}, 'w').write(sys.argv[1])"
    monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-S", "-c", script]))
    return lambda: Path(record.read_text())


def test_a_rating_is_not_taken_for_a_date(run, refused, home):
    for typed in ("4.5", "4,5", "4", "3/5", "5/5", "8/10", "7.5", "4½", "★★★★", "4 stars"):
        assert "looks like a rating" in refused("log", "heat", "--date", typed), typed
    assert viewings(run, "heat") == []
    for typed, day in (("4.5.", "05-04"), ("04.05", "05-04"), ("25/5", "05-25"), ("12/12", "12-12"), ("4.12", "12-04")):
        assert run("log", "heat", "--date", typed, "--json")["date"].endswith(day)


async def test_the_form_does_not_take_a_rating_for_a_date(diary, run):
    async with running(diary) as app:
        await app.type("f5", "f", "casino", "enter", "l", "4.5", "enter")
        assert "looks like a rating" in app.dialog
    assert viewings(run, "casino") == []


def test_a_later_viewing_is_a_rewatch_unless_the_person_says_not(run, home, monkeypatch):
    monkeypatch.setenv("VISUAL", "touch")
    run("rate", "heat", 4)
    run("guest", "add", "Sam")
    run("log", "heat", "--date", "2020-01-01")
    run("log", "heat", "--date", "2021-01-01")
    run("log", "heat", "--date", "2022-01-01", "--no-rewatch")
    run("log", "heat", "--date", "2023-01-01", "--editor")
    run("log", "heat", "--date", "2024-01-01", "--editor", "--no-rewatch")
    run("night", "log", "heat", "--with", "Sam", "--date", "2025-01-01")
    run("log", "heat", "--date", "2019-01-01")
    run("log", "heat", "--date", "2018-01-01", "--editor")
    run("log", "heat", "--date", "2017-01-01", "--rewatch")
    rewatches = [each["date"][:4] for each in viewings(run, "heat") if each["rewatch"]]
    assert rewatches == ["2017", "2021", "2023", "2025"]


@pytest.mark.parametrize("day", ["today", "2020-01-01"])
async def test_the_diary_opens_on_the_entry_just_logged(diary, day):
    async with running(diary) as app:
        await app.type("f4", "j", "f5", "f", "casino", "enter", "l", day, "enter", "f4")
        assert app.film.title == "Casino"
        await app.type("g" if day != "today" else "j", "f5", "f4")
        assert app.film.title == "Alien"


def test_an_editor_that_does_not_wait_logs_nothing_and_loses_nothing(run, refused, diary, opened_file, monkeypatch):
    assert "without saving" in refused("log", "casino", "--editor", "--stars", 4)
    assert viewings(run, "casino") == []
    opened_file().write_text("Written later")
    monkeypatch.setenv("VISUAL", "touch")
    run("log", "casino", "--editor")
    assert [(each["note"], each["stars"]) for each in viewings(run, "casino")] == [("Written later", 4)]


async def test_the_form_saves_what_an_editor_that_did_not_wait_wrote_later(diary, run, opened_file):
    async with running(diary) as app:
        await app.type("f4", "j", "e", "ctrl+o")
        assert "without saving" in app.dialog
        opened_file().write_text("Bank job, and the diner")
        await app.type("ctrl+s")
    assert viewings(run, "heat")[0]["note"] == "Bank job, and the diner"


async def test_review_selects_the_exact_title_and_year_first(run, home, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    films = ["Whiplash (2014)", "Whiplash (2013)", *(f"Film {number} (2000)" for number in range(40))]
    (data / "movies.csv").write_text(
        "movieId,title,genres\n" + "".join(f"{at},{film},Drama\n" for at, film in enumerate(films, 1))
    )
    # The feature is better known than the short, but not so much better that it is simply taken.
    rated = [(person, film) for person in range(1, 60) for film in (1, *range(3, 3 + person // 2))]
    rated += [(person, 2) for person in range(1, 13)]
    rows = "".join(f"{person},{film},{1 + (person + film) % 5},1\n" for person, film in rated)
    (data / "ratings.csv").write_text("userId,movieId,rating,timestamp\n" + rows)
    run("data", "use", data)
    (tmp_path / "log.csv").write_text("Title,Year,Rating\nWhiplash,2013,4\n")
    run("import", tmp_path / "log.csv")
    assert [film["year"] for film in run("review", "--json")[0]["candidates"]] == [2013, 2014]
    async with running(home) as app:
        await app.type("f4", "shift+tab")
        assert "● Whiplash (2013)" in app.pane


def test_ties_in_a_year_go_to_first_viewings(run, home):
    run("log", "heat", "--date", "2020-01-01", "--stars", 5)
    run("log", "heat", "--date", "2024-01-01", "--stars", 5, "--no-rewatch")
    run("log", "alien", "--date", "2024-01-02", "--stars", 5, "--rewatch")
    run("mark", "alien", "liked")
    run("log", "fargo", "--date", "2024-01-03", "--stars", 5)
    run("log", "jaws", "--date", "2024-01-04", "--stars", 4.5)
    favourites = run("stats", "--year", 2024, "--json")["selection"]["favourites"]
    assert [film["title"] for film in favourites] == ["Fargo", "Alien", "Heat", "Jaws"]
