"""`data get`: download a data set, verify it, compile it, switch to it and clean up."""

import gzip
import os
import re
import shutil
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from engine.build.datasets import imdb
from engine.build.datasets.detect import BadEditionError
from engine.build.disk import BusyError, need_space
from engine.build.events import LibraryInUse, SourceFailed
from engine.build.fetching import prompts
from engine.build.fetching.copies import Checksum, checked_copy, checked_file, checksum_of, is_address
from engine.build.installed import manage
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.store import Origin
from engine.build.installed.summary import summarise_library
from engine.build.net.download import BY_HAND, LARGEST, download, reporting
from engine.build.offers import ALL, IMDB, IMDB_TITLES_MEGABYTES, OFFERS, Offer, offers_named
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.home import Home, expand_home, move, replacing, saving
from engine.library.library import Library
from engine.progress import Progress, between
from engine.tables import unzipping

MOVIELENS_ADDRESS = "https://files.grouplens.org/datasets/movielens"
IMDB_ADDRESS = "https://datasets.imdbws.com"
# The approximate relative sizes of IMDb's files, for the progress bar.
_IMDB_SHARES = dict(zip(imdb.FILES, (0.02, 0.35, 0.13, 0.5), strict=True))
# Downloaded files are kept only while a fetch is unfinished, and are reused for this long.
_FRESH_SECONDS = 7 * 24 * 60 * 60
# A file next to IMDb's downloads. It holds the stamp of the IMDb data that is already installed from them.
_TITLES_READ = "titles-read"


class _Stage(NamedTuple):
    """One step of a fetch, after which the library can be used."""

    source: str
    megabytes: int
    run: Callable[[Progress], Library | None]  # None when there was nothing to do


def movielens_address() -> str:
    return os.environ.get("MATINEE_MOVIELENS_URL", MOVIELENS_ADDRESS).rstrip("/")


def imdb_address() -> str:
    return os.environ.get("MATINEE_IMDB_URL", IMDB_ADDRESS).rstrip("/")


def fetch(
    active: ActiveLibrary, name: str, progress: Progress, copy: str = ""
) -> Iterator[LibraryInUse | SourceFailed]:
    """Yield an event as each stage is put to use or fails. One source failing does not stop the others.

    `copy` is a file or an address to take the MovieLens edition from, instead of from GroupLens.
    """
    offers = offers_named(name)
    if copy:
        _refuse_bad_copy(offers[0], copy, progress)
    stages, failed = _stages(active, offers, copy), set[str]()
    total, done = sum(stage.megabytes for stage in stages), 0
    prompts.note_begun(active.home, name)
    for stage in stages:
        part = between(progress, done / total, (done + stage.megabytes) / total)
        done += stage.megabytes
        if stage.source in failed:
            continue
        try:
            with saving(active.home.folder):
                library = stage.run(part)
        except MatineeError as error:
            failed.add(stage.source)
            yield SourceFailed(stage.source, str(error))
        else:
            if library is not None:
                yield summarise_library(active.home, library)
    # After a failure, keep IMDb's files: a retry of the failed edition will need to read its films from them.
    if not failed:
        prompts.note_finished(active.home, name)
        if stages[-1].source == IMDB:
            with suppress(BusyError), active.store.locked(progress, wait=False):
                shutil.rmtree(active.home.downloads / IMDB, ignore_errors=True)


def _refuse_bad_copy(offer: Offer, copy: str, progress: Progress) -> None:
    """Called before anything is downloaded, so that a mistyped path costs no wait."""
    if not offer.md5:
        raise MatineeError(
            f"Matinee has no checksum to check a copy of {offer.name} with. `matinee data use PATH` takes one."
        )
    if is_address(copy):
        return
    if expand_home(copy).is_dir():
        raise MatineeError(
            f"{copy} is a folder, and only {offer.name}.zip itself can be checked. "
            "`matinee data use PATH` takes an unpacked folder without checking it."
        )
    checked_file(copy, Checksum("md5", offer.md5), progress)


def _stages(active: ActiveLibrary, offers: list[Offer], copy: str) -> list[_Stage]:
    """The stages, with the quickest benefit first: this year's titles, then the ratings, then directors."""

    def edition(offer: Offer, progress: Progress) -> Library:
        if len(offers) > 1 and not copy and _needs_no_download(active, offer):
            return manage.use_named(active, offer.name, progress)
        by_copy = (
            f"get {offer.name}.zip from a friend or a mirror, and give Matinee its path or address with Ctrl+G or "
            f"`matinee data get {ALL if len(offers) > 1 else offer.name} --from FILE_OR_ADDRESS`"
        )
        return _fetch_movielens(active, offer, progress, copy, by_copy if offer.md5 else BY_HAND)

    editions = [_Stage(each.name, each.megabytes, partial(edition, each)) for each in offers if each.name != IMDB]
    if len(editions) == len(offers):
        return editions
    return [
        _Stage(IMDB, IMDB_TITLES_MEGABYTES, partial(_fetch_titles, active)),
        *editions,
        _Stage(IMDB, OFFERS[IMDB].megabytes - IMDB_TITLES_MEGABYTES, partial(_fetch_imdb, active, imdb.FILES)),
    ]


def _needs_no_download(active: ActiveLibrary, offer: Offer) -> bool:
    """Whether the edition is already here, so that a retry of `all` does not download it again."""
    origin = active.store.by_name().get(offer.name)
    return origin is not None and bool(active.store.sources(origin)) and not active.installer.recent_failure(origin)


def _fetch_movielens(active: ActiveLibrary, offer: Offer, progress: Progress, copy: str, or_else: str) -> Library:
    home, kept = active.home, active.store.download_path(offer.name)
    with active.store.locked(progress):
        edition = _EditionZip(offer, _download_folder(home, offer.name), or_else)
        if copy and offer.md5:
            _keep_copy(home, copy, kept, Checksum("md5", offer.md5), between(progress, 0, 0.6))
        elif not kept.exists() or not edition.is_intact(kept):
            move(edition.download(between(progress, 0, 0.6)), home.prepare(kept.parent) / kept.name)
        shutil.rmtree(edition.folder, ignore_errors=True)
        need_space(home.libraries, 2 * kept.stat().st_size + (50 << 20))
        try:
            origin = active.installer.install(Origin(offer.name), kept, between(progress, 0.62, 1))
        except BadEditionError:
            # If the checksum was right, downloading it again would give the same file.
            if not edition.has_checksum:
                kept.unlink()
            raise
        return manage.switch_to(active, origin)


def _keep_copy(home: Home, source: str, kept: Path, pinned: Checksum, progress: Progress) -> None:
    """Only the pinned checksum counts, because a mirror could publish one for any file."""
    home.prepare(kept.parent)
    with checked_copy(home, source, kept.name, pinned, LARGEST, progress) as path, replacing(kept) as draft:
        shutil.copyfile(path, draft)


class _EditionZip:
    """The zip of one MovieLens edition, fetched into `folder`."""

    def __init__(self, offer: Offer, folder: Path, or_else: str) -> None:
        self.folder, self._or_else = folder, or_else
        self.has_checksum = offer.md5 is not None
        self._pinned = offer.md5
        self._name = f"{offer.name}.zip"
        self._address = f"{movielens_address()}/{self._name}"

    def download(self, progress: Progress) -> Path:
        path, joined = self.folder / self._name, True
        # A resumed download may have mixed two versions, so it gets a second try.
        for _ in range(2):
            if not path.exists():
                joined = download(self._address, path, reporting(path.name, progress), or_else=self._or_else)
            progress("Checking the download", 1)
            if self.is_intact(path):
                return path
            path.unlink()
            if not joined:
                break
        shutil.rmtree(self.folder, ignore_errors=True)
        raise MatineeError(
            f"{path.name} arrived with the wrong checksum and was discarded. Run it again, or {self._or_else}."
        )

    def is_intact(self, path: Path) -> bool:
        """Verify against the pinned or published MD5. If there is neither, use the zip's own checksums."""
        found = checksum_of(path, "md5").digits
        if found == self._pinned:
            return True
        if expected := self._published_md5() or self._pinned:
            self.has_checksum = True
            return found == expected
        with suppress(MatineeError), unzipping(path.name), zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
        return False

    def _published_md5(self) -> str | None:
        path = self.folder / "md5"
        try:
            download(f"{self._address}.md5", path)
        except MatineeError:
            return None
        found = re.search(rb"\b[0-9a-f]{32}\b", path.read_bytes().lower())
        return found[0].decode() if found else None


def _fetch_titles(active: ActiveLibrary, progress: Progress) -> Library | None:
    """Fetch IMDb's titles, unless an interrupted fetch has already installed them."""
    folder = active.home.downloads / IMDB
    mark = folder / _TITLES_READ
    is_read = mark.exists() and mark.read_text("utf-8", "replace") == active.store.chosen().imdb
    if is_read and all(_is_fresh(folder / f"{name}.tsv.gz") for name in imdb.TITLE_FILES):
        return None
    return _fetch_imdb(active, imdb.TITLE_FILES, progress)


def _fetch_imdb(active: ActiveLibrary, files: Sequence[str], progress: Progress) -> Library:
    listed = manage.fullest_library(active, between(progress, 0, 0.02)).catalogue.imdb.copy()
    with active.store.locked(progress):
        folder = _download_folder(active.home, IMDB)
        films = _download_and_read_imdb(folder, files, listed, between(progress, 0.02, 0.92))
        library = manage.add_imdb(active, films, between(progress, 0.92, 1))
        (folder / _TITLES_READ).write_text(films.stamp, "utf-8")
        return library


def _is_fresh(path: Path) -> bool:
    return path.exists() and time.time() - path.stat().st_mtime < _FRESH_SECONDS


def _download_and_read_imdb(folder: Path, files: Sequence[str], listed: Array, progress: Progress) -> imdb.ImdbFilms:
    """Download and read IMDb's files. A bad file is downloaded once more, and the good ones are kept."""
    paths = {folder / f"{name}.tsv.gz": _IMDB_SHARES[name] for name in files}
    fetched_again: set[Path] = set()
    while True:
        missing = {path: share for path, share in paths.items() if not _is_fresh(path)}
        done = 0.0
        for path, share in missing.items():
            start, done = done, done + 0.7 * share / sum(missing.values())
            download(f"{imdb_address()}/{path.name}", path, reporting(path.name, between(progress, start, done)))
        try:
            return imdb.read_imdb(folder, listed, between(progress, 0.7, 1), files)
        except MatineeError as error:
            # Corrupt values can stop the reading before gzip's checksum at the end of the file is reached.
            bad = {error.path} if isinstance(error, imdb.BadImdbFileError) else set(filter(_is_bad_gzip, paths))
            for path in bad:
                path.unlink()
            if not bad or bad & fetched_again:
                raise
            fetched_again |= bad


def _is_bad_gzip(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            while file.read(1 << 20):
                pass
    except gzip.BadGzipFile, EOFError, zlib.error:
        return True
    return False


def _download_folder(home: Home, name: str) -> Path:
    """The folder for downloading `name`. Each source has its own, so other unfinished downloads can be resumed."""
    return home.prepare(home.prepare(home.downloads) / name)
