"""The catalogue: every film that the app can find."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.catalogue.columns import FilmColumns, film_arrays
from engine.catalogue.film import Film
from engine.catalogue.index import NameKind, TitleIndex, Translations, index_arrays, no_translations
from engine.catalogue.search import WELL_KNOWN, Search
from engine.catalogue.titles import series_key
from engine.catalogue.traits import Array

# The IMDb vote counts that map to a fame of about 0 and of 1.
_FEW_VOTES, _MOST_VOTES = 100, 3_000_000
_IDS = ("movielens", "imdb", "tmdb")
# Films with less fame than this are watched too rarely to be worth a guess when matching.
HEARD_OF = 0.25
_NEIGHBOURS = 100


@dataclass(frozen=True)
class NameKeys:
    """Title keys with their catalogue rows, as parallel lists. A film appears once for each of its keys."""

    rows: list[int]
    keys: list[str]

    @cached_property
    def _lines(self) -> str:
        return "\n".join(self.keys)

    def containing(self, key: str) -> Iterator[int]:
        """The positions of the keys that contain `key`."""
        position, counted_to = 0, 0
        while (found := self._lines.find(key, counted_to)) >= 0:
            position += self._lines.count("\n", counted_to, found)
            counted_to = found + len(key)
            yield position


def catalogue_arrays(films: Sequence[Film], counts: Array) -> dict[str, Array]:
    """Build the catalogue's stored arrays. `counts` is the number of community ratings of each film."""
    arrays = film_arrays(films) | index_arrays(films)
    by_ratings = np.log1p(counts) / np.log1p(counts.max(initial=1))
    by_votes = np.log1p(arrays["film_imdb_votes"] / _FEW_VOTES) / np.log1p(_MOST_VOTES / _FEW_VOTES)
    arrays["fame"] = np.maximum(by_ratings, by_votes).clip(0, 1).astype(np.float32)
    arrays["imdb_year"] = np.array([film.imdb_year or 0 for film in films], np.int16)
    first_of: dict[str, int] = {}
    series = [
        first_of.setdefault(series_key(film.movielens_title or film.title), row) for row, film in enumerate(films)
    ]
    arrays["series"] = np.array(series, np.int32)
    arrays["twin"] = _canonical_rows(arrays)
    return arrays | {f"by_{name}": arrays[f"film_{name}"].argsort(kind="stable") for name in _IDS}


def _canonical_rows(arrays: Mapping[str, Array]) -> Array:
    """For each row, the best-known row that lists the same film. This is the row itself unless it is a duplicate."""
    titled = arrays["name_kinds"] == NameKind.TITLE
    keys, rows = arrays["name_keys"][titled], arrays["name_rows"][titled]
    title = np.cumsum(np.append(False, keys[1:] != keys[:-1]))[: len(rows)]
    # Different films can share a title and year. Rows with IMDb ids are duplicates only if their genres match too.
    genres = arrays["film_genres"][rows] * (arrays["film_imdb"][rows] > 0)
    identity = (title << 12 | arrays["film_year"][rows] & 0xFFF) << 24 | genres
    order = np.lexsort((-arrays["fame"][rows], identity))
    _, first, group = np.unique(identity[order], return_index=True, return_inverse=True)
    canonical = np.empty(len(rows), np.int32)
    canonical[rows[order]] = rows[order][first][group]
    return canonical


class Catalogue(FilmColumns):
    """All the films of a library, with lookup by title and by id."""

    def __init__(self, arrays: Mapping[str, Array], edition: str, translations: Translations = no_translations) -> None:
        super().__init__(arrays, edition)
        self._arrays, self.translations = arrays, translations
        self._names_around: dict[int, NameKeys] = {}
        self.fame = arrays["fame"]  # 0 for a film nobody knows, 1 for the best known
        self.imdb_year = arrays["imdb_year"]  # 0 without IMDb's files
        self.series = arrays["series"]
        self.canonical = arrays["twin"]

    @cached_property
    def index(self) -> TitleIndex:
        return TitleIndex(self._arrays)

    @cached_property
    def search(self) -> Search:
        return Search(self.index, self.traits.year, self.fame, self.translations)

    @cached_property
    def newest_year(self) -> int:
        """The latest year of any well-known film. The catalogue is likely to be missing films after it."""
        return int(self.traits.year[self.fame >= WELL_KNOWN].max(initial=0))

    def translated_as(self, title: str) -> list[int]:
        """The rows that have exactly this title in another language, according to their facts."""
        translations = self.translations()
        return translations.films_called(title) if translations else []

    def names_around(self, year: int) -> NameKeys:
        """The title keys of that year's films, and of the better-known films of the year before and after."""
        if year not in self._names_around:
            gap = np.minimum(np.abs(self.traits.year - year), np.abs(self.imdb_year - year))
            rows, keys = self.index.names_of((gap == 0) | ((gap == 1) & (self.fame >= HEARD_OF)))
            self._names_around[year] = NameKeys(rows.tolist(), keys)
        return self._names_around[year]

    def years_off(self, row: int, year: int) -> int:
        """The gap between `year` and the film's year in MovieLens or in IMDb, whichever is smaller."""
        return min(abs(int(self.traits.year.item(row)) - year), abs(int(self.imdb_year.item(row)) - year))

    def year_listed(self, row: int) -> int:
        """Estimate when MovieLens added a film. Ids are given out in order, so the years of nearby ids show this."""
        neighbours = np.sort(self.traits.year[max(row - _NEIGHBOURS, 0) : row + _NEIGHBOURS])
        return int(neighbours[len(neighbours) * 9 // 10])

    def row_of(self, service: str, number: int | None) -> int | None:
        """The row of the film with this "movielens", "imdb" or "tmdb" id."""
        ids, order = getattr(self, service), self._arrays[f"by_{service}"]
        if not number or number > np.iinfo(ids.dtype).max:
            return None
        at = ids.searchsorted(ids.dtype.type(number), sorter=order)
        return int(order[at]) if at < len(ids) and ids[order[at]] == number else None
