"""What the community's ratings say about films, as the arrays that lists are made from."""

from collections.abc import Mapping

import numpy as np

from engine.catalogue.traits import Array, Traits, genre_matrix

PREFIX = "taste_"
# The four kinds of link from one core film to another.
TOGETHER, NEARBY, AFTER, BEFORE = range(4)
# The columns of `facts` that are read by name. The others matter only to the combiner.
FAME, QUALITY, SPREAD = range(3)
LIKED_FROM, DISLIKED_BELOW = 4.0, 3.0
_ERAS = np.arange(1930, 2031, 10)


def lead(together: Array, nearby: Array) -> Array:
    """The one blend of links that shortlists and reasons go by."""
    return together + np.float32(0.4) * nearby


class Tables:
    """A view of the trained arrays. Own films, and films added to the library after training, are handled too."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        def table(name: str) -> Array:
            return np.asarray(arrays[PREFIX + name])

        # One entry a core film, or a pair of them. Links are bytes, to be multiplied by their row's scale.
        self.core = table("core")
        self.links, self.link_scales = table("links"), table("link_scales")
        self.leads, self.lead_scales = table("leads"), table("lead_scales")
        self.panel, self.panel_weights = table("panel"), table("panel_weights")
        self.trends, self.period_starts = table("trends"), table("period_starts")
        # One entry a film, and a last one that stands for any film unknown to the training.
        self.places, self.facts, self.audiences = table("places"), table("facts"), table("audiences")
        self.audience_by_look = table("audience_by_look")
        self.mean_stars, self.last_year = table("norms").tolist()
        self.unknown = len(self.places) - 1

    def entries(self, rows: Array) -> Array:
        """Where library rows are in the tables of all films. An own film's row, -1, is the last entry already."""
        return np.minimum(rows, self.unknown)

    def audiences_of(self, films: Traits) -> Array:
        """Unit vectors that are close for films with the same audience. Unknown films go by genres and year."""
        audiences: Array = self.audiences.take(self.entries(films.row), 0)
        unknown = np.flatnonzero((films.row < 0) | (films.row >= self.unknown))
        if len(unknown):
            audiences[unknown] = unit(looks(films.take(unknown)) @ self.audience_by_look)
        return audiences

    def links_between(self, sources: Array, targets: Array) -> Array:
        """Kinds of link by sources by targets, for places in the core. A target of -1 has none."""
        packed = self.links.view(np.int32).ravel().take(sources[:, None] * len(self.core) + np.maximum(targets, 0))
        packed *= targets >= 0
        links: Array = packed.view(np.int8).reshape(len(sources), len(targets), 4).transpose(2, 0, 1)
        return np.multiply(links, self.link_scales[sources].T[:, :, None], order="C")


def looks(films: Traits) -> Array:
    """Films by their genres and their nearness to each decade."""
    decades = np.maximum(0, 1 - abs(films.year.clip(_ERAS[0], _ERAS[-1])[:, None] - _ERAS) / 15)
    return np.hstack([unit(genre_matrix(films.genres)), decades * (films.year > 0)[:, None]], dtype=np.float32)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.sqrt(np.einsum("fk,fk->f", vectors, vectors) + 1e-12)[:, None])
