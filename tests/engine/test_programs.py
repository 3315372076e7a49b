import json
import os
import subprocess
import sys

import pytest

from engine.errors import MatineeError
from engine.programs import runnable, split_command

PRINT_ARGUMENTS = "import json, sys; print(json.dumps(sys.argv[1:]))"


@pytest.fixture
def program(tmp_path):
    """A script that prints its arguments, in a folder with a space in its name. On Windows it is a batch file."""
    path = tmp_path / "My Programs" / ("show.cmd" if os.name == "nt" else "show")
    path.parent.mkdir()
    start, arguments = ("@", "%*") if os.name == "nt" else ("#!/bin/sh\n", '"$@"')
    path.write_text(f'{start}"{sys.executable}" -S -c "{PRINT_ARGUMENTS}" {arguments}\n', "utf-8")
    path.chmod(0o700)
    return path


def arguments_received(typed, *more):
    return json.loads(subprocess.check_output(runnable([*split_command(typed, "The editor"), *more])))


def test_a_path_with_spaces_works_with_or_without_quotes(program):
    assert arguments_received(f'"{program}" --wait "two words"') == ["--wait", "two words"]
    assert arguments_received(str(program), "note.md") == ["note.md"]


def test_a_program_is_found_by_its_name_alone(program, monkeypatch):
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    assert arguments_received("show --wait") == ["--wait"]


@pytest.mark.parametrize("name", ["Tom&Jerry.mkv", "-Heat (1995).mkv", "It's #1.mkv"])
def test_a_file_name_arrives_unchanged(program, name):
    assert arguments_received(str(program), name) == [name]


def test_an_unclosed_quote_is_explained():
    with pytest.raises(MatineeError, match=r"The editor's command.*No closing quotation"):
        split_command('"code --wait', "The editor")
