"""Which films suit a viewer of a given age."""

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.traits import Array
from engine.library.fact_index import NO_AGE
from engine.library.library import Library

_ADULT, _TEENAGER = 18, 13
# Below this age a certificate is not enough: 2001: A Space Odyssey is rated G, and Jaws is rated PG.
_NEEDS_A_CHILDRENS_FILM = 10
# From this age, a children's film may be rated PG, as nearly all recent ones are.
_WITH_GUIDANCE, _PG = 5, 7
_ADULT_THEMES = [
    "adultanimation",
    "nudity",
    "gore",
    "disturbing",
    "rape",
    "sex",
    "erotic",
    "drugs",
    "suicide",
    "torture",
]


def suitable_for(library: Library, age: int) -> Array:
    """A film without a certificate passes only if it is a children's film and nothing suggests otherwise."""
    fact_index, genres, ages = library.fact_index, library.traits.genres, library.fact_index.minimum_ages
    if age >= _ADULT:
        return np.ones(len(library), bool)

    def of_genre(*names: str) -> Array:
        return np.asarray(genres & genre_bits(names) != 0)

    is_doubtful = of_genre("Horror")
    for labels in (fact_index.themes, fact_index.genres, fact_index.subjects):
        is_doubtful |= labels.strengths(labels.names.keyed(_ADULT_THEMES)) > 0
    for_children = of_genre("Children") & ~is_doubtful
    is_certified = (ages != NO_AGE) & (ages <= (max(age, _PG) if age >= _WITH_GUIDANCE else age))
    if age < _NEEDS_A_CHILDRENS_FILM:
        is_certified &= for_children
    elif age < _TEENAGER:
        is_certified &= ~is_doubtful
    is_harmless = for_children & ~of_genre("Thriller", "War", "Crime", "Film-Noir")
    if age < _WITH_GUIDANCE:
        is_harmless &= of_genre("Animation") & ~of_genre("Action", "Drama")
    return np.asarray(is_certified | ((ages == NO_AGE) & is_harmless))
