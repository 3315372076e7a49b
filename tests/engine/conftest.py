import os
import shutil
import time
from contextlib import closing
from pathlib import Path
from string import ascii_uppercase

import pytest

from engine.build.fetching import prompts
from engine.build.installed import active_library, store
from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import index_facts
from engine.home import Home
from engine.importing.answers import Answers
from engine.importing.detect.reader import read_history
from engine.importing.importer import import_batch
from engine.importing.tables.saved_answers import saved_answers
from engine.library.fact_store import FactStore
from engine.library.facts import Facts, FilmKind
from engine.session.app_context import AppContext
from tests.support import copy_home, unsaved, write_movielens


@pytest.fixture
def me(starter):
    return unsaved(starter)


@pytest.fixture
def files():
    """The folder of small made-up files whose exact bytes matter."""
    return Path(__file__).parent / "importing/files"


@pytest.fixture
def take(me, tmp_path):
    """Import a file as a session does, using the library and saved answers. If `text` is given, write it first."""

    def take(path, text=None, *, into=me, **answers):
        path = tmp_path / path
        if text is not None:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        given = Answers()
        for option, choices in answers.items():
            for choice in choices if isinstance(choices, list | tuple) else [] if choices is None else [choices]:
                given = given.with_answer(option, choice)
        batch = read_history(path, given, into.library.catalogue, saved_answers(into.profile.db))
        return import_batch(into.linked, batch)

    return take


@pytest.fixture
def zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("needs a way to set the time zone")

    def move(name):
        monkeypatch.setitem(os.environ, "TZ", name)
        time.tzset()

    yield move
    monkeypatch.undo()
    time.tzset()


# The ids are the real films'. The synopses are written for these tests.
FACTS = (
    Facts(113277, directors=("Michael Mann",), cast=("Al Pacino", "Robert De Niro"), countries=("United States",), languages=("English",), genres=("heist film",), writers=("Michael Mann",), cinematographers=("Dante Spinotti",), composers=("Elliot Goldenthal",), studios=("Warner Bros.",), certificate="R", synopsis="A detective hunts a crew of bank robbers.", wikipedia="Heat_(1995_film)", kind=FilmKind.FILM),
    Facts(107048, directors=("Harold Ramis",), cast=("Bill Murray",), synopsis="A weatherman relives the same day again and again."),
    Facts(364569, directors=("Park Chan-wook",), cast=("Choi Min-sik",), countries=("South Korea",), languages=("Korean",), genres=("neo-noir",), awards=("Grand Prix",), synopsis="A prisoner seeks revenge."),
    Facts(167404, directors=("M. Night Shyamalan",), cast=("Bruce Willis", "Toni Collette"), synopsis="A boy talks to ghosts."),
    Facts(110598, directors=("P. J. Hogan",), cast=("Toni Collette",), countries=("Australia",), languages=("English",)),
    Facts(118694, directors=("Wong Kar-wai",), cast=("Maggie Cheung",), countries=("Hong Kong",), languages=("Cantonese", "Shanghainese", "French")),
    Facts(107822, directors=("Jane Campion",), women_directors=("Jane Campion",), awards=("Palme d'Or", "Academy Award for Best Actress")),
    Facts(20215234, directors=("Edward Berger",), cast=("Ralph Fiennes",), countries=("United Kingdom",), synopsis="Cardinals elect a pope."),
)  # fmt: skip


@pytest.fixture(scope="session")
def indexed(build_once, compiled):
    """The folder of a home whose starter library has FACTS indexed."""

    def build(folder):
        home = Home(copy_home(compiled, folder))
        FactStore(home.facts).merge(FACTS)
        index_facts(home, ActiveLibrary(home).open())

    return build_once("indexed", build)


# The films that tests name, and enough others to fill a list of picks.
SMALL_STARTER = (
    (101, "Heat (1995)", "Action|Crime|Thriller", 113277),
    (102, "Fargo (1996)", "Comedy|Crime|Drama|Thriller", 116282),
    (103, "Toy Story (1995)", "Animation|Comedy", 114709),
    *((110 + number, f"Filler {word} (1990)", "Drama", 900 + number) for number, word in enumerate(ascii_uppercase)),
)


@pytest.fixture
def small_starter(build_once, monkeypatch):
    """Replace the bundled starter with SMALL_STARTER, which compiles and indexes many times faster."""
    folder = build_once("small-assets", lambda folder: write_movielens(folder / "starter", SMALL_STARTER))
    for module in (active_library, store):
        monkeypatch.setattr(module, "assets", lambda: folder)
    return SMALL_STARTER


@pytest.fixture
def small_starter_home(small_starter, build_once, empty_home):
    """Like `home`, for tests that rebuild the library and do not care which films are in it."""

    def build(folder):
        ActiveLibrary(Home(folder)).open()
        prompts.note_asked(Home(folder))

    shutil.copytree(build_once("small-starter", build), empty_home.folder, dirs_exist_ok=True)
    return empty_home


@pytest.fixture
def with_facts(home, indexed):
    copy_home(indexed, home.folder)
    return home


@pytest.fixture
def context(home):
    with closing(AppContext(home)) as opened:
        opened.refresh_library()
        yield opened


@pytest.fixture
def session(with_facts, context):
    context.refresh_library()
    return context.session
