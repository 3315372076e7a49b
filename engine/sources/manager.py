"""Adding, refreshing, correcting and removing sources."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.home import Home
from engine.library.library import Library
from engine.progress import Progress, between, silent
from engine.sources.adapter import Adapter, Item, ListRequest
from engine.sources.availability import matching_version, rows_version
from engine.sources.kinds import kind_named
from engine.sources.matching import corrected, match_item
from engine.sources.remote.sign_in import SignedIn, Tokens, remote_of
from engine.sources.store import NOT_A_FILM, Entry, Source, SourceStore, StoredEntry, Tables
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
        self._rows_version = rows_version(library)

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

    def add(self, kind_name: str, adapter: Adapter, name: str | None = None, token: str = "") -> Source:
        """Add a source with an empty list. Call `refresh` next."""
        kind = kind_named(kind_name)
        with self._store.writing() as tables:
            sources = tables.sources()
            for each in sources:
                if each.kind == kind and each.adapter.location == adapter.location:
                    raise MatineeError(f"{adapter.location} is already a source, called “{each.name}”.")
            chosen = _free_name(sources, adapter.suggested_name) if name is None else _checked_name(sources, name)
            tables.add_source(chosen, kind, asdict(adapter))
            if token:
                Tokens(self.home).save(adapter, token)
            return tables.sources()[-1]

    def free_name(self, adapter: Adapter) -> str:
        """The name that `add` would choose."""
        return _free_name(self.all(), adapter.suggested_name)

    def sign_in_again(self, source: Source, signed_in: SignedIn) -> tuple[Source, str]:
        """Returns the changed source, and what to tell the person. Call `refresh` next."""
        adapter, tokens = signed_in.adapter, Tokens(self.home)
        with self._store.writing() as tables:
            tables.save_source(changed := _current(tables, source)._replace(settings=asdict(adapter)))
            tokens.save(adapter, signed_in.token)
            tokens.keep_only(each.adapter for each in tables.sources())
        message = f"Signed in to “{source.name}”."
        if source.kind.has_history and adapter.token_owner != remote_of(source).token_owner:
            message += " This may be another account, so its history is off until you turn it on."
        return changed, message

    def rename(self, source: Source, name: str) -> Source:
        with self._store.writing() as tables:
            others = [each for each in tables.sources() if each.id != source.id]
            tables.save_source(renamed := _current(tables, source)._replace(name=_checked_name(others, name)))
        return renamed

    def remove(self, source: Source) -> None:
        """Forget the source, its list, its corrections and its token. No diary changes."""
        with self._store.writing() as tables:
            tables.remove_source(source)
            Tokens(self.home).keep_only(each.adapter for each in tables.sources())

    def delete_list_if_expired(self, source: Source) -> Source:
        if not source.has_expired:
            return source
        error = f"Its list was deleted after {source.kind.keep_days} days, as the terms of its data require."
        with self._store.writing() as tables:
            if (source := _current(tables, source)).has_expired:
                tables.remove_entries(source, [each.key for each in tables.entries(source)])
                tables.save_source(source := source._replace(refreshed_at=None, tried_at=None, error=error))
        return source

    def entries(self, source: Source) -> list[StoredEntry]:
        """The last known list."""
        with self._store.reading() as tables:
            return tables.entries(source)

    def refresh(self, source: Source, progress: Progress = silent) -> Source:
        """Ask the source for its list. If that fails, the last list is kept and the result has the `error`."""
        source = self.match_to_library(self.delete_list_if_expired(source), progress)
        before = {each.key: each for each in self.entries(source)}
        known = {key: entry.item for key, entry in before.items()}
        request = ListRequest(self.home, source.id, known, between(progress, 0, _LISTING_SHARE))
        try:
            listing = source.adapter.list_items(request)
        except MatineeError as error:
            return self._note_failure(source, error)
        items, now = {item.key: item for item in listing.items}, time.time()
        changed = [item for key, item in items.items() if item != known.get(key)]
        entries = self._match(changed, between(progress, _LISTING_SHARE, 1))
        with self._store.writing() as tables:
            current = _current(tables, source)
            if current.library != self._version:
                # Another program has just matched the list to its own library, so the rows are now mixed.
                current = current._replace(library="")
            tables.remove_entries(source, before.keys() - items.keys())
            self._save(tables, source, _with_dates(entries, before, now if source.refreshed_at else None))
            source = current._replace(refreshed_at=now, tried_at=now, error="", problems=tuple(listing.problems))
            tables.save_source(source)
        return source

    def match_to_library(self, source: Source, progress: Progress = silent) -> Source:
        """Match the last known list again, if it was matched to another library. The source itself is not asked."""
        with self._store.reading() as tables:
            source = _current(tables, source)
        if source.library == self._version:
            return source
        items = [each.item for each in self._to_match(source, self.entries(source))]
        matched = {each.item.key: each for each in self._match(items, progress)}
        with self._store.writing() as tables:
            # Read again, since another program may have refreshed the list meanwhile.
            entries = []
            for each in self._to_match(_current(tables, source), tables.entries(source)):
                entry = matched.get(each.key)
                if entry is None or entry.item != each.item:
                    entry = match_item(self._catalogue, each.item)
                entries.append(entry._replace(appeared_at=each.appeared_at))
            self._save(tables, source, entries)
            tables.save_source(source := _current(tables, source)._replace(library=self._version))
        return source

    def correct(self, source: Source, entry: StoredEntry, film: Film | None) -> str:
        """Say which film an item is, or that it is NOT_A_FILM. None lets Matinee match it again."""
        source, item = self.match_to_library(source), entry.item
        with self._store.writing() as tables:
            tables.save_correction(_current(tables, source), item.key, film)
            self._save(tables, source, [match_item(self._catalogue, item)._replace(appeared_at=entry.appeared_at)])
        if film is None:
            return f"Removed the correction: {item.label}"
        return f"Not a film: {item.label}" if film == NOT_A_FILM else f"Matched to {film.label}: {item.label}"

    def _to_match(self, source: Source, entries: list[StoredEntry]) -> list[StoredEntry]:
        """All of them for another library, and only the unmatched ones for new titles."""
        keeps_rows = source.library.startswith(self._rows_version)
        return [each for each in entries if each.row is None or not keeps_rows]

    def _save(self, tables: Tables, source: Source, entries: Iterable[Entry]) -> None:
        """Corrections are applied last, so that one made during a refresh is not lost."""
        corrections = tables.corrections(source)
        tables.save_entries(
            source,
            [
                corrected(self._catalogue, each, corrections[each.item.key]) if each.item.key in corrections else each
                for each in entries
            ],
        )

    def _note_failure(self, source: Source, error: MatineeError) -> Source:
        with self._store.writing() as tables:
            tables.save_source(failed := _current(tables, source)._replace(tried_at=time.time(), error=str(error)))
        return failed

    def _match(self, items: Sequence[Item], progress: Progress) -> list[Entry]:
        entries = []
        for done, item in enumerate(items):
            if done % 100 == 0:
                progress("Matching films", done / len(items))
            entries.append(match_item(self._catalogue, item))
        return entries


def update_source(home: Home, library_folder: Path, source: Source, refresh: bool, progress: Progress) -> Source:
    """Refresh a source, or only match it to the library. The app runs this in a subprocess, so that keys stay fast."""
    manager = SourceManager(home, Library(library_folder))
    return manager.refresh(source, progress) if refresh else manager.match_to_library(source, progress)


def _with_dates(entries: Iterable[Entry], before: Mapping[str, StoredEntry], now: float | None) -> list[Entry]:
    """Say when each film appeared. A renamed file, or a second copy, is not a new film."""
    by_imdb: dict[int | None, StoredEntry] = {each.imdb: each for each in before.values() if each.imdb}
    by_row: dict[int | None, StoredEntry] = {each.row: each for each in before.values() if each.row is not None}
    dated = []
    for entry in entries:
        earlier = before.get(entry.item.key) or by_row.get(entry.row) or by_imdb.get(entry.film.imdb)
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
