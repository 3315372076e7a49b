import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.titles import read_movielens_title, series_key, split_typed_year, title_key
from tests.benchmarks.search_quality import first_place_rate


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("Birdcage, The (1996)", ("The Birdcage", 1996, ())),
        ("Postman, The (Postino, Il) (1994)", ("The Postman", 1994, ("Il Postino",))),
        ("Seven (a.k.a. Se7en) (1995)", ("Seven", 1995, ("Se7en",))),
        ("Avventura, L' (1960)", ("L'Avventura", 1960, ())),
        ("Crow, The: Wicked Prayer (2005)", ("The Crow: Wicked Prayer", 2005, ())),
        ("(500) Days of Summer (2009)", ("(500) Days of Summer", 2009, ())),
        ("Paris, Texas (1984) ", ("Paris, Texas", 1984, ())),
        ("Birdman: Or (The Unexpected Virtue) (2014)", ("Birdman: Or (The Unexpected Virtue)", 2014, ())),
        ("Moonlight", ("Moonlight", None, ())),
    ],
)
def test_titles_read_as_people_say_them(written, read):
    assert read_movielens_title(written) == read


def test_a_typed_year_is_split_off_but_a_title_is_never_only_a_year():
    assert split_typed_year("Heat (1995)") == split_typed_year("Heat 1995") == ("Heat", 1995)
    assert split_typed_year("1917") == ("1917", None)


def test_keys_ignore_case_accents_and_punctuation_but_keep_symbols_apart():
    assert title_key("Déjà  Vu!") == title_key("deja vu")
    assert title_key("★") not in ("", title_key("♥"))


def test_sequels_share_a_series():
    assert series_key("Toy Story 3") == series_key("Toy Story") != series_key("Toy Soldiers")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("heat", "Heat (1995)"),
        ("godfaher", "The Godfather (1972)"),
        ("godfather, the", "The Godfather (1972)"),
        ("godfather part 2", "The Godfather: Part II (1974)"),
        ("shawshenk redemtion", "The Shawshank Redemption (1994)"),
        ("fiction pulp", "Pulp Fiction (1994)"),
        ("AMÉLIE", "Amelie (2001)"),
        ("cidade de deus", "City of God (2002)"),
        ("hamlet 1948", "Hamlet (1948)"),
        ("toystory", "Toy Story (1995)"),
        ("2001", "2001: A Space Odyssey (1968)"),
        ("[rec]", "[REC] (2007)"),
        ("csaablnca", "Casablanca (1942)"),
    ],
)
def test_the_film_meant_comes_first(starter, typed, meant):
    catalogue = starter.library.catalogue
    assert catalogue.film(catalogue.search.find(typed, 5)[0].row).label == meant


@pytest.mark.parametrize("typed", ["oppenheimer", "inside out 2", "parasite 2019", "top gun maverick", "gladiator ii"])
def test_a_missing_film_has_no_convincing_match(starter, typed):
    assert not any(hit.convincing for hit in starter.library.catalogue.search.find(typed, 3))


@pytest.mark.parametrize("kind", ["in part", "one typo"])
def test_well_known_films_come_first_however_they_are_typed(starter, kind):
    assert first_place_rate(starter.library.catalogue, kind, 300, random.Random(1)) >= 0.95


@given(st.text(max_size=300))
def test_any_text_can_be_searched_for(starter, text):
    hits = starter.library.catalogue.search.find(text, 7)
    assert len({hit.row for hit in hits}) == len(hits) <= 7
    assert np.all(np.diff([hit.score for hit in hits]) <= 0)
