"""The preview of an import, and the keys that change its reading."""

from tests.tui.driver import running

LOG = "Film,Year,Rating,On,Status,Where\nHeat,1995,4,01/02/2024,Done,[b]Cinema\nAlien,1979,,,Owned,Home\n"


async def test_each_part_of_the_reading_changes_with_a_key_and_is_remembered(home, tmp_path):
    (tmp_path / "mine.csv").write_text(LOG)
    async with running(home) as app:
        await app.type("i", str(tmp_path / "mine.csv"), "enter", "1")
        assert "whether you have seen the films under “owned”: Alien (1979)" in app.dialog
        await app.type("2")
        assert "Heat (1995) ★★★★ 2024-02-01 Alien (1979) watchlist" in app.dialog
        assert "On → date, Status. Not read: Where" in app.dialog
        await app.type("s", "3", "o", "2", "m", "2", "1", "c", "escape", "c", "6", "7")
        assert "Heat (1995) ★★ 2024-01-02 [b]Cinema Alien (1979) seen Home" in app.dialog
        assert not app.stored
        await app.type("y")
        assert [(each["date"], each["stars"]) for each in app.stored["Heat"]["viewings"]] == [("2024-01-02", 2)]
        (tmp_path / "next.csv").write_text(LOG.replace("Heat,1995", "Jaws,1975").replace("Alien,1979", "Fargo,1996"))
        await app.type("i", str(tmp_path / "next.csv"), "enter")
        assert "Jaws (1975) ★★ 2024-01-02 [b]Cinema" in app.dialog
        await app.type("f", "1", "2", "w", "2")
        assert "Jaws (1975) ★★★★ 2024-02-01 Fargo (1996) watchlist" in app.dialog
        assert "These are: My watchlist" in app.dialog


async def test_each_table_of_a_folder_can_be_seen(home, tmp_path):
    (tmp_path / "all").mkdir()
    (tmp_path / "all/a.csv").write_text("Title,Year\nHeat,1995\n")
    (tmp_path / "all/b.txt").write_text("Alien (1979) 8/10\n")
    async with running(home) as app:
        await app.type("i", f"{tmp_path}/all/", "enter")
        assert "Heat (1995) seen" in app.dialog
        await app.type("t")
        assert "Alien (1979) ★★★★ seen" in app.dialog


async def test_an_older_copy_lists_what_would_go_and_what_was_deleted_can_come_back(home, run, tmp_path):
    header, rows = "Title,Year,Date\n", [f"Nowhere {day},2020,2024-01-{day}\n" for day in range(10, 22)]
    (path := tmp_path / "log.csv").write_text(header + "".join(rows))
    run("import", path)
    run("film", "delete", "Nowhere 10 (2020)")
    path.write_text(header + "".join(rows[:2]))
    async with running(home) as app:
        await app.type("i", str(path), "enter")
        assert "has 10 differences from your diary" in app.dialog
        assert "Nowhere 12 (2020), 2024-01-12: viewing removed" in app.dialog
        await app.type("d")
        assert "Nowhere 21 (2020), 2024-01-21: viewing removed" in app.dialog
        await app.type("escape", "1", "b", "y")
        assert [len(film["viewings"]) for film in app.stored.values()] == [1] * 12
        await app.type("i", str(path), "enter", "r", "y")
        assert list(app.stored) == ["Nowhere 10", "Nowhere 11"]
