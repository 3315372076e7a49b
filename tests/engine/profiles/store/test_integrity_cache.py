"""When a large profile is checked."""

import sqlite3
import time
from contextlib import closing

import pytest

from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import backups, integrity_cache, profile, profile_file
from engine.profiles.store.backup_schedule import DAY


@pytest.fixture
def checks(run, monkeypatch):
    """What has been checked since a first command on a profile that counts as large."""
    monkeypatch.setattr(integrity_cache, "MIN_CACHED_BYTES", 0)
    run("log", "alien", "--note", "words " * 3000)
    made, check = [], profile_file.check_integrity
    monkeypatch.setattr(profile_file, "check_integrity", lambda *what: made.append("profile") or check(*what))
    monkeypatch.setattr(backups, "check_integrity", lambda *what: made.append("copy") or check(*what))
    return made


def test_a_check_is_reused_across_commands_and_each_still_leaves_a_backup(checks, run, home):
    run("rate", "heat", 4)
    run("rate", "fargo", 4)
    assert checks == []
    assert [profile.summarize_profile(each.path).films for each in ProfileManager(home).backups("default")[:2]] == [
        3,
        2,
    ]


@pytest.mark.parametrize(("seconds", "expected"), [(DAY + 1, ["profile", "copy"]), (-60, ["profile"])])
def test_a_check_expires_after_a_day_or_if_it_is_dated_in_the_future(checks, run, monkeypatch, seconds, expected):
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + seconds)
    run("rate", "heat", 4)
    assert checks[: len(expected)] == expected


@pytest.mark.parametrize("setting", ["", "[]", '{"diary-default.sqlite": {"at": "x", "state": 1}}'])
def test_a_check_is_repeated_if_the_cache_cannot_be_read(checks, run, home, setting):
    (home.folder / "settings/checked.json").write_text(setting)
    run("rate", "heat", 4)
    assert checks == ["profile"]


def test_the_backup_has_what_a_write_ahead_log_holds(checks, run, home):
    with closing(sqlite3.connect(home.profiles / "diary-default.sqlite")) as other:
        other.execute("PRAGMA journal_mode = WAL")
        other.execute("SELECT * FROM meta").fetchall()
        run("rate", "heat", 4)
        assert profile.summarize_profile(ProfileManager(home).backups("default")[0].path).films == 2


def corrupt_a_table(path, db):
    (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = 'imported'").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


@pytest.mark.parametrize("goes_on_writing", [False, True])
def test_damage_by_another_program_is_found_even_in_a_table_that_is_not_read(checks, refused, home, goes_on_writing):
    opened = ProfileManager(home).open()
    with opened.writing():
        pass
    time.sleep(0.02)  # file times are coarse
    corrupt_a_table(opened.path, opened.db)
    if goes_on_writing:
        with opened.writing():
            opened.db.execute("REPLACE INTO meta VALUES ('something', 'new')")
    opened.close()
    before = opened.path.read_bytes()
    assert "is damaged" in refused("rate", "heat", 4)
    assert opened.path.read_bytes() == before
