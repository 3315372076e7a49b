import pytest

from tests.tui.players import cinema, tiny_film, without_mpv  # noqa: F401

HISTORY = """Title,Year,Rating,Date,Note,Tags
Heat,1995,5,2024-03-01,Bank job,cinema
Alien,1979,2,2024-03-09,,
Fargo,1996,4,2023-12-25,Snow,home
千と千尋の神隠し,2001,5,2023-12-26,,
Jaws,1975,,,,
Psycho,,3,,,
"""


@pytest.fixture
def diary(run, home, tmp_path):
    (tmp_path / "mine.csv").write_text(HISTORY, "utf-8")
    run("import", tmp_path / "mine.csv", "--status", "blank=watched")
    for title in ("casino", "toy story", "ace ventura pet detective"):
        run("watchlist", "add", title)
    return home
