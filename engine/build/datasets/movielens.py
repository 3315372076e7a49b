"""Reading any MovieLens edition, from a folder or a zip."""

import re
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, NamedTuple

import numpy as np

from engine.build.datasets.dataset import Dataset, Themes
from engine.build.datasets.movielens_ratings import read_ratings
from engine.build.datasets.movielens_tags import read_themes
from engine.catalogue.film import Film
from engine.catalogue.genres import GENRES
from engine.catalogue.titles import read_movielens_title
from engine.catalogue.traits import Array
from engine.decoding import decode
from engine.errors import MatineeError
from engine.progress import Progress
from engine.tables import NumberedRow, column_key, split_rows, unzipping

MOST_RATING_BYTES, MOST_FILM_BYTES, MOST_TAG_BYTES = 4 << 30, 64 << 20, 256 << 20
# The order of the flags that end each line of the 100K edition's u.item.
_FLAG_GENRES = ("Unknown", *GENRES[:18])
# 100K and 1M are Latin-1, and 10M, which is laid out like 1M, is UTF-8.
_BEFORE_CSV = "utf-8+latin-1"


class _EditionFiles(NamedTuple):
    films: str
    ratings: str
    encoding: str | None


_EDITIONS = (
    _EditionFiles("movies.csv", "ratings.csv", encoding=None),
    _EditionFiles("movies.dat", "ratings.dat", encoding=_BEFORE_CSV),
    _EditionFiles("u.item", "u.data", encoding=_BEFORE_CSV),
)


class _FilmLine(NamedTuple):
    line: int
    number: str
    title: str
    genres: tuple[str, ...]


class _Link(NamedTuple):
    imdb: int | None = None
    tmdb: int | None = None


@dataclass(frozen=True)
class _File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    def text(self, encoding: str | None, limit: int = MOST_FILM_BYTES) -> str:
        self.check_size(limit)
        with self.open() as file:
            return decode(file.read(), self.name, encoding)

    def check_size(self, limit: int) -> None:
        if self.size > limit:
            raise MatineeError(f"{self.name} is larger than {limit >> 20:,} MB, the most that Matinee reads.")


def read_movielens(source: Path, progress: Progress, encoding: str | None = None) -> Dataset:
    if source.is_dir():
        return _read_edition(source, _in_folder(source), progress, encoding)
    with unzipping(source.name), zipfile.ZipFile(source) as archive:
        return _read_edition(source, _in_zip(archive), progress, encoding)


def _in_folder(folder: Path) -> Iterator[_File]:
    # An unpacked zip leaves its files one folder down.
    inner = [path for path in folder.iterdir() if path.is_dir()]
    for path in (*(inner[0].iterdir() if len(inner) == 1 else ()), *folder.iterdir()):
        if path.is_file():
            yield _File(path.name, path.stat().st_size, partial(_open_file, path))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_zip(archive: zipfile.ZipFile) -> Iterator[_File]:
    for member in archive.infolist():
        path = PureWindowsPath(member.filename)
        if path.anchor or ".." in path.parts:
            raise MatineeError(f"The zip has a path that points outside it ({member.filename}). Fetch it again.")
        yield _File(PurePosixPath(member.filename).name, member.file_size, partial(archive.open, member))


def _read_edition(source: Path, found: Iterator[_File], progress: Progress, encoding: str | None) -> Dataset:
    files = {file.name.lower(): file for file in found}
    edition = max(_EDITIONS, key=lambda each: (each.films in files) + (each.ratings in files))
    if missing := [name for name in (edition.films, edition.ratings) if name not in files]:
        raise MatineeError(f"{source} is not a MovieLens data set: it has no {' or '.join(missing)}.")
    progress("Reading films", 0)
    links = _read_links(files["links.csv"], encoding) if "links.csv" in files else {}
    films = _read_films(files[edition.films], links, encoding or edition.encoding)
    ids = sorted(films)
    rating_file = files[edition.ratings]
    rating_file.check_size(MOST_RATING_BYTES)
    with ThreadPoolExecutor(1) as pool, rating_file.open() as file:
        themes = pool.submit(_read_tags, files.get("tags.csv"), np.array(ids), encoding)
        ratings, members = read_ratings(
            file, rating_file.name, size=rating_file.size, film_ids=np.array(ids), progress=progress
        )
    return Dataset(
        source.name.removesuffix(".zip"), [films[number] for number in ids], ratings, members, themes.result()
    )


def _read_tags(file: _File | None, film_ids: Array, encoding: str | None) -> Themes:
    return read_themes(file.text(encoding, MOST_TAG_BYTES), file.name, film_ids) if file else Themes.none()


def _read_films(file: _File, links: dict[int | None, _Link], encoding: str | None) -> dict[int, Film]:
    films: dict[int, Film] = {}
    for listed in _film_lines(file, encoding):
        number = _whole_number(listed.number, file, listed.line)
        if not number or number in films:
            raise MatineeError(
                f"{file.name}, line {listed.line}: the film id “{listed.number}” is missing or used twice."
            )
        title, year, others = read_movielens_title(listed.title)
        link = links.get(number, _Link())
        films[number] = Film(
            title=title or "Untitled",
            year=year,
            genres=listed.genres,
            imdb=link.imdb,
            tmdb=link.tmdb,
            movielens=number,
            other_titles=others,
        )
    if not films:
        raise MatineeError(f"{file.name} lists no films.")
    return films


def _film_lines(file: _File, encoding: str | None) -> Iterator[_FilmLine]:
    if file.name.lower().endswith(".csv"):
        for line, (number, title, genres) in _columns(file, ("movieid", "title", "genres"), encoding):
            yield _FilmLine(line, number, title, genres=tuple(genres.split("|")))
        return
    flagged = file.name.lower() == "u.item"
    for line, text in enumerate(re.split(r"\r\n?|\n", file.text(encoding)), 1):
        if not text.strip():
            continue
        fields = text.strip().split("|" if flagged else "::")
        if len(fields) != (5 + len(_FLAG_GENRES) if flagged else 3):
            raise MatineeError(f"{file.name}, line {line}: this is not a film in MovieLens's format.")
        if flagged:
            names = [name for name, flag in zip(_FLAG_GENRES, fields[5:], strict=True) if flag == "1"]
        else:
            names = fields[2].split("|")
        yield _FilmLine(line, number=fields[0], title=fields[1], genres=tuple(names))


def _read_links(file: _File, encoding: str | None) -> dict[int | None, _Link]:
    return {
        _whole_number(number, file, line): _Link(
            imdb=_whole_number(imdb.removeprefix("tt"), file, line), tmdb=_whole_number(tmdb, file, line)
        )
        for line, (number, imdb, tmdb) in _columns(file, ("movieid", "imdbid", "tmdbid"), encoding)
    }


def _columns(file: _File, names: tuple[str, ...], encoding: str | None) -> Iterator[NumberedRow]:
    """The named columns of each row under the header. The last of them may be absent."""
    rows = iter(split_rows(file.text(encoding), file.name))
    needed = names[:-1]
    for _, cells in rows:
        header = [column_key(cell) for cell in cells]
        if set(needed) <= set(header):
            break
    else:
        raise MatineeError(f"{file.name} has no header with the columns {' and '.join(needed)}.")
    places = [header.index(name) if name in header else len(header) for name in names]
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise MatineeError(f"{file.name}, line {line}: there are more values than columns.")
        yield line, [cells[place].strip() if place < len(cells) else "" for place in places]


def _whole_number(text: str, file: _File, line: int) -> int | None:
    digits = text.removesuffix(".0")
    if digits and not (digits.isdecimal() and len(digits) < 10):
        raise MatineeError(f"{file.name}, line {line}: “{text[:40]}” is not an id.")
    return int(digits) if digits else None
