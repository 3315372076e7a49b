"""The base class of every page that lists films."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

from engine.catalogue.film import Film
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.recommend.filters import Filters
from engine.session.session import Session
from engine.state.values import TASTE, Card, Method
from tui.model.requests import Destination, Go, Request, ShowMessage
from tui.model.styled_text import Line
from tui.model.view import Detail
from tui.pages.parts.cursor import Cursor
from tui.pages.parts.film_columns import FilmRow, card_columns, card_row, last_column_from
from tui.pages.parts.film_detail import PAUSE_SECONDS, bulleted, film_detail
from tui.pages.parts.film_keys import FilmKeys
from tui.pages.parts.page import ListTable, Page, PagePart, PageText, RowHold
from tui.pages.parts.text_inputs import QueryLine, QueryScope

BATCH = 60
# More would push the synopsis out of a small window. The film's own page has them all.
_REASONS_IN_THE_PANE = 2


class ItemKind[Item](NamedTuple):
    """What a list of films needs to know about the items that its page loads."""

    key: Callable[[Item], Hashable]
    film: Callable[[Session, Item], Film]
    reload: Callable[[Session, Item], Item | None]
    point_at: Callable[[Session, Cursor[Item], Film], None]
    scope: QueryScope


def _point_at_record(session: Session, cursor: Cursor[Record], film: Film) -> None:
    if record := session.record(film):
        cursor.release()
        cursor.go_to(record)


# Films from the catalogue.
FILMS: ItemKind[Film] = ItemKind(
    key=lambda film: film.key,
    film=lambda session, film: film,
    reload=Session.current_film,
    point_at=lambda session, cursor, film: cursor.pin(film),
    scope=QueryScope.CATALOGUE,
)
# The user's own records. Their films are only looked up when they come into view.
RECORDS: ItemKind[Record] = ItemKind(
    key=lambda record: record.id,
    film=Session.film,
    reload=Session.current_record,
    point_at=_point_at_record,
    scope=QueryScope.DIARY,
)


class FilmListPage[Item](Page[Item]):
    """A page with a query line, the film keys, the usual columns and a film in the pane.

    A subclass only has to define `load` and `text`.
    """

    # Whether reasons for the nearby rows are computed between keys. Pages that show no reasons turn it off.
    _prepares_reasons = True

    def __init__(self, session: Session, kind: ItemKind[Item], hold: RowHold = RowHold.CURRENT_AND_NEXT) -> None:
        super().__init__(session, kind.key, hold)
        self._kind = kind
        self.query_line = self._add(QueryLine(self, kind.scope))
        self._film_keys = self._add(FilmKeys(self, self.current_film, self._viewing_to_rate, self._report))

    @property
    def filters(self) -> Filters:
        return self.query_line.filters

    def current_item(self) -> Item:
        if (current := self.cursor.current) is None:
            raise MatineeError("There is no film here. Press / to find one.")
        return current

    def current_film(self) -> Film:
        """The film that the film keys act on."""
        return self.film_of(self.current_item())

    def film_of(self, item: Item) -> Film:
        return self._kind.film(self.session, item)

    def table(self) -> ListTable[Item, Any]:
        return ListTable(card_columns(self.session), self._card_rows)

    def detail(self, item: Item) -> Detail:
        film = self.film_of(item)
        info, matches = self.session.recommendations.film_info(film, self._method()), self._query_matches(film)
        if info.card.is_seen:
            return film_detail(self.session, info, reasons=matches)
        if info.card.reason or not self.viewport.skip_slow_details:
            because = bulleted("Because", self._because(film)[:_REASONS_IN_THE_PANE])
            return film_detail(self.session, info, reasons=[*matches, *because])

        async def explain() -> None:
            await asyncio.sleep(PAUSE_SECONDS)
            self._because(film)

        # Reasons take longer than a search, and nobody reads them while typing.
        return film_detail(self.session, info, reasons=matches)._replace(later=explain)

    def point_at(self, film: Film) -> None:
        self._kind.point_at(self.session, self.cursor, film)

    def work_ahead(self) -> bool:
        if self._prepares_reasons and self._prepare_reasons():
            return True
        return self._kind.scope in (QueryScope.DIARY, QueryScope.WATCHLIST) and self.session.browsing.preload_next()

    def do_back(self) -> Request:
        if not self.filters.narrows:
            return Go(Destination.BACK)
        self.query_line.clear()
        return None

    def _method(self) -> Method:
        """The method that predicts the stars and gives the reasons."""
        return TASTE

    def _because(self, film: Film) -> list[str]:
        return self.session.recommendations.because(film, self._method())

    def _viewing_to_rate(self) -> Viewing | None:
        """A viewing that gets the same stars when the current film is rated."""
        return None

    def _report(self, message: str) -> Request:
        """Tell the user about an edit that has been saved."""
        return ShowMessage(message)

    def _reload(self, item: Item) -> Item | None:
        return self._kind.reload(self.session, item)

    def _when_empty(self, text: PageText) -> str:
        return text.when_no_match if self.filters.narrows else text.when_empty

    def _cards(self, items: Sequence[Item]) -> list[Card]:
        return self.session.recommendations.cards([self.film_of(item) for item in items], self._method())

    def _card_rows(self, items: Sequence[Item]) -> list[FilmRow[Card]]:
        cards = self._cards(items)
        return [card_row(card._replace(reason=card.reason and self._because(card.film)[0])) for card in cards]

    def _query_matches(self, film: Film) -> list[Line]:
        if not self.filters.query:
            return []
        matches = self.session.query_explainer.match_reasons(film, self.filters.query)
        return bulleted("What fits", [match.text for match in matches])

    def _prepare_reasons(self) -> bool:
        """Explain two films that are in view, or will be after one move. A whole screenful would delay a key."""
        at, screenful = self.cursor.at, len(self.viewport.rows) - 1
        positions = [at + 1, at + 2, at + screenful]
        if self.viewport.list_width >= last_column_from(self.session):
            positions += self.viewport.rows
        items = [item for item in map(self.cursor.item_at, positions) if item is not None]
        unexplained = [card.film for card in self._cards(items) if not (card.reason or card.is_seen)][:2]
        for film in unexplained:
            self._because(film)
        return bool(unexplained)


class Batches(PagePart):
    """How many films of a long ranking to load. It grows by a batch whenever the cursor reaches the end."""

    def __init__(self, page: FilmListPage[Any]) -> None:
        self._page, self._filters, self._count = page, page.filters, 1

    @property
    def size(self) -> int:
        return BATCH * max(self._count, len(self._page.viewport.rows) // BATCH + 1)

    def version(self) -> Hashable:
        return self.size

    def before_refresh(self) -> None:
        cursor, filters = self._page.cursor, self._page.filters
        if filters != self._filters:
            self._filters, self._count = filters, 1
        elif cursor.at + 1 >= len(cursor.items) >= self.size - 1:
            self._count = self.size // BATCH + 1
