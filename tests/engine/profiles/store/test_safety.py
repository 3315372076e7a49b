import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import MatineeError
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import schema
from engine.profiles.store.backups import KEPT_PER_REASON
from engine.profiles.viewing import Viewing
from tests.support import COMMAND, ROOT, exported, films, holds, process

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, limits or fork")


@pytest.fixture
def path(run, home):
    run("rate", "heat", 4)
    run("log", "alien", "--note", "words " * 3000)
    return home.profiles / "diary-default.sqlite"


def stored_part(export):
    """Without what the catalogue says of each film, which follows the rules of matching."""
    listed = {"year", "genres", "imdb", "movielens", "directors", "runtime"}
    return export | {"films": [{name: film[name] for name in film.keys() - listed} for film in export["films"]]}


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_profile_of_each_released_schema_version_opens_whole(run, home, version):
    fixture = ROOT / f"tests/fixtures/profile-v{version}"
    shutil.copy(fixture.with_suffix(".sqlite"), home.prepare(home.profiles) / "diary-default.sqlite")
    expected = json.loads(fixture.with_suffix(".json").read_text("utf-8"))
    assert holds(run("export", "--json"), stored_part(expected))
    assert run("undo").startswith("Undid: ")


def test_a_migration_is_backed_up_first_and_is_all_or_nothing(path, run, refused, monkeypatch):
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("DELETE FROM viewings", "NOT SQL")))
    refused("export")
    monkeypatch.setattr(schema, "MIGRATIONS", (*released, ("CREATE TABLE later (x)",)))
    assert len(run("export", "--json")["films"][1]["viewings"]) == 1
    assert "(migration)" in run("profile", "restore", "--list")


def test_a_profile_from_a_newer_version_is_refused_untouched(path, refused):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    for words in (("rate", "heat", 1), ("export",), ("profile", "restore"), ("profile", "delete", "default")):
        assert "newer Matinee" in refused(*words)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: b"x" * 100 + data[100:],
        lambda data: data[:8192] + bytes(len(data) - 8192),
    ],
)
def test_a_damaged_profile_is_never_empty_or_overwritten_and_one_command_restores_it(path, run, refused, home, damage):
    whole = run("export", "--json")
    path.write_bytes(broken := damage(path.read_bytes()))
    for words in (("rate", "fargo", 5), ("export",), ("recommend",), ("undo",)):
        assert "matinee profile restore" in refused(*words)
    assert path.read_bytes() == broken
    run("profile", "restore")
    assert run("export", "--json") == whole
    assert [each.read_bytes() for each in home.backups.rglob("*.damaged")] == [broken]


def test_backups_rotate_and_there_is_one_before_an_import(run, home, tmp_path):
    for stars in range(1, 11):
        run("rate", "heat", stars / 2)
    assert [each.reason for each in ProfileManager(home).backups("default")].count("latest") == KEPT_PER_REASON
    (tmp_path / "mine.csv").write_text("Title,Year\nAlien,1979\n")
    run("import", tmp_path / "mine.csv")
    assert "(import)" in run("profile", "restore")
    assert [film["title"] for film in run("export", "--json")["films"]] == ["Heat"]


def test_profiles_are_added_renamed_deleted_and_restored(run, refused):
    run("rate", "heat", 4)
    run("profile", "add", "Film club")
    run("rate", "alien", 5, "--profile", "film CLUB")
    assert "already" in refused("profile", "add", "FILM club")
    run("profile", "use", "Film club")
    run("profile", "rename", "Film club", "Club")
    assert run("profile", "list", "--json") == [{"name": "Club", "in_use": True}, {"name": "default", "in_use": False}]
    run("profile", "delete", "Club")
    assert "no profile called “Club”" in refused("export", "--profile", "Club")
    run("profile", "restore", "Club")
    assert [film["title"] for film in run("export", "--profile", "Club", "--json")["films"]] == ["Alien"]


@given(st.text(max_size=60) | st.sampled_from(["../../x", "..", "/etc/x", "C:\\x", "CON", "a%2Fb", "x?mode=ro", "[/]"]))
def test_no_name_reaches_outside_the_folder(empty_home, tmp_path, name):
    shutil.rmtree(empty_home.folder, ignore_errors=True)
    profile_manager = ProfileManager(empty_home)
    try:
        name = profile_manager.add(name)
    except MatineeError:
        return
    assert name in profile_manager.names()
    assert {each.parent for each in tmp_path.rglob("*.sqlite")} == {empty_home.profiles}


@posix
def test_profiles_backups_and_exports_are_readable_only_by_their_owner(path, run, home, tmp_path):
    run("export", "--output", tmp_path / "out.json")
    for each in (path, tmp_path / "out.json", home.profiles, *home.backups.rglob("*")):
        assert not each.stat().st_mode & 0o077


@pytest.mark.parametrize(
    ("pragma", "cause"), [("max_page_count = 1", "disk is full"), ("query_only = ON", "read-only")]
)
def test_a_failed_write_says_why_and_shows_nothing_as_saved(diarist, pragma, cause):
    heat = diarist.finder.exactly("heat")
    diarist.edits.rate(heat, 4)
    diarist.profile.db.execute(f"PRAGMA {pragma}")
    with pytest.raises(MatineeError, match=f"Nothing was saved.*{cause}"):
        diarist.edits.log(heat, Viewing(None, 1, "x" * 100_000))
    assert not diarist.linked.record(heat).viewings
    assert films(diarist)["Heat"]["viewings"] == []


@posix
def test_a_file_that_cannot_grow_gives_a_message(path, run):
    import resource

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size,) * 2)

    before = run("export", "--json")
    result = process("log", "fargo", "--note", "x" * 100_000, preexec_fn=limit)
    assert (result.returncode, result.stdout) == (1, "")
    assert "Nothing was saved" in result.stderr
    assert run("export", "--json") == before


@posix
def test_writing_to_a_profile_that_was_deleted_meanwhile_is_not_called_saved(diarist, home):
    diarist.edits.rate(diarist.finder.exactly("heat"), 4)
    ProfileManager(home).delete("default")
    with pytest.raises(MatineeError, match="Nothing was saved"):
        diarist.edits.rate(diarist.finder.exactly("alien"), 4)


def test_many_commands_at_once_lose_nothing(home, diarist):
    jobs = [
        subprocess.Popen([*COMMAND, "log", "heat", "--note", str(number)], cwd=ROOT, stdout=subprocess.DEVNULL)
        for number in range(8)
    ]
    assert [job.wait() for job in jobs] == [0] * 8
    (heat,) = exported(diarist)["films"]
    assert sorted(viewing["note"] for viewing in heat["viewings"]) == list("01234567")


@posix
@pytest.mark.parametrize("job", ["rate", "import", "undo", "migrate"])
def test_a_kill_at_any_moment_keeps_what_was_confirmed_and_leaves_nothing_half_done(home, job):
    script = [sys.executable, "-m", "tests.engine.profiles.killing", job, "75", str(random.Random(job).random())]
    result = subprocess.run(
        script, capture_output=True, text=True, cwd=ROOT, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    )
    assert result.returncode == 0, result.stderr
    # The test proves nothing unless some kills came during a transaction and some after it.
    counts = json.loads(result.stdout)
    assert counts["interrupted"] > 0 < counts["finished"]


def test_a_profile_whose_file_has_gone_is_not_opened_as_empty(path, run, refused):
    path.unlink()
    assert "is missing" in refused("rate", "fargo", 5)
    assert "2 films" in run("profile", "restore")
