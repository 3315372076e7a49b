"""Builds the fact index for one library, without compiling its ratings again."""

import json
import os
from contextlib import suppress

from engine.build import disk
from engine.home import Home, replacing, saving
from engine.library.contents import MANIFEST
from engine.library.fact_index import INDEX_FORMAT, INDEX_MARKER, FactIndex, open_index
from engine.library.fact_store import FactStore
from engine.library.library import Library
from engine.library.storage import save_arrays
from engine.progress import Progress, between, silent
lazy from engine.build.compiler.fact_index_arrays import fact_index_arrays
lazy from engine.build.datasets.dataset import Themes
lazy from engine.recommend.asking.moods import mood_arrays
lazy from engine.recommend.fine.training import fine_arrays
lazy from engine.recommend.taste.training.content import train_content_model

_FILES = "facts-*.bin"


def is_indexed(home: Home, library: Library) -> bool:
    """Whether the library's fact index is up to date."""
    if not (library.folder / MANIFEST).exists():
        return True  # the library is in memory only, or has been replaced
    indexed = open_index(library.folder)
    if indexed and indexed.is_outdated:
        return False
    return (indexed.facts_stamp if indexed else "") == FactStore(home.facts).stamp


def index_facts(home: Home, library: Library, progress: Progress = silent) -> None:
    """Build the index in the library's folder. The old index stays in use until the new one is complete."""
    if is_indexed(home, library):
        return
    with disk.locked(home.prepare(home.libraries) / ".index-lock", progress, wait=True):
        # Another program may have done it meanwhile.
        if not is_indexed(home, library):
            kept = _write(FactStore(home.facts), library, progress)
            for path in library.folder.glob(_FILES):
                # Windows cannot delete a memory-mapped file. The next indexing tries again.
                with suppress(OSError):
                    if path.name != kept:
                        path.unlink()


def _write(store: FactStore, library: Library, progress: Progress) -> str:
    """Write the index and return its file name, or an empty string if there are no facts."""
    # Read the stamp first, so that facts arriving during indexing leave the index marked as out of date.
    stamp = store.stamp
    if not stamp:
        with saving(library.folder):
            (library.folder / INDEX_MARKER).unlink(missing_ok=True)
        return ""
    progress("Reading facts", 0)
    catalogue = library.catalogue
    films = list(catalogue)
    arrays = fact_index_arrays(
        films,
        catalogue.fame,
        Themes.stored_in(library.community),
        {facts.imdb: facts for facts in store.all()},
        between(progress, 0.2, 0.7),
        with_embeddings=not library.preview,
    )
    progress("Finding fine clusters", 0.7)
    arrays |= fine_arrays(films, catalogue, library.community, FactIndex(arrays))
    arrays |= mood_arrays(FactIndex(arrays), catalogue.traits.genres)
    if not library.preview:
        progress("Updating the taste model", 0.8)
        arrays |= train_content_model(library.community, catalogue, library.counts, FactIndex(arrays))
    name = _FILES.replace("*", os.urandom(6).hex())
    try:
        with replacing(library.folder / INDEX_MARKER) as draft:
            file_info = save_arrays(library.folder / name, arrays)
            marker = {"format": INDEX_FORMAT, "file": name, "facts": stamp, "receipt": file_info._asdict()}
            draft.write_text(json.dumps(marker), "utf-8")
    except BaseException:
        with suppress(OSError):
            (library.folder / name).unlink()
        raise
    progress("Indexed", 1)
    return name
