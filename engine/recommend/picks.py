"""What the methods' answers look like to a screen or a command."""

from dataclasses import dataclass

from engine.catalogue.film import Film

HEADING = "You may also like these movies:"
METHODS = ("taste", "baseline", "clusters")
RECOMMENDED_FROM = 3.0
MOST_OBSCURE = 4
FEWEST_CLUSTERS, MOST_CLUSTERS = 2, 40


@dataclass(frozen=True, slots=True)
class Reason:
    """One short sentence. `position` is the place in the history of the film it names, if it names one."""

    text: str
    position: int | None = None


@dataclass(frozen=True, slots=True)
class Pick:
    film: Film
    stars: float
    low: float | None = None
    high: float | None = None
