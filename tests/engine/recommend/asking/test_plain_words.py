import pytest

from engine.build.installed.active_library import ActiveLibrary
from engine.build.installed.indexing import index_facts
from engine.library.fact_store import FactStore
from engine.library.facts import Facts
from engine.query.model import QueryError
from engine.query.parsing import parse_query
from engine.recommend.filters import Filters


def picks(session, text, n=10):
    return session.recommendations.picks(n, Filters(parse_query(text)))


def interpret(session, text):
    return session.query_explainer.interpret(parse_query(text), for_picks=True)


def seen(session, text):
    return sorted(record.film.title for record in session.browsing.seen(Filters(parse_query(text))))


def rate(session, *titles):
    for title in titles:
        session.edits.rate(session.film_named(title), 4)


def test_negated_words_never_count_in_a_films_favour(session):
    expected = {
        "action without superheroes": "action · no superheroes",
        "no zombies, horror": "no zombies · horror",
        "no zombies horror": "no zombies · horror",
        "horror no sequels": "horror · no sequels",
        "crime no tarantino": "crime · no tarantino",
        "crime not by michael mann": "crime · not Michael Mann",
        "crime not directed by michael mann": "crime · not by Michael Mann",
        "drama not starring toni collette or al pacino": "drama · not with Toni Collette · not Al Pacino",
        "comedy not from the 80s": "comedy · not 1980-1989",
        "not like heat or jumanji": "not like Heat (1995) · not like Jumanji (1995)",
        "no horror or zombies": "no Horror · no zombies",
        "horror, no gore, zombies or vampires": "horror · not gory · no zombies · no vampires",
        "i don't want any zombies": "no zombies",
        "anything but horror": "no Horror",
        "thriller, not korean": "thriller · not from South Korea",
        "not genre:war": "no War",
        "no pesky superhero": "no superhero · “pesky” (left out)",
        "like No Country for Old Men": "like No Country for Old Men (2007)",
    }
    assert {text: str(interpret(session, text)) for text in expected} == expected
    assert not set(picks(session, "superhero", 5)) & set(picks(session, "action without superheroes", 50))
    assert not set(picks(session, "like heat")) & set(picks(session, "not like heat", 200))


def test_a_seen_film_that_fits_best_is_named(session, run):
    rate(session, "Heat (1995)", "Groundhog Day")
    for text, film in {
        "heat": "Heat (1995)",
        "with:pacino by:mann": "Heat (1995)",
        "the one where a man relives the same day": "Groundhog Day (1993)",
    }.items():
        assert interpret(session, text).hint.startswith(f"You have seen {film}, which fits best; is:seen shows it.")
        assert film not in [each.label for each in picks(session, text)]
        assert picks(session, f"{text} is:seen")[0].label == film
    assert not any("You have seen" in interpret(session, text).hint for text in ("crime", "heat is:seen", "jumanji"))


def test_a_title_is_followed_by_films_like_it(session):
    first, *others = picks(session, "heat", 6)
    assert first.title == "Heat" and set(others) <= set(picks(session, "like heat"))


@pytest.mark.parametrize("text", ["star wars", "star wars movies"])
def test_the_name_of_a_series_brings_its_films_first_and_is_not_a_genre(session, text):
    assert all(film.title.startswith("Star Wars") for film in picks(session, text, 6))


def test_a_title_is_followed_by_its_sequels_but_not_by_its_namesakes(session):
    assert {film.title for film in picks(session, "the godfather", 3)[1:]} == {
        "The Godfather: Part II",
        "The Godfather: Part III",
    }
    assert [film.title for film in picks(session, "psycho", 4)].count("Psycho") == 1


def test_a_character_outranks_an_extra_of_the_same_name_but_not_a_director(home, context):
    films = context.session.recommendations.best_known(12)
    spies = [Facts(film.imdb, synopsis="Jim Cable meets Ann Quill, a spy.") for film in films[:10]]
    FactStore(home.facts).merge([*spies, Facts(films[10].imdb, cast=("Jim Cable",), directors=("Ann Quill",))])
    index_facts(home, ActiveLibrary(home).open())
    context.refresh_library()
    assert len(set(picks(context.session, "jim cable", 11)) & set(films[:10])) == 10
    assert picks(context.session, "ann quill") == picks(context.session, 'with:"jim cable"') == [films[10]]


def test_years_lengths_and_the_watchlist(session):
    assert all(film.year == 1999 and "Horror" in film.genres for film in picks(session, "1999 horror", 3))
    assert picks(session, "horror 1999") == picks(session, "1999 horror")
    assert all(film.year > 2010 and "Horror" in film.genres for film in picks(session, "new horror", 3))
    assert "first" not in str(interpret(session, "new york crime"))
    for text, label in {"<100 min": "up to 100 min", "2 hours or less": "up to 120 min", "on my watchlist": "watchlist"}.items():  # fmt: skip
        assert [term.label for term in parse_query(f"thriller {text}").terms] == [label]


def test_a_length_phrase_is_skipped_when_there_are_no_running_times(session):
    text = "90s, under 100 minutes, no horror"
    assert picks(session, text) == picks(session, "90s, no horror")
    assert "up to 100 min (not applied)" in str(interpret(session, text)) and "Ctrl+G" in interpret(session, text).hint
    assert str(interpret(session, "something short and funny")) == "40-100 min (not applied) · funny"
    assert "only 7 films" in interpret(session, "heist").hint
    rate(session, "Heat (1995)")
    for ask, refused in ((picks, "minutes:-100"), (seen, "under 100 minutes")):
        with pytest.raises(QueryError, match="no running times"):
            ask(session, refused)


def test_a_name_may_be_misspelt(session):
    assert str(interpret(session, "tony colette")) == "Toni Collette (for “tony colette”)"
    for text in ("tony colette", "colette", "with:colette"):
        assert set(picks(session, text)) == set(picks(session, "toni collette"))
    assert [each.name for each in session.search("tony colette", 5).people] == ["Toni Collette"]
    assert str(interpret(session, "weatherman western")) == "“weatherman” (not found) · western"


def test_genres_and_countries_mean_the_same_in_own_lists_as_in_picks(session, run, context):
    rate(session, "In the Mood for Love (2000)", "Old Boy (2003)", "Platoon", "The Warriors (1979)", "Heat (1995)")
    assert seen(session, "french") == []
    assert seen(session, "korean") == ["Old Boy"]
    assert seen(session, "war") == ["Platoon"]
    assert "Heat" not in seen(session, "no robbers") and "Platoon" in seen(session, "no robbers")
    run("log", "Heat (1995)", "--note", "A French kind of war")
    context.refresh_profiles()
    assert (seen(session, "french"), seen(session, "war")) == (["Heat"], ["Heat", "Platoon"])
    assert str(session.query_explainer.interpret_for_diary(parse_query("the"))) == "“the”"
