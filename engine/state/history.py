"""A profile's records as the columns that recommenders read. After a change, only the changed records are reread."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import Self, overload

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.traits import FILM_TRAITS, Array, Traits, director_code
from engine.errors import MatineeError
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.records import Record
from engine.profiles.store.rows import Records
from engine.recommend.interface import History
from engine.state.values import DiaryEntry

type _Columns = dict[str, Array]
_genre_bits = cache(genre_bits)


class RecordSequence(Sequence[Record]):
    """Records by position. Each is built when it is asked for."""

    def __init__(self, records: Records, ids: Array) -> None:
        self._records, self.ids = records, ids

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Record]:
        return map(self._records.__getitem__, self.ids.tolist())

    @overload
    def __getitem__(self, at: int) -> Record: ...
    @overload
    def __getitem__(self, at: slice) -> Self: ...
    def __getitem__(self, at: int | slice) -> Record | Self:
        return self.take(at) if isinstance(at, slice) else self._records[self.ids.item(at)]

    def take(self, positions: Array | slice) -> Self:
        return type(self)(self._records, self.ids[positions])


class Diary(Sequence[DiaryEntry]):
    """Viewings as columns. An entry is built when it is asked for."""

    def __init__(self, records: RecordSequence, ids: Array, positions: Array, days: Array) -> None:
        self._records = records
        self.ids = ids
        self.positions = positions  # of each viewing's film in the history
        self.days = days  # datetime64[D], with NaT for no date

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, at: int) -> DiaryEntry: ...
    @overload
    def __getitem__(self, at: slice) -> Self: ...
    def __getitem__(self, at: int | slice) -> DiaryEntry | Self:
        if isinstance(at, slice):
            return self.take(at)
        record, number = self._records[self.positions.item(at)], self.ids.item(at)
        return DiaryEntry(record, next(viewing for viewing in record.viewings if viewing.id == number))

    def positions_of(self, ids: Array) -> Array:
        """Where the viewings with these ids are in the diary. Raises MatineeError for an unknown id."""
        if len(missing := np.setdiff1d(ids, self.ids)):
            raise MatineeError(f"No viewing has the id {missing[0]}. `matinee diary list` shows the ids.")
        by_id = np.argsort(self.ids)
        return by_id[np.searchsorted(self.ids[by_id], ids)]

    def take(self, kept: Array | slice) -> Self:
        return type(self)(self._records, self.ids[kept], self.positions[kept], self.days[kept])


class HistoryCache:
    """Keeps the columns up to date. Values that it has returned are never modified by later changes."""

    def __init__(self, linked: LinkedProfile) -> None:
        self._linked = linked
        self._changes_seen: int | None = None  # how many entries of `links.changed` have been applied
        self._films: _Columns = {}
        self._viewings: _Columns = {}
        self._records: RecordSequence
        self._history: History
        self._diary: Diary | None = None

    @property
    def history(self) -> History:
        self._catch_up()
        return self._history

    @property
    def records(self) -> RecordSequence:
        """Position i of the history is the i-th of these."""
        self._catch_up()
        return self._records

    @property
    def diary(self) -> Diary:
        """Every viewing, the latest first and the undated last."""
        self._catch_up()
        if self._diary is None:
            ids, films, days = (self._viewings[name] for name in ("id", "film", "day"))
            positions = np.searchsorted(self._records.ids, films)
            latest_first = np.lexsort((ids, days.view(np.int64)))[::-1]  # NaT is the smallest integer
            self._diary = Diary(self._records, ids, positions, days).take(latest_first)
        return self._diary

    def _catch_up(self) -> None:
        changed, records = self._linked.links.changed, self._linked.profile.records
        if self._changes_seen == len(changed):
            return
        if self._changes_seen is None:
            self._films, self._viewings = self._columns_of(list(records))
        else:
            stale = sorted(set(changed[self._changes_seen :]))
            films, viewings = self._columns_of([number for number in stale if number in records])
            self._films = _replace_films(self._films, stale, films)
            self._viewings = _replace_films(self._viewings, stale, viewings)
        self._changes_seen, self._diary = len(changed), None
        self._records = RecordSequence(records, self._films["film"])
        self._history = self._as_history()

    def _as_history(self) -> History:
        linked, records, columns = self._linked, self._records, self._films
        return History(
            films=Traits(row=columns["row"], **{name: columns[name] for name in FILM_TRAITS}),
            stars=columns["stars"],
            seen=columns["seen"],
            liked=columns["liked"],
            hidden=columns["hidden"],
            wanted=columns["wanted"],
            times=columns["times"],
            title=lambda at: linked.film(records[at]).title,
        )

    def _columns_of(self, numbers: list[int]) -> tuple[_Columns, _Columns]:
        """Those records and their viewings, both in order of "film", which is the record's id."""
        records, ids = self._linked.profile.records, np.array(numbers, np.int64)
        viewing, film, date = records.viewing_columns(numbers, "id", "film", "date")
        viewings = {"film": np.array(film, np.int64), "id": np.array(viewing, np.int64)}
        viewings["day"] = np.array([each or "" for each in date], "datetime64[D]")
        viewed = np.searchsorted(ids, viewings["film"])

        given, rated_at, seen, liked, hidden, wanted = records.film_columns(
            numbers, "stars", "rated_at", "seen", "liked", "hidden", "wanted"
        )
        stars = np.array([each or np.nan for each in given], np.float32)
        watched = np.array(seen, bool) | ~np.isnan(stars)
        watched[viewed] = True
        times = _seconds(np.array([each or "" for each in rated_at], "datetime64[s]"))
        np.fmax.at(times, viewed, _seconds(viewings["day"]))
        films: _Columns = {
            "film": ids,
            "stars": stars,
            "seen": watched,
            "liked": np.array(liked, bool),
            "hidden": np.array(hidden, bool),
            "wanted": np.array(wanted, bool),
            "times": times,
        }
        return films | self._traits_of(ids), viewings

    def _traits_of(self, ids: Array) -> _Columns:
        """The catalogue's traits, and the record's own wherever the catalogue has none."""
        linked = self._linked
        rows = np.fromiter(map(linked.links.row_of.get, ids.tolist(), repeat(-1)), np.int32, len(ids))
        traits = {name: getattr(linked.library.traits, name)[rows] * (rows >= 0) for name in FILM_TRAITS}
        records, filled = linked.profile.records, set[int]()
        for name, column in traits.items():
            filled.update(
                records.ids_with_detail("directors" if name == "director" else name, ids[column == 0].tolist())
            )
        details, positions = records.intended_details(sorted(filled)), np.searchsorted(ids, sorted(filled))
        recorded = {
            "genres": [_genre_bits(tuple(each["genres"])) if "genres" in each else 0 for each in details],
            "year": [each.get("year", 0) for each in details],
            "director": [director_code(each["directors"]) if "directors" in each else 0 for each in details],
            "imdb_score": [each.get("imdb_score", 0) for each in details],
            "imdb_votes": [each.get("imdb_votes", 0) for each in details],
        }
        for name, column in traits.items():
            column[positions] = np.where(
                column[positions] > 0, column[positions], np.array(recorded[name], column.dtype)
            )
        return traits | {"row": rows}


def _seconds(moments: Array) -> Array:
    return np.where(np.isnat(moments), np.nan, moments.astype("datetime64[s]").astype(np.int64))


def _replace_films(columns: _Columns, stale: list[int], new: _Columns) -> _Columns:
    """New columns, with the stale films' rows replaced by `new`."""
    # Only the rows from the first stale film to the last need sorting, and usually that is one film.
    start, end = np.searchsorted(columns["film"], (stale[0], stale[-1] + 1))
    kept = start + np.flatnonzero(~np.isin(columns["film"][start:end], stale))
    order = np.argsort(np.append(columns["film"][kept], new["film"]), kind="stable")
    return {
        name: np.concatenate((column[:start], np.concatenate((column[kept], new[name]))[order], column[end:]))
        for name, column in columns.items()
    }
