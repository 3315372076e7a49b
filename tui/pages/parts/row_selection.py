"""Selecting several rows of the person's own films or viewings, and changing them at once."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from engine.catalogue.traits import Array
from engine.diary.collections import BuiltInCollection, CollectionRecords
from engine.errors import MatineeError
from engine.profiles.records import FilmList
from tui.model.actions import ACTIONS, with_hint
from tui.model.requests import Choose, Option, Request, ShowMessage
from tui.model.styled_text import dotted
from tui.model.view import Row, View
from tui.pages.parts.cursor import Item
from tui.pages.parts.filtered import FilteredPage
from tui.pages.parts.lazy_items import ids_of

if TYPE_CHECKING:
    from engine.diary.bulk_plan import BulkPlan, Selection

_NONE = np.empty(0, np.int64)
_MARK_OF_KEY = {"like": "liked", "want": "wanted", "hide": "hidden", "seen": "seen"}
_FOR_ONE_ONLY = ("rate", "half_up", "half_down", "clear")
_OWN_ACTIONS = ("select", "select_all", "tidy", "tag", "tags")
_HINTS = (
    ACTIONS["select"], ACTIONS["tag"], with_hint("add_to_list", "list"), ACTIONS["delete"], with_hint("tidy", "more"),
    with_hint("back", "select none"), ACTIONS["like"], ACTIONS["want"],
)  # fmt: skip


class Selecting(FilteredPage[Item, Row]):
    """Needs a lazy list. Only listed rows count as selected, and changing the query clears the selection."""

    _selected: Array = _NONE
    _selected_in: Hashable = None

    def selection_of(self, ids: Array) -> Selection:
        return self.session.bulk_edits.select_films(ids)

    def deletion(self, selection: Selection) -> BulkPlan:
        return self.session.bulk_edits.remove_from(self._collection, selection)

    def refresh(self, *, hold: bool = True) -> None:
        super().refresh(hold=hold)
        collection = self._collection
        showing = self.filters, collection if isinstance(collection, BuiltInCollection) else collection.id
        if showing != self._selected_in:
            self._selected, self._selected_in = _NONE, showing

    def offers(self, action: str) -> bool:
        return super().offers(action) and (action not in _OWN_ACTIONS or ids_of(self.cursor.loaded) is not None)

    def handler(self, action: str) -> Callable[..., Request] | None:
        """While rows are selected, the keys that can act on many do."""
        if not len(self._selected_ids):
            return super().handler(action)
        if action in _MARK_OF_KEY:
            return partial(self._toggle_mark, _MARK_OF_KEY[action])
        if action in _FOR_ONE_ONLY:
            return lambda *key: ShowMessage("Films are rated one at a time. Esc selects none.")
        for_many = {"add_to_list": self._list_selected, "delete": self._delete_selected, "back": self._select_none}
        return for_many.get(action) or super().handler(action)

    def view(self) -> View:
        view, chosen, ids = super().view(), self._selected_ids, ids_of(self.cursor.items)
        if view.listing is None or ids is None or not len(chosen):
            return view
        summary = dotted(f"{len(chosen):,} selected", view.listing.summary)
        return view._replace(
            listing=view.listing._replace(summary=summary, selected=np.isin(ids, chosen)), hints=_HINTS
        )

    def work_ahead(self) -> bool:
        return super().work_ahead() or self.session.browsing.preload_next()

    def do_select(self) -> Request:
        self._selected = np.setxor1d(self._selected, self._under_cursor)
        return self.move(1)

    def do_select_all(self) -> Request:
        if not self.filters.narrows:
            raise MatineeError("A selects all that a query matches, and there is none. f starts one.")
        if self.filters.query:
            self.session.bulk_edits.checked_interpretation(self.filters.query)
        self._selected = _NONE if len(self._selected_ids) == len(self._listed_ids) else self._listed_ids
        return None

    def do_tag(self) -> Request:
        from tui.flows.bulk_edits import choose_tag

        selection, tagging = self._selection(), self.session.tags
        if not len(selection.viewings):
            raise MatineeError("Tags go on viewings, and there is none here. l logs one.")
        return choose_tag(self.session, "Add a tag", lambda typed: self._propose(tagging.add(typed, selection)))

    def do_tags(self) -> Request:
        from engine.query.parsing import parse_query, quoted
        from tui.flows.bulk_edits import tag_menu

        def show(name: str) -> Request:
            return self.set_filters(replace(self.filters, query=parse_query(f"tag:{quoted(name)}")))

        return tag_menu(self.session, self._propose, show)

    def do_tidy(self) -> Request:
        from tui.flows.bulk_edits import choose_tag_to_remove

        selection = self._selection()

        def marking(text: str, mark: str, on: bool, key: str) -> Option:
            return Option(text, lambda: self._propose(self.session.bulk_edits.mark(mark, on, selection)), key=key)

        options = [
            Option("Add a tag…", self.do_tag, key="@"),
            Option("Take off a tag…", partial(choose_tag_to_remove, self.session, selection, self._propose), key="t"),
            Option("Add to a list…", self._list_selected, key="a"),
            marking("Like", "liked", True, "h"),
            marking("Take the like off", "liked", False, "H"),
            marking("Put on the watchlist", "wanted", True, "w"),
            marking("Take off the watchlist", "wanted", False, "W"),
            marking("Mark as seen", "seen", True, "v"),
            marking("Take the seen mark off", "seen", False, "V"),
            marking("Not for me", "hidden", True, "x"),
            marking("Bring back", "hidden", False, "X"),
            Option("Delete from here", self._delete_selected, key="d"),
        ]
        return Choose(
            f"{len(self._selected_ids):,} selected" if len(self._selected_ids) else self.subject().label, options
        )

    @property
    def _collection(self) -> BuiltInCollection | FilmList:
        return (
            self.cursor.loaded.collection
            if isinstance(self.cursor.loaded, CollectionRecords)
            else BuiltInCollection.SEEN
        )

    @property
    def _listed_ids(self) -> Array:
        ids = ids_of(self.cursor.loaded)
        return _NONE if ids is None else ids[ids > 0]

    @property
    def _selected_ids(self) -> Array:
        """In the order in which they are listed."""
        return self._listed_ids[np.isin(self._listed_ids, self._selected)] if len(self._selected) else _NONE

    @property
    def _under_cursor(self) -> Array:
        return np.array([self.key(self.item())], np.int64)

    def _selection(self) -> Selection:
        if not len(self._selected_ids):
            return self.selection_of(self._under_cursor)
        reading = (
            str(self.session.query_explainer.interpret_for_diary(self.filters.query)) if self.filters.query else ""
        )
        return self.selection_of(self._selected_ids)._replace(interpretation=reading)

    def _select_none(self) -> None:
        self._selected = _NONE

    def _toggle_mark(self, mark: str) -> Request:
        bulk_edits, selection = self.session.bulk_edits, self._selection()
        return self._propose(bulk_edits.mark(mark, not bulk_edits.all_have(mark, selection), selection))

    def _list_selected(self) -> Request:
        from tui.flows.bulk_edits import choose_list

        bulk_edits, selection = self.session.bulk_edits, self._selection()
        return choose_list(
            self.session, "Add to a list", lambda name: self._propose(bulk_edits.add_to_list(name, selection))
        )

    def _delete_selected(self) -> Request:
        return self._propose(self.deletion(self._selection()))

    def _propose(self, plan: BulkPlan) -> Request:
        from tui.flows.bulk_edits import confirm_plan

        return confirm_plan(plan, self._tidied)

    def _tidied(self, label: str) -> Request:
        self._select_none()
        self.refresh(hold=False)
        return ShowMessage(f"{label}. u undoes it.")
