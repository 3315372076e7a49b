"""The content model: what is estimated about every catalogue film from its facts, whether or not it has ratings."""

from collections.abc import Callable, Mapping

import numpy as np

from engine.catalogue.traits import Array
from engine.library.labels import sparse_in
from engine.recommend.taste.columns import FIRST_YEAR


class ContentModel:
    """The keys of `arrays` are part of the library format, so some differ from the attribute names here."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        # By row. The prior score is in log votes. Popularity is a number of ratings, estimated for a new film.
        self.prior_score, self.popularity, self.quality = arrays["standing"], arrays["reach"], arrays["quality"]
        self.series, self.television = arrays["series"], arrays["television"]
        self.has_plot = arrays["has_plot"]
        # Each film's style embedding. Weighted by how often films are watched, these average zero.
        self.styles = arrays["kinds"]
        # The candidate films for a list, unless its filter is narrow.
        self.pool = arrays["pool"]
        self.has_votes = bool(arrays["has_votes"][0])
        # Attributes are labels that films share, such as a director. They are numbered in the order of ATTRIBUTE_TYPES.
        self.attributes, self.type_starts = sparse_in(arrays, "ties"), arrays["sort_starts"]
        self.attribute_types = arrays["tie_sorts"]
        # The usual share of viewing that goes to each attribute within its type, and to each year.
        self.usual_attributes, self.usual_years = arrays["usual_ties"], arrays["usual_years"]
        self.near_years = arrays["near_years"]

    def sum_over_attributes(self, rows: Array, value: Callable[[Array], Array]) -> Array:
        """For each film, the weighted sum of `value` over its attributes. An own film has none."""
        listed = np.flatnonzero(rows >= 0)
        at, films = self.attributes.positions(rows[listed]), listed.repeat(self.attributes.lengths(rows[listed]))
        values = value(self.attributes.ids.take(at).astype(np.intp)) * self.attributes.weights.take(at)
        return np.bincount(films, values, len(rows)).astype(np.float32)

    def year_places(self, years: Array) -> Array:
        return np.asarray(years.clip(FIRST_YEAR, FIRST_YEAR + len(self.usual_years) - 1) - FIRST_YEAR, np.intp)
