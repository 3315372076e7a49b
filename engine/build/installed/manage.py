"""`data use`, `data list` and `data remove`. The current library stays in use until the new one is complete."""

from contextlib import suppress
from dataclasses import dataclass

from engine.build import disk
from engine.build.datasets.imdb import ImdbFilms, has_imdb_files, read_imdb
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import STARTER, Origin
from engine.build.offers import FACTS, IMDB
from engine.errors import MatineeError
from engine.home import expand_home, saving
from engine.library.contents import UnusableLibraryError
from engine.library.fact_store import FactStore
from engine.library.library import Library
from engine.progress import Progress, between, silent


@dataclass(frozen=True)
class InstalledLibrary:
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


def listing(active: ActiveLibrary) -> list[InstalledLibrary]:
    store, listed = active.store, []
    with_facts = FactStore(active.home.facts).ids()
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
            InstalledLibrary(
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


def use(active: ActiveLibrary, wanted: str, progress: Progress = silent, *, encoding: str | None = None) -> Library:
    """Switch to a library by name, or to the data set at a path. A folder of IMDb's files is added."""
    store, path = active.store, expand_home(wanted).absolute()
    # If a name is also an existing path, use the path, since its files may have changed.
    if wanted == STARTER or (not path.exists() and is_here(active, wanted)):
        return use_named(active, wanted, progress)
    if has_imdb_files(path):
        listed = fullest_library(active, between(progress, 0, 0.1)).catalogue.imdb
        with store.locked(progress):
            films = read_imdb(path, listed, between(progress, 0.1, 0.8))
            return add_imdb(active, films, between(progress, 0.8, 1))
    if not path.exists() and path.name == wanted:
        raise MatineeError(f"“{wanted}” is neither an installed library nor a file or folder. See `matinee data list`.")
    name = path.name.removesuffix(".zip")
    origin = Origin(f"my {name}" if name in (STARTER, FACTS) else name, source=str(path), encoding=encoding)
    with store.locked(progress):
        return switch_to(active, active.installer.install(origin, path, progress))


def is_here(active: ActiveLibrary, name: str) -> bool:
    """Whether a library of this name is installed or downloaded."""
    return name in active.store.by_name() or name in active.store.downloaded()


def use_named(active: ActiveLibrary, name: str, progress: Progress) -> Library:
    """Switch to a library by name, first compiling it or updating its IMDb data if needed."""
    if name == STARTER:
        active.compile_starter(progress)
    with active.store.locked(progress):
        origin = active.store.by_name().get(name, Origin(name))
        try:
            active.store.open(origin)
        except UnusableLibraryError:
            origin = active.recompile(origin, progress)
        imdb = active.installer.imdb()
        if origin.imdb != (imdb.stamp if imdb else None):
            origin = active.installer.change_imdb(origin, imdb, progress)
        return switch_to(active, origin)


def switch_to(active: ActiveLibrary, origin: Origin) -> Library:
    """Index a library and make it the chosen one. Call with the store locked."""
    _index(active, origin)
    active.store.choose(origin)
    return active.open()


def _index(active: ActiveLibrary, origin: Origin) -> None:
    # The library works without the index. The `Prepare` job tries again and reports any error.
    with suppress(MatineeError):
        active.index(active.store.open(origin))


def fullest_library(active: ActiveLibrary, progress: Progress) -> Library:
    """The chosen library, compiled first if necessary however long that takes. Falls back to the starter."""
    active.open(progress)
    if active.needs_compiling:
        with suppress(MatineeError):
            for _ in active.prepare(progress):
                pass
    return active.open(progress)


def add_imdb(active: ActiveLibrary, films: ImdbFilms, progress: Progress) -> Library:
    """Add IMDb's data, saving it first so that a failed compile does not lose it. Call with the store locked."""
    films = films.over(active.installer.imdb())
    active.installer.keep_imdb(films)
    origin = _origin_in_use(active)
    disk.need_space(active.home.libraries, 2 * active.store.size(origin))
    _index(active, active.installer.change_imdb(origin, films, progress))
    return active.open()


def remove(active: ActiveLibrary, name: str) -> None:
    """Delete a library and its download, or take IMDb's films out of the library in use."""
    with active.store.locked(silent):
        if name == IMDB and active.installer.imdb_file.exists():
            _index(active, active.installer.change_imdb(_origin_in_use(active), None, silent))
            with saving(active.home.libraries):
                active.installer.imdb_file.unlink()
        elif not is_here(active, name):
            raise MatineeError(f"“{name}” is not installed. See `matinee data list`.")
        elif name == active.store.chosen().name:
            raise MatineeError(f"“{name}” is in use. Choose another first: see `matinee data list`.")
        else:
            active.store.remove(name)


def _origin_in_use(active: ActiveLibrary) -> Origin:
    folder = active.open().folder
    for origin in (active.store.chosen(), *active.store.installed()):
        if active.store.folder(origin) == folder:
            return origin
    raise MatineeError(active.notice)
