"""What is declared once in film_columns.py appears in every list of films."""

import importlib
import pkgutil
import re

import pytest

import tui.pages
from tests.engine.conftest import indexed, with_facts  # noqa: F401
from tests.tui.driver import running
from tui.model.styled_text import plain
from tui.model.view import ListColumn
from tui.pages.parts import film_columns
from tui.pages.parts.film_list_page import FilmListPage

# Each step starts where the one before left off, and ends on a list that has films in it.
TOUR = {
    "For you": ("f1",),
    "Similar films": ("s",),
    "A section": ("escape", "k", "enter"),
    "Rate": ("f2",),
    "An actor": ("/toni collette", "enter", "enter"),
    "A cluster": ("f3", "enter"),
    "Viewings": ("f4",),
    "All seen": ("tab",),
    "Review": ("tab",),
    "Watchlist": ("f5",),
    "A list": ("tab",),
    "Hidden": ("tab",),
    "A bar of Stats": ("f6", "enter"),
    "Movie night": ("f7", "p", "enter"),
}


def film_list_pages():
    for module in pkgutil.iter_modules(tui.pages.__path__, "tui.pages."):
        importlib.import_module(module.name)
    return set(FilmListPage.__subclasses__())


@pytest.fixture
def added(monkeypatch):
    """A new column that shows the year, and a new mark on every film."""
    shared_columns = film_columns.shared_columns
    column = ListColumn("Added", lambda row: [plain(f"<{row.film.year}>")], width=6)
    monkeypatch.setattr(film_columns, "shared_columns", lambda session: [*shared_columns(session), column])
    monkeypatch.setattr(film_columns, "shared_marks", lambda row: "§")


def check_list(app, name):
    assert "Added" in app.words_in(app.app.window.rows), name
    assert re.search(r"<\d{4}>", app.cursor_line), name
    assert "§" in app.cursor_line, name
    return type(app.page)


async def test_a_new_column_and_mark_appear_in_every_list_of_films(diary, with_facts, run, added):  # noqa: F811
    run("profile", "add", "club")
    run("list", "add", "Top", "heat")
    run("list", "note", "Top", "heat", "Loud")
    run("mark", "vertigo", "hidden")
    visited = set()
    async with running(diary, (120, 30)) as app:
        for name, keys in TOUR.items():
            await app.type(*keys)
            visited.add(check_list(app, name))
        await app.type("P", "club", "enter")
        await app.type("space", "enter")
        visited.add(check_list(app, "The welcome's questions"))
    assert visited == film_list_pages()


@pytest.mark.parametrize("width", [120, 240])
async def test_a_click_on_movie_night_finds_the_person_after_any_film_columns(diary, run, added, width):
    run("profile", "add", "club")
    async with running(diary, (width, 30)) as app:
        await app.type("f7", "p", "enter")
        assert ("Genre" in app.text) == (width == 240)
        await app.click("club")
        assert app.status == "Keys act for club."
