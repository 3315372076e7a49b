"""Looks films up on Wikidata, with one query that works on both its old and its new query engine."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from engine.build.wikimedia.client import BadReplyError, Client
from engine.build.wikimedia.services import WIKIDATA
from engine.library.facts import WIKIPEDIA_ARTICLES, Facts, FilmKind, article_name
from engine.library.facts_file import MOST_NAMES
from engine.text import LONGEST_NAME, one_line

FILMS_PER_QUERY = 200
_LISTS = {
    "directors": ("P57",),
    "writers": ("P58",),
    "cast": ("P161", "P725"),
    "cinematographers": ("P344",),
    "composers": ("P86",),
    "studios": ("P272",),
    "awards": ("P166",),
    "movements": ("P135",),
    "countries": ("P495",),
    "languages": ("P364",),
    "genres": ("P136",),
    "subjects": ("P921",),
    "series": ("P179",),
}
# The American, British and German certificates by item, each from the strictest. A film gets the first that it has.
_CERTIFICATES = {
    "P1657": {
        "Q47274658": "X", "Q18665349": "NC-17", "Q18665344": "R", "Q18665339": "PG-13", "Q29841070": "M",
        "Q29841078": "GP", "Q18665334": "PG", "Q18665330": "G",
    },
    "P2629": {
        "Q7274429": "BBFC R18", "Q4557532": "BBFC 18", "Q4550895": "BBFC 15", "Q23301856": "BBFC 12",
        "Q23301855": "BBFC 12A", "Q23301854": "BBFC PG", "Q23301853": "BBFC U",
    },
    "P1981": {
        "Q20644798": "FSK 18", "Q20644797": "FSK 16", "Q20644796": "FSK 12", "Q20644795": "FSK 6", "Q20644794": "FSK 0",
    },
}  # fmt: skip
_KIND, _RELEASED = "P31", "P577"
_PROPERTIES = (*(each for properties in _LISTS.values() for each in properties), *_CERTIFICATES, _KIND, _RELEASED)
_ARTICLE, _TITLE, _WOMAN, _LABEL, _ALIAS = "article", "title", "woman", "label", "alias"
_PREFIXES = """\
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
PREFIX schema: <http://schema.org/>
"""
# A query is a union of these patterns, with one row per fact, because OPTIONALs with many values would multiply rows.
# Each language has a filter of its own, since the new engine is reported to time out on a list of languages.
_IDENTITY_PATTERNS = (
    f'?v schema:about ?film ; schema:isPartOf <https://en.wikipedia.org/> . BIND("{_ARTICLE}" AS ?p)',
    f"""OPTIONAL {{ ?film rdfs:label ?en . FILTER(LANG(?en) = "en") }}
    OPTIONAL {{ ?film rdfs:label ?mul . FILTER(LANG(?mul) = "mul") }} BIND("{_TITLE}" AS ?p)""",
)
_FACT_PATTERNS = (
    f"""VALUES ?p {{ {" ".join(f"wdt:{each}" for each in _PROPERTIES)} }} ?film ?p ?v .
    OPTIONAL {{ ?v rdfs:label ?en . FILTER(LANG(?en) = "en") }}
    OPTIONAL {{ ?v rdfs:label ?mul . FILTER(LANG(?mul) = "mul") }}""",
    # The two items are "female" and "trans woman".
    f"""?film wdt:P57 ?v . ?v wdt:P21 ?gender .
    FILTER(?gender = wd:Q6581072 || ?gender = wd:Q1052281) BIND("{_WOMAN}" AS ?p)""",
)
_TITLE_PATTERNS = (
    f'?film rdfs:label ?v . FILTER(LANG(?v) = "{{language}}") BIND("{_LABEL}" AS ?p)',
    f'?film skos:altLabel ?v . FILTER(LANG(?v) = "{{language}}") BIND("{_ALIAS}" AS ?p)',
)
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
    text: str  # an item's address, a date or a title
    label: str


type _Item = dict[str, list[_Value]]  # by property


class Wanted(NamedTuple):
    """Which films' facts to ask for, and which films' titles in each language."""

    facts: set[int]
    titles: Mapping[str, set[int]]

    @property
    def films(self) -> set[int]:
        return self.facts.union(*self.titles.values())


def ask_wikidata(client: Client, wanted: Wanted, address: str = "") -> list[Facts]:
    """Fetch what is wanted, in one query. Films without an entry are left out."""
    if not (films := wanted.films):
        return []
    parts = [_for_films(films, pattern) for pattern in _IDENTITY_PATTERNS]
    if wanted.facts:
        parts += [_for_films(wanted.facts, pattern) for pattern in _FACT_PATTERNS]
    for language, some in wanted.titles.items():
        parts += [_for_films(some, pattern.format(language=language)) for pattern in _TITLE_PATTERNS]
    query = f"{_PREFIXES}SELECT ?imdb ?film ?p ?v ?en ?mul WHERE {{\n{' UNION '.join(parts)}\n}}"
    body = client.ask(WIKIDATA, address=address, form={"query": query}, accept="application/sparql-results+json")
    return [
        facts if facts.imdb in wanted.facts else Facts(facts.imdb, other_titles=facts.other_titles)
        for facts in read_reply(body)
        if facts.imdb in films
    ]


def _for_films(films: Iterable[int], pattern: str) -> str:
    ids = " ".join(f'"tt{imdb:07}"' for imdb in sorted(films))
    return f"{{\n    VALUES ?imdb {{ {ids} }} ?film wdt:P345 ?imdb .\n    {pattern}\n}}"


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
    title = next((value.label for value in item[_TITLE]), "")
    women = {value.text for value in item[_WOMAN]}
    return Facts(
        imdb=imdb,
        title=title,
        other_titles=_other_titles(item, title),
        women_directors=_names(value for each in _LISTS["directors"] for value in item[each] if value.text in women),
        certificate=_certificate(item),
        year=min(years, default=None),
        kind=kind,
        wikipedia=article_name(articles[0])[:LONGEST_NAME] if articles else "",
        **lists,
    )


def _names(values: Iterable[_Value]) -> tuple[str, ...]:
    """Rows arrive in any order. Sorting by item id is stable, and tends to put better-known names first."""
    by_age = sorted(values, key=lambda value: (len(value.text), value.text))
    return tuple(dict.fromkeys(value.label for value in by_age if value.label))[:MOST_NAMES]


def _other_titles(item: _Item, title: str) -> tuple[str, ...]:
    """Aliases count too, since a film often has different titles in the countries that share a language."""
    titles = (value.text[:LONGEST_NAME] for kind in (_LABEL, _ALIAS) for value in sorted(item[kind]))
    return tuple(dict.fromkeys(each for each in titles if each and each != title))[:MOST_NAMES]


def _certificate(item: _Item) -> str:
    for board, names in _CERTIFICATES.items():
        given = {_last_part(value.text) for value in item[board]}
        if found := [name for certificate, name in names.items() if certificate in given]:
            return found[0]
    return ""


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
