"""Diary: viewings by month, and all the films seen."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from engine.catalogue.film import Film
from engine.diary.browsing import Order
from engine.diary.collections import CollectionRecords
from engine.errors import MatineeError
from engine.profiles.records import Record
from engine.profiles.viewing import Viewing
from engine.session.session import Session
from engine.stars import drawn
from engine.state.values import Card, DiaryEntry
from engine.text import counted
from tui.model.actions import with_hint
from tui.model.requests import Destination, Request
from tui.model.styled_text import Line, dim, text_of, yours
from tui.model.view import Detail, Heading, ListColumn
from tui.pages.parts.cursor import Cursor, Rearranged
from tui.pages.parts.film_columns import FilmRow, card_columns, film_columns, last_column
from tui.pages.parts.film_detail import film_detail
from tui.pages.parts.film_list_page import RECORDS, FilmListPage, ItemKind
from tui.pages.parts.months import MonthJump, Months
from tui.pages.parts.page import ListTable, PagePart, PageText, RowHold
from tui.pages.parts.row_selection import RowSelection
from tui.pages.parts.switches import SortOrder, ViewTabs
from tui.pages.parts.text_inputs import QueryScope
from tui.render.notes import styled_note

QUERY_EXAMPLES = "a word in a note · march 2022 · tag:cinema · stars:4-5 · by:varda"
# The list's title for each order, and for its reverse.
_ORDER_TITLES = {
    Order.LATEST: ("Latest first", "Earliest first"),
    Order.STARS: ("By stars", "By stars, lowest first"),
    Order.TITLE: ("By title", "By title, from Z"),
    Order.YEAR: ("By release", "By release, oldest first"),
    Order.LENGTH: ("By length", "By length, longest first"),
}
_NO_MONTHS = Months(np.empty(0, "datetime64[D]"))
_VIEWINGS_HINTS = (
    "next_view", "edit", with_hint("filter", "search"), "jump", "order", "select", "delete", "tag", "tags", "log",
    "find", "undo",
)  # fmt: skip


def diary_tabs(session: Session, current: Destination) -> ViewTabs:
    """Review is only listed while it has something to review, or is open."""

    def views() -> dict[Destination, str]:
        names, pending = {Destination.VIEWINGS: "Viewings", Destination.SEEN: "All seen"}, session.browsing.review_count
        if pending or current is Destination.REVIEW:
            names[Destination.REVIEW] = f"Review {pending:,}"
        return names

    return ViewTabs(current, views)


class _FollowLastLogged(PagePart):
    """Calls `go_to` once for the latest viewing that was logged on any screen."""

    def __init__(self, session: Session, go_to: Callable[[DiaryEntry], None]) -> None:
        self._session, self._go_to = session, go_to
        self._followed: int | None = None

    def after_refresh(self) -> None:
        browsing = self._session.browsing
        if (viewing_id := browsing.last_logged) is not None and viewing_id != self._followed:
            self._followed = viewing_id
            with suppress(MatineeError):  # it has since been undone or deleted
                self._go_to(browsing.entry(viewing_id))


def _point_at_viewing(session: Session, cursor: Cursor[DiaryEntry], film: Film) -> None:
    record, current = session.record(film), cursor.current
    if record and record.viewings and not (current and current.record.id == record.id):
        cursor.go_to(DiaryEntry(record, max(record.viewings, key=lambda viewing: viewing.date or "")))


_VIEWINGS: ItemKind[DiaryEntry] = ItemKind(
    key=lambda entry: entry.viewing.id,
    film=lambda session, entry: session.film(entry.record),
    reload=lambda session, entry: entry,  # no row is held, so only its key is used
    point_at=_point_at_viewing,
    scope=QueryScope.DIARY,
)


class ViewingsPage(FilmListPage[DiaryEntry]):
    _prepares_reasons = False

    def __init__(self, session: Session) -> None:
        # An edited viewing belongs under its new month, so the cursor follows it there.
        super().__init__(session, _VIEWINGS, RowHold.NONE)
        self.query_line.examples = QUERY_EXAMPLES
        self._count, self._months = 0, _NO_MONTHS
        self._tabs = self._add(diary_tabs(session, Destination.VIEWINGS))
        self._sort = self._add(SortOrder(session, list(_ORDER_TITLES)))
        self._add(MonthJump(self, self._sort, lambda: self._months, has_headings=True))
        self._add(RowSelection(self, of_viewings=True))
        self._add(_FollowLastLogged(session, self.cursor.go_to))

    def load(self) -> Sequence[DiaryEntry | Heading]:
        self._count, self._months = 0, _NO_MONTHS
        entries = self.session.browsing.viewings(self.filters, self._sort.order, reverse=self._sort.is_reversed)
        self._count = len(entries)
        if self._sort.order != Order.LATEST:
            return entries
        months = self._months = Months(entries.days)
        order = np.insert(np.arange(len(entries)), months.starts, -1 - np.arange(len(months)))
        return Rearranged(entries, order, lambda at: Heading(f"{months[at].name} · {months[at].length:,}"))

    def text(self) -> PageText:
        return PageText(
            heading=self._tabs.heading(),
            list_title=_ORDER_TITLES[self._sort.order][self._sort.is_reversed],
            list_summary=counted(self._count, "viewing"),
            hints=_VIEWINGS_HINTS,
            when_empty="No viewings yet. Find a film with / and log it with l, or import your history with i."
            "\n\nTab shows the films you have rated or marked as seen.",
        )

    def table(self) -> ListTable[DiaryEntry, FilmRow[Viewing]]:
        # Under a month's heading, the day is enough.
        date_width = len("31" if self._sort.order == Order.LATEST else "2022-03-31")
        columns: list[ListColumn[FilmRow[Viewing]]] = [
            ListColumn("On", lambda row: [dim((row.extra.date or "")[-date_width:])], width=date_width),
            ListColumn("Stars", lambda row: [yours(drawn(row.extra.stars or 0))], width=5),
            *film_columns(self.session, _viewing_marks),
            last_column(self.session, "Note", _tags_and_note),
        ]
        return ListTable(
            columns, lambda entries: [FilmRow(self.film_of(each), each.record, each.viewing) for each in entries]
        )

    def detail(self, item: DiaryEntry) -> Detail:
        info = self.session.recommendations.film_info(self.film_of(item))
        return film_detail(self.session, info, first=item.viewing)

    def do_edit(self) -> Request:
        return self._film_keys.edit_viewing(self.current_item().viewing)

    def do_delete(self) -> Request:
        message = self.session.edits.delete_viewing(self.current_film(), self.current_item().viewing)
        return self._film_keys.report_removal(f"{message}. u undoes it.")

    def _viewing_to_rate(self) -> Viewing:
        return self.current_item().viewing


class SeenPage(FilmListPage[Record]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, RECORDS, RowHold.CURRENT)
        self.query_line.examples = QUERY_EXAMPLES
        self._tabs = self._add(diary_tabs(session, Destination.SEEN))
        self._sort = self._add(SortOrder(session, list(_ORDER_TITLES)))
        self._add(MonthJump(self, self._sort, self._months, has_headings=False))
        self._add(RowSelection(self))
        self._add(_FollowLastLogged(session, lambda entry: self.cursor.go_to(entry.record)))

    def load(self) -> CollectionRecords:
        return self.session.browsing.seen(self.filters, self._sort.order, reverse=self._sort.is_reversed)

    def text(self) -> PageText:
        return PageText(
            heading=self._tabs.heading(),
            list_title=_ORDER_TITLES[self._sort.order][self._sort.is_reversed],
            list_summary=counted(len(self.cursor.items), "film"),
            hints=(
                "next_view",
                "rate",
                "order",
                "filter",
                "select",
                "jump",
                "log",
                "delete",
                "find",
                "correct",
                "undo",
            ),
            when_empty="Nothing seen yet. Find a film with / and rate it with 1-5, or import your history with i.",
        )

    def table(self) -> ListTable[Record, FilmRow[Card]]:
        *others, last = card_columns(self.session)
        return ListTable([*others, last._replace(title="Last seen")], self._card_rows)

    def _months(self) -> Months:
        return Months(self.session.browsing.last_seen(self.load()))


def _viewing_marks(row: FilmRow[Viewing], shared: str) -> str:
    return ("↻" if row.extra.rewatch else "") + ("✎" if row.extra.note else "") + shared


def _tags_and_note(row: FilmRow[Viewing]) -> Line:
    return [dim(" ".join([*(f"#{tag}" for tag in row.extra.tags), text_of(styled_note(row.extra))[:200]]))]
