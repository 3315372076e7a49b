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
# mpv itself stops at each step's second and waits there, so a busy machine cannot make the viewer late.
VIEWER = """
local utils, is_waiting = require("mp.utils"), false

local function stop_at_next_step()
    return steps[1] and "set keep-open always; set end " .. steps[1].second or "set keep-open no; set end none"
end

local function once(condition, action)
    if condition() then action() else mp.add_timeout(0.01, function() once(condition, action) end) end
end

local function is_reported()
    local file = io.open(os.getenv("MATINEE_PLAYED_FILE"))
    local stop = file:read("*a"):match('.*"stop":([%d.]+)')
    file:close()
    return stop and tonumber(stop) > steps[1].second - 1
end

mp.add_hook("on_load", 10, function(hook)
    hook:defer()
    once(function() return not utils.file_info(hold_file) end, function() hook:cont() end)
end)

mp.set_property_bool("keep-open-pause", false)
if steps[1] then mp.command(stop_at_next_step()) end
mp.register_event("playback-restart", function()
    if not steps[1] or is_waiting then return end
    is_waiting = true
    local kills = steps[1].command:find("kill")
    once(function() return mp.get_property_bool("eof-reached") and (not kills or is_reported()) end, function()
        local command = table.remove(steps, 1).command
        is_waiting = false
        -- mpv plays nothing between the commands on one line.
        mp.command(kills and command or stop_at_next_step() .. "; " .. command)
    end)
end)
"""


@pytest.fixture(scope="session")
def tiny_film(build_once):
    """It lasts 100 seconds."""
    if not shutil.which("mpv"):
        pytest.skip("needs mpv")
    if b"lua" not in subprocess.run(["mpv", "--no-config", "-v", "--version"], capture_output=True).stdout:
        pytest.skip("needs an mpv that was built with Lua")

    def build(folder):
        folder.mkdir()
        picture, output = "av://lavfi:color=s=16x16:r=2:d=100", f"--o={folder / 'film.mkv'}"
        subprocess.run(["mpv", "--no-config", "--really-quiet", picture, output, "--ovc=ffv1"], check=True)

    return build_once("tiny-film", build) / "film.mkv"


class Cinema:
    """A source called nas that has Heat, and a player for its films."""

    def __init__(self, home, folder, film, monkeypatch):
        self.folder, self._film, self._monkeypatch = folder / "nas", film, monkeypatch
        self.home, self._scratch, self._hold_file = home, folder, folder / "held"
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

    def use_mpv(self, options="--untimed", *, at=(), held=False):
        """`at` has pairs of a second of the film, and a command that the viewer gives mpv then.

        A `held` film does not start until `release` is called.
        """
        script = self._scratch / "viewer.lua"
        steps = ", ".join(f"{{second = {second}, command = '{command}'}}" for second, command in at)
        script.write_text(f"local steps, hold_file = {{{steps}}}, [[{self._hold_file}]]\n{VIEWER}")
        self._hold_file.touch() if held else self.release()
        self._monkeypatch.setenv("MATINEE_PLAYER", f'{MPV} {options} "--script={script}"')

    def release(self):
        self._hold_file.unlink(missing_ok=True)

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
    yield made
    made.release()


@pytest.fixture
def without_mpv(home, tmp_path, monkeypatch):
    """The same with empty files, for tests that can run where mpv is not installed."""
    (tmp_path / "empty").touch()
    return Cinema(home, tmp_path, tmp_path / "empty", monkeypatch)
