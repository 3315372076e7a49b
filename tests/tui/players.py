"""A real mpv with no window, a tiny film for it, and a program that stands in for any other player or a browser."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine.sources.adapter import Item, Listing
from engine.sources.folder.adapter import Folder
from tests.support import add_source

MPV = "mpv --no-config --really-quiet --vo=null --ao=null"


@pytest.fixture(scope="session")
def tiny_film(build_once):
    """It lasts 100 seconds."""
    if not shutil.which("mpv"):
        pytest.skip("needs mpv")

    def build(folder):
        folder.mkdir()
        picture, output = "av://lavfi:color=s=16x16:r=2:d=100", f"--o={folder / 'film.mkv'}"
        subprocess.run(["mpv", "--no-config", "--really-quiet", picture, output, "--ovc=ffv1"], check=True)

    return build_once("tiny-film", build) / "film.mkv"


class Cinema:
    """A source called nas that has Heat, and a player for its films."""

    def __init__(self, home, folder, film, monkeypatch):
        self.folder, self._film, self._monkeypatch = folder / "nas", film, monkeypatch
        self.home, self._scratch = home, folder
        self.add("Heat (1995).mkv")

    def add(self, *names):
        for name in names:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self._film, self.folder / name)
        add_source(self.folder)

    def list_as(self, film, *paths, page=None):
        """Make the source list one film as a server would."""
        self._monkeypatch.setattr(Folder, "list_items", lambda *_: Listing([Item("1", film, paths, page)]))
        self.folder.mkdir(exist_ok=True)
        add_source(self.folder)

    def use_mpv(self, options="--untimed", *, at=()):
        """`at` has pairs of a second of the film, and a command that the viewer gives mpv then."""
        script = self._scratch / "viewer.lua"
        steps = ", ".join(f"{{{second}, '{command}'}}" for second, command in at)
        script.write_text(f"""
            local steps, is_seeking = {{{steps}}}, false
            mp.register_event("playback-restart", function() is_seeking = false end)
            mp.observe_property("time-pos", "number", function(_, now)
                if now and steps[1] and now >= steps[1][1] and not is_seeking then
                    is_seeking = steps[1][2]:find("^seek")
                    mp.command(table.remove(steps, 1)[2])
                end
            end)""")
        self._monkeypatch.setenv("MATINEE_PLAYER", f'{MPV} {options} "--script={script}"')

    def use_another_player(self, name="my player.py"):
        """Returns a function that gives the arguments that it was started with."""
        program, seen = self._scratch / name, self._scratch / "arguments.json"
        program.write_text(f"import json, sys\njson.dump(sys.argv[1:], open({str(seen)!r}, 'w'))")
        self._monkeypatch.setenv("MATINEE_PLAYER", f'"{sys.executable}" "{program}" --full')
        return lambda: json.loads(Path(seen).read_text())


@pytest.fixture
def cinema(home, tmp_path, tiny_film, monkeypatch):
    made = Cinema(home, tmp_path, tiny_film, monkeypatch)
    made.use_mpv()
    return made


@pytest.fixture
def without_mpv(home, tmp_path, monkeypatch):
    """The same with empty files, for tests that can run where mpv is not installed."""
    (tmp_path / "empty").touch()
    return Cinema(home, tmp_path, tmp_path / "empty", monkeypatch)
