"""A person's lists: finding one, counting how much of it they have seen, and exporting it."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.errors import MatineeError
from engine.profiles.records import FilmList, Record
from engine.state.session_state import SessionState
lazy from engine.exporting import list_markdown


class ListProgress(NamedTuple):
    film_list: FilmList
    seen: int

    @property
    def films(self) -> int:
        return len(self.film_list.items)

    @property
    def percent(self) -> int:
        """Rounded down, so that 100 means every film."""
        return 100 * self.seen // self.films if self.films else 0

    def __str__(self) -> str:
        return f"{self.seen:,} of {self.films:,} seen"


class FilmLists:
    """A list's films come from `Browsing`, and it is changed through `Edits`."""

    def __init__(self, state: SessionState) -> None:
        self._state = state

    def by_name(self) -> list[FilmList]:
        return sorted(self._state.profile.lists.values(), key=lambda each: each.name.casefold())

    def overview(self) -> list[ListProgress]:
        seen = self._seen()
        return [ListProgress(each, len(seen.intersection(each.items))) for each in self.by_name()]

    def progress(self, film_list: FilmList) -> ListProgress:
        return ListProgress(film_list, len(self._seen().intersection(film_list.items)))

    def first_records(self, film_list: FilmList, n: int) -> list[Record]:
        records = self._state.profile.records
        return [records[number] for number in islice(film_list.items, n) if number in records]

    def named(self, name: str) -> FilmList:
        if found := self._state.edits.find_list(name):
            return found
        names = ", ".join(f"“{each.name}”" for each in self._state.profile.lists.values())
        choices = f"The lists are {names}." if names else "There are no lists yet."
        raise MatineeError(f"No list is called “{name}”. {choices}")

    def markdown(self, film_list: FilmList) -> str:
        return list_markdown.write(self._state.linked, film_list)

    def save_markdown(self, film_list: FilmList, path: Path, *, overwrite: bool = False) -> Path:
        """Raises FileInTheWayError where it would replace a file unasked."""
        return list_markdown.save(self._state.linked, film_list, path, overwrite=overwrite)

    def _seen(self) -> set[int]:
        history, ids = self._state.history, self._state.records.ids
        return set(ids[history.seen | history.liked].tolist())
