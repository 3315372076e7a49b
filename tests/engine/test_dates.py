from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.dates import is_day_first, read_moment, typed_date
from engine.errors import AmbiguousFileError, MatineeError

FRIDAY = date(2026, 3, 13)


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("today", "2026-03-13"),
        ("Yesterday", "2026-03-12"),
        ("last friday", "2026-03-06"),
        ("mon", "2026-03-09"),
        ("3 days ago", "2026-03-10"),
        ("25 dec", "2025-12-25"),
        ("March 1st", "2026-03-01"),
        ("2024-02-29", "2024-02-29"),
        ("31/12/2024", "2024-12-31"),
        ("12/31/24", "2024-12-31"),
        ("none", None),
    ],
)
def test_typed_dates(typed, day):
    assert typed_date(typed, FRIDAY) == day


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2026-03-14", "future"),
        ("01/02/2024", "day or the month"),
        ("2023-02-29", "not a date"),
        ("2019", "not a date"),
        ("soon", "not a date"),
    ],
)
def test_a_bad_date_names_the_cause(typed, cause):
    with pytest.raises(MatineeError, match=cause):
        typed_date(typed, FRIDAY)


def test_one_clear_date_settles_the_order_of_a_file():
    assert is_day_first(["01/02/2024"], ["25/12/2020"])
    assert not is_day_first(["01/02/2024", "12/25/2020"])
    with pytest.raises(AmbiguousFileError, match="--dates"):
        is_day_first(["01/02/2024", "25/12/2020", "12/25/2020"])


@given(
    st.dates(date(1950, 1, 1), date(2026, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%b %d %Y, 22:06", "%d %B %Y", "%d-%b-%Y"]),
)
def test_any_spelling_of_a_day_is_that_day(day, spelling):
    assert read_moment(day.strftime(spelling), day_first=True)[:10] == day.isoformat()


@given(st.text("0123456789 /-.:TZ+janfrie", max_size=25))
def test_any_text_is_a_past_day_or_a_message(text):
    try:
        day = typed_date(text, FRIDAY)
    except MatineeError:
        return
    assert day is None or date.fromisoformat(day) <= FRIDAY
