"""Erasing a profile's deleted notes everywhere on this machine: the profile, editors' files and the sync folder."""

import shutil
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from engine.diary.note_file import note_folder
from engine.errors import MatineeError
from engine.home import Home, saving
from engine.profiles.manage.draft_erasing import clean_drafts
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.store import draft_rows
from engine.profiles.store.names import editor_key
from engine.sync.folders import remove_own_files
from engine.sync.membership import former_membership, membership
from engine.sync.syncing import send_changes


class Erasure:
    def __init__(self, home: Home, name: str | None) -> None:
        self._home, self._profile_manager = home, ProfileManager(home)
        self.name = self._profile_manager.find_including_deleted(name)
        self._is_deleted = self.name in self._profile_manager.deleted()
        self._editor_folders = self._find_editor_folders()
        former, member = former_membership(home, self.name), membership(home, self.name)
        is_in_use = former and member and (former.subfolder, former.machine) == (member.subfolder, member.machine)
        self._former = None if is_in_use else former

    @property
    def description(self) -> str:
        notes = "every note of the deleted profile" if self._is_deleted else "the deleted notes and tags of"
        return f"{notes} “{self.name}”, its undo history and its old backups"

    def also_removed(self) -> list[str]:
        """What else will be erased, to show to the person first."""
        lines = [f"The files that an editor left in {folder} will be erased too." for folder in self._editor_folders]
        if self._former and (path := Path(self._former.subfolder, self._former.machine)).is_dir():
            lines.append(f"This machine's old files in {path} will be erased too.")
        if not self._is_deleted:
            with closing(self._profile_manager.open(self.name)) as profile, profile.reading():
                profile.refresh()
                lines += [
                    f"Your draft note for {each.film} will be erased too, because it was typed into a deleted note."
                    for each in clean_drafts(profile.db, profile.records.values())
                    if each.loses_writing
                ]
        return lines

    def carry_out(self) -> tuple[Path, list[str]]:
        """Returns the one backup that is left, and a line for each thing that could not be erased."""
        erased = self._profile_manager.erase(self.name)
        left = [f"Left alone, because Matinee did not make it: {path}" for path in erased.unknown_files]
        for folder in self._editor_folders:
            if _is_open_in_editor(folder):
                left.append(f"Left alone, because an editor has it open: {folder}")
            else:
                with saving(folder):
                    shutil.rmtree(folder)
        if self._former:
            remove_own_files(self._former)
        return erased.backup, [*left, *filter(None, [send_changes(self._home, self.name)])]

    def _find_editor_folders(self) -> list[Path]:
        """The editor folders that belong to no other profile. Their names are hashes, so each must be tried."""
        folders = {path for path in (self._home.folder / "editing").glob("*") if path.is_dir()}
        for name in set(self._profile_manager.names()) - {self.name} if folders else ():
            with suppress(MatineeError), closing(self._profile_manager.open(name)) as profile, profile.reading():
                profile.refresh()
                records = profile.records.values()
                subjects = [
                    *draft_rows.subjects(records),
                    *(draft_rows.of_film(each.intended_film) for each in records),
                ]
                subjects += [row.subject for row in draft_rows.read(profile.db).values()]
                key = editor_key(self._home, name)
                folders -= {note_folder(self._home, key, subject) for subject in subjects}
        return sorted(folders)


def _is_open_in_editor(folder: Path) -> bool:
    try:
        with FileLock(folder / ".lock", timeout=0, mode=0o600):
            return False
    except Timeout:
        return True
