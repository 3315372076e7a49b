"""A community's ratings, in the form that training uses."""

from dataclasses import dataclass

import numpy as np

from engine.catalogue.traits import Array

# A stored rating is one integer: the half stars in these low bits, and the film's row above them.
_STAR_BITS = 4


@dataclass(frozen=True)
class Ratings:
    """A people-by-films matrix in CSR form. Person p's ratings are at starts[p]:starts[p + 1].

    Each person's ratings are in film order, with no film twice. `times` is all zero for a survey sheet.
    """

    starts: Array  # int64, one more than there are people
    rows: Array  # int32: the film's position in the library
    half_stars: Array  # uint8, 1 to 10
    times: Array  # uint32, seconds since 1970
    film_count: int

    @property
    def people(self) -> int:
        return len(self.starts) - 1

    def packed(self) -> Array:
        numbers = self.rows << _STAR_BITS
        numbers |= self.half_stars
        return numbers


def unpack(packed: Array) -> tuple[Array, Array]:
    """Split the result of `Ratings.packed` into film rows and half stars."""
    return (packed >> _STAR_BITS).astype(np.int32), (packed & (1 << _STAR_BITS) - 1).astype(np.uint8)
