import errno
import os
import shutil
import sqlite3
import stat
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from click.testing import CliRunner

from engine.errors import MatineeError
from engine.home import replacing, sqlite_uri
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import profile as profile_module
from engine.profiles.store.backup_schedule import BACKUP_DELAY, DAY
from engine.profiles.store.backups import KEPT_PER_REASON, Backups
from engine.profiles.store.profile import summarize_profile
from tests.engine.profiles.windows import window
from tests.support import ROOT, bring, films
from tui.cli import main
from tui.cli.root import matinee


def reasons(home):
    return sorted(each.reason for each in ProfileManager(home).backups("default"))


def rate(diarist, title, stars=4):
    return diarist.edits.rate(diarist.finder.exactly(title), stars)


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on."""

    def move(seconds):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + seconds)

    return move


def test_a_program_that_never_ends_cleanly_leaves_a_backup(home):
    script = """
import os
from engine.catalogue.film import Film
from engine.home import Home
from engine.profiles.store import writes
from engine.profiles.manage.profile_manager import ProfileManager
profile = ProfileManager(Home()).open()
with profile.change("Rated it"):
    writes.add_film(profile.db, Film("Heat"), stars=4)
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
    (backup,) = ProfileManager(home).backups("default")
    assert (backup.reason, summarize_profile(backup.path).last_change) == ("daily", "Rated it")


def test_an_app_left_open_makes_one_daily_backup_on_each_day_that_it_changes(diarist, home, later):
    rate(diarist, "heat")
    rate(diarist, "alien")
    assert reasons(home) == ["daily"]
    later(DAY + 1)
    diarist.profile.undo()
    assert reasons(home) == ["daily", "daily"]


def test_an_idle_app_backs_up_changes_that_have_waited_and_only_once(diarist, home, later):
    rate(diarist, "heat")
    rate(diarist, "alien")
    diarist.profile.back_up_if_due()
    assert reasons(home) == ["daily"]
    later(BACKUP_DELAY + 1)
    diarist.profile.back_up_if_due()
    later(BACKUP_DELAY + 1)
    diarist.profile.back_up_if_due()
    diarist.profile.back_up_changes()
    assert reasons(home) == ["daily", "latest"]
    assert summarize_profile(ProfileManager(home).backups("default")[0].path).films == 2


def test_the_next_launch_backs_up_what_a_killed_one_did_not(diarist, home, starter):
    rate(diarist, "heat")
    rate(diarist, "alien")
    for _ in range(2):
        with closing(window(home, starter)) as launch:
            launch.profile.back_up_if_due()
            launch.profile.back_up_changes()
        assert reasons(home) == ["daily", "latest"]


def test_a_large_profile_goes_on_changing_while_its_backup_is_written(diarist, home, monkeypatch):
    monkeypatch.setattr(profile_module, "MAX_FILMS_TO_WAIT_FOR", 0)
    disk_answers, fsync = threading.Event(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda handle: disk_answers.wait(20) and fsync(handle))
    rate(diarist, "heat")
    rate(diarist, "alien")
    assert reasons(home) == []
    disk_answers.set()
    diarist.close()
    assert reasons(home) == ["daily"]


def test_a_failed_backup_is_reported_and_retried_after_a_while(diarist, home, monkeypatch, later):
    tries = []

    def full(handle):
        tries.append(stat.S_ISREG(os.fstat(handle).st_mode))
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", full)
        for title in ("heat", "alien", "fargo"):
            rate(diarist, title)
            diarist.profile.back_up_if_due()
    assert (sum(tries), len(films(diarist)), list(home.backups.rglob("*.draft"))) == (1, 3, [])
    assert "is saved, but there is no backup" in diarist.profile.backup_error
    assert "No space left" in diarist.profile.backup_error
    later(BACKUP_DELAY + 1)
    diarist.profile.back_up_if_due()
    diarist.profile.back_up_changes()
    assert (reasons(home), diarist.profile.backup_error) == (["daily", "latest"], "")


def test_a_command_says_in_one_line_that_there_is_no_backup(run, home):
    home.backups.write_text("in the way")
    result = CliRunner().invoke(matinee, ["rate", "heat", "4"])
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 0 and "is saved, but there is no backup" in line and str(home.backups) in line
    assert run("export", "--json")["films"][0]["stars"] == 4


def test_an_import_goes_ahead_without_its_backup_and_says_so(diarist, home, tmp_path):
    home.backups.write_text("in the way")
    bring(diarist, tmp_path / "mine.csv", "Title,Year\nAlien,1979\n")
    assert list(films(diarist)) == ["Alien"]
    assert "no backup from before the import" in diarist.profile.backup_error
    diarist.profile.undo()
    assert not films(diarist)


def test_deleting_restoring_and_erasing_stop_if_they_cannot_back_up(run, refused, home, monkeypatch):
    run("rate", "heat", 4)
    run("rate", "alien", 4)
    before = {path: path.read_bytes() for path in home.folder.rglob("*.sqlite")}

    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    for words in (("delete", "default"), ("restore",), ("erase", "--yes")):
        assert "No space left" in refused("profile", *words)
    assert {path: path.read_bytes() for path in home.folder.rglob("*.sqlite")} == before


def test_backups_dated_in_the_future_neither_stop_nor_push_out_new_ones(diarist, home):
    folder = Backups(home, diarist.profile.path).prepare()
    for day in range(1, KEPT_PER_REASON + 1):
        shutil.copy(diarist.profile.path, folder / f"2999010{day}T000000.000000Z-daily.sqlite")
    rate(diarist, "heat")
    assert [summarize_profile(each.path).films for each in ProfileManager(home).backups("default")] == [0] * (
        KEPT_PER_REASON - 1
    ) + [1]


@pytest.mark.parametrize(
    "stray",
    [
        "diary-default/20279999T1Z-x.sqlite",
        "diary-default/20271399T000000.000000Z-daily.sqlite",
        "diary-default/20990101T000000.000000Z-daily.sync-conflict-20270101-1200-ABC.sqlite",
        "diary-default/20990101T000000.000000Z-daily.sqlite/file",
        "diary-other/1.txt",
        "diary-notes.txt",
    ],
)
def test_a_stray_file_among_the_backups_is_ignored(run, home, stray):
    run("rate", "heat", 4)
    listed = run("profile", "restore", "--list")
    (home.backups / stray).parent.mkdir(exist_ok=True)
    (home.backups / stray).write_text("x")
    assert run("profile", "restore", "--list") == listed
    run("rate", "alien", 4)
    assert run("profile", "list") == "* default\n"
    assert "1 film," in run("profile", "restore")


def test_a_commit_waits_for_the_disk(diarist):
    settings = [diarist.profile.db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "fullfsync")]
    assert settings == [3, 1]


@pytest.mark.skipif(os.name != "posix", reason="only POSIX can sync a folder")
def test_a_replaced_file_is_synced_before_its_rename_and_its_folder_after(tmp_path, monkeypatch):
    target, synced = tmp_path / "file", []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append((os.fstat(handle).st_ino, target.exists())))
    with replacing(target) as draft:
        draft.write_text("new")
    assert synced == [(target.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


def test_a_network_share_is_addressed_as_sqlite_wants():
    assert sqlite_uri(PureWindowsPath(r"\\server\share\a b#.sqlite")) == "file:////server/share/a%20b%23.sqlite?mode=rw"
    assert sqlite_uri(PureWindowsPath(r"C:\data\a.sqlite")) == "file:///C:/data/a.sqlite?mode=rw"


def test_no_statement_uses_returning_which_sqlite_3_34_does_not_have():
    assert [path.name for path in (ROOT / "engine").rglob("*.py") if "RETURNING" in path.read_text("utf-8")] == []


def test_an_error_that_is_not_corruption_is_named_and_moves_nothing_aside(run, refused, home, monkeypatch):
    run("rate", "heat", 4)
    path = home.profiles / "diary-default.sqlite"
    before, connect = path.read_bytes(), sqlite3.connect

    def on_a_server(place, *more, **options):
        place = place.replace("file://", "file://server") if path.name in str(place) else place
        return connect(place, *more, **options)

    monkeypatch.setattr(sqlite3, "connect", on_a_server)
    for words in (("rate", "alien", 4), ("profile", "restore"), ("profile", "delete", "default")):
        message = refused(*words)
        assert "invalid uri authority" in message and "damaged" not in message
    assert (path.read_bytes(), list(home.backups.rglob("*.damaged"))) == (before, [])


def test_a_statement_that_sqlite_rejects_is_not_called_damage(diarist):
    with pytest.raises(MatineeError, match="syntax error") as caught, diarist.profile.writing():
        diarist.profile.db.execute("SOMETHING NEWER")
    assert "damaged" not in str(caught.value)


def test_windows_passes_a_note_on_as_typed(run, monkeypatch):
    import click.core

    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.setattr(click.core, "os", Windows())
    monkeypatch.setattr("gc.set_threshold", lambda *limits: None)
    monkeypatch.setenv("PRICE", "expanded")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    monkeypatch.setattr(sys, "argv", ["matinee", "log", "heat", "--note", "~/ and $PRICE"])
    with pytest.raises(SystemExit):
        main()
    assert run("export", "--json")["films"][0]["viewings"][0]["note"] == "~/ and $PRICE"
