"""A diary's own subfolder in the sync folder, and noticing a data folder that is itself being synced."""

import shutil
from itertools import count
from pathlib import Path

from engine.errors import MatineeError
from engine.home import Home, saving
from engine.profiles.store.names import name_from_path, path_for_name
from engine.sync.membership import Membership

_SYNCED_FOLDER_NAMES = (
    "dropbox",
    "onedrive",
    "google drive",
    "nextcloud",
    "mobile documents",
    "cloudstorage",
    "iclouddrive",
)
_SYNC_TOOLS_FILES = (".stfolder", ".dropbox.cache")
_MOVE_ADVICE = (
    "A profile that is copied while it is in use loses changes. Move the data folder out, point MATINEE_HOME at it, "
    "and run `matinee sync FOLDER` on each machine."
)


def synced_home_warning(home: Home) -> str:
    """A warning if the data folder seems to be inside Dropbox or the like. Otherwise empty."""
    profiles = home.profiles.resolve()
    for folder in (profiles, *profiles.parents):
        has_synced_name = folder.name.casefold().startswith(_SYNCED_FOLDER_NAMES)
        if has_synced_name or any((folder / name).exists() for name in _SYNC_TOOLS_FILES):
            return f"Matinee's data folder is in {folder}, which looks synced. {_MOVE_ADVICE}"
    if copy := next(profiles.glob("diary-*conflict*"), None):
        return f"{copy} looks like a sync tool's copy. {_MOVE_ADVICE}"
    return ""


def diary_folders(folder: Path) -> dict[Path, str]:
    """The diaries' subfolders, each with the profile name that it was created for."""
    return {path: name_from_path(path) for path in sorted(folder.glob("diary-*")) if path.is_dir()}


def check_folder(home: Home, folder: Path) -> None:
    """The folder need not exist yet, but its parent must."""
    data, real = home.folder.resolve(), folder.resolve()
    if data.is_relative_to(real) or real.is_relative_to(data):
        raise MatineeError(
            f"The folder to sync must be separate from Matinee's data folder, {home.folder}. {_MOVE_ADVICE}"
        )
    if not folder.is_dir() and (folder.exists() or not folder.parent.is_dir()):
        raise MatineeError(f"There is no folder {folder if folder.exists() else folder.parent}.")
    if not diary_folders(folder) and folder.name.startswith("diary-") and any(folder.glob("*/*.matinee")):
        raise MatineeError(f"{folder} is the subfolder of one diary. Join the folder that contains it: {folder.parent}")


def new_diary_folder(home: Home, name: str, folder: Path) -> Path:
    """Make a subfolder for a new diary. If the name is taken, it gets a number."""
    taken = {each.casefold() for path, each in diary_folders(folder).items() if any(path.glob("*/*.matinee*"))}
    names = (f"{name} ({number})" if number > 1 else name for number in count(1))
    subfolder = folder / path_for_name(home, next(each for each in names if each.casefold() not in taken)).stem
    with saving(folder):
        folder.mkdir(exist_ok=True)
        subfolder.mkdir(0o700, exist_ok=True)
    return subfolder


def remove_own_files(member: Membership) -> None:
    if (path := Path(member.subfolder, member.machine)).is_dir():
        with saving(path):
            shutil.rmtree(path)
