"""The user's answers about a table, saved for the next table with the same layout.

They are stored in the import ledger, so undoing an import also forgets its answers.
"""

import json
import shlex
from collections.abc import Mapping
from contextlib import suppress
from sqlite3 import Connection

from engine.errors import MatineeError
from engine.importing.answers import Answers, ColumnChoice
from engine.importing.batch import SPREADSHEET
from engine.importing.mapping import Meaning, Role, TableKind
from engine.importing.tables.table import Table, table_fingerprint
from engine.profiles.ledger.entries import SavedAnswers
from engine.profiles.ledger.rows import LedgerRow
from engine.profiles.ledger.storage import Ledger
from engine.profiles.store.database import read_meta

_ORIGIN = "answers"


def saved_answers(db: Connection) -> dict[str, Answers]:
    by_layout = _stored_by_older_versions(db)
    for saved in _ledger(db).of(SavedAnswers):
        # The ledger can come from a JSON export that was edited by hand.
        with suppress(MatineeError, TypeError, ValueError):
            answers, words = Answers(), shlex.split(saved.options)
            for option, choice in zip(words[::2], words[1::2], strict=True):
                answers = answers.with_answer(option, choice)
            by_layout[saved.layout] = answers
    return by_layout


def save_answers(db: Connection, by_layout: Mapping[str, Answers]) -> None:
    """Empty answers replace earlier ones too, which is how a layout is forgotten."""
    before, ledger = saved_answers(db), _ledger(db)
    changed = {layout: answers for layout, answers in by_layout.items() if answers != before.get(layout, Answers())}
    for saved in ledger.of(SavedAnswers):
        if saved.layout in changed:
            ledger.remove(saved)
    for layout, answers in changed.items():
        options = shlex.join(word for pair in _as_options(answers) for word in pair)
        ledger.add(SavedAnswers(origin=_ORIGIN, layout=layout, options=options))
    ledger.save(db, None)


def _ledger(db: Connection) -> Ledger:
    query = "SELECT fact, source, target FROM imported WHERE film IS NULL AND source = ? ORDER BY id"
    return Ledger([LedgerRow(*row) for row in db.execute(query, (_ORIGIN,))])


def _as_options(answers: Answers) -> list[tuple[str, str]]:
    single = {"scale": answers.scale, "dates": answers.dates, "kind": answers.kind, "viewer": answers.viewer}
    return [
        *((option, choice) for option, choice in single.items() if choice),
        *(("column", f"{role}={header}") for role, header, _ in answers.columns),
        *(("status", f"{value}={meaning}") for value, meaning in answers.statuses),
    ]


def _stored_by_older_versions(db: Connection) -> dict[str, Answers]:
    """These are in the table `meta`."""
    by_layout = {}
    for layout, fields in json.loads(read_meta(db, "readings") or "{}").items():
        columns = tuple(ColumnChoice(Role(role), header) for role, header, _ in fields.pop("columns", ()))
        statuses = tuple((value, Meaning(meaning)) for value, meaning in fields.pop("statuses", ()))
        by_layout[layout] = Answers(columns=columns, statuses=statuses, **fields)
    return by_layout


def _layout_key(table: Table) -> str:
    """The same for tables with the same columns in any order. A table with no header also needs the same name."""
    return "|".join(sorted(table.keys) if table.has_header else [table.path.name.casefold(), *table.keys])


def _named_layout_key(table: Table) -> str:
    """Answers about one table of several are saved under its name, since others may have the same columns."""
    return f"{_layout_key(table)} in {str(table.path).casefold()}"


def _kind_key(table: Table, source: str) -> str:
    """A watchlist and a diary can have the same columns, so the kind is saved for one file only."""
    return f"{_layout_key(table)} {table.path.name.casefold() if source == SPREADSHEET else table_fingerprint(table)}"


def saved_answers_for(table: Table, key: str | None = None) -> Answers:
    saved = {} if table.answers.afresh else table.context.saved
    if key:
        return saved.get(key, Answers())
    return saved.get(_named_layout_key(table)) or saved.get(_layout_key(table), Answers())


def saved_kind(table: Table, source: str) -> TableKind | None:
    """None if the user has just given a kind, or if the table is one of several and its name gives one."""
    context = table.context
    if table.answers.kind or not context.saved or (context.has_several_tables and table.named_kind):
        return None
    return saved_answers_for(table, _kind_key(table, source)).kind


def queue_for_saving(table: Table, source: str, used: Answers, kind: TableKind | None) -> None:
    """Put the answers that a table was read with in its batch, so that importing the batch saves them."""
    context, given = table.context, table.answers
    to_save = context.batch.answers_to_save
    if given.afresh:
        to_save[_layout_key(table)] = Answers()
    if given.afresh or used != saved_answers_for(table):
        is_named = context.has_several_tables or _named_layout_key(table) in context.saved
        to_save[_named_layout_key(table) if is_named else _layout_key(table)] = used
    given_kind = kind if kind in (given.kind, context.batch.answers.kind) else None
    if kind and (given_kind or given.afresh):
        to_save[_kind_key(table, source)] = Answers(kind=given_kind)
