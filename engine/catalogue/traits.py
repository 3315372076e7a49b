"""The basic attributes of films, which recommenders can use even for a film with no ratings."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
lazy from numpy.typing import NDArray

from engine.catalogue.film import Film
from engine.catalogue.genres import GENRES, genre_bits

type Array = NDArray[Any]


@dataclass(frozen=True)
class Traits:
    """Parallel arrays with one entry per film. Zero means unknown in all but `row`."""

    row: Array  # int32: the position in the library, or -1 for an own film
    genres: Array  # uint32: bits, in the order of GENRES
    year: Array  # int16
    director: Array  # uint32: director_code
    imdb_score: Array  # float32, 1 to 10
    imdb_votes: Array  # int32

    @classmethod
    def of(cls, films: Sequence[Film]) -> Self:
        return cls(
            np.array([-1 if film.row is None else film.row for film in films], np.int32),
            np.array([genre_bits(film.genres) for film in films], np.uint32),
            np.array([film.year or 0 for film in films], np.int16),
            np.array([director_code(film.directors) for film in films], np.uint32),
            np.array([film.imdb_score or 0 for film in films], np.float32),
            np.array([film.imdb_votes or 0 for film in films], np.int32),
        )

    def __len__(self) -> int:
        return len(self.row)

    def take(self, positions: Array | Sequence[int]) -> Self:
        return type(self)(*(getattr(self, column.name)[positions] for column in fields(self)))


# The columns that describe the film itself: all except `row`.
FILM_TRAITS = tuple(column.name for column in fields(Traits)[1:])


def director_code(directors: Sequence[str]) -> int:
    """A hash of the director's name, so that own films can be compared with catalogue films."""
    return zlib.crc32(min(directors).casefold().encode()) if directors else 0


def genre_matrix(bits: Array) -> Array:
    """A matrix of 0 and 1, with a row per film and a column per genre in GENRES."""
    return (bits[:, None] >> np.arange(len(GENRES), dtype=np.uint32) & 1).astype(np.float32)
