"""Watchlist: the films to see, each of the user's own lists, and the hidden films."""

from collections.abc import Hashable, Sequence

from engine.diary.browsing import Order
from engine.diary.collections import BuiltInCollection
from engine.diary.lists import ListProgress
from engine.errors import MatineeError
from engine.profiles.records import FilmList, Record
from engine.session.session import Session
from engine.state.values import Card
from engine.text import counted, plain_digits
from tui.model.actions import with_hint
from tui.model.requests import AskText, Go, ListsOverview, Request, ShowMessage
from tui.model.styled_text import BLANK, Line, dim, key, plain, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.film_columns import WATCHLIST_MARK, FilmRow, card_columns
from tui.pages.parts.film_list_page import RECORDS, FilmListPage
from tui.pages.parts.list_keys import ListKeys, ask_for_text
from tui.pages.parts.page import ListTable, PageText
from tui.pages.parts.row_selection import RowSelection
from tui.pages.parts.switches import SortOrder, next_choice, view_tabs_line
from tui.pages.parts.text_inputs import QueryScope

_WANTED, _HIDDEN = BuiltInCollection.WANTED, BuiltInCollection.HIDDEN
_ORDER_NAMES = {
    Order.PREDICTED: "predicted stars",
    Order.ADDED: "date added",
    Order.TITLE: "title",
    Order.YEAR: "year",
    Order.LENGTH: "length",
}
_MOST_DIGITS = 9
_LIST_ACTIONS = ("rename_list", "delete_list", "rank_list", "move_down", "move_up", "move_to", "list_note")
_REMOVE = with_hint("delete", "remove")
_WATCHLIST_HINTS = (
    "tonight", "lists", "log", _REMOVE, "filter", "order", "next_view", "new_list", "find", "next_screen",
)  # fmt: skip
_LIST_HINTS = (
    "lists", with_hint("move_down", "down"), with_hint("move_up", "up"), "move_to", "list_note", "rank_list", _REMOVE,
    "export", "tonight", "next_view", "rename_list",
)  # fmt: skip
_HIDDEN_HINTS = ("next_view", with_hint("hide", "bring back"), "filter", "find", "next_screen")


class WatchlistPage(FilmListPage[Record]):
    def __init__(self, session: Session, list_id: int | None = None) -> None:
        super().__init__(session, RECORDS._replace(scope=QueryScope.WATCHLIST))
        self._chosen: BuiltInCollection | int = list_id or _WANTED  # a number is the id of one of the user's lists
        self._positions: dict[int, int] = {}  # by record id: its position in the unfiltered list
        self._progress: ListProgress | None = None
        self._sort = self._add(SortOrder(session, list(_ORDER_NAMES)))
        self._list_keys = self._add(ListKeys(session, lambda: self._list, self._show_list))
        self._add(RowSelection(self))

    def settings(self) -> Hashable:
        return self._showing

    def load(self) -> Sequence[Record]:
        browsing = self.session.browsing
        if film_list := self._list:
            self._positions = film_list.positions()
            self._progress = self.session.lists.progress(film_list)
            return browsing.in_list(film_list, self.filters)
        records = browsing.hidden if self._showing is _HIDDEN else browsing.watchlist
        return records(self.filters, self._sort.order, reverse=self._sort.is_reversed)

    def text(self) -> PageText:
        lists, count = self.session.lists.by_name(), counted(len(self.cursor.items), "film")
        if film_list := self._list:
            name = f"{film_list.name[:30]} {lists.index(film_list) + 1}/{len(lists)}"
            return PageText(
                heading=view_tabs_line(["Watchlist", name, "Hidden"], 1),
                list_title="Ranked" if film_list.ranked else "In your order",
                list_summary=count if self.filters.narrows else str(self._progress),
                note=" ".join(film_list.description[:300].split()),
                hints=_LIST_HINTS,
                when_empty="This list is empty. Press a on any film to add it.",
            )
        is_hidden = self._showing is _HIDDEN
        order = _ORDER_NAMES[self._sort.order]
        if self._sort.order is Order.PREDICTED and self.session.query_explainer.is_everyday(self.filters.query):
            order = "best fit"
        if is_hidden:
            empty = "No film is hidden. Press x on a film that is not for you. You can bring it back from here."
        else:
            empty = "Your watchlist is empty. Press w on any film to add it, or / to find one."
            empty += "\n\nCtrl+L shows your lists."
        return PageText(
            heading=view_tabs_line(["Watchlist", f"Lists {len(lists)}", "Hidden"], 2 if is_hidden else 0),
            list_title=f"By {order}{', reversed' if self._sort.is_reversed else ''}",
            list_summary=count,
            hints=_HIDDEN_HINTS if is_hidden else _WATCHLIST_HINTS,
            when_empty=empty,
        )

    def table(self) -> ListTable[Record, FilmRow[Card]]:
        if film_list := self._list:
            return ListTable(self._list_columns(film_list), self._card_rows)
        marks = _watchlist_marks if self._showing is _WANTED else None
        return ListTable(card_columns(self.session, marks), self._card_rows)

    def detail(self, item: Record) -> Detail:
        detail = super().detail(item)
        if (film_list := self._list) and (note := film_list.items.get(item.id)) and not callable(detail.body):
            return detail._replace(body=[BLANK, [yours("On this list")], [plain(note)], *detail.body])
        return detail

    def offers(self, action: str) -> bool:
        if action in ("order", "reverse"):
            return self._list is None
        return action not in _LIST_ACTIONS or self._list is not None

    def do_next_view(self, by: int = 1) -> None:
        views: list[BuiltInCollection | int] = [_WANTED, *(each.id for each in self.session.lists.by_name()), _HIDDEN]
        self._chosen = next_choice(views, self._showing, by)

    def do_previous_view(self) -> None:
        self.do_next_view(-1)

    def do_show_view(self, position: str) -> Request:
        if position == "1":
            return self.do_lists()
        self._chosen = _WANTED if position == "0" else _HIDDEN
        return None

    def do_lists(self) -> Request:
        return Go(ListsOverview(self._list.id if self._list else None))

    def do_tonight(self) -> Request:
        records = [item for item in self.cursor.items if isinstance(item, Record)]
        if chosen := self.session.browsing.tonight(records, but=self.current_item(), filters=self.filters):
            self.cursor.go_to(chosen)
        film = self.current_film()
        then = "p plays it" if self.session.availability.names(film) else "l logs it"
        return ShowMessage(f"Tonight: {film.label}. t picks another, and {then}.")

    def do_delete(self) -> Request:
        edits, film = self.session.edits, self.current_film()
        if film_list := self._list:
            message = edits.remove_from_list(film, film_list)
        else:
            message = edits.mark(film, "hidden" if self._showing is _HIDDEN else "wanted", False)
        return self._film_keys.report_removal(message)

    def do_move_down(self, by: int = 1) -> None:
        film = self.current_film()
        if neighbour := self.cursor.item_at(self.cursor.at + by):
            self.session.edits.move_in_list(film, self._list_keys.current_list(), self._positions[neighbour.id])
            self.refresh(hold=False)

    def do_move_up(self) -> None:
        self.do_move_down(-1)

    def do_move_to(self) -> Request:
        film, film_list = self.current_film(), self._list_keys.current_list()

        def move(typed: str) -> Request:
            digits = plain_digits(typed).strip(" #.").replace(",", "")
            if not digits.isdecimal() or len(digits) > _MOST_DIGITS:
                raise MatineeError(f"Type a number from 1 to {len(film_list.items):,}.")
            message = self.session.edits.move_in_list(film, film_list, int(digits))
            self.refresh(hold=False)
            return ShowMessage(message)

        position = self._positions.get(self.current_item().id, 0)
        return AskText(f"Move {film.label} to", move, about=f"It is number {position:,} of {len(film_list.items):,}.")

    def do_list_note(self) -> Request:
        film, film_list, edits = self.current_film(), self._list_keys.current_list(), self.session.edits
        note = film_list.items.get(self.current_item().id, "")
        return ask_for_text(f"Note on {film.label}", note, lambda text: edits.note_in_list(film, film_list, text))

    @property
    def _list(self) -> FilmList | None:
        if isinstance(self._chosen, BuiltInCollection):
            return None
        return next((each for each in self.session.browsing.lists if each.id == self._chosen), None)

    @property
    def _showing(self) -> BuiltInCollection | int:
        """What was chosen, or the watchlist if that was a list which has since been deleted."""
        return self._chosen if isinstance(self._chosen, BuiltInCollection) or self._list else _WANTED

    def _show_list(self, film_list: FilmList) -> None:
        self._chosen = film_list.id

    def _list_columns(self, film_list: FilmList) -> list[ListColumn[FilmRow[Card]]]:
        def note(row: FilmRow[Card]) -> str:
            return film_list.items.get(row.record.id, "") if row.record else ""

        def position(row: FilmRow[Card]) -> Line:
            return [key(str(self._positions.get(row.record.id, "") if row.record else ""))]

        columns = card_columns(self.session, lambda row, shared: ("✎" if note(row) else "") + shared)
        if any(film_list.items.values()):
            columns = [column for column in columns if column.title not in ("Genre", "Why")]
            columns.append(
                ListColumn("Note", lambda row: [dim(" ".join(note(row)[:200].split()))], 16, share=5, from_width=84)
            )
        if film_list.ranked:
            columns.insert(0, ListColumn("#", position, width=len(str(len(film_list.items))), right=True))
        return columns


def _watchlist_marks(row: FilmRow[Card], shared: str) -> str:
    """Every film here is on the watchlist, so only one that has just been taken off needs a mark for that."""
    return shared.replace(WATCHLIST_MARK, "") if row.record and row.record.wanted else "off"
