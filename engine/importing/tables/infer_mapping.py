"""Deciding how to read a table, from the user's answers, its service and its values."""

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
from engine.importing.tables.column_roles import RoleFinder
from engine.importing.tables.column_types import meaning_of
from engine.importing.tables.headers import stated_scale
from engine.importing.tables.headings import is_specific, medium_from_headings
from engine.importing.tables.saved_answers import file_key, layout_key, named_layout_key, saved_answers_for, saved_kind
from engine.importing.tables.table import Service, Table, header_key
from engine.stars import number
from engine.tables import BLANKS
from engine.text import plain_digits

_DATED = (Role.DATE, Role.RATED, Role.ADDED, Role.STATUS)
_SCORES_TO_DOUBT_SCALE = 8
_USUAL_SCALES = (5, 10, 100)


def status_key(text: str) -> str:
    return " ".join(plain_digits(text).lower().split()) or BLANK


def infer_mapping(table: Table, service: Service) -> ColumnMapping:
    """Raises AmbiguousFileError if only the user can know. The answers to remember are noted in the batch."""
    batch, saved_before = table.context.batch, saved_answers_for(table)
    given = table.answers
    # Among several files, a general answer does not apply to a service's file, whose columns are known.
    is_fixed = service.columns is not None and not table.context.is_one_file
    column_choices = [
        ColumnChoice(role, header)
        for role, header, file in (*saved_before.columns, *given.columns)
        if (header_key(header) in table.position if header else file or not is_fixed)
    ]
    roles = _roles(table, service, column_choices)
    answered = {status_key(value): meaning for value, meaning in (*saved_before.statuses, *given.statuses)}
    kind_before = saved_kind(table, service.source) if service.kind else None
    kind = kind_before or service.kind
    chosen_kind = kind_before or given.kind
    if service.source == SPREADSHEET and kind and not chosen_kind:
        _check_kind(table, roles, kind)
    statuses, guessed = _statuses(table, service, roles, kind, answered)
    if (chosen_kind or table.named_kind) and Role.STATUS not in roles:
        guessed.discard(BLANK)
    if ANY_OTHER in answered:
        answered = dict.fromkeys(guessed - {BLANK}, answered[ANY_OTHER]) | answered
    given_scale = None if is_fixed and service.scale else given.scale
    mapping = ColumnMapping(
        columns=tuple(map(MappedColumn, table.labels, roles)),
        dates=_dates(table, roles, given.dates, saved_before.dates or service.dates),
        scale=_scale(table, service, roles, given_scale, saved_before.scale),
        statuses={value: answered.get(value, meaning) for value, meaning in statuses.items()},
        guessed_statuses=frozenset(guessed - answered.keys()),
        kind=kind,
        viewer=service.viewer,
        viewers=service.viewers,
        is_remembered=saved_before != Answers() or kind_before is not None,
    )
    choices = Answers(
        columns=tuple(reversed(dict.fromkeys(reversed(column_choices)))),
        statuses=tuple(
            (
                dict(saved_before.statuses) | {each: answered[each] for each in mapping.statuses if each in answered}
            ).items()
        ),
        scale=(given_scale if mapping.scale else None) or saved_before.scale,
        dates=(given.dates if mapping.dates else None) or saved_before.dates,
        viewer=service.viewer if given.viewer else saved_before.viewer,
    )
    is_named = table.context.has_several_tables or named_layout_key(table) in table.context.saved
    if given.afresh:
        batch.choices[layout_key(table)] = Answers()
    if choices != saved_before or given.afresh:
        batch.choices[named_layout_key(table) if is_named else layout_key(table)] = choices
    given_kind = kind if kind in (given.kind, batch.answers.kind) else None
    if kind and (given_kind or given.afresh):
        batch.choices[file_key(table, service.source)] = Answers(kind=given_kind)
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
        roles = RoleFinder(table, chosen, fixed).roles()
    else:
        declared = [service.columns.get(key, Role.NONE) for key in table.keys]
        roles = [chosen.get(index, Role.NONE if role in fixed else role) for index, role in enumerate(declared)]
    if Role.TITLE not in roles and Role.IMDB not in roles:
        choices = {f"{Role.TITLE}={label}": label for label in table.labels}
        raise AmbiguousFileError(f"No column of {table.path} is read as the title.", "column", choices)
    return roles


def _dates(
    table: Table, roles: list[Role], given: DateOrderName | None, usual: DateOrderName | None
) -> DateOrderName | None:
    needed = {text: None for index, role in enumerate(roles) if role in _DATED for text in table.column(index)}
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


def _scale(
    table: Table, service: Service, roles: list[Role], given: str | None, saved_before: str | None
) -> int | None:
    if Role.RATING not in roles:
        return None
    if given:
        return int(given)
    index = roles.index(Role.RATING)
    known = service.scale or stated_scale(table.labels[index])
    if known and not saved_before:
        return known
    scores = [score for text in table.column(index) if (score := number(text)) and score <= _USUAL_SCALES[-1]]
    if saved_before and _fits_scale(scores, int(saved_before)):
        # Somebody else's table may have the same columns and a smaller scale.
        if len(scores) >= _SCORES_TO_DOUBT_SCALE and 2 * max(scores) <= int(saved_before):
            raise scale_question(table, scores)
        return int(saved_before)
    return known or (_infer_scale(table, scores) if scores else None)


def _fits_scale(scores: Sequence[float], scale: int) -> bool:
    """A few scores beyond a scale are odd cells, not evidence."""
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
    """Ask if the table's name is the only sign of whether its films were seen, and is a poor one."""
    if Role.STATUS in roles:
        return
    choices = {kind: KINDS[kind] for kind in ("watched", "watchlist")}
    if kind == "watchlist" and Role.DATE in roles and any(table.column(roles.index(Role.DATE))):
        raise AmbiguousFileError(f"{table.path} is called a watchlist, but has dates like a diary.", "kind", choices)
    is_plain = Role.DATE not in roles and Role.RATING not in roles
    if is_plain and is_specific(table.tab) and not (table.named_kind or medium_from_headings([table.tab])):
        raise AmbiguousFileError(f"{table.path} does not say whether you have seen its films.", "kind", choices)


def _statuses(
    table: Table, service: Service, roles: list[Role], kind: TableKind | None, answered: dict[str, Meaning]
) -> tuple[dict[str, Meaning], set[str]]:
    """What each status means, the commonest first, and which of those meanings are guesses."""
    statuses, guessed = {}, set()
    has_column = Role.STATUS in roles
    for text, _ in Counter(table.column(roles.index(Role.STATUS)) if has_column else ()).most_common():
        value = status_key(text)
        if meaning := answered.get(value) or service.statuses.get(value) or meaning_of(value):
            statuses[value] = meaning
        # In a table's status column, anything else with a digit is the day of a viewing.
        elif not (table.has_header and re.search("[1-9]", value)):
            statuses[value] = Meaning.WATCHLIST if kind == "watchlist" else Meaning.BY_DATE
            guessed.add(value)
    is_a_log = kind in (None, "watched") and not (service.list_name or service.every_row_is_a_viewing)
    if is_a_log and (BLANK in answered or _has_bare_row(table, roles)):
        # In a column that only ticks off what was seen, a blank means not seen yet.
        is_ticked_off = has_column and table.has_header and not guessed and Meaning.WATCHLIST not in statuses.values()
        statuses[BLANK] = service.statuses.get(BLANK, Meaning.WATCHLIST if has_column else Meaning.WATCHED)
        if not (is_ticked_off or BLANK in service.statuses or Role.WATCHLIST in roles):
            guessed.add(BLANK)
    return statuses, guessed if service.source == SPREADSHEET and kind in ("watched", "watchlist") else set()


def _has_bare_row(table: Table, roles: list[Role]) -> bool:
    columns = [index for index, role in enumerate(roles) if role in (Role.STATUS, Role.DATE, Role.RATING)]
    return bool(columns) and any(not any(_is_filled(cells, index) for index in columns) for _, cells in table.rows)


def _is_filled(cells: list[str], index: int) -> bool:
    return index < len(cells) and cells[index].strip().lower() not in BLANKS


def check_all_used(answers: Answers, tables: Sequence[MappedTable]) -> None:
    """Refuse a mistyped header or status, which would otherwise be ignored."""
    for _, header, file in answers.columns:
        mappings = [table.mapping for table in tables if file in ("", table.file)]
        if file and not mappings:
            raise MatineeError(f"No table is called {file}. There are: {', '.join(each.file for each in tables)}.")
        headers = dict.fromkeys(column.header for mapping in mappings for column in mapping.columns)
        if header and header_key(header) not in map(header_key, headers):
            raise MatineeError(f"No column is headed “{header}”. There are: {', '.join(headers) or 'none'}.")
    values = dict.fromkeys(value for table in tables for value in table.mapping.statuses)
    named = {
        f"{table.file.lower()}:{value}" for table in tables for value in (BLANK, ANY_OTHER, *table.mapping.statuses)
    }
    for value, _ in answers.statuses:
        if status_key(value) not in (BLANK, ANY_OTHER, *values, *map(status_key, named)):
            raise MatineeError(f"No row has the status “{value}”. There are: {', '.join(values) or 'none'}.")
