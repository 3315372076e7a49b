"""Films stored as arrays, so that a catalogue of 87,585 opens without reading them all."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from engine.catalogue.film import Film, FilmSummary
from engine.catalogue.genres import genre_names
from engine.catalogue.traits import FILM_TRAITS, Array, Traits

_BETWEEN_FIELDS, _BETWEEN_ITEMS = "\x1e", "\x1f"
_NO_SEPARATORS = str.maketrans(_BETWEEN_FIELDS + _BETWEEN_ITEMS, "  ")
_NUMBERS = ("movielens", "imdb", "tmdb", "runtime")
_CACHED_FILMS = 1024


def film_arrays(films: Sequence[Film]) -> dict[str, Array]:
    texts = [
        _BETWEEN_FIELDS.join(
            _BETWEEN_ITEMS.join(item if item.isprintable() else item.translate(_NO_SEPARATORS) for item in field)
            for field in ((film.title,), film.other_titles, film.directors)
        ).encode()
        for film in films
    ]
    traits = Traits.of(films)
    return {
        "film_text": np.frombuffer(b"".join(texts), np.uint8),
        "film_text_starts": np.cumsum([0, *map(len, texts)]),
        **{f"film_{name}": getattr(traits, name) for name in FILM_TRAITS},
        **{f"film_{name}": np.array([getattr(film, name) or 0 for film in films], np.int32) for name in _NUMBERS},
    }


class FilmColumns:
    """Reads back what `film_arrays` wrote."""

    def __init__(self, arrays: Mapping[str, Array], edition: str) -> None:
        self.edition = edition
        self._text, self._starts = arrays["film_text"], arrays["film_text_starts"]
        self.movielens, self.imdb, self.tmdb, self.runtime = (arrays[f"film_{name}"] for name in _NUMBERS)
        self.traits = Traits(np.arange(len(self), dtype=np.int32), *(arrays[f"film_{name}"] for name in FILM_TRAITS))
        # Lists are rebuilt after every edit, mostly with the same films.
        self.film = lru_cache(_CACHED_FILMS)(self._film)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[Film]:
        return map(self._film, range(len(self)))

    def summaries(self, rows: Array) -> list[FilmSummary]:
        """Summaries of many films at once, which is many times faster than calling `film` for each."""
        text, traits = self._text.data, self.traits
        starts, ends = self._starts[rows].tolist(), self._starts[rows + 1].tolist()
        fields = [str(text[start:end], "utf-8").split(_BETWEEN_FIELDS) for start, end in zip(starts, ends, strict=True)]
        year, imdb, movielens, runtime = (
            [number or None for number in column[rows].tolist()]
            for column in (traits.year, self.imdb, self.movielens, self.runtime)
        )
        titles = [title for title, _, _ in fields]
        directors = [tuple(names.split(_BETWEEN_ITEMS)) if names else () for _, _, names in fields]
        genres = map(genre_names, traits.genres[rows].tolist())
        return list(map(FilmSummary, titles, year, genres, imdb, movielens, directors, runtime))

    def _film(self, row: int) -> Film:
        row, traits = int(row), self.traits
        text = self._text[self._starts.item(row) : self._starts.item(row + 1)].tobytes().decode()
        title, others, directors = text.split(_BETWEEN_FIELDS)
        return Film(
            title=title,
            year=traits.year.item(row) or None,
            genres=genre_names(traits.genres.item(row)),
            imdb=self.imdb.item(row) or None,
            tmdb=self.tmdb.item(row) or None,
            movielens=self.movielens.item(row) or None,
            edition=self.edition,
            other_titles=tuple(others.split(_BETWEEN_ITEMS)) if others else (),
            directors=tuple(directors.split(_BETWEEN_ITEMS)) if directors else (),
            runtime=self.runtime.item(row) or None,
            imdb_score=round(traits.imdb_score.item(row), 1) or None,
            imdb_votes=traits.imdb_votes.item(row) or None,
            row=row,
        )
