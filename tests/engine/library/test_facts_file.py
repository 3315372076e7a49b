import gzip
import json
import sqlite3
from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import is_indexed
from engine.errors import MatineeError
from engine.library import facts_file
from engine.library.fact_store import FactStore
from engine.library.facts import Facts, FilmKind
from engine.library.facts_file import load_facts, read_facts, save_facts
from tests.support import damaged, write_movielens

HEAT = {"imdb": "tt0113277", "title": "Heat", "year": 1995, "cast": ["Al Pacino"], "wikipedia": "Heat_%281995_film%29"}


@pytest.fixture
def home(small_starter_home):
    return small_starter_home


@pytest.fixture
def store(empty_home):
    return FactStore(empty_home.facts)


@pytest.fixture
def file_of(tmp_path):
    def write(*lines):
        text = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
        (path := tmp_path / "facts.jsonl.gz").write_bytes(gzip.compress(text))
        return path

    return write


def test_partial_facts_are_merged_and_the_stamp_follows_only_changes(store):
    assert (len(store), store.stamp, store.get(1), list(store.all()), store.path.exists()) == (0, "", None, [], False)
    store.merge([Facts(1, "One", cast=("A",), kind=FilmKind.SERIES)])
    first = store.stamp
    store.merge([Facts(1, "One")])
    assert store.stamp == first
    store.merge([Facts(1, synopsis="Words.", cast=("B",))])
    assert store.stamp not in ("", first)
    assert list(store.all()) == [Facts(1, "One", cast=("B",), kind=FilmKind.SERIES, synopsis="Words.")]


def test_a_reader_sees_the_old_facts_while_a_writer_holds_the_store(store):
    store.merge([Facts(1, "One")])
    with closing(sqlite3.connect(store.path)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("DELETE FROM facts")
        assert store.get(1).title == "One"


@pytest.mark.parametrize("damage", [lambda data: b"x" * len(data), lambda data: data[:5000], lambda data: b""])
def test_a_damaged_store_reads_as_empty_and_is_recreated(run, store, file_of, damage):
    run("data", "use", file_of(HEAT))
    store.path.write_bytes(damage(store.path.read_bytes()))
    run("rate", "Heat (1995)", 4)
    assert "Facts: none" in run("data", "list")
    assert run("data", "use", file_of(HEAT), "--json")["films"] == 1


def test_a_file_is_loaded_listed_indexed_written_and_removed(run, refused, home, store, file_of, tmp_path):
    assert "no facts" in refused("data", "save", tmp_path / "out.jsonl.gz")
    said = run("data", "use", file_of({**HEAT, "poster": "https://example.test/a.jpg", "later": 1}, {"imdb": "tt99"}))
    assert "2 films" in said
    assert "CC BY-SA" in said
    assert store.get(113277).article_address == "https://en.wikipedia.org/wiki/Heat_(1995_film)"
    assert "Facts: 2 films, 1 of them in starter" in run("data", "list")
    assert is_indexed(home, ActiveLibrary(home).ready())
    run("data", "use", write_movielens(tmp_path / "other"))
    assert is_indexed(home, ActiveLibrary(home).ready())

    run("data", "save", out := tmp_path / "out.jsonl.gz")
    assert json.loads(gzip.decompress(out.read_bytes()).splitlines()[1]) == {**HEAT, "wikipedia": "Heat_(1995_film)"}
    assert "--force" in refused("data", "save", out)
    assert ".jsonl.gz" in refused("data", "save", home.profiles / "diary-default.sqlite", "--force")

    run("data", "consent", "own-films")
    run("data", "remove", "facts")
    assert (len(store), run("data", "consent", "--json")["consent"]) == (0, "no")
    assert not list(home.libraries.glob("*/facts-*.bin"))


def test_bad_lines_are_named_and_nothing_changes(refused, store, file_of):
    bad = (b"{broken", {"imdb": "nm1"}, {**HEAT, "cast": "Al Pacino"}, b'{"title": "\xe9"}')
    said = refused("data", "use", file_of(HEAT, b"", *bad))
    for words in ("Line 3 is not a complete", 'Line 4 has "nm1" for imdb', "Line 5 has", "Line 6 is not UTF-8"):
        assert words in said
    assert len(store) == 0


def test_a_file_that_is_cut_short_or_empty(refused, file_of):
    path = file_of(HEAT)
    path.write_bytes(path.read_bytes()[:-9])
    assert "cut short" in refused("data", "use", path)
    assert "no films" in refused("data", "use", file_of())


@pytest.mark.parametrize("filling", [b" ", b"\n", json.dumps(HEAT).encode() + b"\n"])
def test_a_decompression_bomb_is_refused_before_any_line_is_parsed(tmp_path, monkeypatch, filling):
    (path := tmp_path / "bomb.jsonl.gz").write_bytes(gzip.compress(filling * ((1 << 20) // len(filling))) * 2000)
    monkeypatch.setattr(facts_file, "json", None)
    with pytest.raises(MatineeError, match="too large"):
        next(read_facts(path))


def test_an_unpacked_file_saved_on_windows_reads_the_same(file_of, tmp_path):
    (path := tmp_path / "saved.jsonl.gz").write_bytes(f"\ufeff{json.dumps({**HEAT, 'year': 1995.0})}\r\n\r\n".encode())
    assert list(read_facts(path)) == list(read_facts(file_of(HEAT)))


@given(st.text(max_size=30), st.lists(st.text(max_size=9), max_size=3))
def test_any_text_stays_text_and_survives_a_round_trip(tmp_path, file_of, text, names):
    (store := FactStore(tmp_path / "each.sqlite")).remove()
    load_facts(file_of({"imdb": 1, "title": text + "\x1b[2J\ud800", "synopsis": text, "cast": names}), store)
    assert "\x1b" not in store.get(1).title
    save_facts(store, tmp_path / "again.jsonl")
    assert list(read_facts(tmp_path / "again.jsonl")) == list(store.all())


@given(damaged(json.dumps(HEAT).encode()))
def test_a_damaged_line_gives_facts_or_a_message(file_of, line):
    with suppress(MatineeError):
        assert all(0 < facts.imdb < 1 << 31 for facts in read_facts(file_of(line)))


def test_the_sample_facts_file_loads_completely(shared, store):
    assert load_facts(shared / "data/today/facts.jsonl.gz", store) == len(store) == 33_297
    assert store.get(113277).cast[:2] == ("Al Pacino", "Robert De Niro")
