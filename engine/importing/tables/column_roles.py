"""Proposing a role for each column of a person's own table. The header suggests a role, and the values must fit it."""

import re

from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.mapping import ROLES, Role
from engine.importing.tables.cell_values import YES
from engine.importing.tables.column_types import ColumnSample, is_episode, is_score, is_year
from engine.importing.tables.headers import (
    ROLE_HEADERS,
    TOP_OF_SCALE,
    header_rank,
    is_film_header,
    is_known_header,
    is_watch_date_header,
    stated_scale,
)
from engine.importing.tables.table import Table
from engine.tables import BLANKS

# Headers that explain a column of numbers, so there is no need to ask about it.
_NOT_A_RATING = re.compile(
    r"imdb|tmdb|letterboxd|rotten|tomato|meta(critic|score)|^rt|average|avg|public|critic|audience|votes|id$|runtime"
    r"|length|duration|min(ute)?s?$|^(#|no|nr|n|num|number|rank|position|order|index)$|count|times|plays|rewatches"
    r"|price|cost|^(age|month|week|day|season|episode)$"
)
_BOOKKEEPING = re.compile("creat|added|modif|updat|edited|bought|purchas")
_ADDED = re.compile("creat|added")
_PERSONAL = re.compile("my|your|personal|our|own")
# Headers that show a table was copied from a film site, along with that site's scores.
_FROM_A_SITE = re.compile("votes|votecount|popularity|overview|plot|synopsis")
_NOT_FILMS = re.compile(r"authors?|isbn\d*|pages|artist|album|console")
_ANY_TITLE = re.compile("tit[elor]|t[ií]tul|tytu|name|original|назван|名")
_DONE = re.compile("watched|seen|viewed|done|finish|complet")
_ABOUT_THE_FILM = re.compile("plot|synops|overview|summary|tagline|title|cast|award|director|genre")
_ROWS_LOOKED_UP, _MAX_STATUSES = 40, 4
_RELEASE = re.compile("releas|premier|sortie|estreno|erschein")
_EPISODE_NUMBER = re.compile(r"(?i)(s|e|ep\.?|season|episode)? ?\d{1,3}(\D{1,3}\d{1,3})?|-|n/?a")
_CERTIFICATE = re.compile(r"G|PG(-?13)?|R|NC-?17|NR|U")


class NotAFilmLogError(MatineeError):
    pass


class UnknownTitlesError(AmbiguousFileError):
    """Nothing shows that the table is about films."""


class RoleFinder:
    """`chosen` has the columns whose role the user gave, and `fixed` the roles that no other column may have."""

    def __init__(self, table: Table, chosen: dict[int, Role], fixed: set[Role]) -> None:
        self._table, self._roles, self._fixed = table, dict(chosen), fixed
        self._samples = [ColumnSample(table.column(index)) for index in range(len(table.keys))]

    def roles(self) -> list[Role]:
        """Raises AmbiguousFileError if only the user can know."""
        for role in ROLE_HEADERS:
            if role not in (Role.RATING, Role.DATE, Role.NOTE, Role.STATUS, Role.EPISODE):
                self._assign(role, list(self._named(role))[:1])
        self._assign(Role.IMDB, [index for index in self._unnamed() if self._samples[index].imdb_ids][:1])
        self._find_status()
        self._assign(Role.TYPE, [index for index in self._unnamed() if self._samples[index].media][:1])
        self._find_title()
        self._check_other_media()
        self._check_other_titles()
        self._find_fallback_title()
        self._find_episodes()
        self._find_year()
        self._find_date()
        self._check_release_dates()
        self._find_rating()
        self._check_public_scores()
        self._check_scale()
        self._check_ticks()
        self._check_bare_rows()
        self._find_notes()
        return [self._roles.get(index, Role.NONE) for index in range(len(self._samples))]

    def _unassigned(self) -> list[int]:
        return [index for index in range(len(self._samples)) if index not in self._roles]

    def _proposed(self, role: Role) -> int | None:
        """The column that has the role, unless the user chose it."""
        found = [index for index, other in self._roles.items() if other is role]
        return found[0] if found and role not in self._fixed else None

    def _unnamed(self) -> list[int]:
        """A Note that says "watched with Bo" is still the note."""
        return [index for index in self._unassigned() if not is_known_header(self._table.keys[index])]

    def _needs_column(self, role: Role) -> bool:
        return role not in self._fixed and role not in self._roles.values()

    def _assign(self, role: Role, candidates: list[int]) -> None:
        if self._needs_column(role) and candidates:
            if len(candidates) > 1:
                raise self._question(role, candidates)
            self._roles[candidates[0]] = role

    def _named(self, role: Role) -> dict[int, int]:
        """The rank of each free column that has a name of the role and values that fit it, the surest first."""
        ranks = {
            index: rank
            for index in self._unassigned()
            if (rank := header_rank(role, self._table.keys[index])) is not None
        }
        return {
            index: ranks[index]
            for index in sorted(ranks, key=ranks.__getitem__)
            if self._fits(role, index, ranks[index])
        }

    def _fits(self, role: Role, index: int, rank: int) -> bool:
        sample = self._samples[index]
        if role is Role.RATING:
            # A Note is a score only in French or German. A Rating may be PG-13, and Stars may be actors.
            if rank == 2 and not self._table.has_header:
                return False
            is_other = sample.mostly(_CERTIFICATE.fullmatch) or self._table.keys[index] in ("star", "stars")
            return sample.scores or (rank < 2 and (not sample.values or sample.any_are(is_score) or not is_other))
        if role is Role.YEAR:
            return not rank or not sample.values or sample.any_are(lambda text: re.search(r"\d\d", text))
        if role is Role.IMDB:
            return not sample.scores
        return True

    def _find_status(self) -> None:
        keys, samples = self._table.keys, self._samples
        named = list(self._named(Role.STATUS))
        # Beside a Status, a Watched that holds dates is the date.
        self._assign(Role.STATUS, [index for index in named if not samples[index].dates][:1] or named[:1])
        ticked = [index for index in self._unnamed() if samples[index].ticks and _DONE.search(keys[index])]
        self._assign(
            Role.STATUS,
            [index for index in self._unnamed() if samples[index].statuses and not samples[index].sentences][:1]
            or ticked,
        )

    def _check_ticks(self) -> None:
        """Where nothing else says which films were seen, a column of ticks may."""
        ticked = [index for index in self._unnamed() if self._samples[index].ticks]
        if ticked and self._needs_column(Role.STATUS) and not {Role.DATE, Role.RATING} & set(self._roles.values()):
            raise self._question(Role.STATUS, ticked)

    def _check_bare_rows(self) -> None:
        """A column that sets apart rows with no date or rating may say that they are still to be seen."""
        evidence = [self._table.keys[index] for index, role in self._roles.items() if role in (Role.DATE, Role.RATING)]
        if not evidence or not self._needs_column(Role.STATUS) or Role.WATCHLIST in self._roles.values():
            return
        candidates = [index for index in self._unnamed() if self._samples[index].words or self._samples[index].ticks]
        if likely := [index for index in candidates if self._sets_bare_rows_apart(self._table.keys[index], evidence)]:
            raise self._question(Role.STATUS, likely)

    def _sets_bare_rows_apart(self, key: str, evidence: list[str]) -> bool:
        table, of_bare, of_others = self._table, set[str](), set[str]()
        for _, cells in table.rows:
            if any(map(str.strip, cells)):
                is_bare = all(table.cell(cells, each).lower() in BLANKS for each in evidence)
                (of_bare if is_bare else of_others).add(table.cell(cells, key).lower())
            if len(of_others) > 1 or len(of_bare) > _MAX_STATUSES:
                return False
        if of_others <= BLANKS:
            return False
        return bool(of_bare - of_others - BLANKS) or (of_others <= YES and bool(of_bare - of_others))

    def _check_other_media(self) -> None:
        """A list of books or games has titles, years and ratings too."""
        table, title = self._table, self._proposed(Role.TITLE)
        signs = [label for label, key in zip(table.labels, table.keys, strict=True) if _NOT_FILMS.fullmatch(key)]
        if title is None or not signs or {Role.TYPE, Role.IMDB, Role.DIRECTORS} & set(self._roles.values()):
            return
        if not re.search("film|movie", table.keys[title]):
            cause = f"{table.path} has the column “{signs[0]}”, so it may not be about films."
            raise UnknownTitlesError(cause, "column", {f"title={table.labels[title]}": "They are films"})

    def _check_other_titles(self) -> None:
        """Beside the titles in the person's language there may be the original ones, which the library has."""
        title = next((index for index, role in self._roles.items() if role is Role.TITLE), None)
        others = [index for index in self._unnamed() if self._samples[index].words and not self._samples[index].prose]
        if title is None or not others or Role.TITLE in self._fixed or Role.IMDB in self._roles.values():
            return
        found = self._films_in(title)
        if better := [index for index in others if self._has_films(index) and self._films_in(index) > found]:
            raise self._question(Role.TITLE, [*better, title])

    def _find_fallback_title(self) -> None:
        """With both a local and an original title, people leave one blank where the two are the same."""
        table = self._table
        title = next((table.keys[index] for index, role in self._roles.items() if role is Role.TITLE), None)
        others = [
            index for index in self._unassigned() if _ANY_TITLE.search(table.keys[index]) and self._samples[index].words
        ]
        if title and others:
            untitled = [cells for _, cells in table.rows if not table.cell(cells, title)]
            filled = [index for index in others if any(table.cell(cells, table.keys[index]) for cells in untitled)]
            self._assign(Role.OTHER_TITLE, filled)

    def _find_episodes(self) -> None:
        numbered = [
            index for index in self._named(Role.EPISODE) if self._samples[index].mostly(_EPISODE_NUMBER.fullmatch)
        ]
        if not numbered or not self._needs_column(Role.EPISODE):
            return
        # If every row has a number, it may count something else, such as a film club's seasons.
        if all(
            any(is_episode(cells[index]) for index in numbered if index < len(cells)) for _, cells in self._table.rows
        ):
            raise self._question(Role.EPISODE, numbered)
        self._roles |= dict.fromkeys(numbered, Role.EPISODE)

    def _check_release_dates(self) -> None:
        """If most dates fall in their film's own year, they may be release dates."""
        table, date = self._table, self._proposed(Role.DATE)
        title = next((index for index, role in self._roles.items() if role is Role.TITLE), None)
        if date is None or title is None or not table.has_header or is_watch_date_header(table.keys[date]):
            return
        rows = [
            (cells[title], cells[date]) for _, cells in table.rows[:_ROWS_LOOKED_UP] if len(cells) > max(title, date)
        ]
        years = [(name, found[0]) for name, day in rows if (found := re.search(r"\b\d{4}\b", day))]
        if 2 * sum(table.context.is_film(name, year) for name, year in years) > len(years):
            raise self._question(Role.DATE, [date], "It may also be the release date.")

    def _check_public_scores(self) -> None:
        keys, index = self._table.keys, self._proposed(Role.RATING)
        if index is None or _PERSONAL.match(keys[index]) or "my" in map(str.lower, self._table.labels[index].split()):
            return
        is_from_a_site = any(map(_FROM_A_SITE.search, keys)) and not any("imdbrating" in key for key in keys)
        if self._samples[index].averages or (is_from_a_site and self._samples[index].values):
            raise self._question(Role.RATING, [index], "It may also be the public's average.")

    def _check_scale(self) -> None:
        """School grades from 1 to 6 run from best to worst, and fit no scale that Matinee has."""
        index = self._proposed(Role.RATING)
        if index is not None and TOP_OF_SCALE.search(label := self._table.labels[index]) and not stated_scale(label):
            raise self._question(
                Role.RATING, [index], "Matinee does not know its scale, and would read it out of 5 or 10."
            )

    def _find_notes(self) -> None:
        if Role.NOTE in self._fixed:
            return
        table, notes = self._table, list(self._named(Role.NOTE))
        others = [index for index in self._unassigned() if not _ABOUT_THE_FILM.search(table.keys[index])]
        likely = [
            index
            for index in others
            if (self._samples[index].sentences if table.has_header else self._samples[index].words)
        ]
        self._roles |= dict.fromkeys(notes or likely, Role.NOTE)

    def _find_title(self) -> None:
        table = self._table
        named = [index for index, role in self._roles.items() if role is Role.TITLE]
        is_called_a_film = any(header_rank(Role.TITLE, table.keys[index]) in (0, 1) for index in named)
        if Role.TITLE in self._fixed or is_called_a_film or (named and is_film_header(table.keys)):
            return
        with_words = named or [
            index for index in self._unassigned() if self._samples[index].words and not self._samples[index].prose
        ]
        known = [index for index in with_words if self._samples[index].dated_titles or self._has_films(index)]
        if known or (with_words and Role.IMDB in self._roles.values()):
            self._assign(Role.TITLE, known or with_words)
        elif with_words and len(table.keys) > 1:
            cause = f"{table.path} has no header that Matinee knows, and no titles that it knows as films."
            raise UnknownTitlesError(cause, "column", self._choices(Role.TITLE, with_words))
        elif Role.IMDB not in self._roles.values():
            raise NotAFilmLogError(f"{table.path} has no header that Matinee knows.")

    def _films_in(self, index: int) -> int:
        """How many of the first rows hold the title of a film in this column."""
        table = self._table
        year = next((key for key, sample in zip(table.keys, self._samples, strict=True) if sample.years), "")
        pairs = [
            (table.cell(cells, table.keys[index]), table.cell(cells, year)) for _, cells in table.rows[:_ROWS_LOOKED_UP]
        ]
        return sum(table.context.is_film(title, year) for title, year in pairs if title)

    def _has_films(self, index: int) -> bool:
        found = self._films_in(index)
        # A small library is missing many films, but no other kind of column would match this many.
        return 2 * found > min(len(self._table.rows), _ROWS_LOOKED_UP) or found > _ROWS_LOOKED_UP // 5

    def _find_year(self) -> None:
        keys = self._table.keys
        # A plain Date that holds only years is the film's.
        unnamed = [
            index
            for index in self._unassigned()
            if keys[index] == "date" or header_rank(Role.DATE, keys[index]) is None
        ]
        years = [
            index for index in unnamed if self._samples[index].years and not re.search("watch|seen|view", keys[index])
        ]
        years = [index for index in years if keys[index] != "date" or all(map(is_year, self._samples[index].values))]
        self._assign(
            Role.YEAR,
            years or [index for index in unnamed if _RELEASE.search(keys[index]) and self._samples[index].dates],
        )

    def _find_date(self) -> None:
        if self._table.kind == "watchlist":
            added = [
                index
                for index in self._unassigned()
                if _ADDED.search(self._table.keys[index]) and self._samples[index].dates
            ]
            self._assign(Role.ADDED, added[:1])
        if not self._needs_column(Role.DATE):
            return
        keys, named = self._table.keys, self._named(Role.DATE)
        best = self._best_ranked(named)
        others = [index for index in self._unassigned() if index not in named and self._samples[index].dates]
        others = [
            index
            for index in others
            if not _RELEASE.search(keys[index]) and header_rank(Role.NOTE, keys[index]) is None
        ]
        likely = [index for index in others if not _BOOKKEEPING.search(keys[index])]
        in_status = any(role is Role.STATUS and self._samples[index].dates for index, role in self._roles.items())
        if likely and in_status:
            raise self._question(Role.DATE, best + likely)
        if others and not (best or likely or in_status):
            raise self._question(Role.DATE, others)
        self._assign(Role.DATE, best + likely)

    def _find_rating(self) -> None:
        if not self._needs_column(Role.RATING):
            return
        keys, samples, named = self._table.keys, self._samples, self._named(Role.RATING)
        best = self._best_ranked({index: rank for index, rank in named.items() if samples[index].scores} or named)
        others = [
            index
            for index in self._unassigned()
            if index not in named and samples[index].scores and not samples[index].counts_rows
        ]
        others = [
            index
            for index in others
            if not _NOT_A_RATING.search(keys[index]) and header_rank(Role.DATE, keys[index]) is None
        ]
        others = [index for index in others if not best or header_rank(Role.NOTE, keys[index]) is None]
        others = [index for index in others if self._table.has_header or keys[index] != "note"]
        if others and not best and not (samples[others[0]].stars or stated_scale(self._table.labels[others[0]])):
            raise self._question(Role.RATING, others)
        self._assign(Role.RATING, best + others)

    def _best_ranked(self, ranks: dict[int, int]) -> list[int]:
        """The best-ranked columns. An empty column does not compete with a filled one."""
        filled = {index: rank for index, rank in ranks.items() if self._samples[index].values}
        return [index for index, rank in filled.items() if rank == min(filled.values())] or list(ranks)[:1]

    def _choices(self, role: Role, candidates: list[int]) -> dict[str, str]:
        labels = self._table.labels
        return {
            f"{role}={labels[index]}": f"{labels[index]}: {', '.join(self._samples[index].values[:4])[:60]}"
            for index in candidates
        }

    def _question(self, role: Role, candidates: list[int], caveat: str = "") -> AmbiguousFileError:
        names = " or ".join(f"“{self._table.labels[index]}”" for index in candidates)
        choices = self._choices(role, candidates) | (
            {}
            if role is Role.TITLE
            else {f"{role}=": "No, it is something else" if len(candidates) == 1 else "None of these"}
        )
        cause = f"In {self._table.path}, {names} could be {ROLES[role]}. {caveat}".strip()
        return AmbiguousFileError(cause, "column", choices)
