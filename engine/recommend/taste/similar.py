"""How alike two films are."""

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.tables import FAME, NEARBY, QUALITY, TOGETHER, Tables, lead

# What each thing counts for, where the same audience counts 1.
SAME_GENRES, SAME_ERA, SAME_DIRECTOR, STRONGEST_LINK = 0.7, 0.12, 0.15, 0.8
# Of two equally like films, the better rated comes first, and the better known unless both are well known.
PER_QUALITY, PER_FAME = 0.12, 0.1


def likeness(tables: Tables, film: Traits, others: Traits) -> Array:
    """A score for each of `others`. A film that nobody rated has the audience usual for its genres and year."""
    entries, entry = tables.entries(others.row), tables.entries(film.row)
    fames = tables.facts[:, FAME]
    fame, well_known = fames[entries], np.median(fames[tables.core])
    scores = tables.audiences_of(others) @ tables.audiences_of(film)[0]
    scores += PER_QUALITY * tables.facts[:, QUALITY][entries] + PER_FAME * np.minimum(fame, well_known)
    shared, either = np.bitwise_count(others.genres & film.genres), np.bitwise_count(others.genres | film.genres)
    scores += SAME_GENRES * shared / np.maximum(either, 1)
    if film.year[0]:
        scores += SAME_ERA * np.exp(-abs(others.year - film.year) / 10)
    if film.director[0]:
        scores += SAME_DIRECTOR * (others.director == film.director)
    if (place := tables.places[entry])[0] >= 0:
        links = tables.links_between(place, tables.places[entries])[:, 0]
        # Every film leads to the famous ones, so a lead to one of those says less.
        leads = np.maximum(lead(links[TOGETHER], links[NEARBY]), 0) * np.exp(-fame / 2)
        scores += STRONGEST_LINK * np.sqrt(leads / (leads.max() + 1e-9))
    return np.asarray(scores)
