"""Opens the chosen library, or falls back to the starter, so that a broken library never locks a user out."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
lazy import shlex

from engine.build import disk
from engine.build.installed.installer import Installer
from engine.build.installed.store import STARTER, STARTER_WORKSPACE, Origin, Store
from engine.errors import MatineeError
from engine.home import Home, assets
from engine.library.contents import UnusableLibraryError
from engine.library.library import Library
from engine.progress import Progress, between, silent
lazy from engine.build.compiler.compile import compile_contents
lazy from engine.build.datasets.detect import is_small
lazy from engine.build.installed.dataset_cache import open_dataset
lazy from engine.build.installed.indexing import index_facts, is_indexed

# Enough for the starter. A full disk cannot record that compiling failed, so this is checked first.
_ROOM_FOR_A_SMALL_LIBRARY = 32 << 20


class ActiveLibrary:
    """Keeps track of which library is in use, and compiles or indexes it when needed."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.store = Store(home)
        self.installer = Installer(self.store)
        # A message that explains why the chosen library is not the one in use. Empty when all is well.
        self.notice = ""
        # Whether compiling would give a better library than the one last opened.
        self.needs_compiling = False
        self._opened: Library | None = None
        # The chosen library, while it cannot be opened and the starter is used instead.
        self._unusable: Origin | None = None
        self._seen: tuple[Origin, list[Path]] | None = None

    @property
    def needs_preparing(self) -> bool:
        """Whether the `Prepare` job has anything to do for the library last opened."""
        return self.needs_compiling or (self._opened is not None and self._needs_indexing(self._opened))

    def index(self, library: Library, progress: Progress = silent) -> bool:
        """Index any new facts for `library`. Returns whether there were any."""
        if not self._needs_indexing(library):
            return False
        try:
            index_facts(self.home, library, progress)
        except MatineeError:
            # Another program may have replaced it meanwhile, and has then indexed the new one.
            if self._needs_indexing(library):
                raise
        return True

    def ready(self) -> Library | None:
        """Open the library without compiling anything.

        The result may be a preview, the starter as a fallback, or None.
        """
        disk.sweep(self.home.libraries)
        chosen = self.store.chosen()
        self._seen = (chosen, self.store.markers())
        self.notice, self.needs_compiling, self._unusable = "", False, None
        library: Library | None
        try:
            library = self.store.open(chosen)
        except UnusableLibraryError as error:
            library = self._starter()
            if chosen.name != STARTER:
                self._fall_back_from(chosen, error.trouble)
        if library is None or library.preview:
            self.needs_compiling = True
        self._opened = library
        return library

    def newly_in_use(self, current: Library | None) -> Library | None:
        """The library that has replaced `current`, if any. Cheap enough to call every second."""
        if self._seen == (self.store.chosen(), self.store.markers()):
            return None
        library = self.ready()
        if library is not None and current is not None and library.folder == current.folder:
            return None
        return library

    def open(self, progress: Progress = silent) -> Library:
        """Always return a library, compiling one only if that takes seconds. Any problem is described in `notice`."""
        library = self.ready()
        if self._unusable and self.needs_compiling:
            with suppress(MatineeError):
                self._recompile_if_quick(self._unusable, progress)
            library = self.ready()
        if library is not None and not library.preview:
            return library
        cause = self.installer.recent_failure(Origin(STARTER))
        if not cause:
            try:
                starter = self.compile_starter(progress)
                with suppress(MatineeError):
                    self.index(starter)
                return starter
            except MatineeError as error:
                cause = str(error)
        limited = f"Picks use the baseline until `matinee data use starter` can compile the starter. {cause}"
        self.notice = f"{self.notice} {limited}".strip()
        return library or self._unsaved_starter(progress)

    def prepare(self, progress: Progress = silent) -> Iterator[Library]:
        """Compile whatever is needed, however long it takes. Yields each library as it comes into use."""
        library = self.ready()
        starter_share = 0.15 if self._unusable else 1
        for_starter = between(progress, 0, starter_share)
        if library is None:
            yield self.compile_starter(between(for_starter, 0, 0.1), preview=True)
        if library is None or library.preview:
            yield self.compile_starter(between(for_starter, 0.1, 1))
        if self._unusable:
            with self.store.locked(progress):
                # Another program may have recompiled it, or chosen another, in the meantime.
                self.ready()
                if self._unusable:
                    self.recompile(self._unusable, between(progress, starter_share, 1))
            yield self.open()

    def open_dataset(self, source: Path, progress: Progress = silent, *, encoding: str | None = None) -> Library:
        """The library for a data set that is used for one command, without installing it."""
        return open_dataset(self.home, source, progress, encoding)

    def compile_starter(self, progress: Progress, *, preview: bool = False) -> Library:
        """Compile the starter if needed, and return it. This does not change which library is chosen."""
        with self.store.locked(progress, STARTER_WORKSPACE):
            library = self._starter()
            if library is not None and (preview or not library.preview):
                return library
            disk.need_space(self.home.libraries, _ROOM_FOR_A_SMALL_LIBRARY)
            source = assets() / STARTER
            if preview:
                origin = self.installer.install(Origin(STARTER), source, progress, STARTER_WORKSPACE, preview=True)
            else:
                origin = self.installer.reinstall(Origin(STARTER), [source], progress, STARTER_WORKSPACE)
            library = self.store.open(origin)
        self.ready()
        return library

    def recompile(self, origin: Origin, progress: Progress) -> Origin:
        """Compile a library again from its data on this machine. Call with the store locked."""
        if sources := self.store.sources(origin):
            return self.installer.reinstall(origin, sources, progress)
        raise MatineeError(f"The {origin.name} library's data is no longer on this machine. {_how_to_fetch(origin)}")

    def _needs_indexing(self, library: Library) -> bool:
        return not is_indexed(self.home, library)

    def _starter(self) -> Library | None:
        for origin in self.store.installed():
            if origin.name == STARTER:
                with suppress(UnusableLibraryError):
                    return self.store.open(origin)
        return None

    def _fall_back_from(self, chosen: Origin, trouble: str) -> None:
        self._unusable = chosen
        command = f"`matinee data use {shlex.quote(chosen.name)}`"
        if not self.store.sources(chosen):
            remedy = _how_to_fetch(chosen)
        elif cause := self.installer.recent_failure(chosen):
            remedy = f"{command} tries to compile it again. The last attempt failed: {' '.join(cause.split())}"
        else:
            remedy = f"{command} compiles it again, with no download."
            self.needs_compiling = True
        self.notice = f"The {chosen.name} library {trouble}, so the starter is in use. Your diary is safe. {remedy}"

    def _recompile_if_quick(self, origin: Origin, progress: Progress) -> None:
        sources = self.store.sources(origin)
        if sources and all(map(is_small, sources)) and not self.installer.recent_failure(origin):
            with self.store.locked(progress, wait=False):
                disk.need_space(self.home.libraries, _ROOM_FOR_A_SMALL_LIBRARY)
                if self.store.chosen() == origin:
                    self.index(self.store.open(self.installer.reinstall(origin, sources, progress)))

    def _unsaved_starter(self, progress: Progress) -> Library:
        """A preview of the starter, held in memory, for when nothing can be written to disk."""
        source = assets() / STARTER
        return Library(source, contents=compile_contents(source, progress, preview=True))


def _how_to_fetch(origin: Origin) -> str:
    if origin.source:
        return f"`matinee data use PATH` gets it back (it was at {origin.source})."
    return f"`matinee data get {origin.name}` gets it back."
