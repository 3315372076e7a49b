"""Which films the bulk fetch looks up, the most useful first."""

from contextlib import closing
from datetime import date

import numpy as np

from engine.catalogue.traits import Traits
from engine.home import Home
from engine.library.library import Library
from engine.profiles.linking.linked_profile import LinkedProfile
from engine.profiles.manage.profile_manager import ProfileManager
from engine.recommend.interface import History
from engine.recommend.recommender import Methods, PersonalRecommender

PICKS = 100
# This year's films get this bonus to their fame, which runs from 0 to 1. The bonus halves every few years.
_RECENCY_BONUS, _HALF_LIFE_YEARS = 0.3, 4


def well_known(library: Library, most: int) -> list[int]:
    """IMDb ids, best known and newest first. The order depends only on the library, so it reveals no diary."""
    age = (date.today().year - library.traits.year.astype(np.float64)).clip(0)
    priority = library.catalogue.fame + _RECENCY_BONUS * 0.5 ** (age / _HALF_LIFE_YEARS)
    ids = library.catalogue.imdb[np.argsort(-priority, kind="stable")]
    return list(dict.fromkeys(ids[ids > 0].tolist()))[:most]


def own_films(home: Home, library: Library, profile: str) -> list[int]:
    """IMDb ids of the profile's picks, which are on screen first, and then of its seen and watchlist films.

    Each part is sorted by id, newest first, which reveals no date or rating.
    """
    with closing(ProfileManager(home).open(profile)) as opened:
        linked = LinkedProfile(library, opened)
        records = list(linked.records)
        films = [linked.film(record) for record in records]
    diary = {film.imdb for film, record in zip(films, records, strict=True) if record.watched or record.wanted}
    if not diary:
        return []
    history = History(
        films=Traits.of(films),
        stars=np.array([record.stars or np.nan for record in records], np.float32),
        seen=np.array([record.watched for record in records], bool),
        liked=np.array([record.liked for record in records], bool),
        hidden=np.array([record.hidden for record in records], bool),
        wanted=np.array([record.wanted for record in records], bool),
        times=np.full(len(records), np.nan),
        title=str,
    )
    library.follow_index()
    picks = set(library.catalogue.imdb[PersonalRecommender(Methods(library), history).rows(PICKS)].tolist())
    return [imdb for part in (picks, diary - picks) for imdb in sorted(filter(None, part), reverse=True)]
