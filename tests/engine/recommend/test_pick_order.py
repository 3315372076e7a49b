import pytest

from engine.catalogue.film import Film
from engine.recommend.pick_order import PickOrder, PickSorting

FILMS = (Film("Unknown"), Film("Long", 2001, runtime=180), Film("Short", 1950, runtime=80))


@pytest.mark.parametrize(
    ("sorting", "titles"),
    [
        (PickSorting(PickOrder.LENGTH), ["Short", "Long", "Unknown"]),
        (PickSorting(PickOrder.LENGTH, is_reversed=True), ["Long", "Short", "Unknown"]),
        (PickSorting(PickOrder.YEAR), ["Long", "Short", "Unknown"]),
        (PickSorting(PickOrder.YEAR, is_reversed=True), ["Short", "Long", "Unknown"]),
    ],
)
def test_a_film_with_no_year_or_length_comes_last_either_way(sorting, titles):
    assert [film.title for film in sorting.applied(FILMS, stars=list)] == titles
