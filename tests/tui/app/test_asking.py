"""Asking on any list, finding people, and what the pane says a film is."""

from dataclasses import replace

import pytest
from textual import events

from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.library.plot_summary import plot_summary
from tests.engine.conftest import FACTS, indexed, with_facts  # noqa: F401
from tests.tui.driver import running


@pytest.fixture
def known(diary, with_facts):  # noqa: F811
    return diary


async def test_the_list_follows_each_key_and_says_how_it_read_them(known):
    async with running(known) as app:
        before = app.listed
        await app.type("f", "korean")
        assert app.listed[0] == "Old Boy"
        assert app.status.startswith("Read as")
        assert "Korean" in app.status + app.pane
        await app.type("escape")
        assert app.listed == before
        await app.type("f", "the one where a man relives the same day", "enter", "4")
        assert app.stored["Groundhog Day"]["stars"] == 4
        assert "What fits" in app.pane
        assert "Its synopsis has" in app.pane
        await app.type("f")
        assert app.lines[1].strip() == "the one where a man relives the same day"


async def test_a_paste_of_several_lines_is_one_query(known):
    async with running(known) as app:
        await app.type("f")
        app.app.post_message(events.Paste("genre:western\nyear:60s\n"))
        await app.settle()
        assert app.lines[1].strip() == "genre:western year:60s"


async def test_on_a_list_of_clusters_the_same_key_goes_to_one_by_name(known):
    async with running(known) as app:
        await app.type("f3", "f", "documentary", "enter")
        assert "Documentary" in app.cursor_line


@pytest.mark.parametrize(
    ("synopsis", "sentence"),
    [
        (
            "X is a film by J. Lee. It stars Jo Yu. The film follows Dr. No home. It won Awards.",
            "The film follows Dr. No home.",
        ),
        ("X is a 1990 film directed by Y.\nA thief plans a last job.", "A thief plans a last job."),
        ("X is a 1990 film directed by Y.", ""),
    ],
)
def test_the_gist_of_a_synopsis_is_what_happens(synopsis, sentence):
    assert plot_summary(synopsis) == sentence


async def test_a_mistake_is_pointed_at_and_what_was_typed_stays(known):
    async with running(known) as app:
        await app.type("f", "genre:western year:soon")
        westerns = app.listed
        await app.type("enter")
        assert app.status.startswith("year:soon ← ")
        assert (app.lines[1].strip(), app.listed) == ("genre:western year:soon", westerns)
        await app.type(*["backspace"] * 4, "60s", "enter")
        assert {(film.year // 10, "Western" in film.genres) for film in app.films} == {(196, True)}


@pytest.mark.parametrize(
    ("keys", "text", "titles"),
    [
        (["f4"], "march 2024", ["Alien", "Heat"]),
        (["f4"], "that film I saw in March 2024, tagged cinema", ["Heat"]),
        (["f4"], "with:pacino", ["Heat"]),
        (["f4", "tab"], "is:unrated", ["Jaws"]),
        (["f5"], "genre:animation", ["Toy Story"]),
        (["f2"], "by:kar-wai", ["In the Mood For Love"]),
        (["/heat", "enter", "s"], "country:australia", ["Muriel's Wedding"]),
        (["f7", "n", "guest", "enter", "left"], "language:korean", ["Old Boy"]),
    ],
)
async def test_every_list_takes_the_query(known, keys, text, titles):
    async with running(known) as app:
        await app.type(*keys, "f", text, "enter")
        assert app.listed == titles


async def test_a_search_finds_a_person_and_enter_lists_their_films(known, run):
    run("rate", "the sixth sense", 4)
    async with running(known) as app:
        await app.type("/toni collette", "enter", "5")
        assert app.status == "Enter lists the films of Toni Collette."
        await app.type("enter")
        assert app.listed == ["The Sixth Sense", "Muriel's Wedding"]
        assert "1 of 2 films seen · your average is 4.0" in app.lines[1]


async def test_from_a_film_one_key_goes_to_its_director_its_cast_or_where_to_watch(known, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    async with running(known) as app:
        await app.type("/heat", "enter", "V", "r")
        assert app.lines[1].split("  ")[0].strip() == "Michael Mann"
        await app.type("C", "niro", "enter")
        assert app.lines[1].split("  ")[0].strip() == "Robert De Niro"
        await app.type("/jaws", "enter", "C")
        assert app.status.startswith("Matinee does not know who made")
    assert opened == ["https://www.justwatch.com/us/search?q=Heat"]


async def test_the_pane_says_what_a_film_is_with_its_credits_and_keeps_that_as_text(known):
    hostile = Facts(78748, cast=("[bold]A[/]",), synopsis="[@click=quit]x \x1b[31m")
    heat = replace(FACTS[0], writers=("Michael Mann",), certificate="R", studios=("Warner Bros.", "Regency"))
    FactStore(known.facts).merge([heat, hostile])
    async with running(known, (160, 45)) as app:
        await app.type("/heat", "enter")
        for shown in (
            "United States · English · R",
            "Warner Bros. and 1 more",
            "With Al Pacino, Robert De Niro",
            "bank robbers",
            "CC BY-SA",
        ):
            assert shown in app.pane
        await app.type("enter")
        assert "Written by Michael Mann" in app.pane and "Studio: Warner Bros., Regency" in app.pane
        await app.type("/alien", "enter")
        assert "[@click=quit]x \ufffd[31m With [bold]A[/]" in app.pane


async def test_an_empty_line_has_ideas_and_tab_completes_a_term_and_then_its_value(known):
    async with running(known) as app:
        await app.type("f")
        assert app.status.startswith("Try cheer me up")
        await app.type("moo", "tab", "sca")
        assert "Tab completes scary" in app.status
        await app.type("tab")
        assert app.status.startswith("Read as scary")
        assert all("Horror" in film.genres for film in app.films[:5])
