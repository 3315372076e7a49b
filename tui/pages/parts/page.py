"""The base class of every page, and the interface of the parts that a page owns."""

from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.session.session import Session
from tui.model.actions import ACTIONS, FILM_ACTIONS, Action
from tui.model.requests import Destination, Go, Request, ScrollPane
from tui.model.styled_text import BLANK, Line, dim
from tui.model.view import NO_DETAIL, Banner, Detail, Heading, ListColumn, ListContent, SearchBox, View, Viewport
from tui.pages.parts.cursor import Cursor

type Handler = Callable[..., Request]

_TO_THE_END = 1 << 30
_PANE_SCROLL_LINES = 3
# The footer leaves these out while the list is empty.
_ACTIONS_ON_A_ROW = FILM_ACTIONS | {"tonight", "order", "move_down", "move_up", "accept", "accept_all", "reject"}
_ACTIONS_ON_A_ROW |= {"select", "select_all", "tag", "change_rows", "jump"}


class PageText(NamedTuple):
    """The words around a page's list and pane."""

    heading: Line
    aside: Line = BLANK  # to the right of the heading
    list_title: str = ""
    list_summary: str = ""
    note: str = ""  # in the status line, until a message replaces it
    hints: Sequence[str | Action] = ()  # the footer's actions, most useful first
    when_empty: str = ""
    when_no_match: str = "No film matches. Esc clears the filter, and f changes it."
    no_film_keys: str = "There is no film here. Press / to find one."  # the answer to a film key that does nothing here


class ListTable[Item, Row](NamedTuple):
    """How a page's items are listed. `rows` is only called for the items in view. Without it, they are the rows."""

    columns: Sequence[ListColumn[Row]]
    rows: Callable[[Sequence[Item]], Sequence[Row | Banner]] | None = None


class RowHold(Enum):
    """Which rows stay in place after an edit that would move or remove them, until the cursor moves on."""

    NONE = auto()
    CURRENT = auto()  # so that `4` then `+` changes one film
    CURRENT_AND_NEXT = auto()  # for lists that one rating can reorder, so that `4 j 5` rates the two films in view


class PagePart:
    """Keys and state that several pages share. It has `do_<action>` methods, and overrides the hooks that it needs."""

    def settings(self) -> Hashable:
        """Added to the page's `settings`."""
        return None

    def version(self) -> Hashable:
        """Added to the page's `version`."""
        return None

    def handler(self, action: str) -> Handler | None:
        """Used if the page has no `do_` method of its own for the action."""
        return getattr(self, f"do_{action}", None)

    def intercept(self, action: str) -> Handler | None:
        """Used even if the page has a `do_` method for the action."""
        return None

    def before_refresh(self) -> None:
        pass

    def after_refresh(self) -> None:
        pass

    def adjust(self, view: View) -> View:
        return view


class TextInput(PagePart):
    """A part that the user types into. While it is open, its box replaces the page's heading."""

    is_open = False

    def box(self) -> SearchBox:
        raise NotImplementedError

    def set_text(self, text: str) -> None:
        raise NotImplementedError

    def complete(self) -> bool:
        """Called for Tab, before `accept`. Returning True keeps the user in the box."""
        return False

    def accept(self) -> None:
        """Called for Enter. Raising MatineeError keeps the user in the box."""

    def cancel(self) -> Request:
        """Called for Esc."""
        raise NotImplementedError

    def stop_typing(self) -> None:
        """Called when keys stop going to the box, for any reason."""


class _LoadedFor(NamedTuple):
    settings: Hashable
    version: Hashable


class Page[Item]:
    """Items under a cursor, with a pane that describes the current one.

    A key calls a `do_<action>` method of the page or of one of its parts, which changes something and may return a
    request. The app then calls `refresh` and shows `view`, so the method need not do either.
    """

    is_part_of_tab = True

    def __init__(self, session: Session, key: Callable[[Item], Hashable], hold: RowHold = RowHold.NONE) -> None:
        """`key` identifies an item, and must not change when the item is edited."""
        self._session, self._hold = session, hold
        self._parts: list[PagePart] = [_MovementKeys(self)]
        self._loaded_for: _LoadedFor | None = None
        self.cursor = Cursor(key)
        self.viewport = Viewport()
        self.error = ""  # why the last load failed

    # Every page defines these.

    def load(self) -> Sequence[Item | Heading]:
        raise NotImplementedError

    def text(self) -> PageText:
        raise NotImplementedError

    def table(self) -> ListTable[Item, Any] | None:
        """None for a page without a list, whose pane takes the whole width."""
        raise NotImplementedError

    def detail(self, item: Item) -> Detail:
        raise NotImplementedError

    # A page may override these.

    @property
    def session(self) -> Session:
        """The diary that the page shows and that its keys change."""
        return self._session

    def settings(self) -> Hashable:
        """What the user has chosen to see. When it changes, the list is reloaded and the cursor goes to the top."""
        return None

    def version(self) -> Hashable:
        """When this changes, the list is reloaded and the cursor stays on its item."""
        return self.session.version

    def offers(self, action: str) -> bool:
        """Whether an action of the page or its parts is available right now."""
        return True

    def move(self, by: int) -> Request:
        self.cursor.move(by)
        return None

    def click(self, position: int | None, column: int | None) -> None:
        if position is not None:
            self.move(position - self.cursor.at)

    def point_at(self, film: Film) -> None:
        """Put the cursor on a film that an undo has changed, if the page can."""

    def work_ahead(self) -> bool:
        """Between keys, compute one thing that the next key may need. False if there was nothing to do."""
        return False

    def _start(self) -> None:
        """Called when the cursor has gone to the top of a new list."""

    def _after_edit(self, items: Sequence[Item | Heading]) -> Sequence[Item | Heading]:
        """What to show of newly loaded items while rows are held in place."""
        return items

    def _reload(self, item: Item) -> Item | None:
        """The current state of an item that was loaded earlier, or None if it is gone."""
        return item

    def _add[Part: PagePart](self, part: Part) -> Part:
        self._parts.append(part)
        return part

    # The app calls these.

    @property
    def text_input(self) -> TextInput | None:
        """The part whose box is showing."""
        return next((part for part in self._parts if isinstance(part, TextInput) and part.is_open), None)

    @property
    def is_stale(self) -> bool:
        return self._loaded_for != self._wanted()

    def handler(self, action: str) -> Handler | None:
        if not self.offers(action):
            return None
        handlers = [part.intercept(action) for part in self._parts]
        handlers += [getattr(self, f"do_{action}", None), *(part.handler(action) for part in self._parts)]
        return next(filter(None, handlers), None)

    def refresh(self, *, hold: bool = True) -> None:
        """Reload the items if they are stale. With `hold=False`, no row is held in place."""
        if not hold:
            self.cursor.release()
        for part in self._parts:
            part.before_refresh()
        if (wanted := self._wanted()) != self._loaded_for:
            self._load_for(wanted, self._hold if hold else RowHold.NONE)
        for part in self._parts:
            part.after_refresh()

    def view(self) -> View:
        text, table, current, text_input = self.text(), self.table(), self.cursor.current, self.text_input
        hints = [ACTIONS[hint] if isinstance(hint, str) else hint for hint in text.hints]
        if current is None:
            hints = [hint for hint in hints if hint.name not in _ACTIONS_ON_A_ROW]
        view = View(
            person=self.session.name,
            heading=text.heading,
            aside=text.aside,
            box=text_input.box() if text_input else None,
            listing=self._list_content(table, text) if table else None,
            detail=NO_DETAIL if current is None else self.detail(current),
            note=[dim(text.note)],
            hints=[hint for hint in hints if self.offers(hint.name)],
        )
        for part in self._parts:
            view = part.adjust(view)
        return view

    def _wanted(self) -> _LoadedFor:
        return _LoadedFor(
            settings=(self.settings(), *[part.settings() for part in self._parts]),
            version=(self.version(), *[part.version() for part in self._parts]),
        )

    def _load_for(self, wanted: _LoadedFor, hold: RowHold) -> None:
        before, cursor = self._loaded_for, self.cursor
        self._loaded_for, self.error = wanted, ""
        try:
            items = self.load()
        except MatineeError as error:
            items, self.error = [], str(error)
        cursor.loaded = items
        if before is None or before.settings != wanted.settings or self.error:
            cursor.restart(items)
            self._start()
        elif (current := self._reload_at(cursor.at)) is None or hold is RowHold.NONE:
            cursor.follow(items, current)
        else:
            below = self._reload_at(cursor.at + 1) if hold is RowHold.CURRENT_AND_NEXT else None
            cursor.hold(self._after_edit(items), current, below)

    def _reload_at(self, position: int) -> Item | None:
        item = self.cursor.item_at(position)
        return None if item is None else self._reload(item)

    def _when_empty(self, text: PageText) -> str:
        return text.when_empty

    def _list_content(self, table: ListTable[Item, Any], text: PageText) -> ListContent[Any]:
        items = self.cursor.items

        def rows(positions: range) -> Sequence[Any]:
            in_view = items[positions.start : positions.stop]
            if table.rows is None:
                return in_view
            made = iter(table.rows([item for item in in_view if not isinstance(item, Heading)]))
            return [item if isinstance(item, Heading) else next(made) for item in in_view]

        return ListContent(
            identity=id(self),
            columns=table.columns,
            length=len(items),
            cursor=self.cursor.at,
            rows=rows,
            jumps=self.cursor.jumps,
            title=text.list_title,
            summary=text.list_summary,
            when_empty=self.error or self._when_empty(text),
        )


class _MovementKeys(PagePart):
    """Every page has this part."""

    def __init__(self, page: Page[Any]) -> None:
        self._page = page

    def do_down(self) -> Request:
        return self._page.move(1)

    def do_up(self) -> Request:
        return self._page.move(-1)

    def do_page_down(self) -> Request:
        return self._page.move(self._screenful())

    def do_page_up(self) -> Request:
        return self._page.move(-self._screenful())

    def do_top(self) -> Request:
        return self._page.move(-_TO_THE_END)

    def do_bottom(self) -> Request:
        return self._page.move(_TO_THE_END)

    def do_pane_down(self) -> Request:
        return ScrollPane(_PANE_SCROLL_LINES)

    def do_pane_up(self) -> Request:
        return ScrollPane(-_PANE_SCROLL_LINES)

    def do_back(self) -> Request:
        return Go(Destination.BACK)

    def _screenful(self) -> int:
        return max(len(self._page.viewport.rows) - 1, 1)
