"""Whatever the app can do to a diary, the shell can."""

import shlex

import pytest

from tui.model.actions import ACTIONS

# For each action that changes a diary, a command that makes the same change to the diary below.
COMMANDS = {
    "rate": "rate vertigo 4",
    "half_up": "rate fargo 4.5",
    "half_down": "rate fargo 3.5",
    "clear": "rate fargo none",
    "log": "log vertigo",
    "seen": "mark vertigo seen",
    "want": "watchlist add vertigo",
    "hide": "mark vertigo hidden",
    "like": "mark vertigo liked",
    "add_to_list": "list add top vertigo",
    "edit": "diary edit 1 --note Again",
    "delete": "film delete fargo",
    "tag": "tag add loud title:heat --yes",
    "tags": "tag rename cinema theatre --yes",
    "tidy": "diary collect top genre:crime --yes",
    "correct": "film match fargo --to vertigo",
    "accept": "film match psycho --to 'psycho 1960'",
    "accept_all": "review --accept-clear",
    "reject": "film match psycho --own",
    "new_list": "list new Other",
    "rename_list": "list edit top --name Other",
    "describe_list": "list edit top --description Mine",
    "rank_list": "list edit top --ranked",
    "delete_list": "list delete top",
    "move_down": "list move top heat 2",
    "move_up": "list move top alien 1",
    "move_to": "list move top heat 2",
    "list_note": "list note top heat Loud",
    "log_for_all": "night log vertigo --with Sam",
    "undo": "undo",
    "redo": "redo",
    "import": "import more.csv",
}
# These change who has a diary, and leave the one in use as it is.
ABOUT_PEOPLE = {"guest": "guest add Kim", "people": "guest promote Sam", "profiles": "profile add Kim"}
# These need a folder or a feed. tests/engine/sync runs their commands, which have the same names.
FROM_ELSEWHERE = ("sync", "follow")
CHANGE_NO_DIARY = """
    similar director cast where imdb letterboxd open skip pick filter watchlist_filter order method dial_down dial_up
    next_view previous_view for_cluster tonight sheet sideways down up page_down page_up top bottom pane_down pane_up
    reverse jump select select_all screen next_screen previous_screen back find lists export get_data theme help palette quit
    year_review unfold
"""


def test_every_action_has_a_command_or_changes_no_diary():
    assert sorted([*COMMANDS, *ABOUT_PEOPLE, *FROM_ELSEWHERE, *CHANGE_NO_DIARY.split()]) == sorted(ACTIONS)


@pytest.fixture
def full(diary, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "more.csv").write_text("Title,Year,Rating\nVertigo,1958,4\n")
    (tmp_path / "undated.csv").write_text("Title,Rating\nPulp Fiction,4\n")
    for line in ("import undated.csv", "guest add Sam", "list add Top heat", "list add Top alien", "log jaws", "undo"):
        run(*shlex.split(line))


@pytest.mark.parametrize("line", dict.fromkeys(COMMANDS.values()))
def test_the_command_changes_the_diary_and_answers_in_json(full, run, line):
    before = run("export", "--json")
    run(*shlex.split(line), "--json")
    assert run("export", "--json") != before


@pytest.mark.parametrize("line", ABOUT_PEOPLE.values())
def test_the_command_changes_who_has_a_diary(full, run, line):
    before = run("profile", "list") + run("guest", "list")
    run(*shlex.split(line))
    assert run("profile", "list") + run("guest", "list") != before


def test_settling_a_match(full, run, refused):
    assert "several candidates" in refused("film", "match", "psycho", "--accept")
    assert "one of --accept" in refused("film", "match", "psycho", "--accept", "--own")
    assert "waits for no review" in refused("film", "match", "heat", "--accept")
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
