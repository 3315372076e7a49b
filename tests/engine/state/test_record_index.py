import random
from contextlib import closing

from hypothesis import given
from hypothesis import strategies as st

from engine.catalogue.titles import words
from engine.diary.browsing import Order
from engine.profiles.store.profile import Profile
from engine.profiles.viewing import Viewing
from engine.query.parsing import parse_query
from engine.recommend.filters import Filters
from engine.session.session import Session
from engine.state import record_index
from engine.state.session_state import SessionState
from engine.state.word_search import WordIndex, searchable_text

_TEXT = st.text("abAB '&-\né★1", max_size=12)


@given(st.lists(_TEXT, max_size=6), _TEXT, st.booleans())
def test_the_word_index_agrees_with_a_plain_search(texts, typed, whole):
    for word in words(typed):
        found = WordIndex(range(len(texts)), map(searchable_text, texts)).having([word + " " * whole]).tolist()
        fits = word.__eq__ if whole else lambda each: each.startswith(word)  # noqa: B023
        assert found == [at for at, text in enumerate(texts) if any(map(fits, words(text)))]


def test_results_stay_correct_through_edits_and_undos(starter, monkeypatch):
    monkeypatch.setattr(record_index, "CHUNK_SIZE", 4)
    monkeypatch.setattr(record_index, "MAX_RECENT_RECORDS", 3)
    rng = random.Random(0)
    predicates = {
        "zebra": lambda record, viewing: "zebra" in viewing.note,
        "tag:x": lambda record, viewing: "x" in viewing.tags,
        "watched:2021": lambda record, viewing: viewing.date == "2021-03-01",
        "is:rewatch": lambda record, viewing: viewing.rewatch,
        "stars:4": lambda record, viewing: (viewing.stars or record.stars) == 4,
    }
    state = SessionState(starter, Profile.unsaved("me"))
    with closing(Session(state)) as session:
        for _ in range(80):
            film, roll = starter.library.catalogue.film(rng.randrange(25)), rng.random()
            if roll < 0.6:
                choices = (
                    (None, "2021-03-01", "1969-01-01"),
                    (None, 2, 4),
                    ("", "a zebra"),
                    ((), ("x",)),
                    (False, True),
                )
                session.edits.log(film, Viewing(*map(rng.choice, choices)))
            elif roll < 0.7:
                session.tags.add("x", session.bulk_edits.viewings_matching(parse_query("stars:2"))).carry_out()
            elif roll < 0.85 and session.record(film):
                session.edits.forget(film)
            elif action := session.next_undo():
                session.apply_undo(action)
            entries = [(record, viewing) for record in state.profile.records.values() for viewing in record.viewings]
            for text, predicate in predicates.items():
                found = session.browsing.viewings(Filters(parse_query(text)), Order.STARS)
                assert sorted(found.ids) == sorted(
                    viewing.id for record, viewing in entries if predicate(record, viewing)
                )
            assert sum(tag.viewings for tag in session.tags.all()) == sum(len(each.tags) for _, each in entries)
            rows = session.browsing.rows(viewings := session.browsing.viewings())
            assert [(row.id, row.fields["note"], row.film.as_json()) for row in rows] == [
                (viewing.id, viewing.note, session.film(record).as_json()) for record, viewing in viewings
            ]
