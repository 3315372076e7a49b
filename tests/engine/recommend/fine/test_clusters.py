import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.build.compiler.compile import compile_contents
from engine.catalogue.genres import genre_bits
from engine.library.library import Library
from engine.progress import silent
from engine.recommend.filters import FineKey
from engine.recommend.fine.clusters import NO_CLUSTER
from engine.recommend.fine.wording import NameWord, WordRole, go_together, name_text, word_for
from engine.recommend.recommender import Methods
from tests.support import ROOT, write_movielens


def listed(run):
    return run("clusters", "--fine", "--json")["clusters"]


def test_the_starter_has_dozens_of_clusters_with_distinct_names_and_three_films_each(run):
    clusters = listed(run)
    assert len({each["name"] for each in clusters}) == len(clusters) > 30
    assert len({film["imdb"] for each in clusters for film in each["films"]}) == 3 * len(clusters)
    assert {each["standing"] for each in clusters} == {"other"}
    assert clusters[0]["films"][0]["title"] in run("clusters", "--fine")


def test_a_decade_or_a_genre_in_a_name_is_true_of_every_film_in_the_cluster(starter):
    library, fine = starter.library, starter.library.fact_index.fine
    decades = 0
    for number, name in enumerate(fine["names"].tolist()):
        if found := re.search(r"(?:^| )(\d0)s ", name):
            decades += 1
            is_true = library.traits.year // 10 == 190 + int(found[1]) // 10
            assert is_true[fine["labels"] == number].all(), name
        if name.lower().endswith("romantic comedies"):
            both = genre_bits(["Romance", "Comedy"])
            assert (library.traits.genres[fine["labels"] == number] & both == both).all(), name
    assert decades >= 3


def test_nearly_every_film_that_a_few_people_rated_is_in_a_cluster(starter):
    library = starter.library
    assert (library.fact_index.fine["labels"][library.counts >= 5] != NO_CLUSTER).mean() > 0.95


def test_a_preview_has_the_very_same_clusters(starter):
    source = ROOT / "assets/starter"
    preview = Library(source, contents=compile_contents(source, silent, preview=True))
    for name, array in starter.library.fact_index.fine.items():
        assert np.array_equal(preview.fact_index.fine[name], array), name


def test_a_sheet_and_a_tiny_community_have_no_clusters_and_say_so(refused, small_edition):
    for data in (ROOT / "assets/survey.csv", small_edition):
        assert "too few films" in refused("clusters", "--fine", "--data", data)


def test_picks_come_from_a_fine_cluster_by_its_name_or_a_part_of_it(run, refused):
    picks = run("recommend", "--cluster", "documentaries", "--fine", "--json")
    assert picks
    assert all("Documentary" in film["genres"] for film in picks)
    assert run("recommend", "--cluster", "Documentarie", "--fine", "--json") == picks
    name = next(each["name"] for each in listed(run) if each["name"].startswith("90s"))
    assert run("recommend", "--cluster", name, "--json") == run("recommend", "--cluster", name, "--fine", "--json")
    assert "could be any of" in refused("recommend", "--cluster", "90s")
    assert "--fine" in refused("recommend", "--cluster", "no such thing")
    assert "--cluster" in refused("recommend", "--fine")
    assert "one of" in refused("clusters", "--fine", "--count", 3)


def test_what_is_rated_high_is_loved_and_what_is_untried_has_hardly_been_seen(run):
    liked, disliked = listed(run)[:2]
    for cluster, stars in ((liked, 5), (disliked, 2)):
        for film in cluster["films"]:
            run("rate", film["imdb"], stars)
    clusters = listed(run)
    assert [(each["name"], each["mean"]) for each in clusters if each["standing"] == "loved"] == [(liked["name"], 5)]
    untried = [each for each in clusters if each["standing"] == "untried"]
    assert untried
    assert all(each["seen"] == 0 and each["expected"] >= 3.5 for each in untried)
    assert run("clusters", "--fine").startswith("You love:")


def test_a_key_from_another_library_follows_its_typical_films(starter):
    fine = starter.fine
    key = fine.named("documentaries")
    assert fine.present([FineKey("Fact films", key.typical_imdb_ids), key, FineKey("Gone", (0, 10**12))]) == (key,)


def test_facts_name_a_cluster_and_bring_in_a_film_that_nobody_rated(run, home, starter, tmp_path):
    library = starter.library
    horror = [film for film in library.catalogue if "Horror" in film.genres and 1980 <= (film.year or 0) < 1990]
    unrated = next(film for film in library.catalogue if not library.counts[film.row] and film.genres == ("Drama",))
    facts = {"genres": ["Slasher Film"], "countries": ["Italy"], "languages": ["Italian"]}
    lines = [{"imdb": f"tt{film.imdb:07}", "title": film.title, **facts} for film in (*horror, unrated)]
    (tmp_path / "facts.jsonl").write_text("\n".join(map(json.dumps, lines)), "utf-8")
    run("data", "use", tmp_path / "facts.jsonl")
    fine = Methods(Library(home.libraries / library.folder.name)).fine
    keys = fine.called("slashers") + fine.called("italian")
    assert fine.films(keys)[[film.row for film in horror]].mean() > 2 / 3  # some are comedies or sci-fi first
    assert fine.films(keys)[unrated.row]


@pytest.mark.parametrize(
    ("labels", "others", "name"),
    [
        (["Slasher Film"], [NameWord(WordRole.ERA, "80s")], "80s slashers"),
        (["art house", "slow paced"], [NameWord(WordRole.ORIGIN, "Asian")], "Slow Asian arthouse"),
        (["Comedy", "Romance"], [], "Romantic comedies"),
        (["Family", "Animation"], [], "Animated family films"),
        (["World War II"], [], "WWII films"),
    ],
)
def test_words_in_a_name_have_the_right_order_and_form(labels, others, name):
    assert name_text([*(word_for(label, is_genre=True) for label in labels), *others]) == name


def test_a_personal_tag_is_never_used_in_a_name():
    assert word_for("ei muista", is_genre=False).role is WordRole.HIDDEN
    assert word_for("Film Based on a Novel", is_genre=True).role is WordRole.HIDDEN


@given(st.text(max_size=30), st.text(max_size=30))
def test_any_genre_from_outside_gives_a_printable_name_or_none(one, other):
    words = [word for label in (one, other) if (word := word_for(label, is_genre=True)).role is not WordRole.HIDDEN]
    if len(words) == 1 or (words and go_together(*words)):
        assert re.fullmatch(r"[A-Z][A-Za-z -]*", name_text(words))


def test_no_genre_cluster_is_called_other_films(run):
    for level in (2, 8, 16, 24, 40):
        names = [each["name"] for each in run("clusters", "--count", level, "--json")["clusters"]]
        assert not any("Other" in name for name in names)


@pytest.mark.parametrize("genres", [["Drama"], ["Drama", "Horror", "Comedy|Romance"]])
def test_films_with_no_years_or_tags_are_named_by_what_little_there_is(tmp_path, genres):
    films = [(number, f"Film {number}", genres[number % len(genres)], number) for number in range(1, 700)]
    contents = compile_contents(write_movielens(tmp_path / "bare", films), silent, preview=True)
    names = Library(tmp_path, contents=contents).fact_index.fine["names"].tolist()
    assert ("Horror" in names) == ("Horror" in genres)
    assert not any("recent" in name.lower() for name in names)
