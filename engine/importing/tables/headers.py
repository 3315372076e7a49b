"""What a column's header suggests about its contents. Headers are compared as keys: see `header_key`."""

import re
from collections.abc import Collection

from engine.importing.mapping import Role
from engine.profiles.viewing import FIELDS, TEXT_FIELDS
from engine.tables import column_key

# The usual words for a rating, in the languages whose month names Matinee reads.
_RATING_WORDS = (
    "rating|score|stars?|grade|(be)?wertung|sterne|notation|[eé]toiles|puntuaci[oó]n|valoraci[oó]n|estrellas|voto"
    "|valutazione|stelle|avalia[cç][aã]o|pontua[cç][aã]o|estrelas|cijfer|beoordeling|waardering|sterren|ocena|оценка"
)
_SCORE = f"(star)?([⭐★]+\ufe0f?|{_RATING_WORDS})(stars)?"
_OUT_OF = r"((out)?of|[01]to|[01](?=4|5|10|20)|sur)?(?P<scale>\d{1,3})?"
# For each role, patterns for the headers that suggest it, the best first. "My rating" beats a "Rating" next to it.
ROLE_HEADERS = {
    Role.TITLE: ("(film|movie)?titles?", "(film|movie)(s|name)?|titel|titre|titolo|t[ií]tulo|pel[ií]cula", "name"),
    Role.YEAR: (
        "(release|film|movie)?(year|yr)|year(of)?released?|jahr|ann[eé]e|anno|a[nñ]o",
        "released|releasedate|pubdate|premiere",
    ),
    Role.RATING: (f"(my|your|personal|our|own|user){_SCORE}{_OUT_OF}", f"{_SCORE}{_OUT_OF}", f"(note|nota){_OUT_OF}"),
    Role.DATE: (
        "(watch(ed)?|view(ed|ing)|seen)(date|on|at)|date(watched|seen|viewed)",
        "date(logged)?|when|datum|fecha|data",
        "year(watched|seen)",
    ),
    Role.RATED: ("daterated|rated(on|at|date)",),
    Role.NOTE: (
        "(my)?(notes?|nota|reviews?|comm?ent(s|arios?|ários?|[oi])?|thoughts|avis|bemerkung(en)?|remarks?|memo)|notiz(en)?|kommentar|commentaires?",
    ),
    Role.STATUS: ("seen(it)?|watched|gesehen|vu|visto", ".*status"),
    Role.IMDB: ("imdb(id|url|link)", "imdb"),
    Role.TMDB: ("tmdbid",),
    Role.LETTERBOXD: ("letterboxduri",),
    Role.DIRECTORS: ("directors?|directedby",),
    Role.GENRES: ("genres?",),
    Role.TYPE: ("type|kind",),
    Role.TAGS: ("tags?",),
    Role.LISTS: ("lists",),
    Role.REWATCH: ("rewatch(ed)?",),
    Role.WATCHLIST: ("watchlist",),
    Role.LIKED: ("liked?|favou?rite",),
    Role.HIDDEN: ("hidden",),
    Role.VIEWING_STARS: ("viewingstars",),
    Role.EPISODE: ("(seasons?|episodes?|eps?|staffel|folge|saison|épisode|temporada|episodio|stagione)(number|no)?",),
}
TEXT_ROLES = [(name, Role(name)) for name in TEXT_FIELDS]
# A text field with no patterns of its own is known by its header in Matinee's CSV.
ROLE_HEADERS |= {role: (column_key(FIELDS[name].column),) for name, role in TEXT_ROLES if role not in ROLE_HEADERS}
TOP_OF_SCALE = re.compile(r"(/|of |[01] ?[-–] ?)(?P<scale>\d{1,3})\)?$")


def header_rank(role: Role, key: str) -> int | None:
    """How well a header suggests a role: 0 is the best, and None is not at all."""
    return next((rank for rank, pattern in enumerate(ROLE_HEADERS[role]) if re.fullmatch(pattern, key)), None)


def is_film_header(keys: Collection[str]) -> bool:
    """Whether a header row is enough to show that its table is about films."""
    named = {role for role in ROLE_HEADERS for key in keys if header_rank(role, key) is not None}
    if all(header_rank(Role.TITLE, key) in (None, 2) for key in keys):
        # Anything can have a name and a date.
        evidence = any(header_rank(role, key) in (0, 1) for role in (Role.YEAR, Role.RATING) for key in keys)
        return Role.TITLE in named and evidence
    return len(keys) == 1 or len(named) > 1


def is_title_header(key: str) -> bool:
    return header_rank(Role.TITLE, key) is not None


def is_known_header(key: str) -> bool:
    return any(header_rank(role, key) is not None for role in ROLE_HEADERS)


def is_viewing_header(key: str) -> bool:
    """Whether the column would show that a film was seen."""
    return any(header_rank(role, key) is not None for role in (Role.DATE, Role.RATING, Role.STATUS))


def is_date_header(key: str) -> bool:
    return header_rank(Role.DATE, key) in (0, 1)


def is_watch_date_header(key: str) -> bool:
    """True for "Date watched", but not for a plain "Date"."""
    return header_rank(Role.DATE, key) == 0


def stated_scale(header: str) -> int | None:
    """The scale that a header gives, such as the 10 of "Rating (out of 10)"."""
    named = next(filter(None, (re.fullmatch(each, column_key(header)) for each in ROLE_HEADERS[Role.RATING])), None)
    found = named or TOP_OF_SCALE.search(header)
    return int(found["scale"]) if found and found["scale"] and int(found["scale"]) in (4, 5, 10, 20, 100) else None
