"""Adding, refreshing, correcting and removing sources."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.home import Home
from engine.library.library import Library
from engine.progress import Progress, between, silent
from engine.sources.adapter import Adapter, Item, ListRequest
from engine.sources.availability import matching_version
from engine.sources.kinds import kind_named
from engine.sources.matching import match_item
from engine.sources.store import Entry, Source, SourceStore, StoredEntry, Tables
from engine.text import one_line, storable

# `on:any` and `on:owned` stand for several sources.
RESERVED_NAMES = ("any", "owned")
_LONGEST_NAME = 40
_LISTING_SHARE = 0.7  # of a refresh's progress


class SourceManager:
    """Any thread may use it."""

    def __init__(self, home: Home, library: Library) -> None:
        self.home, self._store = home, SourceStore(home.sources)
        self._catalogue, self._version = library.catalogue, matching_version(library)

    def all(self) -> list[Source]:
        with self._store.reading() as tables:
            return tables.sources()

    def named(self, name: str) -> Source:
        sources = self.all()
        if found := _named(sources, name):
            return found
        if not sources:
            raise MatineeError("There are no sources yet. Add one with `matinee source add`.")
        raise MatineeError(f"No source is called “{name}”. There are: {', '.join(each.name for each in sources)}.")

    def add(self, kind_name: str, adapter: Adapter, name: str | None = None) -> Source:
        """Add a source with an empty list. Call `refresh` next."""
        kind = kind_named(kind_name)
        with self._store.writing() as tables:
            sources = tables.sources()
            for each in sources:
                if each.kind == kind and each.adapter.location == adapter.location:
                    raise MatineeError(f"{adapter.location} is already a source, called “{each.name}”.")
            chosen = _free_name(sources, adapter.suggested_name) if name is None else _checked_name(sources, name)
            tables.add_source(chosen, kind, asdict(adapter))
            return tables.sources()[-1]

    def change_settings(self, source: Source, adapter: Adapter) -> Source:
        with self._store.writing() as tables:
            tables.save_source(changed := _current(tables, source)._replace(settings=asdict(adapter)))
        return changed

    def remove(self, source: Source) -> None:
        """Forget the source, its list and its corrections. No diary changes."""
        with self._store.writing() as tables:
            tables.remove_source(source)

    def entries(self, source: Source) -> list[StoredEntry]:
        """The last known list."""
        with self._store.reading() as tables:
            return tables.entries(source)

    def refresh(self, source: Source, progress: Progress = silent) -> Source:
        """Ask the source for its list. If that fails, the last list is kept and the result has the `error`."""
        with self._store.reading() as tables:
            source = _current(tables, source)
            before, corrections = {each.item.key: each for each in tables.entries(source)}, tables.corrections(source)
        known = {key: entry.item for key, entry in before.items()}
        request = ListRequest(self.home, source.id, known, between(progress, 0, _LISTING_SHARE))
        try:
            listing = source.adapter.list_items(request)
        except MatineeError as error:
            return self._note_failure(source, error)
        items = {item.key: item for item in listing.items}
        is_matched = source.library == self._version
        changed = [item for key, item in items.items() if not is_matched or item != known.get(key)]
        entries = self._match(changed, corrections, between(progress, _LISTING_SHARE, 1))
        now = time.time()
        entries = _with_dates(entries, before, now if source.refreshed_at else None, same_library=is_matched)
        with self._store.writing() as tables:
            source = _current(tables, source)._replace(
                refreshed_at=now, tried_at=now, error="", problems=tuple(listing.problems), library=self._version
            )
            tables.remove_entries(source, before.keys() - items.keys())
            tables.save_entries(source, entries)
            tables.save_source(source)
        return source

    def _note_failure(self, source: Source, error: MatineeError) -> Source:
        with self._store.writing() as tables:
            tables.save_source(failed := _current(tables, source)._replace(tried_at=time.time(), error=str(error)))
        return failed

    def _match(self, items: Sequence[Item], corrections: Mapping[str, Film], progress: Progress) -> list[Entry]:
        entries = []
        for done, item in enumerate(items):
            progress("Matching films", done / len(items))
            entries.append(match_item(self._catalogue, item, corrections.get(item.key)))
        return entries


def _with_dates(
    entries: Iterable[Entry], before: Mapping[str, StoredEntry], now: float | None, *, same_library: bool
) -> list[Entry]:
    """Say when each film appeared. A renamed file, or a second copy, is not a new film."""
    by_imdb = {each.imdb: each for each in before.values() if each.imdb}
    by_row: dict[int | None, StoredEntry] = {
        each.row: each for each in before.values() if each.row is not None and same_library
    }
    dated = []
    for entry in entries:
        earlier = before.get(entry.item.key) or by_imdb.get(entry.film.imdb or 0) or by_row.get(entry.row)
        dated.append(entry._replace(appeared_at=earlier.appeared_at if earlier else now))
    return dated


def _current(tables: Tables, source: Source) -> Source:
    for each in tables.sources():
        if each.id == source.id:
            return each
    raise MatineeError(f"The source “{source.name}” has been removed.")


def _named(sources: Iterable[Source], name: str) -> Source | None:
    return next((each for each in sources if each.name.casefold() == name.strip().casefold()), None)


def _checked_name(sources: Sequence[Source], name: str) -> str:
    name = one_line(storable(name.strip(), "source's name", _LONGEST_NAME))
    if not name:
        raise MatineeError("A source needs a name.")
    if name.casefold() in RESERVED_NAMES:
        raise MatineeError(f"A source cannot be called “{name}”, because on:{name} stands for several sources.")
    if _named(sources, name):
        raise MatineeError(f"There is already a source called “{name}”.")
    return name


def _free_name(sources: Sequence[Source], suggested: str) -> str:
    """The suggested name as one word, so that it is easy to type after `on:`, with a number if it is taken."""
    stem = "-".join(one_line(suggested).lower().split())[: _LONGEST_NAME - 4] or "films"
    name, number = stem, 1
    while name in RESERVED_NAMES or _named(sources, name):
        number += 1
        name = f"{stem}-{number}"
    return name
