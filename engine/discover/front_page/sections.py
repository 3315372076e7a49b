"""The kinds of section that the front page can have. To add one, write a function and list it in `SECTION_KINDS`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.discover.front_page.first_reasons import FirstReasons, by_a_favourite_director, like_a_favourite
from engine.discover.front_page.viewer import Viewer


class Section(NamedTuple):
    """A heading and the films that could go under it. The page takes the best of them for the person."""

    title: str
    about: str  # a sentence for the pane
    rows: Array  # library rows, seen or not
    size: int = 5  # the most films that it shows
    fewest: int = 3  # with fewer films than this, the section is left out
    # Added to its films' scores when the sections are put in order. About 1 moves it up a few places.
    boost: float = 0
    with_watchlist: bool = False  # whether films on the watchlist may appear
    may_open: bool = True  # if not, it follows the sections that have the best discoveries
    first_reason: FirstReasons | None = None  # if the heading says why its films are there


TOP_PICKS = Section("Top picks", "The films that you are most likely to watch and like.", np.zeros(0, int), 8, fewest=1)
# Deep cuts are offered to people who have this share of lesser-known films.
_DEEP_CUTS_FROM = 0.4
# A boost that no other section can match.
_AFTER_TOP_PICKS = 100


def top_picks(viewer: Viewer) -> Section:
    return TOP_PICKS._replace(rows=viewer.films.pool)


def more_picks(viewer: Viewer) -> Section:
    return Section("More picks", "The best of the rest.", viewer.films.pool, size=60, fewest=1)


def _lesser_known(viewer: Viewer) -> Iterator[Section]:
    films = viewer.films
    about = f"Your best picks outside the {films.well_known_count:,} best-known films."
    yield Section("Lesser known", about, films.lesser_known, size=6)


def _well_known(viewer: Viewer) -> Iterator[Section]:
    films = viewer.films
    about = f"Your best picks among the {films.well_known_count:,} best-known films."
    yield Section("Well known", about, films.well_known, size=6, may_open=False)


def _deep_cuts(viewer: Viewer) -> Iterator[Section]:
    if viewer.lesser_known_share >= _DEEP_CUTS_FROM:
        yield Section("Deep cuts", "Your best picks among films that few people have seen.", viewer.films.little_known)


def _because_you_loved(viewer: Viewer) -> Iterator[Section]:
    history = viewer.history
    for position in viewer.recent_favourites(3):
        title, row = history.title(position), history.films.row.item(position)
        about, reason = f"Films like {title} that suit you.", like_a_favourite(viewer, position)
        yield Section(f"Because you loved {title}", about, viewer.films.like(row), first_reason=reason)


def _new_releases(viewer: Viewer) -> Iterator[Section]:
    films = viewer.films
    yield Section("New releases", f"Your best picks from {films.new_from} on.", films.new_releases)


def _favourite_directors(viewer: Viewer) -> Iterator[Section]:
    directed, loved = viewer.library.fact_index.directors.by_label, viewer.favourite_directors()
    rows = directed.ids[directed.positions(loved)]
    # A film with two such directors is listed twice.
    rows = np.flatnonzero(viewer.recommender.mask_of(rows))
    about = "More by the directors whose films you rate highly."
    yield Section("From directors you love", about, rows, first_reason=by_a_favourite_director(viewer, loved))


def _watchlist(viewer: Viewer) -> Iterator[Section]:
    about, rows = "The films on your watchlist that suit you best.", np.flatnonzero(viewer.recommender.wanted)
    yield Section("On your watchlist", about, rows, size=3, fewest=1, with_watchlist=True, may_open=False)


def _ready_to_watch(viewer: Viewer) -> Iterator[Section]:
    if (available := viewer.availability) and available.sources:
        about = "Your best picks among the films on your sources. p plays one."
        rows = np.flatnonzero(available.mask(*available.sources))
        yield Section("Ready to watch", about, rows, fewest=1, boost=_AFTER_TOP_PICKS, with_watchlist=True)


# Each gives any number of sections. They choose their films in this order, so the narrowest come first. On the page,
# they go between "Top picks" and "More picks", in the order of their films' scores.
SECTION_KINDS: tuple[Callable[[Viewer], Iterator[Section]], ...] = (
    _ready_to_watch,
    _because_you_loved,
    _new_releases,
    _favourite_directors,
    _deep_cuts,
    _lesser_known,
    _well_known,
    _watchlist,
)
