"""Data that is built on demand or updated step by step must equal what reading everything gives."""

import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.film import Film
from engine.catalogue.index import TitleIndex, index_arrays
from engine.catalogue.matching import match
from engine.catalogue.titles import title_parts, words
from engine.catalogue.traits import FILM_TRAITS, Traits
from engine.errors import MatineeError
from engine.profiles.linking.own_films import OwnFilms
from engine.profiles.manage.profile_manager import ProfileManager
from engine.profiles.records import KEEP_OWN, details_json
from engine.profiles.store import rows, writes
from engine.profiles.store.profile import Profile
from engine.profiles.viewing import Viewing
from engine.state.history import HistoryCache
from tests.engine.profiles.strategies import apply_edit, edits
from tests.support import Diarist, examples, unsaved

# Several are the same film, and some have more details than the catalogue does.
RECORDED = (
    Film("Heat", 1995),
    Film("Heat", 1996, directors=("Michael Mann",), imdb_score=8.3),
    Film("Heat", 1995, imdb=113277, imdb_votes=700_000),
    Film("Heat"),
    Film("Alien", 1979, genres=("Western",)),
    Film("Kung fu", 2004),
    Film("Konklave", 2024, genres=("Drama", "Family"), directors=("Edward Berger",)),
)
actions = edits | st.lists(st.sampled_from(RECORDED), min_size=1, max_size=3) | st.sampled_from(["undo", "redo"])


def act(diarist, action):
    with suppress(MatineeError):
        if isinstance(action, str):
            diarist.profile.undo(redo=action == "redo")
        elif isinstance(action, list):
            with diarist.profile.change("Added"):
                for film in action:
                    writes.add_film(diarist.profile.db, film, seen=film.year == 1979)
        else:
            apply_edit(diarist, action)


def window_on(profile, library, **options):
    """Another program's view of the same tables."""
    other = Profile("other", profile.path, profile.db, None)
    return Diarist(library, other, **options)


def state(diarist, cache):
    links, history = diarist.linked.links, cache.history
    columns = {each.name: getattr(history.films, each.name) for each in fields(Traits)}
    columns |= {name: getattr(history, name) for name in ("stars", "seen", "liked", "hidden", "wanted", "times")}
    return {
        "records": list(diarist.profile.records.items()),
        "links": (dict(links.row_of), dict(links.record_at), list(links.pending.items()), dict(links.maybe_seen)),
        "in order": list(cache.records),
        "columns": {name: (column.dtype, repr(column.tolist())) for name, column in columns.items()},
        "diary": list(cache.diary),
    }


def check_against_the_records(diarist, cache):
    """Work everything out the slow way, one record at a time."""
    records, history, library = list(diarist.linked.records), cache.history, diarist.library
    assert [each.id for each in records] == sorted(diarist.profile.records)
    claims = defaultdict(list)
    for each in records:
        if each.correction != KEEP_OWN and (row := match(library.catalogue, each.intended_film).row) is not None:
            claims[row].append(
                (not each.intended_film.imdb, each.intended_film.year != library.traits.year[row], each.id)
            )
    row_of = {min(claimed)[-1]: row for row, claimed in claims.items()}
    assert history.films.row.tolist() == [row_of.get(each.id, -1) for each in records]
    recorded = Traits.of([each.intended_film for each in records])
    for name in FILM_TRAITS:
        listed = [getattr(library.traits, name)[row] if row >= 0 else 0 for row in history.films.row]
        expected = [known or own for known, own in zip(listed, getattr(recorded, name), strict=True)]
        assert list(getattr(history.films, name)) == expected
    for column, name in (("seen", "watched"), ("liked", "liked"), ("hidden", "hidden"), ("wanted", "wanted")):
        assert getattr(history, column).tolist() == [getattr(each, name) for each in records]
    np.testing.assert_array_equal(history.stars, [each.stars or np.nan for each in records])
    latest = np.array([max(each.last_viewed or "", each.rated_at or "") for each in records], "datetime64[s]")
    np.testing.assert_array_equal(history.times, np.where(np.isnat(latest), np.nan, latest.astype(np.int64)))
    entries = [(each, viewing) for each in records for viewing in each.viewings]
    entries.sort(key=lambda entry: (entry[1].date or "", entry[1].id), reverse=True)
    assert [(entry.record, entry.viewing) for entry in cache.diary] == entries


@examples(40)
@given(st.lists(st.lists(actions, min_size=1, max_size=3), max_size=10), st.booleans())
def test_catching_up_equals_a_fresh_reading(starter, rounds, store_links):
    diarist = Diarist(starter.library, Profile.unsaved("someone"), store_links)
    watcher = window_on(diarist.profile, starter.library, store_links=False)
    cache, watchers_cache = HistoryCache(diarist.linked), HistoryCache(watcher.linked)
    for steps in rounds:
        handed_out = cache.records, cache.diary
        contents = list(map(list, handed_out))
        for action in steps:
            act(diarist, action)
        watcher.profile.refresh()
        fresh = window_on(diarist.profile, starter.library, store_links=False)
        expected = state(fresh, HistoryCache(fresh.linked))
        assert state(diarist, cache) == expected
        assert state(watcher, watchers_cache) == expected
        assert list(map(list, handed_out)) == contents
        check_against_the_records(diarist, cache)


def test_a_record_that_undo_brings_back_returns_to_its_place(starter):
    diarist = unsaved(starter)
    cache = HistoryCache(diarist.linked)
    for title in ("Home movie (2020)", "Heat (1995)"):
        diarist.edits.log(diarist.finder.exactly(title, new=True), Viewing("2024-01-01"))
    diarist.edits.forget(diarist.finder.exactly("Home movie (2020)"))
    assert [each.id for each in cache.records] == [2]
    diarist.profile.undo()
    assert list(diarist.profile.records) == [each.id for each in cache.records] == [1, 2]


def test_rating_and_listing_build_only_the_records_that_they_need(diarist, home, starter, monkeypatch):
    with diarist.profile.change("Added"):
        for number in range(50):
            film = writes.add_film(
                diarist.profile.db, Film(f"Home movie {number}", 2020), correction=details_json(KEEP_OWN)
            )
            writes.add_viewing(diarist.profile.db, film, Viewing(f"{1970 + number}-01-01"))
    assert not diarist.linked.links.row_of
    built, build = [], rows._record
    monkeypatch.setattr(rows, "_record", lambda row, viewings: built.append(row[0]) or build(row, viewings))
    with closing(Diarist(starter.library, ProfileManager(home).open())) as other:
        cache = HistoryCache(other.linked)
        other.edits.rate(other.finder.exactly("Home movie 7 (2020)"), 4)
        assert (np.nansum(cache.history.stars), cache.diary[0].viewing.date) == (4, "2019-01-01")
    assert set(built) == {8, 50}


def test_a_record_is_as_it_was_read_until_the_next_refresh(diarist, home, starter):
    diarist.edits.rate(diarist.finder.exactly("heat"), 4)
    with closing(Diarist(starter.library, ProfileManager(home).open())) as other:
        diarist.edits.rate(diarist.finder.exactly("heat"), 2)
        assert other.profile.records[1].stars == 4
        other.profile.refresh()
        assert other.profile.records[1].stars == 2


@pytest.mark.parametrize(
    "garble",
    [
        "UPDATE films SET facts = '{\"title\": '",
        "UPDATE films SET facts = replace(facts, 'year', 'yeer')",
        "UPDATE films SET correction = '7'",
        "UPDATE viewings SET tags = '['",
    ],
)
def test_a_garbled_entry_stops_even_a_command_about_another_film(run, refused, home, garble):
    run("log", "heat")
    path = home.profiles / "diary-default.sqlite"
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(garble)
    before = path.read_bytes()
    assert "is damaged" in refused("rate", "alien", 4)
    assert path.read_bytes() == before


_WORDS = "The A Rocky II 2 two Part Vol. Doctor Dr. Léon ★ & or : - / Monty Python's L' (Ami, L') 千尋 ten 10"
_PIECES = _WORDS.split()
titles = st.lists(st.sampled_from([*_PIECES, "", "word " * 15]), min_size=1, max_size=6).map(" ".join).filter(str.strip)


@examples(60)
@given(st.lists(st.tuples(titles, st.lists(titles, max_size=1)), min_size=1, max_size=6), titles)
def test_an_own_film_is_found_by_every_name_that_a_full_index_knows(starter, named, typed):
    diarist = unsaved(starter)
    with diarist.profile.change("Added"):
        for title, others in named:
            writes.add_film(
                diarist.profile.db, Film(title, other_titles=tuple(others)), correction=details_json(KEEP_OWN)
            )
    films = [diarist.linked.film(each) for each in diarist.linked.records]
    index = TitleIndex(index_arrays(films))
    # The key of a part that is all symbols is in hexadecimal, which nobody types.
    asked = [typed, *(key.decode() for key in index.keys if key.strip(b"0123456789abcdef"))]
    asked += [each for film in films for each in (film.title, " ".join(words(film.title)), *title_parts(film.title))]
    for title in asked:
        expected = [(films[row], kind) for row, kind in index.films_named(title).items()]
        assert OwnFilms(diarist.linked).named(title) == expected
