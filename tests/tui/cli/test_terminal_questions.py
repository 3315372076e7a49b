"""At a terminal, commands ask before they delete or merge anything, and "no" changes nothing."""

import io
import shlex
from contextlib import closing

import pytest
from click.testing import CliRunner

from tests.engine.sync.machines import Machine
from tui.cli.root import matinee


class Keyboard(io.BytesIO):
    def isatty(self):
        return True


def answering(answers, *words):
    keyboard = Keyboard("".join(f"{answer}\n" for answer in answers).encode())
    return CliRunner().invoke(matinee, list(map(str, words)), input=keyboard, catch_exceptions=False)


@pytest.mark.parametrize(
    "line",
    [
        "profile delete club",
        "profile erase",
        "guest forget Sam",
        "undo",
        "diary delete --query year:1995",
        "diary collect Best title:heat --off",
    ],
)
def test_only_yes_goes_ahead(diary, run, tmp_path, line):
    def state():
        has_undo_history = "imported" in answering("n", "undo").stderr.lower()
        return run("export", "--json"), run("profile", "list"), run("guest", "list"), has_undo_history

    run("profile", "add", "club")
    run("guest", "add", "Sam")
    run("list", "add", "Best", "heat")
    (tmp_path / "more.csv").write_text("Title,Year,Rating\nVertigo,1958,4\nMemento,2000,5\n")
    run("import", tmp_path / "more.csv")
    before = state()
    for no in ("n", ""):
        assert answering([no], *shlex.split(line)).exit_code == 1
        assert state() == before
    assert answering("y", *shlex.split(line)).exit_code == 0
    assert state() != before


@pytest.fixture
def desktop(starter, tmp_path):
    """Another machine, whose diary is already in the sync folder."""
    with closing(Machine(starter.library, tmp_path / "desktop", tmp_path / "shared")) as machine:
        machine.log("Vertigo (1958)", "2024-03-01")
        machine.join()
        yield machine


@pytest.mark.parametrize(("answer", "is_synced", "is_merged"), [("", 0, 0), ("n", 0, 0), ("s", 1, 0), ("y", 1, 1)])
def test_joining_a_folder_asks_whose_diary_is_in_it(diary, run, desktop, answer, is_synced, is_merged):
    assert "Vertigo (1958)" in answering([answer], "sync", desktop.folder).stderr
    assert (str(desktop.folder) in run("sync", "--status")) == is_synced
    assert ("Vertigo" in run("export")) == bool(desktop.sync().received) == is_merged


@pytest.mark.parametrize(("answers", "received"), [("1y", ["Vertigo"]), ("2y", ["Memento"]), ("3", [])])
def test_joining_a_folder_of_several_diaries_asks_which(diary, run, starter, desktop, tmp_path, answers, received):
    with closing(Machine(starter.library, tmp_path / "friend", desktop.folder)) as friend:
        friend.log("Memento (2000)", "2024-03-01")
        friend.join(separate=True)
    assert answering(answers, "sync", desktop.folder).exit_code == 0
    assert [title for title in ("Vertigo", "Memento") if title in run("export")] == received
    assert str(desktop.folder) in run("sync", "--status")
