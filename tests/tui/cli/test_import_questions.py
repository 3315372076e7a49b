"""The questions that `matinee import` asks at a terminal."""

import pytest
from click.testing import CliRunner

from tui.cli.root import matinee

COUPLE = "Film,Year,Anna,Ben,Date\nHeat,1995,8,6,01/02/2024\n"


@pytest.fixture
def answer(home, monkeypatch):
    """Run the import as if at a terminal, typing `keys`."""
    monkeypatch.setattr("tui.cli.commands.import_history.is_terminal", lambda: True)
    return lambda keys, *words: CliRunner().invoke(matinee, ["import", *map(str, words)], input=keys)


def test_each_question_is_asked_in_turn_and_the_import_goes_on(answer, run, tmp_path):
    (path := tmp_path / "ours.csv").write_text(COUPLE)
    result = answer("\n9\n2\n2\n", path)
    assert result.exit_code == 0, result.output
    assert "2. Ben: 6" in result.output
    assert "Heat (1995) · ★★★ · 2024-01-02" in result.output
    assert "Heat" in run("diary", "list")


def test_stopping_at_a_question_imports_nothing(answer, run, tmp_path):
    (path := tmp_path / "ours.csv").write_text(COUPLE)
    assert answer("2\n", path).exit_code == 1
    assert "Heat" not in run("diary", "list")


def test_json_output_gets_the_error_instead_of_a_question(answer, tmp_path):
    (path := tmp_path / "ours.csv").write_text(COUPLE)
    result = answer("2\n2\n", path, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--column rating=Ben" in result.stderr
