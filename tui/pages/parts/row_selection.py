"""Selecting several of the user's own films or viewings, and changing them all at once."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np

from engine.catalogue.traits import Array
from engine.diary.collections import BuiltInCollection, CollectionRecords
from engine.errors import MatineeError
from engine.profiles.records import FilmList
from tui.model.actions import ACTIONS, with_hint
from tui.model.requests import Choose, Option, Request, ShowMessage
from tui.model.styled_text import dotted
from tui.model.view import View
from tui.pages.parts.cursor import ids_of
from tui.pages.parts.film_list_page import FilmListPage
from tui.pages.parts.page import Handler, PagePart
lazy from engine.diary.bulk_plan import BulkPlan, Selection
lazy from engine.query.parsing import parse_query, quoted
lazy from tui.flows.bulk_edits import choose_list, choose_tag, choose_tag_to_remove, confirm_plan, tag_menu

_NO_IDS = np.empty(0, np.int64)
_MARK_OF_ACTION = {"like": "liked", "want": "wanted", "hide": "hidden", "seen": "seen"}
_RATING_ACTIONS = ("rate", "half_up", "half_down", "clear")
_HINTS = (
    ACTIONS["select"], ACTIONS["tag"], with_hint("add_to_list", "list"), ACTIONS["delete"],
    with_hint("change_rows", "more"), with_hint("back", "select none"), ACTIONS["like"], ACTIONS["want"],
)  # fmt: skip


class RowSelection(PagePart):
    """For a page that loads a lazy list of records or viewings.

    Only rows that are listed count as selected, and changing the query or the list clears the selection.
    """

    def __init__(self, page: FilmListPage[Any], *, of_viewings: bool = False) -> None:
        self._page, self._session, self._of_viewings = page, page.session, of_viewings
        self._selected = _NO_IDS
        self._selected_in: Hashable = None

    def handler(self, action: str) -> Handler | None:
        # The list is not a lazy one if loading it failed.
        return None if ids_of(self._page.cursor.loaded) is None else super().handler(action)

    def intercept(self, action: str) -> Handler | None:
        """While rows are selected, the film keys act on all of them."""
        handler: Handler | None
        if action in _MARK_OF_ACTION:
            handler = partial(self._toggle_mark, _MARK_OF_ACTION[action])
        elif action in _RATING_ACTIONS:
            handler = self._refuse_rating
        else:
            handler = {"add_to_list": self._add_to_list, "delete": self._delete, "back": self._clear}.get(action)
        return handler if handler and len(self._selected_ids()) else None

    def after_refresh(self) -> None:
        collection = self._collection()
        showing = self._page.filters, collection if isinstance(collection, BuiltInCollection) else collection.id
        if showing != self._selected_in:
            self._selected, self._selected_in = _NO_IDS, showing

    def adjust(self, view: View) -> View:
        selected, ids = self._selected_ids(), ids_of(self._page.cursor.items)
        if view.listing is None or ids is None or not len(selected):
            return view
        summary = dotted(f"{len(selected):,} selected", view.listing.summary)
        listing = view.listing._replace(summary=summary, selected=np.isin(ids, selected))
        return view._replace(listing=listing, hints=_HINTS)

    def do_select(self) -> Request:
        self._selected = np.setxor1d(self._selected, self._current_id())
        return self._page.move(1)

    def do_select_all(self) -> None:
        filters, listed = self._page.filters, self._listed_ids()
        if not filters.narrows:
            raise MatineeError("A selects everything that a filter matches. Press f to type a filter first.")
        if filters.query:
            self._session.bulk_edits.checked_interpretation(filters.query)
        self._selected = _NO_IDS if len(self._selected_ids()) == len(listed) else listed

    def do_tag(self) -> Request:
        selection, tags = self._selection(), self._session.tags
        if not len(selection.viewings):
            raise MatineeError("Only viewings can be tagged, and there are none here. Press l to log one.")
        return choose_tag(self._session, "Add a tag", lambda typed: self._propose(tags.add(typed, selection)))

    def do_tags(self) -> Request:
        def show(name: str) -> None:
            self._page.query_line.update(query=parse_query(f"tag:{quoted(name)}"))

        return tag_menu(self._session, self._propose, show)

    def do_change_rows(self) -> Request:
        selection, count = self._selection(), len(self._selected_ids())

        def mark_option(text: str, mark: str, on: bool, key: str) -> Option:
            return Option(text, lambda: self._propose(self._session.bulk_edits.mark(mark, on, selection)), key=key)

        options = [
            Option("Add a tag…", self.do_tag, key="@"),
            Option("Remove a tag…", partial(choose_tag_to_remove, self._session, selection, self._propose), key="t"),
            Option("Add to a list…", self._add_to_list, key="a"),
            mark_option("Like", "liked", True, "h"),
            mark_option("Remove the like", "liked", False, "H"),
            mark_option("Add to the watchlist", "wanted", True, "w"),
            mark_option("Remove from the watchlist", "wanted", False, "W"),
            mark_option("Mark as seen", "seen", True, "v"),
            mark_option("Remove the seen mark", "seen", False, "V"),
            mark_option("Hide (not for me)", "hidden", True, "x"),
            mark_option("Unhide", "hidden", False, "X"),
            Option("Delete from here", self._delete, key="d"),
        ]
        return Choose(f"{count:,} selected" if count else self._page.current_film().label, options)

    def _collection(self) -> BuiltInCollection | FilmList:
        loaded = self._page.cursor.loaded
        return loaded.collection if isinstance(loaded, CollectionRecords) else BuiltInCollection.SEEN

    def _listed_ids(self) -> Array:
        ids = ids_of(self._page.cursor.loaded)
        return _NO_IDS if ids is None else ids[ids > 0]

    def _selected_ids(self) -> Array:
        """In the order in which they are listed."""
        if not len(self._selected):
            return _NO_IDS
        listed = self._listed_ids()
        return listed[np.isin(listed, self._selected)]

    def _current_id(self) -> Array:
        return np.array([self._page.cursor.key(self._page.current_item())], np.int64)

    def _selection(self) -> Selection:
        """The selected rows, or the row under the cursor if none is selected."""
        bulk_edits, ids, query = self._session.bulk_edits, self._selected_ids(), self._page.filters.query
        select = bulk_edits.select_viewings if self._of_viewings else bulk_edits.select_films
        if not len(ids):
            return select(self._current_id())
        interpretation = str(self._session.query_explainer.interpret_for_diary(query)) if query else ""
        return select(ids)._replace(interpretation=interpretation)

    def _clear(self) -> None:
        self._selected = _NO_IDS

    def _refuse_rating(self, key: str = "") -> Request:
        return ShowMessage("Films are rated one at a time. Esc clears the selection.")

    def _toggle_mark(self, mark: str) -> Request:
        bulk_edits, selection = self._session.bulk_edits, self._selection()
        return self._propose(bulk_edits.mark(mark, not bulk_edits.all_have(mark, selection), selection))

    def _add_to_list(self) -> Request:
        selection = self._selection()

        def add(name: str) -> Request:
            return self._propose(self._session.bulk_edits.add_to_list(name, selection))

        return choose_list(self._session, "Add to a list", add)

    def _delete(self) -> Request:
        bulk_edits, selection = self._session.bulk_edits, self._selection()
        if self._of_viewings:
            return self._propose(bulk_edits.delete_viewings(selection))
        return self._propose(bulk_edits.remove_from(self._collection(), selection))

    def _propose(self, plan: BulkPlan) -> Request:
        def done(message: str) -> Request:
            self._clear()
            self._page.refresh(hold=False)
            return ShowMessage(f"{message}. u undoes it.")

        return confirm_plan(plan, done)
