"""Adding servers and services, signing in, and their history, in the app."""

import threading

import pytest

from engine.sources.remote.sign_in import Tokens
from tests.engine.sources.remote.servers import PASSWORD, TOKEN
from tests.tui.driver import running


def dates(app, title):
    return sorted(each["date"] for each in app.stored.get(title, {}).get("viewings", ()))


async def test_jellyfin_is_added_with_a_hidden_password_after_a_wrong_one(diary, serve):
    server = serve("jellyfin")
    async with running(diary) as app:
        await app.type("ctrl+o", "n", "2", server.address, "enter", "sam", "enter", "wr0ng", "enter")
        assert "did not accept that name and password" in app.dialog
        await app.type("sam", "enter", PASSWORD)
        assert "•••" in app.dialog and "corn" not in app.text
        await app.type("enter")
        assert "jellyfin" in app.dialog
        await app.type("enter")
        await app.until(lambda: "3 films" in app.pane)
        assert f"{server.address} as sam" in app.pane


async def test_plex_is_added_with_a_code(diary, serve):
    server, plex_tv = serve("plex"), serve("plex.tv")
    async with running(diary) as app:
        await app.type("ctrl+o", "n", "4", server.address, "enter", "enter", "enter")
        assert "not been entered yet" in app.dialog and "K7QD" in app.dialog
        plex_tv.is_code_entered = True
        await app.type("enter", "enter")
        await app.until(lambda: "3 films" in app.pane)


async def test_a_service_is_chosen_from_a_list_and_sets_the_country(diary, serve, monkeypatch):
    serve("streaming")
    async with running(diary) as app:
        opened = []
        monkeypatch.setattr(app.app, "open_url", opened.append)
        await app.type("ctrl+o", "n", "6", "de", "enter")
        assert "Watchmode learns" in app.dialog
        await app.type(TOKEN, "enter", "netf", "enter", "enter")
        await app.until(lambda: "3 films" in app.pane)
        assert "Netflix in DE" in app.pane and "Watchmode" in app.pane
        await app.type("escape", "/", "heat", "enter", "V")
        assert opened == ["https://www.justwatch.com/de/Suche?q=Heat"]


async def test_an_expired_token_is_replaced(diary, add_server):
    server = add_server("plex")
    server.token = "n3w"
    async with running(diary) as app:
        await app.type("ctrl+o", "ctrl+r")
        await app.until(lambda: "Sign in again" in app.pane)
        await app.type("S", "n3w", "enter")
        await app.until(lambda: "Sign in again" not in app.pane)
        assert Tokens(diary).get(app.app.context.sources.all()[0].adapter) == "n3w"


@pytest.mark.parametrize("key", ["H", "S"])
async def test_a_server_that_hangs_holds_up_no_key_and_esc_gives_up_on_it(diary, add_server, monkeypatch, key):
    server, released = add_server("jellyfin"), threading.Event()
    monkeypatch.setattr("engine.sources.remote.site.SECONDS", 600)
    server.interfere = lambda request: released.wait(600)
    async with running(diary) as app:
        await app.type("ctrl+o", "ctrl+r", "f1", "/fargo", "enter", "2", "ctrl+o")
        assert app.stored["Fargo"]["stars"] == 2
        app.press(key, "D")
        await app.until(lambda: "Esc stops" in app.status)
        await app.type("escape")
        assert app.status == "Stopped." and not app.app.dialogs.current
    released.set()


@pytest.mark.parametrize(("answer", "rewatch"), [("y", ["2026-06-01"]), ("n", [])])
async def test_history_is_previewed_then_arrives_by_itself_and_a_rewatch_is_asked_about(
    diary, add_server, run, answer, rewatch
):
    server = add_server("jellyfin")
    server.movie("Heat").play("2026-03-01T20:00")
    async with running(diary) as app:
        await app.type("ctrl+o", "H")
        assert "1 viewing to add" in app.dialog and "2026-03-01 Heat (1995)" in app.dialog
        await app.type("n")
        assert dates(app, "Heat") == ["2024-03-01"]
        await app.type("H", "y")
        assert dates(app, "Heat") == ["2024-03-01", "2026-03-01"] and "is added to your diary" in app.pane
        server.movie("Heat").play("2026-06-01T20:00")
        server.movie("Alien").play("2026-06-02T20:00")
        await app.type("ctrl+r")
        await app.until(lambda: "Added Alien (1979)" in app.status)
        assert "may have rewatched Heat" in app.status
        await app.type("H", "r", answer)
        assert dates(app, "Heat") == ["2024-03-01", "2026-03-01", *rewatch]
        await app.type("H", "s")
        assert "Press H" in app.pane
