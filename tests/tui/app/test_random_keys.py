"""Whatever is pressed, the app goes on, and the diary can be put back."""

import random
from contextlib import closing

import pytest

from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import draft_rows
from tests.tui.driver import NAMED, running
from tui.model.actions import ACTIONS, SCREENS

# These quit, reach outside the diary, or swap it for another.
LEFT_OUT = ("quit", "get_data", "profiles", "export", "palette", "import", "sheet", "sync", "follow")
KEYS = [key for action in ACTIONS.values() if action.name not in LEFT_OUT for key in action.keys]
KEYS += [*NAMED, "heat", "the", *["enter", "escape", "]", "tab"] * 5]


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda address: True)


@pytest.mark.parametrize(("start", "seed"), [("diary", 0), ("diary", 1), ("home", 2)])
async def test_thousands_of_random_keys_never_crash_and_can_all_be_undone(request, run, start, seed):
    home, rng = request.getfixturevalue(start), random.Random(seed)
    before, visited = run("export", "--json"), set()
    with closing(ProfileManager(home).open()) as profile:
        # An earlier change must not be undone and then replaced, which no redo could bring back.
        profile.db.execute("DELETE FROM changes")
        async with running(home) as app:
            for _ in range(130):
                await app.type(*rng.choices(KEYS, k=12))
                visited.add(app.tab)
            assert not app.has_ended
        assert visited == set(SCREENS)
        undone = 0
        while profile.next_change():
            profile.undo()
            undone += 1
        # Drafts are no change, so undo passes them by.
        for name in draft_rows.read(profile.db):
            draft_rows.remove(profile.db, name)
    assert undone > 30
    assert run("export", "--json") == before


@pytest.mark.parametrize("seed", range(4))
async def test_the_first_minute_survives_any_keys(home, seed):
    rng = random.Random(seed)
    async with running(home) as app:
        for _ in range(10):
            await app.type(*rng.choices(["G", "space", "]]", "[[", "<<<<<<<", ">>", "j", "y", "u", "enter"], k=6))
        await app.type("escape", "escape", "f1")
        assert not app.has_ended
        assert app.page.cursor.items


async def test_the_dial_does_not_renumber_the_clusters_that_a_newcomer_picked(home):
    async with running(home) as app:
        await app.type("G", "space")
        picked = app.page.cursor.current.name
        await app.type("]]", "<" * 14, "[[", "escape")
        assert picked[:20] in app.lines[2]
        assert app.listed
