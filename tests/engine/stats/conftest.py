import pytest

from engine.profiles.viewing import Viewing

VIEWINGS = (
    ("tt0113277", Viewing("2023-03-04", 3, "A private thought", ("cinema",))),  # Heat
    ("tt0113277", Viewing("2024-03-01", 5, tags=("Cinema",), rewatch=True)),
    ("tt0167404", Viewing("2024-03-02", 4)),  # The Sixth Sense
    ("tt0110598", Viewing("2024-12-31", 2)),  # Muriel's Wedding
    ("tt0118694", Viewing("2023-01-01", 4.5)),  # In the Mood for Love
    ("tt0078748", Viewing()),  # Alien
)


@pytest.fixture
def diary(session):
    for film, viewing in VIEWINGS:
        session.edits.log(session.film_named(film), viewing)
    session.edits.rate(session.film_named("tt0364569"), 5)  # Oldboy
    session.edits.mark(session.film_named("tt0107048"), "wanted", True)
    return session
