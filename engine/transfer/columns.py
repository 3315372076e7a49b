"""Proposing a role for each column of a person's own table. A name suggests one, and the values have to bear it out."""

import re
from collections.abc import Collection
from dataclasses import replace

from engine.errors import AmbiguousFileError, MatineeError
from engine.tables import BLANKS, column_key
from engine.transfer.roles import ROLES, Role
from engine.transfer.shapes import Shape, is_score, is_year
from engine.transfer.sheet import YES
from engine.transfer.table import Table

_SCORE = "(star)?([⭐★]+\ufe0f?|rating|score|stars?|grade|bewertung|voto|puntuaci[oó]n)(stars)?"
_OUT_OF = r"((out)?of|[01]to|[01](?=4|5|10|20)|sur)?(?P<scale>\d{1,3})?"
# For each role, the headers that suggest it, the surest first. "My rating" beats a "Rating" beside it.
_HEADERS = {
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
}
# Headers that account for a column of numbers or dates, so that nobody need be asked about it.
_NOT_A_RATING = re.compile(
    r"imdb|tmdb|letterboxd|rotten|tomato|meta(critic|score)|^rt|average|avg|public|critic|audience|votes|id$|runtime"
    r"|length|duration|min(ute)?s?$|^(#|no|nr|n|num|number|rank|position|order|index)$|count|times|plays|rewatches"
    r"|price|cost|^(age|month|week|day|season|episode)$"
)
_BOOKKEEPING = re.compile("creat|added|modif|updat|edited")
_DONE = re.compile("watched|seen|viewed|done|finish|complet")
_ABOUT_THE_FILM = re.compile("plot|synops|overview|summary|tagline|title|cast|award|director|genre")
_LOOKED_UP, _MOST_COMMAS, _MOST_STATUSES = 40, 5, 4
_RELEASE = re.compile("releas|premier|sortie|estreno|erschein")
_CERTIFICATE = re.compile(r"G|PG(-?13)?|R|NC-?17|NR|U")


class NoFilmLogError(MatineeError):
    pass


class UnknownTitlesError(AmbiguousFileError):
    """Nothing shows that the table is about films."""


def _rank(role: Role, key: str) -> int | None:
    return next((rank for rank, pattern in enumerate(_HEADERS[role]) if re.fullmatch(pattern, key)), None)


def is_header(keys: Collection[str]) -> bool:
    """Whether these names alone show a table of films."""
    named = {role for role in _HEADERS for key in keys if _rank(role, key) is not None}
    if all(_rank(Role.TITLE, key) in (None, 2) for key in keys):
        # Anything can have a name and a date.
        telling = any(_rank(role, key) in (0, 1) for role in (Role.YEAR, Role.RATING) for key in keys)
        return Role.TITLE in named and telling
    return len(keys) == 1 or len(named) > 1


def names_a_role(key: str) -> bool:
    return any(_rank(role, key) is not None for role in _HEADERS)


def names_a_date(key: str) -> bool:
    return _rank(Role.DATE, key) in (0, 1)


def names_day_watched(key: str) -> bool:
    return _rank(Role.DATE, key) == 0


def with_titles_rejoined(table: Table) -> Table:
    """A comma that was typed without quotes splits a title, and pushes the year out of its column."""
    width = len(table.keys)
    title, year = (
        next((at for at, key in enumerate(table.keys) if _rank(role, key) is not None), -1)
        for role in (Role.TITLE, Role.YEAR)
    )

    def rejoined(cells: list[str]) -> list[str]:
        extra = next((by for by in range(min(len(cells) - width, _MOST_COMMAS) + 1) if is_year(cells[year + by])), 0)
        end = title + extra + 1
        return [*cells[:title], ", ".join(cells[title:end]), *cells[end:]]

    if not 0 <= title < year or all(len(cells) <= width for _, cells in table.rows):
        return table
    return replace(table, rows=[(line, rejoined(cells) if len(cells) > width else cells) for line, cells in table.rows])


def stated_scale(header: str) -> int | None:
    """The 10 of "Rating (out of 10)"."""
    named = next(filter(None, (re.fullmatch(each, column_key(header)) for each in _HEADERS[Role.RATING])), None)
    found = named or re.search(r"(/|of |1 ?[-–] ?)(?P<scale>\d{1,3})\)?$", header)
    return int(found["scale"]) if found and found["scale"] and int(found["scale"]) in (4, 5, 10, 20, 100) else None


class Proposal:
    """`chosen` has the columns whose role the user gave, and `closed` the roles that no other column may have."""

    def __init__(self, table: Table, chosen: dict[int, Role], closed: set[Role]) -> None:
        self._table, self._roles, self._closed = table, dict(chosen), closed
        self._shapes = [Shape(table.column(at)) for at in range(len(table.keys))]

    def roles(self) -> list[Role]:
        """Raises AmbiguousFileError where only the user can tell."""
        for role in _HEADERS:
            if role not in (Role.RATING, Role.DATE, Role.NOTE, Role.STATUS):
                self._give(role, list(self._named(role))[:1])
        self._give(Role.IMDB, [at for at in self._unnamed() if self._shapes[at].imdb_ids][:1])
        self._find_status()
        self._give(Role.TYPE, [at for at in self._unnamed() if self._shapes[at].media][:1])
        self._find_title()
        self._check_other_titles()
        self._find_year()
        self._find_date()
        self._find_rating()
        self._check_ticks()
        self._check_bare_rows()
        self._find_notes()
        return [self._roles.get(at, Role.NONE) for at in range(len(self._shapes))]

    def _free(self) -> list[int]:
        return [at for at in range(len(self._shapes)) if at not in self._roles]

    def _unnamed(self) -> list[int]:
        """A Note that says "watched with Bo" is still the note."""
        return [at for at in self._free() if not names_a_role(self._table.keys[at])]

    def _is_open(self, role: Role) -> bool:
        return role not in self._closed and role not in self._roles.values()

    def _give(self, role: Role, candidates: list[int]) -> None:
        if self._is_open(role) and candidates:
            if len(candidates) > 1:
                raise self._question(role, candidates)
            self._roles[candidates[0]] = role

    def _named(self, role: Role) -> dict[int, int]:
        """The rank of each free column that has a name of the role and values that fit it, the surest first."""
        ranks = {at: rank for at in self._free() if (rank := _rank(role, self._table.keys[at])) is not None}
        return {at: ranks[at] for at in sorted(ranks, key=ranks.__getitem__) if self._fits(role, at, ranks[at])}

    def _fits(self, role: Role, at: int, rank: int) -> bool:
        shape = self._shapes[at]
        if role is Role.RATING:
            # A Note is a score only in French or German. A Rating may be PG-13, and Stars may be actors.
            is_other = shape.mostly(_CERTIFICATE.fullmatch) or self._table.keys[at] in ("star", "stars")
            return shape.scores or (rank < 2 and (not shape.values or shape.any_are(is_score) or not is_other))
        if role is Role.YEAR:
            return not rank or not shape.values or shape.any_are(lambda text: re.search(r"\d\d", text))
        if role is Role.IMDB:
            return not shape.scores
        return True

    def _find_status(self) -> None:
        keys, shapes = self._table.keys, self._shapes
        named = list(self._named(Role.STATUS))
        # Beside a Status, a Watched that holds dates is the date.
        self._give(Role.STATUS, [at for at in named if not shapes[at].dates][:1] or named[:1])
        ticked = [at for at in self._unnamed() if shapes[at].ticks and _DONE.search(keys[at])]
        self._give(
            Role.STATUS,
            [at for at in self._unnamed() if shapes[at].statuses and not shapes[at].sentences][:1] or ticked,
        )

    def _check_ticks(self) -> None:
        """Where nothing else says which films were seen, a column of ticks may."""
        ticked = [at for at in self._unnamed() if self._shapes[at].ticks]
        if ticked and self._is_open(Role.STATUS) and not {Role.DATE, Role.RATING} & set(self._roles.values()):
            raise self._question(Role.STATUS, ticked)

    def _check_bare_rows(self) -> None:
        """A column that sets apart rows with no date or rating may say that they are still to be seen."""
        telling = [self._table.keys[at] for at, role in self._roles.items() if role in (Role.DATE, Role.RATING)]
        if not telling or not self._is_open(Role.STATUS) or Role.WATCHLIST in self._roles.values():
            return
        candidates = [at for at in self._unnamed() if self._shapes[at].words or self._shapes[at].ticks]
        if likely := [at for at in candidates if self._sets_bare_rows_apart(self._table.keys[at], telling)]:
            raise self._question(Role.STATUS, likely)

    def _sets_bare_rows_apart(self, key: str, telling: list[str]) -> bool:
        table, of_bare, of_others = self._table, set[str](), set[str]()
        for _, cells in table.rows:
            if any(map(str.strip, cells)):
                is_bare = all(table.cell(cells, each).lower() in BLANKS for each in telling)
                (of_bare if is_bare else of_others).add(table.cell(cells, key).lower())
            if len(of_others) > 1 or len(of_bare) > _MOST_STATUSES:
                return False
        if of_others <= BLANKS:
            return False
        return bool(of_bare - of_others - BLANKS) or (of_others <= YES and bool(of_bare - of_others))

    def _check_other_titles(self) -> None:
        """Beside the titles in the person's language there may be the original ones, which the library has."""
        title = next((at for at, role in self._roles.items() if role is Role.TITLE), None)
        others = [at for at in self._unnamed() if self._shapes[at].words and not self._shapes[at].prose]
        if title is None or not others or Role.TITLE in self._closed or Role.IMDB in self._roles.values():
            return
        found = self._films_in(title)
        if better := [at for at in others if self._has_films(at) and self._films_in(at) > found]:
            raise self._question(Role.TITLE, [*better, title])

    def _find_notes(self) -> None:
        if Role.NOTE in self._closed:
            return
        table, notes = self._table, list(self._named(Role.NOTE))
        others = [at for at in self._free() if not _ABOUT_THE_FILM.search(table.keys[at])]
        likely = [at for at in others if (self._shapes[at].sentences if table.has_header else self._shapes[at].words)]
        self._roles |= dict.fromkeys(notes or likely, Role.NOTE)

    def _find_title(self) -> None:
        table = self._table
        named = [at for at, role in self._roles.items() if role is Role.TITLE]
        is_called_a_film = any(_rank(Role.TITLE, table.keys[at]) in (0, 1) for at in named)
        if Role.TITLE in self._closed or is_called_a_film or (named and is_header(table.keys)):
            return
        worded = named or [at for at in self._free() if self._shapes[at].words and not self._shapes[at].prose]
        known = [at for at in worded if self._shapes[at].dated_titles or self._has_films(at)]
        if known or (worded and Role.IMDB in self._roles.values()):
            self._give(Role.TITLE, known or worded)
        elif worded and len(table.keys) > 1:
            cause = f"{table.path} has no header that Matinee knows, and no titles that it knows as films."
            raise UnknownTitlesError(cause, "column", self._choices(Role.TITLE, worded))
        elif Role.IMDB not in self._roles.values():
            raise NoFilmLogError(f"{table.path} has no header that Matinee knows.")

    def _films_in(self, at: int) -> int:
        """Of the first rows."""
        table = self._table
        year = next((key for key, shape in zip(table.keys, self._shapes, strict=True) if shape.years), "")
        pairs = [(table.cell(cells, table.keys[at]), table.cell(cells, year)) for _, cells in table.rows[:_LOOKED_UP]]
        return sum(table.setting.is_film(title, year) for title, year in pairs if title)

    def _has_films(self, at: int) -> bool:
        found = self._films_in(at)
        # A small library lacks many of the films, but no column of anything else has so many.
        return 2 * found > min(len(self._table.rows), _LOOKED_UP) or found > _LOOKED_UP // 5

    def _find_year(self) -> None:
        keys = self._table.keys
        # A plain Date that holds only years is the film's.
        unnamed = [at for at in self._free() if keys[at] == "date" or _rank(Role.DATE, keys[at]) is None]
        years = [at for at in unnamed if self._shapes[at].years and not re.search("watch|seen|view", keys[at])]
        years = [at for at in years if keys[at] != "date" or all(map(is_year, self._shapes[at].values))]
        self._give(Role.YEAR, years or [at for at in unnamed if _RELEASE.search(keys[at]) and self._shapes[at].dates])

    def _find_date(self) -> None:
        if not self._is_open(Role.DATE):
            return
        keys, named = self._table.keys, self._named(Role.DATE)
        best = self._surest(named)
        others = [at for at in self._free() if at not in named and self._shapes[at].dates]
        others = [at for at in others if not _RELEASE.search(keys[at]) and _rank(Role.NOTE, keys[at]) is None]
        likely = [at for at in others if not _BOOKKEEPING.search(keys[at])]
        in_status = any(role is Role.STATUS and self._shapes[at].dates for at, role in self._roles.items())
        if likely and in_status:
            raise self._question(Role.DATE, best + likely)
        if others and not (best or likely or in_status):
            raise self._question(Role.DATE, others)
        self._give(Role.DATE, best + likely)

    def _find_rating(self) -> None:
        if not self._is_open(Role.RATING):
            return
        keys, shapes, named = self._table.keys, self._shapes, self._named(Role.RATING)
        best = self._surest({at: rank for at, rank in named.items() if shapes[at].scores} or named)
        others = [at for at in self._free() if at not in named and shapes[at].scores and not shapes[at].counts_rows]
        others = [at for at in others if not _NOT_A_RATING.search(keys[at]) and _rank(Role.DATE, keys[at]) is None]
        if others and not best and not (shapes[others[0]].stars or stated_scale(self._table.labels[others[0]])):
            raise self._question(Role.RATING, others)
        self._give(Role.RATING, best + others)

    def _surest(self, ranks: dict[int, int]) -> list[int]:
        """An empty column rivals no other."""
        filled = {at: rank for at, rank in ranks.items() if self._shapes[at].values}
        return [at for at, rank in filled.items() if rank == min(filled.values())] or list(ranks)[:1]

    def _choices(self, role: Role, candidates: list[int]) -> dict[str, str]:
        labels = self._table.labels
        return {
            f"{role}={labels[at]}": f"{labels[at]}: {', '.join(self._shapes[at].values[:4])[:60]}" for at in candidates
        }

    def _question(self, role: Role, candidates: list[int]) -> AmbiguousFileError:
        names = " or ".join(f"“{self._table.labels[at]}”" for at in candidates)
        choices = self._choices(role, candidates) | ({} if role is Role.TITLE else {f"{role}=": "No column has that"})
        return AmbiguousFileError(f"In {self._table.path}, {names} could be {ROLES[role]}.", "column", choices)
