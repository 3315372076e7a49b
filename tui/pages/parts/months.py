"""The months of a list that is sorted by date, and the key that jumps to one."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.diary.browsing import Order
from engine.errors import MatineeError
from tui.model.requests import Choose, Option, Request
from tui.pages.parts.page import Page, PagePart
from tui.pages.parts.switches import SortOrder
lazy from engine.query.ranges import parse_date_range


class Month(NamedTuple):
    first_day: date | None
    start: int  # the position of its first item, not counting headings
    length: int

    @property
    def name(self) -> str:
        return f"{self.first_day:%B %Y}" if self.first_day else "No date"


class Months:
    def __init__(self, days: Array) -> None:
        """`days` is datetime64[D], sorted in either direction, with NaT last."""
        # Converting days to months is slow, so each distinct day is converted only once.
        new_days = np.flatnonzero(_differs_from_previous(days))
        months = days[new_days].astype("datetime64[M]")
        is_new = _differs_from_previous(months)
        self._months, self.starts = months[is_new], new_days[is_new]
        self._lengths = np.diff(self.starts, append=len(days))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, at: int) -> Month:
        return Month(self._months[at].item(), self.starts.item(at), self._lengths.item(at))


class MonthJump(PagePart):
    """Sorts the list by date, and asks which month or year to jump to."""

    def __init__(
        self, page: Page[Any], sort: SortOrder[Order], months: Callable[[], Months], *, has_headings: bool
    ) -> None:
        self._page, self._sort, self._months, self._has_headings = page, sort, months, has_headings

    def do_jump(self) -> Request:
        if self._sort.order != Order.LATEST:
            self._sort.order, self._sort.is_reversed = Order.LATEST, False
        self._page.refresh(hold=False)
        months = self._months()

        def jump(month: Month) -> None:
            headings = int(np.searchsorted(months.starts, month.start, "right")) if self._has_headings else 0
            self._page.cursor.jump(month.start + headings)

        return _choose_month([months[at] for at in range(len(months))], jump)


def _choose_month(months: list[Month], jump: Callable[[Month], Request]) -> Choose:
    if not any(month.first_day for month in months):
        raise MatineeError("Nothing here has a date to jump to.")
    options, years = [], set()
    for month in months:
        day = month.first_day
        if day and day.year not in years:
            years.add(day.year)
            total = sum(each.length for each in months if each.first_day and each.first_day.year == day.year)
            options.append(Option(str(day.year), partial(jump, month), f"{total:,}"))
        options.append(Option(f"  {month.name}", partial(jump, month), f"{month.length:,}"))

    def matching(typed: str) -> list[Option]:
        typed = re.sub(r"(?<=[a-z] )'?(\d\d)$", r"20\1", typed.casefold())  # "mar 22" means March 2022
        # The dialog's own filter would also search the counts beside the options.
        found = [each for each in options if all(word in each.text.casefold() for word in typed.casefold().split())]
        found.sort(key=lambda option: option.text != typed)
        return found or _nearest_month(months, typed, jump)

    return Choose("Jump to", (), more=matching, placeholder="2022, march 2022 or 2022-03")


def _nearest_month(months: list[Month], typed: str, jump: Callable[[Month], Request]) -> list[Option]:
    try:
        year, month = divmod(int(parse_date_range(typed).bounds.low) // 100, 100)
    except MatineeError:
        return []
    away = {each: abs((day.year - year) * 12 + day.month - month) for each in months if (day := each.first_day)}
    nearest = min(away, key=away.__getitem__)
    return [Option(f"{nearest.name}, the nearest" if away[nearest] else nearest.name, partial(jump, nearest))]


def _differs_from_previous(dates: Array) -> Array:
    """Compares them as integers, because NaT never equals NaT."""
    numbers = dates.view(np.int64)
    return np.append(np.ones(min(len(numbers), 1), bool), numbers[1:] != numbers[:-1])
