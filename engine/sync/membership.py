"""Which folder a profile has joined, and whether there is anything to sync. This check needs few imports."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.errors import MatineeError
from engine.home import Home
from engine.profiles.manage.profile_manager import FORMER_SYNC, SYNC
from engine.profiles.replica import progress
from engine.profiles.store.profile import Profile
from engine.profiles.store.schema import MIGRATIONS

ENDING = ".matinee"
# Stands in for the id of a diary that was started before diaries had ids.
NO_DIARY_ID = ""
OTHER_DIARY = (
    "belongs to another diary, which was started separately. Run `matinee sync FOLDER` again, or press Ctrl+Y in the "
    "app, to see it, and to merge the two or keep them apart"
)


class Membership(NamedTuple):
    """It is stored in the settings as a list, so the order of the fields must not change."""

    subfolder: str  # the diary's own folder, inside the one that was joined
    machine: str  # this machine's random id
    # The data folder's inode number, which differs in a copy.
    home: int
    # Identifies the last restore of a backup that syncing has dealt with.
    restored: str | None
    # A diary gets a random id when it is started in a folder. One that was merged from two has both ids.
    diary_ids: tuple[str, ...] = (NO_DIARY_ID,)
    # The profile's name as this machine's files give it.
    published_name: str = ""

    @property
    def folder(self) -> Path:
        return Path(self.subfolder).parent

    def is_same_diary(self, diary_ids: Iterable[str]) -> bool:
        return not set(self.diary_ids).isdisjoint(diary_ids)

    def file_name(self, shard: int) -> str:
        return f"{self.machine}/{shard:02}{ENDING}"


class SyncPausedError(MatineeError):
    """Syncing would either undo what the person did here, or remove a lot from the other machines."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Syncing is paused, because {cause}. `matinee sync --keep all` brings back what the other machines have, "
            "and `matinee sync --keep this` makes them like this one. In the app, press Ctrl+Y."
        )
        self.cause = cause


def membership(home: Home, name: str, setting: str = SYNC) -> Membership | None:
    match home.personal(setting).get(name):
        case [str(subfolder), str(machine), int(number), str() | None as restored]:
            return Membership(subfolder, machine, number, restored)
        case [str(subfolder), str(machine), int(number), str() | None as restored, list(ids), str(published_name)]:
            return Membership(subfolder, machine, number, restored, tuple(ids), published_name)
    return None


def former_membership(home: Home, name: str) -> Membership | None:
    """Where a profile synced before it left the folder or was deleted."""
    return membership(home, name, FORMER_SYNC)


def remember(home: Home, name: str, member: Membership) -> None:
    home.remember_personal(SYNC, {name: member})


def leave(home: Home, name: str, member: Membership) -> None:
    home.remember_personal(FORMER_SYNC, {name: member})
    home.remember_personal(SYNC, {name: None})


def placeholder_of(path: Path) -> Path:
    """What iCloud leaves in place of a file that it has not downloaded."""
    return path.with_name(f".{path.name}.icloud")


def signature(file: os.stat_result) -> str:
    """It includes the schema's version, so that files that were too new are read again after an upgrade."""
    return f"{len(MIGRATIONS)} {file.st_size} {file.st_mtime_ns} {file.st_ctime_ns}"


def list_files(subfolder: str | Path) -> dict[str, str]:
    """The signature of each file of a diary, including conflict copies and files that iCloud has not downloaded."""
    files = {}
    try:
        for machine in [entry for entry in _entries(subfolder) if entry.is_dir() and not entry.name.startswith(".")]:
            # A sync tool may remove a file right after it was listed.
            with suppress(FileNotFoundError):
                for entry in _entries(machine.path):
                    name = entry.name[1:].removesuffix(".icloud") if entry.name.endswith(".icloud") else entry.name
                    if name.endswith(ENDING) and not name.startswith(".") and entry.is_file():
                        files[f"{machine.name}/{name}"] = signature(entry.stat())
    except OSError as error:
        cause = "is missing. Is it mounted?" if isinstance(error, FileNotFoundError) else f"says “{error.strerror}”."
        raise MatineeError(
            f"Not synced: {subfolder} {cause} Your diary is safe here, and changes will be sent once it is back."
        ) from error
    return files


def _entries(folder: str | Path) -> list[os.DirEntry[str]]:
    """In order of name, so that a file comes after its placeholder."""
    with os.scandir(folder) as entries:
        return sorted(entries, key=lambda entry: entry.name)


def check_not_paused(profile: Profile, member: Membership) -> None:
    with profile.reading():
        if profile.meta("restored") != member.restored:
            raise SyncPausedError("a backup was restored here")
        if progress.undone(profile.db, progress.read(profile.db).joins):
            raise SyncPausedError("a first or large sync was undone here")


def has_work(profile: Profile, member: Membership) -> bool:
    files = list_files(member.subfolder)
    check_not_paused(profile, member)
    with profile.reading():
        is_renamed = member.published_name != profile.name
        return is_renamed or progress.has_unsent(profile.db) or progress.read(profile.db).files != files
