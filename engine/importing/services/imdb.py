"""IMDb's ratings, watchlists and check-ins, with every version of their header and in every account language."""

import re
from dataclasses import replace
from functools import cache, partial

from engine.catalogue.film import Film
from engine.catalogue.titles import title_key
from engine.decoding import is_utf8
from engine.importing.batch import SkipKind, SkipRowError
from engine.importing.mapping import BLANK, Meaning, Role
from engine.importing.tables.cell_values import parse_title, whole_number
from engine.importing.tables.saved_answers import saved_kind
from engine.importing.tables.table import Service, Table, TableRow
from engine.stars import number
from engine.text import split_tags, storable

SOURCE = "IMDb"
_SCORE = ("yourrating", "yourated")
_COLUMNS = {
    "const": Role.IMDB,
    "title": Role.TITLE,
    "year": Role.YEAR,
    "titletype": Role.TYPE,
    "genres": Role.GENRES,
    "directors": Role.DIRECTORS,
    **dict.fromkeys(_SCORE, Role.RATING),
    **dict.fromkeys(("daterated", "dateadded"), Role.RATED),
    **dict.fromkeys(("originaltitle", "runtimemins", "imdbrating", "numvotes"), Role.DETAIL),
}
_OLDER_HEADER = re.compile(
    rb"(Const,Your Rating,Date (Rated|Added)|Position,Const,Created,Modified,Description),Title,(?!Orig)"
)
# Types and genres are in the account's language: English, French, German, Hindi, Italian, Portuguese or Spanish.
_NOT_FILMS = {
    SkipKind.PODCAST: re.compile("podcast|पॉडकास्ट"),
    SkipKind.TELEVISION: re.compile("s[eé]ri|[eé]pis[oó]d|folge|सीरी|एपिसोड"),
    SkipKind.GAME: re.compile("game|jeu|videospiel|gioco|juego|jogo|गेम"),
}
_GENRE_STEMS = {
    "Action": "action azione accion acao",
    "Adventure": "adventure aventur avventura abenteuer",
    "Animation": "anima",
    "Children": "famil famigl perfamigl",
    "Comedy": "comed commedia komod",
    "Crime": "crim krimi polic poliz",
    "Documentary": "docum dokum",
    "Drama": "dram",
    "Fantasy": "fantasy fantasti fantasia",
    "Film-Noir": "filmnoir noir cinenegro",
    "Horror": "horr orrore terror",
    "Musical": "musical comediemusicale",
    "Mystery": "myst mist giallo",
    "Romance": "roman sentimental liebesfilm",
    "Sci-Fi": "scifi sciencefi fantascienza cienciafic ficcaocient",
    "Thriller": "thriller suspens",
    "War": "war guerr krieg belic",
    "Western": "western faroeste",
}


def encoding_of(data: bytes) -> str | None:
    """The exports of 2018 to 2021 are Windows-1252. The same header was used for a while after the move to UTF-8."""
    if _OLDER_HEADER.match(data) and not is_utf8(data):
        return "cp1252"
    return None


def describe(table: Table) -> Service:
    cleaners = {Role.GENRES: lambda text: ",".join(map(_genre, split_tags(text)))}
    service = partial(Service, source=SOURCE, scale=10, cleaners=cleaners, check=_skip_other_media, film=_film)
    kind_chosen = saved_kind(table, SOURCE) or table.kind
    if table.has("yourated") and kind_chosen is None:
        # Until 2017 ratings had a position too, and were dated by `created`.
        columns = _COLUMNS | {"created": Role.RATED}
        return service(columns=columns, statuses={BLANK: Meaning.WATCHLIST})
    if not table.has("position") and any(map(table.has, _SCORE)):
        return service(columns=_COLUMNS, statuses={BLANK: Meaning.SKIP})
    # The watchlist, the check-ins and other lists share a header. Only a check-in's date is the day watched.
    kind = kind_chosen or "watchlist"
    is_check_ins = kind == "watched" and re.search("check.?in", table.path.name, re.IGNORECASE)
    columns = _COLUMNS | {"created": Role.DATE if is_check_ins else Role.ADDED, "description": Role.NOTE}
    return service(columns=columns, kind=kind, keeps_rated_films_on_watchlist=True)


def _skip_other_media(row: TableRow) -> None:
    for kind, words in _NOT_FILMS.items():
        if words.search(row.values.get(Role.TYPE, "").lower()):
            raise SkipRowError(kind)


def _film(film: Film, row: TableRow, day: str | None) -> Film:
    original, score = storable(row.cell("originaltitle"), "title"), number(row.cell("imdbrating"))
    title = parse_title(original) if original and Role.TITLE not in row.values else film.title
    return replace(
        film,
        title=title,
        other_titles=(original,) if original and original != title else (),
        runtime=whole_number(row.cell("runtimemins")),
        imdb_score=score if score and score <= 10 else None,
        imdb_votes=whole_number(row.cell("numvotes")),
    )


@cache
def _genre(name: str) -> str:
    key = title_key(name)
    stems = [
        (len(stem), genre) for genre, stems in _GENRE_STEMS.items() for stem in stems.split() if key.startswith(stem)
    ]
    return max(stems)[1] if stems else ""
