"""Stand-ins for Jellyfin, Emby, Plex, plex.tv, Kodi and Watchmode, on loopback. Their films are made up here."""

import base64
import json
import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

PASSWORD, TOKEN, PLEX_ACCOUNT_TOKEN = "pop corn é", "t0ken-of-the-server", "t0ken-of-the-account"
USER_ID = "5d1c4a0e9b7f4c3aa1e2f3b4c5d6e7f8"


class Received(NamedTuple):
    method: str
    path: str
    query: dict
    headers: dict
    body: object


class Reply(NamedTuple):
    body: object = b""  # bytes, an iterator of bytes, or a value to send as JSON
    status: int = 200
    headers: tuple = ()


@dataclass
class Movie:
    title: str
    year: int | None = None
    imdb: str = ""
    minutes: int = 120
    starts: int = 0
    finishes: int = 0
    started_at: datetime | None = None
    stopped_at: datetime | None = None
    seconds_in: int = 0

    def play(self, at, share=1.0):
        """Like the real servers, keep no position for the very start or the end of a film."""
        self.started_at = datetime.fromisoformat(at).astimezone(UTC)
        self.stopped_at = self.started_at + timedelta(minutes=self.minutes * share)
        self.starts, self.finishes = self.starts + 1, self.finishes + (share > 0.9)
        self.seconds_in = int(60 * self.minutes * share) if 0.05 < share <= 0.9 else 0


def usual_movies():
    return [Movie("Heat", 1995, "tt0113277", 170), Movie("Alien", 1979, "tt0078748", 117), Movie("Fargo", 1996)]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, data = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Received(
            self.command, url.path, dict(parse_qsl(url.query)), dict(self.headers), json.loads(data or "null")
        )
        stand_in = self.server.stand_in
        reply = stand_in.interfere(request) or stand_in.answer(request)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        stand_in.exchanges.append((request, reply))
        self.send_response(reply.status)
        for name, value in reply.headers:
            self.send_header(name, value)
        self.end_headers()
        body = reply.body if isinstance(reply.body, bytes | Iterator) else json.dumps(reply.body).encode()
        with suppress(OSError):
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *args):
        pass


@dataclass
class StandIn:
    """Set `interfere` to a function that returns a Reply for the requests that should go wrong."""

    movies: list = field(default_factory=usual_movies)
    token: str = TOKEN
    is_code_entered: bool = False

    def __post_init__(self):
        self.exchanges, self.interfere = [], lambda request: None
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.stand_in = self
        self.address = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    @property
    def requests(self):
        return [request for request, _ in self.exchanges]

    def movie(self, title):
        return next(each for each in self.movies if each.title == title)

    def numbered(self, start, size):
        return list(enumerate(self.movies, 1))[int(start) : int(start) + int(size)]

    def answer(self, request):
        return Reply(status=404)


class JellyfinServer(StandIn):
    """It leaves `Played` set when a film is started again, as some versions do. That is the harder case."""

    items_path, user_id = "/Items", USER_ID

    def answer(self, request):
        if not re.match(r'MediaBrowser Client=".+", Device=".+", DeviceId=".+", Version=".+"', self.client(request)):
            return Reply(status=400)
        signed_in = {"User": {"Name": "sam", "Id": self.user_id}, "AccessToken": self.token, "ServerId": "5e1f"}
        code = {"Code": "482913", "Secret": "c0de-secret", "Authenticated": self.is_code_entered}
        match request.method, request.path:
            case "GET", "/System/Info/Public":
                return Reply({"Id": "5e1f", "ServerName": "attic", "Version": "10.11.0"})
            case "GET", "/QuickConnect/Enabled":
                return Reply(True)
            case "POST", "/QuickConnect/Initiate":
                return Reply(code | {"Authenticated": False})
            case "GET", "/QuickConnect/Connect" if request.query == {"secret": code["Secret"]}:
                return Reply(code)
            case "POST", "/Users/AuthenticateWithQuickConnect" if request.body == {"Secret": code["Secret"]}:
                return Reply(signed_in) if self.is_code_entered else Reply(status=400)
            case "POST", "/Users/AuthenticateByName":
                return Reply(signed_in) if request.body == {"Username": "sam", "Pw": PASSWORD} else Reply(status=401)
            case "GET", self.items_path:
                return Reply(self.items(request.query)) if self.has_token(request) else Reply(status=401)
        return Reply(status=404)

    def client(self, request):
        return request.headers.get("Authorization", "")

    def has_token(self, request):
        return f'Token="{self.token}"' in self.client(request)

    def items(self, query):
        if query.get("collapseBoxSetItems") != "false" or query["userId"] != self.user_id:
            return {"Items": [], "TotalRecordCount": 0, "StartIndex": 0}
        items = [self.item(*each, query["fields"]) for each in self.numbered(query["startIndex"], query["limit"])]
        return {"Items": items, "TotalRecordCount": len(self.movies), "StartIndex": int(query["startIndex"])}

    def item(self, number, movie, fields):
        data = {
            "Played": movie.finishes > 0,
            "PlayCount": movie.starts,
            "PlaybackPositionTicks": movie.seconds_in * 10**7,
        }
        if movie.started_at:
            data["LastPlayedDate"] = f"{movie.started_at:%Y-%m-%dT%H:%M:%S}.0000000Z"
        item = {"Id": f"{number:032x}", "ServerId": "5e1f", "Type": "Movie", "Name": movie.title, "UserData": data}
        item |= {"RunTimeTicks": movie.minutes * 60 * 10**7} | ({"ProductionYear": movie.year} if movie.year else {})
        asked = {"ProviderIds": {"Imdb": movie.imdb} if movie.imdb else {}, "Path": f"/media/{movie.title}.mkv"}
        return item | {name: value for name, value in asked.items() if name in fields}


class EmbyServer(JellyfinServer):
    items_path = f"/Users/{USER_ID}/Items"

    def has_token(self, request):
        return request.headers.get("X-Emby-Token") == self.token

    def item(self, number, movie, fields):
        item = super().item(number, movie, fields)
        if "ProductionYear" not in fields:
            item.pop("ProductionYear", None)
        if "UserDataLastPlayedDate" not in fields:
            item["UserData"].pop("LastPlayedDate", None)
        return item


class PlexServer(StandIn):
    def answer(self, request):
        if request.path == "/identity":
            return {"MediaContainer": {"machineIdentifier": "a11ce"}}
        if request.headers.get("X-Plex-Token") != self.token:
            return Reply(b"<html><body><h1>401 Unauthorized</h1></body></html>", 401)
        if request.path == "/library/sections":
            sections = [
                {"key": "1", "type": "movie", "title": "Films", "agent": "tv.plex.agents.movie"},
                {"key": "2", "type": "show", "title": "Series", "agent": "tv.plex.agents.series"},
            ]
            return {"MediaContainer": {"size": 2, "Directory": sections}}
        if request.path == "/library/sections/1/all":
            page = self.numbered(request.query["X-Plex-Container-Start"], request.query["X-Plex-Container-Size"])
            rows = {"Metadata": [self.item(*each) for each in page]} if page else {}
            return {"MediaContainer": {"size": len(page), "totalSize": len(self.movies)} | rows}
        return Reply(status=404)

    def item(self, number, movie):
        item = {
            "ratingKey": str(number),
            "title": movie.title,
            "year": movie.year,
            "duration": movie.minutes * 60_000,
            "Guid": movie.imdb and [{"id": f"imdb://{movie.imdb}"}],
            "viewCount": movie.finishes,
            "viewOffset": movie.seconds_in * 1000,
            "lastViewedAt": movie.stopped_at and int(movie.stopped_at.timestamp()),
        }
        return {name: value for name, value in item.items() if value}


class PlexTv(StandIn):
    def answer(self, request):
        pin = {"id": 77, "code": "K7QD", "authToken": PLEX_ACCOUNT_TOKEN if self.is_code_entered else None}
        is_signed_in = request.headers.get("X-Plex-Token") == PLEX_ACCOUNT_TOKEN
        match request.method, request.path:
            case ("POST", "/api/v2/pins") | ("GET", "/api/v2/pins/77") if request.headers["X-Plex-Client-Identifier"]:
                return pin
            case "GET", "/api/v2/resources" if is_signed_in:
                return [
                    {"clientIdentifier": "b0b", "accessToken": "t0ken-of-another-server"},
                    {"clientIdentifier": "a11ce", "accessToken": self.token},
                ]
            case "GET", "/api/v2/user" if is_signed_in:
                return {"username": "sam"}
        return Reply(status=401)


class KodiServer(StandIn):
    """It follows what Kodi 20.1 was seen to do."""

    password, profile = PASSWORD, "Master user"

    def answer(self, request):
        expected = f"Basic {base64.b64encode(f'kodi:{self.password}'.encode()).decode()}"
        if self.password and request.headers.get("Authorization") != expected:
            return Reply(status=401)
        if request.body["method"] == "Profiles.GetCurrentProfile":
            return {"id": 1, "jsonrpc": "2.0", "result": {"label": self.profile}}
        limits = request.body["params"]["limits"]
        movies = [self.item(*each) for each in self.numbered(limits["start"], limits["end"] - limits["start"])]
        return {"id": 1, "jsonrpc": "2.0", "result": {"limits": limits | {"total": len(self.movies)}, "movies": movies}}

    def item(self, number, movie):
        return {
            "movieid": number,
            "title": movie.title,
            "year": movie.year or 0,
            "file": f"smb://kodi:{self.password}@nas/films/{movie.title}.mkv",
            "runtime": movie.minutes * 60,
            "playcount": movie.finishes,
            "lastplayed": f"{movie.stopped_at.astimezone():%Y-%m-%d %H:%M:%S}" if movie.stopped_at else "",
            "resume": {"position": float(movie.seconds_in)},
        } | ({"uniqueid": {"unknown": movie.imdb}} if movie.imdb else {})


class WatchmodeServer(StandIn):
    quota, used = 2500, 0
    page = "https://www.netflix.com/title/1"
    SERVICES = (
        {"id": 203, "name": "Netflix", "type": "sub"},
        {"id": 372, "name": "Disney+", "type": "sub"},
        {"id": 387, "name": "HBO Max", "type": "sub"},
        {"id": 490, "name": "HBO Max via Amazon Prime", "type": "sub"},
        {"id": 26, "name": "Prime Video", "type": "sub"},
        {"id": 349, "name": "iTunes", "type": "purchase"},
    )

    def answer(self, request):
        if request.headers.get("X-API-Key") != self.token:
            return Reply({"success": False}, 401)
        if request.path == "/status/":
            return {"quota": self.quota, "quotaUsed": self.used}
        if self.used >= self.quota:
            return Reply({"success": False}, 402)
        self.used += 1
        if request.path == "/sources/":
            return Reply(self.SERVICES if request.query["regions"] in ("GB", "US", "DE") else [])
        if request.path == "/list-titles/":
            size, page = int(request.query["limit"]), int(request.query["page"])
            titles = [
                {"id": number, "title": movie.title, "year": movie.year, "imdb_id": movie.imdb or None, "type": "movie"}
                for number, movie in self.numbered(size * (page - 1), size)
            ]
            total = len(self.movies)
            return {"titles": titles, "page": page, "total_pages": -(-total // size), "total_results": total}
        return [{"source_id": 349, "web_url": "https://tv.apple.com/1"}, {"source_id": 203, "web_url": self.page}]


SERVERS = {
    "jellyfin": JellyfinServer,
    "emby": EmbyServer,
    "plex": PlexServer,
    "plex.tv": PlexTv,
    "kodi": KodiServer,
    "streaming": WatchmodeServer,
    "other": StandIn,
}
# What a script gives on standard input to sign in.
SECRETS = {
    "jellyfin": f"sam\n{PASSWORD}\n",
    "emby": f"sam\n{PASSWORD}\n",
    "plex": f"{TOKEN}\n",
    "kodi": f"{PASSWORD}\n",
    "streaming": f"{TOKEN}\n",
}
