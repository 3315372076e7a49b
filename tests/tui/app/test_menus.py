"""Less common menu entries and keys that write or delete."""

from tests.engine.build.server import serving
from tests.engine.sync.test_following import feed, item
from tests.tui.driver import running


async def test_renaming_and_switching_profiles_sends_ratings_to_the_right_diary(diary, run):
    run("profile", "add", "club")
    async with running(diary) as app:
        await app.type("P", "rename", "enter", "ctrl+u", "club", "enter")
        assert "already" in app.dialog
        await app.type("ctrl+u", "Mine", "enter", "/vertigo", "enter", "4")
        await app.type("P", "club", "enter", "/vertigo", "enter", "2")
    ratings = {
        each["name"]: run("show", "vertigo", "--json", "--profile", each["name"])["rating"]
        for each in run("profile", "list", "--json")
    }
    assert ratings == {"Mine": 4, "club": 2}


async def test_a_mark_key_sets_the_mark_on_all_selected_films_or_clears_it_from_all(diary, run):
    def liked():
        return {title for title, film in app.stored.items() if film["liked"]}

    run("mark", "heat", "liked")
    async with running(diary) as app:
        await app.type("f4", "space", "space", "h", "y")
        assert liked() == {"Alien", "Heat"}
        await app.type("g", "space", "space", "h", "y")
        assert liked() == set()


async def test_deleting_from_the_watchlist_keeps_the_rating_and_the_viewing(diary, run):
    run("watchlist", "add", "heat")
    async with running(diary) as app:
        await app.type("f5", "f", "title:heat", "enter", "d")
        heat = app.stored["Heat"]
    assert (heat["watchlist"], heat["stars"], len(heat["viewings"])) == (False, 5, 1)


async def test_an_export_since_a_date_leaves_out_what_came_from_letterboxd(home, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = "Date,Name,Year,Letterboxd URI\n"
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/watched.csv").write_text(f"{header}2024-01-01,Heat,1995,https://boxd.it/a\n")
    (tmp_path / "theirs/watchlist.csv").write_text(f"{header}2024-01-01,Alien,1979,https://boxd.it/b\n")
    run("import", "theirs")
    run("mark", "fargo", "seen")
    run("watchlist", "add", "jaws")
    run("list", "add", "Best", "vertigo")
    async with running(home) as app:
        await app.type("E", "down", "down", "down", "enter", "none", "enter")
        assert "Type a date" in app.dialog
        await app.type("ctrl+u", "2020-01-01", "enter", "enter")
    written = "".join(path.read_text("utf-8") for path in (tmp_path / "matinee-letterboxd").rglob("*.csv"))
    titles = ("Heat", "Alien", "Fargo", "Jaws", "Vertigo")
    assert [title for title in titles if title in written] == ["Fargo", "Jaws", "Vertigo"]


async def test_stopping_following_keeps_what_the_feed_brought(home, run, refused, monkeypatch):
    with serving(monkeypatch, ["MATINEE_LETTERBOXD_URL"]) as site:
        site.files["ann/rss/"] = feed(item(1, "Vertigo", 1958, "2024-01-01"))
        run("follow", "letterboxd", "ann")
        async with running(home) as app:
            await app.type("F", "down", "enter")
            assert list(app.stored) == ["Vertigo"]
        assert "nobody" in refused("follow")
