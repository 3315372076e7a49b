import json
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

import pytest

from engine.errors import MatineeError
from engine.profiles.manage.profile_manager import ProfileManager
from tests.engine.profiles.windows import form, log, notes, typed, window
from tests.support import ROOT, holds, moves_an_open_file

RELEASED = ROOT / "tests/fixtures/home-v1"


def titles(run, *words):
    return [film["title"] for film in run("export", "--json", *words)["films"]]


@pytest.fixture
def released(home):
    """A home made by the first release, and what that release exported from each profile and backup."""
    shutil.copytree(RELEASED, home.folder, dirs_exist_ok=True)
    return json.loads(RELEASED.with_suffix(".json").read_text("utf-8"))


def test_a_home_of_the_first_release_opens_whole_and_undoes(released, run, home, starter):
    assert run("profile", "list") == "  default\n* Film club\nDeleted, and can be restored: Guest\n"
    for name, expected in released["profiles"].items():
        assert holds(run("export", "--json", "--profile", name), expected)
    with closing(window(home, starter, "default")) as diarist:
        assert form(diarist, "heat", 0).load()["note"] == "The diner scene, and the airport"
        assert form(diarist, "vertigo").load()["note"] == "Half a thought"
        assert diarist.profile.undo(redo=True).label.startswith("Rated Toy Story")
        undone = []
        while diarist.profile.next_change():
            undone.append(diarist.profile.undo().label)
        assert (len(undone), undone[-2], diarist.profile.records) == (8, "Imported old diary.csv", {})


def test_every_backup_of_the_first_release_restores(released, run, home):
    profile_manager = ProfileManager(home)
    backups = [(name, each) for name in ("default", "Film club", "Guest") for each in profile_manager.backups(name)]
    assert sorted(each.path.name for _, each in backups) == sorted(released["backups"])
    for name, backup in backups:
        run("profile", "restore", name, "--backup", profile_manager.backups(name).index(backup) + 1)
        assert holds(run("export", "--json", "--profile", name), released["backups"][backup.path.name])


@pytest.fixture
def stale_journal(run, home, tmp_path):
    """The bytes of the journal that a large write leaves when it is killed."""
    run("log", "heat", "--note", "first")
    run("log", "alien", "--note", "long " * 20_000)
    path = shutil.copy(home.profiles / "diary-default.sqlite", tmp_path / "copy")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("BEGIN")
        db.execute("UPDATE viewings SET note = note || zeroblob(900000)")
        return Path(f"{path}-journal").read_bytes()


@pytest.mark.parametrize("arrival", ["restore", "add", "rename"])
def test_a_stale_journal_never_touches_the_next_file_of_its_name(run, home, stale_journal, arrival):
    run("profile", "add", "other")
    run("rate", "fargo", 3, "--profile", "other")
    (home.profiles / "diary-default.sqlite").unlink()
    (home.profiles / "diary-default.sqlite-journal").write_bytes(stale_journal)
    words, expected = {
        "restore": (("default", "--backup", 3), ["Heat"]),
        "add": (("default",), []),
        "rename": (("other", "default"), ["Fargo"]),
    }[arrival]
    run("profile", arrival, *words)
    run("rate", "casino", 4, "--profile", "default")
    assert titles(run, "--profile", "default") == [*expected, "Casino"]
    assert [each.read_bytes() for each in home.backups.rglob("*-journal")] == [stale_journal]


def test_an_open_window_sees_a_restore_and_goes_on_working(diarist, home):
    log(diarist, "heat", "kept")
    log(diarist, "alien", "dropped")
    ProfileManager(home).restore()
    assert diarist.profile.refresh() and diarist.profile.was_restored and not diarist.profile.moved()
    log(diarist, "fargo", "after")
    assert notes(diarist) == {"Heat": ["kept"], "Fargo": ["after"]}
    diarist.profile.undo()
    assert notes(diarist) == {"Heat": ["kept"]}
    ProfileManager(home).restore(number=1)
    assert notes(diarist) == {"Heat": ["kept"], "Alien": ["dropped"]}


def test_drafts_survive_a_restore_even_if_it_removes_their_entries(diarist, home):
    log(diarist, "heat", "kept")
    log(diarist, "heat", "dropped")
    log(diarist, "alien", "dropped")
    form(diarist, "heat", 0).save(typed("one"))
    form(diarist, "heat", 1).save(typed("two"))
    form(diarist, "alien", 0).save(typed("three"))
    form(diarist, "fargo").save(typed("four"))
    ProfileManager(home).restore()
    forms = [form(diarist, "heat", 0), form(diarist, "heat"), form(diarist, "alien"), form(diarist, "fargo")]
    assert [each.load()["note"] for each in forms] == ["one", "two", "three", "four"]


@pytest.mark.parametrize("fate", ["whole", "damaged", "lost", "deleted"])
@moves_an_open_file
def test_a_form_left_open_during_a_restore_is_not_saved_to_another_entry(diarist, home, starter, fate):
    log(diarist, "heat", "first")
    heat, viewing = log(diarist, "heat", "second", date="2020-01-01")
    own, own_viewing = log(diarist, "Our Wedding (2019)", "ours")
    if fate == "damaged":
        diarist.profile.path.write_bytes(b"x" * 5000)
    elif fate == "lost":
        diarist.profile.path.unlink()
    elif fate == "deleted":
        ProfileManager(home).delete("default")
    ProfileManager(home).restore("default", len(ProfileManager(home).backups("default")))
    with closing(window(home, starter)) as other:
        log(other, "heat", "elsewhere")
        log(other, "Their Holiday (2018)", "theirs")
    with pytest.raises(MatineeError, match="no longer"):
        diarist.edits.delete_viewing(heat, viewing)
    diarist.edits.log(heat, replace(viewing, note="second, edited"), viewing)
    diarist.edits.log(own, replace(own_viewing, note="ours, edited"), own_viewing)
    assert notes(diarist) == {
        "Heat": ["first", "elsewhere", "second, edited"],
        "Their Holiday": ["theirs"],
        "Our Wedding": ["ours, edited"],
    }


def test_an_own_film_is_known_by_its_id_only_while_that_is_the_same_film(diarist):
    own, viewing = log(diarist, "Our Weding (2019)", "ours")
    diarist.edits.retitle(own, replace(own, title="Our Wedding"))
    diarist.edits.log(own, replace(viewing, note="edited"), viewing)
    diarist.edits.log(replace(own, title="Another"), replace(viewing, note="other"), viewing)
    assert notes(diarist) == {"Our Wedding": ["edited"], "Another": ["other"]}


@moves_an_open_file
def test_a_form_left_open_over_a_rename_saves_to_the_renamed_profile(diarist, home, starter):
    heat, viewing = log(diarist, "heat", "first")
    drafts = form(diarist, "fargo")
    ProfileManager(home).rename("default", "Me")
    ProfileManager(home).add("default")
    assert diarist.profile.moved()
    drafts.save(typed("half"))
    diarist.edits.log(heat, replace(viewing, note="edited"), viewing)
    diarist.profile.back_up_changes()
    assert (diarist.profile.name, ProfileManager(home).backups("default")) == ("Me", [])
    with closing(window(home, starter, "Me")) as renamed, closing(window(home, starter, "default")) as new:
        assert (notes(renamed), form(renamed, "fargo").load()["note"], notes(new)) == ({"Heat": ["edited"]}, "half", {})


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("default.sync-conflict-20270101-1200-ABC",) * 2,
        ("default (the laptop in the hall's conflicted copy 2027-01-01 120000)",) * 2,
        ("Zoe\u0308", "Zoë"),
        ("100% mine",) * 2,
        ("%64efault", "default (2)"),
        ("a%0Ab%FF", "a b\ufffd"),
        ("", "unnamed"),
    ],
)
def test_a_copy_that_something_else_named_is_a_profile_like_any_other(run, home, stem, name):
    run("rate", "heat", 4)
    shutil.copy(home.profiles / "diary-default.sqlite", home.profiles / f"diary-{stem}.sqlite")
    run("rate", "alien", 4, "--profile", name)
    run("profile", "use", name)
    assert sorted(each["name"] for each in run("profile", "list", "--json")) == sorted(["default", name])
    assert (titles(run), titles(run, "--profile", "default")) == (["Heat", "Alien"], ["Heat"])
    run("profile", "delete", name)
    run("profile", "restore", name)
    run("profile", "rename", name, "Laptop")
    assert titles(run, "--profile", "Laptop") == ["Heat", "Alien"]
    assert run("profile", "list") == "  default\n* Laptop\n"


@pytest.fixture
def like_windows(monkeypatch):
    """Refuses to rename, replace or delete a file that this process has open."""
    if not Path("/proc/self/fd").is_dir():
        pytest.skip("needs /proc to see which files are open")

    def is_open(path):
        for handle in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                if handle.samefile(path):
                    return True
        return False

    def refusing(act):
        def guarded(*paths, **options):
            if any(map(is_open, paths)):
                raise PermissionError(13, "The process cannot access the file because it is being used")
            return act(*paths, **options)

        return guarded

    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(Path, name, refusing(getattr(Path, name)))


def everything(home):
    return sorted(path for path in home.folder.rglob("*") if path.is_file())


def test_windows_refuses_to_move_an_open_profile_and_nothing_is_half_done(diarist, run, refused, home, like_windows):
    log(diarist, "heat", "first")
    run("profile", "use", "default")
    before = everything(home)
    for words in (("rename", "default", "Me"), ("delete", "default")):
        assert "Nothing was changed. If it is open in another window" in refused("profile", *words)
        assert everything(home) == before
    log(diarist, "alien", "second")
    diarist.close()
    run("profile", "rename", "default", "Me")
    run("profile", "delete", "Me")
    run("profile", "restore", "Me")
    assert titles(run, "--profile", "Me") == ["Heat", "Alien"]


def test_windows_restores_and_erases_a_profile_that_is_open(diarist, run, like_windows):
    log(diarist, "heat", "first")
    log(diarist, "alien", "second")
    run("profile", "restore")
    run("profile", "erase", "--yes")
    assert notes(diarist) == {"Heat": ["first"]}


def test_windows_keeps_a_damaged_profile_in_place_while_it_is_open(diarist, run, refused, home, like_windows):
    log(diarist, "heat", "first")
    diarist.profile.path.write_bytes(b"x" * 5000)
    before = everything(home)
    assert "open in another window" in refused("profile", "restore")
    assert everything(home) == before
    diarist.close()
    assert "1 film," in run("profile", "restore")


def test_a_rename_is_rolled_back_if_a_backup_cannot_be_moved(run, refused, home, like_windows):
    run("rate", "heat", 4)
    before = everything(home)
    with ProfileManager(home).backups("default")[-1].path.open("rb"):
        assert "Nothing was changed" in refused("profile", "rename", "default", "Me")
    assert (everything(home), run("profile", "list")) == (before, "* default\n")
