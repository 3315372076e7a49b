"""Many viewings as plain rows, read from the stored columns: building a record for each would take far longer."""

import json
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.catalogue.film import Printable
from engine.catalogue.traits import Array
from engine.markup.reviews import editable_text
from engine.state.history import Diary
from engine.state.session_state import SessionState
from engine.state.values import Marks


class DiaryRow(NamedTuple):
    id: int
    film: Printable
    marks: Marks
    date: str | None
    stars: float | None
    note: str  # without HTML
    tags: tuple[str, ...]
    rewatch: bool


def diary_rows(state: SessionState, viewings: Diary) -> Iterator[DiaryRow]:
    history = state.history
    # The columns are read in the order of the history, which is the quicker by far, and then put in the diary's.
    positions, film_of = np.unique(viewings.positions, return_inverse=True)
    films = _films(state, positions)
    standing = np.nan_to_num(history.stars), history.liked, history.wanted, history.hidden
    marks = list(map(cache(_marks), *(column[positions].tolist() for column in standing)))
    ids, dates, stars, notes, sources, tags, rewatches = state.profile.records.viewing_columns(
        state.records.ids[positions].tolist(), "id", "date", "stars", "note", "source", "tags", "rewatch"
    )
    names = {each: tuple(json.loads(each)) for each in set(tags)}
    by_id = np.argsort(ids)
    places = by_id[np.searchsorted(np.array(ids)[by_id], viewings.ids)]
    for at, film in zip(places.tolist(), film_of.tolist(), strict=True):
        note = notes[at] and editable_text(notes[at], sources[at])
        yield DiaryRow(
            ids[at], films[film], marks[film], dates[at], stars[at], note, names[tags[at]], bool(rewatches[at])
        )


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
