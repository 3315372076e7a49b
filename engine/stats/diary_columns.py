"""The people, places, themes, lengths and tags of a person's films, as columns.

Each table is built on first use. After a change, only the changed films are reread.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.catalogue.genres import SHOWN_GENRES
from engine.catalogue.traits import Array
from engine.library.facts import Facts
from engine.library.labels import Labels, NameIndex
from engine.state.history import RecordSequence
from engine.state.session_state import SessionState

# As with `language:`, a language that is heard in only one scene does not count.
_MAIN_LANGUAGES = 2
# A popular film has hundreds of themes, and only the first few describe it well.
_MAIN_THEMES = 10
# Columns of equal length. The first has records' ids.
type _Table = tuple[Array, ...]


class FilmLabels(NamedTuple):
    """Film `films[i]` has the label `labels[i]`."""

    films: Array
    labels: Array
    name: Callable[[int], str]


class _FilmSubset(NamedTuple):
    """The films that a table is being made for."""

    records: RecordSequence
    rows: Array
    has_director: Array


class _Numbering:
    """Numbers for names, ignoring case. A name in the library keeps its number, and others are numbered after."""

    def __init__(self, names: NameIndex | None = None) -> None:
        self._names, self._library_size = names, len(names or ())
        self._numbers: dict[str, int] = {}
        self._others: list[str] = []

    def number(self, name: str) -> int:
        key = name.casefold()
        if key not in self._numbers:
            if self._names is not None and len(found := self._names.called(name)):
                self._numbers[key] = found.item(0)
            else:
                self._numbers[key] = self._library_size + len(self._others)
                self._others.append(name)
        return self._numbers[key]

    def name(self, number: int) -> str:
        return (
            self._names[number]
            if self._names and number < self._library_size
            else self._others[number - self._library_size]
        )


class DiaryColumns:
    """Films are identified by their records' ids. Data comes from the library, or else the record and its facts."""

    def __init__(self, state: SessionState) -> None:
        self.state = state
        self._linked, self._fact_index, self._facts_stamp = state.linked, state.library.fact_index, state.facts.stamp
        self._tables: dict[str, tuple[int, _Table]] = {}  # each with how many of `links.changed` it includes
        self._numberings: dict[NameIndex, _Numbering] = {}

    @property
    def is_outdated(self) -> bool:
        """Whether the library or the facts have changed since this was made."""
        state = self.state
        made_from = (self._linked, self._fact_index, self._facts_stamp)
        return made_from != (state.linked, state.library.fact_index, state.facts.stamp)

    @cached_property
    def community_spread(self) -> tuple[int, ...]:
        return self.state.library.spread()

    def runtimes(self, films: Array) -> Array:
        """Zero where unknown."""

        def make(subset: _FilmSubset) -> _Table:
            stored, ids = self.state.profile.records, subset.records.ids
            minutes = self.state.library.catalogue.runtime[subset.rows] * (subset.rows >= 0)
            recorded = stored.ids_with_detail("runtime", ids[minutes == 0].tolist())
            minutes[np.searchsorted(ids, recorded)] = [
                each.get("runtime", 0) for each in stored.intended_details(recorded)
            ]
            return ids, minutes

        ids, minutes = self._table("runtimes", make)
        return values_for_ids(ids, minutes, films, 0)

    def viewing_column(self, name: str, viewings: Array) -> Array:
        """A numeric column of the `viewings` table, for those viewing ids. NaN means no value."""

        def make(subset: _FilmSubset) -> _Table:
            stored = self.state.profile.records
            films, ids, values = stored.viewing_columns(subset.records.ids.tolist(), "film", "id", name)
            return np.array(films, np.intp), np.array(ids, np.intp), np.array(values, float)

        _, ids, values = self._table(name, make)
        return values_for_ids(ids, values, viewings, np.nan)

    def tags(self) -> FilmLabels:
        """Here `films` has the ids of viewings."""

        def make(subset: _FilmSubset) -> _Table:
            stored = self.state.profile.records
            films, ids, texts = stored.viewing_columns(subset.records.ids.tolist(), "film", "id", "tags")
            tags_in = {text: json.loads(text) for text in set(texts)}
            each = [
                (film, id_, tag) for film, id_, text in zip(films, ids, texts, strict=True) for tag in tags_in[text]
            ]
            tagged, viewings, tags = np.array(each, object).reshape(-1, 3).T
            return tagged.astype(np.intp), viewings.astype(np.intp), tags

        _, viewings, tags = self._table("tags", make)
        # Numbered again each time, so that a renamed tag gets its new spelling.
        numbering, spelled = _Numbering(), tags.tolist()
        numbers = {tag: numbering.number(tag) for tag in sorted(set(spelled))}
        return FilmLabels(viewings, np.fromiter(map(numbers.__getitem__, spelled), np.intp), numbering.name)

    def directors(self) -> FilmLabels:
        table = self._fact_index.directors

        def unlisted(subset: _FilmSubset) -> Iterable[tuple[int, Sequence[str]]]:
            lacks = (subset.rows < 0) | (table.by_film.lengths(subset.rows) == 0)
            films = subset.records.ids[lacks & subset.has_director].tolist()
            recorded = zip(films, self.state.profile.records.intended_details(films), strict=True)
            others = {film: facts.directors for film, facts in self._own_facts(subset)}
            return (others | {film: each.get("directors", ()) for film, each in recorded}).items()

        return self._labelled("directors", table, unlisted)

    def actors(self) -> FilmLabels:
        return self._from_facts("cast", self._fact_index.cast)

    def countries(self) -> FilmLabels:
        return self._from_facts("countries", self._fact_index.countries)

    def languages(self) -> FilmLabels:
        return self._from_facts("languages", self._fact_index.languages, _MAIN_LANGUAGES)

    def themes(self) -> FilmLabels:
        """The main themes, except those that only repeat a genre."""
        table = self._fact_index.themes

        def make(subset: _FilmSubset) -> _Table:
            films, labels = _library_labels(table, subset, _MAIN_THEMES)
            genres = [table.names.called(each) for each in (*SHOWN_GENRES, "science fiction", "animated")]
            kept = ~np.isin(labels, np.concatenate(genres))
            return films[kept], labels[kept]

        films, labels = self._table("themes", make)
        return FilmLabels(films, labels, table.names.__getitem__)

    def _own_facts(self, subset: _FilmSubset) -> Iterable[tuple[int, Facts]]:
        own = list(subset.records.take(subset.rows < 0)) if self._facts_stamp else []
        return zip(
            (record.id for record in own), self.state.facts.of([record.intended_film for record in own]), strict=True
        )

    def _from_facts(self, field: str, table: Labels, most: int | None = None) -> FilmLabels:
        def unlisted(subset: _FilmSubset) -> Iterable[tuple[int, Sequence[str]]]:
            return ((film, getattr(facts, field)[:most]) for film, facts in self._own_facts(subset))

        return self._labelled(field, table, unlisted, most)

    def _labelled(
        self,
        name: str,
        table: Labels,
        unlisted: Callable[[_FilmSubset], Iterable[tuple[int, Sequence[str]]]],
        most: int | None = None,
    ) -> FilmLabels:
        numbering = self._numberings.setdefault(table.names, _Numbering(table.names))

        def make(subset: _FilmSubset) -> _Table:
            pairs = {(film, numbering.number(each)) for film, names in unlisted(subset) for each in names}
            return _concatenated(_library_labels(table, subset, most), np.array(list(pairs), np.intp).reshape(-1, 2).T)

        films, labels = self._table(name, make)
        return FilmLabels(films, labels, numbering.name)

    def _table(self, name: str, make: Callable[[_FilmSubset], _Table]) -> _Table:
        records, films, changed = self.state.records, self.state.history.films, self._linked.links.changed
        changes_seen, table = self._tables.get(name, (None, ()))
        if changes_seen is None:
            table = make(_FilmSubset(records, films.row, films.director > 0))
        elif stale := changed[changes_seen:]:
            again, kept = np.isin(records.ids, stale), ~np.isin(table[0], stale)
            new = make(_FilmSubset(records.take(again), films.row[again], films.director[again] > 0))
            table = _concatenated([column[kept] for column in table], new)
        self._tables[name] = (len(changed), table)
        return table


def values_for_ids(ids: Array, values: Array, wanted: Array, missing: float) -> Array:
    """The value for each wanted id. Ids are small numbers, so a lookup array is fastest."""
    table = np.full(ids.max(initial=0) + 2, missing, values.dtype)
    table[ids] = values
    return table.take(wanted, mode="clip")


def _library_labels(table: Labels, subset: _FilmSubset, most: int | None) -> tuple[Array, Array]:
    """The first `most` labels of each film that the library has."""
    lengths = (table.by_film.lengths(subset.rows) * (subset.rows >= 0)).clip(0, most)
    places = (table.by_film.starts[subset.rows] - (lengths.cumsum() - lengths)).repeat(lengths)
    return subset.records.ids.repeat(lengths), table.by_film.ids[places + np.arange(len(places))].astype(np.intp)


def _concatenated(first: Iterable[Array], second: Iterable[Array]) -> _Table:
    return tuple(map(np.concatenate, zip(first, second, strict=True)))
