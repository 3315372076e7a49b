"""The adapters on replies and files from real servers, and the Jellyfin stand-in against the official spec."""

import json
import shutil
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest
from jsonschema import Draft4Validator

from engine.sources.adapter import Watched
from tests.engine.sources.remote.servers import Reply


@pytest.fixture
def real(shared):
    return lambda name: json.loads((shared / "sources" / name).read_bytes())


@pytest.fixture
def items(context):
    """The items of the only source, by title."""
    return lambda: {each.item.film.title: each.item for each in context.sources.entries(context.sources.all()[0])}


def test_the_jellyfin_stand_in_and_its_requests_follow_the_official_spec(real, serve, add_server, run):
    spec, server = real("jellyfin/openapi-subset.json"), serve("jellyfin")
    server.movies[0].play("2026-03-01T20:00")
    server.movies[1].play("2026-03-01T20:00", 0.5)
    add_server("jellyfin", server)
    server.is_code_entered = True
    run("source", "sign-in", "den")

    def check(value, schema):
        Draft4Validator(schema | {"components": spec["components"]}).validate(value)

    for request, reply in server.exchanges:
        operation = spec["paths"][request.path][request.method.lower()]
        parameters = {each["name"]: each for each in operation.get("parameters", ())}
        assert {name for name, each in parameters.items() if each.get("required")} <= set(request.query)
        for name, text in request.query.items():
            schema = parameters[name]["schema"]
            check({"array": lambda text: text.split(","), "string": str}.get(schema["type"], json.loads)(text), schema)
        if "requestBody" in operation or request.body:
            check(request.body, operation["requestBody"]["content"]["application/json"]["schema"])
        check(reply.body, operation["responses"][str(reply.status)]["content"]["application/json"]["schema"])
        assert "security" not in operation or "Token=" in request.headers["Authorization"]
    assert len({request.path for request in server.requests}) == 7


def test_jellyfin_s_real_replies(real, serve, add_server, items):
    server = serve("jellyfin")
    pages = {"0": real("jellyfin/items-12.1.json"), "2": real("jellyfin/items-page2-10.11.7.json")}
    pages[None] = real("jellyfin/system-info-public-12.1.json")
    server.interfere = lambda request: (
        request.path.endswith(("Items", "Public")) and pages[request.query.get("startIndex")]
    )
    add_server("jellyfin", server)
    found = items()
    assert sorted(each.film.year for each in found.values()) == [2019, 2020, 2024, 2024]
    watched = {title: each.watched for title, each in found.items() if each.watched}
    assert watched == {"Alpha": Watched(1, "2026-09-22T18:17:03+00:00", counts_starts=True)}


def test_plex_s_real_replies(real, shared, serve, run, items):
    server, plex_tv, recorded = serve("plex"), serve("plex.tv"), real("plex/sections-and-films-edited.json")
    sections, first = (recorded[name]["response"]["body"] for name in ("sections_get_200", "library_movie_get_200"))
    sections["MediaContainer"]["Directory"] += [{"key": key, "type": "movie"} for key in ("old", "guids", "xml")]
    # Plex's XML has the same fields as its JSON.
    videos = [each.attrib for each in ElementTree.parse(shared / "sources/plex/section-all.xml").iter("Video")]
    replies = {
        "/library/sections": sections,
        "/library/sections/1/all": first,
        "/library/sections/old/all": real("plex/section-all-legacy-agent.json"),
        "/library/sections/guids/all": real("plex/metadata-with-guids.json"),
        "/library/sections/xml/all": {"MediaContainer": {"Metadata": videos}},
    }
    server.interfere = lambda request: replies.get(request.path)
    pin = real("plex/pin-new.json")
    entered = plex_tv.answer
    plex_tv.is_code_entered = True
    plex_tv.interfere = lambda request: (
        pin if request.method == "POST" else entered(request._replace(path=request.path.replace(str(pin["id"]), "77")))
    )
    run("source", "add", "plex", server.address)
    found = items()
    assert len(found) == 1 + 4 + 1 + 3
    assert (found["Big Buck Bunny"].film.imdb, found["Batman"].film.imdb, found["Batman"].film.tmdb) == (
        1254207,
        96895,
        268,
    )
    assert found["Batman"].watched is None, "It has a date, but was only started."
    assert found["Chaos Theory"].watched == Watched(1, "2021-08-12T11:34:10+00:00")


@pytest.mark.parametrize(("name", "count"), [("GetMovies-300.json", 300), ("GetMovies-real-2014.json", 6)])
def test_kodi_s_real_replies(real, serve, add_server, context, name, count):
    server, reply = serve("kodi"), real(f"kodi/{name}")
    movies = reply["result"]["movies"]
    reply["result"]["limits"]["total"] = count  # only the first page was recorded
    server.interfere = lambda request: "GetMovies" in request.body["method"] and Reply(reply)
    add_server("kodi", server)
    found = [each.item for each in context.sources.entries(context.sources.all()[0])]
    assert len(found) == count
    ids = {int(each["imdbnumber"][2:]) for each in movies if each["imdbnumber"].startswith("tt")}
    assert {each.film.imdb for each in found} - {None} == ids
    assert sum(bool(each.watched) for each in found) == sum(each["playcount"] > 0 for each in movies)


def test_kodi_s_real_database(shared, run, items, tmp_path):
    path = tmp_path / "a b#c" / "MyVideos116.db"
    path.parent.mkdir()
    shutil.copyfile(shared / "sources/kodi/MyVideos116.db", path)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE uniqueid SET type = 'unknown' WHERE media_id % 3 = 2")
    before = path.read_bytes()
    run("source", "add", "kodi", path)
    found = items()
    assert len(found) == 31 and all(each.film.imdb for each in found.values())
    assert found["Alien 4K"].watched == Watched(2, "2019-07-29T22:07:16") and not found["3:10 to Yuma"].watched
    assert run("show", "alien 1979", "--json")["on"] == ["kodi"]
    assert path.read_bytes() == before and list(path.parent.iterdir()) == [path]
    path.with_name("MyVideos131.db").touch()
    assert "Kodi now uses MyVideos131.db" in run("source", "refresh", "--json")[0]["problems"][0]


def test_kodi_s_real_export(shared, run, items):
    run("source", "add", "kodi", shared / "sources/kodi/videodb.xml")
    film = items()["走走停停"].film
    assert (film.year, film.imdb, film.tmdb, film.runtime) == (2024, 27935510, 1272676, 103)
    assert run("show", "four weddings and a funeral", "--json")["on"] == ["kodi"]
