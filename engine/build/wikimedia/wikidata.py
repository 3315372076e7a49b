"""Looks films up on Wikidata, with one query that works on both its old and its new query engine."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from engine.build.wikimedia.client import BadReplyError, Client
from engine.build.wikimedia.services import WIKIDATA
from engine.library.facts import WIKIPEDIA_ARTICLES, Facts, FilmKind, article_name
from engine.library.facts_file import MOST_NAMES
from engine.text import LONGEST_NAME, one_line

FILMS_PER_QUERY = 100
_LISTS = {
    "directors": ("P57",),
    "writers": ("P58",),
    "cast": ("P161", "P725"),
    "countries": ("P495",),
    "languages": ("P364",),
    "genres": ("P136",),
    "subjects": ("P921",),
    "series": ("P179",),
}
_KIND, _RELEASED, _ARTICLE, _TITLE = "P31", "P577", "article", "title"
_PROPERTIES = (*(each for properties in _LISTS.values() for each in properties), _KIND, _RELEASED)
# One row per fact, because OPTIONALs with many values would multiply rows. An item has one label per language.
_QUERY = """\
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX schema: <http://schema.org/>
SELECT ?imdb ?film ?p ?v ?en ?mul WHERE {{
  {{
    {films}
    VALUES ?p {{ {properties} }}
    ?film ?p ?v .
    OPTIONAL {{ ?v rdfs:label ?en . FILTER(LANG(?en) = "en") }}
    OPTIONAL {{ ?v rdfs:label ?mul . FILTER(LANG(?mul) = "mul") }}
  }} UNION {{
    {films}
    ?v schema:about ?film ; schema:isPartOf <https://en.wikipedia.org/> .
    BIND("article" AS ?p)
  }} UNION {{
    {films}
    OPTIONAL {{ ?film rdfs:label ?en . FILTER(LANG(?en) = "en") }}
    OPTIONAL {{ ?film rdfs:label ?mul . FILTER(LANG(?mul) = "mul") }}
    BIND("title" AS ?p)
  }}
}}"""
_KIND_OF_ITEM = {"Q11424": FilmKind.FILM, "Q5398426": FilmKind.SERIES, "Q1259759": FilmKind.MINISERIES}
# Those three have dozens of subclasses, such as "anime television series", so match by name. The first match wins.
_KIND_OF_NAME = {
    FilmKind.EPISODE: r"\bepisode\b",
    FilmKind.MINISERIES: r"miniseries|limited series",
    FilmKind.TV_FILM: r"television (film|special)",
    FilmKind.SERIES: r"(television|animated|web|anime) (series|program)",
    FilmKind.SHORT: r"\bshort\b",
    FilmKind.DOCUMENTARY: r"documentary",
    FilmKind.FILM: r"\bfilm( project)?$",
}
_SHORT_COUNTRY_NAMES = {
    "United States of America": "United States",
    "People's Republic of China": "China",
    "Kingdom of the Netherlands": "Netherlands",
    "Kingdom of Denmark": "Denmark",
    "Republic of Ireland": "Ireland",
}


class _Value(NamedTuple):
    text: str  # an item's address, or a date
    label: str


_Item = dict[str, list[_Value]]  # by property


def ask_wikidata(client: Client, films: Sequence[int]) -> list[Facts]:
    """Fetch facts for these films. Films without an entry are left out."""
    ids = " ".join(f'"tt{imdb:07}"' for imdb in sorted(films))
    query = _QUERY.format(
        films=f"VALUES ?imdb {{ {ids} }} ?film wdt:P345 ?imdb .",
        properties=" ".join(f"wdt:{each}" for each in _PROPERTIES),
    )
    body = client.ask(WIKIDATA, form={"query": query}, accept="application/sparql-results+json")
    return [facts for facts in read_reply(body) if facts.imdb in films]


def read_reply(body: bytes) -> list[Facts]:
    items: dict[int, dict[str, _Item]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    try:
        for row in json.loads(body)["results"]["bindings"]:
            cells = {name: one_line(cell["value"]).strip() for name, cell in row.items()}
            value = _Value(cells.get("v", ""), (cells.get("en") or cells.get("mul", ""))[:LONGEST_NAME])
            items[int(cells["imdb"].removeprefix("tt"))][cells["film"]][_last_part(cells["p"])].append(value)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        if b"TimeoutException" in body:
            raise BadReplyError("The query to Wikidata ran out of time. Try again later.") from error
        raise BadReplyError(f"Wikidata's reply is incomplete. Try again later, or check {WIKIDATA.setting}.") from error
    return [_facts(imdb, max(found.values(), key=_completeness)) for imdb, found in items.items()]


def _completeness(item: _Item) -> tuple[bool, bool, int]:
    """A sort key for choosing between items that share an IMDb id, such as a film and its soundtrack."""
    return _kind(item) is not FilmKind.UNKNOWN, bool(item[_ARTICLE]), sum(map(len, item.values()))


def _facts(imdb: int, item: _Item) -> Facts:
    lists: dict[str, Any] = {
        name: _names(value for each in properties for value in item[each]) for name, properties in _LISTS.items()
    }
    lists["genres"] = tuple(dict.fromkeys(map(_genre, lists["genres"])))
    lists["countries"] = tuple(dict.fromkeys(_SHORT_COUNTRY_NAMES.get(name, name) for name in lists["countries"]))
    kind = _kind(item)
    if kind is FilmKind.FILM and any("Documentary" in genre for genre in lists["genres"] if "Pseudo" not in genre):
        kind = FilmKind.DOCUMENTARY
    years = [int(value.text[:4]) for value in item[_RELEASED] if re.match(r"[12][0-9]{3}-", value.text)]
    articles = [value.text for value in item[_ARTICLE] if value.text.startswith(WIKIPEDIA_ARTICLES)]
    return Facts(
        imdb=imdb,
        title=next((value.label for value in item[_TITLE]), ""),
        year=min(years, default=None),
        kind=kind,
        wikipedia=article_name(articles[0])[:LONGEST_NAME] if articles else "",
        **lists,
    )


def _names(values: Iterable[_Value]) -> tuple[str, ...]:
    """Rows arrive in any order. Sorting by item id is stable, and tends to put better-known names first."""
    by_age = sorted(values, key=lambda value: (len(value.text), value.text))
    return tuple(dict.fromkeys(value.label for value in by_age if value.label))[:MOST_NAMES]


def _genre(label: str) -> str:
    """Turn a label such as "psychological thriller film" into "Psychological Thriller"."""
    first, *others = re.sub(r" (film|movie|television (series|program))$", "", label).split()
    small = ("a", "and", "of", "on", "the")
    return " ".join([_capital(first), *(word if word in small else _capital(word) for word in others)])


def _capital(word: str) -> str:
    return word[0].upper() + word[1:]


def _kind(item: _Item) -> FilmKind:
    known = {_KIND_OF_ITEM.get(_last_part(value.text)) for value in item[_KIND]}
    for kind, pattern in _KIND_OF_NAME.items():
        if kind in known or any(re.search(pattern, value.label.lower()) for value in item[_KIND]):
            return kind
    return FilmKind.UNKNOWN


def _last_part(address: str) -> str:
    return address.rpartition("/")[2]
