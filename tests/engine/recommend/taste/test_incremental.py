"""A scorer that is updated from the previous one gives the same answers as a new one."""

from dataclasses import fields, replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.traits import Traits
from engine.recommend.interface import History
from engine.recommend.taste import incremental
from engine.recommend.taste.incremental import Changes, SharedRows
from engine.recommend.taste.method import Taste
from engine.recommend.taste.settings import LIST, WITH_VOTES, WITHOUT_VOTES
from engine.recommend.taste.stars_features import FeatureBuilder
from tests.support import examples

MARKS = ("stars", "seen", "liked", "hidden", "wanted", "times")


def random_history(library, size, rng, dated=0.7):
    """Mostly well-known films, some of them own films, with every kind of mark."""
    films = library.traits.take(np.argsort(-library.counts)[rng.integers(2500, size=size)])
    films.row[rng.random(size) < 0.1] = -1
    films.director[:] = rng.integers(30, size=size)
    films.imdb_score[:] = rng.choice([0, 5.5, 8], size)
    stars = np.where(rng.random(size) < 0.7, rng.integers(1, 11, size) / 2, np.nan).astype(np.float32)
    return History(
        films=films,
        stars=stars,
        seen=np.isfinite(stars) | (rng.random(size) < 0.5),
        liked=rng.random(size) < 0.1,
        hidden=rng.random(size) < 0.05,
        wanted=rng.random(size) < 0.1,
        times=np.where(rng.random(size) < dated, 1e9 + 86_400 * rng.integers(3000, size=size), np.nan),
        title=str,
    )


def joined(first, second):
    def joined_texts(one, other, names):
        return {name: np.append(getattr(one, name), getattr(other, name)) for name in names}

    films = Traits(**joined_texts(first.films, second.films, [column.name for column in fields(Traits)]))
    return History(films=films, title=str, **joined_texts(first, second, MARKS))


def edited(history, edit, library, rng, most=3):
    size, count = len(history), int(rng.integers(1, most + 1))
    chosen, others = rng.permutation(size)[:count], random_history(library, count, rng)
    if edit == "append":
        return joined(history, replace(others, times=others.times + 1e9))
    if edit == "remove":
        return history.without(chosen)
    if edit == "insert":
        return joined(history, others).take(np.insert(np.arange(size), rng.integers(size + 1), size))
    if edit == "shuffle":
        return history.take(rng.permutation(size))
    if edit == "clear":
        return history.take(chosen)
    changed = history.take(np.arange(size))
    if edit == "mark":
        for name in MARKS:
            getattr(changed, name)[chosen] = getattr(others, name)[: len(chosen)]
    else:
        getattr(changed.films, edit)[chosen] = getattr(others.films, edit)[: len(chosen)]
    return changed


def assert_same_answers(reused, fresh, library):
    everything = np.ones(len(library), bool)
    top = library.traits.take(fresh.rank(everything, 20))
    films = replace(top, director=np.arange(20, dtype=np.uint32))
    assert reused.estimate(films).stars == pytest.approx(fresh.estimate(films).stars, abs=2e-4)
    assert reused.scores(films) == pytest.approx(fresh.scores(films), abs=5e-4)
    assert reused.signals.rough(library.traits) == pytest.approx(fresh.signals.rough(library.traits), abs=5e-4)
    # Films whose scores differ only by rounding may swap places.
    assert fresh.scores(library.traits.take(reused.rank(everything, 20))) == pytest.approx(fresh.scores(top), abs=1e-3)
    for film in (top.take([0]), replace(films.take([3]), row=np.array([-1], np.int32))):
        assert reused.reasons(film) == fresh.reasons(film)


EDITS = ["append", "remove", "insert", "mark", "shuffle", "clear", *(column.name for column in fields(Traits))]


@examples(15)
@given(
    st.integers(0, 2**32),
    st.sampled_from([WITH_VOTES, WITHOUT_VOTES]),
    st.sampled_from([0, 3, 40, 1500]),
    st.sampled_from([0, 0.3, 1]),
    st.lists(st.lists(st.sampled_from(EDITS), max_size=2), min_size=1, max_size=4),
)
def test_after_any_edits_a_reused_scorer_equals_a_fresh_one(starter, seed, blends, size, dated, steps):
    library, taste, rng = starter.library, Taste(starter.library), np.random.default_rng(seed)
    taste.blends = blends
    history = random_history(library, size, rng, dated)
    scorer = taste.scorer(history)
    for edits in steps:
        # Some scorers are replaced before they have made a list.
        if rng.random() < 0.8:
            scorer.rank(np.ones(len(library), bool), 1)
        for edit in edits:
            history = edited(history, edit, library, rng)
        scorer = taste.scorer(history, previous=scorer)
    assert_same_answers(scorer, taste.scorer(history), library)


def test_rounding_does_not_pile_up_and_the_previous_scorer_is_left_as_it_was(starter):
    library, taste, rng = starter.library, starter.taste, np.random.default_rng(0)
    history = start = random_history(library, 1500, rng)
    scorer = first = taste.scorer(history)
    for edit in rng.choice(["append", "remove", "mark"], 200):
        scorer.rank(np.ones(len(library), bool), 1)
        history = edited(history, edit, library, rng)
        scorer = taste.scorer(history, previous=scorer)
    assert_same_answers(scorer, taste.scorer(history), library)
    assert_same_answers(first, taste.scorer(start), library)


@pytest.mark.parametrize("edit", ["append", "remove", "mark"])
def test_one_edit_reads_only_a_few_films_again(starter, monkeypatch, edit):
    library, rng, read = starter.library, np.random.default_rng(0), []
    everything, history = np.ones(len(library), bool), random_history(library, 2000, rng)
    previous = starter.taste.scorer(history)
    previous.rank(everything, 10)
    build_features, weighted_rows = FeatureBuilder.build_features, incremental.weighted_rows

    def counting_describe(builder, films):
        read.append(len(films))
        return build_features(builder, films)

    def counting_rows(weights, table, rows):
        read.append(len(rows))
        return weighted_rows(weights, table, rows)

    monkeypatch.setattr(FeatureBuilder, "build_features", counting_describe)
    monkeypatch.setattr(incremental, "weighted_rows", counting_rows)
    starter.taste.scorer(edited(history, edit, library, rng, most=1), previous).rank(everything, 10)
    assert 0 < sum(read) < LIST.candidates + 40


def test_a_scorer_of_another_model_is_not_reused(starter):
    library = starter.library
    history, films = random_history(library, 50, np.random.default_rng(0)), library.traits.take(np.arange(20))
    other = Taste(library)
    other.stars.centre = other.stars.centre + 1
    expected = starter.taste.scorer(history).estimate(films).stars
    assert np.array_equal(starter.taste.scorer(history, other.scorer(history)).estimate(films).stars, expected)


@given(st.lists(st.integers(0, 2), max_size=8), st.lists(st.integers(0, 2), max_size=8))
def test_changes_account_for_every_entry_once(before, now):
    before, now = np.array(before), np.array(now)
    changes = Changes.between([before], [now])
    kept = changes.sources >= 0
    assert sorted([*changes.sources[kept], *changes.gone]) == list(range(len(before)))
    assert np.array_equal(before[changes.sources[kept]], now[kept])
    assert np.array_equal(changes.added, np.flatnonzero(~kept))


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=12), min_size=2, max_size=8), st.integers(0, 6))
def test_shared_rows_equal_the_table_they_represent(lists, most_added):
    table, vector = np.arange(18.0).reshape(6, 3), np.array([1, 10, 100])
    rows = SharedRows.of(table[lists[0]])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(incremental, "_MOST_ADDED", most_added)
        for before, now in pairwise(map(np.array, lists)):
            changes = Changes.between([before], [now])
            rows = rows.after(changes, table[now[changes.added]])
            assert np.array_equal(rows.take(slice(None)), table[now])
            assert np.array_equal(rows.whole(), table[now])
            assert np.array_equal(rows.times(vector), table[now] @ vector)
            assert len(rows.added) <= most_added
