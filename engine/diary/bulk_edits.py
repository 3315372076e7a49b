"""Selecting many films or viewings, and marking, listing or deleting them at once."""

from collections.abc import Sequence
from functools import partial
from sqlite3 import Connection

import numpy as np

from engine.catalogue.traits import Array
from engine.diary.bulk_plan import BulkPlan, PlanWording, Selection, Write
from engine.diary.collections import BuiltInCollection
from engine.errors import MatineeError
from engine.profiles.records import FilmList
from engine.profiles.store import writes
from engine.query.model import Query
from engine.recommend.filters import Filters
from engine.state.diary_filter import matching_positions, matching_viewings
from engine.state.session_state import SessionState
from engine.text import counted
lazy from engine.diary.bulk_query import checked_interpretation

_MARK_WORDING = {
    ("seen", True): PlanWording("Mark", "Marked", "{} as seen"),
    ("liked", True): PlanWording("Like", "Liked"),
    ("hidden", True): PlanWording("Hide", "Hid"),
    ("wanted", True): PlanWording("Put", "Put", "{} on the watchlist"),
    ("seen", False): PlanWording("Take", "Took", "the seen mark off {}"),
    ("liked", False): PlanWording("Take", "Took", "the like off {}"),
    ("hidden", False): PlanWording("Bring back", "Brought back"),
    ("wanted", False): PlanWording("Take", "Took", "{} off the watchlist"),
}


class BulkEdits:
    """Its edits return a plan. Nothing changes until the plan is carried out."""

    def __init__(self, state: SessionState) -> None:
        self._state = state

    def select_viewings(self, ids: Sequence[int] | Array) -> Selection:
        diary, wanted = self._state.diary, np.asarray(ids, np.int64)
        positions = diary.positions[diary.positions_of(wanted)]
        return Selection(_unique_in_order(self._state.records.ids[positions]), _unique_in_order(wanted))

    def select_films(self, ids: Array) -> Selection:
        diary = self._state.diary
        return Selection(ids, diary.ids[np.isin(self._state.records.ids[diary.positions], ids)])

    def viewings_matching(self, query: Query) -> Selection:
        interpretation = self.checked_interpretation(query)
        ids = self._state.diary.ids[matching_viewings(self._state, Filters(query))]
        return self.select_viewings(ids)._replace(interpretation=interpretation)

    def films_matching(self, query: Query) -> Selection:
        """Searches the films that are seen, marked or on a list."""
        state, history, interpretation = self._state, self._state.history, self.checked_interpretation(query)
        listed = [number for each in state.profile.lists.values() for number in each.items]
        among = history.seen | history.liked | history.wanted | history.hidden | np.isin(state.records.ids, listed)
        return self.select_films(state.records.ids[matching_positions(state, Filters(query), among)])._replace(
            interpretation=interpretation
        )

    def checked_interpretation(self, query: Query) -> str:
        """How the query is understood. Raises MatineeError unless every part is clear enough for a bulk change."""
        return checked_interpretation(self._state, query)

    def all_have(self, mark: str, selection: Selection) -> bool:
        return bool(self._marked(mark, selection, on=True).all())

    def mark(self, mark: str, on: bool, selection: Selection) -> BulkPlan:
        """Set or clear "seen", "liked", "hidden" or "wanted"."""
        films = selection.films[self._marked(mark, selection, on=on) != on]
        write = partial(writes.mark, films=films.tolist(), name=mark, on=on)
        explanation = _unchanged_note(selection, films)
        if mark == "seen" and not on:
            explanation = "A film with a rating or a viewing still counts as seen."
        return self._film_plan(_MARK_WORDING[mark, on], write, films, selection, explanation)

    def add_to_list(self, name: str, selection: Selection) -> BulkPlan:
        """The list is created if there is none with that name."""
        if not name.strip():
            raise MatineeError("A list needs a name.")
        found = self._state.edits.find_list(name)
        films = selection.films[~np.isin(selection.films, list(found.items) if found else [])]

        def write(db: Connection) -> None:
            writes.add_all_to_list(db, films.tolist(), found.id if found else writes.add_list(db, name.strip()))

        wording = PlanWording("Add", "Added", f"{{}} to “{found.name if found else name.strip()}”")
        explanation = _unchanged_note(selection, films) if found else "The list is new."
        return self._film_plan(wording, write, films, selection, explanation)

    def remove_from_list(self, film_list: FilmList, selection: Selection) -> BulkPlan:
        films = selection.films[np.isin(selection.films, list(film_list.items))]
        write = partial(writes.remove_from_list, films=films.tolist(), film_list=film_list.id)
        wording = PlanWording("Take", "Took", f"{{}} off “{film_list.name}”")
        return self._film_plan(wording, write, films, selection)

    def delete_viewings(self, selection: Selection) -> BulkPlan:
        write = partial(writes.delete_viewings, viewings=selection.viewings.tolist())
        wording, explanation = (
            PlanWording("Delete", "Deleted"),
            "Their notes and tags are deleted too. The films keep their ratings.",
        )
        ids = selection.viewings
        return BulkPlan(
            self._state,
            wording,
            write,
            ids=ids,
            noun="viewing",
            interpretation=selection.interpretation,
            explanation=explanation if len(ids) else "",
        )

    def forget(self, selection: Selection) -> BulkPlan:
        """Delete the films' ratings, likes and viewings."""
        history, positions = self._state.history, self._positions(selection)
        positions = positions[(history.seen | history.liked)[positions]]
        films = self._state.records.ids[positions]
        own = films[history.films.row[positions] < 0]
        write = partial(writes.forget, films=films.tolist(), own=own.tolist())
        viewings = counted(len(self.select_films(films).viewings), "viewing")
        explanation = f"This deletes their ratings and likes, and {viewings} with their notes." if len(films) else ""
        wording = PlanWording("Delete", "Deleted", "{} from the diary")
        return self._film_plan(wording, write, films, selection, explanation)

    def remove_from(self, collection: BuiltInCollection | FilmList, selection: Selection) -> BulkPlan:
        """Remove films from a collection. For the seen films, that deletes their ratings and viewings."""
        if isinstance(collection, FilmList):
            return self.remove_from_list(collection, selection)
        if collection is BuiltInCollection.SEEN:
            return self.forget(selection)
        return self.mark(collection.value, False, selection)

    def _film_plan(
        self, wording: PlanWording, write: Write, films: Array, selection: Selection, explanation: str = ""
    ) -> BulkPlan:
        return BulkPlan(
            self._state,
            wording,
            write,
            ids=films,
            noun="film",
            interpretation=selection.interpretation,
            explanation=explanation,
        )

    def _marked(self, mark: str, selection: Selection, *, on: bool) -> Array:
        """Which films have the mark. A rating or a viewing makes a seen mark unnecessary, but is not one to remove."""
        if mark == "seen" and on:
            return np.asarray(self._state.history.seen[self._positions(selection)])
        return np.array(self._state.profile.records.film_columns(selection.films.tolist(), mark)[0], bool)

    def _positions(self, selection: Selection) -> Array:
        return np.searchsorted(self._state.records.ids, selection.films)


def _unique_in_order(ids: Array) -> Array:
    return np.asarray(ids[np.sort(np.unique(ids, return_index=True)[1])])


def _unchanged_note(selection: Selection, changing: Array) -> str:
    others = len(selection.films) - len(changing)
    return f"{counted(others, 'film')} needed no change." if others else ""
