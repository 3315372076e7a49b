from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import dates
from engine.dates import DateOrder, date_order, parse_datetime, typed_date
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
        ("25/12", "2025-12-25"),
        ("12/25", "2025-12-25"),
        ("3.2.", "2026-02-03"),
        ("２０２４－０２－２９", "2024-02-29"),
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
        ("3/6", "day or the month"),
        ("24-03-15", "day or the year"),
        ("2019", "not a date"),
        ("soon", "not a date"),
    ],
)
def test_a_bad_date_names_the_cause(typed, cause):
    with pytest.raises(MatineeError, match=cause):
        typed_date(typed, FRIDAY)


def test_one_unambiguous_date_decides_the_order_for_a_file():
    assert date_order(["01/02/2024"], ["25/12/2020"]) == DateOrder.DAY_FIRST
    assert date_order(["01/02/2024", "12/25/2020"]) == DateOrder.MONTH_FIRST
    with pytest.raises(AmbiguousFileError, match="--dates"):
        date_order(["01/02/2024", "25/12/2020", "12/25/2020"])


@given(
    st.dates(date(1950, 1, 1), date(2026, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%b %d %Y, 22:06", "%d %B %Y", "%d-%b-%Y"]),
)
def test_any_spelling_of_a_day_is_that_day(day, spelling):
    assert parse_datetime(day.strftime(spelling))[:10] == day.isoformat()


@given(st.text("0123456789 /-.:TZ+janfrie", max_size=25))
def test_any_text_is_a_past_day_or_a_message(text):
    try:
        day = typed_date(text, FRIDAY)
    except MatineeError:
        return
    assert day is None or date.fromisoformat(day) <= FRIDAY


@pytest.mark.parametrize(("typed", "day"), [("3 jun", "2024-06-03"), ("25/12", "2024-12-25"), ("today", "2026-03-13")])
def test_a_corrected_date_stays_in_its_year(typed, day):
    assert typed_date(typed, FRIDAY, near=date(2024, 7, 24)) == day


def test_short_years_may_come_first_unless_some_date_rules_it_out():
    with pytest.raises(AmbiguousFileError, match="--dates day-first or --dates year-first"):
        date_order(["24/03/15", "23-11-05"])
    assert parse_datetime("24/03/15", DateOrder.YEAR_FIRST) == "2024-03-15"
    assert date_order(["24/03/15", "5/11/15"]) == date_order(["24/03/15", "31/03/15"]) == DateOrder.DAY_FIRST


def test_a_utc_time_before_1970_can_be_read_on_windows(monkeypatch):
    class AsOnWindows(datetime):
        def astimezone(self, tz=None):
            if tz is None and self.timestamp() < 86_400:
                raise OSError(22, "Invalid argument")
            return super().astimezone(tz)

    monkeypatch.setattr(dates, "datetime", AsOnWindows)
    assert parse_datetime("1968-02-29T11:00:00Z")[:10] in ("1968-02-29", "1968-03-01")
