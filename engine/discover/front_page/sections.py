"""The kinds of section that the front page can have. To add one, write a function and list it in `SECTION_KINDS`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.discover.front_page.viewer import Viewer


class Section(NamedTuple):
    """A heading and the films that could go under it. The page takes the best of them for the person."""

    title: str
    about: str  # a sentence for the pane
    rows: Array  # library rows, seen or not
    size: int = 4
    fewest: int = 3  # with fewer films than this, the section is left out
    # Sections are ordered by the scores of their films, plus this. Adding 1 is like a film being e times as likely.
    boost: float = 0
    with_watchlist: bool = False  # whether films on the watchlist may appear
    prefers_lesser_known: bool = True


TOP_PICKS = Section(
    "Top picks", "The films that you are most likely to watch and like.", np.zeros(0, int), prefers_lesser_known=False
)


def top_picks(viewer: Viewer) -> Section:
    return TOP_PICKS._replace(rows=viewer.films.pool, size=round(10 - 7 * viewer.experience))


def more_picks(viewer: Viewer, size: int) -> Section:
    return Section("More picks", "The best of the rest.", viewer.films.pool, size, fewest=1)


def _lesser_known(viewer: Viewer) -> Iterator[Section]:
    films = viewer.films
    about = f"Your best picks outside the {films.well_known_count:,} best-known films."
    yield Section("Lesser known", about, films.pool[~films.is_well_known[films.pool]], size=5)


def _because_you_loved(viewer: Viewer) -> Iterator[Section]:
    for position in viewer.recent_favourites(2):
        title, row = viewer.history.title(position), viewer.history.films.row.item(position)
        yield Section(f"Because you loved {title}", f"Films like {title} that suit you.", viewer.films.like(row))


def _new_releases(viewer: Viewer) -> Iterator[Section]:
    films = viewer.films
    if films.has_new_releases:
        yield Section("New releases", f"Your best picks from {films.new_from} on.", films.new_releases)


def _favourite_directors(viewer: Viewer) -> Iterator[Section]:
    directed = viewer.library.fact_index.directors.by_label
    rows = directed.ids[directed.positions(viewer.favourite_directors())]
    yield Section("From directors you love", "More by the directors whose films you rate highly.", rows)


def _watchlist(viewer: Viewer) -> Iterator[Section]:
    about, rows = "The films on your watchlist that suit you best.", np.flatnonzero(viewer.recommender.wanted)
    yield Section("On your watchlist", about, rows, size=3, fewest=1, with_watchlist=True, prefers_lesser_known=False)


# Each gives any number of sections. They come between the top picks and "More picks", the most promising first.
SECTION_KINDS: tuple[Callable[[Viewer], Iterator[Section]], ...] = (
    _lesser_known,
    _because_you_loved,
    _new_releases,
    _favourite_directors,
    _watchlist,
)
