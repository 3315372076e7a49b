"""Survey sheets: a row per person, a column per film."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.titles import read_movielens_title
from engine.errors import MatineeError
from engine.library.dataset import Dataset
from engine.library.ratings import Ratings
from engine.stars import read_stars
from engine.tables import read_rows

_UNSEEN = ("", "na", "n/a", "-")


@dataclass(frozen=True)
class Survey:
    name: str
    people: tuple[str, ...]
    films: tuple[Film, ...]
    # By person, then by film. None where the person has not seen it.
    stars: tuple[tuple[float | None, ...], ...]

    def dataset(self) -> Dataset:
        halves = np.array([[2 * (stars or 0) for stars in row] for row in self.stars], np.uint8)
        people, rows = np.nonzero(halves)
        starts = np.append(0, np.count_nonzero(halves, axis=1).cumsum())
        times = np.zeros(len(rows), np.uint32)
        ratings = Ratings(starts, rows.astype(np.int32), halves[people, rows], times, len(self.films))
        return Dataset(self.name, self.films, ratings, self.people)


def read_survey(path: Path) -> Survey:
    rows = read_rows(path)
    if len(rows) < 2:
        raise MatineeError(f"{path.name} is not a survey sheet: it needs a header of films, then a row per person.")
    (_, header), *body = rows
    films = tuple(Film(title, year, other_titles=others) for title, year, others in map(read_movielens_title, header[1:]))
    stars = tuple(
        tuple(None if cell.strip().lower() in _UNSEEN else read_stars(cell) for cell in cells[1:]) for _, cells in body
    )
    return Survey(path.name, tuple(cells[0].strip() for _, cells in body), films, stars)
