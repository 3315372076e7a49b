"""A community's ratings, as the compile step hands them to the methods."""

from dataclasses import dataclass

from engine.catalogue.traits import Array


@dataclass(frozen=True)
class Ratings:
    """A people-by-films matrix in compressed rows. Person p's ratings are at starts[p]:starts[p + 1].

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
