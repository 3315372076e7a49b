"""`data use`, `data save` and `data remove` for facts."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from engine.build import disk
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import FACTS_LOCK
from engine.build.wikimedia.consent import withdraw_all
from engine.errors import FileInTheWayError, MatineeError
from engine.home import Home, moving
from engine.library.contents import UnusableLibraryError
from engine.library.fact_store import FactStore
from engine.library.facts_file import is_facts_file, load_facts, save_facts
from engine.progress import Progress, between, silent


def use_facts(active: ActiveLibrary, path: Path, progress: Progress = silent) -> int:
    """Add a facts file to the store and index it. Returns the number of films in the file."""
    active.home.prepare(active.home.libraries)
    films = load_facts(path, FactStore(active.home.facts), between(progress, 0, 0.3))
    active.index(active.open(between(progress, 0.3, 0.4)), between(progress, 0.4, 1))
    return films


def write_facts(home: Home, path: Path, *, overwrite: bool = False, with_private: bool = False) -> int:
    """Write a facts file and return the number of films in it."""
    if not is_facts_file(path) or (path.exists() and not path.is_file()):
        raise MatineeError(f"{path} cannot be a facts file. Name a file that ends in .jsonl.gz or .jsonl.")
    if os.path.lexists(path) and not overwrite:
        raise FileInTheWayError(path)
    return save_facts(FactStore(home.facts), path, with_private=with_private)


def remove_facts(active: ActiveLibrary) -> None:
    """Delete all facts and posters. Every profile's consent is withdrawn too, or the app would fetch them again."""
    home = active.home
    withdraw_all(home)
    # A fetch that is running stops at its next request.
    with disk.locked(home.prepare(home.libraries) / FACTS_LOCK, silent):
        FactStore(home.facts).remove()
        if home.posters.exists():
            with moving(home.posters, "delete"):
                shutil.rmtree(home.posters)
    for origin in active.store.installed():
        with suppress(UnusableLibraryError):
            active.index(active.store.open(origin))
