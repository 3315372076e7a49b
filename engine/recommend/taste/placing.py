"""Where every film of the catalogue stands, whether or not anybody rated it, as an index holds it for lists."""

from collections.abc import Callable, Mapping

import numpy as np

from engine.catalogue.traits import Array
from engine.library.labels import sparse_in
from engine.recommend.taste.columns import FIRST_YEAR


class ContentModel:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        # By row. Standing is in log votes, and reach is a number of ratings: for a new film, those it would have had.
        self.prior_score, self.popularity, self.quality = arrays["standing"], arrays["reach"], arrays["quality"]
        self.series, self.television = arrays["series"], arrays["television"]
        self.has_plot = arrays["has_plot"]
        # What kind of cinema each film is. Over the films that people usually watch, these average zero.
        self.styles = arrays["kinds"]
        # The films that a list is drawn from, unless its filter is narrow.
        self.pool = arrays["pool"]
        self.has_votes = bool(arrays["has_votes"][0])
        # Ties are what films share by name. They are numbered sort by sort, in the order of TIES.
        self.attributes, self.type_starts = sparse_in(arrays, "ties"), arrays["sort_starts"]
        self.attribute_types, self.attribute_labels = arrays["tie_sorts"], arrays["tie_names"]
        # The share of all watching that usually goes to each tie within its sort, and to each year.
        self.usual_attributes, self.usual_years = arrays["usual_ties"], arrays["usual_years"]
        self.near_years = arrays["near_years"]

    def sum_over_attributes(self, rows: Array, value: Callable[[Array], Array]) -> Array:
        """For each film, the weighted sum of what its ties are worth. An own film has none."""
        listed = np.flatnonzero(rows >= 0)
        at, films = self.attributes.positions(rows[listed]), listed.repeat(self.attributes.lengths(rows[listed]))
        values = value(self.attributes.ids.take(at).astype(np.intp)) * self.attributes.weights.take(at)
        return np.bincount(films, values, len(rows)).astype(np.float32)

    def year_places(self, years: Array) -> Array:
        return np.asarray(years.clip(FIRST_YEAR, FIRST_YEAR + len(self.usual_years) - 1) - FIRST_YEAR, np.intp)
