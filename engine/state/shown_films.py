"""Which films the front page has shown lately, so that it can move on from them.

This is a setting of this machine, so it is never synced, exported or backed up.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from engine.home import Home, WriteError
from engine.library.library import Library

# A film rests once it has been shown on this many of the days that are remembered.
_MOST_DAYS_SHOWN, _DAYS_REMEMBERED = 3, 28
_SETTING = "shown"


class ShownFilms:
    """One profile's films in one catalogue. With no `home`, nothing is saved."""

    def __init__(self, home: Home | None, profile: str, library: Library) -> None:
        self._home, self._profile, self._library = home, profile, library
        self._by_day = self._saved()  # ISO date: rows
        self._has_changed = False

    def resting(self, today: date) -> list[int]:
        """Today is not counted, so that the page stays the same all day."""
        days = [rows for day, rows in self._by_day.items() if _first_day(today) <= day < today.isoformat()]
        return [
            row for row, count in Counter(row for rows in days for row in rows).items() if count >= _MOST_DAYS_SHOWN
        ]

    def add(self, rows: Iterable[int], today: date) -> None:
        known = self._by_day.setdefault(today.isoformat(), set())
        if new := set(rows) - known:
            known |= new
            self._has_changed = True

    def save(self, today: date) -> None:
        if not (self._home and self._has_changed):
            return
        # Another window may have shown other films.
        for day, rows in self._saved().items():
            self._by_day.setdefault(day, set()).update(rows)
        days = {day: sorted(rows) for day, rows in self._by_day.items() if day >= _first_day(today)}
        self._has_changed = False
        # If this cannot be saved, the page only moves on later.
        with suppress(WriteError):
            self._home.remember_personal(_SETTING, {self._profile: {self._library.catalogue_id: days}})

    def _saved(self) -> dict[str, set[int]]:
        """Nothing, if the setting is damaged or is about another catalogue."""
        if self._home:
            with suppress(LookupError, TypeError, ValueError, AttributeError):
                days = self._home.personal(_SETTING)[self._profile][self._library.catalogue_id]
                return {day: {int(row) for row in rows if 0 <= row < len(self._library)} for day, rows in days.items()}
        return {}


def _first_day(today: date) -> str:
    return (today - timedelta(_DAYS_REMEMBERED)).isoformat()
