"""Telling which kind of data set a path holds."""

from pathlib import Path

from engine.errors import MatineeError
from engine.library.dataset import Dataset
from engine.library.movielens import read_movielens
from engine.library.survey import read_survey
from engine.progress import Progress


def read_dataset(source: Path, progress: Progress) -> Dataset:
    if not source.exists():
        raise MatineeError(f"There is no file or folder at {source}.")
    if source.is_dir() or source.suffix.lower() == ".zip":
        return read_movielens(source, progress)
    return read_survey(source).dataset()
