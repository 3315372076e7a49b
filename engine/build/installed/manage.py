"""`data use`, `data list` and `data remove`. The current library stays in use until the new one is complete."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.build import disk
from engine.build.datasets.imdb import ImdbFilms, has_imdb_files, read_imdb
from engine.build.installed.active_library import Shelf
from engine.build.installed.store import STARTER, Origin
from engine.build.offers import FACTS, IMDB
from engine.errors import MatineeError
from engine.home import saving
from engine.library.contents import UnusableLibraryError
from engine.library.facts import FactStore
from engine.library.library import Library
from engine.progress import Progress, between, silent


@dataclass(frozen=True)
class Listed:
    """One row of `data list`."""

    name: str
    in_use: bool  # it is the user's choice, even if the starter is being used as a fallback
    imdb: bool
    films: int  # 0 when it cannot be opened
    ratings: int
    bytes: int
    trouble: str | None  # why it cannot be opened
    imdb_date: str | None  # when IMDb's titles were read, as YYYY-MM-DD
    facts: int  # how many of its films have facts


def listing(shelf: Shelf) -> list[Listed]:
    store, listed = shelf.store, []
    with_facts = FactStore(shelf.home.facts).ids()
    for origin in store.by_name().values():
        if not origin.folder:
            continue  # the starter, before its first use
        try:
            library = store.open(origin)
            films, ratings, trouble = len(library), library.rating_count, None
            facts = len(with_facts.intersection(library.catalogue.imdb.tolist()))
        except UnusableLibraryError as error:
            films, ratings, facts, trouble = 0, 0, 0, error.trouble
        listed.append(
            Listed(
                name=origin.name,
                in_use=origin == store.chosen(),
                imdb=bool(origin.imdb),
                films=films,
                ratings=ratings,
                bytes=store.size(origin),
                trouble=trouble,
                imdb_date=origin.imdb_date.isoformat() if origin.imdb_date else None,
                facts=facts,
            )
        )
    return listed


def use(shelf: Shelf, wanted: str, progress: Progress = silent, *, encoding: str | None = None) -> Library:
    """Switch to a library by name, or to the data set at a path. A folder of IMDb's files is added."""
    store, path = shelf.store, Path(wanted).expanduser().absolute()
    # If a name is also an existing path, use the path, since its files may have changed.
    if wanted == STARTER or (not path.exists() and is_here(shelf, wanted)):
        return use_named(shelf, wanted, progress)
    if has_imdb_files(path):
        listed = fullest_library(shelf, between(progress, 0, 0.1)).catalogue.imdb
        with store.locked(progress):
            films = read_imdb(path, listed, between(progress, 0.1, 0.8))
            return add_imdb(shelf, films, between(progress, 0.8, 1))
    if not path.exists() and path.name == wanted:
        raise MatineeError(f"“{wanted}” is neither an installed library nor a file or folder. See `matinee data list`.")
    name = path.name.removesuffix(".zip")
    origin = Origin(f"my {name}" if name in (STARTER, FACTS) else name, source=str(path), encoding=encoding)
    with store.locked(progress):
        return switch_to(shelf, shelf.installer.install(origin, path, progress))


def is_here(shelf: Shelf, name: str) -> bool:
    """Whether a library of this name is installed or downloaded."""
    return name in shelf.store.by_name() or name in shelf.store.downloaded()


def use_named(shelf: Shelf, name: str, progress: Progress) -> Library:
    """Switch to a library by name, first compiling it or updating its IMDb data if needed."""
    if name == STARTER:
        shelf.compile_starter(progress)
    with shelf.store.locked(progress):
        origin = shelf.store.by_name().get(name, Origin(name))
        try:
            shelf.store.open(origin)
        except UnusableLibraryError:
            origin = shelf.recompile(origin, progress)
        imdb = shelf.installer.imdb()
        if origin.imdb != (imdb.stamp if imdb else None):
            origin = shelf.installer.change_imdb(origin, imdb, progress)
        return switch_to(shelf, origin)


def switch_to(shelf: Shelf, origin: Origin) -> Library:
    """Index a library and make it the chosen one. Call with the store locked."""
    _index(shelf, origin)
    shelf.store.choose(origin)
    return shelf.open()


def _index(shelf: Shelf, origin: Origin) -> None:
    # The library works without the index. The `Prepare` job tries again and reports any error.
    with suppress(MatineeError):
        shelf.index(shelf.store.open(origin))


def fullest_library(shelf: Shelf, progress: Progress) -> Library:
    """The chosen library, compiled first if necessary however long that takes. Falls back to the starter."""
    shelf.open(progress)
    if shelf.needs_compiling:
        with suppress(MatineeError):
            for _ in shelf.prepare(progress):
                pass
    return shelf.open(progress)


def add_imdb(shelf: Shelf, films: ImdbFilms, progress: Progress) -> Library:
    """Add IMDb's data, saving it first so that a failed compile does not lose it. Call with the store locked."""
    films = films.over(shelf.installer.imdb())
    shelf.installer.keep_imdb(films)
    origin = _origin_in_use(shelf)
    disk.need_space(shelf.home.libraries, 2 * shelf.store.size(origin))
    _index(shelf, shelf.installer.change_imdb(origin, films, progress))
    return shelf.open()


def remove(shelf: Shelf, name: str) -> None:
    """Delete a library and its download, or take IMDb's films out of the library in use."""
    with shelf.store.locked(silent):
        if name == IMDB and shelf.installer.imdb_file.exists():
            _index(shelf, shelf.installer.change_imdb(_origin_in_use(shelf), None, silent))
            with saving(shelf.home.libraries):
                shelf.installer.imdb_file.unlink()
        elif not is_here(shelf, name):
            raise MatineeError(f"“{name}” is not installed. See `matinee data list`.")
        elif name == shelf.store.chosen().name:
            raise MatineeError(f"“{name}” is in use. Choose another first: see `matinee data list`.")
        else:
            shelf.store.remove(name)


def _origin_in_use(shelf: Shelf) -> Origin:
    folder = shelf.open().folder
    for origin in (shelf.store.chosen(), *shelf.store.installed()):
        if shelf.store.folder(origin) == folder:
            return origin
    raise MatineeError(shelf.notice)
