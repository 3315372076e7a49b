"""Which themes and actors a reason may name."""

from dataclasses import replace

import pytest

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import index_facts
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.recommend.recommender import Methods
from engine.recommend.taste.in_common import InCommon
from tests.support import copy_home

TOY_STORY, BACK_TO_THE_FUTURE, TERMINATOR, HEAT, RONIN, ALIEN = 114709, 88763, 88247, 113277, 122690, 78748
FARGO, SHREK, CARS_2 = 116282, 126029, 1216475
HEIST = Facts(HEAT, genres=("heist film",), synopsis="Heat is a heist film.", languages=("English",))
FACTS = (
    Facts(TOY_STORY, genres=("urban adventure", "epic"), synopsis="An epic of toys."),
    Facts(BACK_TO_THE_FUTURE, genres=("urban adventure",), subjects=("time travel",), synopsis="A boy visits 1955."),
    Facts(TERMINATOR, subjects=("time travel", "cyborgs"), genres=("epic",), synopsis="An epic chase."),
    Facts(ALIEN, subjects=("monsters", "space", "time travel")),
    HEIST,
    replace(HEIST, imdb=RONIN),
    Facts(FARGO, cast=("Ann", "Bo", "Cy", "Di")),
    Facts(SHREK, cast=("Ed", "Flo", "Di", "Cy")),
    Facts(CARS_2, cast=("Di", "Gus")),
)


@pytest.fixture(scope="module")
def methods(compiled, tmp_path_factory):
    home = Home(copy_home(compiled, tmp_path_factory.mktemp("home")))
    FactStore(home.facts).merge(FACTS)
    index_facts(home, ActiveLibrary(home).open())
    return Methods(ActiveLibrary(home).open())


@pytest.mark.parametrize(
    ("one", "other", "phrase"),
    [
        (BACK_TO_THE_FUTURE, TOY_STORY, ""),
        (BACK_TO_THE_FUTURE, ALIEN, ""),
        (TERMINATOR, TOY_STORY, ""),
        (BACK_TO_THE_FUTURE, TERMINATOR, "which shares the theme “time travel”"),
        (HEAT, RONIN, "which shares the genre “heist film”"),
        (FARGO, SHREK, ""),
        (FARGO, CARS_2, "also with Di"),
    ],
)
def test_a_theme_or_an_actor_is_named_only_if_central_to_both_films(methods, one, other, phrase):
    rows = [methods.library.catalogue.row_of("imdb", each) for each in (one, other)]
    assert InCommon(methods.taste, rows[0]).with_film(rows[1]) == phrase
