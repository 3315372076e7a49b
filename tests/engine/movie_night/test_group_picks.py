import pytest

from engine.catalogue.film import Film
from engine.movie_night.group_picks import GroupPick, PersonStars


@pytest.mark.parametrize(
    ("stars", "verdict"),
    [
        ({"default": 5, "club": 4}, "Suits everyone, and you most of all"),
        ({"club": 4, "default": 5}, "Suits everyone, and default most of all"),
        ({"default": 2, "club": 4}, "Suits club; a risk for you"),
        ({"default": 3.2, "club": 3.2}, "Fine for everyone"),
        ({"default": 3.2, "club": 2}, "Not a good fit for anyone; a risk for club"),
    ],
)
def test_the_verdict_says_whom_a_film_suits(stars, verdict):
    people = tuple(PersonStars(name, given, is_rating=False, usual=3.5) for name, given in stars.items())
    assert GroupPick(Film("Heat", 1995), people).verdict == verdict
