"""Which films to look up, and in what order."""

from contextlib import closing
from datetime import date

import numpy as np

from engine.home import Home
from engine.library.library import Library
from engine.profiles.linked import LinkedProfile
from engine.profiles.roster import Roster

# This year's films get this bonus to their fame, which runs from 0 to 1. The bonus halves every few years.
_RECENCY_BONUS, _HALF_LIFE_YEARS = 0.3, 4


def well_known(library: Library, most: int) -> list[int]:
    """IMDb ids, best known and newest first. The order depends only on the library, so it reveals no diary."""
    age = (date.today().year - library.traits.year.astype(np.float64)).clip(0)
    priority = library.catalogue.fame + _RECENCY_BONUS * 0.5 ** (age / _HALF_LIFE_YEARS)
    ids = library.catalogue.imdb[np.argsort(-priority, kind="stable")]
    return list(dict.fromkeys(ids[ids > 0].tolist()))[:most]


def own_films(home: Home, library: Library, profile: str) -> list[int]:
    """IMDb ids of the profile's seen and watchlist films. Sorting by id, newest first, reveals no date or rating."""
    with closing(Roster(home).open(profile)) as opened:
        linked = LinkedProfile(library, opened)
        ids = {linked.film(record).imdb for record in linked.records if record.watched or record.wanted}
    return sorted(filter(None, ids), reverse=True)
