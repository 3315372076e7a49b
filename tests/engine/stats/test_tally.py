"""What each chart counts."""

from dataclasses import replace
from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.film import Film
from engine.profiles.viewing import Viewing
from engine.query.parsing import parse_query
from engine.recommend.filters import Filters
from engine.stats.bars import Topic
from engine.stats.stats import Stats
from tests.support import examples


def tally(session, year=None, query=""):
    return session.stats.tally(year, Filters(parse_query(query)))


def sizes(found, topic):
    return {bar.name: bar.size for bar in found.chart(topic).bars() if bar.size}


def test_all_time_counts_every_film_seen_and_says_what_is_unknown(diary):
    found = tally(diary)
    assert (found.films, found.rated, found.viewings, found.rewatches, found.years) == (6, 5, 6, 1, [2023, 2024])
    assert sizes(found, Topic.YEARS) == {"2023": 2, "2024": 3}
    assert sizes(found, Topic.WEEKDAYS) == {"Tuesday": 1, "Friday": 1, "Saturday": 2, "Sunday": 1}
    assert sizes(found, Topic.LANGUAGES) == {"English": 2, "Korean": 1, "Cantonese": 1, "Shanghainese": 1}
    assert sizes(found, Topic.TAGS) == {"Cinema": 1}
    unknown = {topic: found.chart(topic).unknown for topic in (Topic.YEARS, Topic.ACTORS, Topic.COUNTRIES, Topic.TAGS)}
    assert list(unknown.values()) == [2, 1, 2, 5]


def test_a_year_has_its_own_films_and_the_stars_given_then(diary):
    found = tally(diary, 2023)
    assert sizes(found, Topic.RATINGS) == {"3": 1, "4.5": 1}
    assert sizes(found, Topic.DIRECTORS) == {"Michael Mann": 1, "Wong Kar-wai": 1}
    assert sizes(found, Topic.DAYS) == {"2023-01-01": 1, "2023-03-04": 1}
    assert sizes(tally(diary, None, "watched:2023"), Topic.RATINGS) == {"3": 1, "4.5": 1}
    assert sizes(tally(diary, None, "by:mann"), Topic.RATINGS) == {"5": 1}


def test_a_query_includes_films_that_were_never_logged(diary):
    found = tally(diary, None, "stars:5")
    assert (found.films, found.viewings) == (2, 1)
    assert sizes(found, Topic.COUNTRIES) == {"United States": 1, "South Korea": 1}


def test_one_film_is_not_enough_to_be_best_rated(diary):
    found = tally(diary)
    assert [(bar.name, bar.size, bar.mean) for bar in found.chart(Topic.BEST_ACTORS).bars()] == [
        ("Toni Collette", 2, 3)
    ]
    assert found.chart(Topic.BEST_DIRECTORS).bars() == []


def test_own_films_use_their_facts_and_every_viewing_adds_its_running_time(diary):
    diary.edits.log(Film("Holiday Reel", 2020, directors=("michael mann",), runtime=90), Viewing("2025-01-01"))
    diary.edits.log(diary.film_named("Holiday Reel"), Viewing("2025-01-02"))
    diary.edits.log(Film("Conclave", 2024, imdb=20215234), Viewing("2025-02-01"))
    found = tally(diary, 2025)
    assert (found.films, found.minutes, found.untimed) == (2, 180, 1)
    assert sizes(found, Topic.ACTORS) == {"Ralph Fiennes": 1}
    assert sizes(tally(diary), Topic.DIRECTORS)["Michael Mann"] == 2


def test_a_bar_opens_exactly_what_it_counts(diary):
    queries = ("", "with:collette", "-genre:crime", "tag:cinema", "zzzz")
    for year, query, topic in product((None, 2023, 2024, 1999), queries, Topic):
        found = tally(diary, year, query)
        chart = found.chart(topic)
        opened = [diary.stats.records(chart.record_ids(bar)) for bar in chart.bars()]
        if topic.unit == "film":
            assert [len(records) for records in opened] == [bar.size for bar in chart.bars()]
        if not chart.least_rated:
            assert len({record.id for records in opened for record in records}) == found.films - chart.unknown


FILMS = ("tt0113277", "tt0167404", "tt0107048", "tt0073195")
STEPS = st.tuples(st.sampled_from(FILMS), st.sampled_from(["rate", "log", "tag", "undo"]), st.integers(1, 5))


@examples(15)
@given(st.lists(STEPS, max_size=4))
def test_cached_columns_stay_correct_after_every_change(diary, steps):
    def everything(stats):
        tallies = [stats.tally(year, Filters(parse_query(text))) for year, text in ((None, ""), (2024, "stars:2-5"))]
        return [(each.minutes, each.rewatches, [each.chart(topic).bars() for topic in Topic]) for each in tallies]

    everything(diary.stats)
    for name, step, number in steps:
        film, viewing = diary.film_named(name), Viewing(f"2024-0{number}-01", number, rewatch=number > 3)
        if step == "rate":
            diary.edits.rate(film, number)
        elif step != "undo":
            diary.edits.log(film, replace(viewing, tags=(f"t{number}",)) if step == "tag" else viewing)
        elif action := diary.next_undo():
            diary.apply_undo(action)
        assert everything(diary.stats) == everything(Stats(diary._state))
