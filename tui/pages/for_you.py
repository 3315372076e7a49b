"""For you: a page of short sections, or one ranked list when there is a filter or another method."""

from collections.abc import Hashable, Sequence
from datetime import date
from functools import partial

from engine.catalogue.film import Film
from engine.discover.front_page.front_page import PageSection
from engine.errors import MatineeError
from engine.recommend.filters import EVERYTHING
from engine.recommend.pick_order import AS_RECOMMENDED
from engine.recommend.picks import HEADING, METHODS, MOST_OBSCURE
from engine.session.session import Session
from engine.state.values import TASTE, Card, Method
from tui.model.actions import with_hint
from tui.model.requests import Go, InSection, Request
from tui.model.styled_text import BLANK, dim, dotted, key, plain, secondary, strong
from tui.model.view import Banner, Detail, Heading
from tui.pages.parts.film_columns import FilmRow, card_columns
from tui.pages.parts.film_list_page import Batches, FilmListPage, ItemKind
from tui.pages.parts.page import ListTable, PageText
from tui.pages.parts.pick_sort import PickSort
from tui.pages.parts.switches import next_choice
from tui.pages.parts.text_inputs import QueryScope
from tui.render.charts import dial
from tui.render.wording import download_hint

# Any film, none from the watchlist, or only those from the watchlist.
_WATCHLIST_FILTERS = (None, False, True)
_HINTS = (
    "rate", "want", "hide", "find", with_hint("filter", "ask"), "log", "next_screen", "similar", "order", "method",
    with_hint("dial_up", "more obscure"), with_hint("next_view", "next section"), "undo",
)  # fmt: skip
_HEADING_HINTS = (
    with_hint("open", "full list"), with_hint("next_view", "next section"), "find", with_hint("filter", "ask"),
    "next_screen", "undo",
)  # fmt: skip

# A section's own row is its heading.
_Row = Film | PageSection


def _film_of(session: Session, row: _Row) -> Film:
    if isinstance(row, PageSection):
        raise MatineeError("This is a heading. Enter lists its films, and j moves down to the first.")
    return row


def _reloaded(session: Session, row: _Row) -> _Row | None:
    if isinstance(row, Film):
        return session.current_film(row)
    return row if row.catalogue_id == session.library.catalogue_id else None


_ROWS: ItemKind[_Row] = ItemKind(
    key=lambda row: row.section.title if isinstance(row, PageSection) else row.key,
    film=_film_of,
    reload=_reloaded,
    point_at=lambda session, cursor, film: cursor.pin(film),
    scope=QueryScope.PICKS,
)


class ForYouPage(FilmListPage[_Row]):
    def __init__(self, session: Session) -> None:
        super().__init__(session, _ROWS)
        self._batches = self._add(Batches(self))
        self._sort = self._add(PickSort(session))
        self._method_name = METHODS[0]
        self._sections: list[PageSection] = []

    def settings(self) -> Hashable:
        return self._method()

    def version(self) -> Hashable:
        return super().version(), date.today()

    def load(self) -> Sequence[_Row]:
        if not self._has_sections:
            stars = partial(self.session.recommendations.stars, method=self._method())
            return self._sort.films(self._best_films, self._batches.size, stars)
        self._sections = self.session.front_page.sections(self._batches.size)
        return _rows(self._sections)

    def refresh(self, *, hold: bool = True) -> None:
        super().refresh(hold=hold)
        if not hold:
            self.cursor.follow(self.cursor.loaded, self.cursor.current)

    def text(self) -> PageText:
        method_used = self.session.recommendations.method_used(self._method())
        obscurity = dial(self.filters.obscurity, MOST_OBSCURE)
        clusters = [] if self.error else self.session.clusters.names_in(self.filters)
        return PageText(
            heading=[strong(HEADING)],
            aside=[secondary(method_used), dim(" · familiar "), secondary(obscurity), dim(" obscure")],
            list_title=dotted(*clusters) or "Picks",
            note="" if self.cursor.current is None else self._note(method_used),
            hints=_HEADING_HINTS if isinstance(self.cursor.current, PageSection) else _HINTS,
            when_empty="You have seen every film in this library. Ctrl+G gets the full catalogue.",
        )

    def table(self) -> ListTable[_Row, FilmRow[Card]]:
        def rows(items: Sequence[_Row]) -> list[FilmRow[Card] | Banner]:
            films = iter(self._card_rows([each for each in items if isinstance(each, Film)]))
            return [_heading_row(each) if isinstance(each, PageSection) else next(films) for each in items]

        return ListTable(card_columns(self.session), rows)

    def detail(self, item: _Row) -> Detail:
        if isinstance(item, Film):
            return super().detail(item)
        section = item.section
        body = [BLANK, [plain(section.about)], BLANK, [dim("Enter opens the full list.")]]
        return Detail(section.title, "Section", summary=[[strong(section.title)]], body=body)

    def offers(self, action: str) -> bool:
        return self._has_sections or action not in ("next_view", "previous_view")

    def point_at(self, film: Film) -> None:
        if not self._has_sections:
            super().point_at(film)
        elif any(isinstance(row, Film) and row.key == film.key for row in self.cursor.items):
            self.cursor.go_to(film)
        else:
            self.cursor.release()
            self._start()
            self.cursor.hold(self.cursor.items, film)

    def work_ahead(self) -> bool:
        # This is only called for the page on screen, once the keys have paused.
        if self._has_sections:
            in_view = map(self.cursor.item_at, self.viewport.rows)
            self.session.front_page.note_shown(row for row in in_view if isinstance(row, Film))
        has_more = super().work_ahead()
        if self._has_sections and not has_more and isinstance(self.cursor.current, Film):
            self.session.front_page.prepare_for_rating(self.cursor.current)
        return has_more

    def do_open(self) -> Request:
        row = self.current_item()
        return Go(InSection(row.section)) if isinstance(row, PageSection) else self._film_keys.do_open()

    def do_back(self) -> Request:
        if self.filters.narrows or self._sort.sorting == AS_RECOMMENDED:
            return super().do_back()
        self._sort.reset()
        return None

    def do_top(self) -> None:
        self.cursor.go(0)
        self._start()

    def do_next_view(self) -> None:
        headings = self._heading_positions()
        self.cursor.jump(next((at for at in headings if at > self.cursor.at), 0))

    def do_previous_view(self) -> None:
        self.cursor.jump(max((at for at in self._heading_positions() if at < self.cursor.at), default=0))

    def do_method(self) -> None:
        self._method_name = next_choice(METHODS, self._method_name)

    def do_watchlist_filter(self) -> None:
        self.query_line.update(watchlist=next_choice(_WATCHLIST_FILTERS, self.filters.watchlist))

    def do_dial_up(self) -> None:
        self.query_line.update(obscurity=min(self.filters.obscurity + 1, MOST_OBSCURE))

    def do_dial_down(self) -> None:
        self.query_line.update(obscurity=max(self.filters.obscurity - 1, 0))

    @property
    def _has_sections(self) -> bool:
        return self._is_front_page and self._sort.sorting == AS_RECOMMENDED

    @property
    def _is_front_page(self) -> bool:
        return self.filters == EVERYTHING and self._method() == TASTE

    def _best_films(self, n: int) -> list[Film]:
        if self._is_front_page:
            return [film for each in self.session.front_page.sections(n) for film in each.films]
        return self.session.recommendations.picks(n, self.filters, self._method())

    def _heading_positions(self) -> list[int]:
        return [at for at, row in enumerate(self.cursor.items) if isinstance(row, PageSection)]

    def _start(self) -> None:
        if isinstance(self.cursor.current, PageSection):
            self.cursor.move(1)

    def _after_edit(self, items: Sequence[_Row | Heading]) -> Sequence[_Row | Heading]:
        """An edit can reorder the sections, so keep the page as it is down to the row after the cursor."""
        if not self._has_sections:
            return items
        kept: list[PageSection] = []
        for row in map(self._reload_at, range(self.cursor.at + 2)):
            if isinstance(row, PageSection):
                kept.append(row._replace(films=[]))
            elif row and kept and not ((marks := self.session.marks(row)).seen or marks.hidden):
                kept[-1].films.append(row)
        return _rows(self.session.front_page.continued(kept, self._sections))

    def _cards(self, items: Sequence[_Row]) -> list[Card]:
        return super()._cards([row for row in items if isinstance(row, Film)])

    def _because(self, film: Film) -> list[str]:
        section = None
        for row in self.cursor.items if self._has_sections else ():
            if isinstance(row, PageSection):
                section = row.section
            elif section and isinstance(row, Film) and row.key == film.key:
                return self.session.front_page.because(section, film)
        return super()._because(film)

    def _method(self) -> Method:
        return Method(self._method_name, self.session.clusters.level if self._method_name == "clusters" else None)

    def _note(self, method_used: str) -> str:
        library, years = self.session.library, self.filters.query.years
        if years and years[1] > library.last_year and (hint := download_hint(library)):
            return hint
        if note := self.session.recommendations.note(self._method()):
            return note
        is_ranked = method_used == "taste" and not self._is_front_page and self._sort.sorting == AS_RECOMMENDED
        return "Ordered by how likely you are to watch it and like it." if is_ranked else ""


def _rows(sections: Sequence[PageSection]) -> list[_Row]:
    rows: list[_Row] = []
    for each in sections:
        rows += [each, *each.films]
    return rows


def _heading_row(row: PageSection) -> Banner:
    return Banner([key(row.section.title), dim(" ›")])
