"""Watchlist: films to see, the person's own lists, and hidden films."""

from collections.abc import Hashable, Sequence
from enum import Enum, auto

from engine.diary.browsing import Order
from engine.diary.lists import ListProgress
from engine.errors import MatineeError
from engine.profiles.records import FilmList, Record
from engine.session.session import Session
from engine.state.values import Card
from engine.text import counted, plain_digits
from tui.model.actions import Action, with_hint
from tui.model.requests import AskText, Go, ListsOverview, Request, ShowMessage
from tui.model.styled_text import BLANK, Line, dim, key, plain, yours
from tui.model.view import Detail, ListColumn
from tui.pages.parts.film_columns import as_tail, card_columns, marks
from tui.pages.parts.film_list_page import RecordsPage
from tui.pages.parts.list_keys import ListKeys, ask_for_text
from tui.pages.parts.page import after, views_line

_ORDERS = (Order.PREDICTED, Order.ADDED, Order.TITLE, Order.YEAR, Order.LENGTH)
_MOST_DIGITS = 9
_FOR_LISTS = ("rename_list", "delete_list", "rank_list", "move_down", "move_up", "move_to", "list_note")


class _Shelf(Enum):
    WANTED = auto()
    HIDDEN = auto()


def _unless_wanted(card: Card) -> Line:
    """Every film here has the flag, so it is the one that has just lost it that needs a mark."""
    return as_tail(marks(card.record, wanted=False) if card.record and card.record.wanted else "off")


class WatchlistPage(ListKeys[Record], RecordsPage):
    reshuffles = True
    _order, _is_reversed = _ORDERS[0], False

    def __init__(self, session: Session, film_list: int | None = None) -> None:
        super().__init__(session)
        self._chosen: _Shelf | int = film_list or _Shelf.WANTED  # or the id of one of the person's lists
        self._positions: dict[int, int] = {}  # by record, in the whole list, whatever the query leaves of it
        self._progress: ListProgress | None = None

    @property
    def _list(self) -> FilmList | None:
        return next((each for each in self.session.browsing.lists if each.id == self._chosen), None)

    @property
    def _view(self) -> _Shelf | int:
        """A list that was chosen may have been deleted since."""
        return self._chosen if isinstance(self._chosen, _Shelf) or self._list else _Shelf.WANTED

    @property
    def query(self) -> Hashable:
        return self.filters, self._view, self._order, self._is_reversed

    def load(self) -> Sequence[Record]:
        browsing = self.session.browsing
        if film_list := self._list:
            self._positions = film_list.positions()
            self._progress = self.session.lists.progress(film_list)
            return browsing.in_list(film_list, self.filters)
        if self._view == _Shelf.HIDDEN:
            return browsing.hidden(self.filters, self._order, reverse=self._is_reversed)
        return browsing.watchlist(self.filters, self._order, reverse=self._is_reversed)

    def heading(self) -> Line:
        lists, film_list = self.session.lists.by_name(), self._list
        if film_list:
            name = f"{film_list.name[:30]} {lists.index(film_list) + 1}/{len(lists)}"
            return views_line(["Watchlist", name, "Hidden"], 1)
        return views_line(["Watchlist", f"Lists {len(lists)}", "Hidden"], 2 if self._view == _Shelf.HIDDEN else 0)

    def columns(self) -> Sequence[ListColumn[Card]]:
        library = self.session.library
        if (film_list := self._list) is None:
            return card_columns(library, _unless_wanted if self._view == _Shelf.WANTED else None)

        def note(card: Card) -> str:
            return film_list.items.get(card.record.id, "") if card.record else ""

        def position(card: Card) -> Line:
            return [key(str(self._positions.get(card.record.id, "") if card.record else ""))]

        columns = card_columns(library, lambda card: as_tail(("✎" if note(card) else "") + marks(card.record)))
        if any(film_list.items.values()):
            columns = [column for column in columns if column.title not in ("Genre", "Why")]
            columns.append(
                ListColumn("Note", lambda card: [dim(" ".join(note(card)[:200].split()))], 16, 5, from_width=84)
            )
        if film_list.ranked:
            columns.insert(0, ListColumn("#", position, width=len(str(len(film_list.items))), right=True))
        return columns

    def list_title(self) -> str:
        if film_list := self._list:
            return "Ranked" if film_list.ranked else "In your order"
        return f"By {self._order}{', reversed' if self._is_reversed else ''}"

    def list_summary(self) -> str:
        if self._list and not self.filters.narrows:
            return str(self._progress)
        return counted(len(self.cursor.items), "film")

    def detail(self, item: Record) -> Detail:
        detail = super().detail(item)
        if (film_list := self._list) and (note := film_list.items.get(item.id)) and not callable(detail.body):
            return detail._replace(body=[BLANK, [yours("On this list")], [plain(note)], *detail.body])
        return detail

    def note(self) -> str:
        return " ".join(film_list.description[:300].split()) if (film_list := self._list) else ""

    def hints(self) -> Sequence[str | Action]:
        remove = with_hint("delete", "remove")
        if self._list:
            moves = (with_hint("move_down", "down"), with_hint("move_up", "up"), "move_to")
            return ("lists", *moves, "list_note", "rank_list", remove, "export", "tonight", "next_view", "rename_list")
        if self._view == _Shelf.HIDDEN:
            return ("next_view", with_hint("hide", "bring back"), "filter", "find", "next_screen")
        return ("tonight", "lists", "log", remove, "filter", "order", "next_view", "new_list", "find", "next_screen")

    def when_unfiltered_and_empty(self) -> str:
        if self._list:
            return "This list is empty. Press a on any film to add it."
        if self._view == _Shelf.HIDDEN:
            return "No film is hidden. x on any film says it is not for you, and here you can bring it back."
        return "Your watchlist is empty. Press w on any film to add it; / finds one.\n\nCtrl+L shows your lists."

    def offers(self, action: str) -> bool:
        return super().offers(action) and action not in (("order", "reverse") if self._list else _FOR_LISTS)

    def do_next_view(self, by: int = 1) -> None:
        lists = [each.id for each in self.session.lists.by_name()]
        views: list[_Shelf | int] = [_Shelf.WANTED, *lists, _Shelf.HIDDEN]
        self._chosen = after(views, self._view, by)

    def do_previous_view(self) -> None:
        self.do_next_view(-1)

    def do_show_view(self, position: str) -> Request:
        if position == "1":
            return self.do_lists()
        self._chosen = _Shelf.WANTED if position == "0" else _Shelf.HIDDEN
        return None

    def do_lists(self) -> Request:
        return Go(ListsOverview(self._list.id if self._list else None))

    def do_order(self) -> None:
        self._order, self._is_reversed = after(_ORDERS, self._order), False
        if self._order == Order.LENGTH and not self.session.library.has_runtimes:
            self.do_order()

    def do_reverse(self) -> None:
        self._is_reversed = not self._is_reversed

    def do_tonight(self) -> Request:
        records = [item for item in self.cursor.items if isinstance(item, Record)]
        if chosen := self.session.browsing.tonight(records, but=self.item()):
            self.cursor.go_to(chosen)
        return ShowMessage(f"Tonight: {self.subject().label}. t picks another, and l logs it.")

    def do_delete(self) -> Request:
        edits, film = self.session.edits, self.subject()
        if film_list := self._list:
            return self.removed(edits.remove_from_list(film, film_list))
        return self.removed(edits.mark(film, "hidden" if self._view == _Shelf.HIDDEN else "wanted", False))

    def do_move_down(self, by: int = 1) -> None:
        film, to = self.subject(), self.cursor.at + by
        if to >= 0 and (other := self.cursor.item_at(to)):
            self.session.edits.move_in_list(film, self._own_list(), self._positions[other.id])
            self.refresh(hold=False)

    def do_move_up(self) -> None:
        self.do_move_down(-1)

    def do_move_to(self) -> Request:
        film, film_list = self.subject(), self._own_list()

        def move(typed: str) -> Request:
            digits = plain_digits(typed).strip(" #.").replace(",", "")
            if not digits.isdecimal() or len(digits) > _MOST_DIGITS:
                raise MatineeError(f"Type a number from 1 to {len(film_list.items):,}.")
            label = self.session.edits.move_in_list(film, film_list, int(digits))
            self.refresh(hold=False)
            return ShowMessage(label)

        now = self._positions.get(self.item().id, 0)
        return AskText(f"Move {film.label} to", move, about=f"It is number {now:,} of {len(film_list.items):,}.")

    def do_list_note(self) -> Request:
        film, film_list, edits = self.subject(), self._own_list(), self.session.edits
        note = film_list.items.get(self.item().id, "")
        return ask_for_text(f"Note on {film.label}", note, lambda text: edits.note_in_list(film, film_list, text))

    def chosen_list(self) -> FilmList | None:
        return self._list

    def show_list(self, film_list: FilmList) -> None:
        self._chosen = film_list.id
