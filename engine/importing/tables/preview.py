"""A table's reading and its first rows in words, for both the app and the command."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.importing.batch import Entry, ReadTable, SkipKind, Skipped
from engine.importing.mapping import BLANK, KINDS, Reading, Role
from engine.stars import drawn

_STATUSES_SHOWN = 8
_ROUTINE = (SkipKind.TELEVISION, SkipKind.TRAILER, SkipKind.OTHER_VIEWER, SkipKind.SAMPLED, SkipKind.SAME_VIEWING)


class StoredRow(NamedTuple):
    film: str
    stars: str
    # The day of the viewing, or else what becomes of the film.
    state: str
    note: str


def stored_row(entry: Entry) -> StoredRow:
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
        viewing.note if viewing else "",
        *(each.note for each in entry.lists),
        *(f"#{tag}" for tag in record.tags),
    ]
    stars = record.stars or (viewing and viewing.stars)
    state = ", ".join(word for word, holds in states.items() if holds)
    return StoredRow(record.film.label, drawn(stars) if stars else "", state, " ".join(" ".join(notes)[:200].split()))


def columns_in_words(reading: Reading) -> str:
    read = [
        header if header.casefold() == role.value else f"{header} → {role}"
        for header, role in reading.columns
        if role not in (Role.NONE, Role.DETAIL)
    ]
    unread = ", ".join(header for header, role in reading.columns if role is Role.NONE)
    return ", ".join(read) + (f". Not read: {unread}" if unread else "")


def status_in_words(value: str, reading: Reading) -> str:
    if value != BLANK:
        return f"“{value[:30]}”"
    return "no status, date or rating" if reading.positions(Role.STATUS) else "no date or rating"


def parts(reading: Reading) -> dict[str, str]:
    """Each part that the table has, by the option that changes it."""
    statuses = [f"{status_in_words(value, reading)} → {meaning}" for value, meaning in reading.statuses.items()]
    more = f" and {len(statuses) - _STATUSES_SHOWN:,} more" if len(statuses) > _STATUSES_SHOWN else ""
    said = {
        "column": columns_in_words(reading),
        "scale": reading.scale and f"out of {reading.scale}",
        "dates": reading.dates and reading.dates.replace("-", " "),
        "status": ", ".join(statuses[:_STATUSES_SHOWN]) + more,
        "kind": reading.kind and KINDS[reading.kind],
        "viewer": reading.viewer,
    }
    return {option: text for option, text in said.items() if text}


def is_routine(skipped: Skipped) -> bool:
    """A streaming history has thousands of such rows, and nobody needs to check them."""
    return skipped.kind in _ROUTINE


def unlike(tables: Iterable[ReadTable]) -> list[ReadTable]:
    """One example of each way in which the tables are read. An export's many lists are all read the same way."""
    first: dict[tuple[str, ...], ReadTable] = {}
    for table in sorted(tables, key=lambda table: not table.first_rows):
        if table.first_rows or not first:
            first.setdefault((table.source, *parts(table.reading).values()), table)
    return list(first.values())
