"""Works out which films still need looking up, and stores the answers."""

import time
from collections.abc import Sequence
from dataclasses import replace

from engine.build.wikimedia.client import Client
from engine.build.wikimedia.services import WIKIDATA, WIKIPEDIA, WikimediaService
from engine.build.wikimedia.wikidata import ask_wikidata
from engine.build.wikimedia.wikipedia import ask_wikipedia, by_first_mention
from engine.library.fact_store import Asked, FactStore
from engine.library.facts import Facts

# A film with no entry or no article is looked up again after this long.
ASK_AGAIN_SECONDS = 30 * 24 * 60 * 60


def due_at_wikidata(store: FactStore, films: Sequence[int], *, for_poster: bool = False) -> list[int]:
    """The films to look up. Facts from a file count as complete, unless a poster is wanted and they name no article."""
    asked = store.asked(WIKIDATA.name, films)
    settled = _asked_lately(store, WIKIDATA, films)
    for facts in store.some(films):
        if facts.wikipedia or (facts.imdb not in asked and not for_poster):
            settled.add(facts.imdb)
    return [imdb for imdb in films if imdb not in settled]


def due_at_wikipedia(store: FactStore, films: Sequence[int], *, for_poster: bool = False) -> list[int]:
    lacking = {
        facts.imdb
        for facts in store.some(films)
        if facts.wikipedia and (not facts.synopsis or (for_poster and not facts.poster))
    }
    lacking -= _asked_lately(store, WIKIPEDIA, films)
    return [imdb for imdb in films if imdb in lacking]


def fetch_from_wikidata(client: Client, store: FactStore, films: Sequence[int]) -> list[int]:
    """Fetch and store facts. Returns the films that Wikidata had."""
    found = ask_wikidata(client, films)
    asked = store.asked(WIKIDATA.name, films)
    # Facts that the user loaded from a file are added to, never replaced.
    loaded = {facts.imdb: facts.known() for facts in store.some(films) if facts.imdb not in asked}
    store.merge([replace(facts, **loaded.get(facts.imdb, {})) for facts in found], Asked(WIKIDATA.name, tuple(films)))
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


def _asked_lately(store: FactStore, service: WikimediaService, films: Sequence[int]) -> set[int]:
    now = time.time()
    return {imdb for imdb, at in store.asked(service.name, films).items() if abs(now - at) < ASK_AGAIN_SECONDS}
