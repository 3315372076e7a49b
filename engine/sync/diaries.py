"""Reading the diaries in a sync folder, to show them before one is joined. Nothing is written."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from engine.profiles.records import film_from_details
from engine.profiles.replica.differences import Difference, compare
from engine.profiles.replica.entries import Entries
from engine.profiles.replica.shards import split_documents
from engine.profiles.replica.versions import merge_packed, unpacked
from engine.profiles.store.schema import FILM, VIEWING
from engine.stars import drawn
from engine.sync import files, summary
from engine.sync.folders import diary_folders
from engine.sync.membership import list_files

_RECENT_SHOWN = 3


@dataclass
class FolderDiary:
    """The machines in one subfolder that share a diary id. Two diaries can be started there before they meet."""

    subfolder: Path
    # What `--diary` calls it. No other diary in the folder has this name.
    name: str
    ids: set[str] = field(default_factory=set)
    # Each machine's host name, by its id.
    machines: dict[str, str] = field(default_factory=dict)
    # What the machines call their profile.
    profiles: set[str] = field(default_factory=set)
    # Packed, by their keys.
    documents: dict[str, str] = field(default_factory=dict)
    # How many files cannot be read, or have not arrived.
    missing_files: int = 0
    size: str = ""  # such as "3 viewings, 2 ratings"
    recent: list[str] = field(default_factory=list)

    @property
    def owner(self) -> str:
        profiles = " or ".join(f"“{name}”" for name in sorted(self.profiles or [self.name]))
        hosts = Counter(sorted(self.machines.values()))
        machines = [host if count == 1 else f"{count} machines called {host}" for host, count in hosts.items()]
        return f"{profiles} on {' and '.join(machines) or 'an unknown machine'}"

    def __str__(self) -> str:
        return f"{self.owner}: {self.size or 'empty'}"


def diaries_in(folder: Path, entries: Entries) -> list[FolderDiary]:
    """`entries` is used to validate the files' contents."""
    found = [
        diary for subfolder, name in diary_folders(folder).items() for diary in _diaries_at(subfolder, name, entries)
    ]
    names = Counter(diary.name.casefold() for diary in found)
    for diary in found:
        if names[diary.name.casefold()] > 1 and diary.machines:
            diary.name = min(diary.machines)
        contents = list(compare({}, diary.documents))
        diary.size, diary.recent = summary.describe_counts(summary.count_changes(contents)), _recent(contents)
    return found


def _diaries_at(subfolder: Path, name: str, entries: Entries) -> list[FolderDiary]:
    sync_files, unreadable = [], 0
    for file_name in sorted(list_files(subfolder)):
        try:
            sync_files.append(_checked(files.read(subfolder / file_name), entries))
        except OSError, files.UnreadableFileError:
            unreadable += 1
    diaries = []
    for ids in _linked_ids(sync_files):
        diary = FolderDiary(subfolder, name, ids, missing_files=unreadable)
        own = [file for file in sync_files if file.header.diary_ids[0] in ids]
        for file in own:
            merge_packed(diary.documents, split_documents(file.documents))
        for machine in dict.fromkeys(file.header.machine for file in own):
            # A machine's first file has its profile's current name.
            headers = [file.header for file in own if file.header.machine == machine]
            diary.machines[machine] = headers[0].host
            diary.profiles.add(headers[0].profile or name)
            expected = max(each.file_count for each in headers)
            diary.missing_files = max(diary.missing_files, expected - len(headers))
        diaries.append(diary)
    if unreadable and not diaries:
        return [FolderDiary(subfolder, name, missing_files=unreadable)]
    return diaries


def _checked(file: files.SyncFile, entries: Entries) -> files.SyncFile:
    with files.parsing():
        for key, text in split_documents(file.documents).items():
            entries.check(key, unpacked(text))
    return file


def _linked_ids(sync_files: list[files.SyncFile]) -> list[set[str]]:
    """The ids of each diary. A diary that was merged from two has the ids of both."""
    groups: list[set[str]] = []
    for file in sync_files:
        ids = set(file.header.diary_ids)
        linked = [group for group in groups if group & ids]
        groups = [group for group in groups if group not in linked] + [ids.union(*linked)]
    return groups


def _recent(contents: list[Difference]) -> list[str]:
    """The latest viewings and ratings, one per film. Notes are not shown: the diary may be somebody else's."""
    latest: dict[str, tuple[str, float | None]] = {}
    for each in contents:
        if each.film and each.after and (each.entry[0] == VIEWING or (each.entry == FILM and "stars" in each.after)):
            day = each.after.get("date") or each.after.get("rated_at", "")[:10]
            latest[each.film["facts"]] = day, each.after.get("stars") or each.film.get("stars")
    newest = sorted(latest.items(), key=lambda item: item[1][0], reverse=True)[:_RECENT_SHOWN]
    return [
        " ".join(filter(None, [day, film_from_details(json.loads(facts)).label, drawn(stars) if stars else ""]))
        for facts, (day, stars) in newest
    ]
