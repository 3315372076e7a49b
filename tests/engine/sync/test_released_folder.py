"""A sync folder, and a profile that has joined it, as the first release with syncing wrote them."""

import json
import re
import shutil
from pathlib import Path

import pytest

from engine.profiles.store.names import path_for_name
from engine.session.erasing import Erasure
from tests.engine.sync.machines import decompressed, edit, settle
from tests.support import exported

FIXTURE = Path(__file__).parents[2] / "fixtures" / "sync-v2"
LAPTOP_ID = "f429dd49cc"


def contents(diary):
    """Row numbers and the order of films differ between machines, so they are left out."""
    viewing_fields = ("date", "stars", "note", "tags", "source")
    films = {
        film["title"]: (
            [film[name] for name in ("stars", "liked", "watchlist", "lists")],
            [[viewing[name] for name in viewing_fields] for viewing in film["viewings"]],
        )
        for film in diary["films"]
    }
    return films, [(each["name"], each["description"]) for each in diary["lists"]]


@pytest.fixture
def laptop(machine):
    laptop = machine()
    shutil.copytree(FIXTURE / "folder", laptop.folder)
    laptop.close()
    shutil.copy(FIXTURE / "laptop.sqlite", path_for_name(laptop.home, "default"))
    membership = [str(laptop.folder / "diary-default"), LAPTOP_ID, laptop.home.folder.stat().st_ino, None]
    laptop.home.remember_personal("sync", {"default": membership})
    laptop.reopen()
    return laptop


def test_a_new_machine_gets_the_whole_diary(machine):
    new = machine()
    shutil.copytree(FIXTURE / "folder", new.folder)
    new.join()
    assert contents(exported(new)) == contents(json.loads((FIXTURE / "diary.json").read_text("utf-8")))
    assert sorted(new.record("Fargo (1996)").viewings[0].note.split("\n\n")) == ["Oh yah", "Wood chipper"]
    assert new.record("The Matrix (1999)").viewings == ()
    assert sorted(each.name for each in new.syncing.status().machines) == ["desktop", "laptop"]


def test_the_joined_profile_goes_on_syncing(laptop, machine):
    before = laptop.diary()
    synced = laptop.sync()
    assert (synced.received, synced.notices, synced.problems, laptop.diary()) == ((), (), (), before)
    new = machine()
    new.join()
    new.log("Heat (1995)", "2024-06-01", "Again")
    laptop.edits.delete_viewing(laptop.film("Jaws (1975)"), laptop.record("Jaws (1975)").viewings[0])
    settle(laptop, new)
    assert (len(laptop.record("Heat (1995)").viewings), new.record("Jaws (1975)").viewings) == (2, ())


def test_erasing_reaches_what_the_release_wrote(laptop, machine):
    offline = machine()
    offline.join()
    laptop.sync()
    laptop.edits.delete_viewing(laptop.film("Jaws (1975)"), laptop.record("Jaws (1975)").viewings[0])
    Erasure(laptop.home, None).carry_out()
    edit(offline, "Jaws (1975)", tags=("holiday",))
    offline.sync(receive=False)
    settle(laptop, offline)
    assert offline.record("Jaws (1975)").viewings == ()
    for path in (*laptop.home.folder.rglob("*.sqlite"), *laptop.own_files(), *offline.own_files()):
        assert not re.search(b"beach|summer", decompressed(path))


def test_undo_skips_the_syncs_in_the_released_history(laptop):
    assert laptop.profile.undo().label.startswith("Rated Jaws")
    assert (laptop.record("Jaws (1975)").stars, laptop.record("Alien (1979)").stars) == (4, 4)
