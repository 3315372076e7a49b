"""Detects which kind of data set a path holds, and reads it."""

from pathlib import Path

from engine.build.datasets.dataset import Dataset
from engine.build.datasets.from_library import dataset_from_library, recoverable_ratings
from engine.errors import AmbiguousFileError, MatineeError, reading
from engine.library.contents import MANIFEST
from engine.progress import Progress
lazy from engine.build.datasets.movielens import read_movielens
lazy from engine.build.datasets.survey import read_survey

# About 250,000 ratings, which compile in seconds.
_SMALL_BYTES = 6_000_000
_BYTES_PER_RATING, _ZIP_RATIO = 24, 4


class BadEditionError(MatineeError):
    """The files are readable, but are not a valid MovieLens edition."""


def is_edition(source: Path) -> bool:
    """Whether it is read as MovieLens. Anything else is read as a survey sheet."""
    return source.is_dir() or source.suffix.lower() == ".zip"


def files_of(source: Path) -> list[Path]:
    """Every file that reading `source` may look at."""
    paths = sorted([*source.glob("*"), *source.glob("*/*")]) if source.is_dir() else [source]
    return [path for path in paths if path.is_file()]


def is_small(source: Path) -> bool:
    if _is_library(source):
        return recoverable_ratings(source) * _BYTES_PER_RATING <= _SMALL_BYTES
    with reading(source):
        size = sum(path.stat().st_size for path in files_of(source))
    is_zipped = source.suffix.lower() in (".zip", ".xlsx")
    return (size * _ZIP_RATIO if is_zipped else size) <= _SMALL_BYTES


def read_dataset(source: Path, progress: Progress, encoding: str | None = None) -> Dataset:
    if not source.exists():
        raise MatineeError(f"There is no file or folder at {source}.")
    if _is_library(source):
        progress("Reading the old library", 0)
        return dataset_from_library(source)
    if not is_edition(source):
        return read_survey(source, encoding).dataset()
    with reading(source):
        try:
            return read_movielens(source, progress, encoding)
        except AmbiguousFileError:
            raise
        except MatineeError as error:
            raise BadEditionError(str(error)) from error


def _is_library(source: Path) -> bool:
    return (source / MANIFEST).is_file() and (source / "community.bin").is_file()
