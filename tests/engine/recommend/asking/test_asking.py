import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import index_facts, is_indexed
from engine.catalogue.film import Film
from engine.discover.filmmakers import FilmOrder
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.query.model import QueryError
from engine.query.parsing import parse_query
from engine.recommend.asking.interpretation import PartRole
from engine.recommend.asking.match_reasons import MatchedField, MatchReason
from engine.recommend.filters import Filters
from tests.support import ROOT, moves_an_open_file, needs_lazy_imports


def filters_for(text, **how):
    return Filters(parse_query(text, **how))


def titles(films):
    return [film.title for film in films]


def picks(session, text, n=10, **how):
    return titles(session.recommendations.picks(n, filters_for(text, **how)))


@pytest.fixture
def diary(session, run, context):
    run("log", "Heat (1995)", "--date", "2022-03-05", "--stars", "5", "--tag", "cinema", "--note", "Rainy evening")
    run("log", "Heat (1995)", "--date", "2023-01-01", "--stars", "4")
    run("log", "Groundhog Day", "--date", "2022-04-01", "--stars", "3")
    context.refresh_profiles()
    session.edits.rate(Film("Conclave", 2024, imdb=20215234), 4.5)
    return session


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("korean thriller", "Old Boy"),
        ("the one where a man relives the same day", "Groundhog Day"),
        ('by:"wong kar-wai"', "In the Mood For Love"),
        ("country:korean genre:neo-noir", "Old Boy"),
        ("heat", "Heat"),
    ],
)
def test_descriptions_find_their_film(session, text, first):
    assert picks(session, text)[0] == first


def test_exact_terms_filter(session):
    assert sorted(picks(session, "toni collette")) == sorted(picks(session, "with:collette")) == ["Muriel's Wedding", "The Sixth Sense"]  # fmt: skip
    assert picks(session, "toni collette, no horror") == ["Muriel's Wedding"]  # fmt: skip
    assert len(picks(session, "toni coll", typing=True)) == 2
    assert picks(session, "language:french") == picks(session, "qzxqzx") == []
    films = session.recommendations.picks(30, filters_for("funny science fiction 80s -genre:horror"))
    assert len(films) > 5 and all(1980 <= film.year < 1990 and "Horror" not in film.genres for film in films)


def test_an_example_and_a_word_both_count(session):
    plain, funny = (
        session.recommendations.picks(10, filters_for(text)) for text in ("like Heat", "like Heat but a comedy")
    )
    assert "Heat" not in titles(plain) and sum("Crime" in film.genres for film in plain) >= 6
    assert sum("Comedy" in film.genres for film in funny) > sum("Comedy" in film.genres for film in plain)
    assert picks(session, "like Heat but funnier") == picks(session, "like Heat but funny")
    reading = session.query_explainer.interpret(parse_query("like Heat but funny qzxqzx, 90s"))
    assert [part.role for part in reading.parts] == [
        PartRole.EXAMPLE,
        PartRole.MOOD,
        PartRole.UNKNOWN,
        PartRole.FILTER,
    ]
    assert str(reading) == "like Heat (1995) · funny · “qzxqzx” (not found) · 1990-1999"


def test_results_say_what_matched(session):
    found = session.query_explainer.match_reasons(
        session.film_named("Old Boy (2003)"), parse_query("korean prisoner by:park")
    )
    assert {MatchReason(MatchedField.DIRECTOR, ("Park Chan-wook",)), MatchReason(MatchedField.COUNTRY, ("South Korea",)), MatchReason(MatchedField.SYNOPSIS, ("“prisoner”",))} <= set(found)  # fmt: skip


def test_taste_orders_the_matching_films(session):
    def children():
        return sum("Children" in film.genres for film in session.recommendations.picks(15, filters_for("adventure")))

    rated = (
        session.recommendations.best_known(12, filters_for("genre:children")),
        session.recommendations.best_known(12, filters_for("genre:war")),
    )
    counts = []
    for stars in ((5, 1), (1, 5)):
        for films, given_stars in zip(rated, stars, strict=True):
            for film in films:
                session.edits.rate(film, given_stars)
        counts.append(children())
    assert counts[0] > counts[1]


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("march 2022", ["2022-03-05"]),
        ("watched:2022 -tag:CINEMA", ["2022-04-01"]),
        ("stars:5", ["2022-03-05"]),
        ("rain", ["2022-03-05"]),
        ("weatherman", ["2022-04-01"]),
        ("al pacino -rainy", ["2023-01-01"]),
        ("like Goodfellas watched:2023", ["2023-01-01"]),
    ],
)
def test_a_query_filters_the_diary(diary, text, dates):
    assert [entry.viewing.date for entry in diary.browsing.viewings(filters_for(text))] == dates


def test_seen_films_come_only_when_asked_for_and_own_films_have_facts(diary):
    assert picks(diary, "with:pacino") == []
    assert picks(diary, "with:pacino is:seen") == picks(diary, "tag:cinema") == picks(diary, "is:rewatch") == ["Heat"]
    assert picks(diary, "stars:4.5") == ["Conclave"]
    for text in ("with:fiennes", "pope", "by:berger"):
        (record,) = diary.browsing.seen(filters_for(text))
        assert record.film.title == "Conclave"
    details = diary.recommendations.film_info(diary.film(record))
    assert (details.card.directors, details.facts.cast) == (("Edward Berger",), ("Ralph Fiennes",))
    diary.edits.rate(details.card.film, 4)
    assert "Berger" not in diary.export("json")["matinee.json"]


def test_every_ranking_takes_the_query(session, context):
    filters, alien = filters_for("vampire year:-1999"), session.film_named("Alien (1979)")
    context.movie_night.add_guest("Guest")
    context.movie_night.choose(0)
    recommendations = session.recommendations
    for films in (
        recommendations.similar(alien, 8, filters),
        recommendations.best_known(8, filters),
        context.movie_night.films(8, filters),
    ):
        assert all(film.year < 2000 for film in films) and any("Vampire" in title for title in titles(films))
    assert set(recommendations.questions(3, (), filters)) <= set(recommendations.picks(60, filters))


@pytest.mark.parametrize("term", ["genre:qzx", "like:qzxqzxqzx", "list:none"])
def test_an_unknown_value_is_an_error_only_once_it_is_fully_typed(session, term):
    with pytest.raises(QueryError) as raised:
        picks(session, f"war {term}")
    assert raised.value.span == (4, 4 + len(term))
    assert picks(session, f"war {term}", typing=True) == picks(session, "war")


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*['like', 'Heat', 'no', 'not', '-', 'by:', 'with:', 'genre:', 'theme:', 'country:', '-like:', 'title:', 'tag:', 'is:seen', '"', 'toni', 'collette', 'korean', '1995', 'the', '★', '千', 'h'], " ", " ", " "]), max_size=8).map("".join))  # fmt: skip
def test_any_typed_text_gives_results_or_a_query_error(session, text):
    with suppress(QueryError):
        filters = filters_for(text, typing=True)
        films = session.recommendations.picks(3, filters)
        assert len(set(films)) == len(films)
        assert all(
            match.found for film in films for match in session.query_explainer.match_reasons(film, filters.query)
        )
        assert all(part.label for part in session.query_explainer.interpret(filters.query).parts)
        assert not session.browsing.seen(filters)


def test_people_are_found_as_their_names_are_typed(diary):
    (found,) = diary.search("collette to", 10).people
    assert (found.name, found.jobs) == ("Toni Collette", (("actor", 2),))
    assert titles(diary.filmmakers.films(found.name, FilmOrder.NEWEST)) == ["The Sixth Sense", "Muriel's Wedding"]
    assert titles(diary.filmmakers.films("Michael Mann")) == ["Heat"]
    assert titles(diary.filmmakers.films("Ralph Fiennes")) == ["Conclave"]


@moves_an_open_file
def test_facts_are_used_as_they_arrive(home, context):
    session, library, store = context.session, ActiveLibrary(home).open(), FactStore(home.facts)
    heat = session.film_named("Heat (1995)")
    assert (
        is_indexed(home, library) and "data get facts" in session.query_explainer.interpret(parse_query("heist")).hint
    )
    for actor in ("Al Pacino", "Val Kilmer"):
        versions, before = [session.version], session.search("pacino", 5).people
        store.merge([Facts(heat.imdb, cast=(actor,))])
        context.refresh_library()
        versions.append(session.version)
        assert session.recommendations.film_info(heat).facts.cast == (actor,)
        assert not is_indexed(home, library) and session.search("pacino", 5).people == before
        index_facts(home, library)
        context.refresh_library()
        assert len({*versions, session.version}) == 3 and is_indexed(home, library)
        assert picks(session, actor) == ["Heat"]
    assert len(list(library.folder.glob("facts-*.bin"))) == 1
    store.remove()
    index_facts(home, library)
    assert is_indexed(home, library) and not (library.folder / "facts.json").exists()


def test_a_damaged_index_is_treated_as_missing(with_facts):
    library = ActiveLibrary(with_facts).open()
    next(library.folder.glob("facts-*.bin")).write_bytes(b"broken")
    assert not is_indexed(with_facts, library) and not library.fact_index.cast and library.fact_index.themes


@needs_lazy_imports
def test_asking_loads_no_heavy_library(with_facts):
    code = """
import sys
from tui.cli.root import matinee
for words in ("ask like Heat but korean", "show heat", "search pacino"):
    matinee(words.split(), standalone_mode=False)
sys.exit(" ".join({"pandas", "scipy", "sklearn"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr


def test_the_show_ask_and_search_commands(diary, run, refused):
    shown = run("show", "heat", "1995", "--json")
    assert (shown["cast"], shown["countries"], shown["stars"]) == (
        ["Al Pacino", "Robert De Niro"],
        ["United States"],
        4,
    )
    assert sorted(each["date"] for each in shown["viewings"]) == ["2022-03-05", "2023-01-01"]
    assert all(text in run("show", "heat") for text in ("bank robbers", "Michael Mann", "CC BY-SA", "Rainy evening"))
    assert "pixar" in run("show", "toy story", "--json")["themes"]
    (answer,) = run("ask", "toni", "collette", "-genre:horror", "-n5", "--json")
    assert (answer["title"], answer["because"]) == ("Muriel's Wedding", ["With Toni Collette"]) and answer["stars"] > 1
    assert "In the Mood" in run("ask", "by:wong kar-wai", "year:2000")
    assert "Muriel" in run("search", "toni collette")
    assert refused("ask", "war year:abc").endswith("  war year:abc\n      ^^^^^^^^\n")
