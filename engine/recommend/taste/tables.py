"""The collaborative filtering tables, which are trained on the community's ratings and used for ranking."""

from collections.abc import Mapping

import numpy as np

from engine.catalogue.traits import Array, Traits, genre_matrix
from engine.recommend.taste.columns import COMMUNITY_NORMS, DECADES, FAME, GENRE_ERA_FEATURES, LINKS, QUALITY
from engine.recommend.taste.settings import ROUGH_SCORE

PREFIX = "taste_"
_DECADES = np.array(DECADES)


def link_strength(together: Array, nearby: Array) -> Array:
    """Combine two types of link into the one number that the rough score uses."""
    return np.asarray(together + ROUGH_SCORE.per_nearby * nearby)


class Tables:
    """The trained arrays. Own films, and films added to the library after training, are handled too.

    The core is the most-rated films, and only they have links. `places` gives each film's position in the core, or -1.
    """

    def __init__(self, arrays: Mapping[str, Array], audiences: Array | None = None) -> None:
        """If given, `audiences` has a row for every catalogue film, and replaces the trained audience embeddings."""

        def table(name: str) -> Array:
            return np.asarray(arrays[PREFIX + name])

        # One entry per core film, or per pair of them. Links are stored as bytes, to be multiplied by their row's
        # scale.
        self.core = table("core")
        self.links, self.link_scales = table("links"), table("link_scales")
        self.link_strengths, self.link_strength_scales = table("link_strengths"), table("link_strength_scales")
        self.panel, self.panel_weights = table("panel"), table("panel_weights")
        self.trends, self.period_starts = table("trends"), table("period_starts")
        # One entry per film, plus a last one for any film that was not in the training data.
        self.places, self.stats = table("places"), table("facts")
        self.audiences = table("audiences") if audiences is None else audiences
        self.audience_by_genre_era = table("audience_by_look")
        self.fame, self.quality = self.stats[:, FAME], self.stats[:, QUALITY]
        self.mean_stars = float(table("norms")[COMMUNITY_NORMS.at("mean_stars")])
        self.last_year = float(table("norms")[COMMUNITY_NORMS.at("last_year")])
        self.unknown = len(self.places) - 1

    def entries(self, rows: Array) -> Array:
        """Convert library rows to positions in the per-film tables.

        An own film's row, -1, already means the last entry.
        """
        return np.minimum(rows, self.unknown, dtype=np.intp)

    def audiences_of(self, films: Traits) -> Array:
        """Unit vectors that are close for films with the same audience.

        Unknown films are estimated from genres and year.
        """
        audiences: Array = self.audiences.take(films.row, 0, mode="clip")
        unknown = self._unknown_among(films)
        if len(unknown):
            audiences[unknown] = unit(genre_era_features(films.take(unknown)) @ self.audience_by_genre_era)
        return audiences

    def along(self, films: Traits, direction: Array) -> Array:
        """The dot product of each film's audience embedding with `direction`."""
        if len(films) < len(self.audiences) // 4:
            return np.asarray(self.audiences_of(films) @ direction)
        # For this many films, one pass over the table is quicker than copying their part of it.
        distances: Array = (self.audiences @ direction).take(films.row, mode="clip")
        unknown = self._unknown_among(films)
        distances[unknown] = self.audiences_of(films.take(unknown)) @ direction
        return distances

    def _unknown_among(self, films: Traits) -> Array:
        return np.flatnonzero((films.row < 0) | (films.row >= len(self.audiences)))

    def links_between(self, sources: Array, targets: Array) -> Array:
        """An array of LINKS by sources by targets, given positions in the core. A target of -1 has no links."""
        # Read each pair's links as one integer. Sources are adjacent in memory, since callers sum over them.
        pairs = self.links.view(f"i{len(LINKS)}").ravel()
        packed = pairs.take(sources.astype(np.intp) * len(self.core) + targets[:, None], mode="wrap")
        packed[targets < 0] = 0
        links = packed.view(np.int8).reshape(len(targets), len(sources), len(LINKS)).transpose(2, 0, 1)
        scaled: Array = links.astype(np.float32, order="C")
        scaled *= self.link_scales.T.take(sources, 1)[:, None]
        return scaled.mT


def genre_era_features(films: Traits) -> Array:
    """A row per film, with its genres and its nearness to each decade."""
    decades = np.maximum(0, 1 - abs(films.year.clip(_DECADES[0], _DECADES[-1])[:, None] - _DECADES) / 15)
    columns = GENRE_ERA_FEATURES.ordered(
        genre=unit(genre_matrix(films.genres)), decade=decades * (films.year > 0)[:, None]
    )
    return np.hstack(columns, dtype=np.float32)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(np.einsum("fk,fk->f", vectors, vectors) + 1e-12)[:, None])
