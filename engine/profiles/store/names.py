"""Profile names, and the file that each name refers to."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from engine.errors import MatineeError
from engine.home import Home
from engine.text import one_line

LONGEST_NAME = 50
# A per-profile setting, which only renamed profiles have.
EDITOR_KEY = "editor-key"
# The prefix avoids file names that Windows reserves, such as CON.
_PREFIX, _SUFFIX = "diary-", ".sqlite"
_NOT_IN_FILE_NAMES = re.compile(r'[%./\\:*?"<>|]')


def valid_name(name: str) -> str:
    name = _normalised(name)
    if not name or len(name) > LONGEST_NAME or not name.isprintable():
        raise MatineeError(f"A profile's name needs 1 to {LONGEST_NAME} characters, and no control characters.")
    return name


def editor_key(home: Home, name: str) -> str:
    """What a profile's notes are filed under while an editor has them. It is the name that the profile had first."""
    keys = home.personal(EDITOR_KEY)
    key: str = keys.get(name, name)
    # A renamed profile may still be using this name as its key. No name contains a tab.
    while name not in keys and key in keys.values():
        key += "\t"
    return key


def find_name(names: Iterable[str], wanted: str) -> str | None:
    """Letter case is ignored, as some file systems ignore it, unless two names differ only in case."""
    wanted = _normalised(wanted)
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    return wanted if wanted in alike else next(iter(alike), None)


def path_for_name(home: Home, name: str) -> Path:
    escaped = _NOT_IN_FILE_NAMES.sub(lambda found: f"%{ord(found[0]):02X}", name)
    return home.profiles / f"{_PREFIX}{escaped}{_SUFFIX}"


def known_files(home: Home) -> dict[str, Path]:
    """Each profile's file, by name. This includes profiles whose file is gone but whose backups remain.

    Sync tools and people also name files, so the folder is searched instead of deriving each path from a name.
    """
    present = [path for path in home.profiles.glob(f"{_PREFIX}*{_SUFFIX}") if path.is_file()]
    backed_up = (home.profiles / f"{folder.name}{_SUFFIX}" for folder in home.backups.glob(f"{_PREFIX}*"))
    gone = [path for path in backed_up if not path.exists()]
    files: dict[str, Path] = {}
    for paths in (present, gone):
        # If two files give the same name, the one that Matinee named keeps it and the other gets a number.
        for path in sorted(paths, key=lambda path: (path != path_for_name(home, name_from_path(path)), path.name)):
            name, number = name_from_path(path), 1
            while name in files:
                number += 1
                name = f"{name_from_path(path)} ({number})"
            files[name] = path
    return dict(sorted(files.items(), key=lambda item: item[0].casefold()))


def name_from_path(path: Path) -> str:
    return _normalised(one_line(unquote(path.name.removeprefix(_PREFIX).removesuffix(_SUFFIX)))) or "unnamed"


def _normalised(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip())
