"""The results of recommending, in the form that screens and commands use."""

from typing import NamedTuple

from engine.catalogue.film import Film

HEADING = "You may also like these movies:"
METHODS = ("taste", "baseline", "clusters")
RECOMMENDED_FROM = 3.0
MOST_OBSCURE = 4
FEWEST_CLUSTERS, MOST_CLUSTERS, BROWSING_LEVEL = 2, 40, 16
# Clustering stops when one more cluster would cut the errors by less than this.
THRESHOLD = 0.2


class Reason(NamedTuple):
    """One short sentence. `position` is the place in the history of the film it names, if it names one."""

    text: str
    position: int | None = None


class Pick(NamedTuple):
    """A film with its predicted stars and, if the method gives one, their 80% range."""

    film: Film
    stars: float
    low: float | None = None
    high: float | None = None

    @property
    def verdict(self) -> str:
        return "recommended" if self.stars >= RECOMMENDED_FROM else "not recommended"

    @property
    def likely(self) -> str:
        """The 80% range in words, for the methods that have one."""
        return f"likely {round(self.low, 1):g} to {round(self.high, 1):g}" if self.low and self.high else ""
