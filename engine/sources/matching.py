"""Finding a source's item in the catalogue."""

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.film import Film
from engine.catalogue.matching import match
from engine.sources.adapter import Item
from engine.sources.store import NOT_A_FILM, Entry


def match_item(catalogue: Catalogue, item: Item, correction: Film | None) -> Entry:
    if correction == NOT_A_FILM:
        return Entry(item, NOT_A_FILM)
    film = correction or item.film
    found = match(catalogue, film)
    if found.row is None:
        return Entry(item, film, candidates=found.candidates)
    return Entry(item, catalogue.film(found.row), found.row)
