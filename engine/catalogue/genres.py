"""The genres that Matinee knows, and how a film's genres are packed into one integer."""

from collections.abc import Iterable
from functools import cache

from engine.errors import MatineeError
from engine.text import split_tags

# A genre's position is its bit in compiled libraries, so a change here needs a new library format.
GENRES = (
    "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
    "IMAX", "Unknown",
)  # fmt: skip
# MovieLens lists these two as genres, so clustering uses them, but they say nothing about a film.
NOT_SHOWN = ("IMAX", "Unknown")
SHOWN_GENRES = tuple(name for name in GENRES if name not in NOT_SHOWN)

_OTHER_NAMES = {
    "childrens": "Children",
    "family": "Children",
    "kids": "Children",
    "noir": "Film-Noir",
    "sciencefiction": "Sci-Fi",
}


def _plain(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower()))


_BITS = {_plain(name): 1 << position for position, name in enumerate(GENRES)}
_BITS |= {other: _BITS[_plain(name)] for other, name in _OTHER_NAMES.items()}


def genre_bits(names: Iterable[str]) -> int:
    """Pack genre names into bits, ignoring any that Matinee does not know."""
    return sum({_BITS.get(_plain(name), 0) for name in names})


@cache
def genre_names(bits: int) -> tuple[str, ...]:
    return tuple(name for position, name in enumerate(GENRES) if bits >> position & 1 and name not in NOT_SHOWN)


def typed_genres(text: str) -> tuple[str, ...]:
    """Parse typed genres such as "sci-fi, Horror". An unknown genre is an error."""
    for name in split_tags(text):
        if not genre_names(genre_bits([name])):
            raise MatineeError(f"There is no genre called “{name}”. The genres are {', '.join(SHOWN_GENRES)}.")
    return genre_names(genre_bits(split_tags(text)))
