"""Which films suit a viewer of a given age."""

from collections.abc import Sequence

import numpy as np

from engine.catalogue.genres import genre_bits
from engine.catalogue.traits import Array
from engine.library.fact_index import NO_AGE
from engine.library.labels import Labels
from engine.library.library import Library

_ADULT, TEENAGER = 18, 13
# Below this age a certificate is not enough: 2001: A Space Odyssey is rated G, and Jaws is rated PG.
_NEEDS_A_CHILDRENS_FILM = 10
# From this age, a children's film may be rated PG, as nearly all recent ones are.
_WITH_GUIDANCE, _PG = 5, 7
# Until then, PG also covered what is now PG-13, such as Airplane! and The Graduate.
_FIRST_YEAR_OF_PG_13 = 1985
_FRIGHTENING_THEMES = ("dark", "darkfantasy", "creepy", "scary", "violence", "violent")
_FAMILY = ("family", "familyfilm", "childrensfilm")
_ADULT_THEMES = (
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
)


def suitable_for(library: Library, age: int) -> Array:
    """A film without a certificate passes only if it is a children's film and nothing suggests otherwise."""
    fact_index, genres, ages = library.fact_index, library.traits.genres, library.fact_index.minimum_ages
    if age >= _ADULT:
        return np.ones(len(library), bool)

    def of_genre(*names: str) -> Array:
        return np.asarray(genres & genre_bits(names) != 0)

    def labelled(labels: Labels, keys: Sequence[str]) -> Array:
        return labels.strengths(labels.names.keyed(keys)) > 0

    is_doubtful = of_genre("Horror")
    for labels in (fact_index.themes, fact_index.genres, fact_index.subjects):
        is_doubtful |= labelled(labels, _ADULT_THEMES)
    if age < _PG:
        is_doubtful |= labelled(fact_index.themes, _FRIGHTENING_THEMES)
    for_children = of_genre("Children") & ~is_doubtful
    # The facts call many more films family films, which is evidence enough only beside a certificate.
    is_gentle_cartoon = of_genre("Animation") & ~of_genre("Action", "Thriller") & ~is_doubtful
    for_families = for_children | (is_gentle_cartoon & labelled(fact_index.genres, _FAMILY))
    is_certified = (ages != NO_AGE) & (ages <= (max(age, _PG) if age >= _WITH_GUIDANCE else age))
    if age < _NEEDS_A_CHILDRENS_FILM:
        is_certified &= for_families
    elif age < TEENAGER:
        is_old_pg = (ages > 0) & (library.traits.year < _FIRST_YEAR_OF_PG_13)
        is_certified &= ~is_doubtful & (~is_old_pg | of_genre("Children", "Adventure"))
    is_harmless = for_children & ~of_genre("Thriller", "War", "Crime", "Film-Noir")
    # IMDb's genre "Family" also covers dramas about families.
    is_harmless &= ~of_genre("Drama", "Romance") | of_genre("Animation", "Adventure", "Fantasy", "Sci-Fi")
    if age < _WITH_GUIDANCE:
        is_harmless &= of_genre("Animation") & ~of_genre("Action", "Drama")
    return np.asarray(is_certified | ((ages == NO_AGE) & is_harmless))
