"""An open, compiled library."""

from collections.abc import Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from engine.catalogue.catalogue import Catalogue
from engine.catalogue.traits import Array
from engine.errors import MatineeError
from engine.library.contents import Contents, explaining_errors, open_contents
from engine.library.credits import IMDB_CREDIT, MOVIELENS_CREDIT
from engine.library.fact_index import INDEX_MARKER, FactIndex, open_index
from engine.library.ratings import unpack


class MemberRatings(NamedTuple):
    """The ratings of one member of the community."""

    rows: Array
    stars: Array
    times: Array


def _best_index(folder: Path, basic: Mapping[str, Array]) -> FactIndex:
    indexed = open_index(folder)
    return indexed.fact_index if indexed else FactIndex(basic)


class Library:
    """A catalogue with its community's ratings and the models trained on them.

    The arrays in `community` are learned from the ratings. Those in `catalogue_arrays` can be rebuilt without training.
    """

    def __init__(self, folder: Path, name: str | None = None, *, contents: Contents | None = None) -> None:
        """Raises UnusableLibraryError. If `contents` is given, nothing is read from `folder`."""
        contents = contents or open_contents(folder)
        self.folder = folder
        self.manifest = manifest = contents.manifest
        self.community, self.catalogue_arrays = contents.community, contents.catalogue
        self.name = name or manifest.name
        self.catalogue_id = manifest.catalogue_id
        self.people = manifest.people
        self.rating_count = manifest.ratings
        self.overall_mean = manifest.overall_mean
        self.scale = (manifest.lowest_stars, 5.0)
        # A preview has everything except the taste model. The first launch uses it while that is being trained.
        self.preview = manifest.preview
        # The catalogue must not refer back to this library, or its files would stay open after it is dropped.
        self._fact_index = fact_index = cache(partial(_best_index, folder, self.catalogue_arrays))
        with explaining_errors(folder):
            self.catalogue = Catalogue(self.catalogue_arrays, manifest.edition, lambda: fact_index().translations)
            self.counts, self.means = self.catalogue_arrays["counts"], self.catalogue_arrays["means"]
        self.traits = self.catalogue.traits
        self.index_stamp = self._marker_state()

    def __len__(self) -> int:
        return len(self.catalogue)

    @property
    def fact_index(self) -> FactIndex:
        """The index of fetched facts if there is one, even if out of date. Otherwise the library's basic index."""
        return self._fact_index()

    @property
    def has_fact_index(self) -> bool:
        """Whether there is an index of fetched facts that can be opened."""
        return bool(self.fact_index.has_facts.any()) or open_index(self.folder) is not None

    def follow_index(self) -> None:
        """Drop the cached `fact_index` if the index has been replaced. Cheap enough to call every second."""
        if (stamp := self._marker_state()) != self.index_stamp:
            self.index_stamp = stamp
            self._fact_index.cache_clear()

    def _marker_state(self) -> tuple[int, int] | None:
        try:
            status = (self.folder / INDEX_MARKER).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ino

    @cached_property
    def last_year(self) -> int:
        """The latest year of any film that the community rated."""
        return int(self.traits.year[self.counts > 0].max(initial=0))

    @cached_property
    def credits(self) -> tuple[str, ...]:
        """The credit lines that this library's sources require us to show."""
        lines = []
        if self.community["film_movielens"].any():
            lines.append(MOVIELENS_CREDIT)
        has_added_films = len(self) > len(self.community["spreads"])
        if has_added_films or self.traits.imdb_votes.any() or self.catalogue.runtime.any():
            lines.append(IMDB_CREDIT)
        return tuple(lines)

    def spread(self, row: int | None = None) -> tuple[int, ...]:
        """The number of ratings at each half star from 0.5 to 5, for one film or for all films."""
        spreads = self.community["spreads"]
        return tuple((spreads if row is None else spreads[row : row + 1]).sum(0).tolist())

    @property
    def members(self) -> list[str]:
        return [str(name) for name in self.community["members"].tolist()]

    def member_ratings(self, member: str) -> MemberRatings:
        names = self.community["members"]
        found = np.flatnonzero(names == member.strip())
        if not len(found):
            found = np.flatnonzero(np.strings.lower(names) == member.strip().lower())
        if not len(found):
            some = ", ".join(names[:5].tolist()) + (", …" if len(names) > 5 else "")
            raise MatineeError(f"{self.name} has no user “{member}”. Its users are {some}")
        theirs = slice(*self.community["member_starts"][found[0] : found[0] + 2])
        rows, half_stars = unpack(self.community["member_ratings"][theirs])
        return MemberRatings(
            rows, stars=half_stars.astype(np.float32) / 2, times=self.community["member_times"][theirs]
        )
