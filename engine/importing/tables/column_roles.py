"""Finding the role of each column in a person's own table. The header suggests a role, and the values must fit it."""

import re

from engine.importing.mapping import Role
from engine.importing.tables import role_checks
from engine.importing.tables.column_types import is_episode, is_score, is_year
from engine.importing.tables.headers import ROLE_HEADERS, header_rank, is_film_header, stated_scale
from engine.importing.tables.questions import NotAFilmLogError, UnknownTitlesError
from engine.importing.tables.role_assignment import RoleAssignment, TableColumn, role_choices
from engine.importing.tables.table import Table

# Headers that explain a column of numbers, so there is no need to ask about it.
_NOT_A_RATING = re.compile(
    r"imdb|tmdb|letterboxd|rotten|tomato|meta(critic|score)|^rt|average|avg|public|critic|audience|votes|id$|runtime"
    r"|length|duration|min(ute)?s?$|^(#|no|nr|n|num|number|rank|position|order|index)$|count|times|plays|rewatches"
    r"|price|cost|^(age|month|week|day|season|episode)$"
)
_BOOKKEEPING = re.compile("creat|added|modif|updat|edited|bought|purchas")
_ADDED = re.compile("creat|added")
_ANY_TITLE = re.compile("tit[elor]|t[ií]tul|tytu|name|original|назван|名")
_DONE = re.compile("watched|seen|viewed|done|finish|complet")
_ABOUT_THE_FILM = re.compile("plot|synops|overview|summary|tagline|title|cast|award|director|genre")
_RELEASE = re.compile("releas|premier|sortie|estreno|erschein")
_EPISODE_NUMBER = re.compile(r"(?i)(s|e|ep\.?|season|episode)? ?\d{1,3}(\D{1,3}\d{1,3})?|-|n/?a")
_CERTIFICATE = re.compile(r"G|PG(-?13)?|R|NC-?17|NR|U")
# For any other role, a header that fits is enough.
_ROLES_WITH_OWN_STEP = (Role.RATING, Role.DATE, Role.NOTE, Role.STATUS, Role.EPISODE)


def find_roles(table: Table, chosen: dict[int, Role], fixed: set[Role]) -> list[Role]:
    """Raises AmbiguousFileError if only the user can know. Each step chooses among the columns that are left."""
    found = RoleAssignment(table, chosen, fixed)
    for role in ROLE_HEADERS:
        if role not in _ROLES_WITH_OWN_STEP:
            found.assign(role, list(_named(found, role))[:1])
    found.assign(Role.IMDB, [column for column in found.unnamed() if column.imdb_ids][:1])
    _find_status(found)
    found.assign(Role.TYPE, [column for column in found.unnamed() if column.media][:1])
    _find_title(found)
    role_checks.check_other_media(found)
    role_checks.check_original_titles(found)
    _find_fallback_title(found)
    _find_episodes(found)
    _find_year(found)
    _find_date(found)
    role_checks.check_release_dates(found)
    _find_rating(found)
    role_checks.check_public_scores(found)
    role_checks.check_scale(found)
    role_checks.check_unnamed_status(found)
    _find_notes(found)
    return [found.roles.get(column, Role.NONE) for column in found.columns]


def _named(found: RoleAssignment, role: Role) -> dict[TableColumn, int]:
    """The unassigned columns whose header and values fit the role, each with its header's rank, the best first."""
    ranks = {column: rank for column in found.unassigned() if (rank := header_rank(role, column.key)) is not None}
    in_order = sorted(ranks.items(), key=lambda item: item[1])
    return {column: rank for column, rank in in_order if _values_fit(found.table, column, role, rank)}


def _values_fit(table: Table, column: TableColumn, role: Role, rank: int) -> bool:
    if role is Role.RATING:
        # "Note" means a score only in French or German. "Rating" may hold PG-13, and "Stars" may hold actors.
        if rank == 2:
            return table.has_header and column.scores
        may_be_other = column.mostly(_CERTIFICATE.fullmatch) or column.key in ("star", "stars")
        return not column.values or column.any_are(is_score) or not may_be_other
    if role is Role.YEAR:
        return rank == 0 or not column.values or column.any_are(lambda text: re.search(r"\d\d", text))
    if role is Role.IMDB:
        return not column.scores
    return True


def _best_ranked(ranks: dict[TableColumn, int]) -> list[TableColumn]:
    """An empty column does not compete with a filled one."""
    filled = {column: rank for column, rank in ranks.items() if column.values}
    return [column for column, rank in filled.items() if rank == min(filled.values())] or list(ranks)[:1]


def _find_status(found: RoleAssignment) -> None:
    named = list(_named(found, Role.STATUS))
    # Next to a "Status" column, a "Watched" column of dates is the date.
    found.assign(Role.STATUS, [column for column in named if not column.dates][:1] or named[:1])
    ticked = [column for column in found.unnamed() if column.ticks and _DONE.search(column.key)]
    worded = [column for column in found.unnamed() if column.statuses and not column.sentences]
    found.assign(Role.STATUS, worded[:1] or ticked)


def _find_title(found: RoleAssignment) -> None:
    table, named = found.table, found.column(Role.TITLE)
    if Role.TITLE in found.fixed:
        return
    if named and (header_rank(Role.TITLE, named.key) in (0, 1) or is_film_header(table.keys)):
        return
    candidates = [named] if named else [column for column in found.unassigned() if column.words and not column.prose]
    with_films = [column for column in candidates if column.dated_titles or found.holds_films(column)]
    if with_films or (candidates and found.has_any(Role.IMDB)):
        found.assign(Role.TITLE, with_films or candidates)
    elif candidates and len(table.keys) > 1:
        cause = f"{table.path} has no header that Matinee knows, and no titles that it knows as films."
        raise UnknownTitlesError(cause, "column", role_choices(Role.TITLE, candidates))
    elif not found.has_any(Role.IMDB):
        raise NotAFilmLogError(f"{table.path} has no header that Matinee knows.")


def _find_fallback_title(found: RoleAssignment) -> None:
    """With both a local and an original title, people leave one blank where the two are the same."""
    table, title = found.table, found.column(Role.TITLE)
    others = [column for column in found.unassigned() if _ANY_TITLE.search(column.key) and column.words]
    if title and others:
        untitled = [cells for _, cells in table.rows if not table.cell(cells, title.key)]
        filled = [column for column in others if any(table.cell(cells, column.key) for cells in untitled)]
        found.assign(Role.OTHER_TITLE, filled)


def _find_episodes(found: RoleAssignment) -> None:
    table = found.table
    numbered = [column for column in _named(found, Role.EPISODE) if column.mostly(_EPISODE_NUMBER.fullmatch)]
    if not numbered or not found.needs(Role.EPISODE):
        return
    # If every row has a number, it may count something else, such as a film club's seasons.
    if all(any(is_episode(table.cell(cells, column.key)) for column in numbered) for _, cells in table.rows):
        raise found.question(Role.EPISODE, numbered)
    found.roles |= dict.fromkeys(numbered, Role.EPISODE)


def _find_year(found: RoleAssignment) -> None:
    candidates = [column for column in found.unassigned() if column.key == "date" or not column.is_named_for(Role.DATE)]
    years = [column for column in candidates if column.years and not re.search("watch|seen|view", column.key)]
    # A plain "Date" column is the film's year only if it holds nothing but years.
    years = [column for column in years if column.key != "date" or all(map(is_year, column.values))]
    found.assign(Role.YEAR, years or [column for column in candidates if _RELEASE.search(column.key) and column.dates])


def _find_date(found: RoleAssignment) -> None:
    if found.table.kind == "watchlist":
        added = [column for column in found.unassigned() if _ADDED.search(column.key) and column.dates]
        found.assign(Role.ADDED, added[:1])
    if not found.needs(Role.DATE):
        return
    named = _named(found, Role.DATE)
    best = _best_ranked(named)
    others = [column for column in found.unassigned() if column not in named and column.dates]
    others = [column for column in others if not _RELEASE.search(column.key) and not column.is_named_for(Role.NOTE)]
    likely = [column for column in others if not _BOOKKEEPING.search(column.key)]
    status = found.column(Role.STATUS)
    status_has_dates = status is not None and status.dates
    if likely and status_has_dates:
        raise found.question(Role.DATE, best + likely)
    if others and not (best or likely or status_has_dates):
        raise found.question(Role.DATE, others)
    found.assign(Role.DATE, best + likely)


def _find_rating(found: RoleAssignment) -> None:
    if not found.needs(Role.RATING):
        return
    named = _named(found, Role.RATING)
    best = _best_ranked({column: rank for column, rank in named.items() if column.scores} or named)
    others = [column for column in found.unassigned() if column not in named and column.scores]
    others = [column for column in others if not (column.counts_rows or _NOT_A_RATING.search(column.key))]
    others = [column for column in others if not column.is_named_for(Role.DATE)]
    if best:
        others = [column for column in others if not column.is_named_for(Role.NOTE)]
    if not found.table.has_header:
        others = [column for column in others if column.key != "note"]
    if others and not best and not (others[0].stars or stated_scale(others[0].label)):
        raise found.question(Role.RATING, others)
    found.assign(Role.RATING, best + others)


def _find_notes(found: RoleAssignment) -> None:
    if Role.NOTE in found.fixed:
        return
    others = [column for column in found.unassigned() if not _ABOUT_THE_FILM.search(column.key)]
    likely = [column for column in others if (column.sentences if found.table.has_header else column.words)]
    found.roles |= dict.fromkeys(_named(found, Role.NOTE) or likely, Role.NOTE)
