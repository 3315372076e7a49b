import json
import shutil

import numpy as np
import pytest

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import is_indexed
from engine.library.certificates import minimum_age
from engine.library.fact_index import INDEX_MARKER, NO_AGE
from engine.library.fact_store import FactStore
from engine.library.facts import JOBS, LISTS, Facts, FilmKind, Holds
from engine.library.facts_file import load_facts, read_facts, save_facts
from tests.support import ROOT

HEAT, FARGO, ALIEN = 113277, 116282, 78748
EVERY_LIST = Facts(HEAT, certificate="FSK 16", **{name: (f"Some {name}",) for name in LISTS})


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


def indexed(home, *facts):
    FactStore(home.facts).merge(facts)
    active = ActiveLibrary(home)
    active.index(active.open())
    return active.open()


def test_every_list_and_the_certificate_are_stored_saved_and_indexed(home, tmp_path):
    library = indexed(home, EVERY_LIST, Facts(FARGO, certificate="Not rated"))
    save_facts(FactStore(home.facts), tmp_path / "facts.jsonl")
    assert EVERY_LIST in read_facts(tmp_path / "facts.jsonl")
    index, row = library.fact_index, library.catalogue.row_of("imdb", HEAT)
    for name in (name for name, each in LISTS.items() if each.holds is not Holds.TITLES):
        labels = index.labels[name]
        assert np.flatnonzero(labels.strengths(labels.names.called(f"some {name}"))).tolist() == [row], name
    assert np.flatnonzero(index.labels["women_directors"].has_any).tolist() == [row]
    assert index.minimum_ages.tolist() == [16 if each == row else NO_AGE for each in range(len(library))]


@pytest.mark.parametrize(
    ("certificate", "age"),
    [("G", 0), ("PG-13", 13), ("NC-17", 18), ("U", 0), ("12A certificate", 12), ("R18", 18), ("FSK 6", 6),
     ("FSK ab 0", 0), ("Unrated", None), ("", None)],
)  # fmt: skip
def test_certificates_give_a_minimum_age(certificate, age):
    assert minimum_age(certificate) == age


def test_facts_stored_by_version_0_2_are_kept_when_more_arrive(home):
    shutil.copy(ROOT / "tests/fixtures/facts-v1.sqlite", home.facts)
    indexed(home, Facts(HEAT, composers=("Elliot Goldenthal",)))
    assert list(FactStore(home.facts).all()) == [
        Facts(
            HEAT, "Heat", 1995, directors=("Michael Mann",), writers=("Michael Mann",),
            cast=("Al Pacino", "Robert De Niro"), composers=("Elliot Goldenthal",), countries=("United States",),
            languages=("English", "Spanish"), genres=("heist film",), subjects=("robbery",), kind=FilmKind.FILM,
            synopsis="A detective hunts a gang of thieves.", wikipedia="Heat_(1995_film)",
            poster="https://example.test/heat.jpg",
        ),
        Facts(114709, "Toy Story", 1995, series=("Toy Story",)),
    ]  # fmt: skip


def age_index(library, lacking):
    """Make the index look like an older version's, without the arrays that have `lacking` in their names."""
    marker = json.loads((library.folder / INDEX_MARKER).read_bytes())
    del marker["format"]
    marker["receipt"]["arrays"] = {name: at for name, at in marker["receipt"]["arrays"].items() if lacking not in name}
    (library.folder / INDEX_MARKER).write_text(json.dumps(marker))


def test_an_outdated_index_stays_in_use_until_it_is_rebuilt(home):
    age_index(indexed(home, EVERY_LIST), lacking="composers")
    active = ActiveLibrary(home)
    old = active.open().fact_index
    assert old.cast and not old.labels["composers"].strengths(old.people.called("some composers")).any()
    assert active.needs_preparing
    assert indexed(home).fact_index.labels["composers"]


def test_a_command_rebuilds_an_index_that_it_cannot_open(home, run):
    age_index(indexed(home, Facts(HEAT, cast=("Al Pacino",))), lacking="renown")
    assert "Heat" in run("ask", "with:pacino")
    assert is_indexed(home, ActiveLibrary(home).open())


def test_the_second_sample_facts_file_loads(shared, home):
    load_facts(shared / "data/today/facts-more.jsonl.gz", store := FactStore(home.facts))
    assert (store.get(ALIEN).certificate, store.get(ALIEN).awards) == ("R", ("Academy Award for Best Visual Effects",))


@pytest.mark.parametrize("credit", JOBS)
def test_anybody_in_the_credits_can_be_searched_for(home, run, credit):
    indexed(home, EVERY_LIST)
    assert run("search", f"some {credit}", "--json")[0]["title"] == "Heat"


def test_show_has_the_facts(home, run):
    indexed(home, EVERY_LIST)
    text, fields = run("show", "heat"), run("show", "heat", "--json")
    assert "FSK 16" in text and (fields["certificate"], fields["minimum_age"]) == ("FSK 16", 16)
    for name in (name for name, each in LISTS.items() if each.heading):
        assert f"Some {name}" in text and fields[name.replace("genres", "fine_genres")] == [f"Some {name}"]
