"""Parts that step through a few choices: the views that Tab switches between, and a list's sort order."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from enum import StrEnum

from engine.recommend.pick_order import PickOrder
from engine.session.session import Session
from tui.model.requests import Destination, Go, Request
from tui.model.styled_text import Line, Link, TextSpan, TextStyle, plain
from tui.model.view import View
from tui.pages.parts.film_columns import LENGTH_COLUMN
from tui.pages.parts.page import PagePart


def next_choice[Choice](choices: Sequence[Choice], current: Choice, by: int = 1) -> Choice:
    """The last choice is followed by the first."""
    return choices[(choices.index(current) + by) % len(choices)]


def view_tabs_line(names: Sequence[str], current: int) -> Line:
    """A heading that names several views. A click on one calls `do_show_view` with its position."""
    line = []
    for at, name in enumerate(names):
        style = TextStyle.CHOSEN if at == current else TextStyle.DIM
        line += [TextSpan(f" {name} ", style, Link("show_view", str(at))), plain(" ")]
    return line


class ViewTabs(PagePart):
    """Switches between pages that share one screen. `views` gives the name of each."""

    def __init__(self, current: Destination, views: Callable[[], Mapping[Destination, str]]) -> None:
        self._current, self._views = current, views

    def heading(self) -> Line:
        views = self._views()
        return view_tabs_line(list(views.values()), list(views).index(self._current))

    def do_next_view(self) -> Request:
        return Go(next_choice(list(self._views()), self._current))

    def do_previous_view(self) -> Request:
        return Go(next_choice(list(self._views()), self._current, -1))

    def do_show_view(self, position: str) -> Request:
        return Go(list(self._views())[int(position)])


class SortOrder[Order: StrEnum](PagePart):
    """The order of a list of films. It starts with the first of `orders`."""

    def __init__(self, session: Session, orders: Sequence[Order]) -> None:
        self._session, self._orders = session, orders
        self.order, self.is_reversed = orders[0], False

    def settings(self) -> Hashable:
        return self.order, self.is_reversed

    def reset(self) -> None:
        self.order, self.is_reversed = self._orders[0], False

    def do_order(self) -> None:
        self.order, self.is_reversed = next_choice(self._orders, self.order), False
        if self.order.value == PickOrder.LENGTH and not self._session.library.has_runtimes:
            self.do_order()

    def do_reverse(self) -> None:
        self.is_reversed = not self.is_reversed

    def adjust(self, view: View) -> View:
        """A list that is sorted by length shows the lengths, however narrow it is."""
        if view.listing is None or self.order.value != PickOrder.LENGTH:
            return view
        columns = [
            each._replace(from_width=0) if each.title == LENGTH_COLUMN else each for each in view.listing.columns
        ]
        return view._replace(listing=view.listing._replace(columns=columns))
