"""How alike two films are."""

import numpy as np

from engine.catalogue.traits import Array, Traits
from engine.recommend.taste.tables import FAME, NEARBY, QUALITY, TOGETHER, Tables, lead

# What each thing counts for, where the same audience counts 1.
SAME_GENRES, SAME_ERA, SAME_DIRECTOR, STRONGEST_LINK = 0.45, 0.12, 0.15, 0.6
# Of two equally like films, the better known and better rated comes first.
PER_FAME, PER_QUALITY = 0.05, 0.12


def likeness(tables: Tables, film: Traits, others: Traits) -> Array:
    """A score for each of `others`. A film that nobody rated has the audience usual for its genres and year."""
    entries = tables.entries(others.row)
    shared, either = np.bitwise_count(others.genres & film.genres), np.bitwise_count(others.genres | film.genres)
    scores = tables.audiences_of(others) @ tables.audiences_of(film)[0]
    scores += PER_FAME * tables.facts[:, FAME][entries] + PER_QUALITY * tables.facts[:, QUALITY][entries]
    scores += SAME_GENRES * shared / np.maximum(either, 1)
    if film.year[0]:
        scores += SAME_ERA * np.exp(-abs(others.year - film.year) / 10)
    if film.director[0]:
        scores += SAME_DIRECTOR * (others.director == film.director)
    place = tables.places[tables.entries(film.row)]
    if place[0] >= 0:
        links = tables.links_between(place, tables.places[entries])[:, 0]
        leads = np.maximum(lead(links[TOGETHER], links[NEARBY]), 0)
        scores += STRONGEST_LINK * np.sqrt(leads / (leads.max() + 1e-9))
    else:
        # With few raters or none, the audience is half a guess, and genres are the surer guide.
        scores += SAME_GENRES * shared / np.maximum(either, 1)
    return np.asarray(scores)
