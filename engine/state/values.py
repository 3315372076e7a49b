"""The immutable values that a session returns to pages and commands."""

from __future__ import annotations

from typing import NamedTuple

lazy from PIL.Image import Image

from engine.catalogue.film import Film
from engine.library.facts import Facts
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.recommend.picks import METHODS, Pick
from engine.sources.store import Source

# From this many films on, a library counts as the full catalogue.
_FULL_SIZE = 50_000
# With this many films seen, picks are no longer limited to the clusters that a newcomer chose.
MIN_SEEN_FILMS = 3


class StateVersion(NamedTuple):
    """Changes whenever any result of a session may have changed."""

    revision: str
    switch_count: int
    facts: str
    fact_index: tuple[int, int] | None
    sources: str


class Method(NamedTuple):
    name: str = METHODS[0]
    level: int | None = None  # how many clusters the clusters method uses; by default the 20% rule decides


TASTE = Method()


class LibraryInfo(NamedTuple):
    name: str
    catalogue_id: str
    films: int
    last_year: int  # of the community's ratings
    has_runtimes: bool
    is_preview: bool
    credits: tuple[str, ...]

    @property
    def is_full(self) -> bool:
        return self.films > _FULL_SIZE and self.has_runtimes


class Card(NamedTuple):
    """What one row of a list shows about a film."""

    film: Film
    record: Record | None
    pick: Pick
    # Empty until `Recommendations.because` has been called: reasons are too slow to work out for every row.
    reason: str
    directors: tuple[str, ...]  # from the facts, if the film itself has none

    @property
    def is_seen(self) -> bool:
        return self.record is not None and self.record.watched


class CommunityRatings(NamedTuple):
    """The community's ratings of one film."""

    mean: float
    ratings: int
    spread: tuple[int, ...]


class FilmInfo(NamedTuple):
    """What the detail pane shows about a film."""

    card: Card
    community: CommunityRatings | None
    lists: tuple[str, ...]
    facts: Facts  # all empty, with an id of 0, while nothing is known
    themes: tuple[str, ...]  # the most important first
    credits: tuple[str, ...]  # to be shown with the facts
    sources: tuple[Source, ...]  # those that have it
    poster: Image | None = None
    can_be_looked_up: bool = False  # `Session.look_up` may find more
    could_have_facts: bool = False  # it has no facts, and the person has not been asked about fetching them

    @property
    def other_titles(self) -> tuple[str, ...]:
        film = self.card.film
        return tuple(dict.fromkeys([film.title, *film.other_titles, *self.facts.other_titles]))[1:]


class DiaryEntry(NamedTuple):
    record: Record
    viewing: Viewing


class Marks(NamedTuple):
    """The person's rating and marks for a film, and the names of the sources that have it."""

    rating: float | None = None
    seen: bool = False
    liked: bool = False
    watchlist: bool = False
    hidden: bool = False
    on: tuple[str, ...] = ()

    @classmethod
    def of(cls, record: Record | None, on: tuple[str, ...]) -> Marks:
        if record is None:
            return cls(on=on)
        return cls(record.stars, record.watched, record.liked, record.wanted, record.hidden, on)


class PendingMatch(NamedTuple):
    """A record that is waiting for review, with the films that it may be."""

    record: Record
    candidates: tuple[Film, ...]
