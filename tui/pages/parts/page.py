"""What every page has: items under a cursor, one way to refresh them, and a view of them."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.session.session import Session
from tui.model.actions import ACTIONS, FILM_ACTIONS, Action
from tui.model.requests import Destination, Go, Request, ScrollPane
from tui.model.styled_text import BLANK, Line, Link, TextSpan, TextStyle, dim, plain
from tui.model.view import NO_DETAIL, Banner, Detail, Heading, ListColumn, ListContent, Row, SearchBox, View, Viewport
from tui.pages.parts.cursor import Cursor, Item

_Choice = TypeVar("_Choice")
_FAR = 1 << 30
_PANE_LINES = 3
_NEED_A_ROW = FILM_ACTIONS | {"tonight", "order", "move_down", "move_up", "accept", "accept_all", "reject"}
_NEED_A_ROW |= {"select", "select_all", "tag", "tidy", "jump"}


class _Loaded(NamedTuple):
    query: Hashable
    version: Hashable


class Page(Generic[Item]):
    """A key calls a `do_` method, which changes the page or the diary and may return a request.

    The app then calls `refresh` and shows `view`, so no method has to do either.
    """

    # The text in the page's search box. None for a page without one.
    search: str | None = None
    # Whether a row that an edit would move or remove waits under the cursor, so that `4` `+` means one film.
    holds = False
    # Whether one rating can move every other row.
    reshuffles = False
    # Which view it is, where Tab goes between several pages.
    place: ClassVar[Destination | None] = None

    def __init__(self, session: Session) -> None:
        self._session = session
        self.cursor: Cursor[Item] = Cursor(self.key)
        self.viewport = Viewport()
        self._loaded: _Loaded | None = None
        self.trouble = ""  # why there are no items

    @property
    def session(self) -> Session:
        """Whose diary the page shows and its keys change."""
        return self._session

    @property
    def query(self) -> Hashable:
        """What the person has asked to see. When it changes, the list starts again from its top."""
        return None

    @property
    def version(self) -> Hashable:
        """When this changes, the list is loaded again with the cursor kept on its item."""
        return self.session.version

    def load(self) -> Sequence[Item | Heading]:
        raise NotImplementedError

    def key(self, item: Item) -> Hashable:
        return None

    def present(self, item: Item) -> Item | None:
        """An item that was loaded earlier, as it is now. None if it is gone."""
        return item

    @property
    def is_stale(self) -> bool:
        return self._loaded != _Loaded(self.query, self.version)

    def refresh(self, *, hold: bool = True) -> None:
        """Bring the items up to date. It costs nothing when they are. Without `hold`, no row waits."""
        if not hold:
            self.cursor.let_go()
        before, cursor = self._loaded, self.cursor
        if not self.is_stale:
            return
        self._loaded, self.trouble = _Loaded(self.query, self.version), ""
        try:
            items = self.load()
        except MatineeError as error:
            items, self.trouble = [], str(error)
        cursor.loaded = items
        if before is None or before.query != self.query or self.trouble:
            cursor.restart(items)
        elif (current := self._present_at(cursor.at)) is not None and hold and self.holds:
            cursor.hold(items, current, self._present_at(cursor.at + 1) if self.reshuffles else None)
        else:
            cursor.follow(items, current)

    def view(self) -> View:
        hints = [ACTIONS[hint] if isinstance(hint, str) else hint for hint in self.hints()]
        has_rows = self.cursor.current is not None
        return View(
            person=self.session.name,
            heading=self.heading(),
            aside=self.aside(),
            box=self.box(),
            listing=self.listing(),
            detail=NO_DETAIL if (current := self.cursor.current) is None else self.detail(current),
            note=[dim(self.note())],
            hints=[hint for hint in hints if self.offers(hint.name) and (has_rows or hint.name not in _NEED_A_ROW)],
        )

    def heading(self) -> Line:
        return BLANK

    def aside(self) -> Line:
        """What is shown to the right of the heading."""
        return BLANK

    def box(self) -> SearchBox | None:
        return None if self.search is None else SearchBox(self.search, "/ finds any film, director or actor")

    def type(self, text: str) -> None:
        """The box now holds this."""
        self.search = text

    def accept_typed(self) -> None:
        """Enter was pressed in the box. Raising MatineeError keeps the person there."""

    def cancel_typed(self) -> Request:
        return Go(Destination.OUT_OF_SEARCH)

    def stop_typing(self) -> None:
        """Keys no longer go to the box, for whatever reason."""

    def listing(self) -> ListContent[Any] | None:
        raise NotImplementedError

    def detail(self, item: Item) -> Detail:
        raise NotImplementedError

    def note(self) -> str:
        return ""

    def hints(self) -> Sequence[str | Action]:
        """The actions for the footer, the most useful first."""
        return ("find",)

    def offers(self, action: str) -> bool:
        """Whether one of its `do_` methods is of use in its present state."""
        return True

    def handler(self, action: str) -> Callable[..., Request] | None:
        return getattr(self, f"do_{action}", None) if self.offers(action) else None

    def why_no_film_keys(self) -> str:
        return "There is no film here. / finds one."

    def point_at(self, film: Film) -> None:
        """Put the cursor on the film that an undo was about, where the page can."""

    def work_ahead(self) -> bool:
        """Work out one thing that the next key may need, and say whether there was one."""
        return False

    def click(self, position: int | None, column: int | None) -> None:
        if position is not None:
            self.move(position - self.cursor.at)

    def move(self, by: int) -> Request:
        self.cursor.move(by)
        return None

    def do_down(self) -> Request:
        return self.move(1)

    def do_up(self) -> Request:
        return self.move(-1)

    def do_page_down(self) -> Request:
        return self.move(max(len(self.viewport.rows) - 1, 1))

    def do_page_up(self) -> Request:
        return self.move(-max(len(self.viewport.rows) - 1, 1))

    def do_top(self) -> Request:
        return self.move(-_FAR)

    def do_bottom(self) -> Request:
        return self.move(_FAR)

    def do_pane_down(self) -> Request:
        return ScrollPane(_PANE_LINES)

    def do_pane_up(self) -> Request:
        return ScrollPane(-_PANE_LINES)

    def do_back(self) -> Request:
        return Go(Destination.BACK)

    def _present_at(self, position: int) -> Item | None:
        item = self.cursor.item_at(position)
        return None if item is None else self.present(item)


class ListPage(Page[Item], Generic[Item, Row]):
    """A page with a list beside the pane. Its items become rows only when they come into view."""

    # Counting up puts the cursor's row at the top of the window.
    jumps = 0

    def columns(self) -> Sequence[ListColumn[Row]]:
        raise NotImplementedError

    def rows(self, items: Sequence[Item]) -> Sequence[Row | Banner]:
        raise NotImplementedError

    def list_title(self) -> str:
        return ""

    def list_summary(self) -> str:
        return ""

    def when_empty(self) -> str:
        return ""

    def listing(self) -> ListContent[Row]:
        items = self.cursor.items

        def rows(positions: range) -> list[Row | Banner | Heading]:
            shown = items[positions.start : positions.stop]
            made = iter(self.rows([item for item in shown if not isinstance(item, Heading)]))
            return [item if isinstance(item, Heading) else next(made) for item in shown]

        return ListContent(
            identity=id(self),
            columns=self.columns(),
            length=len(items),
            cursor=self.cursor.at,
            rows=rows,
            jumps=self.jumps,
            title=self.list_title(),
            summary=self.list_summary(),
            when_empty=self.trouble or self.when_empty(),
        )


class TextPage(Page[Item]):
    """A page of one item, which has the whole pane. Its moving keys scroll that."""

    def listing(self) -> None:
        return None

    def note(self) -> str:
        return self.trouble

    def move(self, by: int) -> Request:
        return ScrollPane(by)


def after(choices: Sequence[_Choice], current: _Choice, by: int = 1) -> _Choice:
    return choices[(choices.index(current) + by) % len(choices)]


def views_line(names: Sequence[str], shown: int) -> Line:
    """A click on one calls the page's `do_show_view` with its position."""
    line = []
    for at, name in enumerate(names):
        line += [
            TextSpan(f" {name} ", TextStyle.CHOSEN if at == shown else TextStyle.DIM, Link("show_view", str(at))),
            plain(" "),
        ]
    return line
