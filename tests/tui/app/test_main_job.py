"""Rating films, browsing clusters and getting a list, from the keyboard."""

import pytest

from tests.tui.driver import running
from tui.pages.parts.film_list_page import BATCH

HEADING = "You may also like these movies:"


@pytest.fixture
def rated(run, home):
    run("rate", "alien", 5)
    return home


async def test_the_very_first_launch_shows_a_list_while_compiling_goes_on(empty_home):
    async with running(empty_home) as app:
        assert app.session.library.is_preview
        assert "Get today's films?" in app.text
        await app.type("n", "escape", "j")
        assert HEADING in app.text
        assert "Getting ready" in app.text
        await app.type("/heat", "enter", "4")
        await app.until(lambda: not app.session.library.is_preview)
        assert (app.film.title, app.stored["Heat"]["stars"]) == ("Heat", 4)


async def test_fifteen_keys_lead_from_the_first_minute_to_a_personal_list(home):
    async with running(home) as app:
        assert "Ctrl+G" in app.text
        await app.type("space", "j", "space", "enter")
        first = app.text
        await app.type("5", "4", "space", "1", "5", "4", "+", "2", "5", "3")
        assert app.text.split(HEADING)[1] != first.split(HEADING)[1]
        await app.type("enter")
        assert [film["stars"] for film in app.stored.values()] == [5, 4, 1, 5, 4.5, 2, 5, 3]
        assert HEADING in app.lines[1]
        assert any("You rated" in app.session.recommendations.because(film)[0] for film in app.films[:5])
        assert "Because" in app.pane
        assert not set(app.listed) & set(app.stored)


async def test_skipping_the_first_minute_shows_well_loved_films_and_what_to_do(home):
    async with running(home) as app:
        await app.type("escape")
        assert "The Shawshank Redemption" in app.listed[:15]
        assert "Rate a few films" in app.text


async def test_a_rated_row_waits_under_the_cursor_while_the_rest_updates(rated):
    async with running(rated) as app:
        assert HEADING in app.lines[1]
        film, before = app.film, app.listed
        await app.type("4", "+")
        assert (app.film, app.stored[film.title]["stars"]) == (film, 4.5)
        assert "★★★★½" in app.cursor_line
        assert app.listed[2:12] != before[2:12]
        await app.type("j")
        assert film.title not in app.listed
        assert app.film.title == before[1]
        await app.type("x", "j")
        assert app.stored[before[1]]["hidden"]
        assert before[1] not in app.listed


async def test_keys_typed_at_once_do_what_they_do_one_by_one(home, run, monkeypatch):
    # The list also goes by when each rating was made, so the clock stands still.
    monkeypatch.setattr("engine.profiles.editing.edits._now", lambda: "2026-01-01T20:00:00")
    run("rate", "alien", 5)
    keys = [
        "4",
        "j",
        "2",
        "-",
        "j",
        "w",
        "/1917",
        "enter",
        "3",
        "/heat",
        "enter",
        "l",
        "yesterday",
        "tab",
        "5",
        "enter",
        "escape",
        "j",
        "h",
    ]
    async with running(home) as app:
        await app.type(*keys)
        fast = app.stored
    run("profile", "add", "slow")
    run("profile", "use", "slow")
    run("rate", "alien", 5)
    async with running(home) as app:
        for key in keys:
            await app.type(key)
        slow = app.stored

    def brief(films):
        return [
            (title, film["stars"], film["watchlist"], film["liked"], film["viewings"]) for title, film in films.items()
        ]

    assert brief(fast) == brief(slow)
    assert (fast["1917"]["stars"], fast["Heat"]["viewings"][0]["stars"]) == (3, 5)


async def test_method_filter_and_dial_steer_the_list(rated):
    async with running(rated) as app:
        taste = app.listed
        await app.type("m")
        assert "baseline" in app.lines[1]
        assert app.listed != taste
        await app.type("m", "m", "f", "genre:western, no comedy, 60s", "enter")
        assert app.status.startswith("Read as Western · no Comedy · 1960")
        assert all("Western" in film.genres and film.year // 10 == 196 for film in app.films)
        await app.type("escape")
        assert app.listed == taste
        await app.type(">>")
        assert "●●●○○" in app.lines[1]
        assert app.listed[:10] != taste[:10]


async def test_the_list_grows_at_its_end(rated):
    async with running(rated) as app:
        await app.type("G", "j")
        assert app.films.index(app.film) == BATCH < len(app.listed)


async def test_a_missing_film_is_added_on_the_spot_and_a_known_one_is_not(rated):
    async with running(rated) as app:
        await app.type("/Conclave 2024", "enter")
        assert "Add “Conclave (2024)”" in app.cursor_line
        assert "Ctrl+G" in app.text
        await app.type("4", "+", "/godfaher", "enter")
        assert "Add “godfaher”" in app.text
        await app.type("5", "escape")
        assert HEADING in app.lines[1]
        assert {title: (film["year"], film["stars"]) for title, film in app.stored.items()} == {
            "Alien": (1979, 5),
            "Conclave": (2024, 4.5),
            "The Godfather": (1972, 5),
        }


async def test_an_empty_box_offers_films_and_space_passes_over_one(rated):
    async with running(rated) as app:
        await app.type("]")
        first = app.film
        await app.type("space", "3")
        assert first.title not in app.listed
        assert app.stored[app.film.title]["stars"] == 3


async def test_clusters_are_browsed_rated_in_place_and_give_their_own_list(rated):
    async with running(rated) as app:
        await app.type("]]")
        for shown in ("16 genre clusters", "SSE", "Best for you", "█", "100%"):
            assert shown in app.text
        await app.type("<" * 20)
        assert "2 genre clusters" in app.text
        await app.type(">" * 14, "g")
        while "Documentary" not in app.cursor_line:
            await app.type("j")
        await app.type("enter", "4", "escape")
        assert "4.0 (1)" in app.cursor_line
        await app.type("y")
        assert HEADING in app.lines[1]
        assert "Documentary" in app.lines[2]
        assert all("Documentary" in film.genres for film in app.films)


async def test_similar_films_and_the_film_page_go_back_a_step_at_a_time(rated):
    async with running(rated) as app:
        await app.type("/toy story", "enter", "s")
        assert "Toy Story 2" in app.listed[:10]
        await app.type("enter", "w", "escape")
        assert "Films like Toy Story (1995)" in app.text
        assert app.stored[app.film.title]["watchlist"]


async def test_markup_and_escape_codes_are_shown_as_text(run, home):
    run("log", "[REC] (2007)", "--note", "[/] [bold]x \x1b[31mred", "--tag", "[@click=quit]")
    run("profile", "rename", "default", "[/]")
    async with running(home) as app:
        await app.type("]]]")
        for shown in ("[REC]", "[/] [bold]x \ufffd[31mred", "#[@click=quit]"):
            assert shown in app.text
        await app.type("e")
        assert "Edit [REC] (2007)" in app.text
        assert "\x1b" not in app.text
        await app.type("enter", "P")
        assert "[/]" in app.dialog
        assert app.stored["[REC]"]["viewings"][0]["note"].endswith("\x1b[31mred")


async def test_the_search_box_is_edited_in_place(rated):
    async with running(rated) as app:
        await app.type("/wrong fago", "left", "left", "r", "home", *["right"] * 6, "ctrl+w", "end", "x", "backspace")
        assert app.lines[1].strip() == "fargo"
        assert app.film.title == "Fargo"
