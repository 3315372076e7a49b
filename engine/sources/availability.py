"""Which films can be watched, and where. It only reads the last known lists, and so never waits for a source."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.match import RULES
from engine.catalogue.titles import title_key
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.library.library import Library
from engine.query.model import QueryError, Term
from engine.sources.adapter import Item
from engine.sources.store import Source, SourceStore, StoredEntry, Tables, Unmatched
lazy from engine.sources.naming import sources_called


class Copy(NamedTuple):
    """One way to watch a film: play `item.paths` in order, or open `item.page`."""

    source: Source
    item: Item
    appeared_at: float | None  # None if the source had the film from the start


def rows_version(library: Library) -> str:
    """Stored rows are valid for as long as this stays the same."""
    return f"{library.catalogue_id}/{RULES}/"


def matching_version(library: Library) -> str:
    """This also changes when titles in other languages arrive, which the unmatched items should try."""
    titles = library.catalogue.translations()
    return rows_version(library) + (titles.checksum if titles else "")


class Availability:
    """The sources' lists as they were at `stamp`, for one library. Each part is read when it is first needed.

    A list that has yet to be matched to this library is read by its IMDb ids.
    """

    def __init__(self, store: SourceStore | None, library: Library) -> None:
        self.stamp = store.stamp if store else ""
        self._store, self._catalogue = store if self.stamp else None, library.catalogue
        self._library, self._rows_version = library, rows_version(library)
        self._masks: dict[int, Array] = {}

    @cached_property
    def sources(self) -> tuple[Source, ...]:
        return tuple(self._read(Tables.sources))

    @property
    def unmatched_sources(self) -> list[Source]:
        """The sources whose lists have yet to be matched to this library."""
        return [source for source in self.sources if source.library != matching_version(self._library)]

    @property
    def country(self) -> str | None:
        """The code of the country that the latest streaming service was added for."""
        return next((each.settings["country"] for each in reversed(self.sources) if "country" in each.settings), None)

    def has_current_rows(self, source: Source) -> bool:
        return source.library.startswith(self._rows_version)

    def names(self, film: Film) -> tuple[str, ...]:
        """The names of the sources that have the film."""
        return tuple(source.name for source in self.having(film))

    def sources_in(self, term: Term) -> list[Source]:
        """The sources that an `on:` names. Raises QueryError if there are none."""
        try:
            return sources_called(term.value, self.sources, is_partial=term.is_partial)
        except MatineeError as error:
            raise QueryError(str(error), term.span) from None

    def having(self, film: Film) -> tuple[Source, ...]:
        return tuple(source for source in self.sources if self._has(source, film))

    def mask(self, *sources: Source) -> Array:
        """For each row of the catalogue, whether any of these sources has it. For any at all, pass `*self.sources`."""
        found = np.zeros(len(self._catalogue), bool)
        for source in sources:
            found |= self._mask(source)
        return found

    def appeared_after(self, source: Source, when: float) -> Array:
        """For each row of the catalogue, whether the source has gained it since that Unix time."""
        return self._read_mask(source, when)

    def copies(self, film: Film) -> list[Copy]:
        """Every way to watch the film, in the order of the sources."""
        having = self.having(film)
        if not having:
            return []
        return self._read(
            lambda tables: [
                Copy(source, entry.item, entry.appeared_at)
                for source in having
                for entry in self._entries(tables, source, film)
            ]
        )

    def _read[Value](self, query: Callable[[Tables], list[Value]]) -> list[Value]:
        """A damaged file reads as empty, so that it never stops the diary. Managing the sources reports it."""
        if self._store is not None:
            with suppress(MatineeError), self._store.reading() as tables:
                return query(tables)
        return []

    def _has(self, source: Source, film: Film) -> bool:
        if film.row is not None:
            return bool(self._mask(source)[film.row])
        return any(each.source == source.id for each in self._same_as_own(film))

    def _entries(self, tables: Tables, source: Source, film: Film) -> list[StoredEntry]:
        if film.row is None:
            numbers = [each.number for each in self._same_as_own(film) if each.source == source.id]
            return [entry for number in numbers for entry in tables.entry_numbered(number)]
        if not self.has_current_rows(source):
            return tables.entries_with_imdb(source, film.imdb or 0)
        return tables.entries_at(source, film.row)

    def _mask(self, source: Source) -> Array:
        if source.id not in self._masks:
            self._masks[source.id] = self._read_mask(source)
        return self._masks[source.id]

    def _read_mask(self, source: Source, appeared_after: float | None = None) -> Array:
        def rows(tables: Tables) -> list[int]:
            # Another program may have matched the list to another library since `sources` was read.
            if any(each.id == source.id and self.has_current_rows(each) for each in tables.sources()):
                return tables.rows(source, appeared_after)
            by_id = np.isin(self._catalogue.imdb, tables.imdb_ids(source, appeared_after))
            return list(np.flatnonzero(by_id).tolist())

        found = np.zeros(len(self._catalogue), bool)
        found[self._read(rows)] = True
        return found

    def _same_as_own(self, film: Film) -> list[Unmatched]:
        """The items that are this own film: they have its id, or its title and year and no other id."""
        index = self._unmatched
        by_id = [*index.get(("imdb", film.imdb), ()), *index.get(("tmdb", film.tmdb), ())]
        by_title = index.get((title_key(film.title), film.year or 0), ())
        return list(dict.fromkeys([*by_id, *(each for each in by_title if not (each.imdb and film.imdb))]))

    @cached_property
    def _unmatched(self) -> dict[tuple[str, int | None], list[Unmatched]]:
        index: dict[tuple[str, int | None], list[Unmatched]] = defaultdict(list)
        for each in self._read(Tables.unmatched):
            index[each.title_key, each.year or 0].append(each)
            if each.imdb:
                index["imdb", each.imdb].append(each)
            if each.tmdb:
                index["tmdb", each.tmdb].append(each)
        return index
