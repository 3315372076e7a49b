import sqlite3
from contextlib import closing

import pytest

from tests.tui.driver import running


@pytest.fixture
def films(tmp_path):
    folder = tmp_path / "nas"
    folder.mkdir()
    for name in ("Heat (1995).avi", "Psycho.avi", "[bold]clip.mp4"):
        (folder / name).touch()
    return folder


async def test_adding_correcting_and_removing_a_folder(diary, films, run):
    async with running(diary, size=(120, 30)) as app:
        await app.type("ctrl+o", "n", "1", str(films), "enter", "enter")
        await app.until(lambda: "Refreshed “nas”: 1 film, 1 doubtful, 1 with no match." in app.status)
        await app.type("enter")
        assert "[bold]clip.mp4" in app.text
        await app.type("right", "y", "x")
        assert "There is nothing here" in app.text
        await app.type("tab", "c", "vertigo", "enter")
        shown = run("source", "show", "nas", "--json")
        assert [(film["title"], film["year"]) for film in shown["films"]] == [("Psycho", 1998), ("Vertigo", 1958)]
        assert shown["not_films"] == [str(films / "[bold]clip.mp4")]
        await app.type("escape", "R", "ctrl+u", "usb", "enter")
        assert "usb" in app.cursor_line
        await app.type("D", "y")
        assert run("source", "list", "--json") == []


async def test_an_old_list_is_refreshed_at_launch_and_kept_if_that_fails(diary, films, run, tmp_path):
    run("source", "add", "folder", films)
    with closing(sqlite3.connect(diary.sources)) as db, db:
        db.execute("UPDATE sources SET refreshed_at = refreshed_at - 3 * 86400, tried_at = 1")
    films.rename(tmp_path / "unplugged")
    async with running(diary, size=(120, 30)) as app:
        await app.until(lambda: "Could not refresh “nas”" in app.status)
        await app.type("ctrl+o")
        assert "3 days ago" in app.cursor_line
        (tmp_path / "unplugged").rename(films)
        (films / "Fargo (1996).mkv").touch()
        await app.type("ctrl+r")
        await app.until(lambda: "2 films" in app.pane)


@pytest.mark.parametrize("keys", [["f1"], ["f5", "f1"], ["]", "["]])
async def test_choosing_a_screen_closes_sources(diary, films, run, keys):
    run("source", "add", "folder", films)
    async with running(diary) as app:
        await app.type("ctrl+o", "enter", *keys)
        assert "You may also like" in app.text
