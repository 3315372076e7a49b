"""Servers that misbehave, and where tokens may go."""

import copy
import functools
import itertools
import logging
import operator
import os
import threading
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import MatineeError
from engine.progress import silent
from engine.sources.adapter import ListRequest
from engine.sources.remote import replies, site
from tests.engine.sources.remote.servers import PASSWORD, SECRETS, TOKEN, Movie, Reply
from tests.support import examples

KINDS = list(SECRETS)


def is_a_list(request):
    return request.path.endswith(("Items", "/all", "/list-titles/")) or "GetMovies" in str(request.body)


def with_lists_replaced(server, reply):
    server.interfere = lambda request: reply if is_a_list(request) else None


def film_count(run):
    return run("source", "list", "--json")[0]["film_count"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_bad_reply_keeps_the_last_list_and_names_the_cause(add_server, run, refused, monkeypatch, kind):
    monkeypatch.setattr(site, "LARGEST_REPLY", 1 << 20)
    server = add_server(kind)
    rows = [1, "two", None]
    junk = {"Items": rows, "MediaContainer": {"Metadata": rows}, "result": {"movies": rows}, "titles": rows}
    for reply, cause in [
        (Reply(f"<h1>Please sign in, {TOKEN}</h1>".encode()), "is not what"),
        (Reply(b'{"Items": [{"Id": "1"'), "is not what"),
        (Reply(b"[" * 100_000), "is not what"),
        (Reply({}), "is not what"),
        (Reply({"error": {"code": -32602}}), "is not what"),
        (Reply(junk), "is not what"),
        (Reply(b"{}", headers=[("Content-Length", "500")]), "was interrupted"),
        (Reply(itertools.repeat(b" " * 65536)), "more than 1 MB"),
        (Reply(TOKEN.encode(), 503), "503 Service Unavailable"),
    ]:
        with_lists_replaced(server, reply)
        message = refused("source", "refresh")
        assert cause in message and TOKEN not in message
    server.stop()
    assert "Could not reach" in refused("source", "refresh")
    assert film_count(run) == 3


def test_a_server_that_stalls_is_given_up_on(add_server, run, refused, monkeypatch):
    server, released = add_server("jellyfin"), threading.Event()
    monkeypatch.setattr(site, "SECONDS", 0.1)
    dripping = iter(lambda: released.wait(0.01) or b" ", True)
    for interfere in (lambda request: Reply(dripping), lambda request: released.wait(60)):
        server.interfere = interfere
        assert "stalled" in refused("source", "refresh")
    released.set()
    assert film_count(run) == 3


def test_a_list_that_is_cut_short_or_never_ends_is_refused(add_server, run, refused, monkeypatch):
    server, numbers = add_server("jellyfin"), itertools.count()
    monkeypatch.setattr(replies, "MOST_PAGES", 5)
    for page, cause in [
        (lambda: {"Items": [], "TotalRecordCount": 3}, "only 0 of its 3 films"),
        (lambda: {"Items": [{"Id": "1", "Name": "Heat"}], "TotalRecordCount": 3}, "same page of films twice"),
        (lambda: {"Items": [{"Id": next(numbers), "Name": "Heat"}], "TotalRecordCount": 900}, "more than 5 pages"),
        (lambda: {"Items": [], "TotalRecordCount": 10**9}, "more than 100,000 films"),
    ]:
        server.interfere = lambda request, page=page: Reply(page())
        assert cause in refused("source", "refresh")
    assert film_count(run) == 3


def places_in(value, path=()):
    yield path
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from places_in(value[key], (*path, key))


ODD_VALUES = st.sampled_from(
    [
        None,
        True,
        -1,
        10**30,
        1e300,
        float("nan"),
        "",
        "\ud800\x1b[2J",
        "٣",
        "0001-01-01T00:00:00+14:00",
        [],
        [[]],
        {},
        {"id": {}},
    ]
)


@pytest.mark.parametrize("kind", ["jellyfin", "plex", "kodi", "streaming"])
def test_any_value_in_a_reply_may_be_of_the_wrong_type(serve, add_server, context, kind):
    server = serve(kind)
    server.movies[0].play("2026-03-01T20:00")
    del server.movies[1:]
    add_server(kind, server)
    (source,) = context.sources.all()
    good = next(reply.body for request, reply in server.exchanges if is_a_list(request))

    @examples(30)
    @given(st.lists(st.tuples(st.sampled_from(list(places_in(good))[1:]), ODD_VALUES), min_size=1, max_size=3))
    def check(changes):
        body = copy.deepcopy(good)
        for path, value in sorted(changes, key=lambda change: -len(change[0])):
            functools.reduce(operator.getitem, path[:-1], body)[path[-1]] = value
        with_lists_replaced(server, Reply(body))
        with suppress(MatineeError):
            for item in source.adapter.list_items(ListRequest(context.home, source.id, {}, silent)).items:
                assert item.film.title.isprintable() and item.page.startswith("http")
        context.sources.refresh(source)
        if source.kind.has_history:
            with suppress(MatineeError):
                context.session.server_history(context.home).fresh_plan(context.sources, source)

    check()


def test_a_title_stays_text(serve, add_server, run):
    server = serve("plex")
    server.movies = [Movie("[b]Our\x1b[2J\nwedding'; DROP TABLE items--", 2019), Movie("")]
    add_server("plex", server)
    shown = run("source", "show", "den")
    assert "[b]Our\ufffd[2J wedding'; DROP TABLE items-- (2019)" in shown and "1 item with no title" in shown


@pytest.mark.parametrize("kind", KINDS)
def test_a_token_never_follows_a_redirect_to_another_port(serve, add_server, run, refused, kind):
    server, other = add_server(kind), serve("other")
    server.interfere = lambda request: Reply(status=307, headers=[("Location", f"{other.address}/?token={TOKEN}")])
    message = refused("source", "refresh")
    assert f"redirects to {other.address}." in message and TOKEN not in message
    assert other.requests == [] and film_count(run) == 3


@pytest.mark.parametrize(("old", "new"), [("http:", "https:"), ("127.0.0.1", "localhost"), ("//", "//sam:x@")])
def test_nor_to_another_scheme_or_name(add_server, refused, old, new):
    server = add_server("jellyfin")
    server.exchanges.clear()
    server.interfere = lambda request: Reply(status=302, headers=[("Location", server.address.replace(old, new))])
    assert "redirects to" in refused("source", "refresh")
    assert len(server.requests) == 1


def test_nor_does_a_password(serve, refused):
    server, other = serve("jellyfin"), serve("other")
    server.interfere = lambda request: request.body and Reply(status=308, headers=[("Location", other.address)])
    assert "redirects to" in refused("source", "add", "jellyfin", server.address, input=SECRETS["jellyfin"])
    assert other.requests == []


def test_a_redirect_within_the_server_is_followed_but_not_for_ever(add_server, run, refused):
    server = add_server("plex")
    moved = Reply(status=301, headers=[("Location", "/library/sections?moved=1")])
    server.interfere = lambda request: moved if request.path == "/library/sections" and not request.query else None
    run("source", "refresh")
    server.interfere = lambda request: moved
    assert "too many times" in refused("source", "refresh")


def test_a_key_does_not_follow_a_change_of_watchmode_s_address(serve, add_server, refused):
    add_server("streaming")
    elsewhere = serve("streaming")
    assert "Sign in again" in refused("source", "refresh")
    assert TOKEN not in str(elsewhere.requests)


@pytest.mark.parametrize("kind", KINDS)
def test_a_plain_request_never_goes_through_a_proxy(serve, add_server, monkeypatch, kind):
    proxy = serve("other")
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.address)
    add_server(kind)
    assert proxy.requests == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_token_is_in_one_private_file_and_nowhere_else(serve, add_server, run, home, tmp_path, caplog, kind):
    caplog.set_level(logging.DEBUG)
    server = serve(kind)
    server.movies[0].play("2026-03-01T20:00")
    add_server(kind, server)
    (tmp_path / "synced").mkdir()
    run("sync", tmp_path / "synced", "--yes")
    printed = [run("source", "show", "den", "--json"), run("source", "list"), run("export"), caplog.text]
    if kind != "streaming":
        printed.append(run("source", "history", "den", "--yes"))
    (file,) = home.folder.rglob("*.token")
    secrets = [file.read_text(), PASSWORD[:8]]
    assert os.name == "nt" or (file.stat().st_mode & 0o077, file.parent.stat().st_mode & 0o077) == (0, 0)
    printed += [(each.path, each.query) for each in server.requests]
    others = [path for path in tmp_path.rglob("*") if path.is_file() and path != file and path.suffix != ".bin"]
    for secret in secrets:
        assert secret not in str(printed)
        assert [path for path in others if secret.encode() in path.read_bytes()] == []
    run("source", "remove", "den")
    assert not file.exists()


@pytest.mark.parametrize("part", ["kodi:s3cret@127.0.0.1:{}", "127.0.0.1:{}/?X-Plex-Token=s3cret"])
def test_a_secret_in_an_address_is_refused_and_not_repeated(serve, refused, part):
    server = serve("kodi")
    message = refused("source", "add", "kodi", "http://" + part.format(server.address.rpartition(":")[2]))
    assert "out of the address" in message and "s3cret" not in message and server.requests == []


@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_written_to_a_server(add_server, run, kind):
    server = add_server(kind)
    server.exchanges.clear()
    run("source", "refresh")
    if kind != "streaming":
        run("source", "history", "den", "--yes")
    run("source", "remove", "den")
    asked = {each.body["method"] if each.body else each.method for each in server.requests}
    assert asked == ({"Profiles.GetCurrentProfile", "VideoLibrary.GetMovies"} if kind == "kodi" else {"GET"})
