"""A data set after reading, in the same form whatever its file format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.library.ratings import Ratings


class Themes(NamedTuple):
    """The community's tags, cleaned. `rows`, `ids` and `taggers` have one entry per theme of each film."""

    names: Array
    is_person: Array  # for each name: it looks like a person's, so it is searched but not shown
    rows: Array
    ids: Array  # positions in `names`
    taggers: Array  # how many people gave that film that theme

    @classmethod
    def none(cls) -> Self:
        empty = np.zeros(0, np.int32)
        return cls(names=np.zeros(0, "U1"), is_person=np.zeros(0, bool), rows=empty, ids=empty, taggers=empty)

    @classmethod
    def stored_in(cls, community: Mapping[str, Array]) -> Self:
        """Read themes from a library's arrays. Libraries of the earliest formats have none."""
        if "tag_names" not in community:
            return cls.none()
        return cls(*(np.array(community[f"tag_{name}"]) for name in cls._fields))

    def arrays(self) -> dict[str, Array]:
        return {f"tag_{name}": column for name, column in self._asdict().items()}


@dataclass(frozen=True)
class Dataset:
    name: str
    films: Sequence[Film]
    ratings: Ratings
    members: Sequence[str]
    themes: Themes = field(default_factory=Themes.none)
