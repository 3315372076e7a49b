"""A table's column mapping and first rows as text, for both the app and the command."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.importing.batch import ImportEntry, MappedTable, SkipKind, Skipped
from engine.importing.mapping import BLANK, KINDS, ColumnMapping, Role
from engine.stars import drawn

_STATUSES_SHOWN = 8
_ROUTINE = (SkipKind.TELEVISION, SkipKind.TRAILER, SkipKind.OTHER_VIEWER, SkipKind.SAMPLED, SkipKind.SAME_VIEWING)


class PreviewRow(NamedTuple):
    film: str
    stars: str
    # The date of the viewing, and the film's marks.
    state: str
    note: str


def preview_row(entry: ImportEntry) -> PreviewRow:
    record = entry.record
    viewing = record.viewings[0] if record.viewings else None
    states = {
        (viewing and viewing.date) or "seen": record.watched,
        "rewatch": viewing and viewing.rewatch,
        "watchlist": record.wanted,
        "liked": record.liked,
        "hidden": record.hidden,
        "on a list": entry.lists,
    }
    notes = [
        record.wanted_note,
        viewing.text if viewing else "",
        *(each.note for each in entry.lists),
        *(f"#{tag}" for tag in record.tags),
    ]
    stars = record.stars or (viewing and viewing.stars)
    state = ", ".join(word for word, holds in states.items() if holds)
    return PreviewRow(record.film.label, drawn(stars) if stars else "", state, " ".join(" ".join(notes)[:200].split()))


def describe_columns(mapping: ColumnMapping) -> str:
    read = [
        header if header.casefold() == role.value else f"{header} → {role}"
        for header, role in mapping.columns
        if role not in (Role.NONE, Role.DETAIL)
    ]
    unread = ", ".join(header for header, role in mapping.columns if role is Role.NONE)
    return ", ".join(read) + (f". Not read: {unread}" if unread else "")


def describe_status(value: str, mapping: ColumnMapping) -> str:
    if value != BLANK:
        return f"“{value[:30]}”"
    return "no status, date or rating" if mapping.positions(Role.STATUS) else "no date or rating"


def describe_mapping(mapping: ColumnMapping) -> dict[str, str]:
    """Each part of the mapping that applies to the table, keyed by the option that changes it."""
    statuses = [f"{describe_status(value, mapping)} → {meaning}" for value, meaning in mapping.statuses.items()]
    more = f" and {len(statuses) - _STATUSES_SHOWN:,} more" if len(statuses) > _STATUSES_SHOWN else ""
    parts = {
        "column": describe_columns(mapping),
        "scale": mapping.scale and f"out of {mapping.scale}",
        "dates": mapping.dates and mapping.dates.replace("-", " "),
        "status": ", ".join(statuses[:_STATUSES_SHOWN]) + more,
        "kind": mapping.kind and KINDS[mapping.kind],
        "viewer": mapping.viewer,
    }
    return {option: text for option, text in parts.items() if text}


def is_routine(skipped: Skipped) -> bool:
    """A streaming history has thousands of such skipped rows, and nobody needs to check them."""
    return skipped.kind in _ROUTINE


def distinct_tables(tables: Iterable[MappedTable]) -> list[MappedTable]:
    """One example of each way in which the tables are read. An export's many lists are all read the same way."""
    first: dict[tuple[str, ...], MappedTable] = {}
    for table in sorted(tables, key=lambda table: not table.first_rows):
        if table.first_rows or not first:
            first.setdefault((table.source, *describe_mapping(table.mapping).values()), table)
    return list(first.values())
