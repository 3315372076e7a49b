import shlex

import pytest

from engine.query.parsing import parse_query
from engine.query.terms import ON


@pytest.fixture
def stocked(run, add_folder):
    add_folder("Heat (1995).mkv", "Fargo (1996).mkv", "Conclave (2024).mkv", "Alien (1979).mkv")
    add_folder("Heat (1995).mp4", "Casino (1995).mkv", name="usb")
    for title in ("heat 1995", "casino", "vertigo"):
        run("watchlist", "add", title)
    run("watchlist", "add", "Conclave (2024)", "--new")
    for title in ("alien", "jaws"):
        run("log", title)
    run("guest", "add", "Sam")
    run("rate", "fargo", 4, "--profile", "Sam")
    run("list", "add", "Top", "heat 1995")


@pytest.mark.parametrize(
    ("command", "titles"),
    [
        ("ask on:nas", {"Heat", "Fargo"}),
        ("ask on:USB", {"Heat", "Casino"}),
        ("ask on:nas on:usb", {"Heat"}),
        ("ask on:nas,usb", {"Heat", "Fargo", "Casino"}),
        ("ask on:any -on:usb", {"Fargo"}),
        ("ask 90s films that I own", {"Heat", "Fargo", "Casino"}),
        ("ask something I can watch tonight", {"Heat", "Fargo", "Casino"}),
        ("ask on:folder is:seen", {"Alien"}),
        ("ask on:nas is:watchlist", {"Heat", "Conclave"}),
        ("watchlist list on the nas", {"Heat", "Conclave"}),
        ("watchlist list films I do not own", {"Vertigo"}),
        ("watchlist list -on:any", {"Vertigo"}),
        ("diary list on:nas", {"Alien"}),
        ("diary films not on nas", {"Jaws"}),
        ("night films on:any --with Sam", {"Heat", "Casino"}),
    ],
)
def test_on_narrows_every_list(stocked, run, command, titles):
    assert {film["title"] for film in run(*shlex.split(command), "--json")} == titles


def test_tonight_picks_only_what_is_there(stocked, run):
    assert run("tonight", "on:usb", "-on:nas", "--json")["title"] == "Casino"


@pytest.mark.parametrize("command", ["ask", "watchlist list", "diary list", "tonight"])
def test_a_source_that_is_not_there_is_an_error(run, refused, add_folder, command):
    for query in ("on:any", "on netflix", "that I own", "I can watch"):
        assert "matinee source add" in refused(*command.split(), query)
    add_folder("Heat (1995).mkv")
    assert "No source is called “netflix”. Your sources are nas." in refused(*command.split(), "comedy on netflix")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("a thriller I can watch on Netflix", "on netflix"),
        ("streaming on the criterion channel", "on criterion channel"),
        ("short, on Netflix, MUBI or on my nas, funny", "on netflix or mubi or nas"),
        ("on netflix and nasty", "on netflix"),
        ("not on amazon prime", "not on amazon prime"),
        ("which we can stream, under 2 hours", "on any"),
        ("what can I watch tonight", "on any"),
        ("westerns in my collection", "on owned"),
        ("something I can watch with my mother", None),
        ("stranded on mars", None),
        ("a steamboat on the amazon", None),
        ("I saw it on netflix years ago", None),
        ('"on netflix"', None),
    ],
)
def test_plain_words(text, label):
    assert [term.label for term in parse_query(text).terms if term.kind is ON] == ([label] if label else [])


@pytest.mark.parametrize(
    "command", ["search heat", "ask on:usb", "watchlist list", "list show Top", "show heat 1995", "predict heat 1995"]
)
def test_the_shell_says_where_a_film_is(stocked, run, command):
    assert "nas, usb" in run(*command.split())
    printed = run(*command.split(), "--json")
    films = printed if isinstance(printed, list) else printed.get("films", [printed])
    assert next(film["on"] for film in films if film["imdb"] == "tt0113277") == ["nas", "usb"]


def test_viewings_say_where_a_film_is(stocked, run):
    run("log", "conclave")
    for command in ("list", "films"):
        on = {film["title"]: film["on"] for film in run("diary", command, "--json")}
        assert on == {"Alien": ["nas"], "Conclave": ["nas"], "Jaws": []}
        assert run("diary", command).count("▶ nas") == 2
