"""Choosing many films or viewings, and marking, listing or deleting them at once."""

from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection

import numpy as np

from engine.catalogue.traits import Array
from engine.diary.bulk_plan import Plan, Selection, Wording
from engine.diary.collections import BuiltInCollection
from engine.errors import MatineeError
from engine.profiles.records import FilmList
from engine.profiles.store import bulk_writes, list_writes
from engine.query.model import Query
from engine.recommend.filters import Filters
from engine.state.diary_filter import narrowed, viewings_passing
from engine.state.session_state import SessionState
from engine.text import counted

_MARKING = {
    ("seen", True): Wording("Mark", "Marked", "{} as seen"),
    ("liked", True): Wording("Like", "Liked"),
    ("hidden", True): Wording("Hide", "Hid"),
    ("wanted", True): Wording("Put", "Put", "{} on the watchlist"),
    ("seen", False): Wording("Take", "Took", "the seen mark off {}"),
    ("liked", False): Wording("Take", "Took", "the like off {}"),
    ("hidden", False): Wording("Bring back", "Brought back"),
    ("wanted", False): Wording("Take", "Took", "{} off the watchlist"),
}


class BulkEdits:
    """Nothing changes until a plan is carried out."""

    def __init__(self, state: SessionState) -> None:
        self._state = state

    def of_viewings(self, ids: Sequence[int] | Array) -> Selection:
        diary, wanted = self._state.diary, np.asarray(ids, np.int64)
        if len(missing := np.setdiff1d(wanted, diary.ids)):
            raise MatineeError(f"No viewing has the id {missing[0]}. `matinee diary list` shows the ids.")
        by_id = np.argsort(diary.ids)
        positions = diary.positions[by_id[np.searchsorted(diary.ids[by_id], wanted)]]
        return Selection(_each_once(self._state.records.ids[positions]), _each_once(wanted))

    def of_films(self, ids: Array) -> Selection:
        diary = self._state.diary
        return Selection(ids, diary.ids[np.isin(self._state.records.ids[diary.positions], ids)])

    def viewings_matching(self, query: Query) -> Selection:
        reading = self.checked_reading(query)
        ids = self._state.diary.ids[viewings_passing(self._state, Filters(query))]
        return self.of_viewings(ids)._replace(reading=reading)

    def films_matching(self, query: Query) -> Selection:
        """Among the films that are seen, marked or on a list."""
        state, history, reading = self._state, self._state.history, self.checked_reading(query)
        listed = [number for each in state.profile.lists.values() for number in each.items]
        among = history.seen | history.liked | history.wanted | history.hidden | np.isin(state.records.ids, listed)
        return self.of_films(state.records.ids[narrowed(state, Filters(query), among)])._replace(reading=reading)

    def checked_reading(self, query: Query) -> str:
        """How the query is read. Raises MatineeError unless every part is clear enough for a bulk change."""
        from engine.diary.bulk_query import checked_reading

        return checked_reading(self._state, query)

    def all_have(self, mark: str, selection: Selection) -> bool:
        return bool(self._marked(mark, selection, on=True).all())

    def mark(self, mark: str, on: bool, selection: Selection) -> Plan:
        """Set or clear "seen", "liked", "hidden" or "wanted"."""
        films = selection.films[self._marked(mark, selection, on=on) != on]
        write = partial(bulk_writes.mark, films=films.tolist(), name=mark, on=on)
        about = _unchanged(selection, films)
        if mark == "seen" and not on:
            about = "A film with a rating or a viewing still counts as seen."
        return Plan(
            self._state, _MARKING[mark, on], write, ids=films, noun="film", reading=selection.reading, about=about
        )

    def add_to_list(self, name: str, selection: Selection) -> Plan:
        """The list is made if there is none of that name."""
        if not name.strip():
            raise MatineeError("A list needs a name.")
        found = self._state.edits.find_list(name)
        films = selection.films[~np.isin(selection.films, list(found.items) if found else [])]

        def write(db: Connection) -> None:
            bulk_writes.add_to_list(db, films.tolist(), found.id if found else list_writes.add_list(db, name.strip()))

        wording = Wording("Add", "Added", f"{{}} to “{found.name if found else name.strip()}”")
        about = _unchanged(selection, films) if found else "The list is new."
        return Plan(self._state, wording, write, ids=films, noun="film", reading=selection.reading, about=about)

    def remove_from_list(self, film_list: FilmList, selection: Selection) -> Plan:
        films = selection.films[np.isin(selection.films, list(film_list.items))]
        write = partial(bulk_writes.remove_from_list, films=films.tolist(), film_list=film_list.id)
        wording = Wording("Take", "Took", f"{{}} off “{film_list.name}”")
        return Plan(self._state, wording, write, ids=films, noun="film", reading=selection.reading)

    def delete_viewings(self, selection: Selection) -> Plan:
        write = partial(bulk_writes.delete_viewings, viewings=selection.viewings.tolist())
        wording, about = Wording("Delete", "Deleted"), "Their notes and tags go too. The films keep their ratings."
        ids = selection.viewings
        return Plan(
            self._state,
            wording,
            write,
            ids=ids,
            noun="viewing",
            reading=selection.reading,
            about=about if len(ids) else "",
        )

    def forget(self, selection: Selection) -> Plan:
        """Delete the films' ratings, likes and viewings."""
        history, positions = self._state.history, self._positions(selection)
        positions = positions[(history.seen | history.liked)[positions]]
        films = self._state.records.ids[positions]
        own = films[history.films.row[positions] < 0]
        write = partial(bulk_writes.forget, films=films.tolist(), own=own.tolist())
        viewings = counted(len(self.of_films(films).viewings), "viewing")
        about = f"Their ratings and likes go, and {viewings} with their notes." if len(films) else ""
        wording = Wording("Delete", "Deleted", "{} from the diary")
        return Plan(self._state, wording, write, ids=films, noun="film", reading=selection.reading, about=about)

    def take_off(self, collection: BuiltInCollection | FilmList, selection: Selection) -> Plan:
        """What deleting means in a list of films."""
        if isinstance(collection, FilmList):
            return self.remove_from_list(collection, selection)
        return (
            self.forget(selection)
            if collection is BuiltInCollection.SEEN
            else self.mark(collection.value, False, selection)
        )

    def _marked(self, mark: str, selection: Selection, *, on: bool) -> Array:
        """A film with a rating or a viewing needs no seen mark, and has none to take off."""
        if mark == "seen" and on:
            return np.asarray(self._state.history.seen[self._positions(selection)])
        return np.array(self._state.profile.records.film_columns(selection.films.tolist(), mark)[0], bool)

    def _positions(self, selection: Selection) -> Array:
        return np.searchsorted(self._state.records.ids, selection.films)


def _each_once(ids: Array) -> Array:
    return np.asarray(ids[np.sort(np.unique(ids, return_index=True)[1])])


def _unchanged(selection: Selection, changing: Array) -> str:
    others = len(selection.films) - len(changing)
    return f"{counted(others, 'film')} needed no change." if others else ""
