"""Pages that list films, with a query: the catalogue's films in some ranking, or the person's own records."""

from collections.abc import Hashable, Sequence

from engine.catalogue.film import Film
from engine.profiles.records import Record
from engine.recommend.filters import Filters
from engine.state.values import Card
from tui.model.requests import Request
from tui.model.view import Banner, ListColumn, Row
from tui.pages.parts.cursor import Item
from tui.pages.parts.film_columns import card_columns, last_column_from
from tui.pages.parts.filtered import FilteredPage
from tui.pages.parts.row_selection import Selecting

BATCH = 60


class CardsPage(FilteredPage[Item, Card]):
    """Each row has a film's stars, real or predicted, its facts and its reason."""

    def columns(self) -> Sequence[ListColumn[Card]]:
        return card_columns(self.session.library)

    def rows(self, items: Sequence[Item]) -> Sequence[Card | Banner]:
        return self._cards(items)

    def _cards(self, items: Sequence[Item]) -> list[Card]:
        return self.session.recommendations.cards([self.film_of(item) for item in items], self.method)

    def work_ahead(self) -> bool:
        """The reasons that are on show, or will be after one move. A screenful is too much for one key."""
        at, page = self.cursor.at, len(self.viewport.rows) - 1
        positions = [at + 1, at + 2, at + page]
        if self.viewport.list_width >= last_column_from(self.session.library):
            positions += self.viewport.rows
        items = [item for item in map(self.cursor.item_at, positions) if item is not None]
        unexplained = [card.film for card in self._cards(items) if not (card.reason or card.is_seen)][:2]
        for film in unexplained:
            self.session.recommendations.because(film, self.method)
        return bool(unexplained)


class Growing(FilteredPage[Item, Row]):
    """A ranking that is worked out only as far as `wanted`."""

    words_rank = True
    reshuffles = True
    _batches = 1

    @property
    def wanted(self) -> int:
        return BATCH * max(self._batches, len(self.viewport.rows) // BATCH + 1)

    @property
    def version(self) -> Hashable:
        return super().version, self.wanted

    def set_filters(self, filters: Filters) -> Request:
        self._batches = 1
        return super().set_filters(filters)

    def move(self, by: int) -> Request:
        self.cursor.move(by)
        length = len(self.cursor.items)
        if length >= self.wanted - 1 and self.cursor.at >= length - 1:
            self._batches = self.wanted // BATCH + 1
        return None


class Ranking(Growing[Film, Row]):
    """A ranking of the catalogue's films."""

    def film_of(self, item: Film) -> Film:
        return item

    def key(self, item: Film) -> Hashable:
        return item.key

    def present(self, item: Film) -> Film | None:
        return self.session.current_film(item)

    def point_at(self, film: Film) -> None:
        self.cursor.pin(film)


class RankedPage(Ranking[Card], CardsPage[Film]):
    """A ranking whose rows are cards."""


class RecordKeys(FilteredPage[Record, Row]):
    """Its items are records, which become films only when they come into view."""

    def film_of(self, item: Record) -> Film:
        return self.session.film(item)

    def key(self, item: Record) -> Hashable:
        return item.id

    def present(self, item: Record) -> Record | None:
        return self.session.current_record(item)

    def point_at(self, film: Film) -> None:
        if record := self.session.record(film):
            self.cursor.let_go()
            self.cursor.go_to(record)


class RecordsPage(Selecting[Record, Card], RecordKeys[Card], CardsPage[Record]):
    """Records whose rows are cards, of which several can be selected."""
