"""Guests: people with a diary on this machine, who are not among its profiles.

They have their own data folder inside the usual one. So their files are stored, locked and backed up like profiles,
but tasks that go through all the profiles, such as fetching facts, never include them.
"""

from contextlib import closing, suppress

from engine.errors import MatineeError
from engine.home import Home, moving
from engine.profiles.manage.profile_manager import DEFAULT, ProfileManager, move_open_file, profiles_lock
from engine.profiles.store.database import database_in_memory, open_exclusively
from engine.profiles.store.names import find_name, valid_name
from engine.profiles.store.profile import Profile


class Guests:
    def __init__(self, profile_manager: ProfileManager) -> None:
        self._profile_manager, self._files = profile_manager, _GuestFiles(Home(profile_manager.home.guests))

    def names(self) -> list[str]:
        return self._files.names()

    def guest_named(self, name: str) -> str | None:
        """The guest of that name. None if there is no such guest, or if a profile has the same name."""
        found = find_name(self.names(), name)
        return found if found and not find_name(self._profile_names(), name) else None

    def find(self, name: str) -> str:
        if found := find_name(self.names(), name):
            return found
        raise MatineeError(f"There is no guest called “{name}”. {self._list_sentence()}")

    def is_guest(self, profile: Profile) -> bool:
        return profile.path.parent == self._files.home.profiles

    def open_guest_or_profile(self, name: str | None) -> Profile:
        """With no name, this opens the profile in use."""
        if name is not None and (guest := self.guest_named(name)):
            return self._files.open(guest)
        if name is not None and self.names() and not find_name(self._profile_names(), name):
            profiles = ", ".join(self._profile_manager.names() or [DEFAULT])
            raise MatineeError(
                f"There is no profile called “{name}”, and no guest. "
                f"The profiles are: {profiles}. {self._list_sentence()}"
            )
        return self._profile_manager.open(name)

    def add(self, name: str) -> str:
        name = valid_name(name)
        if taken := find_name([*self._profile_names(), *self.names()], name):
            raise MatineeError(f"A guest needs a name that no profile or other guest has, and “{taken}” is taken.")
        self._profile_manager.home.prepare(self._profile_manager.home.guests)
        self._files.make(name)
        return name

    def forget(self, name: str) -> str:
        """Delete a guest for good, with their backups."""
        self._files.remove(name := self.find(name))
        return name

    def restore(self, name: str) -> str:
        """Restore the newest backup that is intact and differs from the current diary."""
        return self._files.restore(find_name(self._files.deleted(), name) or self.find(name))[0]

    def promote(self, name: str, new_name: str | None = None) -> str:
        """Make a guest a profile, with all that they have rated and logged, and return its name."""
        return self._files.move_to_profiles(self.find(name), self._profile_manager, new_name)

    def _list_sentence(self) -> str:
        return f"The guests are: {', '.join(self.names())}." if self.names() else "There are no guests."

    def _profile_names(self) -> list[str]:
        return [*self._profile_manager.names(), *self._profile_manager.deleted(), DEFAULT]


class _GuestFiles(ProfileManager):
    def make(self, name: str) -> None:
        self._create(name)

    def remove(self, name: str) -> None:
        backups = self._backups(name)
        with profiles_lock(self.home), moving(backups.profile_file, "delete"):
            backups.profile_file.unlink(missing_ok=True)
            backups.set_aside_journal()
            for path in backups.files():
                path.unlink()
        with suppress(OSError):
            backups.folder.rmdir()

    def move_to_profiles(self, name: str, profile_manager: ProfileManager, new_name: str | None) -> str:
        """The guest's file stays locked until the profile is complete, so no change can be lost in between."""
        path = self._path(name)
        with profiles_lock(self.home), open_exclusively(path) as db, closing(database_in_memory(db)) as contents:
            profile = profile_manager.add(name if new_name is None else new_name, contents=contents, of_guest=name)
            with moving(path, "delete"):
                move_open_file(db, path.unlink)
        self.remove(name)
        return profile
