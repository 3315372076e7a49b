"""A key and its command make the same change to a diary."""

import json
import re
import shlex
import shutil
from contextlib import closing
from difflib import unified_diff
from typing import NamedTuple

import pytest

from engine.home import Home
from tests.engine.build.server import serving
from tests.engine.sync.machines import Machine
from tests.engine.sync.test_following import feed, item
from tests.support import copy_home, without_ids
from tests.tui.driver import running
from tui.model.actions import ACTIONS


class Pair(NamedTuple):
    """Two ways to make one change to the `full` diary. `keys` are split into words as a shell would split them."""

    keys: str
    command: str


TOP_LIST = "ctrl+l enter"
REVIEW = "f4 shift+tab"
PAIRS = {
    "rate": Pair("/ vertigo enter 4", "rate vertigo 4"),
    "half_up": Pair("/ fargo enter +", "rate fargo 4.5"),
    "half_down": Pair("/ fargo enter -", "rate fargo 3.5"),
    "clear": Pair("/ fargo enter 0", "rate fargo none"),
    # The form opens with the film's rating filled in. The command gives a viewing only the stars that it is told.
    "log": Pair("/ fargo enter l 2024-05-01 enter", "log fargo --date 2024-05-01 --stars 4"),
    "seen": Pair("/ casino enter v", "mark casino seen"),
    "want": Pair("/ vertigo enter w", "watchlist add vertigo"),
    "hide": Pair("/ casino enter x", "mark casino hidden"),
    "like": Pair("/ vertigo enter h", "mark vertigo liked"),
    "add_to_list": Pair("/ vertigo enter a Top enter", "list add top vertigo"),
    "edit": Pair("/ heat enter e tab tab tab tab ' again' ctrl+s", "diary edit 1 --note 'Bank job again'"),
    "delete": Pair("/ fargo enter d", "film delete fargo"),
    "tag": Pair("f4 f title:heat enter @ loud enter y", "tag add loud title:heat --yes"),
    "tags": Pair("ctrl+t cinema enter r theatre enter y", "tag rename cinema theatre --yes"),
    "change_rows": Pair("f4 f genre:thriller enter A X a Top enter y", "diary collect top genre:thriller --yes"),
    "correct": Pair("/ fargo enter c vertigo enter", "film match fargo --to vertigo"),
    "accept": Pair(f"{REVIEW} f psycho enter y", "film match psycho --to 'psycho 1960'"),
    "accept_all": Pair(f"{REVIEW} Y y", "review --accept-clear"),
    "reject": Pair(f"{REVIEW} f psycho enter n", "film match psycho --own"),
    "new_list": Pair("ctrl+l n Other enter", "list new Other"),
    "rename_list": Pair("ctrl+l R ctrl+u Other enter", "list edit top --name Other"),
    "describe_list": Pair("ctrl+l e Mine enter", "list edit top --description Mine"),
    "rank_list": Pair("ctrl+l '#'", "list edit top --ranked"),
    "delete_list": Pair("ctrl+l D", "list delete top"),
    "move_down": Pair(f"{TOP_LIST} J", "list move top heat 2"),
    "move_up": Pair(f"{TOP_LIST} G K", "list move top alien 1"),
    "move_to": Pair(f"{TOP_LIST} M 2 enter", "list move top heat 2"),
    "list_note": Pair(f"{TOP_LIST} N Loud enter", "list note top heat Loud"),
    "log_for_all": Pair(
        "f7 p enter / vertigo enter L ctrl+u 2024-05-01 enter", "night log vertigo --with Sam --date 2024-05-01"
    ),
    "undo": Pair("u y", "undo"),
    "redo": Pair("U y", "redo"),
    "import": Pair("i more.csv enter y", "import more.csv"),
    "guest": Pair("f7 n Kim enter", "guest add Kim"),
    "people": Pair("f7 p down down enter enter enter", "guest promote Sam"),
    "profiles": Pair("P Kim enter", "profile add Kim"),
    "sync": Pair("ctrl+y folder enter enter y", "sync folder --yes"),
    "follow": Pair("F ann enter", "follow letterboxd ann"),
    "server_history": Pair("ctrl+o H y", "source history kodi --yes"),
}
# What an action needs that would get in the way of the others.
PREPARATIONS = {"server_history": "source add kodi videodb.xml"}
# Every other command above also answers in JSON.
WITHOUT_JSON = ("profiles",)
CHANGE_NO_DIARY = """
    similar director cast where imdb letterboxd open skip pick filter watchlist_filter order method dial_down dial_up
    next_view previous_view for_cluster tonight sheet sideways down up page_down page_up top bottom pane_down pane_up
    reverse jump select select_all screen next_screen previous_screen back find lists export get_data theme help palette quit
    sources add_source refresh_source rename_source remove_source sign_in not_a_film
    year_review unfold
"""


# These need a player, so tests/tui/app/test_playing.py compares them with `matinee play`.
PLAYING = ("play", "play_for_all")


def test_every_action_has_a_command_or_changes_no_diary():
    assert sorted([*PAIRS, *PLAYING, *CHANGE_NO_DIARY.split()]) == sorted(ACTIONS)


@pytest.fixture
def full(diary, run, tmp_path):
    """A diary with pending matches, a guest, a list, and a change that can be redone."""
    (tmp_path / "undated.csv").write_text("Title,Rating\nPulp Fiction,4\n")
    run("import", tmp_path / "undated.csv")
    for line in ("guest add Sam", "list add Top heat", "list add Top alien", "log jaws", "undo"):
        run(*shlex.split(line))
    return diary


@pytest.fixture
def sources(starter, tmp_path, monkeypatch):
    """Films to bring in from a file, a sync folder and a Letterboxd feed. Gives the folder that holds the first two."""
    folder = tmp_path / "sources"
    folder.mkdir()
    with closing(Machine(starter.library, tmp_path / "desktop", folder / "folder")) as other:
        other.log("Vertigo (1958)", "2024-03-01", "From the desktop")
        other.join()
    (folder / "more.csv").write_text("Title,Year,Rating\nVertigo,1958,4\n")
    watched = "<title>Vertigo</title><year>1958</year><playcount>1</playcount><lastplayed>2024-02-02</lastplayed>"
    (folder / "videodb.xml").write_text(f"<videodb><movie>{watched}</movie></videodb>")
    with serving(monkeypatch, ["MATINEE_LETTERBOXD_URL"]) as site:
        site.files["ann/rss/"] = feed(item(1, "Vertigo", 1958, "2024-01-01"))
        yield folder


def all_diaries(run):
    """The export of every profile and every guest, as lines of text."""
    diaries = {
        f"{kind} {each['name']}": without_ids(run("export", "--format", "json", "--profile", each["name"]))
        for kind in ("profile", "guest")
        for each in run(kind, "list", "--json")
    }
    # The key and the command may rate a film a second apart.
    return re.sub(r'"rated_at": (?!null).*', '"rated_at": a time', json.dumps(diaries, indent=1)).splitlines()


@pytest.mark.parametrize("action", PAIRS)
async def test_a_key_and_its_command_make_the_same_change(full, sources, run, tmp_path, monkeypatch, action):
    def use_a_copy(name):
        monkeypatch.chdir(shutil.copytree(sources, tmp_path / name))
        monkeypatch.setenv("MATINEE_HOME", str(copy_home(full.folder, tmp_path / name / "home")))
        if action in PREPARATIONS:
            run(*shlex.split(PREPARATIONS[action]))

    keys, command = map(shlex.split, PAIRS[action])
    assert set(keys) & set(ACTIONS[action].keys)
    before = all_diaries(run)

    use_a_copy("by-command")
    run(*command, *([] if action in WITHOUT_JSON else ["--json"]))
    by_command = all_diaries(run)
    assert by_command != before

    use_a_copy("by-key")
    async with running(Home()) as app:
        await app.type(*keys)
        screen = app.text
    difference = "\n".join(unified_diff(by_command, all_diaries(run), "by command", "by key", lineterm=""))
    assert not difference, f"{difference}\n{screen}"


def test_settling_a_match(full, run, refused):
    assert "several candidates" in refused("film", "match", "psycho", "--accept")
    assert "one of --accept" in refused("film", "match", "psycho", "--accept", "--own")
    assert "has no match to review" in refused("film", "match", "heat", "--accept")
    assert "not in your diary" in refused("film", "match", "vertigo", "--own")
    assert run("film", "match", "psycho", "--to", "Psycho (1998)", "--json")["year"] == 1998
    assert run("show", "psycho 1998", "--json")["stars"] == 3
    assert run("film", "match", "pulp fiction", "--accept", "--json")["imdb"] == "tt0110912"
    assert run("film", "match", "heat", "--own", "--json")["movielens"] is None


def test_mending_and_deleting_an_own_film(diary, run, refused):
    run("log", "Conclaev (2023)", "--new", "--note", "Smoke")
    assert "from the catalogue" in refused("film", "rename", "heat", "Hot")
    assert run("film", "rename", "conclaev", "Conclave (2024)", "--json")["year"] == 2024
    assert run("show", "conclave", "--json")["viewings"][0]["note"] == "Smoke"
    run("rate", "Haet (1995)", 1, "--new")
    run("film", "rename", "haet", "Heat (1995)")
    assert run("film", "match", "Heat (1995)", "--accept", "--json")["imdb"] == "tt0113277"
    assert [film["title"] for film in run("review", "--json")] == ["Psycho"]
    run("film", "delete", "conclave")
    assert "Conclave" not in run("export")
