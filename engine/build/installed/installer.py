"""Compiles a library into the store, adding IMDb's films if they have been fetched."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from engine.build.installed.store import MAIN_WORKSPACE, Origin, Store, Workspace
from engine.errors import MatineeError
from engine.home import replacing
from engine.progress import Progress
lazy from engine.build.compiler.compile import compile_library, recompile_catalogue
lazy from engine.build.datasets.imdb import ImdbFilms

_RETRY_SECONDS = 24 * 60 * 60


class Installer:
    """Call the methods that compile with the store locked. They import pandas only when called."""

    def __init__(self, store: Store) -> None:
        self._store = store
        # The saved IMDb data. It is independent of the library format.
        self.imdb_file = store.home.libraries / "imdb.json"

    def install(
        self,
        origin: Origin,
        source: Path,
        progress: Progress,
        workspace: Workspace = MAIN_WORKSPACE,
        *,
        preview: bool = False,
    ) -> Origin:
        imdb = self.imdb()
        enrich = imdb.enrich if imdb else list

        def make(folder: Path) -> None:
            try:
                compile_library(source, folder, progress, enrich=enrich, preview=preview, encoding=origin.encoding)
            except MemoryError:
                raise MatineeError(f"There was not enough memory to compile {origin.name}.") from None

        installed = self._store.add(origin._replace(imdb=imdb.stamp if imdb else None), make, workspace)
        with suppress(OSError):
            self._failure_file(origin).unlink()
        return installed

    def reinstall(
        self, origin: Origin, sources: Sequence[Path], progress: Progress, workspace: Workspace = MAIN_WORKSPACE
    ) -> Origin:
        """Compile the first of `sources` that works. If none does, record the first error and raise it."""
        causes = []
        for source in sources:
            try:
                return self.install(origin, source, progress, workspace)
            except MatineeError as error:
                causes.append(str(error))
            except Exception as error:  # even a bug in compiling must not lock a user out of their diary
                causes.append(f"Compiling failed with {error!r}.")
        with suppress(OSError):
            self._failure_file(origin).write_text(causes[0], "utf-8", "replace")
        raise MatineeError(causes[0])

    def recent_failure(self, origin: Origin) -> str:
        """Why `reinstall` failed for this library within the last day, if it did."""
        path = self._failure_file(origin)
        with suppress(OSError):
            if time.time() - path.stat().st_mtime < _RETRY_SECONDS:
                return path.read_text("utf-8", "replace")
        return ""

    def change_imdb(self, origin: Origin, imdb: ImdbFilms | None, progress: Progress) -> Origin:
        """Replace the library with one that has this IMDb data. The ratings are not trained on again."""
        enrich = imdb.enrich if imdb else list
        return self._store.add(
            origin._replace(imdb=imdb.stamp if imdb else None),
            lambda folder: recompile_catalogue(self._store.open(origin), folder, enrich, progress),
        )

    def imdb(self) -> ImdbFilms | None:
        # A damaged copy counts as missing. `data list` shows that, and `data get imdb` fixes it.
        with suppress(OSError, ValueError, TypeError):
            return ImdbFilms.load(self.imdb_file)
        return None

    def keep_imdb(self, films: ImdbFilms) -> None:
        with replacing(self.imdb_file) as draft:
            films.save(draft)

    def _failure_file(self, origin: Origin) -> Path:
        return self._store.home.libraries / f"{origin.name}.failed"
