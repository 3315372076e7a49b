"""Reading Matinee's own JSON."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any

from engine.catalogue.film import Film
from engine.catalogue.genres import genre_bits, genre_names
from engine.dates import parse_datetime
from engine.errors import MatineeError
from engine.importing.batch import MATINEE, ExportedDraft, ExportedId, ImportBatch, ImportEntry, OnList, RowLocation
from engine.importing.services.own_formats import EPOCH, JSON_FORMAT, MILLISECOND
from engine.importing.tables.cell_values import parse_imdb_id, parse_year
from engine.profiles.ledger.rows import LedgerRow
from engine.profiles.records import KEEP_OWN, Record
from engine.profiles.store import draft_rows, stable_ids
from engine.profiles.store.stable_ids import StableId
from engine.profiles.viewing import FIELDS, FieldType, Viewing, ViewingField
from engine.stars import read_stars
from engine.text import LONGEST_NOTE, storable


def by_id(rows: Iterable[LedgerRow], ids: list[int]) -> list[LedgerRow]:
    """Turn the targets of exported ledger rows from positions into ids. A negative one was deleted, and is kept."""
    targets: dict[int | None, int] = dict(enumerate(ids))
    return [row if (row.target or 0) < 0 else row._replace(target=targets.get(row.target)) for row in rows]


def recognises(document: object) -> bool:
    return isinstance(document, dict) and isinstance(document.get("films"), list)


def read(document: dict[str, Any], name: str, batch: ImportBatch) -> None:
    if _field(document, "matinee", int, JSON_FORMAT) > JSON_FORMAT:
        raise MatineeError(f"{name} was exported by a newer Matinee. Upgrade to read it.")
    batch.add_source(MATINEE)
    for each in _field(document, "lists", list, []):
        list_name = _text(each, "name") or "Untitled"
        batch.lists[list_name] = _text(each, "description", LONGEST_NOTE) or ""
        if _field(each, "ranked", bool, False):
            batch.ranked_lists.add(list_name)
        batch.list_ids[list_name] = _stable_id(each)
    batch.ledger_rows += _ledger_rows(document)
    batch.drafts += _drafts(document)
    for position, fields in enumerate(document["films"] + _field(document, "cleared", list, []), 1):
        location = RowLocation(name, position)
        try:
            lists = tuple(
                OnList(
                    _text(each, "name") or "Untitled",
                    _text(each, "note", LONGEST_NOTE) or "",
                    _field(each, "position", int, 0),
                )
                for each in _field(fields, "lists", list, [])
            )
            record, ledger_rows = _record(fields), _ledger_rows(fields)
            viewings = _field(fields, "viewings", list, [])
            entry = ImportEntry(
                location,
                MATINEE,
                record,
                lists=lists,
                ledger_rows=ledger_rows,
                drafts=_drafts(fields),
                stable_id=_stable_id(fields),
                viewing_ids=tuple(ExportedId(_stable_id(each), _texts(each, "follows")) for each in viewings),
            )
            batch.entries.append(entry)
            batch.lists |= {each.name: "" for each in lists if each.name not in batch.lists}
        except MatineeError as error:
            title = fields.get("title") if isinstance(fields, dict) else ""
            batch.skip(location, str(title), error)


def _field(fields: Any, name: str, kind: Any, default: Any = None) -> Any:
    value = fields.get(name) if isinstance(fields, dict) else ...
    if value is None:
        return default
    if not isinstance(value, kind) or (isinstance(value, int | float) and not abs(value) < 1 << 31):
        raise MatineeError(f"“{name}” has an invalid value")
    return value


def _text(fields: Any, name: str, longest: int = 10_000) -> str | None:
    text = _field(fields, name, str)
    return None if text is None else storable(text, name, longest)


def _texts(fields: Any, name: str) -> tuple[str, ...]:
    return tuple(_text({name: text}, name) or "" for text in _field(fields, name, list, []))


def _stars(fields: Any, name: str = "stars") -> float | None:
    stars = _field(fields, name, int | float)
    return None if stars is None else read_stars(str(stars))


def _date(fields: Any, name: str, length: int = 10) -> str | None:
    text = _text(fields, name)
    if text and text.endswith("T00:00:00"):
        return (parse_datetime(text) + "T00:00:00")[:length]
    return parse_datetime(text)[:length] if text else None


def _stable_id(fields: Any) -> StableId:
    """Format 1 has no ids, and an id that Matinee did not write is ignored."""
    uid, changed = fields.get("id"), None
    if not (isinstance(uid, str) and stable_ids.ID.fullmatch(uid)):
        return StableId()
    with suppress(ValueError, TypeError):
        changed = (datetime.fromisoformat(fields.get("changed")) - EPOCH) // MILLISECOND
    return StableId(uid, changed if changed and 0 < changed < 1 << 44 else None)


def _film(fields: Any) -> Film:
    title = _text(fields, "title")
    if not title:
        raise MatineeError("it has no title")
    edition = _text(fields, "edition")
    return Film(
        title,
        parse_year(str(_field(fields, "year", int, ""))),
        genres=genre_names(genre_bits(_texts(fields, "genres"))),
        imdb=parse_imdb_id(str(_field(fields, "imdb", int | str, ""))),
        tmdb=_field(fields, "tmdb", int),
        movielens=_field(fields, "movielens", int) if edition else None,
        edition=edition,
        letterboxd=_text(fields, "letterboxd"),
        other_titles=_texts(fields, "other_titles"),
        directors=_texts(fields, "directors"),
        runtime=_field(fields, "runtime", int),
        imdb_score=_field(fields, "imdb_score", int | float),
        imdb_votes=_field(fields, "imdb_votes", int),
    )


def _viewing_field(fields: Any, field: ViewingField) -> Any:
    match field.type:
        case FieldType.DATE:
            return _date(fields, field.name)
        case FieldType.STARS:
            return _stars(fields, field.name)
        case FieldType.TAGS:
            return _texts(fields, field.name)
        case FieldType.FLAG:
            return _field(fields, field.name, bool, False)
    return _text(fields, field.name, LONGEST_NOTE) or ""


def _viewing(fields: Any) -> Viewing:
    return Viewing(
        **{name: _viewing_field(fields, field) for name, field in FIELDS.items()},
        source=_text(fields, "source"),
        raw_score=_text(fields, "raw_score"),
        edited=_field(fields, "edited", bool, False),
    )


def _record(fields: Any) -> Record:
    stars, correction = _stars(fields), None
    if (corrected := _field(fields, "corrected", dict)) is not None:
        correction = _film(corrected) if corrected.get("title") else KEEP_OWN
    viewings = tuple(map(_viewing, _field(fields, "viewings", list, [])))
    return Record(
        id=0,
        film=_film(_field(fields, "recorded", dict, fields)),
        correction=correction,
        stars=stars,
        rated_at=_date(fields, "rated_at", 19),
        rating_source=_text(fields, "rating_source"),
        raw_score=_text(fields, "raw_score"),
        seen=_field(fields, "seen_undated", bool, _field(fields, "seen", bool, False) and not stars and not viewings),
        liked=_field(fields, "liked", bool, False),
        hidden=_field(fields, "hidden", bool, False),
        wanted=_field(fields, "watchlist", bool, False),
        wanted_on=_date(fields, "watchlist_since"),
        wanted_note=_text(fields, "watchlist_note", LONGEST_NOTE) or "",
        viewings=viewings,
    )


def _drafts(fields: Any) -> tuple[ExportedDraft, ...]:
    drafts = []
    for each in _field(fields, "drafts", list, []):
        # A form holds whatever was typed or pasted, however long.
        typed = {
            name: _field(each, name, bool) if field.type is FieldType.FLAG else _text(each, name, sys.maxsize)
            for name, field in FIELDS.items()
        }
        draft = draft_rows.complete({name: value for name, value in typed.items() if value})
        begun_from = each["begun_from"] if isinstance(each.get("begun_from"), int) else None
        drafts.append(
            ExportedDraft(draft, begun_from, viewing=_field(each, "viewing", int), film=_text(each, "film") or "")
        )
    return tuple(drafts)


def _ledger_rows(fields: Any) -> tuple[LedgerRow, ...]:
    ledger_rows = []
    for each in _field(fields, "imported", list, []):
        named = dict(zip(("fact", "source", "target"), each, strict=False)) if isinstance(each, list) else each
        ledger_rows.append(
            LedgerRow(
                _text(named, "fact", 3 * LONGEST_NOTE) or "", _text(named, "source") or "", _field(named, "target", int)
            )
        )
    return tuple(ledger_rows)
