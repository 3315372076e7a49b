from contextlib import closing

import pytest

from engine.build.installed.active_library import ActiveLibrary
from engine.catalogue.film import Film
from engine.catalogue.matching import match
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.session.app_context import AppContext
from tests.support import copy_home

HEAT, FARGO, CASINO, TOY_STORY, MUMMY_1999, MUMMY_1932, SPIRITED_AWAY = 113277, 116282, 112641, 114709, 120616, 23245, 245429  # fmt: skip
TITLES = {
    HEAT: ("Fogo Contra Fogo", "Büyük Hesaplaşma"),
    FARGO: ("A Comédia de Erros", "Comédia de Erros"),
    SPIRITED_AWAY: ("千与千寻",),
    MUMMY_1999: ("La momia",),
    MUMMY_1932: ("La momia",),
    CASINO: ("Comédia de Erros",),
    TOY_STORY: ("Casino", "Sudden Death"),  # made up, to collide with the titles of two other films of 1995
}


def add_titles(home):
    FactStore(home.facts).merge(Facts(imdb, other_titles=titles) for imdb, titles in TITLES.items())
    active = ActiveLibrary(home)
    active.index(active.open())


@pytest.fixture
def translated(build_once, compiled, home):
    copy_home(build_once("translated", lambda folder: add_titles(Home(copy_home(compiled, folder)))), home.folder)
    return ActiveLibrary(home).open().catalogue


@pytest.mark.parametrize(("typed", "imdb"), [("fogo contra", HEAT), ("hesaplasma", HEAT), ("千与千寻", SPIRITED_AWAY), ("casino", CASINO)])  # fmt: skip
def test_search_finds_other_titles(translated, run, typed, imdb):
    assert run("search", typed, "--json")[0]["imdb"] == f"tt{imdb:07}"


def test_a_translated_title_and_year_match(translated):
    for title, year, imdb in (("Fogo contra fogo", 1995, HEAT), ("La Momia", 1932, MUMMY_1932)):
        assert match(translated, Film(title, year)).row == translated.row_of("imdb", imdb)
    assert match(translated, Film("Fogo contra fogo", 2012)).row is None
    undated = match(translated, Film("La momia"))
    assert (undated.row, len(undated.candidates)) == (None, 2)


def test_a_famous_films_translation_never_takes_another_films_title(translated, run, refused):
    found = match(translated, Film("Sudden Death", 1995))
    assert found.row != translated.row_of("imdb", TOY_STORY)
    assert "Sudden Death (1995)" in run("rate", "Sudden Death (1995)", 3)
    assert "Several films" in refused("rate", "Casino", 3)


def test_commands_take_a_translated_title_unless_it_is_shared(translated, run, refused):
    assert "Fargo (1996)" in run("rate", "a comedia de erros", 4)
    assert "Several films" in refused("rate", "comedia de erros", 4)
    assert "The Mummy (1932)" in run("rate", "la momia 1932", 4)
    assert "Also      Fogo Contra Fogo" in run("show", "Büyük Hesaplaşma")


def test_a_netflix_history_in_portuguese(translated, run, tmp_path):
    rows = ["Title,Date", "Fogo Contra Fogo,2020/05/27", "Casino,2020/05/28"]
    (path := tmp_path / "NetflixViewingHistory.csv").write_text("\n".join(rows), "utf-8")
    run("import", path)
    diary = run("diary", "list")
    assert "Heat" in diary and "Toy Story" not in diary


def test_an_own_film_is_matched_when_its_title_arrives_while_the_app_is_open(small_starter_home, tmp_path):
    with closing(AppContext(small_starter_home)) as context:
        context.refresh_library()
        own = context.session.film_named("Fogo Contra Fogo (1995)", new=True)
        context.session.edits.rate(own, 4)
        add_titles(small_starter_home)
        context.refresh_library()
        assert context.session.record(context.session.film_named("tt0113277")).stars == 4
