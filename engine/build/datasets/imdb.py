"""Reads IMDb's daily files for what MovieLens lacks: newer films, current titles, running times and directors."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple, Self

from engine.catalogue.film import Film
from engine.catalogue.genres import genre_bits, genre_names
from engine.catalogue.titles import LAST_YEAR, title_key
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.progress import Progress, between

_RATINGS, _BASICS, _CREW, _NAMES = "title.ratings", "title.basics", "title.crew", "name.basics"
TITLE_FILES = (_RATINGS, _BASICS)
FILES = (*TITLE_FILES, _CREW, _NAMES)
# The votes a film needs to join the catalogue. Films from this year and last need fewer.
VOTES_TO_JOIN, VOTES_TO_JOIN_WHEN_NEW = 1000, 100
_FEATURES = (b"movie", b"tvMovie")
_NEVER_FILMS = (b"tvEpisode", b"tvSeries", b"videoGame")
_NULL, _LONGEST_LINE = b"\\N", 1 << 20
_MOST_DIRECTORS = 4


class _Score(NamedTuple):
    mean: float | None
    votes: int


_UNSCORED = _Score(mean=None, votes=0)


class BadImdbFileError(MatineeError):
    def __init__(self, path: Path, cause: Exception) -> None:
        super().__init__(f"{path.name} is damaged ({cause}). Fetch it again.")
        self.path = path


class ImdbTitle(NamedTuple):
    """IMDb's details of one title. They are saved in this order, so add new fields at the end, with a default."""

    may_join: bool  # whether it may be added to a catalogue that lacks it
    title: str
    original_title: str  # empty when it is the same as the title
    year: int | None
    genre_bits: int
    runtime: int | None
    directors: list[str]
    score: float | None
    votes: int
    is_episode: bool = False


@dataclass(frozen=True)
class ImdbFilms:
    """The small part of IMDb's files that Matinee uses. It is saved so that later libraries can use it too."""

    stamp: str
    titles: dict[int, ImdbTitle]  # by IMDb id

    @classmethod
    def load(cls, path: Path) -> Self:
        stamp, titles = json.loads(path.read_bytes())
        return cls(stamp, {number: ImdbTitle(*fields) for number, fields in titles})

    def save(self, path: Path) -> None:
        path.write_text(json.dumps([self.stamp, list(self.titles.items())], separators=(",", ":")), "utf-8")

    def over(self, earlier: Self | None) -> Self:
        """Fill gaps in these titles from `earlier`, because a folder may lack the crew or ratings file."""
        titles = dict(earlier.titles) if earlier else {}
        for number, new in self.titles.items():
            old = titles.get(number, new)
            titles[number] = ImdbTitle._make(now or before for now, before in zip(new, old, strict=True))
        return replace(self, titles=titles)

    def enrich(self, films: Sequence[Film]) -> list[Film]:
        """Add IMDb's details to `films`, and append the IMDb films that are missing from them."""
        if not any(film.movielens for film in films):
            return list(films)  # a survey sheet keeps to its own few films
        enriched = [self._with_details(film, film.imdb) if film.imdb in self.titles else film for film in films]
        # A film with no id, or one that IMDb has since replaced, must not be added a second time.
        unknown = {
            (title_key(title), film.year): row
            for row, film in enumerate(films)
            if film.imdb not in self.titles
            for title in (*film.other_titles, film.title)
        }
        listed = {film.imdb for film in films}
        for number in sorted(self.titles, key=lambda number: -self.titles[number].votes):
            if number in listed or not self.titles[number].may_join:
                continue
            new = self._film(number)
            row = next((row for row in _namesakes(new, unknown) if _may_be(enriched[row], new)), None)
            if row is None:
                enriched.append(new)
            else:
                enriched[row] = self._with_details(enriched[row], number)
        return enriched

    def _film(self, number: int) -> Film:
        known = self.titles[number]
        return Film(
            title=known.title,
            year=known.year,
            genres=genre_names(known.genre_bits),
            imdb=number,
            other_titles=(known.original_title,) if known.original_title else (),
            directors=tuple(known.directors),
            runtime=known.runtime,
            imdb_score=known.score,
            imdb_votes=known.votes,
            imdb_year=known.year,
        )

    def _with_details(self, film: Film, number: int | None) -> Film:
        new = self._film(number or 0)
        # MovieLens keeps the title under which it first listed a film, even a working title. IMDb keeps titles up to
        # date, but calls an episode "Pilot" or "Episode #1.1", without its series.
        title = film.title if self.titles[number or 0].is_episode else new.title
        names = dict.fromkeys((title, film.title, *film.other_titles, new.title, *new.other_titles))
        return replace(
            new,
            title=title,
            movielens_title=film.title,
            year=film.year or new.year,
            genres=film.genres or new.genres,
            imdb=film.imdb or number,
            tmdb=film.tmdb,
            movielens=film.movielens,
            other_titles=tuple(names)[1:],
        )


def _namesakes(film: Film, rows: dict[tuple[str, int | None], int]) -> Iterator[int]:
    keys = [title_key(title) for title in (film.title, *film.other_titles)]
    for year in (film.year or 0, (film.year or 0) - 1, (film.year or 0) + 1):
        yield from (rows[key, year] for key in keys if (key, year) in rows)


def _may_be(listed: Film, new: Film) -> bool:
    if listed.imdb_votes:
        return False
    return not listed.imdb or (listed.year == new.year and bool(set(listed.genres) & set(new.genres)))


def has_imdb_files(folder: Path) -> bool:
    return folder.is_dir() and any(_find(folder, name) for name in FILES)


def read_imdb(folder: Path, listed: Array, progress: Progress, files: Sequence[str] = FILES) -> ImdbFilms:
    """Read IMDb's files as a stream. Only title.basics is required. Ids in `listed` are kept whatever their votes."""
    if not _find(folder, _BASICS):
        raise MatineeError(f"{folder} has no {_BASICS}.tsv.gz, which is needed to add IMDb's films.")
    always = {b"tt%07d" % number for number in listed.tolist()}

    def rows(
        name: str, wanted: Callable[[bytes], bool], columns: str, start: float, end: float
    ) -> Iterator[list[bytes]]:
        path = _find(folder, name) if name in files else None
        return _rows(path, wanted, columns.encode().split(), between(progress, start, end)) if path else iter(())

    try:
        scores = {
            title: _score(score, votes)
            for title, score, votes in rows(_RATINGS, bool, "tconst averagerating numvotes", 0, 0.08)
            if int(votes) >= VOTES_TO_JOIN_WHEN_NEW or title in always
        }
        columns = "tconst titletype primarytitle originaltitle isadult startyear runtimeminutes genres"
        titles = {
            cells[0]: found
            for cells in rows(_BASICS, (always | set(scores)).__contains__, columns, 0.08, 0.5)
            if (found := _title(cells, scores.get(cells[0], _UNSCORED), listed=cells[0] in always))
        }
        crews = {
            title: people.split(b",")
            for title, people in rows(_CREW, titles.__contains__, "tconst directors", 0.5, 0.7)
        }
        people = {person for crew in crews.values() for person in crew}
        names = {cells[0]: cells[1] for cells in rows(_NAMES, people.__contains__, "nconst primaryname", 0.7, 1)}
        for title, crew in crews.items():
            directors = [names[person].decode() for person in crew if names.get(person, _NULL) != _NULL]
            titles[title].directors.extend(directors[:_MOST_DIRECTORS])
        by_id = {number: found for title, found in titles.items() if (number := _number(title[2:], (1 << 31) - 1))}
    except ValueError as error:
        raise MatineeError(f"The files in {folder} are not in IMDb's format ({error}). Fetch them again.") from error
    if not by_id:
        raise MatineeError(
            f"IMDb's files in {folder} have no film that is in the catalogue or has enough votes to be added."
        )
    return ImdbFilms(datetime.now(UTC).isoformat(), by_id)


def _score(score: bytes, votes: bytes) -> _Score:
    if not (0 <= float(score) <= 10 and 0 <= int(votes) < 1 << 31):
        raise ValueError(f"a score of {float(score):g} from {int(votes)} votes")
    return _Score(float(score), int(votes))


def _title(cells: list[bytes], score: _Score, *, listed: bool) -> ImdbTitle | None:
    _, kind, title, original, adult, year_text, minutes, genres = cells
    if not listed and (kind in _NEVER_FILMS or adult == b"1"):
        return None
    year, this_year = _number(year_text, LAST_YEAR), date.today().year
    needed = VOTES_TO_JOIN_WHEN_NEW if (year or 0) >= this_year - 1 else VOTES_TO_JOIN
    return ImdbTitle(
        may_join=kind in _FEATURES and adult != b"1" and score.votes >= needed and 0 < (year or 0) <= this_year,
        title=title.decode(),
        original_title="" if original in (title, _NULL) else original.decode(),
        year=year,
        genre_bits=genre_bits(genres.decode().split(",")),
        runtime=_number(minutes, 100_000),
        directors=[],
        score=score.mean,
        votes=score.votes,
        is_episode=kind == b"tvEpisode",
    )


def _number(text: bytes, most: int) -> int | None:
    return int(text) if text.isdigit() and int(text) <= most else None


def _find(folder: Path, name: str) -> Path | None:
    return next((path for ending in (".tsv.gz", ".tsv") if (path := folder / (name + ending)).is_file()), None)


def _rows(
    path: Path, wanted: Callable[[bytes], bool], columns: list[bytes], progress: Progress
) -> Iterator[list[bytes]]:
    """The columns of each line whose id is wanted. IMDb quotes nothing, so a tab always ends a value."""
    size = path.stat().st_size or 1
    try:
        with path.open("rb") as raw, gzip.open(raw) if path.suffix == ".gz" else raw as file:
            header = [name.strip(b"\xef\xbb\xbf \r\n").lower() for name in file.readline(_LONGEST_LINE).split(b"\t")]
            if header[0] != columns[0] or not set(columns) <= set(header):
                raise ValueError(f"{path.name} has no tab-separated header")
            places = [header.index(name) for name in columns]
            while block := file.read(_LONGEST_LINE) + file.readline(_LONGEST_LINE):
                progress(f"Reading {path.name}", raw.tell() / size)
                for line in block.splitlines():
                    if wanted(line.partition(b"\t")[0]):
                        cells = line.split(b"\t")
                        if len(cells) < len(header):
                            raise ValueError(f"a line of {path.name} is cut short")
                        yield [cells[place] for place in places]
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
        raise BadImdbFileError(path, error) from error
