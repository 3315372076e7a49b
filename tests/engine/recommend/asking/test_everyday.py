"""Everyday requests: moods, who is watching, languages, credits, awards and fame."""

from contextlib import closing, suppress

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import index_facts
from engine.home import Home
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.query.model import QueryError
from engine.query.parsing import parse_query
from engine.recommend.asking.interpretation import PartRole
from engine.recommend.asking.moods import all_moods, mood_scores
from engine.recommend.asking.vocabulary import read_table
from engine.recommend.filters import Filters
from engine.session.app_context import AppContext
from tests.support import ROOT, copy_home
from tui.cli.root import matinee

AMERICAN = {"countries": ("United States",), "languages": ("English",)}
KUROSAWA = {"directors": ("Akira Kurosawa",), "countries": ("Japan",), "languages": ("Japanese", "English")}
PIXAR = {"studios": ("Pixar Animation Studios",), "certificate": "G", **AMERICAN}
FACTS = (
    *(Facts(imdb, **PIXAR) for imdb in (114709, 120363, 120623, 198781, 266543)),
    *(Facts(imdb, **KUROSAWA) for imdb in (42876, 47478, 55630, 89881)),
    Facts(73195, certificate="PG", composers=("John Williams",), **AMERICAN),  # Jaws
    Facts(62622, certificate="G", **AMERICAN),  # 2001
    Facts(80339, certificate="PG", **AMERICAN),  # Airplane!
    Facts(2294629, certificate="PG", genres=("Family",), **AMERICAN),  # Frozen, which MovieLens does not call Children
    Facts(126029, certificate="PG", **AMERICAN),  # Shrek
    Facts(107290, certificate="PG-13", composers=("John Williams",), **AMERICAN),  # Jurassic Park
    Facts(110357, certificate="R"),  # The Lion King, to show that a certificate outweighs a genre
    Facts(116282, cinematographers=("Roger Deakins",), awards=("Academy Award for Best Actress",), **AMERICAN),  # Fargo
    Facts(268126, writers=("Charlie Kaufman",), awards=("Academy Award for Best Supporting Actress",)),  # Adaptation
    Facts(113277, writers=("Charlie Patton Kaufman",)),  # Heat, for a namesake
    Facts(107822, women_directors=("Jane Campion",), awards=("Palme d'Or",)),  # The Piano
    Facts(317248, countries=("Brazil", "France"), languages=("Portuguese",)),  # City of God
    Facts(91530, countries=("Argentina", "United States"), languages=("English",)),  # The Mission
    Facts(53198, directors=("François Truffaut",), countries=("France",), languages=("French",)),  # The 400 Blows
    Facts(80610, directors=("François Truffaut",), countries=("France",), languages=("French",)),  # The Last Metro
)


@pytest.fixture(scope="module")
def asker(compiled, tmp_path_factory):
    """A session that no test changes."""
    home = Home(tmp_path_factory.mktemp("everyday") / "home")
    copy_home(compiled, home.folder)
    FactStore(home.facts).merge(FACTS)
    index_facts(home, ActiveLibrary(home).open())
    with closing(AppContext(home)) as context:
        context.refresh_library()
        yield context.session


def picks(session, text, n=10):
    return session.recommendations.picks(n, Filters(parse_query(text)))


def titles(session, text, n=10):
    return {film.title for film in picks(session, text, n)}


def reading(session, text):
    return session.query_explainer.interpret(parse_query(text), for_picks=True)


def test_how_requests_are_read(asker):
    expected = {
        "I want to cry": "sad",
        "I'm sad": "uplifting",
        "something sad": "sad",
        "keep us on the edge of our seats": "tense",
        "I'm exhausted, western": "light · western",
        "nothing sad or scary": "not sad · light · not scary",
        "no gore and funny": "not gory · funny",
        "a hilarous comdey": "funny · comedy",
        "something frightsome": "scary (for “frightsome”)",
        "jangle my fingernails": "tense (for “jangle my fingernails”)",
        "I want my socks knocked off": "epic",
        "adrenaline rush": "exciting",
        "my wife hates violence": "“my wife” (left out) · not violent · cosy",
        "something that won't give me nightmares": "not scary · light",
        "a twist I won't see coming": "twisty",
        "I can't stand musicals": "no Musical",
        "nothing sad, no subtitles": "not sad · light · in English",
        "live action for a 6 year old": "no Animation · suitable for age 6",
        "comedy or horror": "Comedy or Horror",
        "somthing funy": "funny",
        "undrrated": "low fame · acclaimed",
        "a western from this century": "western · from 2000",
        "edited by thelma schoonmaker": "“edited by thelma schoonmaker” (not understood)",
        "not for kids": "not suitable for age 7",
        "scary, for a 9 year old": "halloween (for “scary”) · suitable for age 9",
        "it's been a brutal week": "uplifting (for “brutal week”)",
        "rip my heart out of my chest": "sad",
        "a western my sister would love": "western · “my sister would love” (left out)",
        "surprise me": "",
        "a horror film a 12 year old can handle": "horror · suitable for age 12",
        "my twins are in kindergarten": "suitable for age 6",
        "for under 5s": "suitable for age 3",
        "he's a 5 year old who scares easily": "suitable for age 5 · not scary · not dark · light",
        "make me flummoxed": "“flummoxed” (not understood)",
        "cosy, with my wife": "cosy · “with my wife” (left out)",
        "scary movie": "scary",
        "Scary Movie": "Scary Movie (2000)",
        "dark comedy": "sardonic",
        "for my kids": "suitable for age 7",
        "my kids are nine and 12": "suitable for age 9",
        "for a 4-year-old and a 10 year old": "suitable for age 4",
        "the kids are asleep, horror": "horror",
        "nothing R rated": "suitable for age 13",
        "with my parents": "suitable for age 13 · not sexy · not crude",
        "I can't be bothered with subtitles": "in English",
        "subtitles are fine, war": "war",
        "not foreign": "not subtitled",
        "western, not european": "western · not from Europe",
        "western in any language but English": "western · not in English",
        "any language other than french": "not in French",
        "anything except english": "not in English",
        "any genre but horror": "no Horror",
        "any decade but the 80s": "not 1980-1989",
        "any western but funny": "western · funny",
    }
    assert {text: str(reading(asker, text)) for text in expected} == expected


LONG = "We have been through most of the well known cartoons by now, and it is going to rain for the whole weekend, so "
AGES = {
    1: ("18 month old",),
    3: ("my 3-year-old and her 9-year-old brother", "my toddler and a 9 year old", "a film for a baby"),
    4: ("kids 4 and 6", "my son just turned 4", "my eldest is 12 and my youngest is four"),
    5: ("for a 5 and a half year old", "the one with a dog, for my 5 year old", "how about one a 5 year old can see"),
    6: (
        "dinosaurs 6 year old",
        "six year old boy who loves dinosaurs",
        "nothing too scary, she's only 6",
        "my boys are 6 and 9",
        "kindergarten",
        "for primary school",
    ),
    7: (
        "7 y/o",
        "year 3 class",
        "for second graders",
        "a class of second graders",
        "2nd and 3rd graders",
        "nothing my kids would find scary",
        "nothing sad for my kids",
        "for grandma and the grandchildren",
    ),
    8: (
        LONG + "what else is there for my daughter who is eight years old and loves horses",
        LONG + "what else is there that would be good for my third grade class",
        "3rd grade",
        "year 4",
        "my kids are in grade 3",
    ),
    11: ("middle schoolers", "my kids are in middle school"),
    12: ("suitable for 12+", "a horror film a 12 year old can handle"),
    13: ("nothing that would make my mum blush",),
    None: (
        "about a 6 year old spy",
        "12 year old assassin",
        "film about a boy who is 12",
        "for 2 people",
        "a film about school",
        "about eighth graders",
        "set in a middle school",
        "high school comedy",
        "kindergarten cop",
        LONG * 2 + "I was 8",
    ),
}


@pytest.mark.parametrize("age", AGES)
def test_the_youngest_viewers_age_is_found(asker, age):
    def ages(text):
        return [part.label for part in reading(asker, text).parts if "for age" in part.label]

    expected = [f"suitable for age {age}"] if age else []
    assert {text: ages(text) for text in AGES[age]} == dict.fromkeys(AGES[age], expected)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            (
                "written by charlie kaufman",
                "charlie kaufman",
                'writer:"charlie kaufman"',
                "scripts by charlie kaufman",
                "charlie kaufman as a writer",
            ),
            {"Adaptation"},
        ),
        (
            (
                "shot by deakins",
                "cinematography by Roger Deakins",
                "camera:deakins",
                "deakins",
                "the cinematographer is deakins",
            ),
            {"Fargo"},
        ),
        (
            ("a john williams score", "music:williams", "john williams wrote the score", "music composed by williams"),
            {"Jaws", "Jurassic Park"},
        ),
        (("music by Nobody Atall",), set()),
        (("directed by women", "from a female filmmaker", "palme d'or winners", "won:cannes"), {"The Piano"}),
        (("won the oscar for best actress", "best actress winners"), {"Fargo"}),
        (("oscar winners", "won:oscar"), {"Fargo", "Adaptation"}),
        (("south american cinema", "in portuguese", "a film from brazil"), {"City of God"}),
        (("country:southamerica",), {"City of God", "The Mission"}),
        (
            (
                "early kurosawa",
                "kurosawa when he was starting out",
                "the start of kurosawa's career",
                "kurosawa, from his early years",
            ),
            {"Rashomon", "Seven Samurai"},
        ),
        (
            (
                "kurosawa's later work",
                "late-period kurosawa",
                "kurosawa's last films",
                "kurosawa at the end of his life",
            ),
            {"Yojimbo", "Ran"},
        ),
        (("kurosawa's last film", "the final film of akira kurosawa"), {"Ran"}),
        (("kurosawa's debut",), {"Rashomon"}),
        (("directed by John Zzyzx",), set()),
        (("from the composer of Jaws",), {"Jaws", "Jurassic Park"}),
        (("french new wave", "nouvelle vague"), {"The 400 Blows"}),
        (("pixar from 2001", "studio:pixar year:2001"), {"Monsters, Inc."}),
    ],
)
def test_phrases_and_terms_find_their_films(asker, texts, expected):
    assert {text: titles(asker, text) for text in texts} == dict.fromkeys(texts, expected)


def test_what_is_not_known_is_said(asker):
    assert "Nominations are not known" in reading(asker, "oscar nominated").hint
    assert "No film is known to match “won Bafta”" in reading(asker, "bafta winners").hint
    assert "No film matches all of these words" in reading(asker, "chicken samurai").hint


@pytest.mark.parametrize("text", ["catch me if", "life after divorce", "I want to see dinosaurs", "a man who died"])
def test_subjects_and_titles_are_not_moods(asker, text):
    assert {part.role for part in reading(asker, text).parts} <= {PartRole.WORDS, PartRole.UNKNOWN}


def test_subtitles_depend_on_the_main_language(asker):
    english, foreign = titles(asker, "no subtitles", 50), titles(asker, "not in english", 50)
    assert "Fargo" in english and "Ran" in foreign and not english & foreign


@pytest.mark.parametrize(
    ("age", "expected"),
    [
        (3, {"Toy Story"}),
        (7, {"Toy Story", "Shrek", "Mary Poppins"}),
        (11, {"Toy Story", "Shrek", "Mary Poppins", "2001: A Space Odyssey"}),
        (13, {"Toy Story", "Shrek", "Mary Poppins", "2001: A Space Odyssey", "Jaws", "Jurassic Park"}),
    ],
)
def test_an_age_is_strict(asker, age, expected):
    unsuitable = {"The Lion King", "Pulp Fiction", "Gremlins", "Akira"}
    watched = {"Toy Story", "Shrek", "Mary Poppins", "2001: A Space Odyssey", "Jaws", "Jurassic Park"} | unsuitable
    assert titles(asker, f"age:{age}", 2000) & watched == expected
    assert "Certificates are incomplete" in reading(asker, f"age:{age}").hint


def test_a_certificate_is_read_with_the_genres_and_the_year(asker):
    assert "Frozen" in titles(asker, "age:6", 2000)
    assert "Airplane!" in titles(asker, "age:13", 2000) - titles(asker, "age:12", 2000)


def test_moods_choose_and_rule_out_films(asker):
    assert all("Horror" in film.genres and "Comedy" not in film.genres for film in picks(asker, "scare me"))
    assert not any({"Horror", "War"} & set(film.genres) for film in picks(asker, "cheer me up"))
    assert not any("Cry" in title for title in titles(asker, "I want to cry"))
    assert all("Sci-Fi" in film.genres for film in picks(asker, "funny sci-fi"))
    assert not titles(asker, "scare me") & titles(asker, "horror, nothing scary", 50)
    assert not titles(asker, "underrated sci-fi", 50) & {"The Martian", "Mad Max: Fury Road"}
    assert not titles(asker, "hidden gem") & titles(asker, "fame:high", 2000)


def test_stored_mood_scores_equal_those_computed_on_demand(with_facts):
    library = ActiveLibrary(with_facts).open()
    assert set(library.fact_index.moods) == {mood.key for mood in all_moods().values()}
    stored = mood_scores(library.fact_index, library.traits.genres, all_moods()["tense"])
    library.fact_index.moods.clear()
    assert (mood_scores(library.fact_index, library.traits.genres, all_moods()["tense"]) == stored).all()


def test_the_tables_agree_with_the_manual_and_the_parser():
    manual = (ROOT / "docs/reference/queries.md").read_text("utf-8")
    assert all(f"`{name}`" in manual for name in all_moods())
    assert all(name in all_moods() for mood in all_moods().values() for name in (*mood.instead, *mood.for_children))
    assert not any(
        parse_query(phrase["means"].replace("\\1", "7")).words for phrase in read_table("requests")["phrase"]
    )


def test_missing_facts_are_named(context):
    session = context.session
    for text in ("directed by women", "written by Charlie Kaufman", "african cinema", "studio:a24"):
        with pytest.raises(QueryError, match="matinee data get facts"):
            picks(session, text)
    with pytest.raises(QueryError, match="matinee data get imdb"):
        picks(session, "directed by kubrick")
    found = reading(session, "tense, no subtitles")
    assert str(found) == "tense · in English (not applied)" and "data get facts" in found.hint
    assert picks(session, "tense, no subtitles") == picks(session, "tense")
    assert all("Children" in film.genres for film in picks(session, "for a 7 year old"))
    assert "No certificates are known" in reading(session, "for a 7 year old").hint


@pytest.mark.parametrize("term", ["mood:qzx", "fame:qzx", "age:x"])
def test_an_unknown_value_is_an_error(asker, term):
    with pytest.raises(QueryError):
        picks(asker, term)


def test_moods_rank_the_watchlist_tonight_and_movie_night(session, context, run):
    for title in ("The Exorcist", "Notting Hill", "Platoon", "Cry-Baby (1990)", "Toy Story"):
        session.edits.mark(session.film_named(title), "wanted", True)

    def wanted(text):
        return [record.film.title for record in session.browsing.watchlist(Filters(parse_query(text)))]

    assert wanted("scare me") == wanted("mood:scary") == ["The Exorcist"]
    assert wanted("first date")[0] == "Notting Hill" and wanted("for my kids") == ["Toy Story"]
    assert wanted("cry")[-1] == "Cry-Baby" and wanted("plat") == ["Platoon"]
    assert run("tonight", "scare me", "--json")["title"] == "The Exorcist"
    context.movie_night.add_guest("Guest")
    context.movie_night.choose(0)
    assert all("Horror" in film.genres for film in context.movie_night.films(5, Filters(parse_query("scare me"))))


def test_commands_that_take_a_request_say_how_they_read_it(run):
    run("watchlist", "add", "Toy Story")
    run("profile", "add", "Sam")
    for command in ("tonight", "watchlist list", "tonight --with Sam", "night films --with Sam"):
        result = CliRunner().invoke(matinee, [*command.split(), "for my kids"])
        assert (
            "Read as: suitable for age 7\nNo certificates are known" in result.stderr and "Read as" not in result.stdout
        )


def test_a_favourite_to_rewatch(session, run):
    for title, stars in {"The Exorcist": 5, "Notting Hill": 4, "Platoon": 2}.items():
        session.edits.rate(session.film_named(title), stars)
    assert titles(session, "a favourite to rewatch") == {"The Exorcist", "Notting Hill"}
    assert run("tonight", "something scary to watch again", "--json")["title"] == "The Exorcist"


def test_the_diary_and_bulk_changes_stay_literal(with_facts, run):
    run("log", "Platoon", "--note", "Our first date")
    run("log", "Notting Hill")
    assert [each["title"] for each in run("diary", "list", "first date", "--json")] == ["Platoon"]
    assert [each["title"] for each in run("diary", "list", "mood:date-night", "--json")] == ["Notting Hill"]
    assert run("diary", "list", "cosy", "--json") == []


def test_terms_and_names_complete(asker):
    complete = asker.query_explainer.completions
    expected = {
        "war moo": "war mood:",
        "-mood:cos": "-mood:cosy",
        "by:kuro": 'by:"Akira Kurosawa"',
        'camera:"roger d': 'camera:"Roger Deakins"',
        "is:woman": "is:woman-directed",
        "genre:wes": "genre:Western",
        "mood:cosy": "",
        "by:deak": "",
        "mood:cos ": "",
    }
    assert {text: complete(text).text for text in expected} == expected
    assert complete("fame:").choices == ("low", "medium", "high")


PIECES = (
    "no not or and my kids are 5 7yo early late kurosawa by written music score make me cry sad I'm mood: won: , - ½"
)


@settings(max_examples=80)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=7).map(" ".join), st.booleans())
def test_any_request_gives_films_or_a_query_error(asker, text, typing):
    with suppress(QueryError):
        query = parse_query(text, typing=typing)
        films = asker.recommendations.picks(3, Filters(query))
        assert all(match.found for film in films for match in asker.query_explainer.match_reasons(film, query))
        assert all(query.text_at(part.span) for part in asker.query_explainer.interpret(query).parts)
    assert all(asker.query_explainer.completions(text).choices)
