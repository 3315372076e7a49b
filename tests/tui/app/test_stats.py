"""Stats and the year in review, in the app and the shell."""

import pytest
from PIL import Image

from tests.tui.driver import running


async def test_stats_are_drawn_and_the_year_turns(diary, run):
    async with running(diary, (200, 70)) as app:
        await app.type("f6")
        for shown in ("6 films seen", "Calendar of 2024", "2 films have no date", "Decades", "less than others"):
            assert shown in app.text
            assert shown in run("stats")
        await app.type("<", "<", "<")
        for text in (app.text, run("stats", "--year", 2023)):
            assert "2023 in review" in text
            assert "Fargo" in text
            assert "Heat" not in text
        await app.type(">", ">")
        assert "6 films seen" in app.text


async def test_enter_opens_the_films_of_the_bar_and_the_bar_follows_a_rating(diary):
    async with running(diary) as app:
        await app.type("f6", "right", "right", "right")
        assert "Rated 5 · 2 films" in app.status
        await app.type("enter")
        assert [film.year for film in app.films] == [1995, 2001]
        await app.type("4", "escape")
        assert "Rated 5 · 1 film" in app.status
        await app.type("tab", "enter")
        assert sorted(app.listed) == ["Alien", "Heat"]


async def test_a_click_points_and_a_double_click_opens(diary):
    async with running(diary, (160, 60)) as app:
        await app.type("f6")
        await app.click("1990s")
        assert "1990s · 2 films · average 4.50" in app.status
        await app.click("1970s", times=2)
        assert app.listed == ["Alien", "Jaws"]


async def test_a_query_narrows_every_chart_as_it_is_typed(diary):
    async with running(diary, (160, 60)) as app:
        await app.type("f6", "f", "genre:cri")
        assert "2 viewings" in app.pane
        assert "1970s" not in app.text
        await app.type("me", "enter", "f", " list:none ")
        assert "No list is called" in app.text
        await app.type("escape", "escape")
        assert "6 films seen" in app.text


@pytest.mark.parametrize("size", [(80, 24), (40, 12), (130, 30)])
async def test_the_cursor_reaches_the_last_chart_and_stays_in_view(diary, size):
    async with running(diary, size) as app:
        await app.type("f6", "G")
        assert "Alien" in app.pane
        await app.type("g", *["pagedown"] * 3, "space", "j", "left", "k", "space", "5")
        assert "Press Enter to list the films" in app.status


async def test_a_key_writes_the_year_and_asks_before_replacing(diary, tmp_path):
    path = tmp_path / "card.png"
    path.write_text("mine")
    async with running(diary) as app:
        await app.type("f6", "y", "enter", str(path), "enter", "enter")
        assert path.read_text() == "mine"
        await app.type("y", "enter", str(path), "enter", "y")
    with Image.open(path) as card:
        assert card.format == "PNG"


def test_json_keeps_all_time_beside_the_selection(diary, run):
    found = run("stats", "--year", 2023, "--json")
    assert (found["seen"], found["year"]["films"], found["selection"]["films"]) == (6, 2, 2)
    found = run("stats", "-genre:crime", "year:70s", "--json")
    assert found["selection"]["charts"]["decades"]["bars"] == [{"name": "1970s", "count": 2, "mean": 2}]


def test_year_prints_markdown_or_writes_a_file(diary, run, tmp_path):
    assert run("year", 2024, "--name", "Club").startswith("# Club’s 2024 in film")
    assert "Bank job" not in run("year", 2024) + str(run("year", 2024, "--json"))
    assert "Bank job" in run("year", 2024, "--notes")
    run("year", 2023, "--output", tmp_path / "page.html")
    assert "Fargo" in (tmp_path / "page.html").read_text("utf-8")
