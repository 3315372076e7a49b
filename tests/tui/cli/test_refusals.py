"""A command that cannot be carried out names the cause and changes nothing."""

import json
import shlex
import zipfile

import pytest


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("diary delete", "--query"),
        ("diary collect Nowhere title:heat --off", "Nowhere"),
        ("tag add loud title:heat --id 1", "not both"),
        ("mark heat liked --dry-run", "--dry-run"),
        ("export --format letterboxd --since none", "--since"),
        ("export --output diary.xlsx", "workbook"),
        ("data remove ml-1m", "not installed"),
        ("data remove starter", "in use"),
        ("data get imdb --own-films", "--own-films"),
        ("guest forget nobody --yes", "nobody"),
        ("profile restore nobody", "nobody"),
        ("profile restore default --backup 99", "99"),
        ("sync --undo --leave", "only one"),
        ("sync --separate", "FOLDER"),
        ("sync --leave", "not synced"),
        ("sync missing/folder", "missing"),
        ("follow --stop", "nobody"),
    ],
)
def test_a_mistaken_command(diary, run, refused, tmp_path, monkeypatch, line, cause):
    monkeypatch.chdir(tmp_path)
    before = run("export"), run("data", "list")
    assert cause in refused(*shlex.split(line))
    assert (run("export"), run("data", "list")) == before


@pytest.mark.parametrize(("editor", "cause"), [("", "VISUAL"), ("vi '", "vi '"), ("no-such-editor", "no-such-editor")])
def test_an_editor_that_cannot_be_started(diary, run, refused, monkeypatch, editor, cause):
    monkeypatch.setenv("VISUAL", editor)
    monkeypatch.delenv("EDITOR", raising=False)
    before = run("export")
    assert cause in refused("log", "casino", "--editor")
    assert run("export") == before


def test_an_export_from_a_newer_matinee(diary, run, refused, tmp_path):
    (tmp_path / "newer.json").write_text(json.dumps(run("export", "--json") | {"matinee": 99}))
    run("profile", "add", "empty")
    assert "newer" in refused("import", tmp_path / "newer.json", "--profile", "empty")
    assert run("export", "--json", "--profile", "empty")["films"] == []


def test_a_damaged_workbook(home, refused, tmp_path):
    with zipfile.ZipFile(tmp_path / "log.xlsx", "w") as archive:
        for name in ("[Content_Types].xml", "xl/workbook.xml"):
            archive.writestr(name, "<cut short")
    assert "log.xlsx is a damaged workbook" in refused("import", tmp_path / "log.xlsx")


def test_a_restore_when_every_backup_is_damaged(diary, run, refused):
    before = run("export")
    for backup in diary.backups.rglob("*.sqlite"):
        backup.write_bytes(b"garbled" * 1000)
    assert "damaged" in refused("profile", "restore", "default")
    assert run("export") == before
