"""Finding a source's item in the catalogue."""

from dataclasses import replace

from engine.catalogue.catalogue import HEARD_OF, Catalogue
from engine.catalogue.film import Film
from engine.catalogue.index import NameKind
from engine.catalogue.matching import FAR_BETTER, match, remakes
from engine.catalogue.search import WELL_KNOWN
from engine.catalogue.titles import bare_words
from engine.sources.adapter import Item
from engine.sources.store import NOT_A_FILM, Entry

_MOST_CANDIDATES = 8
# For a name with no year, the person is asked if a namesake has this share of the likeliest film's fame.
_RIVAL_SHARE = 0.45


def corrected(catalogue: Catalogue, entry: Entry, correction: Film) -> Entry:
    row = None if correction == NOT_A_FILM else match(catalogue, correction).row
    return entry._replace(film=correction if row is None else catalogue.film(row), row=row, candidates=())


def match_item(catalogue: Catalogue, item: Item) -> Entry:
    film, candidates = item.film, list[int]()
    for reading in (film, *(replace(each, imdb=film.imdb) for each in item.other_readings)):
        found = match(catalogue, reading)
        row = found.row
        if row is None and found.candidates and not reading.year:
            row = _clear_without_year(catalogue, reading, found.candidates)
        if row is not None:
            return Entry(item, catalogue.film(row), row)
        candidates += found.candidates
        if not reading.year and catalogue.index.films_called(reading.title):
            break  # this is a real title, so a shorter reading of it would be another film
    return Entry(item, film, candidates=tuple(dict.fromkeys(candidates))[:_MOST_CANDIDATES])


def _clear_without_year(catalogue: Catalogue, film: Film, candidates: tuple[int, ...]) -> int | None:
    """The film with exactly this title, if no other is likely. Files often have no year, unlike diaries."""
    best, fame = candidates[0], catalogue.fame
    translated = dict.fromkeys(catalogue.translated_as(film.title), NameKind.OTHER_TITLE)
    named = translated | catalogue.index.films_named(film.title)
    kind = named.get(best)
    if kind is None or kind > NameKind.RESPELLED or (film.imdb and catalogue.imdb[best]) or remakes(catalogue, best):
        return None

    def is_rival(row: int) -> bool:
        """A Taxi Driver is no rival to Taxi Driver, nor Thor to Thor: Ragnarok, since their titles differ."""
        if row not in named or named[row] > NameKind.RESPELLED:
            return bool(fame[row] > fame[best] + FAR_BETTER)
        return named[row] <= max(kind, NameKind.OTHER_TITLE) or fame[row] > fame[best]

    rivals = [row for row in candidates if catalogue.canonical[row] != catalogue.canonical[best] and is_rival(row)]
    if any(fame[row] > fame[best] * _RIVAL_SHARE for row in rivals):
        return None
    words = bare_words(film.title)
    if len(words) != 1 or catalogue.index.films_with(words[0]) <= 1:
        return best if fame[best] >= HEARD_OF or (not rivals and kind <= NameKind.OTHER_TITLE) else None
    # A common word may name a home video, or a remake that a catalogue without IMDb's films does not have.
    return best if fame[best] >= WELL_KNOWN and catalogue.imdb_year[best] else None
