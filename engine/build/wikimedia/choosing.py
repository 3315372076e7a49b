"""Which films to look up, and in what order."""

from contextlib import closing
from datetime import date

import numpy as np

from engine.home import Home
from engine.library.library import Library
from engine.profiles.linked import LinkedProfile
from engine.profiles.roster import Roster

# A film of this year counts as this much better known, on fame's scale of 0 to 1. That halves every few years.
_RECENCY_BONUS, _HALF_LIFE_YEARS = 0.3, 4


def well_known(library: Library, most: int) -> list[int]:
    """IMDb ids, the best known and newest first. Only the library decides this, so it tells of nobody's films."""
    age = (date.today().year - library.traits.year.astype(np.float64)).clip(0)
    priority = library.catalogue.fame + _RECENCY_BONUS * 0.5 ** (age / _HALF_LIFE_YEARS)
    ids = library.catalogue.imdb[np.argsort(-priority, kind="stable")]
    return list(dict.fromkeys(ids[ids > 0].tolist()))[:most]


def own_films(home: Home, library: Library, profile: str) -> list[int]:
    """What the person has seen or wants to. By falling id, which is about newest first and tells no date or rating."""
    with closing(Roster(home).open(profile)) as opened:
        linked = LinkedProfile(library, opened)
        ids = {linked.film(record).imdb for record in linked.records if record.watched or record.wanted}
    return sorted(filter(None, ids), reverse=True)
