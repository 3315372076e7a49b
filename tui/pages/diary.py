"""Diary: viewings by month, and everything seen."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple

import numpy as np

from engine.catalogue.film import Film
from engine.catalogue.traits import Array
from engine.diary.browsing import Order
from engine.diary.bulk_plan import BulkPlan, Selection
from engine.diary.collections import CollectionRecords
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.stars import drawn
from engine.state.values import Card, DiaryEntry
from engine.text import counted
from tui.model.actions import Action, with_hint
from tui.model.requests import Destination, Go, Request
from tui.model.styled_text import Line, dim, text_of, yours
from tui.model.view import Detail, Heading, ListColumn, Row
from tui.pages.parts.cursor import Item
from tui.pages.parts.film_columns import about_film, as_tail, last_column, marks
from tui.pages.parts.film_detail import film_detail
from tui.pages.parts.film_list_page import RecordsPage
from tui.pages.parts.filtered import FilteredPage
from tui.pages.parts.lazy_items import Arranged
from tui.pages.parts.months import Months
from tui.pages.parts.page import after, views_line
from tui.pages.parts.row_selection import Selecting
from tui.render.notes import styled_note

# Each order in words, and reversed.
_ORDERS = {
    Order.LATEST: ("Latest first", "Earliest first"),
    Order.STARS: ("By stars", "By stars, lowest first"),
    Order.TITLE: ("By title", "By title, from Z"),
    Order.YEAR: ("By release", "By release, oldest first"),
    Order.LENGTH: ("By length", "By length, longest first"),
}


class DiaryView(FilteredPage[Item, Row]):
    """One of the views that Tab goes between."""

    place: ClassVar[Destination]
    examples = "a word in a note · march 2022 · tag:cinema · stars:4-5 · by:varda"

    def heading(self) -> Line:
        views = self._views()
        return views_line(list(views.values()), list(views).index(self.place))

    def do_next_view(self) -> Request:
        return Go(after(list(self._views()), self.place))

    def do_previous_view(self) -> Request:
        return Go(after(list(self._views()), self.place, -1))

    def do_show_view(self, position: str) -> Request:
        return Go(list(self._views())[int(position)])

    def _views(self) -> dict[Destination, str]:
        views, waiting = (
            {Destination.VIEWINGS: "Viewings", Destination.SEEN: "All seen"},
            self.session.browsing.review_count,
        )
        if waiting or self.place == Destination.REVIEW:
            views[Destination.REVIEW] = f"Review {waiting:,}"
        return views


class _Ordered(DiaryView[Item, Row]):
    order, is_reversed = Order.LATEST, False
    _last_logged: int | None = None

    def refresh(self, *, hold: bool = True) -> None:
        """After a viewing is logged on any screen, the cursor goes to it."""
        super().refresh(hold=hold)
        browsing = self.session.browsing
        if (number := browsing.last_logged) is not None and number != self._last_logged:
            self._last_logged = number
            with suppress(MatineeError):  # it was undone or deleted since
                self.cursor.go_to(self.item_of(browsing.entry(number)))

    def item_of(self, entry: DiaryEntry) -> Item:
        raise NotImplementedError

    def months(self) -> Months:
        """Of the list in order of date."""
        raise NotImplementedError

    def go_to_row(self, position: int) -> None:
        """`position` does not count headings."""
        self.cursor.go(position)

    @property
    def query(self) -> Hashable:
        return self.filters, self.order, self.is_reversed

    def list_title(self) -> str:
        return _ORDERS[self.order][self.is_reversed]

    def do_order(self) -> None:
        orders = [each for each in _ORDERS if each != Order.LENGTH or self.session.library.has_runtimes]
        self.order, self.is_reversed = after(orders, self.order) if self.order in orders else orders[0], False

    def do_reverse(self) -> None:
        self.is_reversed = not self.is_reversed

    def do_jump(self) -> Request:
        if self.order != Order.LATEST:
            self.order, self.is_reversed = Order.LATEST, False
        self.refresh(hold=False)

        def go(position: int) -> Request:
            self.go_to_row(position)
            self.jumps += 1
            return None

        return self.months().choice(go)


class _ViewingRow(NamedTuple):
    film: Film
    record: Record
    viewing: Viewing


def _flags(row: _ViewingRow) -> Line:
    again, noted = "↻" if row.viewing.rewatch else "", "✎" if row.viewing.note else ""
    return as_tail(again + noted + marks(row.record))


def _written(row: _ViewingRow) -> Line:
    return [dim(" ".join([*(f"#{tag}" for tag in row.viewing.tags), text_of(styled_note(row.viewing))[:200]]))]


class ViewingsPage(Selecting[DiaryEntry, _ViewingRow], _Ordered[DiaryEntry, _ViewingRow]):
    place = Destination.VIEWINGS
    # An entry belongs under its month, so the cursor follows it there.
    holds = False
    _count, _months = 0, Months(np.empty(0, "datetime64[D]"))

    def load(self) -> Sequence[DiaryEntry | Heading]:
        self._count, self._months = 0, ViewingsPage._months
        entries = self.session.browsing.viewings(self.filters, self.order, reverse=self.is_reversed)
        self._count = len(entries)
        if self.order != Order.LATEST:
            return entries
        months = self._months = Months(entries.days)
        order = np.insert(np.arange(len(entries)), months.starts, -1 - np.arange(len(months)))
        return Arranged(entries, order, lambda at: Heading(f"{months[at].name} · {months[at].length:,}"))

    def item_of(self, entry: DiaryEntry) -> DiaryEntry:
        return entry

    def months(self) -> Months:
        return self._months

    def go_to_row(self, position: int) -> None:
        self.cursor.go(position + int(np.searchsorted(self._months.starts, position, "right")))

    def selection_of(self, ids: Array) -> Selection:
        return self.session.bulk_edits.select_viewings(ids)

    def deletion(self, selection: Selection) -> BulkPlan:
        return self.session.bulk_edits.delete_viewings(selection)

    def key(self, item: DiaryEntry) -> Hashable:
        return item.viewing.id

    def film_of(self, item: DiaryEntry) -> Film:
        return self.session.film(item.record)

    def point_at(self, film: Film) -> None:
        record, current = self.session.record(film), self.cursor.current
        if record and record.viewings and not (current and current.record.id == record.id):
            self.cursor.go_to(DiaryEntry(record, max(record.viewings, key=lambda viewing: viewing.date or "")))

    def rows(self, items: Sequence[DiaryEntry]) -> Sequence[_ViewingRow]:
        return [_ViewingRow(self.film_of(entry), entry.record, entry.viewing) for entry in items]

    def columns(self) -> Sequence[ListColumn[_ViewingRow]]:
        library, shown = self.session.library, len("31" if self.order == Order.LATEST else "2022-03-31")
        return [
            ListColumn("On", lambda row: [dim((row.viewing.date or "")[-shown:])], width=shown),
            ListColumn("Stars", lambda row: [yours(drawn(row.viewing.stars or 0))], width=5),
            *about_film(library, lambda row: row.film, _flags),
            last_column(library, "Note", _written),
        ]

    def detail(self, item: DiaryEntry) -> Detail:
        return film_detail(self.session, self.session.recommendations.film_info(self.film_of(item)), first=item.viewing)

    def list_summary(self) -> str:
        return counted(self._count, "viewing")

    def hints(self) -> Sequence[str | Action]:
        search = with_hint("filter", "search")
        return ("next_view", "edit", search, "jump", "order", "select", "delete", "tag", "tags", "log", "find", "undo")

    def when_unfiltered_and_empty(self) -> str:
        return (
            "No viewings yet. Find a film with / and log it with l, or bring in your history with i."
            "\n\nTab shows the films you have rated or marked as seen."
        )

    def set_stars(self, stars: float | None) -> Request:
        return self.did(self.session.edits.rate(self.subject(), stars, self.item().viewing))

    def do_edit(self) -> Request:
        return self.edit_entry(self.item().viewing)

    def do_delete(self) -> Request:
        return self.removed(f"{self.session.edits.delete_viewing(self.subject(), self.item().viewing)}. u undoes it.")


class SeenPage(_Ordered[Record, Card], RecordsPage):
    place = Destination.SEEN

    def load(self) -> CollectionRecords:
        return self.session.browsing.seen(self.filters, self.order, reverse=self.is_reversed)

    def item_of(self, entry: DiaryEntry) -> Record:
        return entry.record

    def months(self) -> Months:
        return Months(self.session.browsing.last_seen(self.load()))

    def columns(self) -> Sequence[ListColumn[Card]]:
        *others, last = super().columns()
        return [*others, last._replace(title="Last seen")]

    def list_summary(self) -> str:
        return counted(len(self.cursor.items), "film")

    def hints(self) -> Sequence[str]:
        return ("next_view", "rate", "order", "filter", "select", "jump", "log", "delete", "find", "correct", "undo")

    def when_unfiltered_and_empty(self) -> str:
        return "Nothing seen yet. Find a film with / and rate it with 1-5, or bring in your history with i."
