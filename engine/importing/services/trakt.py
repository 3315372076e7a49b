"""Trakt's JSON files."""

import hashlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import Any

from engine.catalogue.film import Film
from engine.dates import parse_datetime
from engine.errors import MatineeError
from engine.importing.batch import ImportBatch, ImportEntry, OnList, RowLocation, SkipKind, SkipRowError
from engine.importing.tables.cell_values import (
    known_date,
    parse_imdb_id,
    parse_title,
    parse_year,
    rated_record,
    text_at,
    whole_number,
)
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.text import LONGEST_NOTE, joined_texts, storable

SOURCE = "Trakt"
_MEDIA_KEYS = ("movie", "show", "season", "episode")
_EVENTS = ("rating", "watched_at", "last_watched_at", "listed_at", "comment")
# Two apps can each report one play, at its start and at its end.
_ONE_PLAY = timedelta(hours=3)
# The site's zip has lists-list-43-slug.json, and older backups lists/list-43-slug.json.
_LIST_FILE = re.compile(r"(lists-)?list-(?P<id>\d+)(-(?P<slug>.+))?")
_LIST_INDEX = re.compile(r"(lists-)?lists(-\d+)?\.json")
_BUILT_IN = re.compile("watchlist|favorites")


def recognises(items: object) -> bool:
    return isinstance(items, list) and any(
        isinstance(item, dict) and any(key in item for key in _MEDIA_KEYS) and any(key in item for key in _EVENTS)
        for item in items
    )


@dataclass(frozen=True)
class ListDetails:
    name: str
    description: str
    ranked: bool = False


def is_list_index(path: PurePosixPath) -> bool:
    return bool(_LIST_INDEX.fullmatch(path.name.lower()))


class TraktExport:
    """Reads the files of one export. Plays and comments are in different files, so `finish` joins them."""

    def __init__(self, names: frozenset[str], batch: ImportBatch) -> None:
        self._batch = batch
        self._has_history = any("history" in name and not _LIST_FILE.match(name) for name in names)
        self._lists: dict[str, ListDetails] = {}
        self._comments: list[ImportEntry] = []

    def read_list_index(self, items: object) -> None:
        for item in items if isinstance(items, list) else ():
            if name := text_at(item, "name").strip():
                about = ListDetails(
                    parse_title(name), text_at(item, "description"), item.get("display_numbers") is True
                )
                self._lists[text_at(item, "ids", "trakt")] = about

    def read(self, items: list[Any], path: PurePosixPath) -> None:
        batch = self._batch
        batch.add_source(SOURCE)
        is_listed = any(text_at(item, "listed_at") for item in items)
        list_name = _list_name(path, batch, self._lists) if is_listed else None
        if is_listed:
            batch.file_fingerprints[str(path)] = hashlib.sha256(ascii((path.name, items)).encode()).hexdigest()[:12]
        for position, item in enumerate(items, 1):
            location = RowLocation(str(path), position)
            try:
                film = _film(item)
                if "comment" in item:
                    self._comments.append(_comment(item, film, location))
                elif "listed_at" in item and not text_at(item, "rating"):
                    batch.entries.append(_listed(item, film, location, list_name, batch))
                else:
                    batch.entries.append(_watched(item, film, location, self._has_history))
            except MatineeError as error:
                batch.skip(location, _item_title(item), error)

    def finish(self) -> None:
        batch = self._batch
        plays: dict[Film, list[ImportEntry]] = defaultdict(list)
        duplicates = set()
        of_trakt = (entry for entry in batch.entries if entry.source == SOURCE and entry.record.viewings)
        for play in sorted(of_trakt, key=lambda entry: entry.viewing_id or ""):
            earlier = plays[play.record.film]
            if earlier and _is_same_play(earlier[-1], play):
                duplicates.add(play)
                reason = f"it repeats the play at {earlier[-1].location}"
                batch.skip(play.location, play.record.film.title, SkipRowError(SkipKind.SAME_VIEWING, reason))
            else:
                earlier.append(play)
        batch.entries = [entry for entry in batch.entries if entry not in duplicates]
        notes: dict[ImportEntry, str] = {}
        for comment in sorted(self._comments, key=lambda entry: entry.record.viewings[0].date or ""):
            film, (written,) = comment.record.film, comment.record.viewings
            # A comment is about the latest viewing before it. If there is none, it gets a viewing with no date.
            before = (play for play in reversed(plays[film]) if (play.record.last_viewed or "") <= (written.date or ""))
            if about := next(before, None):
                notes[about] = joined_texts(notes.get(about, ""), written.note)
                viewing, name = replace(about.record.viewings[0], note=notes[about]), about.viewing_id
            else:
                viewing, name = replace(written, date=None), comment.viewing_id
            batch.entries.append(ImportEntry(comment.location, SOURCE, Record(0, film, viewings=(viewing,)), name))


def _is_same_play(one: ImportEntry, other: ImportEntry) -> bool:
    if not (one.record.last_viewed and other.record.last_viewed):
        return False
    try:
        gap = datetime.fromisoformat(other.viewing_id or "") - datetime.fromisoformat(one.viewing_id or "")
    except ValueError, TypeError:
        return False
    return gap < _ONE_PLAY


def _comment(item: Any, film: Film, location: RowLocation) -> ImportEntry:
    about = item["comment"] if isinstance(item["comment"], dict) else item
    note = storable(text_at(about, "comment"), "note", LONGEST_NOTE)
    if not note.strip():
        raise MatineeError("its comment is empty")
    viewing = Viewing(_day(about, "created_at"), note=note, source=SOURCE)
    name = storable(f"comment {text_at(about, 'id') or text_at(about, 'created_at')}", "id")
    return ImportEntry(location, SOURCE, Record(0, film, viewings=(viewing,)), name)


def _list_name(path: PurePosixPath, batch: ImportBatch, lists: dict[str, ListDetails]) -> str | None:
    """None for the watchlist and the favourites. A custom list may have either word in its name."""
    file = path.stem.lower()
    after_file = file.removeprefix("lists-").removeprefix("list-")
    if found := _LIST_FILE.fullmatch(file):
        about = lists.get(found["id"]) or ListDetails(found["slug"] or after_file, "")
    elif batch.answers.kind == "list" or (file.startswith("lists-") and not _BUILT_IN.match(after_file)):
        about = ListDetails(after_file, "")
    else:
        return None
    batch.lists.setdefault(about.name, about.description)
    if about.ranked:
        batch.ranked_lists.add(about.name)
    if about.name != after_file:
        batch.former_list_names.setdefault(about.name, after_file)
    return about.name


def _item_title(item: Any) -> str:
    return next((text_at(item, key, "title") for key in _MEDIA_KEYS if text_at(item, key, "title")), "")[:80]


def _day(item: Any, *keys: str) -> str | None:
    text = next(filter(None, (text_at(item, key) for key in keys)), "")
    return parse_datetime(text)[:10] if known_date(text) else None


def _film(item: Any) -> Film:
    if not isinstance(item, dict) or not item.get("movie"):
        if isinstance(item, dict) and item.keys() & _MEDIA_KEYS[1:]:
            raise SkipRowError(SkipKind.TELEVISION)
        raise MatineeError("it is not a film")
    imdb, tmdb = (
        parse_imdb_id(text_at(item, "movie", "ids", "imdb")),
        whole_number(text_at(item, "movie", "ids", "tmdb")),
    )
    title, year = parse_title(text_at(item, "movie", "title"), imdb), parse_year(text_at(item, "movie", "year"))
    return Film(title, year, imdb=imdb, tmdb=tmdb)


def _listed(item: Any, film: Film, location: RowLocation, list_name: str | None, batch: ImportBatch) -> ImportEntry:
    note, file = storable(text_at(item, "notes"), "note", LONGEST_NOTE), PurePosixPath(location.file).stem.lower()
    if list_name:
        on_list = OnList(list_name, note, whole_number(text_at(item, "rank")) or location.line)
        return ImportEntry(location, SOURCE, Record(0, film), lists=(on_list,))
    kind = batch.answers.kind if "watchlist" not in file else None
    if "favorite" in file or kind == "likes":
        return ImportEntry(location, SOURCE, Record(0, film, liked=True))
    if kind == "watched":
        return ImportEntry(location, SOURCE, Record(0, film, seen=True))
    if "watchlist" not in file and not batch.answers.kind:
        batch.remarks.append(f"{location.file}: read as a watchlist. Use --kind list to import it as a list.")
    return ImportEntry(
        location, SOURCE, Record(0, film, wanted=True, wanted_on=_day(item, "listed_at"), wanted_note=note)
    )


def _watched(item: Any, film: Film, location: RowLocation, has_history: bool) -> ImportEntry:
    if score := text_at(item, "rating"):
        return ImportEntry(location, SOURCE, rated_record(film, SOURCE, score, 10, _day(item, "rated_at")))
    if "watched_at" not in item and "last_watched_at" not in item:
        raise MatineeError("it is not a viewing, a rating or a list entry")
    day = _day(item, "watched_at", "last_watched_at")
    # The watched file has only each film's last play, and the history has that one too.
    if "watched_at" not in item and (has_history or not day):
        return ImportEntry(location, SOURCE, Record(0, film, seen=True))
    viewing = Viewing(day, rewatch=(whole_number(text_at(item, "plays")) or 1) > 1, source=SOURCE)
    # The UTC time is the play's id, so importing in another time zone does not duplicate it.
    play = (text_at(item, "watched_at") or text_at(item, "last_watched_at"))[:19] if day else text_at(item, "id")
    return ImportEntry(location, SOURCE, Record(0, film, viewings=(viewing,)), storable(play, "id") or None)
