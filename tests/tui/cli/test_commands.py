import os
import signal
import subprocess
import sys
import time

import click
import pytest

from tests.support import COMMAND, ROOT, needs_lazy_imports, process
from tui.cli import root
from tui.cli.root import matinee
from tui.model.actions import ACTIONS, key_reference

HEAVY = ("pandas", "sklearn", "scipy")


def test_a_film_in_json(run):
    film = run("search", "birdcage", "--json")[0]
    assert (
        film.items()
        >= {"title": "The Birdcage", "year": 1996, "genres": ["Comedy"], "imdb": "tt0115685", "movielens": 141}.items()
    )


@pytest.mark.parametrize(
    "title", ["heat", "Heat (1995)", "HEAT 1996", "tt0113277", "https://www.imdb.com/title/tt0113277/"]
)
def test_rating_echoes_the_film_that_it_wrote(run, title):
    assert run("rate", title, "4,5") == "Rated Heat (1995) ★★★★½\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("rate", "godfaher", 4), "The Godfather (1972)"),
        (("rate", "Heat (1997)", 4), "No film is called"),
        (("rate", "parasite", 5), "little known"),
        (("rate", "The Batman", 5), "No film is called"),
        (("predict", "get out"), "No film is called"),
        (("rate", "hamlet", 3), "Hamlet (1948)"),
        (("rate", "tt9999999", 3), "No film is called"),
        *((("rate", "heat", stars), "0.5 to 5") for stars in (6, 0, -1, 3.3, "nan", "good", "")),
        (("rate", "heat", 4, "--nwe"), "No such option"),
        (("rate", "heat", 4, "--profile", "nobody"), "no profile called"),
        (("log", "heat", "--date", "2999-01-01"), "not a date"),
        (("watchlist", "remove", "heat"), "not on the watchlist"),
        (("predict", "qqqqzzzz"), "No film is called"),
        (("recommend", "--user", 99999), "no user “99999”"),
        (("recommend", "--data", "nowhere"), "no file or folder"),
        (("recommend", "--data", ROOT / "docs"), "not a MovieLens data set"),
        (("recommend", "--genre", "Spooky"), "no genre called"),
        (("recommend", "--years", "1999-1990"), "not a range of years"),
        (("recommend", "--max-minutes", 90), "matinee data get imdb"),
        (("recommend", "--with", "default"), "somebody other"),
        (("data", "use", "nowhere"), "neither an installed library"),
        (("data", "get", "netflix"), "no data called"),
        (("import", "nowhere.csv"), "no file or folder"),
        (("export", "--output", ROOT / "README.md"), "already there"),
        (("evaluate",), "needs 10 ratings"),
        (("undo",), "nothing to undo"),
    ],
)
def test_a_mistake_gets_a_short_message_and_changes_nothing(run, refused, words, cause):
    message = refused(*words)
    assert cause in message
    assert len(message) < 600
    assert run("export", "--json")["films"] == []


def test_new_makes_one_own_film_and_leaves_its_namesake(run):
    run("rate", "Parasite (2019)", 5, "--new")
    run("log", "parasite", "2019", "--new", "--date", "none", "--stars", 4, "--tag", "a", "--tag", "b", "--rewatch")
    (film,) = run("export", "--json")["films"]
    assert (film["year"], film["movielens"], film["seen"]) == (2019, None, True)
    assert film["viewings"][0].items() >= {"date": None, "stars": 4, "tags": ["a", "b"], "rewatch": True}.items()


def test_recommend_prints_the_heading_and_reasons(run):
    run("rate", "toy story", 5)
    assert run("recommend").startswith("You may also like these movies:\n")
    picks = run("recommend", "-n", 5, "--json")
    assert all(pick["low"] <= pick["high"] and "Toy Story" in " ".join(pick["because"]) for pick in picks)
    assert run("predict", picks[0]["imdb"], "--json")["stars"] == pytest.approx(picks[0]["stars"], abs=1e-4)


def test_the_watchlist_and_a_cluster_steer_the_list(run):
    top = run("recommend", "--json")[0]
    run("watchlist", "add", top["imdb"])
    assert [film["imdb"] for film in run("recommend", "--watchlist", "--json")] == [top["imdb"]]
    assert [film["imdb"] for film in run("watchlist", "list", "--json")] == [top["imdb"]]
    assert top["imdb"] not in [film["imdb"] for film in run("recommend", "--no-watchlist", "--json")]
    assert all("Documentary" in film["genres"] for film in run("recommend", "--cluster", "documentary", "--json"))


def test_a_group_gets_films_that_none_has_seen_or_will_hate(run):
    picks = run("recommend", "--user", 15, "--with", 4, "--json")
    seen = {film["imdb"] for user in (15, 4) for film in run("export", "--user", user, "--json")["films"]}
    assert len(picks) == 15
    assert all(
        pick["imdb"] not in seen and "risk" not in pick["because"][0] and min(pick["people"].values()) > 2.5
        for pick in picks
    )


def test_evaluate_sets_each_method_beside_the_most_liked_list(run):
    results = {each["method"]: each for each in run("evaluate", "--user", 4, "--json")}
    assert list(results) == ["taste", "baseline", "clusters", "most liked"]
    assert results["taste"]["ndcg"] > results["clusters"]["ndcg"]
    assert results["most liked"]["rmse"] is None


def test_undo_and_redo_name_the_change(run):
    run("rate", "heat", 4)
    assert (run("undo"), run("redo")) == ("Undid: Rated Heat (1995) ★★★★\n", "Redid: Rated Heat (1995) ★★★★\n")


def test_an_import_lists_what_it_skipped_and_a_dry_run_changes_nothing(run, tmp_path):
    (tmp_path / "mine.csv").write_text("Title,Year,Rating\nHeat,1995,4\nAlien,1979,4\n,,3\n")
    assert "Skipped mine.csv:4" in run("import", tmp_path / "mine.csv", "--dry-run")
    assert run("import", tmp_path / "mine.csv", "--json")["added"] == 2


def test_a_note_of_one_dash_is_read_from_standard_input(run):
    words = [*COMMAND, "log", "ikiru 1952", "--note", "-"]
    subprocess.run(words, input="Один\r\ntwo\n".encode(), cwd=ROOT, check=True)
    assert run("export", "--json")["films"][0]["viewings"][0]["note"] == "Один\ntwo"


def test_the_shell_asks_before_it_undoes_an_import(diary, run, refused):
    for _ in range(3):
        run("undo")
    before = run("export", "--json")
    assert "--yes" in refused("undo")
    assert run("export", "--json") == before
    assert run("undo", "--yes").startswith("Undid: Imported")


@pytest.mark.parametrize("words", [("--max-minutes", 200), ("--genre", "nonsense")])
def test_the_watchlist_and_the_picks_have_one_filter(diary, refused, words):
    assert refused("watchlist", "list", *words) == refused("recommend", *words)


def test_escape_codes_never_reach_the_terminal(run, refused):
    title = "Evil \x1b]0;x\x07 \x9b31m (2020)"
    outputs = [
        run("rate", title, 4, "--new"),
        run("search", "evil 2020"),
        run("export"),
        run("export", "--format", "csv"),
        run("undo"),
        refused("rate", title, 4),
    ]
    assert all("Evil" in output and not set(output) & set("\x1b\x07\x9b") for output in outputs)


def imported_by(code):
    script = f"import sys\n{code}\nprint(*{{name.partition('.')[0] for name in sys.modules}})"
    return set(
        subprocess.run(
            [sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT, check=True
        ).stdout.split()
    )


@needs_lazy_imports
def test_later_launches_and_commands_import_neither_pandas_nor_scikit_learn(run):
    run("rate", "heat", 4)
    code = f"""
import asyncio
from engine.home import Home
from tests.tui.driver import running
from tui.cli.root import matinee
async def visit():
    async with running(Home()) as app:
        await app.type("4m]]]]]]S", {str(ROOT / "assets/survey.csv")!r}, "enter", "/alien", "enter", "s")
        assert "Films like Alien" in app.text
asyncio.run(visit())
for words in ("recommend", "clusters", "stats", "similar heat", "export"):
    matinee(words.split(), standalone_mode=False)
"""
    assert not imported_by(code) & set(HEAVY)


@needs_lazy_imports
def test_a_launch_loads_nothing_that_the_first_list_does_not_need():
    unneeded = {"click", "dateutil", "filelock", "httpx", "openpyxl", "rapidfuzz", *HEAVY}
    assert not imported_by("import tui.launch, tui.app") & unneeded


def test_without_a_terminal_the_app_says_so(home):
    result = process(stdin=subprocess.DEVNULL)
    assert (result.returncode, result.stderr.startswith("Error: The app needs a terminal")) == (1, True)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes and signals")
def test_a_closed_pipe_and_ctrl_c_end_cleanly(home):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": ROOT}
    with subprocess.Popen([*COMMAND, "recommend", "-n", "500"], **pipes) as job:
        job.stdout.close()
        assert job.stderr.read() == b""
    words = [*COMMAND, "data", "use", ROOT / "assets/starter"]
    with subprocess.Popen(words, **pipes, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as job:
        # The lock is taken just before compiling starts.
        while not (home.libraries / ".lock").exists() and job.poll() is None:
            time.sleep(0.01)
        job.send_signal(signal.SIGINT)
        assert (job.communicate()[1].strip(), job.returncode) == (b"Stopped.", 130)


def test_the_shell_completes_titles(home, run):
    assert "_MATINEE_COMPLETE" in run("completion", "zsh")
    asked = {"_MATINEE_COMPLETE": "bash_complete", "COMP_WORDS": "matinee rate godf", "COMP_CWORD": "2"}
    assert "The Godfather (1972)" in process(env=os.environ | asked).stdout.splitlines()[0]


def test_the_key_reference_is_current_and_every_action_is_carried_out():
    assert (ROOT / "docs/reference/keys.md").read_text("utf-8") == key_reference()
    source = "".join(path.read_text("utf-8") for path in (ROOT / "tui").rglob("*.py"))
    assert [name for name in ACTIONS if f"def do_{name}(" not in source] == []


def test_each_command_is_found_without_loading_the_others():
    names = matinee.list_commands(click.Context(matinee))
    for name in {*names} - {"completion"}:
        commands = list(root._commands(name))
        assert name in [command.name for command in commands]
        assert len({command.callback.__module__ for command in commands}) == 1


def test_every_command_and_option_is_in_the_manual():
    matinee.list_commands(click.Context(matinee))
    manual = (ROOT / "docs/reference/commands.md").read_text("utf-8")

    def words(name, command):
        yield name
        yield from (
            max(each.opts, key=len) for each in command.params if isinstance(each, click.Option) and not each.hidden
        )
        for inner, each in getattr(command, "commands", {}).items():
            yield from () if each.hidden else words(f"{name} {inner}", each)

    assert [word for word in words("matinee", matinee) if word not in manual] == []


@pytest.mark.parametrize("command", [("data", "use"), ("sync",), ("recommend", "--data")])
def test_a_path_that_starts_with_a_tilde_is_a_path_like_any_other(refused, command):
    assert "~nobody-at-all" in refused(*command, "~nobody-at-all/missing")
