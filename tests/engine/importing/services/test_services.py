"""The exports of Letterboxd, TMDB, MovieLens, Criticker and Trakt."""

import json

import pytest

from tests.engine.importing.support import SAMPLES
from tests.support import bring, exported, films


@pytest.mark.parametrize(
    ("name", "stars"),
    [("diary.csv", 4), ("tmdb.csv", 3), ("movielens.csv", 2.5), ("criticker.csv", 4.5), ("trakt.json", 3.5)],
)
def test_each_service_gives_the_persons_own_score(me, tmp_path, name, stars):
    bring(me, tmp_path / name, SAMPLES[name])
    assert (films(me)["Heat"]["stars"], films(me)["Heat"]["movielens"]) == (stars, 6)


def test_a_list_keeps_its_name_order_and_notes(me, tmp_path):
    bring(me, tmp_path / "list.csv", SAMPLES["list.csv"])
    assert exported(me)["lists"] == [{"name": "Best", "description": "Why", "ranked": False}]
    assert [(film["lists"], film["seen"]) for film in exported(me)["films"]] == [
        ([{"name": "Best", "position": 1, "note": "Top"}], False),
        ([{"name": "Best", "position": 2, "note": ""}], False),
    ]


def test_trakts_lists_are_lists_whatever_their_names(me, tmp_path):
    item = '[{"listed_at":"2020-01-01T12:00:00.000Z","type":"movie","movie":{"title":"Heat","year":1995}}]'
    (tmp_path / "trakt/lists").mkdir(parents=True)
    for name in ("lists-list-43-dads-favorites", "lists-list-44-halloween-watchlist-2019", "lists/list-45-worst-ever"):
        (tmp_path / f"trakt/{name}.json").write_text(item)
    index = [{"name": "Dad's favorites", "ids": {"trakt": 43}}, {"name": "Halloween 2019", "ids": {"trakt": 44}}]
    (tmp_path / "trakt/lists-lists.json").write_text(json.dumps(index))
    assert not bring(me, tmp_path / "trakt").remarks
    heat = films(me)["Heat"]
    assert {each["name"] for each in heat["lists"]} == {"Dad's favorites", "Halloween 2019", "worst-ever"}
    assert not (heat["liked"] or heat["watchlist"])
