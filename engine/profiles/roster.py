"""All the profiles on this machine: adding, choosing, renaming, deleting and restoring them."""

import re
import sqlite3
import unicodedata
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import unquote

from engine.errors import MatineeError
from engine.home import Home, saving
from engine.profiles.backups import Backup, Backups
from engine.profiles.database import (
    DamagedProfileError,
    check_whole,
    checked_version,
    connect,
    copy_database,
    database_in_memory,
    explained,
    open_database,
)
from engine.profiles.profile import Profile, glance

DEFAULT = "default"
LONGEST_NAME = 50
# The prefix keeps a name such as CON from meaning something to Windows.
_PREFIX, _SUFFIX = "diary-", ".sqlite"
_NOT_IN_FILE_NAMES = re.compile(r'[%./\\:*?"<>|]')


class Roster:
    def __init__(self, home: Home) -> None:
        self.home = home

    def names(self) -> list[str]:
        return _names(self.home.profiles, _SUFFIX)

    def deleted(self) -> list[str]:
        """Profiles that are gone, but can be restored."""
        present = self.names()
        return [name for name in _names(self.home.backups, "") if name not in present and self.backups(name)]

    def current(self) -> str:
        names = self.names() + self._lost()
        return _among(names, str(self.home.setting("profile"))) or _among(names, DEFAULT) or min(names, default=DEFAULT)

    def find(self, name: str) -> str:
        """The profile's name as it was first typed."""
        names = self.names() + self._lost() or [DEFAULT]
        if found := _among(names, name):
            return found
        raise MatineeError(
            f"There is no profile called “{name}”. The profiles are: {', '.join(names)}. "
            "`matinee profile add NAME` makes one."
        )

    def open(self, name: str | None = None) -> Profile:
        """Open a profile without reading its films: `refresh` does that."""
        name = self.current() if name is None else self.find(name)
        path = self._path(name)
        if not path.exists():
            if name in self._lost():
                raise MatineeError(
                    f"The profile “{name}” is missing from {path.parent}. `matinee profile restore` brings back "
                    "its latest backup, and `matinee profile add` starts it afresh."
                )
            self._create(name)
        backups = Backups(self.home, path)
        return Profile(name, path, open_database(path, lambda db: backups.make(db, "migration")), backups)

    def follow(self, profile: Profile) -> str | None:
        """What an open profile is called now that another program has renamed or restored it. None if it is gone."""
        names = self.names()
        return next((name for name in names if profile.is_at(self._path(name))), None) or _among(names, profile.name)

    def add(self, name: str) -> str:
        name = self._free(name)
        # Adding a profile must not change whose diary the next command writes to.
        if not self.names() and not self._lost() and name.casefold() != DEFAULT:
            self._create(DEFAULT)
        self.use(self.current())
        self._create(name)
        return name

    def use(self, name: str) -> str:
        self.home.remember("profile", name := self.find(name))
        return name

    def rename(self, old: str, new: str) -> str:
        old = self.find(old)
        new, current = self._free(new, but=old), self.current()
        # Opening finishes any interrupted write, whose journal would not follow the file.
        self.open(old).close()
        old_backups, new_backups = (Backups(self.home, self._path(name)) for name in (old, new))
        with saving(self.home.profiles):
            self._path(old).rename(self._path(new))
            for backup in old_backups.all():
                backup.path.rename(self.home.prepare(new_backups.folder) / backup.path.name)
        if current == old:
            self.use(new)
        return new

    def delete(self, name: str) -> str:
        name = self.find(name)
        self._put_away(name, "deletion")
        with saving(self.home.profiles):
            self._path(name).unlink(missing_ok=True)
        return name

    def backups(self, name: str) -> list[Backup]:
        return Backups(self.home, self._path(name)).all()

    def restorable(self, name: str | None) -> tuple[str, list[Backup]]:
        name = _among(self.names() + self.deleted(), name or self.current()) or name or DEFAULT
        if not (backups := self.backups(_checked(name))):
            raise MatineeError(f"There is no backup of a profile called “{name}”.")
        return name, backups

    def restore(self, name: str | None = None, number: int | None = None) -> tuple[str, Backup]:
        """Bring back backup `number` (1 is the newest), or else the newest that is whole and not the present state."""
        name, backups = self.restorable(name)
        if number is not None and not 1 <= number <= len(backups):
            raise MatineeError(f"“{name}” has backups 1 to {len(backups)}, and no number {number}.")
        if number is None and (present := glance(self._path(name))):
            backups.sort(key=lambda backup: glance(backup.path) == present)
        for backup in backups if number is None else [backups[number - 1]]:
            # Held in memory, because putting the present state away may rotate this very backup out.
            with closing(sqlite3.connect(":memory:")) as whole:
                try:
                    with explained(backup.path), closing(connect(backup.path)) as db:
                        checked_version(db, backup.path)
                        check_whole(db, backup.path)
                        db.backup(whole)
                except DamagedProfileError:
                    continue
                if self._path(name).exists():
                    self._put_away(name, "restore")
                self.home.prepare(self.home.profiles)
                copy_database(whole, self._path(name))
            return name, backup
        raise MatineeError(f"The backup of “{name}” is damaged too. Nothing was changed.")

    def _lost(self) -> list[str]:
        """Profiles whose file has gone without Matinee deleting it."""
        newest = {name: max(Backups(self.home, self._path(name)).folder.glob("[0-9]*")) for name in self.deleted()}
        return [name for name, path in newest.items() if "-deletion" not in path.name]

    def _put_away(self, name: str, reason: str) -> None:
        """Back a profile up. A damaged one is moved aside as it is, for someone to salvage."""
        try:
            with closing(self.open(name)) as profile:
                profile.refresh()
                profile.back_up(reason)
        except DamagedProfileError:
            path = self._path(name)
            aside = Backups(self.home, path).new_path(reason, ".damaged")
            with saving(aside.parent):
                path.rename(aside)
                with suppress(FileNotFoundError):
                    Path(f"{path}-journal").rename(f"{aside}-journal")

    def _create(self, name: str) -> None:
        from filelock import FileLock

        with saving(self.home.profiles), FileLock(self.home.prepare(self.home.profiles) / ".lock", mode=0o600):
            if not self._path(name).exists():
                with closing(database_in_memory()) as db:
                    copy_database(db, self._path(name))

    def _free(self, name: str, but: str | None = None) -> str:
        name = _checked(name)
        if (taken := _among(self.names(), name)) not in (None, but):
            raise MatineeError(f"There is already a profile called “{taken}”.")
        return name

    def _path(self, name: str) -> Path:
        escaped = _NOT_IN_FILE_NAMES.sub(lambda found: f"%{ord(found[0]):02X}", name)
        return self.home.profiles / f"{_PREFIX}{escaped}{_SUFFIX}"


def _checked(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise MatineeError(f"A profile's name needs 1 to {LONGEST_NAME} characters, and no control codes.")
    return name


def _names(folder: Path, suffix: str) -> list[str]:
    files = folder.glob(f"{_PREFIX}*{suffix}")
    return sorted((unquote(path.name.removeprefix(_PREFIX).removesuffix(suffix)) for path in files), key=str.casefold)


def _among(names: list[str], wanted: str) -> str | None:
    """Letter case does not count, because on some systems it does not in file names."""
    plain = [unicodedata.normalize("NFC", name.strip()).casefold() for name in (wanted, *names)]
    return names[plain.index(plain[0], 1) - 1] if plain[0] in plain[1:] else None
