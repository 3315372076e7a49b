"""Working out a table's column mapping from the user's answers, its service and its values."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from engine.dates import date_order, needs_order
from engine.errors import AmbiguousFileError, MatineeError
from engine.importing.answers import Answers, ColumnChoice
from engine.importing.batch import SPREADSHEET, MappedTable
from engine.importing.mapping import (
    ANY_OTHER,
    BLANK,
    KINDS,
    ColumnMapping,
    DateOrderName,
    MappedColumn,
    Meaning,
    Role,
    TableKind,
)
from engine.importing.tables.column_roles import find_roles
from engine.importing.tables.column_types import meaning_of
from engine.importing.tables.headers import stated_scale
from engine.importing.tables.headings import is_specific, medium_from_headings
from engine.importing.tables.saved_answers import queue_for_saving, saved_answers_for, saved_kind
from engine.importing.tables.table import Service, Table, header_key
from engine.stars import number
from engine.tables import BLANKS
from engine.text import plain_digits

_ROLES_WITH_DATES = (Role.DATE, Role.RATED, Role.ADDED, Role.STATUS)
_SCORES_TO_DOUBT_SCALE = 8
_USUAL_SCALES = (5, 10, 100)


def status_key(text: str) -> str:
    return " ".join(plain_digits(text).lower().split()) or BLANK


def infer_mapping(table: Table, service: Service) -> ColumnMapping:
    """Raises AmbiguousFileError if only the user can know. Also adds the answers worth saving to the batch."""
    given, saved = table.answers, saved_answers_for(table)
    # Among several files, a general answer does not apply to a service's file, whose columns are known.
    is_fixed = service.columns is not None and not table.context.is_one_file
    column_choices = [
        ColumnChoice(role, header)
        for role, header, file in (*saved.columns, *given.columns)
        if (header_key(header) in table.position if header else file or not is_fixed)
    ]
    roles = _roles(table, service, column_choices)

    earlier_kind = saved_kind(table, service.source) if service.kind else None
    kind, chosen_kind = earlier_kind or service.kind, earlier_kind or given.kind
    if service.source == SPREADSHEET and kind and not chosen_kind:
        _check_kind(table, roles, kind)

    answered = {status_key(value): meaning for value, meaning in (*saved.statuses, *given.statuses)}
    statuses, guessed = _statuses(table, service, roles, kind, answered)
    if (chosen_kind or table.named_kind) and Role.STATUS not in roles:
        guessed.discard(BLANK)
    if ANY_OTHER in answered:
        answered = dict.fromkeys(guessed - {BLANK}, answered[ANY_OTHER]) | answered
    answered_here = {value: answered[value] for value in statuses if value in answered}

    given_scale = None if is_fixed and service.scale else given.scale
    mapping = ColumnMapping(
        columns=tuple(map(MappedColumn, table.labels, roles)),
        dates=_date_order(table, roles, given.dates, saved.dates or service.dates),
        scale=_scale(table, service, roles, given_scale, saved.scale),
        statuses=statuses | answered_here,
        guessed_statuses=frozenset(guessed - answered.keys()),
        kind=kind,
        viewer=service.viewer,
        viewers=service.viewers,
        is_remembered=saved != Answers() or earlier_kind is not None,
    )
    used = Answers(
        # A repeated choice keeps its last position, because a later choice overrides an earlier one.
        columns=tuple(reversed(dict.fromkeys(reversed(column_choices)))),
        statuses=tuple((dict(saved.statuses) | answered_here).items()),
        scale=(given_scale if mapping.scale else None) or saved.scale,
        dates=(given.dates if mapping.dates else None) or saved.dates,
        viewer=service.viewer if given.viewer else saved.viewer,
    )
    queue_for_saving(table, service.source, used, kind)
    return mapping


def _roles(table: Table, service: Service, column_choices: list[ColumnChoice]) -> list[Role]:
    chosen: dict[int, Role] = {}
    fixed: set[Role] = set()
    for role, header, _ in column_choices:
        if role not in (Role.NOTE, Role.NONE) or not header:
            chosen = {index: Role.NONE if other is role else other for index, other in chosen.items()}
            fixed.add(role)
        if header:
            chosen[table.position[header_key(header)]] = role
    if service.columns is None:
        roles = find_roles(table, chosen, fixed)
    else:
        declared = [service.columns.get(key, Role.NONE) for key in table.keys]
        roles = [chosen.get(index, Role.NONE if role in fixed else role) for index, role in enumerate(declared)]
    if Role.TITLE not in roles and Role.IMDB not in roles:
        choices = {f"{Role.TITLE}={label}": label for label in table.labels}
        raise AmbiguousFileError(f"Which column of {table.path} holds the title?", "column", choices)
    return roles


def _date_order(
    table: Table, roles: list[Role], given: DateOrderName | None, usual: DateOrderName | None
) -> DateOrderName | None:
    needed = {
        text: None for index, role in enumerate(roles) if role in _ROLES_WITH_DATES for text in table.column(index)
    }
    if not needs_order(needed):
        return None
    if given:
        return given
    others = [index for index, key in enumerate(table.keys) if "date" in key or key in ("created", "modified")]
    try:
        return date_order(needed, {text for index in others for text in table.column(index)}).value
    except AmbiguousFileError as question:
        if usual and usual in question.choices:
            return usual
        raise


def _scale(table: Table, service: Service, roles: list[Role], given: str | None, saved: str | None) -> int | None:
    if Role.RATING not in roles:
        return None
    if given:
        return int(given)
    index = roles.index(Role.RATING)
    known = service.scale or stated_scale(table.labels[index])
    if known and not saved:
        return known
    scores = [score for text in table.column(index) if (score := number(text)) and score <= _USUAL_SCALES[-1]]
    if saved and _fits_scale(scores, int(saved)):
        # Somebody else's table may have the same columns and a smaller scale.
        if len(scores) >= _SCORES_TO_DOUBT_SCALE and 2 * max(scores) <= int(saved):
            raise scale_question(table, scores)
        return int(saved)
    return known or (_infer_scale(table, scores) if scores else None)


def _fits_scale(scores: Sequence[float], scale: int) -> bool:
    """A few scores beyond the scale are taken as typing mistakes."""
    beyond = sum(score > scale for score in scores)
    return not beyond or (beyond <= max(1, len(scores) // 20) and median(scores) <= scale)


def _infer_scale(table: Table, scores: Sequence[float]) -> int:
    scale = next((top for top in (5, 10) if median(scores) <= top), 100)
    could_be_ten = scale == 5 and len(scores) < 20 and any(5 < score <= 10 for score in scores)
    if not _fits_scale(scores, scale) or could_be_ten or (scale == 100 and max(scores) <= 20):
        raise scale_question(table, scores)
    return scale


def scale_question(table: Table, scores: Sequence[float]) -> AmbiguousFileError:
    span = f"{min(scores):g} to {max(scores):g}"
    cause = f"The ratings in {table.path.name} run from {span}, which fits more than one scale."
    scales = sorted((*_USUAL_SCALES, 20)) if 10 < max(scores) <= 20 else _USUAL_SCALES
    return AmbiguousFileError(cause, "scale", {str(scale): f"Out of {scale}" for scale in scales})


def _check_kind(table: Table, roles: list[Role], kind: TableKind) -> None:
    """Ask if only the table's name says whether its films were seen, and the name is unclear."""
    if Role.STATUS in roles:
        return
    choices = {kind: KINDS[kind] for kind in ("watched", "watchlist")}
    if kind == "watchlist" and Role.DATE in roles and any(table.column(roles.index(Role.DATE))):
        raise AmbiguousFileError(f"{table.path} is called a watchlist, but has dates like a diary.", "kind", choices)
    has_only_titles = Role.DATE not in roles and Role.RATING not in roles
    if has_only_titles and is_specific(table.tab) and not (table.named_kind or medium_from_headings([table.tab])):
        raise AmbiguousFileError(f"{table.path} does not say whether you have seen its films.", "kind", choices)


def _statuses(
    table: Table, service: Service, roles: list[Role], kind: TableKind | None, answered: dict[str, Meaning]
) -> tuple[dict[str, Meaning], set[str]]:
    """The meaning of each status, the most common first, and the statuses whose meaning is a guess."""
    statuses, guessed = {}, set()
    has_column = Role.STATUS in roles
    for text, _ in Counter(table.column(roles.index(Role.STATUS)) if has_column else ()).most_common():
        value = status_key(text)
        if meaning := answered.get(value) or service.statuses.get(value) or meaning_of(value):
            statuses[value] = meaning
        # In a status column, any other value with a digit is the date of a viewing.
        elif not (table.has_header and re.search("[1-9]", value)):
            statuses[value] = Meaning.WATCHLIST if kind == "watchlist" else Meaning.BY_DATE
            guessed.add(value)
    is_a_log = kind in (None, "watched") and not (service.list_name or service.every_row_is_a_viewing)
    # A bare line in a typed list was seen, unless the list takes the trouble to mark other lines as seen.
    is_plain_list = table.is_typed_list and not any(meaning_of(value) is Meaning.WATCHED for value in statuses)
    if is_a_log and (BLANK in answered or (not is_plain_list and _has_bare_row(table, roles))):
        # In a column that only ticks off what was seen, a blank means not seen yet.
        is_ticked_off = has_column and table.has_header and not guessed and Meaning.WATCHLIST not in statuses.values()
        statuses[BLANK] = service.statuses.get(BLANK, Meaning.WATCHLIST if has_column else Meaning.WATCHED)
        if not (is_ticked_off or BLANK in service.statuses or Role.WATCHLIST in roles):
            guessed.add(BLANK)
    return statuses, guessed if service.source == SPREADSHEET and kind in ("watched", "watchlist") else set()


def _has_bare_row(table: Table, roles: list[Role]) -> bool:
    """Whether the table has a status, date or rating column, and some row leaves all of them blank."""
    columns = [index for index, role in enumerate(roles) if role in (Role.STATUS, Role.DATE, Role.RATING)]
    bare = [cells for _, cells in table.rows]
    for index in columns:
        bare = [cells for cells in bare if index >= len(cells) or cells[index].strip().lower() in BLANKS]
    return bool(columns and bare)


def check_all_used(answers: Answers, tables: Sequence[MappedTable]) -> None:
    """Refuse a mistyped header or status, which would otherwise be ignored."""
    for _, header, file in answers.columns:
        mappings = [table.mapping for table in tables if file in ("", table.file)]
        if file and not mappings:
            raise MatineeError(f"No table is called {file}. The tables are: {', '.join(each.file for each in tables)}.")
        headers = dict.fromkeys(column.header for mapping in mappings for column in mapping.columns)
        if header and header_key(header) not in map(header_key, headers):
            raise MatineeError(f"No column is called “{header}”. The columns are: {', '.join(headers) or 'none'}.")
    values = dict.fromkeys(value for table in tables for value in table.mapping.statuses)
    named = {
        f"{table.file.lower()}:{value}" for table in tables for value in (BLANK, ANY_OTHER, *table.mapping.statuses)
    }
    for value, _ in answers.statuses:
        if status_key(value) not in (BLANK, ANY_OTHER, *values, *map(status_key, named)):
            raise MatineeError(f"No row has the status “{value}”. The statuses are: {', '.join(values) or 'none'}.")
