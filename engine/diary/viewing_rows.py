"""Many viewings as plain rows, read from the stored columns: building a record for each would take far longer."""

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
    # The columns are read in the order of the history, which is the quicker by far, and then put in the diary's.
    positions, film_of = np.unique(viewings.positions, return_inverse=True)
    films = _films(state, positions)
    standing = np.nan_to_num(history.stars), history.liked, history.wanted, history.hidden
    marks = list(map(cache(_marks), *(column[positions].tolist() for column in standing)))
    numbers = state.records.ids[positions].tolist()
    ids, sources, *stored = state.profile.records.viewing_columns(numbers, "id", "source", *FIELDS)
    columns = dict(zip(FIELDS, stored, strict=True))
    for name, read in FIELD_READERS.items():
        columns[name] = list(map(read, columns[name]))
    rows = list(zip(*columns.values(), strict=True))
    by_id = np.argsort(ids)
    places = by_id[np.searchsorted(np.array(ids)[by_id], viewings.ids)]
    for at, film in zip(places.tolist(), film_of.tolist(), strict=True):
        fields = dict(zip(FIELDS, rows[at], strict=True))
        if fields["note"]:
            fields["note"] = editable_text(fields["note"], sources[at])
        yield DiaryRow(ids[at], films[film], marks[film], fields)


def _marks(stars: float, liked: bool, wanted: bool, hidden: bool) -> Marks:
    return Marks(rating=stars or None, seen=True, liked=liked, watchlist=wanted, hidden=hidden)


def _films(state: SessionState, positions: Array) -> list[Printable]:
    """The catalogue's, unless it has none, or lacks something that the record may know."""
    catalogue, records = state.library.catalogue, state.profile.records
    ids, rows = state.records.ids[positions], state.history.films.row[positions]
    films: list[Printable] = list(catalogue.summaries(np.maximum(rows, 0)))
    lacking = {
        "imdb": catalogue.imdb,
        "directors": catalogue.traits.director,
        "runtime": catalogue.runtime,
        "genres": catalogue.traits.genres,
        "year": catalogue.traits.year,
    }
    knowing = set(ids[rows < 0].tolist())
    for name, column in lacking.items():
        knowing.update(records.ids_with_detail(name, ids[column[rows] == 0].tolist()))
    for number, at in zip(knowing, np.searchsorted(ids, list(knowing)).tolist(), strict=True):
        films[at] = state.linked.film(records[number])
    return films
