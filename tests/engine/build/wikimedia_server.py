"""Wikimedia on loopback. A real SPARQL engine answers the queries, and the other replies have the recorded shapes."""

import io
import json
import threading
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, quote, urlsplit

from PIL import Image
from pyoxigraph import Literal, NamedNode, Quad, QueryResultsFormat, Store

from engine.build.wikimedia import rate_limit
from engine.library.facts import Facts, FilmKind

WD, WDT = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/direct/"
LABEL = NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
PROPERTIES = {"directors": 57, "writers": 58, "cast": 161, "countries": 495, "languages": 364, "genres": 136, "subjects": 921, "series": 179, "cinematographers": 344, "composers": 86, "studios": 272, "awards": 166, "movements": 135}  # fmt: skip
ALIAS = NamedNode("http://www.w3.org/2004/02/skos/core#altLabel")
CERTIFICATES = {"G": (1657, 18665330), "PG": (1657, 18665334), "PG-13": (1657, 18665339), "R": (1657, 18665344), "NC-17": (1657, 18665349), "BBFC 15": (2629, 4550895), "BBFC 12A": (2629, 23301855), "FSK 6": (1981, 20644795)}  # fmt: skip
FEMALE, MALE = NamedNode(WD + "Q6581072"), NamedNode(WD + "Q6581097")
KINDS = {FilmKind.SERIES: "television series", FilmKind.MINISERIES: "miniseries", FilmKind.SHORT: "animated short film"}
SPARQL, API, IMAGE = "/sparql", "/w/api.php", "/images/"


class Request(NamedTuple):
    path: str
    fields: dict
    agent: str
    at: float


class Answer(NamedTuple):
    status: int = 200
    body: bytes | None = None  # None for the normal reply
    headers: dict | None = None
    cut: int | None = None  # the connection ends after this many bytes
    seconds: float = 0  # how long the reply takes


class Clock:
    """Replaces the `time` module, so that waiting for a rate limit takes no real time."""

    def __init__(self):
        self.now = 1_800_000_000.0

    def time(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def picture(size=(330, 490), kind="JPEG", mode="RGB"):
    data = io.BytesIO()
    Image.new(mode, size, "red").save(data, kind)
    return data.getvalue()


def made_up(imdb):
    return Facts(
        imdb,
        title=f"Film {imdb}",
        year=1990 + imdb % 30,
        directors=(f"Director {imdb % 50}",),
        cast=(f"Star {imdb}", f"Extra {imdb}"),
        countries=("South Korea",),
        languages=("Korean",),
        genres=("psychological thriller film",),
        synopsis=f"Film {imdb} is a film starring Star {imdb}.",
        wikipedia=f"Film_{imdb}_(l'été)",
    )


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, url = self.server, urlsplit(self.path)
        posted = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        fields = dict(parse_qsl(posted or url.query))
        site.requests.append(Request(url.path, fields, self.headers["User-Agent"], rate_limit.time.time()))
        site.on_request()
        path = url.path.removeprefix("/moved")
        answer = site.answer(path, fields, self.headers["User-Agent"])
        if path != url.path:
            answer = Answer(301, b"", {"Location": self.path.removeprefix("/moved")})
        elif answer.body is None:
            answer = answer._replace(body=site.reply(path, fields))
        rate_limit.time.sleep(answer.seconds)
        self.send_response(answer.status)
        for name, value in {"Content-Length": len(answer.body), **(answer.headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(answer.body[: answer.cut])

    do_POST = do_GET

    def log_message(self, *args):
        pass


class Wikimedia(ThreadingHTTPServer):
    """`scripts` lists, for each path, the answers to give before the normal replies."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.graph, self.leads, self.redirects = Store(), {}, {}
        self.requests, self.scripts, self.on_request = [], {}, lambda: None
        self.leads_a_reply, self.poster_width = 20, 260
        self._things = {}

    def add(self, *films, item=None):
        for facts in films:
            film = NamedNode(WD + (item or f"Q9{facts.imdb}"))
            triples = [
                (film, NamedNode(WDT + "P345"), Literal(f"tt{facts.imdb:07}")),
                (film, NamedNode(WDT + "P31"), self._thing(KINDS.get(facts.kind, "film"))),
                (film, LABEL, Literal(facts.title, language="en")),
                (film, LABEL, Literal("Un autre titre", language="fr")),
            ]
            for year in (facts.year + 1, facts.year) if facts.year else ():
                day = Literal(
                    f"{year}-05-01T00:00:00Z", datatype=NamedNode("http://www.w3.org/2001/XMLSchema#dateTime")
                )
                triples.append((film, NamedNode(WDT + "P577"), day))
            for name, number in PROPERTIES.items():
                triples += [
                    (film, NamedNode(f"{WDT}P{number}"), self._thing(each)) for each in getattr(facts, name)[::-1]
                ]
            for name in facts.directors:
                gender = FEMALE if name in facts.women_directors else MALE
                triples.append((self._thing(name), NamedNode(WDT + "P21"), gender))
            if facts.certificate:
                number, certificate = CERTIFICATES[facts.certificate]
                triples.append((film, NamedNode(f"{WDT}P{number}"), NamedNode(f"{WD}Q{certificate}")))
            for language in ("de", "en") if facts.wikipedia else ():
                article = NamedNode(f"https://{language}.wikipedia.org/wiki/{quote(facts.wikipedia)}")
                triples.append((article, NamedNode("http://schema.org/about"), film))
                triples.append(
                    (article, NamedNode("http://schema.org/isPartOf"), NamedNode(f"https://{language}.wikipedia.org/"))
                )
                self.leads[facts.wikipedia.replace("_", " ")] = facts.synopsis
            self.graph.extend(Quad(*triple) for triple in triples)

    def add_titles(self, imdb, language, label, *aliases):
        film = NamedNode(f"{WD}Q9{imdb}")
        self.graph.add(Quad(film, LABEL, Literal(label, language=language)))
        self.graph.extend(Quad(film, ALIAS, Literal(alias, language=language)) for alias in aliases)

    def asked(self, path):
        return [request for request in self.requests if request.path.startswith(path)]

    def answer(self, path, fields, agent):
        script = self.scripts.get(IMAGE if path.startswith(IMAGE) else path)
        return script.pop(0) if script else Answer()

    def reply(self, path, fields):
        if path == SPARQL:
            return self.graph.query(fields["query"]).serialize(format=QueryResultsFormat.JSON)
        return json.dumps(self._pages(fields)).encode() if path == API else picture()

    def poster(self, title, size):
        """A poster that is no wider than the size comes as the original."""
        name = f"{zlib.crc32(title.encode())}.jpg"
        path = f"thumb/f/fe/{name}/{size}px-{name}" if size < self.poster_width else f"f/fe/{name}"
        return f"{self.address}{IMAGE}{path}?utm_campaign=api"

    def _thing(self, name):
        if name not in self._things:
            self._things[name] = thing = NamedNode(f"{WD}Q{len(self._things) + 1}")
            # Many people have a label only in `mul`.
            self.graph.add(Quad(thing, LABEL, Literal(name, language=("en", "mul")[len(self._things) % 2])))
            self.graph.add(Quad(thing, LABEL, Literal("Autre chose", language="fr")))
        return self._things[name]

    def _pages(self, fields):
        asked, start = fields["titles"].split("|"), int(fields.get("excontinue", 0))
        found = {
            "normalized": [
                {"fromencoded": False, "from": each, "to": each.replace("_", " ")} for each in asked if "_" in each
            ]
        }
        titles = [each.replace("_", " ") for each in asked]
        found["redirects"] = [{"from": each, **self.redirects[each]} for each in titles if each in self.redirects]
        found["pages"] = []
        for place, title in enumerate(self.redirects.get(each, {"to": each})["to"] for each in titles):
            page = {"ns": 0, "title": title}
            if title not in self.leads:
                page["missing"] = True
            else:
                if start <= place < start + self.leads_a_reply and {"exintro", "explaintext"} <= set(fields):
                    page["extract"] = self.leads[title]
                if fields.get("pilicense") == "any" and not start:
                    page["thumbnail"] = {"source": self.poster(title, int(fields["pithumbsize"]))}
            found["pages"].append(page)
        if start + self.leads_a_reply < len(titles):
            return {"continue": {"excontinue": start + self.leads_a_reply, "continue": "||pageimages"}, "query": found}
        return {"batchcomplete": True, "query": found}


@contextmanager
def serving_wikimedia(monkeypatch=None, kind=Wikimedia):
    """Without `monkeypatch`, Matinee is not pointed at this site."""
    with kind() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        if monkeypatch:
            for name, path in {"WIKIDATA": SPARQL, "WIKIPEDIA": API, "IMAGES": ""}.items():
                monkeypatch.setenv(f"MATINEE_{name}_URL", site.address + path)
            monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield site
        site.shutdown()
