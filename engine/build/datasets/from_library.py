"""Recovers a data set from a compiled library, for when that is the only copy on this machine.

The arrays used here must keep their meaning in every library format. A new format may only add others.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np

from engine.build.datasets.dataset import Dataset, Themes
from engine.catalogue.film import Film
from engine.catalogue.genres import GENRES
from engine.catalogue.traits import Array
from engine.library.contents import UnusableLibraryError, explaining_errors, open_community
from engine.library.ratings import Ratings, unpack


def recoverable_ratings(folder: Path) -> int:
    """The number of ratings that can be recovered from the library in `folder`, or 0 if it is unreadable."""
    try:
        return len(open_community(folder).get("member_ratings", ()))
    except UnusableLibraryError:
        return 0


def dataset_from_library(folder: Path) -> Dataset:
    arrays = open_community(folder, check_every_byte=True)
    with explaining_errors(folder):
        films = list(_films(arrays))
        rows, half_stars = unpack(arrays["member_ratings"])
        # Copies, so that nothing keeps the old file mapped.
        ratings = Ratings(
            starts=np.array(arrays["member_starts"]),
            rows=rows,
            half_stars=half_stars,
            times=np.array(arrays["member_times"]),
            film_count=len(films),
        )
        return Dataset(folder.name, films, ratings, members=arrays["members"].tolist(), themes=Themes.stored_in(arrays))


def _films(arrays: Mapping[str, Array]) -> Iterator[Film]:
    text = arrays["film_text"].tobytes()
    for row, (start, end) in enumerate(pairwise(arrays["film_text_starts"].tolist())):
        title, other_titles, *_ = text[start:end].decode().split("\x1e")
        genre_bits = arrays["film_genres"].item(row)
        yield Film(
            title=title,
            year=arrays["film_year"].item(row) or None,
            genres=tuple(name for bit, name in enumerate(GENRES) if genre_bits >> bit & 1),
            imdb=arrays["film_imdb"].item(row) or None,
            tmdb=arrays["film_tmdb"].item(row) or None,
            movielens=arrays["film_movielens"].item(row) or None,
            other_titles=tuple(other_titles.split("\x1f")) if other_titles else (),
        )
