"""Adding each kind of server and service, and reading its list."""

import time

import pytest

from engine.errors import MatineeError
from engine.sources.remote import replies
from engine.sources.remote.site import server_address
from tests.engine.sources.remote.servers import PASSWORD, PLEX_ACCOUNT_TOKEN, SECRETS, TOKEN, Movie, Reply

KINDS = list(SECRETS)


def titles(run, name="den"):
    return [film["title"] for film in run("source", "show", name, "--json")["films"]]


def item(context, title):
    context.refresh_profiles()
    (copy,) = context.session.availability.copies(context.session.film_named(title))
    return copy.item


@pytest.mark.parametrize("kind", KINDS)
def test_a_source_lists_its_films_over_several_pages(serve, add_server, run, monkeypatch, kind):
    monkeypatch.setattr(replies, "PAGE_SIZE", 2)
    monkeypatch.setattr("engine.sources.remote.watchmode._PAGE_SIZE", 2)
    server = serve(kind)
    server.movies += [Movie("Casino (1995)"), Movie("Our Wedding", 2019), Movie("Die Verurteilten", 1994, "tt0111161")]
    add_server(kind, server)
    shown = run("source", "show", "den", "--json")
    assert titles(run) == ["Alien", "Casino", "Fargo", "Heat", "The Shawshank Redemption"]
    assert len(shown["unmatched"]) == 1 and "Our Wedding" in shown["unmatched"][0]
    assert run("show", "heat", "--json")["on"] == ["den"]
    server.movies.remove(server.movie("Fargo"))
    run("source", "refresh")
    assert "Fargo" not in titles(run)


@pytest.mark.parametrize(
    ("kind", "page"),
    [
        ("jellyfin", f"/web/#/details?id={1:032x}&serverId=5e1f"),
        ("emby", f"/web/index.html#!/item?id={1:032x}&serverId=5e1f"),
        ("plex", "/web/index.html#!/server/a11ce/details?key=%2Flibrary%2Fmetadata%2F1"),
        ("kodi", "/#movie/1"),
    ],
)
def test_a_server_gives_each_film_a_page(add_server, context, kind, page):
    server = add_server(kind)
    assert item(context, "heat 1995").page == server.address + page


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_secret_adds_nothing(serve, run, refused, home, kind):
    server = serve(kind)
    where = ["netflix", "--country", "GB"] if kind == "streaming" else [server.address]
    message = refused("source", "add", kind, *where, input="sam\nwr0ng\n")
    assert "did not accept" in message and "wr0ng" not in message
    assert run("source", "list", "--json") == [] and not list(home.folder.rglob("*.token"))


@pytest.mark.parametrize("kind", KINDS)
def test_an_expired_token_keeps_the_list_until_the_person_signs_in_again(add_server, run, refused, kind):
    server = add_server(kind)
    server.token = server.password = "n3w"
    message = refused("source", "refresh")
    assert "Sign in again" in message and "last list" in message
    assert titles(run) == ["Alien", "Fargo", "Heat"]
    server.movies.pop()
    run("source", "sign-in", "den", input=SECRETS[kind] if kind in ("jellyfin", "emby") else "n3w\n")
    assert titles(run) == ["Alien", "Heat"] and run("source", "list", "--json")[0]["error"] is None


def test_jellyfin_signs_in_with_quick_connect(serve, run, monkeypatch):
    server = serve("jellyfin")
    monkeypatch.setattr("time.sleep", lambda seconds: setattr(server, "is_code_entered", True))
    added = run("source", "add", "jellyfin", server.address, "--json")
    assert (added["film_count"], added["location"]) == (3, f"{server.address} as sam")
    assert [each.path for each in server.requests].count("/QuickConnect/Connect") == 2


def test_the_user_name_can_be_an_option(serve, run):
    assert (
        run("source", "add", "emby", serve("emby").address, "--account", "sam", "--json", input=PASSWORD)["film_count"]
        == 3
    )


def test_plex_signs_in_with_a_code_and_each_token_stays_with_its_host(serve, run, home):
    server, plex_tv = serve("plex"), serve("plex.tv")
    plex_tv.is_code_entered = True
    assert run("source", "add", "plex", server.address, "--json")["film_count"] == 3
    assert {each.headers.get("X-Plex-Token") for each in server.requests} == {None, TOKEN}
    assert {each.headers.get("X-Plex-Token") for each in plex_tv.requests} == {None, PLEX_ACCOUNT_TOKEN}
    assert [path.read_text() for path in home.folder.rglob("*.token")] == [TOKEN]


def test_a_pasted_plex_token_never_reaches_plex_tv(serve, add_server):
    plex_tv = serve("plex.tv")
    add_server("plex")
    assert plex_tv.requests == []


def test_a_kodi_with_no_password_asks_nothing_and_another_profile_is_not_read(serve, run, refused):
    server = serve("kodi")
    server.password = ""
    run("source", "add", "kodi", server.address)
    server.profile, server.movies = "Children", []
    assert "profile “Children”" in refused("source", "refresh")
    assert len(titles(run, "kodi")) == 3


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("nas", "http://nas:8096"),
        (" NAS:80 ", "http://nas"),
        ("192.168.1.20:8920/", "http://192.168.1.20:8920"),
        ("[::1]", "http://[::1]:8096"),
        ("https://films.example.org/jellyfin/web/#/home.html", "https://films.example.org/jellyfin"),
        ("http://nas:32400/web/index.html#!/media?source=1", "http://nas:32400"),
        ("http://nas:8080/jsonrpc", "http://nas:8080"),
    ],
)
def test_an_address_may_be_typed_or_copied_from_a_browser(typed, address):
    assert server_address(typed, 8096) == address


@pytest.mark.parametrize("typed", ["", "ftp://nas", "http://", "two words", "nas:99999", "http://[nas", "http://nas:x"])
def test_what_is_not_an_address_is_refused(typed):
    with pytest.raises(MatineeError, match="is not a web address"):
        server_address(typed, 8096)


# Watchmode


def test_one_key_serves_every_service_and_the_country_is_remembered(add_server, run, home):
    assert "/us/search" in run("show", "heat", "--json")["where_to_watch"]
    server = add_server("streaming")
    added = run("source", "add", "streaming", "disney", "plus", "--json")
    assert (added["name"], added["location"]) == ("disney", "Disney+ in GB")
    assert server.requests[-1].query.items() >= {"source_ids": "372", "regions": "GB", "types": "movie"}.items()
    assert run("show", "heat", "--json")["where_to_watch"] == "https://www.justwatch.com/uk/search?q=Heat"
    assert "Watchmode" in run("show", "heat") and "Watchmode" in run("source", "list")
    run("source", "remove", "den")
    run("source", "refresh")
    run("source", "remove", "disney")
    assert not list(home.folder.rglob("*.token"))


@pytest.mark.parametrize(
    ("service", "country", "message"),
    [
        ("prime", "GB", "HBO Max via Amazon Prime, Prime Video."),
        ("itunes", "uk", "no subscription or free service called “itunes” in GB. It has: Netflix"),
        ("netflix", "ZZ", "no subscription or free service called “netflix” in ZZ"),
        ("netflix", "Britain", "two-letter code"),
    ],
)
def test_a_service_is_never_guessed(serve, refused, service, country, message):
    serve("streaming")
    assert message in refused("source", "add", "streaming", service, "--country", country, input=TOKEN)


def test_a_whole_name_is_not_confused_with_a_reseller(serve, run):
    serve("streaming")
    added = run("source", "add", "streaming", "HBO Max", "--country", "us", "--json", input=TOKEN)
    assert added["location"] == "HBO Max in US"


def test_no_request_is_spent_on_a_list_that_the_quota_cannot_finish(add_server, refused, run, monkeypatch):
    monkeypatch.setattr("engine.sources.remote.watchmode._PAGE_SIZE", 1)
    server = add_server("streaming")
    assert server.used == 1 + 3
    server.used = server.quota - 2
    assert "2 requests left this month, and this list needs 3" in refused("source", "refresh")
    assert server.used == server.quota - 2 and len(titles(run)) == 3


@pytest.mark.parametrize(("status", "message"), [(402, "this month's requests"), (429, "fewer requests")])
def test_watchmode_s_refusals_are_explained(add_server, refused, status, message):
    add_server("streaming").interfere = lambda request: Reply({}, status) if "list" in request.path else None
    assert message in refused("source", "refresh")


def test_watchmode_s_list_is_deleted_after_thirty_days(add_server, run, home, monkeypatch):
    server = add_server("streaming")
    now, asked = time.time(), len(server.requests)
    monkeypatch.setattr("time.time", lambda: now + 29 * 86400)
    assert run("show", "heat", "--json")["on"] == ["den"]
    monkeypatch.setattr("time.time", lambda: now + 31 * 86400)
    assert run("show", "heat", "--json")["on"] == []
    assert "deleted after 30 days" in run("source", "list") and len(server.requests) == asked
    assert not any(b"Fargo" in path.read_bytes() for path in home.sources.parent.glob("*.sqlite*"))
    run("source", "refresh")
    assert len(titles(run)) == 3


# Playing


@pytest.fixture
def opened(monkeypatch):
    pages = []
    monkeypatch.setattr("webbrowser.open", pages.append)
    return pages


@pytest.mark.parametrize("kind", ["jellyfin", "kodi"])
def test_a_film_whose_file_is_not_here_plays_on_the_server_s_page(add_server, run, context, opened, kind):
    add_server(kind)
    run("play", "heat")
    assert opened == [item(context, "heat 1995").page]


@pytest.mark.parametrize("page", ["https://www.netflix.com/title/1", "file:///etc/passwd", "Paid plans only", None])
def test_a_streaming_film_opens_on_the_service_or_else_in_a_search(add_server, run, opened, page):
    server = add_server("streaming")
    server.page = page
    if page is None:
        server.used = server.quota
    run("play", "heat")
    assert opened == [page if "netflix" in str(page) else "https://www.justwatch.com/uk/search?q=Heat"]
