"""`data use`, `data save` and `data remove` for facts."""

import os
import shutil
from contextlib import nullcontext, suppress
from pathlib import Path

from engine.build import disk
from engine.build.fetching.copies import WHY_A_CHECKSUM, Checksum, checked_copy, is_address
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import FACTS_LOCK
from engine.build.wikimedia.consent import withdraw_all
from engine.errors import FileInTheWayError, MatineeError
from engine.home import Home, expand_home, moving
from engine.library.contents import UnusableLibraryError
from engine.library.fact_store import FactStore
from engine.library.facts_file import MOST_BYTES, is_facts_file, load_facts, save_facts
from engine.progress import Progress, between, silent


def use_facts(active: ActiveLibrary, source: str, sha256: str | None = None, progress: Progress = silent) -> int:
    """Add a facts file, from a path or an address, and index it. Returns the number of films in the file."""
    home = active.home
    if is_address(source) and sha256 is None:
        raise MatineeError(f"An address needs --sha256. {WHY_A_CHECKSUM}")
    home.prepare(home.libraries)
    with (
        checked_copy(home, source, "facts", Checksum.sha256(sha256), MOST_BYTES, between(progress, 0, 0.15))
        if sha256 is not None
        else nullcontext(expand_home(source))
    ) as path:
        films = load_facts(path, FactStore(home.facts), between(progress, 0.15, 0.3))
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
