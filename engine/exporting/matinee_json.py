"""Writing Matinee's own JSON, which restores a profile exactly."""

import json
from collections import defaultdict
from contextlib import suppress
from dataclasses import fields as fields_of
from sqlite3 import Connection
from typing import Any

from engine.errors import MatineeError
from engine.importing.batch import MATINEE
from engine.importing.services.own_formats import EPOCH, JSON_FORMAT, MILLISECOND
from engine.profiles.ledger.rows import LedgerRow, read_rows
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record, details_of
from engine.profiles.store import draft_rows, stable_ids
from engine.profiles.store.schema import FILM, LIST, VIEWING
from engine.profiles.store.stable_ids import StableId
from engine.profiles.viewing import FIELDS, FieldType, Viewing
lazy from engine.importing.merge.exported_drafts import FILM_SUBJECT_PREFIX
lazy from engine.importing.merge.viewing_history import earlier_states
lazy from engine.profiles.ledger.storage import Ledger

_VIEWING_FIELDS = [field.name for field in fields_of(Viewing) if field.name != "id"]


def write(linked: LinkedProfile) -> str:
    profile = linked.profile
    # A read-only profile can still be exported.
    with suppress(MatineeError), profile.writing():
        stable_ids.assign_ids(profile.db)
    with profile.reading():
        ids = {kind: defaultdict(StableId, stable_ids.get_all(profile.db, kind)) for kind in (FILM, VIEWING, LIST)}
        profile.refresh()
        lists, ledger_rows = list(profile.lists.values()), read_rows(profile.db)
        drafts = _DraftExporter(profile.db)
    on_lists = defaultdict(list)
    for each in lists:
        for position, (record_id, note) in enumerate(each.items.items(), 1):
            on_lists[record_id].append({"name": each.name, "position": position, "note": note})
    films: list[str] = []
    cleared: list[str] = []
    for record in sorted(linked.records, key=lambda each: each.id):
        film, rows = linked.film(record), ledger_rows.get(record.id, [])
        in_use = record.watched or record.liked or record.hidden or record.wanted or record.id in on_lists
        fields = film.as_json() | _record_json(record)
        fields["lists"] = on_lists.get(record.id, [])
        fields["imported"] = _by_position(rows, [viewing.id for viewing in record.viewings])
        fields |= _stable_id_json(ids[FILM][record.id])
        from_exports = [row for row in rows if row.source == MATINEE]
        for viewing, written in zip(record.viewings, fields["viewings"], strict=True):
            written |= _stable_id_json(known := ids[VIEWING][viewing.id])
            if from_exports and (follows := earlier_states(Ledger(from_exports), known.uid, viewing)):
                written["follows"] = follows
        if unsaved := drafts.of_record(record):
            fields["drafts"] = unsaved
        (films if in_use or film.row is None else cleared).append(json.dumps(fields))
    described = [
        {"name": each.name, "description": each.description, "ranked": each.ranked}
        | _stable_id_json(ids[LIST][each.id])
        for each in lists
    ]
    arrays = {
        "films": films,
        "cleared": cleared,
        "lists": list(map(json.dumps, described)),
        "imported": list(map(json.dumps, _by_position(ledger_rows.get(None, []), [each.id for each in lists]))),
    }
    if unsaved := drafts.of_films_without_records():
        arrays["drafts"] = list(map(json.dumps, unsaved))
    members = [f'"matinee": {JSON_FORMAT}', *(f'"{name}": {_array(items)}' for name, items in arrays.items())]
    return "{\n " + ",\n ".join(members) + "\n}\n"


def _array(items: list[str]) -> str:
    """An item on each line suits `grep` and `diff`, and is several times as fast as `json.dumps` with an indent."""
    return "[\n  " + ",\n  ".join(items) + "\n ]" if items else "[]"


def _stable_id_json(known: StableId) -> dict[str, str | None]:
    moment = EPOCH + known.changed * MILLISECOND if known.changed else None
    return {"id": known.uid, "changed": moment.isoformat(timespec="milliseconds") if moment else None}


def _record_json(record: Record) -> dict[str, Any]:
    return {
        "stars": record.stars,
        "seen": record.watched,
        "watchlist": record.wanted,
        "liked": record.liked,
        "hidden": record.hidden,
        "viewings": [{name: getattr(each, name) for name in _VIEWING_FIELDS} for each in record.viewings],
        "rated_at": record.rated_at,
        "rating_source": record.rating_source,
        "raw_score": record.raw_score,
        "seen_undated": record.seen,
        "watchlist_since": record.wanted_on,
        "watchlist_note": record.wanted_note,
        "recorded": details_of(record.film),
        "corrected": record.correction and details_of(record.correction),
    }


def _by_position(rows: list[LedgerRow], ids: list[int]) -> list[LedgerRow]:
    """Ledger rows with each target id replaced by its position. A deleted target gets a negative number."""
    positions: dict[int | None, int | None] = {None: None} | {number: index for index, number in enumerate(ids)}
    kept = sorted((row for row in rows if row.source != MATINEE), key=lambda row: row.text)
    return [LedgerRow(row.text, row.source, positions.setdefault(row.target, -len(positions))) for row in kept]


class _DraftExporter:
    def __init__(self, db: Connection) -> None:
        self._by_subject: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for row in draft_rows.read(db).values():
            flags = {name: bool(row.draft[name]) for name, field in FIELDS.items() if field.type is FieldType.FLAG}
            self._by_subject[row.subject].append({**row.draft, **flags, "begun_from": row.begun_from})

    def of_record(self, record: Record) -> list[dict[str, Any]]:
        if not self._by_subject:
            return []
        positions: dict[str, int | None] = {draft_rows.of_record(record.id): None}
        positions |= {draft_rows.of_viewing(viewing.id): index for index, viewing in enumerate(record.viewings)}
        return [
            {"viewing": index} | fields
            for subject, index in positions.items()
            for fields in self._by_subject.get(subject, ())
        ]

    def of_films_without_records(self) -> list[dict[str, Any]]:
        return [
            {"film": subject.removeprefix(FILM_SUBJECT_PREFIX)} | fields
            for subject, drafts in self._by_subject.items()
            if subject.startswith(FILM_SUBJECT_PREFIX)
            for fields in drafts
        ]
