"""Random edits to a profile."""

from datetime import date

from hypothesis import strategies as st

from engine.profiles.records import MARKS
from engine.profiles.viewing import Viewing
from engine.stars import HALF_STARS

TITLES = (
    "Heat (1995)",
    "Alien (1979)",
    "[REC] (2007)",
    "Heat",
    "Conclave (2024)",
    "'; DROP TABLE films --",
    "★ (2017)",
)
_film, _stars = st.sampled_from(TITLES), st.none() | st.sampled_from(HALF_STARS)
_name = st.sampled_from(["Best", "[/]", "=1+1"])
_days = st.none() | st.dates(date(2024, 1, 1), date(2024, 1, 3)).map(str)
_viewing = st.builds(
    Viewing, _days, _stars, st.text(max_size=20), st.lists(_name, unique=True).map(tuple), st.booleans()
)
edits = st.one_of(
    st.tuples(st.just("rate"), _film, _stars),
    st.tuples(st.just("mark"), _film, st.sampled_from(MARKS), st.booleans()),
    st.tuples(st.just("log"), _film, _viewing),
    st.tuples(st.just("add_to_list"), _film, _name),
    st.tuples(st.just("correct"), _film, st.none() | st.sampled_from(TITLES[:2])),
    st.tuples(st.sampled_from(["forget", "delete_viewing", "delete_list"]), _film),
)


def apply_edit(diarist, step):
    name, title, *rest = step
    film, edit = diarist.finder.exactly(title, new=True), getattr(diarist.edits, name)
    record = diarist.linked.record(film)
    if name == "delete_list":
        for film_list in list(diarist.profile.lists.values())[:1]:
            edit(film_list)
    elif name == "delete_viewing":
        for viewing in record.viewings[:1] if record else ():
            edit(film, viewing)
    elif name == "correct":
        edit(film, rest[0] and diarist.finder.exactly(rest[0]))
    else:
        edit(film, *rest)
