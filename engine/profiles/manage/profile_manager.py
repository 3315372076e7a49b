"""All the profiles on this machine: adding, choosing, renaming, deleting, restoring and erasing them."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

lazy from filelock import FileLock

from engine.errors import MatineeError
from engine.home import Home, move, moving, retry_if_in_use, saving, sync_folder
from engine.profiles.store.backups import DELETION, Backup, Backups
from engine.profiles.store.database import (
    DamagedProfileError,
    copy_database,
    database_in_memory,
    open_database,
    open_exclusively,
)
from engine.profiles.store.names import EDITOR_KEY, editor_key, find_name, known_files, path_for_name, valid_name
from engine.profiles.store.profile import Profile, summarize_profile
from engine.profiles.store.profile_file import ProfileFile
lazy from engine.profiles.manage import erasing, restoring
lazy from engine.profiles.manage.erasing import EraseResult

DEFAULT = "default"
# Per-profile settings: where a profile syncs, and where it synced before it left that folder or was deleted.
SYNC, FORMER_SYNC = "sync", "former-sync"


class ProfileManager:
    def __init__(self, home: Home) -> None:
        self.home = home

    def names(self) -> list[str]:
        return [name for name, path in known_files(self.home).items() if path.exists()]

    def deleted(self) -> list[str]:
        """Profiles that are gone, but can be restored."""
        return [name for name, path in known_files(self.home).items() if not path.exists() and self.backups(name)]

    def current(self) -> str:
        names = self.names() + self._missing()
        chosen = find_name(names, str(self.home.setting("profile")))
        return chosen or find_name(names, DEFAULT) or min(names, default=DEFAULT)

    def find(self, name: str) -> str:
        """The profile's name as it was first typed."""
        if found := find_name(self.names(), name):
            return found
        names = self.names() + self._missing() or [DEFAULT]
        if found := find_name(names, name):
            return found
        raise MatineeError(
            f"There is no profile called “{name}”. The profiles are: {', '.join(names)}. "
            "`matinee profile add NAME` makes one."
        )

    def find_including_deleted(self, name: str | None) -> str:
        name = name or self.current()
        return find_name(self.names() + self.deleted(), name) or self.find(name)

    def open(self, name: str | None = None) -> Profile:
        """Open a profile without reading its films: `refresh` does that."""
        name = self.current() if name is None else self.find(name)
        backups = self._ensure_exists(name)
        return Profile(name, backups.profile_file, _connect(backups), backups, self.follow)

    def follow(self, profile: ProfileFile) -> str | None:
        """Attach an open profile to its file after a rename or a restore, and return its name. None if it is gone."""
        names = self.names()
        name = next((name for name in names if profile.is_at(self._path(name))), None) or find_name(names, profile.name)
        if name and profile.moved():
            backups = self._backups(name)
            profile.attach(name, _connect(backups), backups)
        return name

    def add(self, name: str, *, contents: sqlite3.Connection | None = None, of_guest: str | None = None) -> str:
        """Add an empty profile, or one with the `contents` of the guest `of_guest`, whose name it may then use."""
        name = self._unused_name(name, guest=of_guest)
        # Adding a profile must not change whose diary the next command writes to.
        if not self.names() and not self._missing() and name.casefold() != DEFAULT:
            self._create(DEFAULT)
        self.use(self.current())
        self._create(name, contents)
        return name

    def use(self, name: str) -> str:
        self.home.remember("profile", name := self.find(name))
        return name

    def rename(self, old: str, new: str) -> str:
        old = self.find(old)
        source = self._ensure_exists(old)
        with profiles_lock(self.home):
            new, was_current = self._unused_name(new, renaming=old), self.current() == old
            target = Backups(self.home, path_for_name(self.home, new))
            # Locking the file rolls back any interrupted write, whose journal would otherwise be left behind.
            with (
                open_exclusively(source.profile_file) as db,
                ExitStack() as rollback,
                moving(source.profile_file, "rename"),
            ):
                if not target.profile_file.exists():
                    target.set_aside_journal()
                move_open_file(db, lambda: source.profile_file.rename(target.profile_file))
                rollback.callback(move, target.profile_file, source.profile_file)
                for path in source.files():
                    moved = target.prepare() / path.name
                    move(path, moved)
                    rollback.callback(move, moved, path)
                if was_current:
                    self.use(new)
                rollback.pop_all()
        sync_folder(self.home.profiles)
        self.home.remember_personal(EDITOR_KEY, {old: editor_key(self.home, old)})
        self.home.move_personal(old, new)
        with suppress(OSError):
            source.folder.rmdir()
        return new

    def delete(self, name: str) -> str:
        name = self.find(name)
        backups = self._ensure_exists(name)
        path = backups.profile_file
        with profiles_lock(self.home), moving(path, "delete"):
            try:
                with open_exclusively(path) as db, ExitStack() as rollback:
                    backup = backups.add(db, DELETION)
                    rollback.callback(backup.unlink)
                    move_open_file(db, path.unlink)
                    rollback.pop_all()
                backups.rotate(DELETION, keep=backup)
            except DamagedProfileError:
                backups.set_aside_damaged(DELETION)
        synced = self.home.personal(SYNC).get(name) or self.home.personal(FORMER_SYNC).get(name)
        self.home.move_personal(name, None)
        if synced:
            self.home.remember_personal(FORMER_SYNC, {name: synced})
        return name

    def backups(self, name: str) -> list[Backup]:
        return self._backups(name).all()

    def restorable(self, name: str | None) -> tuple[str, list[Backup]]:
        name = name or self.current()
        found = find_name(self.names() + self.deleted(), name)
        if not found or not (backups := self.backups(found)):
            raise MatineeError(f"There is no backup of a profile called “{found or name}”.")
        return found, backups

    def restore(self, name: str | None = None, number: int | None = None) -> tuple[str, Backup]:
        """Restore backup `number` (1 is the newest), or else the newest intact one that differs from the profile."""
        name, backups = self.restorable(name)
        if number is not None and not 1 <= number <= len(backups):
            raise MatineeError(f"“{name}” has backups 1 to {len(backups)}, and no number {number}.")
        for backup in _differing_first(backups, self._path(name)) if number is None else [backups[number - 1]]:
            if copy := restoring.load_backup(backup.path):
                with closing(copy), profiles_lock(self.home):
                    restoring.restore(copy, self._backups(name))
                return name, backup
        which = "Every backup" if number is None else f"Backup {number}"
        raise MatineeError(f"{which} of “{name}” is damaged. Nothing was changed.")

    def erase(self, name: str | None = None) -> EraseResult:
        """Erase a profile's deleted notes for good, with its undo history. One new backup replaces all the others."""
        name = self.find_including_deleted(name)
        if name in self.deleted() and name not in self._missing():
            with profiles_lock(self.home):
                return erasing.erase_deleted(name, self._backups(name))
        backups = self._ensure_exists(name)
        with profiles_lock(self.home):
            return erasing.erase(name, backups)

    def _missing(self) -> list[str]:
        """Profiles whose file has gone without Matinee deleting it."""
        return [name for name in self.deleted() if not self._backups(name).newest_is_from_deletion()]

    def _ensure_exists(self, name: str) -> Backups:
        """Create the profile if this is its first use. Returns its backups, which also give its path."""
        if not (path := self._path(name)).exists():
            if name in self._missing():
                raise MatineeError(
                    f"The profile “{name}” is missing from {path.parent}. `matinee profile restore` brings back "
                    "its latest backup, and `matinee profile add` starts it again, empty."
                )
            self._create(name)
        return Backups(self.home, path)

    def _create(self, name: str, contents: sqlite3.Connection | None = None) -> None:
        with profiles_lock(self.home):
            backups = self._backups(name)
            if contents and backups.profile_file.exists():
                raise MatineeError(f"There is already a profile called “{name}”.")
            if not backups.profile_file.exists():
                backups.set_aside_journal()
                with closing(database_in_memory(contents)) as db:
                    restoring.skip_used_ids(db, backups, Counter())
                    copy_database(db, backups.profile_file)

    def _unused_name(self, name: str, renaming: str | None = None, guest: str | None = None) -> str:
        name = valid_name(name)
        if (taken := find_name(ProfileManager(Home(self.home.guests)).names(), name)) not in (None, guest):
            raise MatineeError(f"“{taken}” is a guest. `matinee guest promote` makes a guest a profile.")
        if (taken := find_name(self.names(), name)) not in (None, renaming):
            raise MatineeError(f"There is already a profile called “{taken}”.")
        return name

    def _path(self, name: str) -> Path:
        return known_files(self.home).get(name) or path_for_name(self.home, name)

    def _backups(self, name: str) -> Backups:
        return Backups(self.home, self._path(name))


def _connect(backups: Backups) -> sqlite3.Connection:
    return open_database(backups.profile_file, before_migrating=lambda db: backups.make(db, "migration"))


@contextmanager
def profiles_lock(home: Home, file_name: str = ".lock") -> Iterator[None]:
    """A lock between programs. The default one is held while profiles' files are created, moved or replaced."""
    with ExitStack() as lock:
        with saving(home.profiles):
            lock.enter_context(FileLock(home.prepare(home.profiles) / file_name, mode=0o600))
        yield


def move_open_file(db: sqlite3.Connection, change: Callable[[], object]) -> None:
    """Move a file while it is locked, so that no change is lost. On Windows, it has to be closed first."""
    try:
        change()
    except PermissionError:
        db.close()
        retry_if_in_use(change)


def _differing_first(backups: list[Backup], path: Path) -> Iterator[Backup]:
    present, same = None, []
    # If the profile cannot be read, the restore will either fix that or report it.
    with suppress(MatineeError):
        present = summarize_profile(path)
    for backup in backups:
        if present and summarize_profile(backup.path) == present:
            same.append(backup)
        else:
            yield backup
    yield from same
