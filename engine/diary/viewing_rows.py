"""Many viewings as plain rows. They are read from the stored columns, which is far faster than building records."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from engine.catalogue.film import Printable
from engine.catalogue.traits import Array
from engine.markup.reviews import editable_text
from engine.profiles.store.rows import FIELD_READERS
from engine.profiles.viewing import FIELDS
from engine.state.history import Diary
from engine.state.session_state import SessionState
from engine.state.values import Marks


class DiaryRow(NamedTuple):
    id: int
    film: Printable
    marks: Marks
    # The viewing's fields by name, with no HTML in the note.
    fields: dict[str, Any]


def diary_rows(state: SessionState, viewings: Diary) -> Iterator[DiaryRow]:
    history = state.history
    # It is much faster to read the columns in the history's order, and then rearrange them into the diary's.
    positions, film_of = np.unique(viewings.positions, return_inverse=True)
    films = _films(state, positions)
    mark_columns = np.nan_to_num(history.stars), history.liked, history.wanted, history.hidden
    marks = list(map(cache(_marks), *(column[positions].tolist() for column in mark_columns), _on(state, positions)))
    numbers = state.records.ids[positions].tolist()
    ids, sources, *stored = state.profile.records.viewing_columns(numbers, "id", "source", *FIELDS)
    columns = dict(zip(FIELDS, stored, strict=True))
    for name, read in FIELD_READERS.items():
        columns[name] = list(map(read, columns[name]))
    rows = list(zip(*columns.values(), strict=True))
    by_id = np.argsort(ids)
    order = by_id[np.searchsorted(np.array(ids)[by_id], viewings.ids)]
    for at, film in zip(order.tolist(), film_of.tolist(), strict=True):
        fields = dict(zip(FIELDS, rows[at], strict=True))
        if fields["note"]:
            fields["note"] = editable_text(fields["note"], sources[at])
        yield DiaryRow(ids[at], films[film], marks[film], fields)


def _marks(stars: float, liked: bool, wanted: bool, hidden: bool, on: tuple[str, ...]) -> Marks:
    return Marks(rating=stars or None, seen=True, liked=liked, watchlist=wanted, hidden=hidden, on=on)


def _on(state: SessionState, positions: Array) -> list[tuple[str, ...]]:
    names: list[tuple[str, ...]] = [()] * len(positions)
    for source in state.availability.sources:
        for at in np.flatnonzero(state.history_on([source])[positions]).tolist():
            names[at] += (source.name,)
    return names


def _films(state: SessionState, positions: Array) -> list[Printable]:
    """The catalogue's film, unless it has no such film or is missing a detail that the record has."""
    catalogue, records = state.library.catalogue, state.profile.records
    ids, rows = state.records.ids[positions], state.history.films.row[positions]
    films: list[Printable] = list(catalogue.summaries(np.maximum(rows, 0)))
    catalogue_columns = {
        "imdb": catalogue.imdb,
        "directors": catalogue.traits.director,
        "runtime": catalogue.runtime,
        "genres": catalogue.traits.genres,
        "year": catalogue.traits.year,
    }
    from_record = set(ids[rows < 0].tolist())
    for name, column in catalogue_columns.items():
        from_record.update(records.ids_with_detail(name, ids[column[rows] == 0].tolist()))
    for number, at in zip(from_record, np.searchsorted(ids, list(from_record)).tolist(), strict=True):
        films[at] = state.linked.film(records[number])
    return films
