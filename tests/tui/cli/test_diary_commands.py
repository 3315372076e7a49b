import shlex
import subprocess
import sys

import pytest

from tests.support import COMMAND, ROOT

STANDING = {"rating", "seen", "liked", "watchlist", "hidden"}
KILLED = "status 9" if sys.platform == "win32" else "signal 9"


def titles(run, *words):
    return [each["title"] for each in run("diary", "list", *words, "--json")]


def entry(run, title):
    return run("diary", "list", f"title:{title}", "--json")[0]


@pytest.fixture
def editor(tmp_path, monkeypatch):
    """Sets an editor that runs these statements, with the note's file as `path`."""

    def install(statements):
        script = tmp_path / "my editor.py"
        script.write_text(f"import os, pathlib, sys\npath = pathlib.Path(sys.argv[1])\n{statements}", "utf-8")
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-S", str(script)]))
        monkeypatch.setenv("EDITOR", "false")

    return install


def test_viewings_are_listed_narrowed_and_sorted(run, diary):
    heat = {"title": "Heat", "year": 1995, "date": "2024-03-01", "stars": 5, "note": "Bank job", "tags": ["cinema"]}
    assert entry(run, "heat").items() >= (heat | {"rewatch": False, "rating": 5, "seen": True}).items()
    assert titles(run) == ["Alien", "Heat", "千と千尋の神隠し", "Fargo"]
    assert titles(run, "--reverse", "-n", 2) == ["Fargo", "千と千尋の神隠し"]
    assert titles(run, "march", "2024", "-tag:cinema") == ["Alien"]
    assert titles(run, "--sort", "stars") == ["Heat", "千と千尋の神隠し", "Fargo", "Alien"]
    assert titles(run, "--sort", "release", "--reverse") == ["Alien", "Heat", "Fargo", "千と千尋の神隠し"]
    assert titles(run, "nonesuch") == []
    assert run("diary", "list", "snow").split()[1:] == ["2023-12-25", "★★★★", "Fargo", "(1996)", "#home", "Snow"]
    assert [film["title"] for film in run("diary", "films", "is:unrated", "--json")] == ["Jaws"]
    wanted = run("watchlist", "list", "year:1995", "--without", "crime", "--json")
    assert [film["title"] for film in wanted] == ["Toy Story"]


def test_an_edit_changes_only_what_is_given(run, diary):
    before = entry(run, "heat")
    edited = run("diary", "edit", before["id"], "--note", "New", "--tag", "a", "--tag", "b", "--json")
    assert edited == entry(run, "heat") == before | {"note": "New", "tags": ["a", "b"]}
    edited = run("diary", "edit", before["id"], "--date", "none", "--stars", "none", "--tag", "", "--rewatch", "--json")
    assert edited == before | {"note": "New", "tags": [], "date": None, "stars": None, "rewatch": True}
    assert run("diary", "delete", before["id"], "--json") == edited
    assert "Heat" not in titles(run)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("diary", "list", "heat", "stars:9"), "heat stars:9\n       ^^^^^^^"),
        (("diary", "edit", 99, "--stars", 3), "No viewing has the id 99"),
        (("diary", "edit", 1, "--stars", 9), "0.5 to 5"),
        (("diary", "edit", 1), "Say what to change"),
        (("diary", "delete", 1, 99), "No viewing has the id 99"),
        (("diary", "delete", "--query", "is:seen"), "Delete 4 viewings"),
        *(
            ((*start, *empty), "An empty query selects nothing")
            for start in (("tag", "add", "x"), ("tag", "remove", "home"), ("diary", "collect", "L"))
            for empty in ([""], ["  "])
        ),
        (("tag", "add", "x"), "An empty query selects nothing"),
        (("diary", "delete", "--yes", "--query", ""), "An empty query selects nothing"),
        (("mark", "--query", " ", "liked"), "An empty query selects nothing"),
        (("mark", "liked"), "Name a film"),
        (("tag", "add", "x", "list:nope"), "^^^^^^^^^"),
        (("tag", "add", " , ", "is:seen"), "needs a name"),
        (("tag", "rename", "nope", "x"), "No viewing has the tag"),
        (("tag", "rename", "home", "a,b"), "comma"),
    ],
)
def test_a_mistake_changes_nothing(run, refused, diary, words, cause):
    before = run("export", "--json")["films"]
    assert cause in refused(*words)
    assert run("export", "--json")["films"] == before


def test_tags_are_added_merged_and_removed(run, diary):
    def tags():
        return [(each["tag"], each["viewings"]) for each in run("tag", "list", "--json")]

    assert run("tag", "add", "CINEMA", "watched:2024", "--dry-run").startswith("Would tag 1 viewing #cinema")
    assert run("tag", "add", "CINEMA", "watched:2024", "--json")["viewings"] == 1
    run("tag", "add", "home", "--id", entry(run, "heat")["id"])
    assert tags() == [("cinema", 2), ("home", 2)]
    assert "Merged the tag of 2 viewings" in run("tag", "rename", "Home", "cinema")
    assert (tags(), entry(run, "heat")["tags"]) == ([("cinema", 3)], ["cinema"])
    run("tag", "rename", "cinema", "Cinema")
    run("tag", "remove", "cinema", "stars:5")
    assert tags() == [("Cinema", 2)]
    run("tag", "remove", "#cinema")
    assert tags() == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (("tag", "add", "x", "is:seen"), "Tagged 4 viewings #x"),
        (("mark", "--query", "stars:5", "liked"), "Liked 2 films"),
        (("mark", "--query", "is:watchlist", "watchlist", "--off"), "Took 3 films off the watchlist"),
        (("diary", "collect", "Best", "stars:4-5"), "Added 3 films to “Best”"),
        (("diary", "delete", "--query", "watched:2023", "--yes"), "Deleted 2 viewings"),
        (("diary", "delete", "--films", "--query", "year:-1999", "--yes"), "Deleted 4 films from the diary"),
    ],
)
def test_a_bulk_change_says_how_many_and_is_one_undo(run, diary, words, said):
    before = run("export", "--json")["films"]
    assert run(*words).startswith(said)
    assert run("export", "--json")["films"] != before
    assert run("undo") == f"Undid: {said}\n"
    assert run("export", "--json")["films"] == before


def test_every_film_in_json_has_the_rating_and_marks(run, diary):
    assert run("mark", "heat", "liked", "--json")["liked"]
    for words in (("search", "heat"), ("ask", "title:heat is:seen"), ("diary", "films", "heat"), ("diary", "list")):
        heat = next(film for film in run(*words, "--json") if film["title"] == "Heat")
        assert (heat["rating"], heat["seen"], heat["liked"], heat["watchlist"]) == (5, True, True, False)
    for words in (("recommend",), ("similar", "heat"), ("watchlist", "list"), ("review",)):
        assert run(*words, "--json")[0].keys() >= STANDING
    predicted = run("predict", "alien", "--json")
    assert predicted["rating"] == run("show", "alien", "--json")["rating"] == 2 != predicted["stars"]
    assert not run("mark", "heat", "liked", "--off", "--json")["liked"]
    assert "still counts as seen" in run("mark", "heat", "seen", "--off")


def test_the_editor_gets_a_private_file_that_is_removed(run, diary, editor):
    editor(
        "assert os.name == 'nt' or (path.stat().st_mode & 0o077, path.parent.stat().st_mode & 0o077) == (0, 0)\n"
        "path.write_bytes(b'\\xef\\xbb\\xbf' + path.read_bytes() + '\\r\\n*Café*\\r\\n'.encode())"
    )
    assert run("diary", "edit", entry(run, "heat")["id"], "--editor", "--json")["note"] == "Bank job\n\n*Café*"
    assert "  Bank job\n\n  Café\n" in run("show", "heat")
    run("log", "casino", "--editor", "--note", "Begun", "--date", "2024-05-01")
    assert entry(run, "casino").items() >= {"note": "Begun\n\n*Café*", "date": "2024-05-01", "stars": None}.items()
    assert not list((diary.folder / "editing").iterdir())


@pytest.mark.parametrize(
    ("statements", "cause", "kept"),
    [
        ("path.write_text('Bank job, and more'); sys.exit(3)", "status 3", "Bank job, and more"),
        ("path.write_text('Other'); os.kill(os.getpid(), 9)", KILLED, "Bank job\n\nOther"),
        ("path.write_text(''); sys.exit(1)", "status 1", "Bank job"),
        ("path.unlink(); sys.exit(1)", "status 1", "Bank job"),
    ],
)
def test_an_editor_that_fails_loses_nothing(run, refused, diary, editor, statements, cause, kept):
    number = entry(run, "heat")["id"]
    editor(statements)
    assert cause in refused("diary", "edit", number, "--editor")
    assert run("diary", "edit", number, "--stars", 3, "--json")["note"] == "Bank job"
    assert not list((diary.folder / "editing").iterdir())
    editor("path.touch()")
    assert run("diary", "edit", number, "--editor", "--json")["note"] == kept


def test_a_crashed_editor_finds_its_swap_file_again(run, refused, diary, editor):
    number = entry(run, "heat")["id"]
    editor("path.with_suffix('.swp').write_text('Never saved'); sys.exit(1)")
    assert "own files" in refused("diary", "edit", number, "--editor")
    editor("path.write_text(path.with_suffix('.swp').read_text())")
    assert run("diary", "edit", number, "--editor", "--json")["note"] == "Never saved"
    assert not list((diary.folder / "editing").iterdir())


def test_what_was_saved_outlives_a_killed_matinee(run, diary, editor):
    number = entry(run, "heat")["id"]
    editor("path.write_text('Bank job, at length'); os.kill(os.getppid(), 9)")
    assert subprocess.run([*COMMAND, "diary", "edit", str(number), "--editor"], cwd=ROOT, check=False).returncode in (
        9,
        -9,
    )
    editor("path.touch()")
    assert run("diary", "edit", number, "--editor", "--json")["note"] == "Bank job, at length"
    assert not list((diary.folder / "editing").iterdir())


def test_the_shell_completes_tags(diary):
    from click.shell_completion import ShellComplete

    from tui.cli.root import matinee

    offered = ShellComplete(matinee, {}, "matinee", "_X").get_completions(["tag", "rename"], "CI")
    assert [each.value for each in offered] == ["cinema"]
