"""Works out which films still need looking up, and stores the answers."""

import time
from collections.abc import Sequence
from dataclasses import replace

from engine.build.wikimedia.client import Client
from engine.build.wikimedia.services import WIKIPEDIA
from engine.build.wikimedia.wikidata import Wanted, ask_wikidata
from engine.build.wikimedia.wikipedia import ask_wikipedia, by_first_mention
from engine.library.fact_store import Asked, FactStore
from engine.library.facts import Facts
from engine.library.facts_file import MOST_NAMES

# A film with no entry or no article is looked up again after this long.
ASK_AGAIN_SECONDS = 30 * 24 * 60 * 60
# The names under which the store records a lookup. Before Matinee asked for certificates, awards and so on, the
# name was "Wikidata". Films with only that record are looked up again.
_FACTS, _FEWER_FACTS = "Wikidata 2", "Wikidata"


def due_at_wikidata(
    store: FactStore, films: Sequence[int], languages: Sequence[str], *, for_poster: bool = False
) -> list[int]:
    """The films that lack their facts, or their titles in any of these languages."""
    due = _wanted(store, films, languages, for_poster=for_poster).films
    return [imdb for imdb in films if imdb in due]


def due_at_wikipedia(store: FactStore, films: Sequence[int], *, for_poster: bool = False) -> list[int]:
    lacking = {
        facts.imdb
        for facts in store.some(films)
        if facts.wikipedia and (not facts.synopsis or (for_poster and not facts.poster))
    }
    lacking -= _asked_lately(store, WIKIPEDIA.name, films)
    return [imdb for imdb in films if imdb in lacking]


def fetch_from_wikidata(
    client: Client, store: FactStore, films: Sequence[int], languages: Sequence[str], *, for_poster: bool = False
) -> list[int]:
    """Fetch and store whatever these films lack. Returns the films that Wikidata had."""
    wanted = _wanted(store, films, languages, for_poster=for_poster)
    found = ask_wikidata(client, wanted)
    stored, asked = {facts.imdb: facts for facts in store.some(films)}, store.asked(_FACTS, films)
    merged = []
    for facts in found:
        before = stored.get(facts.imdb, Facts(facts.imdb))
        titles = tuple(dict.fromkeys((*before.other_titles, *facts.other_titles)))[:MOST_NAMES]
        # Facts from a file, or from an earlier version of Matinee, are added to and never replaced.
        kept = {} if facts.imdb in asked else before.known()
        merged.append(replace(replace(facts, **kept), other_titles=titles))
    store.merge(merged, Asked(_FACTS, tuple(wanted.facts)))
    for language, lacking in wanted.titles.items():
        store.merge([], Asked(_titles_source(language), tuple(lacking)))
    return [facts.imdb for facts in found]


def fetch_from_wikipedia(client: Client, store: FactStore, films: Sequence[int]) -> list[int]:
    """Fetch and store synopses and poster addresses. Returns the films that Wikipedia had."""
    known = store.some(films)
    leads = ask_wikipedia(client, [facts.wikipedia for facts in known if facts.wikipedia])
    found = []
    for facts in known:
        if lead := leads.get(facts.wikipedia):
            new = Facts(facts.imdb, wikipedia=lead.article, poster=lead.poster)
            if not facts.synopsis:
                new = replace(new, synopsis=lead.text, cast=by_first_mention(facts.cast, lead.text))
            found.append(new)
    store.merge(found, Asked(WIKIPEDIA.name, tuple(films)))
    return [facts.imdb for facts in found]


def _wanted(store: FactStore, films: Sequence[int], languages: Sequence[str], *, for_poster: bool) -> Wanted:
    """Facts from a file are enough if they name an article or, when no poster is wanted, have a cast or synopsis."""
    asked = store.asked(_FACTS, films)
    outdated = store.asked(_FEWER_FACTS, films).keys() - asked.keys()
    lacking = set(films) - _asked_lately(store, _FACTS, films)
    for facts in store.some(lacking - outdated):
        if facts.wikipedia or ((facts.cast or facts.synopsis) and facts.imdb not in asked and not for_poster):
            lacking.remove(facts.imdb)
    titles = {
        language: lacking_titles
        for language in languages
        if (lacking_titles := lacking | set(films).difference(store.asked(_titles_source(language), films)))
    }
    return Wanted(lacking, titles)


def _titles_source(language: str) -> str:
    return f"titles in {language}"


def _asked_lately(store: FactStore, source: str, films: Sequence[int]) -> set[int]:
    now = time.time()
    return {imdb for imdb, at in store.asked(source, films).items() if abs(now - at) < ASK_AGAIN_SECONDS}
