from contextlib import closing

import pytest

from engine.profiles.manage.profile_manager import ProfileManager
from tests.engine.build.server import serving
from tests.engine.sync.feeds import feed, item
from tests.engine.sync.machines import Machine, undo_join
from tests.tui.driver import running


async def test_the_app_joins_syncs_by_itself_and_shows_and_undoes_what_came(diary, starter, tmp_path, monkeypatch):
    monkeypatch.setattr("tui.background._SYNC_SECONDS", 0)
    with closing(Machine(starter.library, tmp_path / "desktop", tmp_path / "shared")) as other:
        other.join()
        async with running(diary) as app:
            await app.type("ctrl+y", str(other.folder), "enter")
            assert "Now syncing" in app.status
            other.sync()
            other.edits.rate(other.film("Heat (1995)"), 1)
            other.sync()
            await app.until(lambda: "Synced with" in app.status)
            assert app.stored["Heat"]["stars"] == 1
            await app.type("ctrl+y")
            assert "last heard from" in app.dialog
            await app.type("down", "enter")
            assert "Heat (1995): rated ★ (was ★★★★★)" in app.dialog
            await app.type("escape", "ctrl+y", "down", "down", "enter")
            assert "Heat (1995): rated ★★★★★ (was ★)" in app.dialog
            await app.type("y")
            await app.until(lambda: other.sync().received, every=0.2)
            assert other.record("Heat (1995)").stars == 5
            await app.type("/", "casino", "enter", "2", "ctrl+q")
        other.sync()
        assert other.record("Casino (1995)").stars == 2


@pytest.mark.parametrize("answer", ["n", "s", "y"])
async def test_the_app_shows_whose_diary_is_in_the_folder_and_asks(diary, starter, tmp_path, answer):
    with closing(Machine(starter.library, tmp_path / "desktop", tmp_path / "shared")) as other:
        other.log("Jaws (1975)", "2024-03-01", "Private")
        other.join()
        before = set(other.folder.rglob("*"))
        async with running(diary) as app:
            await app.type("ctrl+y", str(other.folder), "enter")
            assert "2024-03-01 Jaws (1975)" in app.dialog
            if "merge the two" not in app.dialog:
                await app.type("enter")
            assert set(other.folder.rglob("*")) == before
            await app.type(answer)
            assert ("Private" in str(app.stored)) == (answer == "y")
        assert bool(other.sync().received) == (answer == "y")
        assert len(list(other.folder.iterdir())) == (2 if answer == "s" else 1)


async def test_the_app_follows_a_feed_and_reads_it_again_when_it_is_due(diary, monkeypatch):
    with serving(monkeypatch, ["MATINEE_LETTERBOXD_URL"]) as site:
        site.files["ann/rss/"] = feed(item(1, "Zzyx", 2001, "2024-01-01"))
        async with running(diary) as app:
            await app.type("F", "ann", "enter")
            assert "1 added" in app.status
            site.files["ann/rss/"] = feed(item(2, "Zzyx Again", 2002, "2024-01-02"))
            diary.remember_personal("follow", {"default": ["ann", 0.0, []]})
            await app.until(lambda: "Zzyx Again" in app.stored, every=0.3)


async def test_the_app_says_what_the_others_lose_before_making_them_like_this_one(diary, starter, tmp_path, run):
    with closing(Machine(starter.library, tmp_path / "desktop", tmp_path / "shared")) as other:
        other.log("Casino (1995)", "2024-03-01")
        lost = "Casino (1995): viewing of 2024-03-01 deleted"
        other.join()
        run("sync", other.folder, "--yes")
        other.sync()
        with closing(ProfileManager(diary).open()) as profile:
            undo_join(profile)
        async with running(diary) as app:
            await app.type("ctrl+y", "down", "enter")
            assert lost in app.dialog
            await app.type("y")
            await app.until(lambda: other.sync().received, every=0.2)
        assert "2024-03-01" not in [each.date for each in other.record("Casino (1995)").viewings]
