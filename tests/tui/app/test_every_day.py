"""Diary, watchlist, movie night, importing, and what works on every screen."""

import gzip
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest
from rich.cells import cell_len
from textual import events

from tests.engine.build.server import IMDB, serving
from tests.support import ROOT
from tests.tui.driver import TO_THE_NOTE, running
from tui.model.actions import SCREENS


async def test_logging_keeps_a_draft_and_points_out_mistakes_in_place(diary):
    async with running(diary) as app:
        await app.type(
            "/casino",
            "enter",
            "l",
            "someday",
            "tab",
            "9",
            "tab",
            "a, b",
            "tab",
            "space",
            *TO_THE_NOTE[3:],
            "one",
            "enter",
            "two",
            "escape",
        )
        assert not app.stored["Casino"]["viewings"]
        await app.type("l", "ctrl+s")
        assert "“someday” is not a date" in app.text
        await app.type("ctrl+u", "yesterday", "enter")
        assert "“9” is not a rating" in app.text
        await app.type("4.5", "enter")
        (viewing,) = app.stored["Casino"]["viewings"]
        yesterday = str(date.today() - timedelta(1))
        assert [viewing[name] for name in ("date", "stars", "tags", "rewatch", "note")] == [
            yesterday,
            4.5,
            ["a", "b"],
            True,
            "one\ntwo",
        ]
        assert not app.stored["Casino"]["watchlist"]


async def test_the_diary_is_by_month_and_is_searched_edited_and_deleted(diary):
    async with running(diary) as app:
        await app.type("]]]")
        assert app.text.index("March 2024 · 2") < app.text.index("Alien  ") < app.text.index("December 2023 · 2")
        await app.type("f", "snow", "enter")
        assert app.listed == ["Fargo"]
        await app.type("e", "2022-01-31", "enter")
        assert "January 2022" in app.text
        assert app.stored["Fargo"]["viewings"][0]["note"] == "Snow"
        await app.type("d")
        assert (app.stored["Fargo"]["viewings"], app.stored["Fargo"]["stars"]) == ([], 4)


async def test_everything_seen_is_sorted_and_filtered(diary):
    async with running(diary) as app:
        await app.type("]]]", "tab", "oo")
        assert app.listed[:4] == ["Alien", "Fargo", "Heat", "Jaws"]
        await app.type("f", "is:unrated", "enter")
        assert app.listed == ["Jaws"]
        await app.type("escape", "f", "tag:cinema", "enter")
        assert app.listed == ["Heat"]


async def test_one_key_accepts_a_candidate_and_any_match_can_be_corrected(diary):
    async with running(diary) as app:
        await app.type("]]]", "shift+tab")
        assert "Psycho" in app.cursor_line
        await app.type("y")
        assert (app.stored["Psycho"]["year"], app.stored["Psycho"]["stars"]) == (1960, 3)
        await app.type("/psycho", "enter", "c", "psycho 1998", "enter")
        assert (app.stored["Psycho"]["year"], app.stored["Psycho"]["stars"]) == (1998, 3)


async def test_the_watchlist_lists_and_hidden_films(diary):
    async with running(diary) as app:
        await app.type("[[[")
        stars = [float(line[3:6]) for line in app.lines[4:7]]
        assert stars == sorted(stars, reverse=True)
        first = app.film
        await app.type("t")
        assert app.film != first
        assert f"Tonight: {app.film.label}" in app.text
        await app.type("g", "a", "Heists", "enter", "j", "a", "hei", "enter", "x", "tab")
        one, other = app.listed
        await app.type("J")
        assert app.listed == [other, one]
        assert app.stored[one]["lists"] == [{"name": "Heists", "position": 2, "note": ""}]
        await app.type("d", "R", "Crime", "enter")
        assert (app.listed, app.stored[other]["lists"][0]["name"]) == ([other], "Crime")
        await app.type("tab")
        assert app.listed == [other]
        await app.type("x")
        assert not app.stored[other]["hidden"]


async def test_movie_night_with_a_profile_and_a_guest(diary, run):
    run("profile", "add", "club")
    run("rate", "pulp fiction", 5, "--profile", "club")
    before = run("export", "--json")
    async with running(diary) as app:
        await app.type("[", "p", "enter")
        assert app.listed[:10] == [film["title"] for film in run("recommend", "--with", "club", "-n", 10, "--json")]
        assert "Pulp Fiction" not in app.listed
        assert "Suits" in app.text
        await app.type("n", "guest", "enter", "/heat", "enter", "2", "+")
        assert [cell[0] for cell in app.cursor_line.split() if cell[0] in "★~"] == ["★", "~", "★"]
        assert "★2.5" in app.cursor_line
        await app.type("u")
        assert "★2.0" in app.cursor_line
    assert run("export", "--json") == before


async def test_movie_night_fills_a_sheets_blanks_with_the_baselines_three_terms(diary):
    async with running(diary, (120, 30)) as app:
        await app.type("[", "S", str(ROOT / "assets/survey.csv"), "enter")
        while app.film.title != "Wicked":
            await app.type("j")
        for shown in ("★4.0", "~3.8", "5: ~3.776", "3.724 overall mean", "-0.224 this film", "+0.276 this person"):
            assert shown in app.text


async def test_importing_asks_what_is_ambiguous_previews_and_asks_before_undoing(home, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Year,Date\nHeat,1995,01/02/2024\nAlien,soon,\n")
    async with running(home) as app:
        await app.type("i", f"{tmp_path}/mi", "enter")
        assert "day or the month first" in app.text
        await app.type("down", "enter")
        assert "with no date or rating" in app.dialog
        await app.type("1")
        assert "2 added" in app.text
        assert not app.stored
        await app.type("down", "down", "enter")
        assert "mine.csv:3 Alien: “soon” under Year is kept in the note" in app.text
        await app.type("escape", "enter")
        assert app.stored["Heat"]["viewings"][0]["date"] == "2024-01-02"
        assert "You may also like" in app.lines[1]
        await app.type("u")
        assert "Undo “Imported mine.csv”?" in app.text
        await app.type("y")
        assert not app.stored


async def test_undo_survives_a_restart_and_asks_only_about_earlier_launches(diary):
    async with running(diary) as app:
        title = app.film.title
        await app.type("5", "u")
        assert f"Undid: Rated {title}" in app.text
        await app.type("U")
    async with running(diary) as app:
        await app.type("u", "n")
        assert app.stored[title]["stars"] == 5
        await app.type("u", "enter")
        assert app.stored.get(title, {}).get("stars") is None


async def test_another_programs_change_appears_without_moving_the_cursor(diary, run):
    async with running(diary) as app:
        under, other = app.film, app.films[3]
        run("rate", other.label, 1)
        await app.until(lambda: other.title not in app.listed)
        assert app.film == under


async def test_a_failed_write_is_not_shown_as_saved(diary):
    async with running(diary) as app:
        app.session.edits._db.execute("PRAGMA query_only = ON")
        await app.type("4")
        assert "Nothing was saved" in app.text
        assert "★" not in app.cursor_line[:8]


async def test_profiles_theme_export_and_the_palette(diary, tmp_path, run):
    async with running(diary) as app:
        await app.type("E", "enter", str(tmp_path / "out.json"), "enter", "ctrl+p", "go to stats", "enter")
        assert app.tab == "Stats"
        await app.type("T", "light", "enter", "P", "second", "enter", "/heat", "enter", "1")
    assert (tmp_path / "out.json").read_text() == run("export", "--profile", "default")
    async with running(diary) as app:
        assert (app.app.theme, list(app.stored)) == ("matinee-light", ["Heat"])
        await app.type("P", "delete", "enter")
        assert "Delete the profile “second”?" in app.text
        await app.type("y")
        assert app.app.context.profile_names() == [app.session.name] == ["default"]


async def test_the_mouse_and_the_browser(diary, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    async with running(diary) as app:
        await app.click("Diary")
        await app.click("Heat")
        await app.type("b", "B")
        assert opened == ["https://www.imdb.com/title/tt0113277/", "https://letterboxd.com/imdb/tt0113277/"]
        await app.click("? keys")
        assert "Delete the entry" in app.text


async def test_the_full_catalogue_arrives_behind_the_app_and_own_films_link_up(
    run, home, monkeypatch, small_edition, tmp_path
):
    run("rate", "Barbie (2023)", 4, "--new")
    with serving(monkeypatch) as site:
        site.publish("ml-32m.zip", Path(shutil.make_archive(tmp_path / "all", "zip", small_edition)).read_bytes())
        site.files |= {f"{name}.tsv.gz": gzip.compress(data) for name, data in IMDB.items()}
        site.cuts, site.stall = [500], 20
        async with running(home) as app:
            await app.type("ctrl+g", "y")
            assert "240 MB" in app.text
            assert not site.requests
            await app.type("y", "escape")
            await app.until(lambda: "Fetching" in app.app.background.jobs.library.progress)
            await app.type("/heat", "enter", "5", "ctrl+g", "y")
            assert "Stopped" in app.text
            await app.type("ctrl+g", "y")
            await app.until(lambda: app.app.background.jobs.library.job is None)
            await app.settle()
            assert "Michael Mann · 167 min" in app.text
            assert {title: (film["movielens"], film["stars"]) for title, film in app.stored.items()} == {
                "Barbie": (4, 4),
                "Heat": (1, 5),
            }


@pytest.mark.parametrize("colour", ["", "1"])
async def test_every_screen_survives_any_size_with_its_columns_aligned(diary, monkeypatch, colour):
    if colour:
        monkeypatch.setenv("NO_COLOR", colour)
    async with running(diary) as app:
        for size in ((200, 50), (60, 30), (20, 6), (3, 2), (80, 24)):
            await app.pilot.resize_terminal(*size)
            for name in SCREENS:
                await app.settle()
                assert {cell_len(line) for line in app.lines} == {size[0]}
                assert size[0] < 80 or (app.tab == name and "? keys" in app.lines[-1])
                await app.type("]")
        await app.type("]]]")
        assert len({cell_len(line[: line.index("││")]) for line in app.lines[3:21]}) == 1
        assert "千と千尋" in app.text


async def test_empty_screens_say_what_to_do_next(home):
    async with running(home) as app:
        await app.type("]]")
        for advice in ("log it with l", "Press w on any film", "Rate or log a few films", "add a guest"):
            await app.type("]")
            assert advice in app.words_in(app.app.window.rows if app.page.table() else app.app.window.pane)


async def test_undo_leaves_the_cursor_on_the_film_that_it_names(diary):
    async with running(diary) as app:
        film = app.film
        await app.type("4+u")
        assert (app.film, app.stored[film.title]["stars"]) == (film, 4)
        await app.type("jju")
        assert app.film == film
        await app.type("]]]", "j", "d", "u")
        assert app.film.title == "Heat"


async def test_a_pasted_note_keeps_its_lines_and_outlives_quitting(diary):
    async with running(diary) as app:
        await app.type("/heat", "enter", "l", "2020-03-01", *TO_THE_NOTE)
        app.app.post_message(events.Paste("one\r\rtwo"))
        await app.type("ctrl+c")
    async with running(diary) as app:
        await app.type("/heat", "enter", "l")
        assert "your draft" in app.text
        await app.type("enter")
        assert (
            app.stored["Heat"]["viewings"][1].items()
            >= {"date": "2020-03-01", "note": "one\n\ntwo", "rewatch": False}.items()
        )


async def test_the_app_follows_its_profile_when_a_command_renames_it(diary, run):
    run("profile", "add", "another")
    async with running(diary) as app:
        await app.type("4")
        run("profile", "rename", "default", "renamed")
        await app.until(lambda: app.session.name == "renamed")
    assert "Deleted" not in run("profile", "list")


async def test_a_mistyped_own_film_is_deleted(diary):
    async with running(diary) as app:
        await app.type("/zzz typo 2020", "enter", "enter")
        assert "zzz typo" in app.stored
        await app.type("d")
        assert "zzz typo" not in app.stored
