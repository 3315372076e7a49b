"""The film movements in assets/movements.toml."""

from functools import cache

import numpy as np

from engine.catalogue.titles import words
from engine.catalogue.traits import Array
from engine.library.labels import Labels
from engine.library.library import Library
from engine.recommend.asking.countries import countries_meant
from engine.recommend.asking.vocabulary import listed, read_table


@cache
def movement_names() -> dict[str, str]:
    """From every name of a movement, as plain words, to its usual one."""
    movements = read_table("movements").items()
    return {" ".join(words(each)): name for name, entry in movements for each in (name, *listed(entry["names"]))}


def in_movement(library: Library, name: str) -> Array:
    """The films of a movement in the table. Few films are labelled with one, so its directors' films count too."""
    fact_index, entry, years = library.fact_index, read_table("movements")[name], library.traits.year

    def with_any(labels: Labels, names: tuple[str, ...]) -> Array:
        keys = [words(each) for each in names]
        # Sources disagree about whether a family name comes first.
        keys += [[*key[1:], key[0]] for key in keys]
        return labels.strengths(labels.names.keyed(["".join(key) for key in keys])) > 0

    names = (name, *listed(entry["names"]))
    countries = np.concatenate([countries_meant(fact_index, each) for each in listed(entry["countries"])])
    is_from_there = (fact_index.countries.strengths(countries) > 0) | ~fact_index.countries.has_any
    is_from_then = (years >= entry["years"][0]) & (years <= entry["years"][1])
    likely = with_any(fact_index.directors, listed(entry["directors"])) | with_any(fact_index.themes, names)
    return np.asarray(with_any(fact_index.labels["movements"], names) | (likely & is_from_there & is_from_then))
