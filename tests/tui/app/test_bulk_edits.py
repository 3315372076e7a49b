import sys

from tests.tui.driver import TO_THE_NOTE, running
from tui.model.styled_text import TextStyle

TO_THE_TAGS = ("tab", "tab")


async def test_sorting_and_jumping(diary):
    async with running(diary) as app:
        await app.type("f4", "z", "dec 23", "enter")
        assert app.film.year == 2001
        await app.type("oO")
        assert [film.title for film in app.films][:2] == ["Alien", "Fargo"]
        assert "2024-03-09" in app.cursor_line
        await app.type("z", "2024-07")
        assert "March 2024, the nearest" in app.dialog
        await app.type("enter", "O")
        assert app.film.title == "Fargo"
        await app.type("z", "2024", "enter")
        assert app.film.title == "Heat"
        await app.type("tab", "z", "2023", "enter")
        assert app.film.year == 2001


async def test_selected_rows_are_changed_as_one_undo(diary, run):
    def tagged():
        return [each["title"] for each in run("diary", "list", "tag:home", "--json")]

    async with running(diary) as app:
        await app.type("f4", "A")
        assert "type a filter first" in app.status
        await app.type("space", "space")
        assert (app.text.count("●"), "2 selected" in app.text) == (2, True)
        await app.type("@", "ho", "enter")
        assert "Tag 2 viewings #home?" in app.text
        assert tagged() == ["Fargo"]
        await app.type("y")
        assert (tagged(), "selected" in app.text) == (["Alien", "Heat", "Fargo"], False)
        await app.type("u")
        assert tagged() == ["Fargo"]

        await app.type("f", "stars:5", "enter", "A", "a", "Best", "enter", "y", "A", "d")
        assert "Delete 2 viewings?" in app.text
        await app.type("n", "escape")
        assert (len(app.listed), "selected" in app.text) == (2, False)
        await app.type("A", "f", " heat", "enter")
        assert "selected" not in app.text
        assert len(run("diary", "list", "list:best", "--json")) == 2


async def test_deleting_many_means_what_it_does_for_one_row(diary, run):
    run("watchlist", "add", "heat")
    run("diary", "collect", "Best", "stars:5")
    async with running(diary) as app:
        await app.type("f5", "f", "year:1995", "enter", "A", "d")
        assert "Take 3 films off the watchlist?" in app.text
        await app.type("y", "escape")
        assert app.listed == ["Ace Ventura: Pet Detective"]
        assert run("show", "heat", "--json")["rating"] == 5
        await app.type("f4", "tab", "f", "list:best", "enter", "A", "d")
        assert "2 viewings" in app.dialog
        run("rate", "fargo", 1)
        await app.type("y")
        assert "changed elsewhere" in app.dialog
        await app.type("escape", "d", "y")
        assert run("show", "heat", "--json")["rating"] is None


async def test_tags_complete_and_merge(diary, run):
    async with running(diary) as app:
        await app.type("f4", "e", *TO_THE_TAGS, "H")
        assert "→ home" in app.dialog
        await app.type("right", ", c", "right", "enter", "f", "tag:ci")
        assert "Tab completes cinema" in app.status
        await app.type("tab")
        assert app.listed == ["Alien", "Heat"]
        await app.type("ctrl+t", "hom", "enter", "r", "cin", "enter", "y")
        assert run("tag", "list", "--json") == [{"tag": "cinema", "viewings": 3}]
        assert app.listed == ["Alien", "Heat", "Fargo"]


async def test_the_note_grows_names_its_key_and_shows_emphasis(diary, monkeypatch):
    monkeypatch.setenv("VISUAL", """sh -c 'printf "A *slow* [b]one\\\\n" >> "$0"; exit 2'""")
    async with running(diary) as app:
        await app.type("f4", "e")
        assert "Enter save" in app.text
        await app.type(*TO_THE_NOTE, "ctrl+o")
        assert ("Ctrl+S save" in app.text, "Enter save" in app.text) == (True, False)
        assert "A *slow* [b]one" in app.dialog
        assert "status 2" in app.dialog
        await app.type(*["enter"] * 20, "End")
        assert app.app.dialogs.current.outer_size.height >= 23
        await app.type("ctrl+s")
        assert "A slow [b]one" in app.pane
        pieces = [piece for line in app.page.view().detail.body for piece in line]
        assert [piece.text for piece in pieces if piece.style is TextStyle.ITALIC] == ["slow"]


async def test_the_films_of_a_bar_can_be_selected_and_deleted(diary):
    async with running(diary) as app:
        await app.type("f6", "enter")
        title = app.film.title
        await app.type("space", "1")
        assert app.status.startswith("Films are rated one at a time")
        await app.type("d", "y")
        assert app.stored.get(title, {}).get("stars") is None


async def test_the_tags_open_from_any_screen_and_a_short_year_is_a_year(diary, run):
    run("log", "jaws", "--date", "2020-03-05", "--tag", "#imax")
    async with running(diary) as app:
        await app.type("ctrl+t")
        assert "imax" in app.dialog
        assert "#imax" not in app.dialog
        await app.type("escape", "z", "mar 20", "enter")
        assert app.film.title == "Jaws"


def test_a_mistyped_option_is_not_a_query_for_everything(diary, run, refused):
    before = run("export")
    assert "--dry-run" in refused("tag", "remove", "cinema", "-dry-run")
    assert "nearly everything" in refused("diary", "delete", "--query", "-zebra", "--yes")
    assert run("export") == before


def test_trying_again_after_an_editor_crashed_keeps_the_date_and_the_stars(diary, run, refused, monkeypatch):
    monkeypatch.setenv(
        "VISUAL", f"\"{sys.executable}\" -c \"import sys; open(sys.argv[1], 'w').write('mine'); sys.exit(3)\""
    )
    refused("log", "jaws", "--editor", "--date", "2021-01-02", "--stars", 4)
    monkeypatch.setenv("VISUAL", "touch")
    run("log", "jaws", "--editor")
    (viewing,) = run("diary", "list", "jaws", "--json")
    assert (viewing["date"], viewing["stars"], viewing["note"]) == ("2021-01-02", 4, "mine")


def test_the_year_in_review_shows_a_notes_emphasis_and_nothing_else_as_markup(diary, run, tmp_path):
    run("log", "jaws", "--date", "2024-07-04", "--note", "A *slow* and **loud** <b>[x]")
    assert r"> A *slow* and **loud** \<b\>\[x\]" in run("year", 2024, "--notes")
    run("year", 2024, "--notes", "--output", tmp_path / "year.html")
    assert "<em>slow</em>" in (tmp_path / "year.html").read_text("utf-8")
