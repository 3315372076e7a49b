"""The diary, a list and a year in review are all saved in the same way."""

import sys
from pathlib import Path

import pytest

from engine.errors import FileInTheWayError
from engine.exporting.saving import save_file


@pytest.mark.parametrize("present", [b"", b"new"])
def test_a_file_with_nothing_to_lose_is_replaced(tmp_path, present):
    (path := tmp_path / "a.md").write_bytes(present)
    save_file(path, b"new", overwrite=False)
    assert path.read_bytes() == b"new"


def test_any_other_file_is_replaced_only_when_the_user_says_so(tmp_path):
    (path := tmp_path / "a.md").write_bytes(b"mine")
    with pytest.raises(FileInTheWayError):
        save_file(path, b"new", overwrite=False)
    assert path.read_bytes() == b"mine"
    save_file(path, b"new", overwrite=True)
    assert path.read_bytes() == b"new"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets few people make symbolic links")
def test_an_export_to_a_symbolic_link_keeps_the_link(run, tmp_path):
    (link := tmp_path / "link.json").symlink_to(tmp_path / "real.json")
    run("export", "--output", link)
    assert link.is_symlink()
    assert '"matinee"' in (tmp_path / "real.json").read_text()


def test_a_name_that_starts_with_a_tilde_is_an_ordinary_file(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("rate", "heat", 4)
    run("export", "--output", "~backup.csv")
    assert Path("~backup.csv").is_file()
    assert run("import", "~backup.csv", "--json")["already_there"] == 1
