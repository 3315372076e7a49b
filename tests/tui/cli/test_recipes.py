"""The recipes in docs/guide/recipes.md, run as they are printed."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.support import COMMAND, ROOT

PAGE = (ROOT / "docs/guide/recipes.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^## (.+)\n+```bash\n((?s:.*?))^```", PAGE, re.MULTILINE))
MISSING = [name for name in ("bash", "fzf", "jq") if not shutil.which(name)]


def logs_the_chosen_film(run, cook, folder):
    cook(typed="toy story")
    assert len(run("show", "toy story", "--json")["viewings"]) == 1
    assert sorted(film["title"] for film in run("watchlist", "list", "--json"))[-1] == "Casino"


def saves_the_chosen_list(run, cook, folder):
    run("list", "add", "Space", "alien")
    run("list", "add", "Bank jobs", "heat")
    cook(typed="bank")
    assert (folder / "list-bank-jobs.md").read_text("utf-8") == "# Bank jobs\n\n- Heat (1995)\n"


def ranks_by_stars(run, cook, folder):
    cook()
    titles = [film["title"] for film in run("list", "show", "my top ten", "--json")["films"]]
    assert titles == ["Heat", "千と千尋の神隠し", "Fargo", "Psycho", "Alien"]


def fills_the_watchlist(run, cook, folder):
    run("guest", "add", "Sam")
    best = {film["imdb"] for film in run("night", "films", "--with", "Sam", "genre:comedy", "-n", 3, "--json")}
    before = {film["imdb"] for film in run("watchlist", "list", "--json")}
    cook()
    assert {film["imdb"] for film in run("watchlist", "list", "--json")} == before | best != before


def counts_what_is_left(run, cook, folder):
    for name, title in (
        ("Done", "heat"),
        ("Far", "casino"),
        ("Far", "toy story"),
        ("Near", "heat"),
        ("Near", "casino"),
    ):
        run("list", "add", name, title)
    assert cook() == "1 to go: Near\n2 to go: Far\n"


CHECKS = {
    "Choose a film from the watchlist, and log it": logs_the_chosen_film,
    "Choose a list, and save it as Markdown": saves_the_chosen_list,
    "Make a ranked list of your ten best films": ranks_by_stars,
    "Put the group's three best comedies on your watchlist": fills_the_watchlist,
    "See which lists are closest to finished": counts_what_is_left,
}


def test_every_recipe_has_a_check():
    assert list(RECIPES) == list(CHECKS)
    assert PAGE.count("```") == 2 * len(RECIPES)


@pytest.mark.skipif(bool(MISSING), reason=f"needs {' and '.join(MISSING)}")
@pytest.mark.parametrize("heading", CHECKS)
def test_recipe(heading, diary, run, tmp_path):
    def cook(typed=""):
        """`fzf --filter` stands for a person who types that and presses Enter."""
        script = f"""set -eo pipefail
            matinee() {{ {shlex.join(COMMAND)} "$@"; }}
            fzf() {{ command fzf "$@" --filter {shlex.quote(typed)} | sed -n 1p; }}
            {RECIPES[heading]}"""
        environment = os.environ | {"PYTHONPATH": str(ROOT), "FZF_DEFAULT_OPTS": ""}
        done = subprocess.run(
            ["bash", "-c", script], capture_output=True, text=True, cwd=tmp_path, env=environment, timeout=200
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    CHECKS[heading](run, cook, tmp_path)
