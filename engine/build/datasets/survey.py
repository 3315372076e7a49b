"""Survey sheets: a row per person, a column per film."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np

from engine.build.datasets.dataset import Dataset
from engine.catalogue.film import Film
from engine.catalogue.titles import read_movielens_title
from engine.errors import MatineeError
from engine.library.ratings import Ratings
from engine.stars import number, read_stars
from engine.tables import BLANKS, NumberedRow, column_key, read_file, read_sheets
from engine.text import storable

MOST_CELLS = 5_000_000
_SUMS = ("average", "avg", "mean", "total")
_MOMENT = re.compile(r"\d{1,4}[/.-]\d{1,2}[/.-]\d{1,4},?[ T]\d{1,2}[:.]\d\d.*")
# A form with a grid question heads each column with the question, then the film in brackets.
_IN_A_GRID = re.compile(r"[^\[]* \[(?P<film>.+)\]")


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
        ratings = Ratings(
            starts, rows=rows.astype(np.int32), half_stars=halves[people, rows], times=times, film_count=len(self.films)
        )
        return Dataset(self.name, self.films, ratings, self.people)


def read_survey(path: Path, encoding: str | None = None) -> Survey:
    rows = next(filter(None, read_sheets(read_file(path), path.name, encoding).values()), [])
    margin = min(
        (next(at for at, cell in enumerate(cells) if cell.strip()) for _, cells in rows if _filled(cells)), default=0
    )
    rows = [(line, [cell.strip() for cell in cells[margin:]]) for line, cells in rows]
    header, body = _split_at_header(rows, path.name)
    if len(header) * len(body) > MOST_CELLS:
        raise MatineeError(f"{path.name} has more than {MOST_CELLS:,} cells, the most that Matinee reads.")
    body = [
        (line, cells + [""] * (len(header) - len(cells)))
        for line, cells in body
        if not BLANKS.issuperset(cells) and column_key(cells[0]) not in _SUMS
    ]
    if body and all(_MOMENT.fullmatch(cells[0]) for _, cells in body):
        header, body = _from_a_form(header, body)
    titled = [at for at, title in enumerate(header) if at and title]
    columns = [
        at
        for at in titled
        if column_key(header[at]) not in _SUMS and not _is_free_text([cells[at] for _, cells in body])
    ]
    _check_names([cells[0] for _, cells in body], path.name)
    _check_scale(body, columns, header, path.name)
    people, stars = [], []
    for line, cells in body:
        if _filled(cells[1:]) > _filled([cells[at] for at in titled]):
            raise MatineeError(f"{path.name}, line {line}: there is a value in a column with no film title.")
        if not cells[0]:
            raise MatineeError(f"{path.name}, line {line}: the first column needs the person's name.")
        people.append(storable(re.sub(r"^(\d+)\.0$", r"\1", cells[0]), "name"))
        stars.append(tuple(_stars(cells[at], f"{path.name}, line {line}, {header[at]}") for at in columns))
    titles = [storable(header[at], "title") for at in columns]
    if not any(map(any, stars)):
        raise MatineeError(f"{path.name} has no ratings in it.")
    for kind, names in (("person", people), ("film", titles)):
        name, times = Counter(names).most_common(1)[0]
        if times > 1:
            raise MatineeError(f"{path.name} has the {kind} “{name}” {times} times. Each may appear only once.")
    films = (Film(title, year, other_titles=others) for title, year, others in map(read_movielens_title, titles))
    return Survey(path.name, tuple(people), tuple(films), tuple(stars))


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _split_at_header(rows: list[NumberedRow], name: str) -> tuple[list[str], list[NumberedRow]]:
    """The header is the first row that is over half as wide as the widest. A title line above it is narrower."""
    widest = max((_filled(cells[1:]) for _, cells in rows), default=0)
    for at, (_, cells) in enumerate(rows[:-1]):
        if widest and _filled(cells[1:]) > widest / 2:
            if all(_is_rating(cell) for cell in cells[1:]):
                break
            return cells, rows[at + 1 :]
    raise MatineeError(f"{name} is not a survey sheet: it needs a header of films, then a row for each person.")


def _from_a_form(header: list[str], body: list[NumberedRow]) -> tuple[list[str], list[NumberedRow]]:
    """Form responses start with a timestamp. Replace it with the person's name, or else with a number."""
    columns = [[cells[at] for _, cells in body] for at in range(len(header))]
    about_the_person = takewhile(lambda at: _is_free_text(columns[at]), range(1, len(header)))
    complete = [at for at in about_the_person if all(columns[at])]
    if complete:
        names = columns[max(complete, key=lambda at: "name" in header[at].lower())]
    else:
        names = [str(count) for count in range(1, len(body) + 1)]
    titles = [found["film"] if (found := _IN_A_GRID.fullmatch(title)) else title for title in header]
    return titles, [(line, [name, *cells[1:]]) for name, (line, cells) in zip(names, body, strict=True)]


def _check_names(column: list[str], name: str) -> None:
    """The first column may number people, but fractions there must be ratings."""
    if all(map(_is_rating, column)) and any((number(cell) or 0) % 1 for cell in column):
        raise MatineeError(f"{name} has ratings in its first column, which needs each person's name.")


def _check_scale(body: list[NumberedRow], columns: list[int], header: list[str], name: str) -> None:
    """Refuse marks out of ten instead of halving them, because a single 8 may be a typo."""
    for line, cells in body:
        for at in columns:
            if 5 < (number(cells[at]) or 0) <= 10:
                raise MatineeError(
                    f"{name}, line {line}, {header[at]}: “{cells[at]}” is not a rating from 0.5 to 5. If the sheet is "
                    "marked out of ten, halve every mark, or write them as 8/10."
                )


def _is_unseen(cell: str) -> bool:
    return cell.lower() in BLANKS or bool(
        re.fullmatch("(not|havent|never|un|didnt)(seen?|watch(ed)?)(it)?", column_key(cell))
    )


def _is_free_text(column: list[str]) -> bool:
    """Whether a column holds only text, such as comments or addresses, and so is not a film."""
    filled = [cell for cell in column if not _is_unseen(cell)]
    return bool(filled) and all(re.search(r"[^\W\d_]{2}", cell) and not cell[0].isdigit() for cell in filled)


def _is_rating(cell: str) -> bool:
    try:
        _stars(cell, "")
    except MatineeError:
        return False
    return True


def _stars(cell: str, place: str) -> float | None:
    try:
        return None if _is_unseen(cell) else read_stars(cell)
    except MatineeError as error:
        raise MatineeError(f"{place}: {error} Leave a film that was not seen blank.") from None
