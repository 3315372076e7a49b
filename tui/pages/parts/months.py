"""The months of a list that is in order of date: their headings, and jumping to one."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.catalogue.traits import Array
from engine.errors import MatineeError
from tui.model.requests import Choose, Option, Request


class Month(NamedTuple):
    first_day: date | None
    start: int
    length: int

    @property
    def name(self) -> str:
        return f"{self.first_day:%B %Y}" if self.first_day else "No date"


class Months:
    """`days` is datetime64[D], in order either way, with NaT last."""

    def __init__(self, days: Array) -> None:
        # Calendar sums are slow, so each day is worked out once.
        new_days = np.flatnonzero(_differs(days))
        months = days[new_days].astype("datetime64[M]")
        is_new = _differs(months)
        self._months, self.starts = months[is_new], new_days[is_new]
        self._lengths = np.diff(self.starts, append=len(days))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, at: int) -> Month:
        return Month(self._months[at].item(), self.starts.item(at), self._lengths.item(at))

    def choice(self, go: Callable[[int], Request]) -> Choose:
        """`go` is given the position at which the chosen month or year starts."""
        months = [self[at] for at in range(len(self))]
        if not any(month.first_day for month in months):
            raise MatineeError("Nothing here has a date to jump to.")
        options, years = [], set()
        for month in months:
            jump, day = partial(go, month.start), month.first_day
            if day and day.year not in years:
                years.add(day.year)
                total = sum(each.length for each in months if each.first_day and each.first_day.year == day.year)
                options.append(Option(str(day.year), jump, f"{total:,}"))
            options.append(Option(f"  {month.name}", jump, f"{month.length:,}"))

        def fitting(typed: str) -> list[Option]:
            typed = re.sub(r"(?<=[a-z] )'?(\d\d)$", r"20\1", typed.casefold())  # as in mar 22
            # The counts beside the options are not to be searched, so this does its own narrowing.
            found = [each for each in options if all(word in each.text.casefold() for word in typed.casefold().split())]
            found.sort(key=lambda option: option.text != typed)
            return found or [Option(text, partial(go, month.start)) for text, month in _nearest(months, typed)]

        return Choose("Jump to", (), more=fitting, placeholder="2022, march 2022 or 2022-03")


def _nearest(months: list[Month], typed: str) -> list[tuple[str, Month]]:
    from engine.query.ranges import parse_date_range

    try:
        year, month = divmod(int(parse_date_range(typed).bounds.low) // 100, 100)
    except MatineeError:
        return []
    away = {each: abs((day.year - year) * 12 + day.month - month) for each in months if (day := each.first_day)}
    nearest = min(away, key=away.__getitem__)
    return [(f"{nearest.name}, the nearest" if away[nearest] else nearest.name, nearest)]


def _differs(moments: Array) -> Array:
    """From the one before. As dates, no two NaT are equal."""
    numbers = moments.view(np.int64)
    return np.append(np.ones(min(len(numbers), 1), bool), numbers[1:] != numbers[:-1])
